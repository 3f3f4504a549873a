//! Characters that are not seen, but change how the text around them is shown.

/// Without terminal escape sequences, control characters and changes of direction.
pub(crate) fn without_hidden(text: &str) -> String {
    let mut escapes = Escapes::default();
    text.chars().filter(|letter| escapes.keeps(*letter) && !is_hidden(*letter)).collect()
}

pub fn is_hidden(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        '\u{061C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' => true,
        '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E007F}' => true,
        other => other.is_control(),
    }
}

/// Drops terminal escape sequences and control characters from a stream of characters.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) enum Escapes {
    #[default]
    Text,
    Begun,
    /// `ESC [`, as for colours.
    Control,
    /// `ESC ]` and its like, as for titles and hyperlinks.
    String,
}

impl Escapes {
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
