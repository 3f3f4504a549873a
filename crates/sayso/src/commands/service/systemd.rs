//! A user unit of systemd.

use anyhow::Result;

use super::{RESTART_SECONDS, Service, run_tool};

pub const UNIT: &str = "sayso.service";
pub const ADVICE: &str = "Its output, with the page's address: journalctl --user -u sayso\n\
                          To keep it running while you are logged out: loginctl enable-linger";

pub fn unit(service: &Service) -> String {
    // The program's own path is the one word in which systemd expands no variable.
    let word =
        |(index, word): (usize, &String)| quoted(&if index == 0 { word.clone() } else { word.replace('$', "$$") });
    let command = service.command.iter().enumerate().map(word).collect::<Vec<_>>().join(" ");
    let environment = service.environment.iter().map(|(name, value)| quoted(&format!("{name}={value}")));
    let environment = environment.collect::<Vec<_>>().join(" ");
    // It takes no quotes, so the slash keeps a last space or backslash.
    let directory = format!("{}/", service.directory.replace('%', "%%").trim_end_matches('/'));
    // By default, one build that the kernel kills for its memory would stop the unit, and every room with it.
    format!(
        "[Unit]\n\
         Description=sayso: talk to coding agents from a browser or Discord\n\
         \n\
         [Service]\n\
         ExecStart={command}\n\
         WorkingDirectory={directory}\n\
         Environment={environment}\n\
         Restart=on-failure\n\
         RestartSec={RESTART_SECONDS}\n\
         SuccessExitStatus=143\n\
         KillMode=mixed\n\
         OOMPolicy=continue\n\
         \n\
         [Install]\n\
         WantedBy=default.target\n"
    )
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"))
}

pub fn start() -> Result<()> {
    run_tool("systemctl", &["--user", "daemon-reload"])?;
    run_tool("systemctl", &["--user", "enable", UNIT])?;
    run_tool("systemctl", &["--user", "restart", UNIT])
}

pub fn stop() -> Result<()> {
    run_tool("systemctl", &["--user", "disable", "--now", UNIT])
}
