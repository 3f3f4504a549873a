//! Finds a model by the name that people give it. Names match as whole words: "mini" is not in "gemini".

use std::cmp::Reverse;

use crate::agent::Model;

/// Whether the words of `name` occur, in a row, in `text`.
pub fn mentions(text: &str, name: &str) -> bool {
    let name = words(name);
    !name.is_empty() && words(text).windows(name.len()).any(|window| window == name)
}

pub fn is_called(model: &Model, name: &str) -> bool {
    mentions(&model.id, name) || mentions(&model.name, name)
}

/// The model that `name` most likely means: that very name, else the one in use, else the plainest and newest.
pub fn find<'a>(among: impl Iterator<Item = &'a Model>, name: &str, own: Option<&Model>) -> Option<&'a Model> {
    let wanted = words(name);
    among.filter(|model| is_called(model, name)).min_by_key(|model| {
        let id = words(bare(&model.id));
        let exact = id == wanted || words(&model.id) == wanted || words(&model.name) == wanted;
        let in_use = own.is_some_and(|own| own.id == model.id);
        let same_provider = own.is_some_and(|own| provider(&own.id) == provider(&model.id));
        // Longer numbers are dates.
        let version: Vec<u8> = id.iter().filter(|word| word.len() <= 2).filter_map(|word| word.parse().ok()).collect();
        let qualifiers = id.iter().filter(|word| !word.starts_with(char::is_numeric)).count();
        (!exact, !in_use, !same_provider, qualifiers, Reverse(version), model.id.len())
    })
}

/// The offered model that an agent means by `running`. It may offer `opus` and then report `claude-opus-4-8`.
pub fn identify<'a>(offered: &'a [Model], running: &str) -> Option<&'a Model> {
    let is_alias = |model: &&Model| !bare(&model.id).contains(char::is_numeric) && mentions(running, &model.id);
    let exact = offered.iter().find(|model| model.id == running || words(&model.name) == words(running));
    exact.or_else(|| offered.iter().filter(is_alias).max_by_key(|model| model.id.len()))
}

/// Who serves and bills the model, for agents that can reach several: `anthropic` in `anthropic/claude-opus-4-8`.
pub fn provider(id: &str) -> Option<&str> {
    id.split_once([':', '/']).map(|(provider, _)| provider)
}

/// Without the provider, and without a variant such as `[1m]`.
fn bare(id: &str) -> &str {
    let id = id.split('[').next().unwrap_or(id);
    id.rsplit('/').next().unwrap_or(id)
}

/// Runs of letters and runs of digits, so that `gpt5`, `GPT-5` and `gpt 5` agree.
fn words(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.to_lowercase().chars().collect();
    let class = |character: &char| (character.is_alphabetic(), character.is_numeric());
    let runs = characters.chunk_by(|left, right| class(left) == class(right));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}
