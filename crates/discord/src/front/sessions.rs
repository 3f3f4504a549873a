//! The `session` commands, which bind a text channel to a project and a voice channel.

use sayso_core::protocol::Message;

use super::commands::{Asker, Refusal};
use super::{Front, Spot};
use crate::command::Session;
use crate::markup::plain;
use crate::wording::Text;
use crate::{Binding, Id, Project};

impl Front {
    pub(super) async fn session(&mut self, asker: Asker, action: Session) -> Result<String, Refusal> {
        let spot = asker.spot;
        // The voice channel is looked for first, so that a mistake in it changes nothing.
        let named = |voice: Option<String>| voice.map(|voice| self.voice_channel(asker, Some(&voice))).transpose();
        let redefines = matches!(action, Session::New { .. });
        let (voice, project) = match action {
            Session::New { name, directory, context, voice } => {
                (named(voice)?, Some(self.host.add_project(&name, &directory, context)?))
            }
            Session::Use { name, voice } => (named(voice)?, Some(self.host.project(&name)?)),
            Session::AttachVoice { name, voice } => {
                let voice = self.voice_channel(asker, voice.as_deref())?;
                (Some(voice), name.map(|name| self.host.project(&name)).transpose()?)
            }
            Session::List => return self.list_projects(spot),
            Session::Status => return self.describe_session(spot).await,
            Session::Reset => {
                self.open(self.with_call(spot))
                    .await?
                    .room
                    .send(Message::Reset)
                    .await
                    .map_err(|refusal| refusal.to_string())?;
                return Ok(self.text(spot, Text::SessionReset, &[]));
            }
        };
        self.bind(spot, project, redefines, voice).await
    }

    async fn bind(
        &mut self,
        spot: Spot,
        project: Option<Project>,
        redefines: bool,
        voice: Option<Id>,
    ) -> Result<String, Refusal> {
        let old = self.binding(spot);
        let name = project.as_ref().map(|project| project.name.clone()).or(old.project.clone());
        let bot = self.bots[spot.bot].settings.name.clone();
        let new = Binding { channel: spot.channel, bot, project: name, voice: voice.or(old.voice) };
        self.host.bind(&new)?;
        if (redefines || new.project != old.project || new.bot != old.bot)
            && let Some(channel) = self.channels.remove(&spot.channel)
        {
            channel.room.close().await;
        }
        let room = self.open(spot).await?.room.clone();
        if new.project != old.project && !room.is_terminals() {
            room.send(Message::Reset).await.map_err(|refusal| refusal.to_string())?;
        }

        let mut lines = Vec::new();
        if let Some(Project { name, directory }) = project {
            lines.push(self.text(spot, Text::Bound, &[("project", &plain(&name)), ("directory", &plain(&directory))]));
        }
        if let Some(voice) = voice {
            lines.push(self.text(spot, Text::VoiceAttached, &[("voice", &format!("<#{voice}>"))]));
            self.go_to(spot, voice);
        }
        if let Some(guild) = spot.guild {
            for bot in 0..self.bots.len() {
                self.make_wish(bot, guild).await;
            }
        }
        Ok(lines.join("\n"))
    }

    fn list_projects(&self, spot: Spot) -> Result<String, Refusal> {
        let (projects, bindings) = (self.host.projects()?, self.bindings());
        let line = |project: &Project| {
            let bound = bindings.iter().filter(|binding| binding.project.as_ref() == Some(&project.name));
            let channels = bound.flat_map(|binding| [Some(binding.channel), binding.voice]).flatten();
            let channels: String = channels.map(|channel| format!(" <#{channel}>")).collect();
            format!("- **{}** {}{channels}", plain(&project.name), plain(&project.directory))
        };
        let lines: Vec<_> = projects.iter().map(line).collect();
        Ok(if lines.is_empty() { self.text(spot, Text::NoProjects, &[]) } else { lines.join("\n") })
    }

    pub(super) async fn describe_session(&mut self, spot: Spot) -> Result<String, Refusal> {
        let spot = self.with_call(spot);
        let directory = plain(&self.open(spot).await?.room.directory());
        let Binding { project, voice, .. } = self.binding(spot);
        let text = if project.is_some() { Text::SessionIs } else { Text::SessionHasNoProject };
        let project = plain(&project.unwrap_or_default());
        let mut lines = vec![self.text(spot, text, &[("project", &project), ("directory", &directory)])];
        lines.extend(voice.map(|voice| self.text(spot, Text::VoiceAttached, &[("voice", &format!("<#{voice}>"))])));
        Ok(lines.join("\n"))
    }
}
