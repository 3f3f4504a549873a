//! Writes what an agent is told.

use super::Task;
use super::handoff;
use crate::agent::{Access, Prompt, TurnId};
use crate::context::Context;
use crate::grammar;
use crate::language::{Language, Sentence};
use crate::memory::{Purpose, Request};
use crate::specialist::Kind;
use crate::specialist::Specialist;

/// What goes to the agent with the next request.
#[derive(Debug, Default)]
pub(super) struct Briefing {
    asides: Vec<String>,
    side_chat: Option<String>,
}

impl Briefing {
    pub fn add(&mut self, aside: String) {
        self.asides.push(aside);
    }

    pub fn extend(&mut self, aside: Option<String>) {
        self.asides.extend(aside);
    }

    pub fn take_back(&mut self, aside: &str) {
        self.asides.retain(|kept| kept != aside);
    }

    pub fn forget_asides(&mut self) {
        self.asides.clear();
    }

    /// The user has moved on. The agent is told how much of its answer they heard.
    pub fn cut_answer_short(&mut self, cx: &mut Context) {
        self.asides
            .extend(cx.floor.heard_up_to.iter().map(|words| cx.text(Sentence::AsideHeardUpTo, &[("words", words)])));
        cx.drop_speech();
    }
}

/// The role or skill for the agent to take on.
pub(super) fn introduction(holder: &Specialist, language: Language) -> String {
    let sentence = if holder.kind == Kind::Skill { Sentence::PromptSkill } else { Sentence::PromptRole };
    let file = holder.path.as_ref().map_or("-".into(), |path| path.display().to_string());
    sentence.with(language, &[("name", &holder.name), ("prompt", holder.prompt.trim()), ("file", &file)])
}

impl Task {
    pub fn set_side_chat(&mut self, chat: String) {
        self.briefing.side_chat = Some(chat).filter(|chat| !chat.trim().is_empty());
    }

    pub fn mention_language(&mut self, cx: &Context) {
        self.briefing.add(cx.text(Sentence::AsideLanguage, &[]));
    }

    pub(super) fn prompt(
        &mut self,
        cx: &Context,
        turn: TurnId,
        request: &Request,
        agent: &str,
        holder: Option<&Specialist>,
    ) -> Prompt {
        if request.slash_command().is_some_and(|name| self.conversations.has_command(agent, name)) {
            // The briefing waits for a request that the model will read.
            return Prompt { turn, text: request.text.clone(), is_command: true, ..Prompt::default() };
        }
        let Briefing { asides: mut before, side_chat } = std::mem::take(&mut self.briefing);
        let label = |agent: &str| cx.label(agent);
        let missed = handoff::missed(&self.history, agent, cx.language, label);
        let mut recap = handoff::recap(&self.history, cx.language, label);
        before.extend(request.begun.then(|| cx.text(Sentence::AsideGoOn, &[])));
        if self.conversations.abilities(cx, agent).remembers {
            before.splice(..0, missed);
        } else {
            // An agent that keeps no history is given the recap every time, so all of this goes there.
            let all: Vec<_> = missed.or(recap).into_iter().chain(before.drain(..)).collect();
            recap = (!all.is_empty()).then(|| all.join("\n\n"));
        }
        let is_new_here = !self.history.exchanges.iter().any(|exchange| exchange.agent == agent);
        before.extend(self.side().filter(|_| is_new_here).map(|_| cx.text(Sentence::PromptSideTask, &[])));
        before.extend(side_chat.map(|chat| cx.text(Sentence::AsideSideChat, &[("chat", &chat)])));
        before.extend(holder.map(|holder| introduction(holder, cx.language)));
        // Or it would look for a way to reach the agent that "what does Codex think?" names.
        let is_named = grammar::agent_named(&request.text, &cx.surroundings.agents).is_some_and(|named| named == agent);
        before.extend((is_named && request.agent.is_some()).then(|| cx.about(Sentence::AsideYouAre, agent)));
        let images = self.attachments.images_of(request.id);
        before.extend(self.attachments.aside(cx, request.id));
        before.push(self.assignment_text(cx, request));
        let access = match request.purpose {
            Purpose::Work if self.is_question() => Access::ReadOnly,
            Purpose::Work => Access::Ask,
            Purpose::Research | Purpose::Draft => self.search.access(),
            Purpose::Team | Purpose::Plan | Purpose::Revise | Purpose::Discuss => Access::ReadOnly,
        };
        Prompt { turn, text: before.join("\n\n"), recap, access, images, ..Prompt::default() }
    }

    fn assignment_text(&self, cx: &Context, request: &Request) -> String {
        let with_format = |text: String| {
            let installed: Vec<_> = cx.real_agents().filter(|it| it.installed).map(|it| it.name.as_str()).collect();
            format!("{text}\n\n{}", cx.text(Sentence::PromptPlanFormat, &[("agents", &installed.join(", "))]))
        };
        let about_plan = |sentence| {
            let plan = self.plan.clone().unwrap_or_default();
            let (steps, decisions) = (plan.listed_as_heard(), plan.decided());
            cx.text(
                sentence,
                &[("request", &plan.request), ("steps", &steps), ("decisions", &decisions), ("words", &request.text)],
            )
        };
        match request.purpose {
            Purpose::Work | Purpose::Team => request.text.clone(),
            Purpose::Draft => self.search.with_results(request.text.clone(), cx.language),
            Purpose::Research => self.search.prompt(&request.text, cx.language),
            Purpose::Plan => with_format(cx.text(Sentence::PromptPlan, &[("request", &request.text)])),
            Purpose::Revise => with_format(about_plan(Sentence::PromptRevise)),
            Purpose::Discuss => about_plan(Sentence::PromptDiscuss),
        }
    }
}
