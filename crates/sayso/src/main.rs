use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use sayso::commands::cli::Cli;
use sayso::console::printable;

/// whisper.cpp's constructors run before `main` and already use those instructions, so the check runs before them.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array.00200")]
static CHECK_PROCESSOR: extern "C" fn() = sayso::processor::check;

fn main() -> ExitCode {
    sayso::processor::check();
    sayso_agents::run_helper_if_asked();
    sayso_http::install_tls_provider();
    match sayso::commands::run(Cli::read()) {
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
