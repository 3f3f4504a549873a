//! The settings hooks: the gate, sub-agents where there is no mod, and speech.

use anyhow::Result;
use sayso_core::dispatch::Gate;
use sayso_core::plugin::{CONTINUATION, Mod, News, Remark, Site, users_words};
use sayso_core::specialist::{Likeness, Task, UtteranceKind, kind_of};
use sayso_core::visit::{Visit, Visitor};
use serde_json::{Value, json};

use super::cache::Roster;
use super::{Hook, session};
use crate::protocol::socket;

/// A pasted log says little about who should take the task, and takes long to read.
const WORDS_READ: usize = 2000;

impl Hook<'_> {
    /// Runs in the background, so that the first prompt finds the roster indexed.
    pub(super) fn prepare(&self) -> Result<Value> {
        session::clear_old_files(self.home)?;
        Roster::indexed(self.home, &self.at.cwd).map(|_| Value::Null)
    }

    pub(super) fn prompted(&self, prompt: &str) -> Result<Value> {
        let Some(prompt) = users_words(prompt) else { return Ok(Value::Null) };
        let gist = &prompt[..prompt.floor_char_boundary(WORDS_READ)];
        let kind = match self.settings.dispatch.gate {
            Gate::Off => UtteranceKind::Chat,
            _ => kind_of(gist, self.in_session(|session| session.has_task())?),
        };
        // Most prompts begin no task, and those need no roster.
        let indexed = (kind == UtteranceKind::Task).then(|| Roster::indexed(self.home, &self.at.cwd)).transpose()?;
        let (roster, index) = indexed.unzip();
        let roster = roster.unwrap_or_default();
        let ranking = index.map(|index| index.rank(&Task::read(gist), &Likeness::default()));
        let Remark { for_model, for_user } = self.decide(&self.routing(), &roster.specialists, |plugin| {
            plugin.prompted(prompt, kind, ranking.as_ref(), |holder| roster.prompt_of(holder), self.mod_state)
        })?;
        let mut answer = Value::Null;
        if !for_model.is_empty() {
            answer["hookSpecificOutput"] =
                json!({"hookEventName": "UserPromptSubmit", "additionalContext": for_model.join("\n\n")});
        }
        if !for_user.is_empty() {
            answer["systemMessage"] = format!("sayso: {}", for_user.join(" ")).into();
        }
        Ok(answer)
    }

    /// The answer takes the place of the whole input. It holds no decision, so a permission is asked for as ever.
    pub(super) fn spawning(&self, mut input: Value) -> Result<Value> {
        if self.mod_state != Mod::Absent {
            return Ok(Value::Null);
        }
        let named = |key: &str| input[key].as_str().map(str::to_owned);
        let name = named("subagent_type").unwrap_or_else(|| "general-purpose".to_owned());
        let route = self.route(&Site::SubAgent { name, model: named("model"), effort: named("effort") }, false)?;
        let keys = ["model", "effort"].into_iter();
        let changed = keys.filter(|key| route[key].is_string()).map(|key| input[key] = route[key].clone()).count();
        let answer = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": input}});
        Ok(if changed > 0 { answer } else { Value::Null })
    }

    pub(super) fn failed(&self, error: Option<&str>) -> Result<Value> {
        if error == Some("rate_limit") {
            self.decide(&self.routing(), &[], |plugin| plugin.rate_limited())?;
        }
        Ok(Value::Null)
    }

    /// Runs in the background. The turn may have changed the roster or the directory, and the next prompt should not
    /// have to index anew.
    pub(super) fn finished(&self, answer: Option<&str>) -> Result<Value> {
        // A turn that ends for a change of phase has not finished anything.
        let spoken = self.speak(answer.filter(|it| !it.starts_with(CONTINUATION)).map(News::Finished));
        self.look_for_writes()?;
        Roster::indexed(self.home, &self.at.cwd).and(spoken)
    }

    pub(super) fn asks(&self, input: &Value) -> Result<Value> {
        self.speak(input["questions"][0]["question"].as_str().map(News::Asks))
    }

    pub(super) fn notified(&self, kind: Option<&str>) -> Result<Value> {
        self.speak((kind == Some("permission_prompt")).then_some(News::AwaitsPermission))
    }

    fn speak(&self, news: Option<News>) -> Result<Value> {
        let Some(news) = news.filter(|_| self.settings.plugin.speak) else { return Ok(Value::Null) };
        let (room, _) = socket::find_running(self.home, None, Some(&self.at.cwd))?;
        let project = self.project().file_name().unwrap_or_default().to_string_lossy();
        let said = Visit::Say(news.spoken(&project, self.settings.language.fixed().unwrap_or_default()));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(socket::visit(&socket::socket_of(self.home, &room)?, Visitor::default(), said))?;
        Ok(Value::Null)
    }
}
