//! Rewards a transcript for spelling out a name that is expected, whatever its case, spaces and punctuation.

/// For any of a project's names, and for the few that some words were found to sound like.
const USUAL: Favour = Favour { reward: 0.7, margin: 7.0 };
const SUSPECTED: Favour = Favour { reward: 2.0, margin: 11.0 };
/// Shorter names are too easily heard in anything.
const FEWEST_LETTERS: usize = 4;

/// In nats.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Favour {
    /// For each letter.
    reward: f32,
    /// How far behind the best a token or a path may be and still be followed.
    pub margin: f32,
}

/// The names to expect.
#[derive(Debug, Default)]
pub struct Names {
    sorted: Vec<String>,
    pub(crate) favour: Favour,
}

impl Names {
    /// Each as it would be said, such as "http client".
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().filter(|name| name.as_ref().is_ascii()).map(|name| letters(name.as_ref()));
        let mut names = Vec::from_iter(names.filter(|name| name.len() >= FEWEST_LETTERS));
        names.sort_unstable();
        Self { sorted: names, favour: USUAL }
    }

    /// For a second search: a few `suspects`, which are favoured more, and those of these names that `text` holds.
    pub fn narrowed(&self, suspects: &[String], text: &str) -> Self {
        let text = letters(text);
        let found = self.sorted.iter().filter(|name| text.contains(*name));
        Self { favour: SUSPECTED, ..Self::new(suspects.iter().chain(found)) }
    }

    /// Whether all of `text` is one of them.
    pub fn holds(&self, text: &str) -> bool {
        self.sorted.binary_search(&letters(text)).is_ok()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    /// The shortest, if these letters are a name themselves.
    fn beginning_with(&self, letters: &str) -> Option<&str> {
        let name = self.sorted.get(self.sorted.partition_point(|name| name.as_str() < letters))?;
        name.starts_with(letters).then_some(name)
    }
}

/// How far a transcript has come in spelling names.
#[derive(Debug, Clone, Default)]
pub(crate) struct Spelling {
    /// The letters of the last words, as far back as they may begin a name.
    words: Vec<String>,
    /// How many of those belong to a name that was completed.
    counted: usize,
    /// For all completed names.
    earned: f32,
}

impl Spelling {
    pub fn after(&self, piece: &str, names: &Names) -> Self {
        let mut next = self.clone();
        if !piece.starts_with(|letter: char| letter.is_ascii_alphanumeric()) {
            next.end_word(names);
            next.words.push(String::new());
        }
        if let Some(word) = next.words.last_mut() {
            word.push_str(&letters(piece));
        }
        while !next.words.is_empty() && names.beginning_with(&next.words.concat()).is_none() {
            next.counted = next.counted.saturating_sub(next.words.remove(0).len());
        }
        next
    }

    /// Includes a name that is under way, so that the search keeps it until it is known.
    pub fn hoped(&self, names: &Names) -> f32 {
        self.earned + (self.words.iter().map(String::len).sum::<usize>() - self.counted) as f32 * names.favour.reward
    }

    /// For the names that are complete.
    pub fn earned(&self) -> f32 {
        self.earned
    }

    /// If the transcript ends here.
    pub fn reward(&self, names: &Names) -> f32 {
        let mut ended = self.clone();
        ended.end_word(names);
        ended.earned()
    }

    fn end_word(&mut self, names: &Names) {
        let length = self.words.iter().map(String::len).sum::<usize>();
        let mut endings = (0..self.words.len()).map(|first| self.words[first..].concat());
        if let Some(name) = endings.find(|letters| names.beginning_with(letters) == Some(letters)) {
            self.earned += name.len().min(length - self.counted) as f32 * names.favour.reward;
            self.counted = length;
        }
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The letters that are hoped for after the pieces, and those that count if nothing follows.
    fn spell(pieces: &str) -> (f32, f32) {
        let names = Names::new(["serde", "serde json", "get user name", "user", "lib.rs", "io"]);
        let spelling = pieces.split('|').fold(Spelling::default(), |spelling, piece| spelling.after(piece, &names));
        ((spelling.hoped(&names) / USUAL.reward).round(), (spelling.reward(&names) / USUAL.reward).round())
    }

    #[test]
    fn a_name_counts_however_it_is_cut_and_cased() {
        for pieces in [" Ser|de", " use| ser| de|.", " S|ER|DE| now"] {
            assert_eq!(spell(pieces), (5.0, 5.0), "{pieces}");
        }
        assert_eq!(spell(" lib|.|rs"), (5.0, 5.0));
    }

    #[test]
    fn a_name_that_is_not_completed_earns_nothing() {
        assert_eq!(spell(" ser"), (3.0, 0.0));
        for pieces in [" ser|ver", " ser|de|s", " de|ser|de", " io"] {
            assert_eq!(spell(pieces), (0.0, 0.0), "{pieces}");
        }
    }

    #[test]
    fn letters_that_two_names_share_count_once() {
        assert_eq!(spell(" serde| json"), (9.0, 9.0));
        assert_eq!(spell(" get| user| now"), (4.0, 4.0));
    }
}
