//! The typed forms of the dispatch commands, whose names are exact: `/route`, `/phase`, a skill or a specialist.

use super::dispatch::Role;
use super::{Cast, Dispatch, RouteCommand};

pub(super) fn read(line: &str, cast: &Cast) -> Option<Dispatch> {
    let line = line.trim();
    let (word, rest) = first_word(line.strip_prefix(['/', '@'])?);
    let named = |role| cast.named(role, word);
    let request = (!rest.is_empty()).then(|| rest.to_owned());
    let assign = || Some(Dispatch::Assign { specialist: named(Role::Specialist)?, request: request.clone()? });
    match word.to_lowercase().as_str() {
        _ if line.starts_with('@') => assign(),
        "route" => Some(Dispatch::Route(route(rest))),
        "model" if !rest.is_empty() && rest.split_whitespace().count() <= 3 => {
            let name = (!rest.eq_ignore_ascii_case("auto")).then(|| rest.to_owned());
            Some(Dispatch::Route(RouteCommand::Model(name)))
        }
        "phase" => {
            let (said, request) = first_word(rest);
            let phase = cast.named(Role::Phase, said)?;
            (!request.is_empty()).then(|| Dispatch::InPhase { phase, request: request.to_owned() })
        }
        _ => named(Role::Skill).map(|name| Dispatch::Skill { name, request: request.clone() }).or_else(assign),
    }
}

impl RouteCommand {
    pub(crate) const USAGE: &str = "/route show | pending | on | off | ask on|off | reload | set NAME PHASE [--project] [--skill] | forget NAME | check";

    /// What follows `/route`.
    pub fn typed(arguments: &str) -> Self {
        route(arguments)
    }
}

fn route(arguments: &str) -> RouteCommand {
    let (skill, written): (Vec<_>, Vec<_>) = arguments.split_whitespace().partition(|word| *word == "--skill");
    let lowercase = written.join(" ").to_lowercase();
    let set = |phase: &str, project| {
        let name = if skill.is_empty() { written[1].into() } else { format!("/{}", written[1]) };
        RouteCommand::Set { name, phase: phase.into(), project }
    };
    match lowercase.split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["show"] => RouteCommand::Show,
        ["pending"] => RouteCommand::Pending,
        [state @ ("on" | "off")] => RouteCommand::Enabled(state == "on"),
        ["ask", state @ ("on" | "off")] => RouteCommand::Ask(state == "on"),
        ["reload"] => RouteCommand::Reload,
        ["check"] => RouteCommand::Check,
        ["forget", _] => RouteCommand::Forget(written[1].into()),
        ["set", _, phase] => set(phase, false),
        ["set", _, phase, "--project" | "project" | "here"] => set(phase, true),
        _ => RouteCommand::Usage,
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
