//! The `sayso` program, run as a user runs it.

mod chat;
mod command_line;
mod desk;
mod devices;
mod dispatch;
mod processes;
mod real_agents;
#[path = "../../../agents/tests/it/rig.rs"]
mod rig;
mod rooms;
mod route;
mod sound;
mod talk;
