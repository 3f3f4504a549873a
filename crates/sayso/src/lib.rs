//! The `sayso` program. Its modules are layers, named here from the top down, and each imports only from those below.

pub mod commands;

pub mod front;

pub mod hub;

mod host;

pub mod protocol;

mod outside;

pub mod disk;

pub mod console;
pub mod processor;
