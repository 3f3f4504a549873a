//! The files and the matcher behind a room's entry gate.

use std::path::Path;

use anyhow::Result;
use sayso_core::dispatch::Gate;
use sayso_core::effect::DispatchOrder;
use sayso_core::input::DispatchNews;
use sayso_core::specialist::{Kind, Lesson, Origin, Specialist};

use crate::disk::home::Home;
use crate::disk::routing::{RoutingFile, check};
use crate::disk::settings::Settings;
use crate::disk::specialists::{self, Matcher};
use crate::disk::store::Store;
use crate::outside::downloads::models_reporting_to;

pub struct Dispatcher {
    pub routing: RoutingFile,
    pub roster: Vec<Specialist>,
    /// Started on first need, so that a room with the gate off loads no model.
    matcher: Option<Matcher>,
    is_gated: bool,
    roster_problems: Vec<String>,
    told: Vec<String>,
}

impl Dispatcher {
    pub fn open(home: &Home, settings: &Settings, store: &Store, directory: &Path) -> Result<Self> {
        let mut dispatcher = Self {
            routing: RoutingFile::open(home, settings, directory),
            roster: Vec::new(),
            matcher: None,
            is_gated: settings.dispatch.gate != Gate::Off,
            roster_problems: Vec::new(),
            told: Vec::new(),
        };
        dispatcher.load_roster(home, store, directory).map(|()| dispatcher)
    }

    /// Another project has its own specialists and its own rows.
    pub fn enter(&mut self, home: &Home, store: &Store, directory: &Path) -> Result<()> {
        self.routing.enter(directory);
        self.load_roster(home, store, directory)
    }

    fn load_roster(&mut self, home: &Home, store: &Store, directory: &Path) -> Result<()> {
        let loaded = specialists::load(home, directory);
        (self.roster, self.roster_problems, self.matcher) = (loaded.specialists, loaded.problems, None);
        if self.is_gated {
            self.matcher(store)?;
        }
        Ok(())
    }

    pub fn matcher(&mut self, store: &Store) -> Result<&mut Matcher> {
        let matcher = match self.matcher.take() {
            Some(matcher) => matcher,
            // Words alone rank the built-in roster as well as the model does.
            None if self.roster.iter().all(|one| one.origin == Origin::BuiltIn || one.kind == Kind::Skill) => {
                Matcher::lexical(&self.roster, store.lessons()?)
            }
            None => Matcher::start(&models_reporting_to(|_| {})?, &self.roster, store.lessons()?),
        };
        Ok(self.matcher.insert(matcher))
    }

    /// The table, the roster if asked for, and any problem that has not been shown yet.
    pub fn news(&mut self, with_roster: bool) -> Vec<DispatchNews> {
        let mut news = vec![DispatchNews::Table(Box::new(self.routing.table().clone()))];
        news.extend(with_roster.then(|| DispatchNews::Roster(self.roster.clone())));
        let problems = [self.routing.problems(), self.roster_problems.clone()].concat();
        let untold: Vec<_> = problems.iter().filter(|problem| !self.told.contains(problem)).cloned().collect();
        self.told = problems;
        news.extend((!untold.is_empty()).then_some(DispatchNews::Problems(untold)));
        news
    }

    /// The room waits for the reply, so there is one even when something fails.
    pub fn carry_out(
        &mut self,
        order: DispatchOrder,
        home: &Home,
        store: &Store,
        directory: &Path,
    ) -> Vec<DispatchNews> {
        let worded = |error: anyhow::Error| format!("{error:#}");
        let (mut with_roster, mut trouble) = (false, Ok(()));
        let reply = match order {
            DispatchOrder::Rank(task) => {
                let ranking = self.matcher(store).map(|matcher| {
                    matcher.wait_briefly();
                    matcher.rank(&task)
                });
                let ranking = ranking.unwrap_or_else(|_| Matcher::lexical(&self.roster, Vec::new()).rank(&task));
                return vec![DispatchNews::Ranked(ranking)];
            }
            DispatchOrder::Teach(lesson) => {
                return self
                    .teach(lesson, store)
                    .err()
                    .map(|error| DispatchNews::Problems(vec![worded(error)]))
                    .into_iter()
                    .collect();
            }
            DispatchOrder::Check => return vec![DispatchNews::Problems(check(&self.routing, &self.roster).lines)],
            DispatchOrder::Reread { roster } => {
                self.routing.reload();
                with_roster = roster;
                DispatchNews::Reread
            }
            DispatchOrder::Write(edits) => {
                DispatchNews::Written(edits.iter().try_for_each(|edit| self.routing.apply(edit)).map_err(worded))
            }
            DispatchOrder::Save(specialist) => {
                with_roster = true;
                DispatchNews::Saved(
                    specialists::save(home, &specialist).map(|path| path.display().to_string()).map_err(worded),
                )
            }
        };
        if with_roster {
            trouble = self.load_roster(home, store, directory);
        }
        let mut news = self.news(with_roster);
        news.extend(trouble.err().map(|error| DispatchNews::Problems(vec![worded(error)])));
        news.push(reply);
        news
    }

    fn teach(&mut self, lesson: Lesson, store: &Store) -> Result<()> {
        if let Some(matcher) = &mut self.matcher {
            matcher.teach(lesson.clone());
        }
        store.add_lesson(&lesson)
    }
}
