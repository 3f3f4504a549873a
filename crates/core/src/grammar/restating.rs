//! What is said at a permission beyond a plain answer: a yes with more words, or a question about the action.

use super::lexicon::Lexicon;
use super::manner::is_question;
use super::matcher::{Capture, Matcher, is};
use super::utterance::Utterance;
use crate::language;

/// What an action can be called.
#[derive(Debug, Default)]
pub struct Terms {
    /// For each thing that it does, the words for that: "pytest", "test".
    pub verbs: Vec<Vec<String>>,
    /// What it does them to.
    pub objects: Vec<String>,
}

impl Terms {
    /// A verb's index in the lexicon is its index in the terms, and the objects come last.
    fn names(&self) -> Lexicon<&str> {
        let mut names = Lexicon::default();
        for (kind, words) in self.verbs.iter().map(|words| ("verb", words)).chain([("object", &self.objects)]) {
            let is_its = |(term, _): &&(&str, &str)| words.iter().any(|word| word == term);
            let others = language::phrases().flat_map(|phrases| phrases.verbs).filter(is_its);
            names.add(kind, words.iter().map(String::as_str).chain(others.flat_map(|(_, said)| said.split('|'))));
        }
        names
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Restating {
    /// "Yes, push it", to a push.
    Yes,
    Confirm,
    /// "Push it", with no yes.
    Bare,
    /// Another action, a condition or a time.
    Differs,
    Unclear,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Query {
    Why,
    /// "What's the title?" gives `title`.
    Value(String),
    Details,
}

/// How the words stand to the action that is asked about.
pub fn restating(text: &str, terms: &Terms) -> Restating {
    let utterance = Utterance::new(text);
    let opening = Matcher::new(&utterance).whole("yes-and-more");
    let tail = opening.as_ref().and_then(|found| found.text());
    let tail = Utterance::new(tail.as_deref().unwrap_or(text));

    let matcher = Matcher::new(&tail).with_names(terms.names());
    let named = |rule| -> Option<Vec<usize>> {
        let index = |capture| if let Capture::Name(_, index) = capture { Some(index) } else { None };
        Some(matcher.whole(rule)?.captures.into_iter().filter_map(index).collect())
    };
    // "Yes, commit it" is no yes to a commit and a push.
    let is_all_of_it = |named: &[usize]| named.is_empty() || (0..terms.verbs.len()).all(|verb| named.contains(&verb));
    let names_a_verb = named("holds-a-name").is_some_and(|named| named.iter().any(|index| *index < terms.verbs.len()));
    match (named("restatement"), opening) {
        _ if matcher.anywhere("proviso").is_some() => Restating::Differs,
        (Some(named), opening) if is_all_of_it(&named) && !utterance.has_question_mark() => match opening {
            Some(found) if found.has("confirm") => Restating::Confirm,
            Some(_) => Restating::Yes,
            None if named.is_empty() => Restating::Unclear,
            None => Restating::Bare,
        },
        (None, _) if !names_a_verb && matcher.whole("other-order").is_some() => Restating::Differs,
        (None, _) if names_a_verb && matcher.anywhere("something-more").is_some() => Restating::Differs,
        _ => Restating::Unclear,
    }
}

/// What a question asks about the action that waits for permission. `None` if it is about something else.
pub fn query(text: &str, terms: &Terms) -> Option<Query> {
    let utterance = Utterance::new(text);
    let matcher = Matcher::new(&utterance).with_names(terms.names());
    let is_about_it = is("about-the-action", text) || matcher.anywhere("a-term").is_some();
    let value = matcher.whole("asks-a-value").and_then(|found| {
        let translated = ["title", "message", "body"].into_iter().find(|name| found.has(name));
        translated.map(String::from).or_else(|| Some(found.text()?.trim_end_matches('?').to_lowercase()))
    });
    match value {
        _ if is("asks-why", text) => Some(Query::Why),
        _ if is("asks-details", text) => Some(Query::Details),
        Some(name) => Some(Query::Value(name)),
        _ if !is_question(text) || !is_about_it => None,
        _ => Some(if matcher.anywhere("asks-a-reason").is_some() { Query::Why } else { Query::Details }),
    }
}
