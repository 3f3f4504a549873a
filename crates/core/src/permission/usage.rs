//! Reads a program's arguments against the forms in `known`, to tell what each is for.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::known::{self, Form};
use super::shell::Word;
use crate::pattern::pattern;

/// What a program does with an argument. The tables name these in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A search term, a message or a number.
    Text,
    /// A branch, a package or a target: nothing that could name a host, force an update or set a variable.
    Name,
    /// Of `printf`, where `%n` sets a variable.
    Format,
    /// A plugin that is turned off: `no:name`.
    Disabled,
    Sed,
    Awk,
    Jq,
    /// A path that is read.
    In,
    /// A file whose contents are replaced.
    Out,
    /// A path that is created or added to.
    Made,
    /// A path that is built from the project.
    Built,
    /// A file that is rewritten in place, or a folder of them.
    Formatted,
    Removed,
    Copied,
    Moved,
    Linked,
    /// Where those three go: a new name, or a folder.
    Onto,
    /// The same, when it must be a folder.
    Into,
}

pub(super) struct Usage {
    pub form: &'static Form,
    /// The words that chose the form, such as `pr view`.
    pub subcommand: Vec<String>,
    /// Operands and the values of flags.
    pub arguments: Vec<(Role, Word)>,
    /// The words that the form has no place for, or that only a wildcard of it matches.
    pub unexplained: Vec<Word>,
    pub has_wildcard: bool,
    /// How many flags and operands it has no place for.
    strangers: usize,
    has_doubtful_value: bool,
}

impl Usage {
    /// The form that fits best, even if it does not fit wholly.
    pub fn of(program: &str, words: &[Word]) -> Option<Self> {
        let forms = known::forms().filter(|form| form.programs.split(' ').any(|it| it == program));
        let usages = forms.filter_map(|form| Self::in_form(form, words));
        usages.min_by_key(|usage| (std::cmp::Reverse(usage.subcommand.len()), usage.strangers))
    }

    /// Every word is one that the form allows.
    pub fn is_known(&self) -> bool {
        self.strangers == 0
            && !self.has_doubtful_value
            && self.arguments.iter().all(|(role, word)| role.accepts(&word.text))
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = &Word> {
        self.arguments.iter().filter(move |(its, _)| *its == role).map(|(_, word)| word)
    }

    fn in_form(form: &'static Form, words: &[Word]) -> Option<Self> {
        let mut usage = Self {
            form,
            subcommand: Vec::new(),
            arguments: Vec::new(),
            unexplained: Vec::new(),
            has_wildcard: false,
            strangers: 0,
            has_doubtful_value: false,
        };
        let mut rest = words;
        for wanted in form.subcommand.split_whitespace() {
            while usage.long_flag(&[form.leading], &mut rest).is_some() {}
            let (word, after) = rest.split_first()?;
            if !wanted.split('|').any(|it| it == word.text) {
                let is_match = |it: &str| it.strip_suffix('*').is_some_and(|start| word.text.starts_with(start));
                if !wanted.split('|').any(is_match) || !PATTERNS.task.is_match(&word.text) {
                    return None;
                }
                usage.unexplained.push(word.clone());
                usage.has_wildcard = true;
            }
            usage.subcommand.push(word.text.clone());
            rest = after;
        }
        let mut operands = Vec::new();
        let mut has_flags = !usage.allows("*");
        while let Some((word, after)) = rest.split_first() {
            if !has_flags || !word.text.starts_with('-') || word.text == "-" {
                operands.push(word.clone());
                rest = after;
            } else if word.text == "--" {
                has_flags = usage.allows("--");
                rest = after;
            } else if usage.long_flag(form.flags, &mut rest).is_none() {
                rest = after;
                let strangers = usage.strangers;
                usage.letters(word, &mut rest);
                usage.unexplained.extend((usage.strangers > strangers).then(|| word.clone()));
            }
        }
        usage.place(operands);
        Some(usage)
    }

    fn allows(&self, entry: &str) -> bool {
        entries(self.form.flags).any(|it| it == entry)
    }

    /// Takes a flag that is a word to itself, with its value.
    fn long_flag(&mut self, flags: &[&'static str], rest: &mut &[Word]) -> Option<()> {
        let (word, after) = rest.split_first()?;
        // After one letter, `=` is part of the value.
        let (name, joined) = match word.text.split_once('=') {
            Some((name, value)) if name.len() > 2 => (name, Some(value)),
            _ if let Some((name, number)) = word.text.split_at_checked(2)
                && number.parse::<u32>().is_ok()
                && takes(flags, name) == Some(Takes::Suffix) =>
            {
                (name, Some(number))
            }
            _ => (word.text.as_str(), None),
        };
        let takes = takes(flags, name).filter(|takes| *takes != Takes::Nothing || joined.is_none())?;
        *rest = after;
        match takes {
            Takes::Value(role) => self.value(role, joined.map(|text| word.with_text(text)), rest),
            // BSD sed wants a suffix after `-i`, and is given an empty one.
            Takes::Suffix if name == "-i" && after.first().is_some_and(|it| it.text.is_empty()) => *rest = &after[1..],
            Takes::Suffix => self.has_doubtful_value |= joined.is_some_and(|text| text.contains('/')),
            Takes::Nothing => {}
        }
        Some(())
    }

    /// Takes a cluster such as `-rn`, `-A3` or `-20`.
    fn letters(&mut self, word: &Word, rest: &mut &[Word]) {
        if word.text.starts_with("--") {
            self.strangers += 1;
            return;
        }
        for (at, letter) in word.text.char_indices().skip(1) {
            let joined = &word.text[at + letter.len_utf8()..];
            match takes(self.form.flags, &format!("-{letter}")) {
                Some(Takes::Nothing) => {}
                Some(Takes::Suffix) => {
                    self.has_doubtful_value |= joined.contains('/');
                    return;
                }
                Some(Takes::Value(role)) => {
                    return self.value(role, (!joined.is_empty()).then(|| word.with_text(joined)), rest);
                }
                None if letter.is_ascii_digit() && self.allows("-#") => {}
                None => self.strangers += 1,
            }
        }
    }

    fn value(&mut self, role: Role, joined: Option<Word>, rest: &mut &[Word]) {
        let value = joined.or_else(|| {
            let next = rest.split_off_first()?;
            // Should a table be wrong about a flag, it must not hide the next one.
            let is_flag =
                next.text.strip_prefix('-').is_some_and(|it| it.starts_with(|c: char| c == '-' || c.is_alphabetic()));
            self.has_doubtful_value |= is_flag;
            Some(next.clone())
        });
        self.arguments.extend(value.map(|word| (role, word)));
    }

    /// The role that ends in `…` takes all that the others leave.
    fn place(&mut self, operands: Vec<Word>) {
        let roles: Vec<&str> = self.form.operands.split_whitespace().collect();
        let mut spare = (operands.len() + 1).saturating_sub(roles.len());
        let mut operands = operands.into_iter();
        for role in roles {
            let count = if role.ends_with('…') { std::mem::take(&mut spare) } else { 1 };
            let role = Role::named(role.trim_end_matches('…'));
            self.arguments.extend(operands.by_ref().take(count).map(|word| (role, word)));
        }
        for extra in operands {
            self.strangers += 1;
            self.unexplained.push(extra);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    /// Text, only if it is joined to the flag.
    Suffix,
    Value(Role),
}

fn entries(flags: &[&'static str]) -> impl Iterator<Item = &'static str> {
    flags.iter().flat_map(|list| list.split_whitespace())
}

fn takes(flags: &[&'static str], flag: &str) -> Option<Takes> {
    let letter = flag.strip_prefix(['-', '+'])?;
    entries(flags).find_map(|entry| match entry.strip_prefix("-[") {
        Some(letters) => (flag.starts_with('-') && letter.len() == 1 && letters.trim_end_matches(']').contains(letter))
            .then_some(Takes::Nothing),
        None => match entry.strip_prefix(flag)? {
            "" => Some(Takes::Nothing),
            "?" => Some(Takes::Suffix),
            "=" => Some(Takes::Value(Role::Text)),
            ending => ending.strip_prefix('=').map(|role| Takes::Value(Role::named(role))),
        },
    })
}

impl Role {
    fn named(name: &str) -> Self {
        match name {
            "text" => Self::Text,
            "name" => Self::Name,
            "format" => Self::Format,
            "sed" => Self::Sed,
            "awk" => Self::Awk,
            "jq" => Self::Jq,
            "in" => Self::In,
            "out" => Self::Out,
            "made" => Self::Made,
            "built" => Self::Built,
            "formatted" => Self::Formatted,
            "disabled" => Self::Disabled,
            "removed" => Self::Removed,
            "copied" => Self::Copied,
            "moved" => Self::Moved,
            "linked" => Self::Linked,
            "onto" => Self::Onto,
            "into" => Self::Into,
            _ => unreachable!("a test reads every table, and `{name}` is no role"),
        }
    }

    fn is_path(self) -> bool {
        !matches!(self, Self::Text | Self::Name | Self::Format | Self::Disabled | Self::Sed | Self::Awk | Self::Jq)
    }

    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::Name => PATTERNS.name.is_match(text) && !text.contains("/.."),
            Self::Format => PATTERNS.format.is_match(text),
            Self::Disabled => text.starts_with("no:"),
            Self::Sed => PATTERNS.sed.is_match(text),
            Self::Awk => !PATTERNS.awk_beyond_its_input.is_match(text),
            Self::Jq => !PATTERNS.jq_beyond_its_input.is_match(text),
            // Many tools read further arguments from `@file`.
            _ => !self.is_path() || !text.contains("://") && !text.starts_with('@'),
        }
    }
}

struct Patterns {
    name: Regex,
    task: Regex,
    format: Regex,
    sed: Regex,
    awk_beyond_its_input: Regex,
    jq_beyond_its_input: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    name: pattern(r"^(\.|[\w@][\w@./~^,\[\]<>!{}-]*([=<>~]=[\w.*,<>=]+)?)$"),
    task: pattern(r"^:?\w[\w:./-]*$"),
    format: pattern(r"^([^%]|%%|%-?\d*s)*$"),
    sed: pattern(&plain_sed()),
    awk_beyond_its_input: pattern(r"(?s)system|getline|ARGV|ENVIRON|SYMTAB|@|print.*[>|]"),
    jq_beyond_its_input: pattern(r"(^|[^.\w])(env|ENV|import|include|modulemeta)\b"),
});

/// Scripts that only print, drop and substitute. `r`, `w` and `e` reach other files and programs.
fn plain_sed() -> String {
    // Versions of sed disagree about a delimiter between brackets.
    let regex = |end: char| format!(r"(\\.|\[\^?(\[:\w+:\]|[^\]\[\n{end}])+\]|[^\\\[\n{end}])*");
    let substitute = |end: char| format!(r"s[{end}]{}[{end}](\\.|[^\\\n{end}])*[{end}][gIip\d]*", regex(end));
    let address = format!(r"([+~]?\d+(~\d+)?|\$|/{}/I?)", regex('/'));
    let substitutions = ['/', '|', '#', ',', '@'].map(substitute).join("|");
    let lines = format!(r"({address}(, *{address})?)? *!? *");
    format!(r"^\s*(({lines}\{{\s*)*{lines}([pdqnN=l]|{substitutions})? *(\}} *)*([;\n]\s*|$))*$")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_names_real_roles() {
        for form in known::forms() {
            let of_flags =
                entries(form.flags).chain(form.leading.split(' ')).filter_map(|it| Some(it.split_once('=')?.1));
            let roles = of_flags.filter(|it| !it.is_empty()).chain(form.operands.split_whitespace());
            for role in roles.map(|it| it.trim_end_matches('…')) {
                assert_eq!(format!("{:?}", Role::named(role)).to_lowercase(), role);
            }
        }
    }
}
