//! The model-labelled corpus: no request may be taken for a command, and nearly all commands must be understood.

use sayso_core::grammar::{PlanCommand, plan_command, reply};

use super::{command, meaning};

/// Each row is a reader (see [`meaning`]) or `request`, the utterance, and what it should mean.
pub(super) fn rows() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    include_str!("../../utterances.tsv").lines().filter(|line| !line.starts_with('#')).map(|line| {
        let mut cells = line.split('\t');
        (cells.next().unwrap(), cells.next().expect(line), cells.next().unwrap_or_default())
    })
}

#[test]
fn no_request_is_taken_for_a_command_or_an_approval() {
    let mistakes: Vec<_> = rows()
        .filter(|(reader, ..)| *reader == "request")
        .map(|(_, said, _)| (said, command(said), reply(said, &[]), plan_command(said)))
        .filter(|(_, command, reply, plan)| {
            command.is_some() || reply.approves() || matches!(plan, Some(PlanCommand::Approve | PlanCommand::Cancel))
        })
        .map(|mistake| format!("{mistake:?}"))
        .collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn commands_are_understood_and_never_taken_for_other_commands() {
    let commands: Vec<_> = rows().filter(|(reader, ..)| *reader != "request").collect();
    let misses: Vec<_> = (commands.iter())
        .map(|(reader, said, meant)| (said, meant, meaning(reader, said)))
        .filter(|(_, meant, taken)| *meant != taken)
        .inspect(|(said, meant, taken)| println!("{said}: {taken}, not {meant}"))
        .collect();
    println!("{} of {} understood", commands.len() - misses.len(), commands.len());
    assert!(misses.iter().all(|(.., taken)| ["None", "Unrelated", "Unclear"].contains(&taken.as_str())));
    assert!(misses.len() * 100 <= commands.len() * 3);
}
