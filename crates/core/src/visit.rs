//! What another program can ask of a room. None of it answers a question or writes the routing table.

use serde::{Deserialize, Serialize};

use crate::agent::Inquiry;
use crate::language::Language;

pub const MAX_SAID: usize = 2000;
pub const MAX_QUESTION: usize = 1000;
pub const MAX_OPTIONS: usize = 10;
pub const MAX_OPTION: usize = 200;
/// All of it is read out before the user agrees.
pub const MAX_RELAYED: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct VisitId(pub u64);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visitor {
    /// What its program calls itself, such as `claude-code`.
    pub client: String,
    /// Set if it is one of the room's own agents.
    pub conversation: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visit {
    Say(String),
    Ask(Inquiry),
    /// `None` follows whichever language the user speaks.
    Language(Option<Language>),
    /// Declares the phase of the next step.
    Route(String),
    Control(Control),
}

/// The commands that an agent may pass on, when the user's words for them have reached it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    AskAgent {
        agent: String,
        request: String,
    },
    WhatChanged,
    Undo,
    ShowQueue,
    /// Counted from one.
    Withdraw(usize),
    ClearQueue,
    Voice(VoiceControl),
    StopListening,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VoiceControl {
    Slower,
    Faster,
    NormalSpeed,
    Louder,
    Quieter,
    TextOnly,
    Aloud,
}

/// In English, for the visitor's model: what came of it, or why nothing did.
pub type Answer = Result<String, String>;

impl Visit {
    /// Refuses what is blank or too long to listen to.
    pub fn check(&self) -> Result<(), String> {
        let fits = |what: &str, text: &str, most: usize| match text.trim().chars().count() {
            0 => Err(format!("{what} is empty.")),
            count if count > most => Err(format!("{what} has {count} characters. Shorten it to {most}.")),
            _ => Ok(()),
        };
        match self {
            Self::Say(text) => fits("The text", text, MAX_SAID),
            Self::Ask(Inquiry { options, .. }) if options.len() > MAX_OPTIONS => {
                Err(format!("There are {} options. Offer at most {MAX_OPTIONS}.", options.len()))
            }
            Self::Ask(Inquiry { question, options, .. }) => {
                fits("The question", question, MAX_QUESTION)?;
                options.iter().try_for_each(|option| fits("An option", option, MAX_OPTION))
            }
            Self::Route(phase) => fits("The phase", phase, MAX_OPTION),
            Self::Control(Control::AskAgent { request, .. }) if request.trim_start().starts_with('/') => {
                Err("The request must be in words.".to_owned())
            }
            Self::Control(Control::AskAgent { request, .. }) => fits("The request", request, MAX_RELAYED),
            Self::Language(_) | Self::Control(_) => Ok(()),
        }
    }
}
