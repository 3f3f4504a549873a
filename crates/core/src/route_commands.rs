//! The commands about dispatch that hold for every task: "/route" and "which specialist".

use crate::context::Context;
use crate::dispatch::row_named;
use crate::effect::DispatchOrder;
use crate::event::Event;
use crate::grammar::RouteCommand;
use crate::language::Sentence;
use crate::output::Output;
use crate::routing::{Edit, Scope};
use crate::routing::{show, show_pending};
use crate::specialist::{Fit, Ranking};

pub(crate) fn obey(cx: &mut Context, command: RouteCommand) {
    let table = cx.dispatch.table();
    let write = |cx: &mut Context, edit| cx.output(Output::Dispatch(DispatchOrder::Write(vec![edit])));
    match command {
        RouteCommand::Show => put_on_screen(cx, show(table)),
        RouteCommand::Pending => put_on_screen(cx, show_pending(table, &cx.dispatch.first_uses().rows_put_off())),
        RouteCommand::Enabled(enabled) => {
            cx.dispatch.set_enabled(enabled);
            cx.reply(if enabled { Sentence::RoutingOn } else { Sentence::RoutingOff }, &[]);
        }
        RouteCommand::Ask(ask) => write(cx, Edit::Ask(ask)),
        RouteCommand::Reload => {
            cx.output(Output::Dispatch(DispatchOrder::Reread { roster: true }));
            cx.reply(Sentence::Reloaded, &[]);
        }
        RouteCommand::Set { name, phase, project } => {
            let Some(row) = row_named(&name, table, cx.dispatch.roster()) else {
                return cx.complain(cx.text(Sentence::NoSuchSpecialist, &[("name", &name)]), &[]);
            };
            write(cx, Edit::Change { row, to: phase, scope: if project { Scope::Project } else { Scope::Everywhere } });
        }
        RouteCommand::Forget(name) => write(cx, Edit::Forget(name.as_str().into())),
        RouteCommand::Check => {
            cx.output(Output::Dispatch(DispatchOrder::Check));
            cx.reply(Sentence::OnScreen, &[]);
        }
        RouteCommand::Model(_) | RouteCommand::Usage => {
            cx.complain(cx.text(Sentence::RouteUnknown, &[]), &[RouteCommand::USAGE]);
        }
    }
}

fn put_on_screen(cx: &mut Context, text: String) {
    cx.emit(Event::Note { text });
    cx.reply(Sentence::OnScreen, &[]);
}

pub(crate) fn say_written(cx: &mut Context, result: &Result<(), String>) {
    match result {
        Ok(()) => cx.reply(Sentence::RoutingChanged, &[]),
        Err(reason) => cx.complain(cx.text(Sentence::RoutingNotWritten, &[]), &[reason]),
    }
}

pub(crate) fn say_who_fits(cx: &mut Context, ranking: &Ranking) {
    let mut names = ranking.candidates.iter().map(|one| cx.dispatch.specialist_aloud(&one.name, cx.language));
    let said = match (ranking.fit, names.next(), names.next()) {
        (Fit::None, ..) | (_, None, _) => cx.text(Sentence::NobodyFits, &[]),
        (Fit::Narrow, Some(first), Some(second)) => {
            cx.text(Sentence::EitherFits, &[("first", &first), ("second", &second)])
        }
        (_, Some(first), _) => cx.text(Sentence::OneFits, &[("first", &first)]),
    };
    cx.inform(said);
}
