//! `sayso service`. No service manager runs in a test, so a script records what it would be told.

use std::fs;
use std::process::Command;

use crate::desk::Desk;

const ODD: &str = "my \"50%\" <$HOME> & co";

fn in_an_odd_folder() -> Desk {
    let mut desk = Desk::bare();
    desk.project = desk.root.join(ODD);
    fs::create_dir(&desk.project).unwrap();
    desk
}

#[test]
#[cfg(target_os = "linux")]
fn a_systemd_unit_is_installed_and_removed() {
    use std::os::unix::fs::PermissionsExt;

    use crate::desk::assert_has;

    let desk = in_an_odd_folder();
    assert_has(desk.complaint(&["service", "install"]), "cannot run systemctl");
    assert_has(desk.complaint(&["service", "install", "--", "--loud"]), "--loud");
    let systemctl = desk.root.join("bin/systemctl");
    // Written by a child, since a file that any thread here has open for writing cannot be run.
    let write = r#"printf '#!/bin/sh\necho "$*" >> "$HOME/told"\n' > "$0""#;
    assert!(Command::new("sh").args(["-c", write]).arg(&systemctl).status().unwrap().success());
    fs::set_permissions(&systemctl, PermissionsExt::from_mode(0o755)).unwrap();

    desk.output(&["service", "install", "--", "--events", ODD]);
    let unit = desk.root.join(".config/systemd/user/sayso.service");
    let text = fs::read_to_string(&unit).unwrap();
    assert_has(&text, r#""serve" "--events" "my \"50%%\" <$$HOME> & co""#);
    assert_has(&text, "\nOOMPolicy=continue\n");
    assert_has(&text, &format!("SAYSO_HOME={}", desk.home.display()));

    desk.output(&["service", "uninstall"]);
    assert!(!unit.exists());
    let told = fs::read_to_string(desk.root.join("told")).unwrap().replace("--user ", "").replace(" sayso.service", "");
    assert_eq!(told.lines().collect::<Vec<_>>(), ["daemon-reload", "enable", "restart", "disable --now"]);
}

#[test]
#[ignore = "needs systemd-analyze"]
fn systemd_finds_no_fault_in_the_unit() {
    let desk = in_an_odd_folder();
    let unit = desk.root.join("sayso.service");
    fs::write(&unit, desk.output(&["service", "show", "--manager", "systemd", "--", "--events", ODD])).unwrap();
    let verified = Command::new("systemd-analyze").arg("verify").arg(&unit).output().unwrap();
    let complaints = String::from_utf8_lossy(&verified.stderr);
    assert!(!complaints.contains("sayso.service:"), "{complaints}");
}

#[test]
fn a_launch_agent_is_a_property_list_that_keeps_odd_names() {
    let desk = in_an_odd_folder();
    let list = desk.output(&["service", "show", "--manager", "launchd"]);
    let read = "import plistlib, sys; it = plistlib.loads(sys.argv[1].encode()); \
                print(it['WorkingDirectory'], it['ProgramArguments'][1])";
    let output = Command::new("python3").args(["-c", read, &list]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), format!("{} serve\n", desk.project.display()), "{output:?}");
}
