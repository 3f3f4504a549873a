//! Drops terminal escape sequences and control characters from a stream of characters.

#[derive(Debug, Default, Clone, Copy)]
pub(super) enum Escapes {
    #[default]
    Text,
    Begun,
    /// `ESC [`, as for colours.
    Control,
    /// `ESC ]` and its like, as for titles and hyperlinks.
    String,
}

impl Escapes {
    pub fn strip(text: &str) -> String {
        let mut escapes = Self::default();
        text.chars().filter(|letter| escapes.keeps(*letter)).collect()
    }

    pub fn keeps(&mut self, letter: char) -> bool {
        let (next, kept) = match (*self, letter) {
            // A sequence that never ends costs one line at most.
            (_, '\n') => (Self::Text, true),
            (_, '\x1b') => (Self::Begun, false),
            (Self::Begun, '[') | (Self::Text, '\u{9b}') => (Self::Control, false),
            (Self::Text, _) => (Self::Text, letter == '\t' || !letter.is_control()),
            (Self::Begun, ']' | 'P' | 'X' | '^' | '_') => (Self::String, false),
            (Self::Begun, ' '..='/') | (Self::Control, ' '..='?') => (*self, false),
            (Self::Begun | Self::Control, _) | (Self::String, '\x07') => (Self::Text, false),
            (Self::String, _) => (Self::String, false),
        };
        *self = next;
        kept
    }
}
