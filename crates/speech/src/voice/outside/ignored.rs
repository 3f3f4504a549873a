//! Finds a setting that would never reach its engine, or that the engine would pass over.

use std::collections::BTreeMap;

use serde_json::Value;

use super::engine::Interface;
use super::presets::Preset;
use super::settings::EngineSettings;
use super::template;

/// `None` for a worker of the user's own, of which we cannot know.
pub(super) fn slots_read(
    interface: &Interface,
    command: &[String],
    preset: &Preset,
    settings: &EngineSettings,
) -> Option<Vec<String>> {
    let slots: Vec<&str> = match interface {
        Interface::Command => template::slots(command).collect(),
        Interface::Server(address) => address.slots().collect(),
        Interface::Worker if settings.command.is_some() => return None,
        Interface::Worker => preset.values.iter().map(|(slot, ..)| *slot).chain(["sample", "sample_text"]).collect(),
    };
    Some(slots.into_iter().map(str::to_owned).collect())
}

/// The first, with the reason.
pub(super) fn find(
    interface: &Interface,
    slots: Option<&[String]>,
    values: &BTreeMap<String, Value>,
    preset: &Preset,
    settings: &EngineSettings,
) -> Option<String> {
    let tell = |setting: &str, reason: &str| Some(format!("{setting} is ignored: {reason}"));
    let of_programs = [
        ("program", !settings.program.is_empty()),
        ("arguments", !settings.arguments.is_empty()),
        ("env", !settings.env.is_empty()),
        ("worker", settings.worker == Some(true)),
    ];
    if let (Interface::Server(_), Some(setting)) = (interface, given(&of_programs).next()) {
        return tell(setting, "this voice is a server, which sayso does not start. Remove it");
    }
    let of_slots = [
        ("model", settings.model.is_some()),
        ("voice", settings.voice.is_some()),
        ("language", settings.language.is_some()),
        ("sample", settings.sample.is_some()),
        ("sample_text", settings.sample_text.as_ref().is_some_and(|text| !text.is_empty())),
    ];
    let is_unread = |setting: &&str| slots.is_some_and(|slots| slots.iter().all(|slot| slot != setting));
    match given(&of_slots).find(is_unread) {
        Some(setting) if settings.command.is_some() => {
            return tell(setting, &format!("the command has no {{{setting}}}. Add that, or remove the setting"));
        }
        Some(setting) => return tell(setting, "this engine has no way to be given it. Remove it"),
        None => {}
    }
    let model = values.get("model").map(Value::to_string).unwrap_or_default();
    let is_given = |setting: &str| given(&of_slots).any(|it| it == setting) || settings.options.contains_key(setting);
    let mut ignored = preset.ignores.iter().filter(|_| settings.command.is_none());
    let (setting, _, reason) = ignored.find(|(setting, of_model, _)| is_given(setting) && model.contains(of_model))?;
    tell(setting, reason)
}

fn given<'a>(settings: &'a [(&'a str, bool)]) -> impl Iterator<Item = &'a str> {
    settings.iter().filter(|(_, is_given)| *is_given).map(|(name, _)| *name)
}
