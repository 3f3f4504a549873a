//! Commands in the user's own words, and cries of alarm.
//!
//! An utterance is read by clauses. It is a command if one clause is, and each of the others is the same command or a
//! remark that nobody needs to hear. With any other clause, only a sure guess keeps it from being a request.

use super::command::{Names, command};
use super::gists::{GISTS, REMARKS, When};
use super::guessing::{guess, is_alike, may_be_a_stop};
use super::manner::is_correction;
use super::matcher::{Matcher, is};
use super::senses::{Sense, Senses, readings};
use super::utterance::Utterance;
use super::withdrawing::{by_place, with_care, withdrawal};
use crate::command::Command;
use crate::memory::RequestId;

/// No command takes longer to say.
pub(super) const MOST_LETTERS: usize = 120;
const MOST_CLAUSES: usize = 8;

/// What is going on as the words are said.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scene<'a> {
    pub is_working: bool,
    pub is_speaking: bool,
    pub is_asking: bool,
    /// The words may be the second half of a request.
    pub is_mid_request: bool,
    pub queue: &'a [(RequestId, &'a str)],
}

/// Words that may be meant to stop the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alarm {
    /// "Whoa, whoa": there is nothing in it for the agent.
    Cry,
    /// "That's the wrong branch!"
    Complaint,
    /// "Cancel the deploy", which may as well be a request.
    Order,
    /// "Stop the docs", for the docs task. If that is not meant, it is a request for the focus.
    Namesake,
}

enum Clause {
    Command {
        command: Command,
        /// It says "it", which another clause may have given a meaning.
        is_vague: bool,
    },
    Remark,
    Statement(Topic),
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Topic {
    /// What the agent does or did: "that broke everything".
    Work,
    /// "I'm in a meeting".
    User,
    /// "The build hangs".
    Project,
}

/// The command that the words amount to in this scene. `None` is an ordinary request.
pub fn own_command(text: &str, names: &Names, scene: &Scene) -> Option<Command> {
    let clauses = clauses_of(text)?;
    // "Undo it, no, wait" takes it back. "Stop, no, wait" does not.
    let is_retracted =
        |command: &Command| !only_holds_back(command) && clauses.last().is_some_and(|it| is("retraction", it));
    // A clause may lean on another: "you talk too fast, slow it down".
    let as_one = || (clauses.len() > 1).then(|| by_clauses(&[text], names, scene))?;
    // Complaints alone, however like a stop, only bring the question.
    let may_halt = |clause: &&str| {
        matches!(read(clause, names, scene).0, Clause::Other | Clause::Command { command: Command::Stop, .. })
    };
    let guessed =
        || guess(text, &clauses, names, scene).filter(|it| *it != Command::Stop || clauses.iter().any(may_halt));
    let by_rule = by_clauses(&clauses, names, scene).or_else(as_one);
    let is_guessed = by_rule.is_none();
    let command = by_rule.or_else(guessed).filter(|command| !is_retracted(command))?;
    // A guess hardly weighs one small word, so "don't mute" is much like "mute".
    let is_the_same = |words: String| {
        let guessed = || is_guessed.then(|| guess(&words, &[&words], names, scene))?;
        let is_its_like =
            |it| is_alike(&it, &command) || (is_guessed && it == Command::Stop && only_holds_back(&command));
        by_clauses(&[&words], names, scene).or_else(guessed).is_some_and(is_its_like)
    };
    let mut unordered = clauses.iter().filter_map(|clause| not_ordered(clause, !only_tells(&command)));
    (!unordered.any(is_the_same)).then(|| with_care(command, text))
}

/// Whether the words say no more than that the work is not to stop.
pub fn forbids_stopping(text: &str, names: &Names) -> bool {
    let scene = Scene { is_working: true, ..Scene::default() };
    let words = clauses_of(text).and_then(|_| not_ordered(text, false));
    words.is_some_and(|words| by_clauses(&[&words], names, &scene) == Some(Command::Stop))
}

/// What a clause forbids, or with `or_asked` only asks about: "stop" in "no need to stop" and "did you stop?".
fn not_ordered(clause: &str, or_asked: bool) -> Option<String> {
    let utterance = Utterance::new(clause);
    let matcher = Matcher::new(&utterance);
    let found = matcher.whole("forbidden").or_else(|| or_asked.then(|| matcher.whole("asked-whether"))?)?;
    Some(found.texts().collect::<Vec<_>>().join(" "))
}

/// It answers a question, and changes nothing.
fn only_tells(command: &Command) -> bool {
    use Command::*;
    !matches!(
        command,
        Stop | StopTalking
            | StopListening
            | Undo(_)
            | Withdraw { .. }
            | ClearQueue
            | NewConversation
            | RevokeRules
            | Aloud(_)
    )
}

fn by_clauses(clauses: &[&str], names: &Names, scene: &Scene) -> Option<Command> {
    let mut found: Option<(Command, bool)> = None;
    let mut topics = Vec::from_iter(scene.is_mid_request.then_some(Topic::Project));
    for clause in clauses {
        let (kind, complains) = read(clause, names, scene);
        topics.extend(complains.then_some(Topic::Work));
        match kind {
            Clause::Command { command, is_vague } => {
                found = Some(match found {
                    Some((earlier, was_vague)) => (both(earlier, command)?, is_vague || was_vague),
                    None => (command, is_vague),
                });
            }
            Clause::Remark => {}
            Clause::Statement(topic) => topics.push(topic),
            Clause::Other => return None,
        }
    }
    // "I get the idea" needs no command beside it.
    let has_heard_enough = || scene.is_speaking && clauses.iter().any(|clause| is("heard-enough", clause));
    let (command, is_vague) = found.or_else(|| has_heard_enough().then_some((Command::StopTalking, false)))?;
    // "Kill it" may be about what the question named.
    let may_answer = scene.is_asking && is_vague && command == Command::Stop;
    (!may_answer && topics.into_iter().all(|topic| bears(&command, topic, is_vague))).then_some(command)
}

/// For words during work that are no sure command to stop it.
pub fn alarm(text: &str, names: &Names) -> Option<Alarm> {
    let scene = Scene { is_working: true, ..Scene::default() };
    // Whatever else it goes on to say, alarm comes first.
    let utterance = Utterance::new(text);
    let clauses = utterance.clauses().take(MOST_CLAUSES).filter(|clause| clause.len() <= MOST_LETTERS);
    let clauses: Vec<_> = clauses.map(|clause| utterance.as_written(clause)).collect();
    let kinds: Vec<_> = clauses.iter().map(|clause| read(clause, names, &scene)).collect();
    let stops = kinds.iter().any(|(kind, _)| matches!(kind, Clause::Command { command: Command::Stop, .. }));
    let is_alarmed = stops || kinds.iter().any(|(_, complains)| *complains) || is("alarmed", text);
    let says_more = kinds.iter().any(|(kind, _)| matches!(kind, Clause::Other));
    let has_news = kinds.iter().any(|(kind, complains)| *complains || matches!(kind, Clause::Statement(_)));
    match () {
        () if clauses.iter().any(|clause| is("warning", clause)) => Some(Alarm::Complaint),
        // Only typed words show the tone.
        () if text.contains('!') && is("what-now", text) => Some(Alarm::Cry),
        () if is("for-later", text) => None,
        () if clauses.iter().any(|clause| is("halting-order", clause)) && says_more => Some(Alarm::Order),
        () if !is_alarmed => (utterance.len() <= MOST_LETTERS && may_be_a_stop(text, &clauses)).then_some(Alarm::Order),
        () if !says_more && !has_news => Some(Alarm::Cry),
        // It says what to do, and reaches the agent at once.
        () if is_correction(text) && (says_more || !stops) && !is("panicked", text) => None,
        () if says_more && !stops && is("holds-an-order", text) => None,
        () => Some(Alarm::Complaint),
    }
}

fn clauses_of(text: &str) -> Option<Vec<&str>> {
    let utterance = Utterance::new(text);
    let clauses: Vec<_> = utterance.clauses().take(MOST_CLAUSES + 1).map(|it| utterance.as_written(it)).collect();
    (utterance.len() <= MOST_LETTERS && clauses.len() <= MOST_CLAUSES).then_some(clauses)
}

/// What a clause is, and whether it finds fault with the work.
fn read(clause: &str, names: &Names, scene: &Scene) -> (Clause, bool) {
    let letters = Utterance::new(clause);
    let mut readings = readings(&letters);
    // "Nearly there?" asks by its tone alone.
    if letters.has_question_mark() {
        readings.extend(readings.clone().into_iter().map(|reading| reading.and(Senses::of(&[Sense::Whether]))));
    }
    let complains = !readings.is_empty() && readings.iter().all(is_complaint);
    if let Some(remark) = readings.iter().filter(|it| it.is_within(REMARKS)).map(is_complaint).min() {
        return (Clause::Remark, remark);
    }
    let command = command(clause, names).filter(|command| !command.carries_request() && is_fixed(command));
    let kind = match command.or_else(|| by_gist(clause, &readings, scene)).or_else(|| withdrawal(clause, scene)) {
        Some(command) => Clause::Command { command, is_vague: is("vague", clause) },
        None if is("wish", clause) => Clause::Other,
        None if is("about-the-work", clause) => Clause::Statement(Topic::Work),
        None if is("about-the-user", clause) => Clause::Statement(Topic::User),
        None if is("about-the-project", clause) => Clause::Statement(Topic::Project),
        None => Clause::Other,
    };
    (kind, complains)
}

fn is_complaint(reading: &Senses) -> bool {
    reading.has_any(&[Sense::Complaint])
}

/// Free text may have run on into the next clause.
fn is_fixed(command: &Command) -> bool {
    !matches!(
        command,
        Command::Spelling { .. } | Command::Pronounce(_) | Command::TellTeam { .. } | Command::SwitchProject { .. }
    )
}

fn by_gist(clause: &str, readings: &[Senses], scene: &Scene) -> Option<Command> {
    let holds = |when| match when {
        When::Always => true,
        When::Working => scene.is_working,
        When::WorkingUnasked => scene.is_working && !scene.is_asking,
        When::Speaking => scene.is_speaking,
        When::Queued => !scene.queue.is_empty(),
    };
    let gist = GISTS.iter().find(|gist| holds(gist.when) && readings.iter().any(|reading| gist.fits(*reading)))?;
    Some(match gist.command {
        Command::Withdraw { .. } => {
            Command::Withdraw { request: by_place(clause, scene).unwrap_or(scene.queue.last().map(|(id, _)| *id)) }
        }
        ref command => command.clone(),
    })
}

fn only_holds_back(command: &Command) -> bool {
    matches!(command, Command::Stop | Command::StopTalking | Command::StopListening | Command::Wait)
}

/// What two commands in one breath come to, if to one.
fn both(first: Command, second: Command) -> Option<Command> {
    use Command::{Aloud, Faster, Repeat, Slower, Status, Stop, StopListening, StopTalking, Undo, Voice, Wait};
    match (first, second) {
        (first, second) if first == second => Some(first),
        (Wait, other) | (other, Wait) => Some(other),
        (Stop, Status | StopTalking | Undo(_)) | (Status | StopTalking, Stop) => Some(Stop),
        (StopTalking, StopListening) | (StopListening, StopTalking) => Some(StopListening),
        // "I'm in a meeting, text only".
        (StopTalking | StopListening, Aloud(false)) | (Aloud(false), StopTalking | StopListening) => Some(Aloud(false)),
        // "I missed that, slow down".
        (Repeat, manner @ (Slower | Faster | Voice(_))) | (manner @ (Slower | Faster | Voice(_)), Repeat) => {
            Some(manner)
        }
        _ => None,
    }
}

/// Whether a statement is only a reason for the command. "The migration failed, roll it back" is no undo.
fn bears(command: &Command, topic: Topic, is_vague: bool) -> bool {
    use Command::*;
    match (command, topic) {
        (_, Topic::User | Topic::Project) if is_vague => false,
        (Stop | StopListening, _) => true,
        (_, Topic::Project) => false,
        (StopTalking | Undo(_) | Withdraw { .. } | ClearQueue | NewConversation | Switch { .. }, Topic::Work) => true,
        (_, Topic::Work) => false,
        (StopTalking | Repeat | Slower | Faster | Voice(_) | StartListening | Withdraw { .. }, Topic::User) => true,
        (Aloud(_) | WhatDidIMiss, Topic::User) => true,
        (_, Topic::User) => false,
    }
}
