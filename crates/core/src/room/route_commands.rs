//! Commands about dispatch: "/route", "which specialist", "no, the tester", "create a specialist".

use super::Room;
use crate::effect::{DispatchOrder, Effect};
use crate::event::Event;
use crate::grammar::{self, Dispatch, RouteCommand};
use crate::language::Sentence;
use crate::routing::{Edit, Scope, show, show_pending};
use crate::specialist::{Fit, Ranking};

impl Room {
    /// Whether the words were such a command. Those that carry a request are read when it is submitted.
    pub(super) fn dispatch_command(&mut self, text: &str) -> bool {
        if self.setup.front == super::Front::Headless {
            return false;
        }
        match grammar::dispatch(text, &self.gate.cast) {
            Some(Dispatch::Reassign { specialist }) => self.reassign(&specialist),
            Some(Dispatch::Which { task }) => self.order(DispatchOrder::Rank { task, asked: true }),
            Some(Dispatch::Route(command)) => self.route_command(command),
            Some(Dispatch::CreateSpecialist) if self.can_begin() => self.start_interview(),
            Some(Dispatch::CreateSpecialist) => self.reply(Sentence::NotNow, &[]),
            _ => return false,
        }
        true
    }

    /// The room is not idle until the host has replied.
    fn order(&mut self, order: DispatchOrder) {
        self.told.awaits_host = true;
        self.out.push(Effect::Dispatch(order));
    }

    fn route_command(&mut self, command: RouteCommand) {
        let table = &self.gate.table;
        match command {
            RouteCommand::Show => self.put_on_screen(show(table)),
            RouteCommand::Pending => {
                self.put_on_screen(show_pending(table, &self.gate.put_off.iter().cloned().collect::<Vec<_>>()));
            }
            RouteCommand::Enabled(enabled) => {
                self.gate.enabled = Some(enabled);
                self.set_table(table.clone());
                self.reply(if enabled { Sentence::RoutingOn } else { Sentence::RoutingOff }, &[]);
            }
            RouteCommand::Model(name) => self.pin_model(name),
            RouteCommand::Ask(ask) => self.order(DispatchOrder::Write(vec![Edit::Ask(ask)])),
            RouteCommand::Reload => {
                self.order(DispatchOrder::Reread { roster: true });
                self.reply(Sentence::Reloaded, &[]);
            }
            RouteCommand::Set { name, phase, project } => {
                let Some(row) = crate::dispatch::row_named(&name, table, &self.gate.roster) else {
                    return self.complain(self.text(Sentence::NoSuchSpecialist, &[("name", &name)]), &[]);
                };
                let scope = if project { Scope::Project } else { Scope::Everywhere };
                self.order(DispatchOrder::Write(vec![Edit::Change { row, to: phase, scope }]));
            }
            RouteCommand::Forget(name) => self.order(DispatchOrder::Write(vec![Edit::Forget(name.as_str().into())])),
            RouteCommand::Check => {
                self.order(DispatchOrder::Check);
                self.reply(Sentence::OnScreen, &[]);
            }
            RouteCommand::Usage => self.complain(self.text(Sentence::RouteUnknown, &[]), &[RouteCommand::USAGE]),
        }
    }

    fn put_on_screen(&mut self, text: String) {
        self.emit(Event::Note { text });
        self.reply(Sentence::OnScreen, &[]);
    }

    pub(super) fn say_who_fits(&mut self, ranking: &Ranking) {
        let mut names = ranking.candidates.iter().map(|candidate| self.specialist_aloud(&candidate.name));
        let said = match (ranking.fit, names.next(), names.next()) {
            (Fit::None, ..) | (_, None, _) => self.text(Sentence::NobodyFits, &[]),
            (Fit::Narrow, Some(first), Some(second)) => {
                self.text(Sentence::EitherFits, &[("first", &first), ("second", &second)])
            }
            (_, Some(first), _) => self.text(Sentence::OneFits, &[("first", &first)]),
        };
        self.inform(said);
    }
}
