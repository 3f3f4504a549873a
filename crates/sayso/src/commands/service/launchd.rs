//! A launch agent of macOS.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use html_escape::encode_text;

use super::{RESTART_SECONDS, Service, run_tool};

pub const LABEL: &str = "sayso.serve";
pub const ADVICE: &str = "Its output, with the page's address: ~/Library/Logs/sayso.log\n\
                          For a project in Documents, Desktop or Downloads, macOS may ask you to let sayso in.";
/// launchd's own limit of 256 is too few for some rooms and their agents.
const OPEN_FILES: u32 = 4096;
/// launchd gives a job 20 seconds to end.
const STOPPING: Duration = Duration::from_secs(25);

pub fn property_list(service: &Service) -> Result<String> {
    let string = |text: &str| format!("<string>{}</string>", encode_text(text));
    let log = dirs::home_dir().context("cannot find your home folder. Set HOME")?.join("Library/Logs/sayso.log");
    let (log, directory) = (string(&log.to_string_lossy()), string(&service.directory));
    let command: String = service.command.iter().map(|word| string(word)).collect();
    let environment: String =
        service.environment.iter().map(|(name, value)| format!("<key>{name}</key>{}", string(value))).collect();
    Ok(format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>{LABEL}</string>
  <key>ProgramArguments</key><array>{command}</array>
  <key>WorkingDirectory</key>{directory}
  <key>EnvironmentVariables</key><dict>{environment}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>{RESTART_SECONDS}</integer>
  <key>ProcessType</key><string>Interactive</string>
  <key>SoftResourceLimits</key><dict><key>NumberOfFiles</key><integer>{OPEN_FILES}</integer></dict>
  <key>StandardOutPath</key>{log}
  <key>StandardErrorPath</key>{log}
</dict>
</plist>
"#
    ))
}

pub fn start(file: &Path) -> Result<()> {
    // It fails if none is loaded, which is just as good.
    let _ = stop();
    // It can return while the old job is still ending, and a new one is refused until that has gone.
    let began = Instant::now();
    while run_tool("launchctl", &["print", &target()]).is_ok() && began.elapsed() < STOPPING {
        std::thread::sleep(Duration::from_millis(200));
    }
    run_tool("launchctl", &["bootstrap", &domain(), &file.to_string_lossy()])
}

pub fn stop() -> Result<()> {
    run_tool("launchctl", &["bootout", &target()])
}

fn target() -> String {
    format!("{}/{LABEL}", domain())
}

fn domain() -> String {
    // SAFETY: it takes no arguments and cannot fail.
    format!("gui/{}", unsafe { libc::getuid() })
}
