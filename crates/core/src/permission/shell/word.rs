//! Reads one word of a script: its quotes, escapes and expansions.

use super::{Clarity, OUTPUT, Parser, Simple, Word};

const DEEPEST: usize = 12;

impl Parser<'_> {
    pub(super) fn word(&mut self) -> Word {
        let mut word = Word::default();
        if self.eat("<(") || self.eat(">(") {
            self.substitution(&mut word, false);
        }
        let mut in_braces = false;
        while let Some(letter) = self.rest.chars().next().filter(|letter| !" \t\n;&|()<>".contains(*letter)) {
            self.next();
            match letter {
                '\\' => word.text.extend(self.next().filter(|escaped| *escaped != '\n')),
                '\'' => word.text.push_str(self.until('\'')),
                '"' => self.interpolated(&mut word, Some('"')),
                '$' if self.eat("'") => self.escaped_string(&mut word),
                '$' | '`' => self.expansion(letter, &mut word, false),
                _ => {
                    in_braces |= letter == '{';
                    if in_braces && (letter == ',' || letter == '.' && self.rest.starts_with('.')) {
                        word.expands = true;
                        if word.text.starts_with('-') || word.text.contains("{-") || self.rest.starts_with('-') {
                            // The flags that it spells are not seen.
                            self.mark(Clarity::Unreadable);
                        }
                    }
                    word.text.push(letter);
                }
            }
        }
        word
    }

    /// Text in which only `$`, backticks and backslashes are special.
    pub(super) fn interpolated(&mut self, word: &mut Word, closer: Option<char>) {
        loop {
            match self.next() {
                letter if letter == closer => return,
                None => return self.mark(Clarity::Unreadable),
                Some('\\') if self.rest.starts_with(['$', '`', '"', '\\', '\n']) => {
                    word.text.extend(self.next().filter(|escaped| *escaped != '\n'));
                }
                Some(letter @ ('$' | '`')) => self.expansion(letter, word, true),
                Some('"') if closer == Some('}') => self.deeper(|parser| parser.interpolated(word, Some('"'))),
                Some('\\') if closer == Some('}') => word.text.extend(self.next()),
                // Whether it quotes depends on the shell and on the quotes outside.
                Some('\'') if closer == Some('}') => self.mark(Clarity::Unreadable),
                Some('<' | '>') if closer == Some('}') && self.eat("(") => self.substitution(word, false),
                Some(letter) => word.text.push(letter),
            }
        }
    }

    /// `$'…'`, whose escapes can spell anything.
    fn escaped_string(&mut self, word: &mut Word) {
        loop {
            match self.next() {
                Some('\'') => return,
                None => return self.mark(Clarity::Unreadable),
                Some('\\') => match self.next() {
                    Some('n') => word.text.push('\n'),
                    Some('t') => word.text.push('\t'),
                    Some(letter @ ('\'' | '\\')) => word.text.push(letter),
                    _ => self.mark(Clarity::Unreadable),
                },
                Some(letter) => word.text.push(letter),
            }
        }
    }

    fn expansion(&mut self, mark: char, word: &mut Word, is_quoted: bool) {
        if mark == '`' {
            let script = self.until('`');
            if script.contains('\\') {
                self.mark(Clarity::Unreadable);
            }
            let after = std::mem::replace(&mut self.rest, script);
            self.deeper(|parser| {
                let commands = parser.list(false);
                parser.found.extend(commands);
            });
            self.rest = after;
            word.push_output();
        } else if let Some(sum) = self.arithmetic() {
            word.text.extend(["$", &self.rest[..sum]]);
            word.expands = true;
            self.rest = &self.rest[sum..];
        } else if self.eat("(") {
            self.substitution(word, is_quoted);
        } else {
            word.text.push('$');
            let begins_name = |next: char| next.is_alphanumeric() || "_{[@*#?!$-=~^+".contains(next);
            word.expands |= self.rest.starts_with(begins_name) || !is_quoted && self.rest.starts_with('"');
            if ["[", "\\\n", "{ "].iter().any(|odd| self.rest.starts_with(odd)) {
                self.mark(Clarity::Unreadable);
            } else if self.eat("{") {
                self.deeper(|parser| parser.interpolated(word, Some('}')));
            }
        }
    }

    /// The length of a `((…))` that holds only a simple sum.
    fn arithmetic(&self) -> Option<usize> {
        let inner = self.rest.strip_prefix("((")?;
        let after = inner.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || " _$+-*/%<>=".contains(it));
        after.starts_with("))").then(|| self.rest.len() - after.len() + 2)
    }

    fn substitution(&mut self, word: &mut Word, is_quoted: bool) {
        let mut commands = Vec::new();
        self.deeper(|parser| commands = parser.list(true));
        // Agents quote a commit message as "$(cat <<'EOF' … EOF)", which is only its text.
        if let [Simple { words, redirects, input: Some(input @ Word { expands: false, .. }), .. }] = &commands[..]
            && matches!(&words[..], [program] if program.text == "cat")
            && redirects.is_empty()
            && is_quoted
        {
            return word.text.push_str(input.text.trim_end_matches('\n'));
        }
        self.found.extend(commands);
        word.push_output();
    }

    fn deeper(&mut self, parse: impl FnOnce(&mut Self)) {
        if self.depth == DEEPEST {
            self.rest = "";
            return self.mark(Clarity::Unreadable);
        }
        self.depth += 1;
        parse(self);
        self.depth -= 1;
    }
}

impl Word {
    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.to_owned(), ..*self }
    }

    fn push_output(&mut self) {
        self.text.push_str(OUTPUT);
        self.expands = true;
    }
}
