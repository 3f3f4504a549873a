//! What a second hearing changed, if that brought out a name.

use std::ops::Range;

use super::restore::{self, Names};
use crate::lexicon::plain;

/// Whole words of a transcript, and what to put in their place.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mend {
    pub heard: String,
    pub meant: String,
}

impl Mend {
    /// `None` unless the words in which `second` differs are part of a name.
    pub(super) fn between(first: &str, second: &str, names: &Names) -> Option<Self> {
        let (old, new) = (words(first), words(second));
        let same =
            |(a, b): &(&Range<usize>, &Range<usize>)| plain(&first[(*a).clone()]) == plain(&second[(*b).clone()]);
        let before = old.iter().zip(&new).take_while(same).count();
        let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(same).count();
        if before == old.len() && before == new.len() {
            return None;
        }
        let start = new.get(before).map_or(second.len(), |word| word.start);
        let changed = start..new[..new.len() - after].last().map_or(0, |word| word.end).max(start);

        let (name, restored) = restore::reheard(second, changed, names)?;
        let leading = new.iter().take_while(|word| word.end <= name.start).count();
        // Expecting a name can spoil the word before it, which nothing had run into.
        let is_ordinary = |text: &str, word: &Range<usize>| names.common_words.is_ordinary(&plain(&text[word.clone()]));
        let is_spoilt = before + 1 == leading
            && old.len() > leading + after
            && is_ordinary(first, &old[before])
            && !is_ordinary(second, &new[before]);
        let before = leading.min(before + usize::from(is_spoilt));
        let after = after.min(new.iter().rev().take_while(|word| word.start >= name.end).count());
        let (heard, meant) = (&old[before..old.len() - after], &new[before..new.len() - after]);
        let meant = meant.first()?.start..restored.len() - (second.len() - meant.last()?.end);
        let heard = first[heard.first()?.start..heard.last()?.end].to_owned();
        let opens_with_a_word = meant.start == 0 && name.start > 0;
        let mut meant = restored.get(meant)?.to_owned();
        // After a list of names, Whisper may begin in lower case.
        if let Some(initial) = meant.get_mut(..1).filter(|_| opens_with_a_word) {
            initial.make_ascii_uppercase();
        }
        Some(Self { heard, meant })
    }

    /// Changes nothing if a later pass has put other words there. It may have put other punctuation after them.
    pub fn apply(&self, text: &str) -> String {
        let [heard, meant] = [&self.heard, &self.meant].map(|words| words.trim_end_matches(PUNCTUATION));
        let is_whole = |&at: &usize| {
            let rest = text[at + heard.len()..].trim_start_matches(PUNCTUATION);
            (at == 0 || text[..at].ends_with(' ')) && (rest.is_empty() || rest.starts_with(' '))
        };
        match text.match_indices(heard).map(|(at, _)| at).filter(is_whole).collect::<Vec<_>>()[..] {
            [at] => [&text[..at], meant, &text[at + heard.len()..]].concat(),
            // Which of several was meant is not known.
            _ => text.to_owned(),
        }
    }
}

const PUNCTUATION: [char; 4] = ['.', ',', '?', '!'];

fn words(text: &str) -> Vec<Range<usize>> {
    let mut at = 0;
    let words = text.split(' ').map(|word| {
        at += word.len() + 1;
        at - word.len() - 1..at - 1
    });
    words.filter(|word| !word.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::super::common_words::CommonWords;
    use super::super::index::Index;
    use super::super::names::{Kind, Name};
    use super::*;

    fn mended(first: &str, second: &str, text: &str) -> Option<String> {
        let index = Index::new(
            ["read_pem_certs", "rate_limit", "timed_out"].map(|name| Name::new(name, Kind::Function)).into(),
        );
        let names = Names { indexes: &[&index], addressees: &[], common_words: &CommonWords::default() };
        Mend::between(first, second, &names).map(|mend| mend.apply(text))
    }

    #[test]
    fn a_name_is_mended_with_the_neighbours_that_it_ran_into() {
        let (first, second) = ("May greed PemSert's report it.", "Make read pem certs report it");
        assert_eq!(mended(first, second, first).unwrap(), "Make read_pem_certs report it.");
        let (first, second) = ("Fix read you pem certs.", "Fix read pem certs.");
        assert_eq!(
            mended(first, second, "Fix read you pem certs, then push.").unwrap(),
            "Fix read_pem_certs, then push."
        );
    }

    #[test]
    fn other_changes_are_not_taken() {
        assert_eq!(mended("Run the test.", "Run the tests.", ""), None);
        assert_eq!(mended("Raise the great limit.", "Raise the rate limit.", ""), None);
        assert_eq!(mended("Large uploads time out here.", "Large uploads timed out here.", ""), None);
        assert_eq!(mended("Fix rate limit.", "fix rate limit", ""), None);
        assert_eq!(mended("Fix rate limit now.", "", ""), None);
    }

    #[test]
    fn a_mend_needs_its_words_whole_and_only_once() {
        let mend = Mend { heard: "great limit".into(), meant: "rate_limit".into() };
        for text in ["Fix great limits.", "Fix great limit.rs", "Fix great limit and great limit.", "Fix it."] {
            assert_eq!(mend.apply(text), text);
        }
    }
}
