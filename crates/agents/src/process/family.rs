//! Tells apart the processes under an agent, and ends some of them.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use sayso_core::agent::TurnId;

use super::table::{self, Invocation, Pid, Process, StartTime};
use crate::action::is_shell;
use crate::lookup::program_name;

/// How long a process has between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(600);
/// How often to look before giving up on a process that is stuck in the kernel or belongs to another user. A count,
/// because on a busy machine a deadline could pass before the first SIGKILL.
const ROUNDS: u32 = 150;
const POLL: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The agent and its helpers, such as MCP and language servers.
    Machinery,
    /// A command of this request, or a child of one however new.
    Command(TurnId),
}

/// A command that is running between turns.
#[derive(Debug)]
pub(crate) struct Leftover {
    pub origin: TurnId,
    pub command: String,
    birth: StartTime,
}

impl Leftover {
    pub fn is_running(&self) -> bool {
        table::is_running(self.birth)
    }
}

/// An agent under its supervisor, which adopts every orphan.
#[derive(Debug, Clone)]
pub(super) struct Family {
    pub supervisor: Pid,
    pub agent: Pid,
    /// `None` until the agent has had a prompt, and for an agent that was started for one turn.
    pub first_turn: Option<StartTime>,
    /// When each turn began, and its request. The latest is last.
    pub turns: Vec<(StartTime, TurnId)>,
}

impl Family {
    /// Blocks until the members that have `role` are gone.
    pub fn end(&self, role: Role) {
        end(|running| {
            let members = self.members(running, &table::invocation);
            members.into_iter().filter(|member| member.1 == role).map(|member| member.0).collect()
        });
    }

    /// Each command that is running, once however many processes it has.
    pub fn leftovers(&self) -> Vec<Leftover> {
        let running = table::running();
        let members = self.members(&running, &table::invocation);
        let leftover = |&(process, role): &(Process, Role)| {
            let Role::Command(origin) = role else { return None };
            let is_part = members.iter().any(|it| it.0.birth.pid == process.parent && it.1 == role);
            (!is_part).then(|| Leftover { origin, command: command_line(process, &running), birth: process.birth })
        };
        members.iter().filter_map(leftover).collect()
    }

    fn members(&self, running: &[Process], invocation: &dyn Fn(Pid) -> Invocation) -> Vec<(Process, Role)> {
        let mut members: Vec<(Process, Role)> = Vec::new();
        for process in descendants(running, &[self.supervisor]) {
            let parent_role = members.iter().find(|member| member.0.birth.pid == process.parent).map(|member| member.1);
            let role = match parent_role {
                Some(role @ Role::Command(_)) => role,
                _ if self.first_turn.is_some_and(|first| process.birth <= first) => Role::Machinery,
                Some(Role::Machinery) if self.is_helper(&process, invocation) => Role::Machinery,
                _ => {
                    let turn = self.turns.iter().rfind(|(began, _)| process.birth > *began);
                    turn.map_or(Role::Machinery, |&(_, origin)| Role::Command(origin))
                }
            };
            members.push((process, role));
        }
        members
    }

    /// Agents start some helpers only when first needed. What marks those is that the agent talks with them both ways.
    fn is_helper(&self, process: &Process, invocation: &dyn Fn(Pid) -> Invocation) -> bool {
        let (own, parent) = (invocation(process.birth.pid), invocation(process.parent));
        if own.two_way_input.is_none() || own.two_way_input == invocation(self.agent).two_way_input {
            return false;
        }
        if own.two_way_input != parent.two_way_input {
            return !runs_script(&own);
        }
        // A launcher such as npx hands its pipes down to the server, and a shell kept open hands them to commands.
        runs_script(&parent) || !parent.arguments.first().is_some_and(|program| is_shell(program))
    }
}

/// What a command runs, past the shells and the sandbox that wrap it.
fn command_line(command: Process, running: &[Process]) -> String {
    let processes = [command].into_iter().chain(descendants(running, &[command.birth.pid]));
    let lines: Vec<_> = processes.map(|process| table::invocation(process.birth.pid)).collect();
    // One that has ended since it was listed, as the commands of a loop do, has no line.
    let is_telling = |line: &&Invocation| !line.arguments.is_empty() && !runs_script(line);
    let mut words = lines.iter().find(is_telling).unwrap_or(&lines[0]).arguments.clone();
    if let Some(program) = words.first_mut() {
        *program = program_name(program).to_owned();
    }
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// Whether it is `sh -c ...`, perhaps inside a sandbox's own command line.
fn runs_script(invocation: &Invocation) -> bool {
    let mut from_shell = invocation.arguments.iter().skip_while(|word| !is_shell(word));
    from_shell.any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains('c'))
}

/// Everything below `roots`, parents before their children.
pub(super) fn descendants(running: &[Process], roots: &[Pid]) -> Vec<Process> {
    let mut seen: HashSet<Pid> = roots.iter().copied().collect();
    let mut found = Vec::new();
    loop {
        let is_next = |process: &&Process| seen.contains(&process.parent) && !seen.contains(&process.birth.pid);
        let generation: Vec<Process> = running.iter().filter(is_next).copied().collect();
        if generation.is_empty() {
            return found;
        }
        seen.extend(generation.iter().map(|process| process.birth.pid));
        found.extend(generation);
    }
}

/// Ends the processes that `choose` picks, looking again until there are none, since they may fork meanwhile.
///
/// A parent is always dealt with before its children. Otherwise a script would take the death of one command as its
/// cue to run the next.
pub(super) fn end(choose: impl Fn(&[Process]) -> Vec<Process>) {
    let began = Instant::now();
    let (mut doomed, mut asked) = (HashSet::new(), HashSet::new());
    for _ in 0..ROUNDS {
        let mut running = table::running();
        // Remembered, because a process may look different once its parent has gone.
        doomed.extend(choose(&running).into_iter().map(|process| process.birth));
        running.retain(|process| doomed.contains(&process.birth));
        running.sort_by_key(|process| process.birth);
        if running.is_empty() {
            return;
        }
        let grace_is_over = began.elapsed() >= GRACE;
        for process in &running {
            if grace_is_over {
                signal(process, libc::SIGKILL);
            } else if !running.iter().any(|other| other.birth.pid == process.parent) && asked.insert(process.birth) {
                signal(process, libc::SIGTERM);
            }
        }
        std::thread::sleep(POLL);
    }
    tracing::warn!("some of an agent's processes could not be ended");
}

fn signal(process: &Process, signal: libc::c_int) {
    // SAFETY: `kill` takes no pointers.
    unsafe { libc::kill(process.birth.pid, signal) };
}

#[cfg(test)]
mod tests {
    use super::Role::Machinery;
    use super::*;

    const EARLIER: Role = Role::Command(TurnId(1));
    const LATEST: Role = Role::Command(TurnId(2));

    #[test]
    fn each_process_gets_the_role_of_what_started_it() {
        // The first turn began at 100 and the latest at 200. Columns: id, parent, start, command, input, role.
        let cases = [
            (2, 1, 10, "agent", Some("agent"), Machinery),
            (3, 2, 20, "sh -c early-server", None, Machinery),
            (4, 2, 110, "bash -c dev-server", None, EARLIER),
            (5, 4, 210, "its-new-worker", None, EARLIER),
            (6, 1, 120, "old-orphan", None, EARLIER),
            (7, 2, 130, "bash --norc", Some("shell"), Machinery),
            (8, 7, 210, "make", Some("shell"), LATEST),
            (9, 2, 210, "npx late-server", Some("server"), Machinery),
            (10, 9, 211, "node late-server", Some("server"), Machinery),
            (11, 10, 212, "command-of-the-server", None, LATEST),
            (12, 2, 220, "sandbox -- bash -lc test", Some("command"), LATEST),
            (13, 2, 220, "inherits-our-pipes", Some("agent"), LATEST),
            (14, 1, 230, "new-orphan", Some("any"), LATEST),
        ];
        let mark = |time| StartTime { time, pid: 0 };
        let turns = vec![(mark(100), TurnId(1)), (mark(200), TurnId(2))];
        let family = Family { supervisor: 1, agent: 2, first_turn: Some(mark(100)), turns };
        let running = cases.map(|(pid, parent, time, ..)| Process { birth: StartTime { time, pid }, parent });
        let invocation = |pid| {
            let (.., command, input, _) = cases.iter().find(|case| case.0 == pid).unwrap();
            Invocation { arguments: command.split(' ').map(Into::into).collect(), two_way_input: input.map(Into::into) }
        };

        let members = family.members(&running, &invocation);
        for (pid, _, _, command, _, role) in cases {
            let found = members.iter().find(|member| member.0.birth.pid == pid).map(|member| member.1);
            assert_eq!(found, Some(role), "{command}");
        }
    }

    #[test]
    fn a_script_keeps_its_name_when_its_latest_command_has_just_ended() {
        use std::process::{Command, Stdio};

        let mut shell = Command::new("sh");
        let mut shell =
            shell.args(["-c", "echo; read end"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        std::io::Read::read_exact(shell.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        let process = |pid, parent| Process { birth: StartTime { time: 0, pid }, parent };
        let (script, ended) = (process(shell.id() as Pid, 1), process(Pid::MAX, shell.id() as Pid));
        assert_eq!(command_line(script, &[script, ended]), "sh -c 'echo; read end'");
        shell.wait().unwrap();
    }
}
