//! Korean.

mod actions;
mod phrases;
mod phrases_addressing;
mod phrases_commands;
mod phrases_day;
mod phrases_dispatch;
mod phrases_kinds;
mod phrases_outside;
mod phrases_permissions;
mod phrases_plan;
mod phrases_replies;
mod phrases_senses;
mod phrases_tasks;
mod phrases_voices;
mod sentences;
mod speech;

pub(super) const PACK: super::Pack = super::Pack {
    code: "ko",
    name: super::Sentence::Korean,
    phrases: &phrases::PHRASES,
    sentences: sentences::template,
    actions: &actions::WORDING,
    speech: &speech::WORDING,
    names: phrases_dispatch::NAMES,
};
