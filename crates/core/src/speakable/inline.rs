//! Parses one sentence of inline Markdown into plain text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use sayso_words::agreeing;

use super::formula::UNREAD_FORMULA;
use super::words::{self, Word};
use super::{Omitted, Wording, boundary, markup, without_secrets};
use crate::language::Language;

/// Stands in the text for inline code that is not read.
const UNREAD_CODE: char = '\u{fffc}';

pub(super) struct Rendered {
    pub sentence: Option<String>,
    /// Something that the sentence itself does not mention.
    pub omitted: Option<Omitted>,
}

/// A sentence that ends in a line break gets a full stop if it has none; a clause of a longer one does not.
pub(super) fn render(markdown: &str, language: Language) -> Rendered {
    let (text, has_image) = plain_text(markdown, language);
    // Markup and invisible characters can hide a secret's shape from the first filtering.
    let text = if text.trim() == markdown.trim() { text } else { without_secrets(&text, language) };
    let mut sentence = Sentence { wording: Wording::of(language), words: Vec::new(), last: None, has_prose: false };
    for token in text.split_whitespace() {
        let (opening, core, closing) = words::split(token);
        match words::say(core, sentence.wording) {
            _ if core.contains(UNREAD_CODE) => sentence.stand_in(Omitted::Code, opening, closing),
            _ if core.contains(UNREAD_FORMULA) => sentence.stand_in(Omitted::Formula, opening, closing),
            Word::Omitted(kind) => sentence.stand_in(kind, opening, closing),
            Word::Said(word) => sentence.add(opening, &word, closing),
        }
    }
    let image = has_image.then_some(Omitted::Image);
    if !sentence.has_prose {
        return Rendered { sentence: None, omitted: image.or(sentence.last.map(|(kind, _)| kind)) };
    }
    let mut text = sentence.words.join(" ");
    if markdown.ends_with('\n') && !boundary::ends_with_stop(&text) && !text.ends_with([':', '：']) {
        text.truncate(text.trim_end_matches([',', ';', ' ']).len());
        text.push('.');
    }
    Rendered { sentence: Some(text), omitted: image }
}

fn plain_text(markdown: &str, language: Language) -> (String, bool) {
    // The first word keeps the parser from taking the sentence for a list, a heading or an HTML block.
    let source = format!("\u{200b} {}", markup::prepared(markdown));
    let (mut text, mut images, mut has_image) = (String::new(), 0, false);
    for event in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::Image { .. }) => (images, has_image) = (images + 1, true),
            Event::End(TagEnd::Image) => images -= 1,
            _ if images > 0 => {}
            // Otherwise what was taken back would be heard as true.
            Event::Start(Tag::Strikethrough) => text += &format!("({}: ", Wording::of(language).crossed_out),
            Event::End(TagEnd::Strikethrough) => text.push(')'),
            Event::Text(words) => text.extend(words.chars().filter_map(|letter| match letter {
                // Markup whose other half is in another sentence.
                '*' | '`' | UNREAD_CODE => None,
                markup::STAR => Some('*'),
                UNREAD_FORMULA => Some(letter),
                _ => words::readable(letter),
            })),
            Event::Code(code) => match words::short_code(&code, language) {
                Some(code) => text.push_str(&code),
                None => text.push(UNREAD_CODE),
            },
            Event::InlineHtml(tag) => {
                has_image |= tag.starts_with("<img");
                text.push_str(&tag_text(&tag, &text));
            }
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            _ => {}
        }
    }
    (text, has_image)
}

/// `Vec<String>`, "replace <your name>" and "i<n and j>0" only look like HTML.
fn tag_text(tag: &str, before: &str) -> String {
    const IN_A_WORD: &str = "a b i u s em strong code kbd span sub sup mark small del ins";
    const BETWEEN_WORDS: &str = "br hr p div li ul ol td th tr details summary center h1 h2 h3 h4";
    let name = tag.trim_start_matches(['<', '/']).split([' ', '>', '/']).next().unwrap_or_default();
    let is_in = |list: &str| list.split(' ').any(|known| known == name);
    let is_bare_name = tag.len() == name.len() + 2 && name.starts_with(char::is_alphabetic);
    let is_words = name.starts_with(char::is_alphabetic) && tag.contains(' ') && !tag.contains(['=', '/']);
    if is_words && name != "details" {
        tag.to_owned()
    } else if is_in(IN_A_WORD) {
        String::new()
    } else if is_bare_name && !is_in(BETWEEN_WORDS) && !before.trim().is_empty() {
        tag.to_owned()
    } else {
        " ".to_owned()
    }
}

struct Sentence {
    wording: &'static Wording,
    words: Vec<String>,
    /// The latest stand-in, and its place among the words.
    last: Option<(Omitted, usize)>,
    has_prose: bool,
}

impl Sentence {
    fn add(&mut self, opening: &str, word: &str, closing: &str) {
        if word.is_empty() {
            if let Some(last) = self.words.last_mut() {
                last.push_str(if opening.contains('(') { closing.trim_start_matches(')') } else { closing });
            }
            return;
        }
        let is_item_number = self.words.is_empty() && closing == ":" && word.parse::<u16>().is_ok();
        self.has_prose |=
            !is_item_number && word.contains(|letter: char| letter.is_alphanumeric() || words::is_mark(letter));
        self.words.push([opening, word, &agreeing(word, closing)].concat());
    }

    fn stand_in(&mut self, kind: Omitted, opening: &str, closing: &str) {
        let is_named = self.words.last().is_some_and(|last| Wording::any(|it| it.hash_nouns, words::split(last).1));
        if kind == Omitted::Hash && (is_named || opening.contains('(') && closing.contains(')')) {
            return self.add(opening, "", closing);
        }
        // One stand-in does for a whole list of them.
        if let Some((_, at)) = self.last.filter(|(last, _)| *last == kind)
            && self.words[at + 1..].iter().all(|word| Wording::any(|it| it.conjunctions, word))
        {
            self.words.truncate(at);
        }
        self.words.pop_if(|last| Wording::any(|it| it.articles, last));
        let phrase = match kind {
            Omitted::Link => self.wording.link,
            Omitted::Hash => self.wording.hash,
            Omitted::Formula => self.wording.formula,
            _ => self.wording.code,
        };
        self.last = Some((kind, self.words.len()));
        self.words.push([opening, phrase, &agreeing(phrase, closing)].concat());
    }
}
