//! The forms of commands that are known. Only these can be covered by a rule that is not exact.

mod files;
mod git;
mod readers;
mod services;
mod tools;

/// One way to call a program.
pub(super) struct Form {
    pub kind: Kind,
    pub programs: &'static str,
    /// Flags that may come before a word of the subcommand.
    pub leading: &'static str,
    /// `a|b` is either word, and a closing `*` is any ending.
    pub subcommand: &'static str,
    /// `-[ab]` is `-a` and `-b`. `-n=` takes text, `-o=out` a value with that role, and `--color?` only a joined value.
    /// `-#` is a number, `--` means that flags go on after it, and `*` that no word is a flag.
    pub flags: &'static [&'static str],
    /// A role for each. The one that ends in `…` takes any number.
    pub operands: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Reads the paths that it is given, and runs nothing.
    Reader,
    /// Builds, tests or changes the project, and is for nothing beyond it. One rule covers all its arguments.
    Local,
    /// The same for one that may install, reach another system, or run any target of the project's.
    Worker,
    /// What it does to files is known, but only an exact rule covers it.
    Other,
}

pub(super) fn forms() -> impl Iterator<Item = &'static Form> {
    [readers::FORMS, git::FORMS, files::FORMS, tools::FORMS, services::FORMS].into_iter().flatten()
}

impl Kind {
    const fn form(
        self,
        programs: &'static str,
        subcommand: &'static str,
        flags: &'static [&'static str],
        operands: &'static str,
    ) -> Form {
        Form { kind: self, programs, leading: "", subcommand, flags, operands }
    }
}

impl Form {
    const fn after(self, leading: &'static str) -> Self {
        Self { leading, ..self }
    }
}
