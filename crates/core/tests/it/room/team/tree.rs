//! Stands in for the working tree and the check command.

use sayso_core::team::{Check, Exit, Job, Limits, News, Setback};

#[derive(Clone)]
pub struct Tree {
    pub limits: Limits,
    pub command: Option<String>,
    pub diff: Option<String>,
    /// `None` never ends.
    pub exit: Option<Exit>,
    pub unkept: Vec<String>,
    pub applies: Result<Vec<String>, Setback>,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            command: None,
            diff: Some("-old\n+new\n".into()),
            exit: Some(Exit::Status(0)),
            unkept: Vec::new(),
            applies: Ok(vec!["cart.rs".into()]),
        }
    }
}

impl Tree {
    pub fn carry_out(&mut self, job: Job, log: &mut Vec<String>) -> Option<News> {
        match job {
            Job::Prepare => Some(News::Prepared { limits: self.limits, command: self.command.clone() }),
            Job::TakeBaseline { earlier } => {
                log.push(earlier.map_or("checkpoint".into(), |earlier| format!("carry {earlier} forward")));
                Some(News::Baseline(self.diff.as_ref().map(|_| "before".into())))
            }
            Job::Examine(_) => Some(News::Examined { unkept: self.unkept.clone() }),
            Job::Apply(patch) => {
                log.push(format!("apply {patch}"));
                Some(News::Applied(self.applies.clone()))
            }
            Job::Inspect { baseline, command } => {
                log.extend(command.iter().map(|command| format!("check {command}")));
                let check = match command {
                    Some(_) => Some(Check { exit: self.exit?, output: "12 tests ran".into() }),
                    None => None,
                };
                Some(News::Inspected { diff: baseline.and(self.diff.clone()), check })
            }
            Job::KeepCheck(command) => {
                log.push(format!("keep {command}"));
                self.command = Some(command);
                None
            }
            Job::Stop => {
                log.push("jobs stopped".into());
                None
            }
        }
    }
}
