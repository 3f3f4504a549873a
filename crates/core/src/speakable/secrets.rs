//! Takes secrets out of what is to be spoken, before any of it is reworded.

use super::Wording;
use crate::language::Language;
use crate::secrets::{MARK, redact, redact_from};

/// Bytes of earlier sentences in which the name of a secret is looked for.
const CONTEXT: usize = 160;
/// More than the longest private key.
const LONGEST_BLOCK: usize = 7000;

pub(crate) fn without_secrets(text: &str, language: Language) -> String {
    pronounced(&redact(text), language)
}

/// Filters a reply one sentence at a time.
#[derive(Debug, Default)]
pub(super) struct SentenceFilter {
    /// What came before, if a secret that it names or begins may follow.
    context: String,
}

impl SentenceFilter {
    pub fn pass(&mut self, sentence: &str, language: Language) -> String {
        let start = self.context.len();
        self.context.push_str(sentence);
        let filtered = redact_from(&self.context, start);
        let block = self.context.rfind("-----BEGIN ").filter(|&at| !self.context[at..].contains("-----END "));
        let keep_from = match block.filter(|at| self.context.len() - at <= LONGEST_BLOCK) {
            Some(block) => block,
            None if super::boundary::ends_with_stop(sentence) && !filtered.trim_end().ends_with(MARK) => {
                self.context.len()
            }
            None => self.context.ceil_char_boundary(self.context.len().saturating_sub(CONTEXT)),
        };
        self.context.drain(..keep_from);
        if !self.context.is_empty() && !self.context.ends_with(char::is_whitespace) {
            self.context.push(' ');
        }
        pronounced(&filtered, language)
    }
}

fn pronounced(filtered: &str, language: Language) -> String {
    filtered.replace(MARK, Wording::of(language).secret)
}
