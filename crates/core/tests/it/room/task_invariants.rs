//! What holds between tasks for any order of inputs. `PROPTEST_CASES=20000` searches further than the check does.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use sayso_core::agent::{Order, Outcome, Progress, Report, TurnId, Verdict};
use sayso_core::effect::{ConversationId, Effect};
use sayso_core::event::Event;
use sayso_core::input::Input;
use sayso_core::memory::{Memory, TaskId};
use sayso_core::room::Setup;

use super::dialogue::{command, play};
use super::invariants::config;
use super::stage::{Stage, TEXT, VOICE, setup};

/// By their ids.
const NAMES: [&str; 4] = ["main", "docs", "parser", "login"];

/// Each line of a script can have a result of its own.
const COLOURS: [&str; 5] = ["red", "green", "blue", "black", "white"];
const THINGS: [&str; 6] = ["button", "table", "window", "banner", "folder", "letter"];

/// `{}` is the task that the line comes with.
#[rustfmt::skip]
const LINES: &[&str] = &[
    "asks", "asks", "asks", "finishes", "finishes", "inquires",
    "> tell the {} task to tidy up", "> tell the {} task to tidy up", "> stop the {} task", "> switch to the {} task",
    "> put the {} task on hold", "> roll back the {} task's changes",
    "> how's the {} task?", "> tell the {} task to undo that", "> undo that", "> stop", "> what's running?", "> tidy up",
    "> yes", "> yes", ">> yes", "> yes, for this task", "> no", "> stop talking", "> quick question, why is it slow?",
    "listen", "wait 3", "wait 25", "cough",
];

/// Four tasks at work, and what the room has done to each.
struct Office {
    stage: Stage,
    owners: BTreeMap<ConversationId, TaskId>,
    running: BTreeMap<TaskId, (ConversationId, TurnId)>,
    /// Whose question was shown last, and is still open.
    open: Option<(TaskId, String)>,
    /// The turns in which the user has granted more than one action.
    granted: Vec<TurnId>,
    unshown: Vec<(TurnId, String)>,
    /// For each result that is owed an announcement, whether the user has cut it off or asked after it.
    results: Vec<(TaskId, String, bool)>,
    reached: Vec<&'static str>,
}

impl Office {
    fn new(voice: bool) -> Self {
        let setup = Setup { task_timeout: None, chat_timeout: None, ..setup(if voice { VOICE } else { TEXT }) };
        let mut stage = Stage::new(setup, Memory::default());
        play(
            &mut stage,
            "> fix the build\n> /task update the docs\n> /task speed up the parser\n> /task mend the login\nlisten",
        );
        let (owners, running, open, granted, unshown, results, reached) = Default::default();
        let mut office = Self { stage, owners, running, open, granted, unshown, results, reached };
        office.take_effects();
        office
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        let effects = std::mem::take(&mut self.stage.effects);
        for effect in &effects {
            match effect {
                Effect::Open { task, conversation, .. } => drop(self.owners.insert(*conversation, *task)),
                Effect::Send { conversation, order: Order::Prompt(prompt) } => {
                    self.running.insert(self.owners[conversation], (*conversation, prompt.turn));
                }
                Effect::Send { order: Order::Cancel { turn }, .. } => self.end(*turn),
                Effect::Send { order: Order::Answer { id, .. }, .. } => self.unshown.retain(|(_, it)| it != id),
                Effect::Emit { task, event: Event::Question { id, detail, text, .. }, .. } => {
                    self.open = Some((task.unwrap_or(TaskId::MAIN), id.clone()));
                    self.unshown.retain(|(_, it)| Some(it) != detail.as_ref() && !text.contains(it));
                }
                Effect::Emit { turn, event: Event::Resolved { id, outcome }, .. } => {
                    self.granted.extend(turn.filter(|_| ["task", "routine"].contains(&outcome.as_str())));
                    self.open.take_if(|(_, it)| it == id);
                }
                _ => {}
            }
        }
        effects
    }

    fn end(&mut self, turn: TurnId) {
        self.running.retain(|_, (_, it)| *it != turn);
        self.unshown.retain(|(it, _)| *it != turn);
    }

    fn focus(&self) -> TaskId {
        self.stage.status.focus.unwrap_or(TaskId::MAIN)
    }

    fn agent(&mut self, task: TaskId, line: &str, number: usize) {
        let Some(&(conversation, turn)) = self.running.get(&task) else { return };
        let name = format!("file{number}x");
        let steps = match line {
            "asks" => {
                let id = format!("touch {name}");
                self.unshown.push((turn, id.clone()));
                vec![Progress::Permission { action: command(&id), id, leaves_sandbox: false }]
            }
            "inquires" => {
                self.unshown.push((turn, name.clone()));
                let inquiries = super::dialogue::inquiries(&format!("Keep {name}? | Keep | Drop"));
                vec![Progress::Inquiry { id: Some(name), inquiries }]
            }
            _ => {
                // Figures would be played as words.
                let result =
                    format!("The {} {} is ready.", COLOURS[number / THINGS.len()], THINGS[number % THINGS.len()]);
                self.results.extend((task != self.focus()).then(|| (task, result.clone(), false)));
                self.end(turn);
                vec![Progress::Text(result), Progress::Ended(Outcome::Completed)]
            }
        };
        for progress in steps {
            self.stage.give(Input::Agent { conversation, report: Report::Turn(turn, progress) });
        }
    }

    /// Plays a line, and checks that it touches no task but the one that it is for.
    fn step(&mut self, (line, task): (&str, usize), number: usize) -> Result<(), TestCaseError> {
        let (named, asker, focus) = (TaskId(task as u64), self.open.as_ref().map(|(task, _)| *task), self.focus());
        let meant = if line.contains("{}") { named } else { focus };
        let is_playing = |stage: &Stage, result: &str| stage.now_playing().is_some_and(|it| it.contains(result));
        for (task, result, is_waived) in &mut self.results {
            let is_silenced = ["> stop", "> stop talking"].contains(&line) && is_playing(&self.stage, result);
            *is_waived |= is_silenced || (*task == named && (line.contains("switch to") || line.contains("how's")));
        }
        match line {
            "asks" | "finishes" | "inquires" => self.agent(named, line, number),
            _ => play(&mut self.stage, &line.replace("{}", NAMES[task])),
        }
        for effect in self.take_effects() {
            match effect {
                Effect::Send { conversation, order: Order::Answer { turn, verdict: Verdict::Allow, id } } => {
                    let is_answer = line.contains("yes") && Some(self.owners[&conversation]) == asker;
                    prop_assert!(is_answer || self.granted.contains(&turn), "`{line}` allowed {id}");
                    self.reached.push(if is_answer { "yes" } else { "grant" });
                }
                Effect::Send { conversation, order: Order::Cancel { .. } | Order::Steer { .. } }
                    if (self.owners[&conversation].0 as usize) < NAMES.len() =>
                {
                    prop_assert_eq!(self.owners[&conversation], meant, "`{}` reached another task", line);
                    self.reached.push("stop");
                }
                Effect::Tree { task, order } => {
                    let is_meant = if line.contains("yes") { Some(task) == asker } else { task == meant };
                    prop_assert!(is_meant, "`{line}` led to {order:?} in {task:?}");
                    self.reached.push("undo");
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn run((voice, lines): &Script) -> Result<Self, TestCaseError> {
        let mut office = Self::new(*voice);
        for (number, line) in lines.iter().enumerate() {
            office.step(*line, number)?;
        }
        Ok(office)
    }

    /// Even if the user answers nothing, each task that waits gets to ask.
    fn check_that_no_question_starves(&mut self) -> Result<(), TestCaseError> {
        let waiting = self.unshown.clone();
        self.stage.wait(Duration::from_secs(1800));
        self.take_effects();
        let asked = |turn: TurnId| {
            self.stage.asked_in.contains(&turn) || waiting.iter().any(|it| it.0 == turn && !self.unshown.contains(it))
        };
        prop_assert!(self.unshown.iter().all(|(turn, _)| asked(*turn)), "{:?} were never asked", self.unshown);
        self.answer_everything();
        prop_assert_eq!(&self.unshown, &[]);
        Ok(())
    }

    fn check_that_each_result_was_announced_once(&self) -> Result<(), TestCaseError> {
        for (task, result, is_waived) in &self.results {
            let announcement = format!("The {} task is done: {result}", NAMES[task.0 as usize]);
            let times = self.stage.played.iter().filter(|line| **line == announcement).count();
            prop_assert!(times == 1 || (times == 0 && *is_waived), "{announcement} was played {times} times");
        }
        Ok(())
    }

    fn answer_everything(&mut self) {
        for _ in 0..200 {
            let Some((_, question)) = self.open.clone() else { break };
            for option in ["no", "any"] {
                play(&mut self.stage, &format!("press {option} {question}"));
            }
            self.take_effects();
        }
        self.stage.wait(Duration::from_secs(600));
    }
}

type Script = (bool, Vec<(&'static str, usize)>);

fn scripts() -> impl Strategy<Value = Script> {
    (any::<bool>(), vec((select(LINES), 0..NAMES.len()), 0..COLOURS.len() * THINGS.len()))
}

#[test]
fn no_task_touches_another_no_question_starves_and_each_result_is_announced_once() {
    let reached = RefCell::new(BTreeSet::new());
    let outcome = TestRunner::new(config()).run(&scripts(), |script| {
        let mut office = Office::run(&script)?;
        office.reached.extend((office.results.len() > 1).then_some("second result"));
        office.reached.extend((office.unshown.len() > 1).then_some("second waiting question"));
        reached.borrow_mut().extend(office.reached.drain(..));
        office.check_that_no_question_starves()?;
        office.check_that_each_result_was_announced_once()
    });
    outcome.unwrap();
    for wanted in ["yes", "grant", "stop", "undo", "second result", "second waiting question"] {
        assert!(reached.borrow().contains(wanted), "no script led to a {wanted}");
    }
}
