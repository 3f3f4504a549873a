//! Finds where a sentence ends in Markdown that may still be growing.

use super::Wording;

/// A sentence with more characters than this is cut at a clause, and at any space once it has twice as many.
const RUN_ON: usize = 180;
const SHORTEST_CLAUSE: usize = 50;
/// A code span, link or tag that is still open after this many bytes was only a stray mark.
pub(super) const LONGEST_SPAN: usize = 1500;

const STOPS: [char; 4] = ['.', '!', '?', '…'];
const WIDE_STOPS: [char; 3] = ['。', '！', '？'];
const WIDE_COMMAS: [char; 3] = ['，', '、', '；'];
const CLOSERS: [char; 12] = ['"', '\'', ')', ']', '*', '_', '~', '”', '’', '」', '』', '）'];

/// A search for the end of the first sentence. It goes on from where it stopped, so a text is read only once.
#[derive(Debug, Default)]
pub(super) struct Search {
    at: usize,
    /// Roughly how many characters would be spoken.
    length: usize,
    clause: Option<usize>,
    space: Option<usize>,
}

impl Search {
    /// The sentence's length in bytes, once that is certain. `text` may only have grown since the last call.
    /// `line_ended`: spans that are open will not be closed.
    pub fn resume(&mut self, text: &str, line_ended: bool) -> Option<usize> {
        while let Some(letter) = text[self.at..].chars().next() {
            let (before, rest) = text.split_at(self.at);
            let bytes = match span(rest) {
                Span::Open if !line_ended => return None,
                Span::Closed(bytes) => bytes,
                _ if is_stop(letter) => {
                    let (stop, after) = rest.split_at(rest.len() - after_stop(rest).len());
                    if ends_sentence(before, stop, after)? {
                        return Some(self.at + stop.len());
                    }
                    stop.len()
                }
                _ => letter.len_utf8(),
            };
            self.length += rest[..bytes].chars().take(20).count();
            self.at += bytes;
            if letter.is_whitespace() || is_unspaced(letter) || WIDE_COMMAS.contains(&letter) {
                self.space = Some(self.at);
                let follows_mark = letter == ' ' && before.ends_with([',', ';', ':', '—']);
                if self.length >= SHORTEST_CLAUSE && (follows_mark || WIDE_COMMAS.contains(&letter)) {
                    self.clause = Some(self.at);
                }
            }
            if self.length > RUN_ON && self.clause.is_some() {
                return self.clause;
            }
            if self.length > 2 * RUN_ON {
                return Some(before_conjunction(&text[..self.at]).or(self.space).unwrap_or(self.at));
            }
        }
        None
    }
}

/// Whether nothing more is likely to belong to this sentence. "It took 3." may yet become "It took 3.14 seconds."
pub(super) fn looks_complete(text: &str) -> bool {
    let may_be_decimal = text.strip_suffix('.').is_some_and(|rest| rest.ends_with(|last: char| last.is_ascii_digit()));
    !may_be_decimal
        && Search::default().resume(&format!("{text} A"), false).is_some_and(|end| end == text.trim_end().len())
}

pub(super) fn is_stop(letter: char) -> bool {
    STOPS.contains(&letter) || WIDE_STOPS.contains(&letter)
}

pub(super) fn ends_with_stop(text: &str) -> bool {
    text.trim_end().trim_end_matches(CLOSERS).ends_with(is_stop)
}

/// Chinese and Japanese, which put no spaces between words.
pub(super) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// Skips what still belongs to a sentence after its first stop: more stops, closing marks and footnotes.
fn after_stop(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_start_matches(|letter| is_stop(letter) || CLOSERS.contains(&letter));
        match rest.strip_prefix("[^").and_then(|note| note.split_once(']')) {
            Some((_, after)) => rest = after,
            None => return rest,
        }
    }
}

/// `None` until enough has arrived to tell.
fn ends_sentence(before: &str, stop: &str, after: &str) -> Option<bool> {
    let may_be_footnote = after == "[" || after.starts_with("[^") && !after.contains(' ');
    let adjacent = after.chars().next().filter(|_| !may_be_footnote)?;
    if stop.starts_with(WIDE_STOPS) {
        return Some(true);
    }
    if !adjacent.is_whitespace() {
        return Some(before.ends_with(['다', '요', '까']) && crate::language::is_hangul(adjacent) && stop.len() == 1);
    }
    let next = after.trim_start().chars().next();
    let mut words = before.rsplit(char::is_whitespace).map(|word| word.trim_start_matches(['(', '"', '*', '_']));
    let (word, earlier) = (words.next().unwrap_or_default(), words.next());
    let is_dotted = word.contains('.') && word.split('.').all(|part| part.len() == 1 && part > "9");
    let is_initial = word.len() == 1 && word != "I" && word.starts_with(char::is_uppercase);
    if stop.starts_with('.') && !stop.starts_with("..") {
        if Wording::any(|wording| wording.abbreviations, word)
            || is_initial && earlier.is_none_or(|earlier| earlier.starts_with(char::is_uppercase))
            || earlier.is_none() && word.parse::<u8>().is_ok()
        {
            return Some(false);
        }
        if is_dotted || Wording::any(|wording| wording.closing_abbreviations, word) {
            return next.map(|next| next.is_alphabetic() && !next.is_lowercase());
        }
    }
    if word.is_empty() && earlier.is_some() && !stop.starts_with('.') {
        return next.map(char::is_uppercase);
    }
    if matches!(stop.trim_end_matches(['*', '_']), "." | "!" | "?") {
        return Some(true);
    }
    // An ellipsis, or a stop inside quotes or brackets.
    next.map(|next| !next.is_lowercase())
}

fn before_conjunction(text: &str) -> Option<usize> {
    text.rmatch_indices(' ').map(|(at, _)| at + 1).take_while(|at| *at > SHORTEST_CLAUSE).find(|at| {
        text[*at..].split_once(' ').is_some_and(|(word, _)| Wording::any(|wording| wording.conjunctions, word))
    })
}

/// Markup inside which no sentence ends.
enum Span {
    None,
    Open,
    Closed(usize),
}

fn span(text: &str) -> Span {
    if !text.starts_with(['`', '[', '<', '\\']) {
        return Span::None;
    }
    let window = &text[..text.floor_char_boundary(LONGEST_SPAN)];
    let through = |from: usize, closer: &str| {
        // Looking for one byte first is much quicker, and most often settles it.
        let rest = Some(&window[from..]).filter(|rest| rest.as_bytes().contains(&closer.as_bytes()[0]))?;
        rest.find(closer).map(|at| from + at + closer.len())
    };
    let end = match window.as_bytes() {
        [_] => None,
        [b'\\', b'`' | b'[' | b'<' | b'\\', ..] => Some(2),
        [b'`', ..] => {
            let ticks = window.len() - window.trim_start_matches('`').len();
            through(ticks, &window[..ticks])
        }
        [b'[', ..] => through(1, "]").and_then(|end| match window[end..].starts_with('(') {
            true => through(end, ")"),
            false => Some(end),
        }),
        [b'<', b'!', b'-', b'-', ..] => through(4, "-->"),
        [b'<', next, ..] if next.is_ascii_alphabetic() || b"/!".contains(next) => through(1, ">"),
        _ => return Span::None,
    };
    match end {
        // What follows may yet extend it, as the target of a link does.
        Some(end) if end < text.len() => Span::Closed(end),
        _ if window.len() == text.len() => Span::Open,
        _ => Span::None,
    }
}
