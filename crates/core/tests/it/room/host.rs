//! Stands in for the routing file and the matcher.

use sayso_core::effect::DispatchOrder;
use sayso_core::input::DispatchNews;
use sayso_core::lookup::{Finding, Lookup, Screenshot, Spending};
use sayso_core::routing::Table;
use sayso_core::specialist::{Candidate, Fit, Origin, Ranking, Specialist, built_in};

#[derive(Clone)]
pub struct Host {
    pub table: Table,
    pub roster: Vec<Specialist>,
    pub refuses_writes: bool,
    pub spending: Spending,
    pub screenshot: Option<Screenshot>,
    pub tree: super::team::Tree,
    pub checkpoints: super::changes::Tree,
    pub worktrees: super::worktrees::Worktrees,
}

impl Host {
    pub fn new() -> Self {
        let table = Table::default().in_repository(Some("example.com/me/shop".into()));
        Self {
            table,
            roster: built_in(),
            refuses_writes: false,
            spending: Spending::default(),
            screenshot: None,
            tree: Default::default(),
            checkpoints: Default::default(),
            worktrees: Default::default(),
        }
    }

    pub fn news(&self) -> Vec<DispatchNews> {
        vec![DispatchNews::Table(Box::new(self.table.clone())), DispatchNews::Roster(self.roster.clone())]
    }

    pub fn carry_out(&mut self, order: DispatchOrder, log: &mut Vec<String>) -> Vec<DispatchNews> {
        let reply = match order {
            DispatchOrder::Rank(task) => return vec![DispatchNews::Ranked(self.rank(&task))],
            DispatchOrder::Teach(lesson) => {
                log.push(format!("teach {}: {}", lesson.task, lesson.specialist));
                return Vec::new();
            }
            DispatchOrder::Reread { .. } | DispatchOrder::Check => DispatchNews::Reread,
            DispatchOrder::Write(_) if self.refuses_writes => DispatchNews::Written(Err("the file has gone".into())),
            DispatchOrder::Write(edits) => {
                for edit in edits {
                    log.push(format!("write {edit:?}"));
                    self.table = self.table.after(&edit);
                }
                DispatchNews::Written(Ok(()))
            }
            DispatchOrder::Save(specialist) => {
                log.push(format!("save {}", specialist.name));
                self.roster.push(Specialist { origin: Origin::User, ..specialist });
                DispatchNews::Saved(Ok("specialists/new.md".into()))
            }
        };
        [self.news(), vec![reply]].concat()
    }

    pub fn look_up(&self, lookup: Lookup) -> Finding {
        match lookup {
            Lookup::Spending => Finding::Spending(Ok(self.spending)),
            Lookup::Screenshot(request) => Finding::Screenshot(request, self.screenshot.clone()),
        }
    }

    pub fn rank(&self, task: &str) -> Ranking {
        let named = self.roster.iter().find(|one| task.to_lowercase().contains(&one.name[..one.name.len() - 2]));
        let names = named.map(|one| one.name.as_str()).into_iter().chain(["debugger", "tester"]);
        let fit = match named {
            _ if task.contains("cake") => Fit::None,
            Some(_) => Fit::Clear,
            None => Fit::Narrow,
        };
        Ranking {
            candidates: names.map(|name| Candidate { name: name.into(), score: 1.0, reason: String::new() }).collect(),
            fit,
        }
    }
}
