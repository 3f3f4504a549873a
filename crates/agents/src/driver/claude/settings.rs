//! Claude's model, effort and permission mode: the user's own, and what a turn asks for.

use sayso_core::agent::{Failure, Model};
use serde_json::{Value, json};

use super::models;
use super::wire::Wire;
use crate::conversation::Resume;
use crate::driver::{Choices, some_text, text};
use crate::roster::Agent;

const ASKING_MODE: &str = "default";

pub(super) struct Settings {
    pub models: Vec<Model>,
    pub model: Option<String>,
    /// Asked for by name to go back to them: a null would give the account's default, not the user's setting.
    pub own_model: Option<String>,
    own_effort: Option<String>,
    own_mode: String,
    mode: String,
    choices: Choices,
}

impl Settings {
    pub async fn learn(wire: &mut Wire, hello: &Value, agent: &Agent, resume: &Resume) -> Result<Self, Failure> {
        let settings = wire.attempt(json!({"subtype": "get_settings"})).await?;
        let mut model = some_text(&settings["applied"]["model"]);
        // A resumed conversation comes back on the model of its last turn, which may have been our choice.
        if matches!(resume, Resume::Session(_)) {
            let own = json!({"subtype": "set_model", "model": models::configured(agent, &settings)});
            model = some_text(&wire.attempt(own).await?["model"]).or(model);
        }
        // Only a mode that the user chose counts, and only as Claude accepted it. It could not leave plan mode.
        let mode = text(&hello["current_permission_mode"]).to_owned();
        let by_flag =
            agent.command.iter().any(|it| it.starts_with("--permission-mode") || it.contains("skip-permissions"));
        let is_chosen = by_flag || settings["effective"]["permissions"]["defaultMode"] == mode;
        let own_mode = if is_chosen && !["", "plan"].contains(&mode.as_str()) { &mode } else { ASKING_MODE }.to_owned();
        Ok(Self {
            models: models::offered(hello),
            own_model: model.clone(),
            model,
            own_effort: some_text(&settings["applied"]["effort"]),
            own_mode,
            mode,
            choices: Choices::default(),
        })
    }

    pub async fn configure(&mut self, wire: &mut Wire, choices: &Choices) -> Result<(), Failure> {
        if self.mode != self.own_mode {
            wire.call(json!({"subtype": "set_permission_mode", "mode": self.own_mode})).await?;
            self.mode.clone_from(&self.own_mode);
        }
        if choices.model != self.choices.model {
            let model = choices.model.clone().or_else(|| self.own_model.clone());
            let reply = wire.call(json!({"subtype": "set_model", "model": model})).await?;
            self.model = some_text(&reply["model"]).or(model);
            self.choices.model.clone_from(&choices.model);
        }
        if choices.effort != self.choices.effort {
            let effort = choices.effort.as_ref().or(self.own_effort.as_ref());
            wire.call(json!({"subtype": "apply_flag_settings", "settings": {"effortLevel": effort}})).await?;
        }
        self.choices = choices.clone();
        Ok(())
    }

    /// Claude states these at the start of each of its turns.
    pub fn began(&mut self, init: &Value) {
        self.model = some_text(&init["model"]);
        text(&init["permissionMode"]).clone_into(&mut self.mode);
    }

    /// The model that answered differs from the one asked for after a fallback.
    pub fn answered_by(&mut self, model: &str) {
        if !model.is_empty() && !model.starts_with('<') {
            self.model = Some(model.to_owned());
        }
    }
}
