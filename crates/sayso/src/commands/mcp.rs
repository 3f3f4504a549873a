//! `sayso mcp`.

use anyhow::Result;

use super::cli::Mcp;
use super::{doctor, status};
use crate::disk::home::Home;
use crate::front::mcp::Server;

pub fn run(home: Home, Mcp { room, socket, conversation }: Mcp) -> Result<()> {
    Server { home, room, socket, conversation, status: status::as_json, doctor: doctor_report }.run()
}

fn doctor_report(home: &Home) -> Result<String> {
    Ok(doctor::examine(home).iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
}
