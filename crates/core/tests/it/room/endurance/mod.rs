//! One room through a long seeded run of side tasks, side questions, background work, interruptions, echo, crashes,
//! absences and restarts. `SAYSO_TEST_STEPS=100000` and `SAYSO_TEST_SEED=2` search further than the check does.

mod moves;
mod promises;
mod world;

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;

use proptest::test_runner::{RngAlgorithm, TestRng};
use sayso_core::memory::Memory;
use sayso_core::room::Setup;

use self::moves::Move;
use self::world::World;
use super::stage::{Stage, VOICE, setup};

const STEPS: usize = 1_500;
const STEPS_BETWEEN_CALMS: usize = 250;
/// What a calm room may hold beyond a new one, in bytes of its `Debug` form: its history and its last lines.
const MOST_KEPT: usize = 40_000;
const LINES_SHOWN: usize = 90;

#[rustfmt::skip]
const WANTED: &[&str] = &[
    "allowed by a yes", "allowed by a spoken yes", "allowed by a confirm", "allowed by a grant", "yes overtaken", "echo",
    "landed", "discarded", "stopped", "answered", "side question", "woken", "crash", "talked over", "return", "restart",
];

struct Run {
    stage: Stage,
    world: World,
    dice: TestRng,
    steps: usize,
    /// As it was before the step in hand.
    memory: Memory,
    may_restart: bool,
    reached: BTreeMap<&'static str, usize>,
    latest: VecDeque<String>,
}

impl Run {
    fn new(seed: usize) -> Self {
        // A time limit would end work that no step was meant for.
        let setup = Setup { task_timeout: None, chat_timeout: None, doze_after: None, ..setup(VOICE) };
        let mut stage = Stage::new(setup, Memory::default());
        stage.host.worktrees.is_slow = true;
        let dice = TestRng::from_seed(RngAlgorithm::ChaCha, &(seed as u64).to_le_bytes().repeat(4));
        let (world, steps, memory, may_restart, reached, latest) = Default::default();
        let mut run = Self { stage, world, dice, steps, memory, may_restart, reached, latest };
        run.check(Move::default());
        run
    }

    fn reach(&mut self, what: &'static str) {
        *self.reached.entry(what).or_default() += 1;
    }

    /// Holds what the room has done against the move that it was for.
    fn check(&mut self, made: Move) {
        self.steps += 1;
        self.latest
            .push_back(format!("--- {}, at {:?}: {} for {:?}", self.steps, self.stage.now, made.line, made.meant));
        let is_telling = |line: &String| !line.starts_with("recap") && !line.starts_with("open");
        self.latest.extend(take(&mut self.stage.log).into_iter().filter(is_telling));
        self.latest.drain(..self.latest.len().saturating_sub(LINES_SHOWN));
        let (effects, memory) = (take(&mut self.stage.effects), self.stage.room.memory());
        for effect in &effects {
            let kept = self.approvals(&made, effect).and(self.isolation(&made, effect));
            self.expect(kept);
            self.world.absorb(effect);
        }
        self.world.note_played(&take(&mut self.stage.played));
        let kept = self.requests(&made, &effects, &memory);
        self.expect(kept);
        self.memory = memory;
    }

    fn expect(&self, kept: Result<(), String>) {
        if let Err(broken) = kept {
            panic!("{}\n\nstep {}: {broken}", Vec::from(self.latest.clone()).join("\n"), self.steps);
        }
    }

    /// Lets all work end, discards every task, and returns the room's size.
    fn calm_down(&mut self) -> usize {
        for _ in 0..STEPS_BETWEEN_CALMS {
            match self.calming_move() {
                Some(made) => self.check(made),
                None => break,
            }
        }
        let is_calm = !self.stage.room.has_work() && self.memory.tasks.len() == 1 && self.world.open.is_none();
        self.expect(is_calm.then_some(()).ok_or_else(|| "the room does not come to rest".into()));
        self.size()
    }

    fn size(&self) -> usize {
        format!("{:?}", self.stage.room).len()
    }
}

fn variable(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[test]
fn a_long_disturbed_run_keeps_every_promise() {
    let (steps, mut run) = (variable("SAYSO_TEST_STEPS", STEPS), Run::new(variable("SAYSO_TEST_SEED", 1)));
    let (new, mut kept) = (run.size(), Vec::new());
    while run.steps < steps {
        // A restart would hide growth.
        run.may_restart = run.steps >= steps / 2;
        for _ in 0..STEPS_BETWEEN_CALMS {
            let made = run.random_move();
            run.check(made);
        }
        kept.push(run.calm_down().saturating_sub(new));
        assert!(kept.last() < Some(&MOST_KEPT), "the room grows: {kept:?}\n{:#?}", run.stage.room);
    }
    println!("{} steps, with at most {} bytes kept: {:#?}", run.steps, kept.iter().max().unwrap(), run.reached);
    let missed: Vec<_> = WANTED.iter().filter(|it| !run.reached.contains_key(**it)).collect();
    assert!(missed.is_empty(), "no step led to {missed:?}");
}
