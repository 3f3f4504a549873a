//! Writes what an agent is told.

use super::{Front, Room};
use crate::agent::{Access, Prompt, TurnId};
use crate::handoff;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::specialist::{Kind, Specialist};

impl Room {
    /// What an agent is told once for its whole conversation.
    pub(super) fn instructions(&self) -> String {
        let is_headless = self.setup.front == Front::Headless;
        let audience = if is_headless { Sentence::PromptNoLaterMessage } else { Sentence::PromptListening };
        [self.text(audience, &[])].into_iter().chain(self.project_context()).collect::<Vec<_>>().join("\n\n")
    }

    pub(super) fn project_context(&self) -> Option<String> {
        let context = self.setup.project.context.as_ref();
        context.map(|context| self.text(Sentence::PromptContext, &[("context", context)]))
    }

    /// The role or skill for the agent to take on.
    pub(super) fn introduction(&self, holder: &Specialist) -> String {
        let sentence = if holder.kind == Kind::Skill { Sentence::PromptSkill } else { Sentence::PromptRole };
        let file = holder.path.as_ref().map_or("-".into(), |path| path.display().to_string());
        self.text(sentence, &[("name", &holder.name), ("prompt", holder.prompt.trim()), ("file", &file)])
    }

    pub(super) fn prompt(
        &mut self,
        turn: TurnId,
        request: &Request,
        agent: &str,
        holder: Option<&Specialist>,
    ) -> Prompt {
        let mut before = std::mem::take(&mut self.route.asides);
        let label = |agent: &str| self.label(agent);
        let missed = handoff::missed(&self.history, agent, self.language, label);
        let mut recap = handoff::recap(&self.history, self.language, label);
        if request.begun {
            before.push(self.text(Sentence::AsideGoOn, &[]));
        }
        if self.abilities(agent).remembers {
            before.splice(..0, missed);
        } else {
            // An agent that keeps no history is given the recap every time, so all of this goes there.
            let all: Vec<_> = missed.or(recap).into_iter().chain(before.drain(..)).collect();
            recap = (!all.is_empty()).then(|| all.join("\n\n"));
        }
        before.extend(self.side_chat.take().map(|chat| self.text(Sentence::AsideSideChat, &[("chat", &chat)])));
        before.extend(holder.map(|holder| self.introduction(holder)));
        before.push(self.task(request));
        let access = if request.purpose == Purpose::Work { Access::Ask } else { Access::ReadOnly };
        let is_research = matches!(request.purpose, Purpose::Research | Purpose::Draft);
        let access = if is_research { self.research_access() } else { access };
        Prompt { turn, text: before.join("\n\n"), recap, access, model: None, effort: None, continues: None }
    }

    fn task(&self, request: &Request) -> String {
        let installed = self.real_agents().filter(|profile| profile.installed).map(|profile| profile.name.as_str());
        let format = self.text(Sentence::PromptPlanFormat, &[("agents", &installed.collect::<Vec<_>>().join(", "))]);
        let about_plan = |sentence| {
            let plan = self.plan.clone().unwrap_or_default();
            let (steps, decisions) = (plan.listed_as_heard(), plan.decided());
            let slots =
                [("request", &*plan.request), ("steps", &steps), ("decisions", &decisions), ("words", &request.text)];
            self.text(sentence, &slots)
        };
        match request.purpose {
            Purpose::Work | Purpose::Team => request.text.clone(),
            Purpose::Draft => self.with_results(request.text.clone()),
            Purpose::Research => self.research_task(&request.text),
            Purpose::Plan => format!("{}\n\n{format}", self.text(Sentence::PromptPlan, &[("request", &request.text)])),
            Purpose::Revise => format!("{}\n\n{format}", about_plan(Sentence::PromptRevise)),
            Purpose::Discuss => about_plan(Sentence::PromptDiscuss),
        }
    }
}
