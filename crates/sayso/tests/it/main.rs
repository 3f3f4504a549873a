//! The `sayso` program, run as a user runs it.

mod chat;
mod command_line;
mod desk;
mod devices;
mod discord;
mod dispatch;
mod doctor;
mod hook;
mod import;
mod layers;
mod limits;
mod main_job;
mod manual;
mod mcp;
mod outside;
mod privacy;
mod processes;
mod protocol;
mod real_agents;
mod real_mcp;
mod real_plugin;
#[path = "../../../agents/tests/it/rig.rs"]
mod rig;
mod rooms;
mod route;
mod say_so;
mod service;
mod setup;
mod sound;
mod store;
mod talk;
mod team;
mod undo;
mod voices;
mod web;
