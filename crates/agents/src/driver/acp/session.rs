//! Opens an ACP session, and sets its mode, model and effort by whichever means it offers.

use std::sync::Arc;

use agent_client_protocol_schema::v1::{
    self as acp, AGENT_METHOD_NAMES, AgentCapabilities, EnvVariable, ListSessionsRequest, LoadSessionRequest,
    McpServerStdio, NewSessionRequest, PromptRequest, SessionConfigId, SessionConfigKind, SessionConfigOption,
    SessionConfigOptionCategory, SessionConfigOptionValue, SessionConfigSelectOptions, SessionUpdate,
    SetSessionConfigOptionRequest, SetSessionModeRequest,
};
use sayso_core::agent::{Access, Failure, FailureKind, Model};
use serde_json::{Value, json};

use super::launch::read_settings;
use super::wire;
use crate::catalog::{AcpQuirks, Leniency};
use crate::conversation::{McpServer, Open, Resume};
use crate::driver::rpc::Rpc;
use crate::driver::{Choices, listed_model, some_text};
use crate::failure::failure;

pub(super) struct Session {
    pub id: String,
    pub resumed: bool,
    /// Its slash commands, once it has listed them.
    pub commands: Vec<String>,
    quirks: &'static AcpQuirks,
    mode: Setting,
    model: Setting,
    effort: Setting,
    options: Arc<Open>,
    /// What [`Session::note_choices`] last wrote.
    noted: Value,
}

#[derive(Default)]
struct Setting {
    /// `None` if the agent has no such setting.
    set_by: Option<SetBy>,
    /// Each value with its display name.
    offered: Vec<(String, String)>,
    /// What the agent chose by itself.
    own: Option<String>,
    current: Option<String>,
    /// We have set it since the agent started. What an agent says of itself after a resume cannot be relied on.
    confirmed: bool,
}

enum SetBy {
    ConfigOption(SessionConfigId),
    SetMode,
    SetModel,
    SlashCommand(&'static str),
}

impl Session {
    pub async fn open(
        rpc: &mut Rpc,
        capabilities: &AgentCapabilities,
        quirks: &'static AcpQuirks,
        options: &Arc<Open>,
        resume: &Resume,
    ) -> Result<Self, Failure> {
        let directory = options.directory.to_string_lossy();
        let servers: Vec<_> = options.mcp_servers.iter().filter(|_| !quirks.refuses_mcp_servers).map(server).collect();
        let can_list = capabilities.session_capabilities.list.is_some() && !quirks.lists_only_acp_sessions;
        let wanted = match resume {
            Resume::Session(id) => Some(id.clone()),
            Resume::Latest if can_list => latest(rpc, &directory).await?,
            Resume::Latest | Resume::Fresh => None,
        };
        if let Some(id) = wanted.filter(|_| capabilities.load_session) {
            let request = LoadSessionRequest::new(id.clone(), &*directory).mcp_servers(servers.clone());
            let loaded = rpc.attempt(AGENT_METHOD_NAMES.session_load, request).await?;
            // Hermes answers an unknown id with an empty success.
            let is_there = |state: &Value| !quirks.loads_anything || state.get("modes").is_some();
            if let Some(state) = loaded.filter(is_there) {
                if quirks.replays_late {
                    rpc.settle().await?;
                }
                let mut session = Self::new(id, true, quirks, options, state);
                session.recall_choices();
                return Ok(session);
            }
        }
        let request = NewSessionRequest::new(&*directory).mcp_servers(servers);
        let state = rpc.call(AGENT_METHOD_NAMES.session_new, request).await?;
        let id = some_text(&state["sessionId"]).ok_or_else(|| failure(FailureKind::Other, "no session was opened"))?;
        Ok(Self::new(id, false, quirks, options, state))
    }

    fn new(id: String, resumed: bool, quirks: &'static AcpQuirks, options: &Arc<Open>, state: Value) -> Self {
        let model = wire::models(&state).map(|models| {
            let offered = models.available_models.into_iter().map(|it| (it.id.unwrap_or(it.model_id), it.name));
            Setting::new(SetBy::SetModel, offered.collect(), &models.current_model_id)
        });
        let settings = wire::settings(state);
        let mode = settings.modes.map(|modes| {
            let offered = modes.available_modes.into_iter().map(|it| (it.id.to_string(), it.name));
            Setting::new(SetBy::SetMode, offered.collect(), &modes.current_mode_id.0)
        });
        let mut session = Self {
            id,
            resumed,
            commands: Vec::new(),
            quirks,
            mode: mode.unwrap_or_default(),
            model: model.unwrap_or_default(),
            effort: Setting::default(),
            options: options.clone(),
            noted: json!({}),
        };
        session.take_options(&settings.config_options.unwrap_or_default());
        session.model.set_by = session.model.set_by.or(quirks.model_command.map(SetBy::SlashCommand));
        session
    }

    pub fn prompt(&self, text: &str) -> PromptRequest {
        PromptRequest::new(self.id.clone(), vec![text.into()])
    }

    pub fn model(&self) -> Option<String> {
        self.model.current.clone()
    }

    pub fn own_model(&self) -> Option<String> {
        self.model.own.clone()
    }

    /// The protocol gives the efforts of the current model only, so they stand for those of every model.
    pub fn models(&self) -> Vec<Model> {
        let efforts: Vec<String> = self.effort.offered.iter().map(|(effort, _)| effort.clone()).collect();
        self.model.offered.iter().filter_map(|(id, name)| listed_model(id, name, efforts.clone())).collect()
    }

    pub fn read_only_mode(&self) -> Option<String> {
        self.quirks.read_only_modes.iter().find(|mode| self.mode.offers(mode)).map(|&mode| mode.to_owned())
    }

    /// What the mode that the agent started in lets through.
    pub fn leniency(&self) -> Option<Leniency> {
        self.quirks.lenient_modes.iter().find(|(mode, _)| self.mode.own.as_deref() == Some(mode)).map(|mode| mode.1)
    }

    fn asking_mode(&self) -> Option<String> {
        if self.mode.offers(self.quirks.asking_mode) {
            return Some(self.quirks.asking_mode.to_owned());
        }
        // A resumed session may still be in the mode of a read-only turn.
        let mut modes = self.mode.own.iter().chain(self.mode.offered.iter().map(|(mode, _)| mode));
        modes.find(|&mode| Some(mode) != self.read_only_mode().as_ref()).cloned()
    }

    /// Follows a change that the agent makes by itself, so that the next turn undoes it. False for any other update.
    pub fn take_update(&mut self, update: &SessionUpdate) -> bool {
        match update {
            SessionUpdate::CurrentModeUpdate(update) => self.mode.current = unless_empty(&update.current_mode_id.0),
            SessionUpdate::AgentMessageChunk(chunk) => {
                let noticed = self.quirks.mode_notice.and_then(|start| wire::words_of(chunk).strip_prefix(start));
                let Some(mode) = noticed else { return false };
                self.mode.current = Some(mode.to_owned());
            }
            SessionUpdate::ConfigOptionUpdate(update) => self.take_options(&update.config_options),
            SessionUpdate::AvailableCommandsUpdate(update) => {
                self.commands = update.available_commands.iter().map(|command| command.name.clone()).collect();
            }
            _ => return false,
        }
        true
    }

    pub async fn configure(&mut self, rpc: &mut Rpc, choices: &Choices) -> Result<(), Failure> {
        let model = choices.model.as_deref().map(|model| self.model.value_for(model).unwrap_or(model).to_owned());
        self.set(rpc, |session| &mut session.model, model).await?;
        // Looked at only now, because the levels depend on the model. One that it lacks is not worth a failed turn.
        let effort = choices.effort.as_deref().and_then(|effort| self.effort.value_for(effort)).map(str::to_owned);
        if let Some(reset) = self.quirks.effort_reset.filter(|_| effort.is_none() && self.effort.confirmed) {
            rpc.call(AGENT_METHOD_NAMES.session_prompt, self.prompt(reset)).await?;
            self.effort.confirmed = false;
        }
        self.set(rpc, |session| &mut session.effort, effort).await?;
        self.note_choices();
        self.set_mode(rpc, choices.access).await
    }

    pub async fn set_mode(&mut self, rpc: &mut Rpc, access: Access) -> Result<(), Failure> {
        let mode = if access.is_read_only() { self.read_only_mode() } else { self.asking_mode() };
        let mode = mode.filter(|_| !self.quirks.modes_are_efforts);
        self.set(rpc, |session| &mut session.mode, mode).await
    }

    /// Agents resume on the model and effort of their last turn, and then call those their own. So where we have moved
    /// them, we keep a note of what was their own.
    fn note_choices(&mut self) {
        let settings = [("model", &self.model), ("effort", &self.effort)];
        let moved = settings.into_iter().filter(|(_, setting)| setting.confirmed);
        let mut note = self.noted.clone();
        for (name, setting) in moved {
            note[name] = json!({"own": setting.own, "ours": setting.current});
        }
        if note != self.noted
            && let Some(file) = self.options.stored_file(&self.note_name())
            && std::fs::write(file, note.to_string()).is_ok()
        {
            self.noted = note;
        }
    }

    fn recall_choices(&mut self) {
        let note = self.options.store.as_ref().map(|store| read_settings(&store.join(self.note_name())));
        for (name, setting) in [("model", &mut self.model), ("effort", &mut self.effort)] {
            let Some(note) = note.as_ref().and_then(|note| note.get(name)) else { continue };
            // Otherwise it has gone back by itself, or the user has chosen another since.
            if setting.current.is_none() || setting.current == some_text(&note["ours"]) {
                (setting.own, setting.current, setting.confirmed) = (some_text(&note["own"]), None, true);
            }
        }
    }

    fn note_name(&self) -> String {
        format!("{}.json", self.id.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-"))
    }

    /// `None` goes back to the agent's own value, if we have moved it from there.
    async fn set(
        &mut self,
        rpc: &mut Rpc,
        which: fn(&mut Self) -> &mut Setting,
        wanted: Option<String>,
    ) -> Result<(), Failure> {
        let setting = which(self);
        // Only an option's list is whole. One that comes with a method may name no more than the current model.
        let is_there =
            |own: &str| setting.offers(own) || matches!(setting.set_by, Some(SetBy::SetMode | SetBy::SetModel));
        let own = setting.own.clone().filter(|own| setting.confirmed && is_there(own));
        // An agent that is switched by a command never names its own value, but takes a word for it.
        let by_command = setting.confirmed && matches!(setting.set_by, Some(SetBy::SlashCommand(_)));
        let own = own.or_else(|| by_command.then(|| "default".to_owned()));
        let Some(value) = wanted.or(own) else { return Ok(()) };
        if setting.confirmed && setting.current.as_ref() == Some(&value) {
            return Ok(());
        }
        let id = self.id.clone();
        let (method, params) = match &which(self).set_by {
            None => return Ok(()),
            Some(SetBy::ConfigOption(option)) => {
                let value = SessionConfigOptionValue::value_id(value.clone());
                let request = SetSessionConfigOptionRequest::new(id, option.clone(), value);
                (AGENT_METHOD_NAMES.session_set_config_option, json!(request))
            }
            Some(SetBy::SetMode) => {
                (AGENT_METHOD_NAMES.session_set_mode, json!(SetSessionModeRequest::new(id, value.clone())))
            }
            Some(SetBy::SetModel) => (wire::SET_MODEL, json!({"sessionId": id, "modelId": value})),
            &Some(SetBy::SlashCommand(command)) => {
                (AGENT_METHOD_NAMES.session_prompt, json!(self.prompt(&format!("{command} {value}"))))
            }
        };
        let result = rpc
            .call(method, params)
            .await
            .map_err(|refusal| failure(refusal.kind, format!("could not switch to {value}: {}", refusal.detail)))?;
        self.take_options(&wire::settings(result).config_options.unwrap_or_default());
        let setting = which(self);
        (setting.current, setting.confirmed) = (Some(value), true);
        Ok(())
    }

    /// Options are found by category, since their ids differ in every agent.
    fn take_options(&mut self, options: &[SessionConfigOption]) {
        // The list is always whole, and a model with no efforts drops that option from it.
        if !options.is_empty() {
            self.effort.set_by = None;
        }
        for option in options {
            let setting = match option.category {
                Some(SessionConfigOptionCategory::Mode) => &mut self.mode,
                Some(SessionConfigOptionCategory::Model) => &mut self.model,
                Some(SessionConfigOptionCategory::ThoughtLevel) => &mut self.effort,
                _ => continue,
            };
            let SessionConfigKind::Select(select) = &option.kind else { continue };
            let entries = match &select.options {
                SessionConfigSelectOptions::Ungrouped(entries) => entries.iter().collect(),
                SessionConfigSelectOptions::Grouped(groups) => groups.iter().flat_map(|it| &it.options).collect(),
                _ => Vec::new(),
            };
            setting.offered = entries.into_iter().map(|entry| (entry.value.to_string(), entry.name.clone())).collect();
            setting.set_by = Some(SetBy::ConfigOption(option.id.clone()));
            setting.current = unless_empty(&select.current_value.0);
            setting.own = setting.own.take().or_else(|| setting.current.clone());
        }
    }
}

impl Setting {
    fn new(set_by: SetBy, offered: Vec<(String, String)>, current: &str) -> Self {
        let current = unless_empty(current);
        Self { set_by: Some(set_by), offered, own: current.clone(), current, confirmed: false }
    }

    fn offers(&self, value: &str) -> bool {
        self.offered.iter().any(|(offered, _)| offered == value)
    }

    /// The offered value that `wanted` names: in full, by its display name, or without its provider.
    fn value_for(&self, wanted: &str) -> Option<&str> {
        let loosely = |(value, name): &&(String, String)| {
            name.eq_ignore_ascii_case(wanted) || value.strip_suffix(wanted).is_some_and(|it| it.ends_with(['/', ':']))
        };
        let exact = self.offered.iter().find(|(value, _)| value == wanted);
        exact.or_else(|| self.offered.iter().find(loosely)).map(|(value, _)| value.as_str())
    }
}

fn unless_empty(value: &str) -> Option<String> {
    (!value.is_empty()).then(|| value.to_owned())
}

async fn latest(rpc: &mut Rpc, directory: &str) -> Result<Option<String>, Failure> {
    let list = rpc.attempt(AGENT_METHOD_NAMES.session_list, ListSessionsRequest::new().cwd(directory)).await?;
    let sessions = wire::sessions(list.unwrap_or_default());
    let here = sessions.iter().filter(|session| session.cwd.as_os_str() == directory);
    Ok(here.max_by_key(|session| &session.updated_at).and_then(|session| unless_empty(&session.session_id.0)))
}

fn server(server: &McpServer) -> acp::McpServer {
    let env = server.env.iter().map(|(name, value)| EnvVariable::new(name, value)).collect();
    acp::McpServer::Stdio(McpServerStdio::new(&server.name, &server.command).args(server.args.clone()).env(env))
}
