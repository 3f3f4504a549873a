//! The entry gate, and its net for work that got past it.

use std::ops::Range;

use super::Plugin;
use crate::dispatch::{Gate, proposal};
use crate::grammar::UtteranceKind;
use crate::language::Sentence;
use crate::routing::RowKey;
use crate::specialist::{Origin, Ranking, Specialist, spoken_name};

/// Begins the lines with which the plugin ends a turn, and takes its task up again in a new phase.
pub const CONTINUATION: &str = "[sayso]";
/// Claude Code keeps 10,000 characters of what a hook adds.
const LONGEST_ROLE: usize = 8000;
const MOST_COMMANDS: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Remark {
    pub for_model: Vec<String>,
    pub for_user: Vec<String>,
}

/// Whether the plugin's mod runs, and so whether there is a `route` tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mod {
    Absent,
    /// A change of phase would put a line of ours into what a script reads, so none is suggested.
    Headless,
    Interactive,
}

/// What the user wrote, if anything. Claude Code submits its own news as prompts too, each inside a tag, and its editor
/// extensions put notes before the user's words.
pub fn users_words(prompt: &str) -> Option<&str> {
    let mut words = prompt.trim_start();
    while let Some((tag, rest)) = tagged(words) {
        match tag {
            _ if tag == "system-reminder" || tag.starts_with("ide_") => words = rest.trim_start(),
            _ if tag.contains('-') => return None,
            _ => break,
        }
    }
    (!words.is_empty() && !words.starts_with(CONTINUATION)).then_some(words)
}

/// The tag that `text` opens with, and what follows its end.
fn tagged(text: &str) -> Option<(&str, &str)> {
    let tag = text.strip_prefix('<')?.split(['>', ' ']).next()?;
    Some((tag, text.split_once(&format!("</{tag}>"))?.1))
}

impl super::Session {
    pub fn has_task(&self) -> bool {
        self.has_task
    }

    /// Whether the net would catch a write now. `planning` is set in Claude Code's plan mode.
    pub fn minds_writes(&self, planning: bool) -> bool {
        !self.covered && !self.reminder_due && !planning && self.enabled != Some(false)
    }

    pub fn wrote_files(&mut self, planning: bool) {
        self.reminder_due |= self.minds_writes(planning);
    }

    /// For a command whose words do not show what it wrote. `during` is in the caller's clock.
    pub fn ran_command(&mut self, during: Range<u64>) {
        self.commands.truncate(MOST_COMMANDS - 1);
        self.commands.insert(0, during);
    }

    /// When the commands ran whose writes have yet to be looked for.
    pub fn take_commands(&mut self) -> Vec<Range<u64>> {
        std::mem::take(&mut self.commands)
    }

    pub fn plan_approved(&mut self) {
        self.covered = true;
    }
}

impl Plugin<'_> {
    /// `ranking` is wanted for a new task. `role_of` gives a specialist's prompt.
    pub fn prompted(
        &mut self,
        prompt: &str,
        kind: UtteranceKind,
        ranking: Option<&Ranking>,
        role_of: impl FnOnce(&Specialist) -> String,
        state: Mod,
    ) -> Remark {
        let mut remark = Remark::default();
        if state == Mod::Absent && !std::mem::replace(&mut self.session.told_of_fallback, true) {
            remark.for_user.push(self.text(Sentence::NoMods, &[]));
        }
        let is_due = std::mem::take(&mut self.session.reminder_due);
        if self.gate == Gate::Off || self.session.enabled == Some(false) {
            return remark;
        }
        if is_due {
            remark.for_model.push(self.text(Sentence::PromptNet, &[]));
            remark.for_user.push(self.text(Sentence::NetCaught, &[]));
        }
        // A skill is a procedure of its own, and so is a specialist that the user names.
        if prompt.starts_with('/') && !prompt.split(' ').next().is_some_and(|word| word[1..].contains('/'))
            || prompt.contains("@agent-")
        {
            (self.session.has_task, self.session.covered) = (true, true);
        } else if kind == UtteranceKind::Task {
            let row = ranking.and_then(|ranking| proposal(ranking, self.gate));
            let holder = row.as_ref().and_then(|row| self.holder(row)).cloned();
            (self.session.has_task, self.session.covered) = (true, holder.is_some());
            if let Some(holder) = holder {
                remark.for_model.push(self.proposed(&holder, role_of, state));
                remark.for_user.push(self.text(Sentence::GoesTo, &[("who", &spoken_name(&holder, self.language))]));
            }
        }
        remark
    }

    /// Whether Claude Code can run it as a sub-agent.
    pub(super) fn is_claudes(&self, specialist: &Specialist) -> bool {
        let moved = self.claude_folder.map(|folder| folder.join("agents"));
        let mut folders = specialist.path.iter().flat_map(|path| path.ancestors());
        folders.any(|folder| folder.ends_with(".claude/agents") || Some(folder) == moved.as_deref())
    }

    fn proposed(&self, holder: &Specialist, role_of: impl FnOnce(&Specialist) -> String, state: Mod) -> String {
        let name = holder.name.as_str();
        let is_the_projects = holder.origin == Origin::Project;
        let file = holder.path.as_ref().map_or("-".into(), |path| path.display().to_string());
        let mut parts = vec![self.text(Sentence::PromptProposal, &[("name", name)])];
        parts.extend((is_the_projects || self.gate == Gate::Always).then(|| self.text(Sentence::PromptAskFirst, &[])));
        if self.is_claudes(holder) {
            let own_name = name.strip_prefix("project-").filter(|_| is_the_projects && !file.contains(name));
            parts.push(self.text(Sentence::PromptDelegate, &[("name", own_name.unwrap_or(name))]));
        } else if is_the_projects {
            // Its words are not put in the user's mouth before they have agreed.
            parts.push(self.text(Sentence::PromptReadRole, &[("file", &file)]));
        } else {
            let table = self.table();
            let row = table.row(&RowKey::specialist(name)).filter(|_| state == Mod::Interactive && table.enabled());
            parts.extend(row.map(|row| self.text(Sentence::PromptDeclare, &[("phase", &row.phase)])));
            let role = crate::memory::clip(role_of(holder).trim(), LONGEST_ROLE);
            parts.push(self.text(Sentence::PromptRole, &[("name", name), ("prompt", &role), ("file", &file)]));
        }
        parts.join("\n")
    }
}
