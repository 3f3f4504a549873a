//! A range of ports for each task, so that two development servers do not meet.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;

use anyhow::{Context, Result};

/// Below those that systems give to outgoing connections.
const PORTS: Range<u16> = 21000..26000;
const PER_TASK: u16 = 10;

/// The first port of a range that no task has, and that nothing is listening in.
pub fn free(taken: &[u16]) -> Result<u16> {
    let is_used =
        |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_err_and(|it| it.kind() == ErrorKind::AddrInUse);
    let is_free = |first: &u16| !taken.contains(first) && !(*first..first + PER_TASK).any(is_used);
    PORTS.step_by(PER_TASK.into()).find(is_free).context("every range of ports is taken. Land or discard some tasks")
}

pub fn variables(first: u16) -> Vec<(String, String)> {
    let ports = [("PORT", first), ("SAYSO_PORT", first), ("SAYSO_PORT_LAST", first + PER_TASK - 1)];
    ports.into_iter().map(|(name, port)| (name.to_owned(), port.to_string())).collect()
}
