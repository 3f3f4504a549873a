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

/// The length in bytes of the first sentence, once that is certain. `line_ended`: open spans will not be closed.
pub(super) fn first_sentence(text: &str, line_ended: bool) -> Option<usize> {
    let (mut at, mut length, mut clause, mut space) = (0, 0, None, None);
    while let Some(letter) = text[at..].chars().next() {
        let start = at;
        at += letter.len_utf8();
        length += 1;
        match span(&text[start..]) {
            Span::Closed(bytes) => {
                at = start + bytes;
                length += bytes.min(20);
                continue;
            }
            Span::Open if !line_ended => return None,
            Span::Open | Span::None => {}
        }
        if is_stop(letter) {
            let end = text.len() - after_stop(&text[at..]).len();
            if ends_sentence(&text[..start], &text[start..end], &text[end..])? {
                return Some(end);
            }
            at = end;
        } else if letter.is_whitespace() || is_unspaced(letter) || WIDE_COMMAS.contains(&letter) {
            space = Some(at);
            let after_mark = letter == ' ' && text[..start].ends_with([',', ';', ':', '—']);
            if length >= SHORTEST_CLAUSE && (after_mark || WIDE_COMMAS.contains(&letter)) {
                clause = Some(at);
            }
        }
        if length > RUN_ON && clause.is_some() {
            return clause;
        }
        if length > 2 * RUN_ON {
            return Some(before_conjunction(&text[..at]).or(space).unwrap_or(at));
        }
    }
    None
}

/// Whether nothing more is likely to belong to this sentence. "It took 3." may yet become "It took 3.14 seconds."
pub(super) fn looks_complete(text: &str) -> bool {
    let may_be_decimal = text.strip_suffix('.').is_some_and(|rest| rest.ends_with(|last: char| last.is_ascii_digit()));
    !may_be_decimal && first_sentence(&format!("{text} A"), false).is_some_and(|end| end == text.trim_end().len())
}

/// Whether the text's last character can have settled a boundary, which spares a search after most of them.
pub(super) fn may_have_settled(text: &str) -> bool {
    text.chars().rev().take(2).any(|letter| letter.is_whitespace() || is_stop(letter) || is_unspaced(letter))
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
    let adjacent = after.chars().next()?;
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
    let through = |from: usize, closer: &str| window[from..].find(closer).map(|at| from + at + closer.len());
    let end = match window.as_bytes() {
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
        Some(end) => Span::Closed(end),
        None if window.len() == text.len() => Span::Open,
        None => Span::None,
    }
}
