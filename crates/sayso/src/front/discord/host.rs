//! The hub, the store and the settings, as the Discord crate asks for them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use sayso_core::grammar::Sensitivity;
use sayso_core::language::Language;
use sayso_discord::{self as discord, Binding, Id, Outcome, Place};

use super::errors::{report, worded};
use super::feed::Feed;
use super::room::Room;
use super::visit::Visit;
use crate::disk::home::real_directory;
use crate::disk::latency;
use crate::disk::settings::{self, Settings};
use crate::disk::store::Project;
use crate::hub::{Address, Hub};

pub struct Host(pub Hub);

#[async_trait]
impl discord::Host for Host {
    fn language(&self) -> Language {
        self.0.settings().language.fixed().unwrap_or_default()
    }

    fn report(&self, line: &str) {
        report(&self.0, line);
    }

    fn bindings(&self) -> Outcome<Vec<Binding>> {
        worded(self.0.store().discord_bindings())
    }

    fn bind(&self, binding: &Binding) -> Outcome<()> {
        worded(self.0.store().bind_discord_channel(binding))
    }

    fn projects(&self) -> Outcome<Vec<discord::Project>> {
        let projects = worded(self.0.store().projects())?.into_iter();
        Ok(projects.filter(|project| self.admit(&project.directory).is_ok()).map(shown).collect())
    }

    fn project(&self, name: &str) -> Outcome<discord::Project> {
        worded(self.admitted(name)).map(shown)
    }

    fn add_project(&self, name: &str, directory: &str, context: Option<String>) -> Outcome<discord::Project> {
        let add = || {
            let directory = self.directory_named(directory)?;
            self.admit(&directory)?;
            let store = self.0.store();
            if let Some(old) = store.project_named(name)?.filter(|old| old.directory.exists()) {
                self.admit(&old.directory).with_context(|| format!("there is a project called {name} already"))?;
            }
            store.define_project(name, Some(&directory), context)
        };
        worded(add()).map(shown)
    }

    async fn room(&self, place: Place) -> Outcome<(Arc<dyn discord::Room>, Box<dyn discord::Feed>)> {
        let (room, feed) = worded(self.open(place).await)?;
        Ok((Arc::new(room), Box::new(feed)))
    }

    fn unfinished(&self, bot: &str, server: Option<Id>) -> Outcome<Vec<Id>> {
        worded(self.0.store().unfinished_discord_channels(bot, server))
    }

    fn latency(&self) -> Outcome<String> {
        Ok(latency::table(&worded(self.0.store().timings())?))
    }

    fn sensitivity(&self) -> Outcome<Sensitivity> {
        // A change by command is saved at once.
        worded(Settings::load(self.0.home())).map(|settings| settings.speech.sensitivity)
    }
}

impl Host {
    async fn open(&self, Place { binding, server, link }: Place) -> Result<(Room, Feed)> {
        let (hub, key) = (&self.0, format!("{}{}", Address::DISCORD, binding.channel));
        let (directory, project, context) = match &binding.project {
            Some(name) => self.admitted(name).map(|it| (it.directory, Some(it.name), it.context))?,
            None => {
                let own = hub.settings().discord.bots.get(&binding.bot).and_then(|bot| bot.directory.as_deref());
                (own.unwrap_or(hub.directory()).to_owned(), None, None)
            }
        };
        let (seen, has_unfinished) = {
            let store = hub.store();
            store.place_discord_room(&key, &binding, server)?;
            let stored = store.rooms()?.into_iter().find(|room| room.key == key);
            let unfinished = store.unfinished_discord_channels(&binding.bot, server)?;
            (stored.map_or(Ok(0), |room| store.last_seq(room.id))?, unfinished.contains(&binding.channel))
        };
        let visited = Visit::begin(hub, &key, &real_directory(Some(&directory))?).filter(|_| !has_unfinished);
        let (room, visit, seen) = match visited {
            Some((room, visit)) => {
                room.presence().linger();
                let seen = room.view().last_settled();
                (room, Some(visit), seen)
            }
            None => (hub.room(Address::Channel { key, directory, project, context }).await?, None, seen),
        };
        room.set_link(link);
        let feed = Feed::new(hub.clone(), room.clone(), visit.clone(), binding, seen);
        Ok((Room { hub: hub.clone(), room, visit }, feed))
    }

    fn admit(&self, directory: &Path) -> Result<()> {
        self.0.settings().discord.admit(directory)
    }

    fn admitted(&self, name: &str) -> Result<Project> {
        let project = self.0.store().project_named(name)?;
        let project = project.with_context(|| format!("there is no project called {name}. See: !session list"))?;
        real_directory(Some(&project.directory))?;
        self.admit(&project.directory).map(|()| project)
    }

    /// A relative path is looked for under each root in turn.
    fn directory_named(&self, written: &str) -> Result<PathBuf> {
        let roots = &self.0.settings().discord.roots;
        let first = roots.first().context("no directory can be chosen from Discord until discord.roots is set")?;
        let under = |root| settings::resolve(Path::new(written), root);
        real_directory(Some(&roots.iter().map(|root| under(root)).find(|path| path.exists()).unwrap_or(under(first))))
    }
}

fn shown(project: Project) -> discord::Project {
    discord::Project { name: project.name, directory: project.directory.display().to_string() }
}
