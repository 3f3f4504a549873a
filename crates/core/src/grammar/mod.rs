//! Works out whether an utterance is meant for sayso itself, in any language that it speaks.
//!
//! A command is a whole utterance, never a part of one. In doubt the words are a request, because a missed command
//! costs a sentence while a false one loses a request or kills work. The phrases are data, in
//! `language/*/phrases*.rs`, written in the notation that `pattern.rs` describes. What no phrase fits may
//! still be a command in the user's own words, which `own_words.rs` reads by their senses and `guessing.rs` by examples.

mod command;
mod directing;
mod dispatch;
mod echo;
mod gists;
mod guessing;
mod kind;
mod lexicon;
mod manner;
mod matcher;
mod own_words;
mod pattern;
pub(crate) mod phrasebook;
mod plan;
mod reply;
mod research;
mod restating;
mod senses;
mod situated;
mod slash;
mod sound;
mod spelling;
mod tasks;
mod utterance;
mod voices;
mod withdrawing;

pub use command::{Names, Sensitivity, agent_named, command};
pub use directing::{UnsureStop, task_spoken_of, unsure_stop};
pub use dispatch::{
    Cast, Dispatch, DispatchReply, MODEL_FAMILIES, RouteCommand, dispatch, dispatch_reply, model_chosen,
};
pub use echo::is_echo;
pub use kind::{UtteranceKind, agrees_to_change, asks_about, asks_for_change, forbids_changes, kind_of};
pub use manner::{
    addresses_the_user, is_about_running_work, is_bare_wait, is_correction, is_murmur, is_question, is_reassurance,
    is_small_talk, strip_wake_word,
};
pub use own_words::{Alarm, Scene, alarm, forbids_stopping, own_command};
pub use plan::{Place, PlanCommand, Step, plan_command};
pub use reply::{Grant, Reply, reply};
pub(crate) use reply::{is_bare_reply, is_label, is_only_once};
pub use restating::{Query, Restating, Terms, query, restating};
pub(crate) use senses::Sense;
pub use situated::{
    DictationCommand, ReviewCommand, dictation_command, is_skip, names_screenshot, review_command, split_dictation,
};
pub use tasks::{KnownTask, TaskScene, refers_back, task_command, task_name};
pub use voices::{VoiceCommand, claims_voice};
pub(crate) use withdrawing::names_last_request;

pub use crate::command::Command;

/// The meanings that are built from what a phrase captured, for the phrase tables to name.
pub(crate) mod meanings {
    pub(crate) use super::command::{AGENT_COMMAND, TEAM, TELL_TEAM};
    pub(crate) use super::command::{ASK, CONTINUE_NATIVE, HAND_OVER, PLAN, SPELLING, SWITCH, SWITCH_PROJECT};
    pub(crate) use super::dispatch::PIN_MODEL;
    pub(crate) use super::dispatch::{ASSIGN, FORGET, IN_PHASE, ON_MODEL, PICK, REASSIGN, SET_ROW, SKILL, WHICH};
    pub(crate) use super::plan::{ADD, CHANGE, MOVE, READ_STEP, SKIP};
    pub(crate) use super::reply::{NO_INSTEAD, YES_BUT};
    pub(crate) use super::research::RESEARCH;
    pub(crate) use super::voices::{CHANGE_VOICE, PRONOUNCE};
}
