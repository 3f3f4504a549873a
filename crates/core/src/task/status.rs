//! "How's it going?", and the same for a screen. It comes from what agents have reported, so none is disturbed.

use super::Task;
use super::questions::Subject;
use super::turn::Turn;
use super::undo::hold_sentence;
use crate::agent::{ContextUse, TurnId};
use crate::context::Context;
use crate::event::{Activity, Microphone, ModelMenu, Status};
use crate::language::Sentence;
use crate::lookup::rounded;
use crate::memory::Purpose;
use crate::output::Direction;
use crate::permission::{activity, summary};
use crate::screen::{PlanOverview, TaskOverview, last_line};
use crate::specialist::spoken_name;

const SUB_AGENTS_NAMED: usize = 4;

impl Task {
    /// The floor has the microphone, and may have a more pressing activity.
    pub fn status(&self, cx: &Context) -> Status {
        let (working, current) = (self.working_agent(cx), self.current_agent(cx));
        let offered = self.conversations.offered_by(&current).models.iter();
        Status {
            activity: if self.stage.is_at_work() { Activity::Thinking } else { Activity::Listening },
            microphone: Microphone::default(),
            agent: cx.label(&working),
            model: self.conversations.model_of(&working),
            project: cx.project.name.clone(),
            queued: self.backlog.queued().len(),
            request_id: self.last_begun(),
            sub_agents: self.stage.turn().map(|turn| turn.sub_agents.clone()).unwrap_or_default(),
            background: self.conversations.commands().filter_map(|(_, it)| it.command.clone()).collect(),
            tasks: Vec::new(),
            main_state: None,
            focus: self.id.if_side(),
            verbose: cx.services.verbose,
            menu: ModelMenu {
                offered: offered.filter(|model| !cx.dispatch.table().forbids(model)).cloned().collect(),
                pinned: cx.dispatch.pinned(&current).map(str::to_owned),
                agent: current,
            },
            ..Status::default()
        }
    }

    pub fn overview(&self, cx: &Context) -> TaskOverview {
        let stored = TaskOverview::of(self.id, &self.memory());
        let doing = self.stage.turn().map(|turn| match (turn.last_message(), &turn.latest_action) {
            ("", Some(action)) => summary(action, &self.workspace.directory),
            (message, _) => last_line(message),
        });
        TaskOverview {
            state: self.state(),
            agent: Some(cx.label(&self.working_agent(cx))),
            request: self.last_begun(),
            last_line: doing.unwrap_or(stored.last_line),
            is_paused: self.backlog.has_work_to_take_up(),
            plan: stored.plan.map(|plan| PlanOverview { is_in_revision: self.is_revising(), ..plan }),
            ..stored
        }
    }

    /// The running turn, its agent and its reply so far. A plan is shown only once it is whole.
    pub fn reply(&self) -> Option<(TurnId, &str, &str)> {
        let turn = self.stage.turn().filter(|it| it.request.purpose == Purpose::Work && !it.reply.trim().is_empty())?;
        Some((turn.id, turn.agent.as_str(), turn.reply.as_str()))
    }

    /// It has had no request, in this run or an earlier one.
    pub fn is_blank(&self) -> bool {
        self.history.exchanges.is_empty() && self.last_begun().is_none() && !self.backlog.has_work_to_take_up()
    }

    pub fn say_status(&self, cx: &mut Context) {
        let (mut parts, background) = (Vec::from_iter(self.team_status(cx)), self.background_status(cx));
        match self.stage.turn() {
            Some(turn) => parts.extend(self.turn_status(cx, turn)),
            None if background.is_some() => {}
            None => parts.push(cx.text(Sentence::NothingRunning, &[])),
        }
        parts.extend(background.into_iter().chain(self.backlog.count_aloud(cx.language)));
        cx.inform(parts.join(" "));
        cx.direct(Direction::ReadQuestion);
    }

    fn turn_status(&self, cx: &Context, turn: &Turn) -> Vec<String> {
        let time = cx.language.span(cx.now.saturating_sub(turn.started));
        let mut parts = vec![cx.text(Sentence::StatusWorking, &[("agent", &cx.label(&turn.agent)), ("time", &time)])];
        let done = [
            (turn.commands_run, Sentence::RanOneCommand, Sentence::RanCommands),
            (turn.files_changed.len(), Sentence::ChangedOneFile, Sentence::ChangedFiles),
        ];
        parts.extend(
            done.into_iter().filter(|(count, ..)| *count > 0).map(|(n, one, many)| cx.language.count(n, one, many)),
        );
        if let count @ 1.. = turn.sub_agents.len() {
            let names = turn.sub_agents[..count.min(SUB_AGENTS_NAMED)].join(", ");
            let sentence = if count == 1 { Sentence::OneSubAgent } else { Sentence::SubAgents };
            parts.push(cx.text(sentence, &[("count", &count.to_string()), ("names", &names)]));
        }
        parts.push(match &turn.latest_action {
            _ if self.questions.any(|it| matches!(it, Subject::Permission(_) | Subject::Team)) => {
                cx.text(Sentence::StatusWaiting, &[])
            }
            _ if let Some(hold) = self.checkpoints.hold() => cx.text(hold_sentence(hold), &[]),
            Some(action) => cx.text(Sentence::StatusLatest, &[("action", &activity(action, cx.language))]),
            None if turn.reply.is_empty() => cx.text(Sentence::StatusThinking, &[]),
            None => cx.text(Sentence::StatusWriting, &[]),
        });
        parts
    }

    pub fn say_who(&self, cx: &mut Context) {
        let agent = self.working_agent(cx);
        let offered = &self.conversations.offered_by(&agent).models;
        let model = self.conversations.model_of(&agent).or_else(|| self.conversations.offered_by(&agent).own.clone());
        let name = model.map(|id| offered.iter().find(|model| model.id == id).map_or(id, |model| model.name.clone()));
        let holder = self.placement.assigned.get(&agent).and_then(|assigned| assigned.holder(cx.dispatch.roster()));
        let parts = [
            Some(cx.about(Sentence::TalkingTo, &agent)),
            name.map(|name| cx.text(Sentence::RunsOn, &[("model", &name)])),
            holder.map(|holder| cx.text(Sentence::InRole, &[("who", &spoken_name(holder, cx.language))])),
        ];
        cx.inform(parts.into_iter().flatten().collect::<Vec<_>>().join(" "));
    }

    pub fn say_context(&self, cx: &mut Context) {
        let agent = self.working_agent(cx);
        let label = cx.label(&agent);
        cx.inform(match self.conversations.own_with(&agent).and_then(|(_, running)| running.context) {
            Some(ContextUse { used, size: Some(size @ 1..) }) => {
                let percent = used.saturating_mul(100).div_ceil(size).min(100).to_string();
                cx.text(Sentence::ContextFull, &[("agent", &label), ("percent", &percent)])
            }
            Some(ContextUse { used, .. }) => {
                cx.text(Sentence::ContextHolds, &[("agent", &label), ("tokens", &rounded(used))])
            }
            None => cx.about(Sentence::ContextUnknown, &agent),
        });
    }

    pub fn say_queue(&self, cx: &mut Context) {
        self.backlog.say_queue(cx);
    }

    /// For when the room ends.
    pub fn mention_kept_queue(&self, cx: &mut Context) {
        if let Some(waiting) = self.backlog.count_aloud(cx.language) {
            cx.note(Sentence::KeptForNextTime, &[("waiting", &waiting)]);
        }
    }
}
