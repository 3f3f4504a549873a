//! The `sayso` program: settings, the store, and the loop that carries out a room's effects.

pub mod cli;
pub mod commands;
mod control;
pub mod credentials;
pub mod discord;
pub mod doctor;
mod downloads;
pub mod front;
mod home;
mod host;
pub mod hub;
mod import;
pub mod processor;
mod progress;
mod push;
mod remote;
mod research;
pub mod routing;
pub mod service;
mod settings;
pub mod specialists;
mod store;
pub mod terminal;
mod voices;
mod web;
mod whole_file;
pub mod worktree;
