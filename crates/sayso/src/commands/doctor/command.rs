//! `sayso doctor`.

use std::process::ExitCode;

use anyhow::Result;

use super::agents::Depth;
use super::{State, examine_each};
use crate::console::print;
use crate::disk::home::Home;

pub fn run(home: &Home, json: bool, ask_agents: bool) -> Result<ExitCode> {
    let mut findings = Vec::new();
    examine_each(home, if ask_agents { Depth::Ask } else { Depth::Start }, |finding| {
        if !json {
            let _ = print(finding.to_string());
        }
        findings.push(finding);
    });
    let is_well = findings.iter().all(|finding| finding.state != State::Failed);
    if json {
        print(serde_json::json!({ "ok": is_well, "findings": findings }).to_string())?;
    }
    Ok(if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
