//! What the listener knows of each language. Whatever is matched is written as [`plain`] gives it.

mod en;
mod ko;

use crate::Language;

pub(crate) struct Lexicon {
    /// Last words that leave a sentence hanging.
    pub dangling: &'static [&'static str],
    /// Last words that leave a statement hanging, but can close a question: "what does it belong to?"
    pub stranded: &'static [&'static str],
    /// Last words that more often lead on than close.
    pub leaning: &'static [&'static str],
    /// Endings of a last word that leave a sentence hanging.
    pub dangling_suffixes: &'static [&'static str],
    /// Endings of a last word that more often lead on than close.
    pub leaning_suffixes: &'static [&'static str],
    /// Endings of a last word that close a sentence, whatever its punctuation.
    pub closing_suffixes: &'static [&'static str],
    /// Last words that are complete although the lists above say otherwise.
    pub idioms: &'static [&'static str],
    /// First words of a clause that needs another after it.
    pub openers: &'static [&'static str],
    /// Sounds that fill a pause for thought.
    pub hesitations: &'static [&'static str],
    /// First words of what is no order: a statement, an answer or a greeting.
    pub remarking: &'static [&'static str],
    pub digits: &'static [&'static str],
    /// Whole utterances that refuse or halt, which are never kept waiting.
    pub refusals: &'static [&'static str],
    /// Whisper copies the manner of its prompt, so the list of hints is followed by some ordinary prose.
    pub style: &'static str,
    /// Hints for recognition while a question is open.
    pub answers: &'static [&'static str],
    /// What a brief answer is heard as, and the answer. Only an exact homophone may become an approval.
    pub misheard_answers: &'static [(&'static str, &'static str)],
    /// Sentences that Whisper learnt from subtitles and writes for noise. Nobody says them to an agent.
    pub sign_offs: &'static [&'static str],
    /// What Whisper writes for noise, but people also say.
    pub phantoms: &'static [&'static str],
    /// Words by which a caption names a sound.
    pub sounds: &'static [&'static str],
    /// Whole captions that stand for no sound.
    pub silences: &'static [&'static str],
    /// Words that a speaker's aside has, and a caption does not.
    pub qualifiers: &'static [&'static str],
}

pub(crate) fn of(language: Language) -> &'static Lexicon {
    match language {
        Language::English => &en::LEXICON,
        Language::Korean => &ko::LEXICON,
    }
}

/// Lower-case words with single spaces and no punctuation but apostrophes.
pub(crate) fn plain(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "'");
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.map(|word| word.trim_matches('\'')).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Whether all of `text` refuses or halts, in any language.
pub(crate) fn is_refusal(text: &str) -> bool {
    let words = plain(text);
    Language::ALL.iter().any(|&language| of(language).refusals.contains(&words.as_str()))
}
