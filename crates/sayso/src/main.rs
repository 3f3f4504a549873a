use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;
use sayso::cli::Cli;
use sayso::terminal::printable;

fn main() -> ExitCode {
    sayso_agents::run_helper_if_asked();
    sayso_speech::install_tls_provider();
    match sayso::commands::run(Cli::parse()) {
        Ok(code) => code,
        // Whoever read our output has seen enough, as in `sayso status | head`.
        Err(error) if error.downcast_ref::<std::io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "sayso: {}", printable(format!("{error:#}").trim_end()));
            ExitCode::FAILURE
        }
    }
}
