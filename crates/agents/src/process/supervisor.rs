//! The small process between us and each agent, which ends the agent and all that it started once we are gone.
//!
//! It is our own executable run again, in a session of its own, so neither Ctrl-C nor a signal to our process group
//! reaches it. It holds one end of a socket, the lifeline. The kernel closes our end however we die. Down the lifeline
//! it sends two integers: the agent's process id (or a negated error number), and later the agent's wait status.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use super::family::{descendants, end};
use super::relay;
use super::table::{self, Pid};

/// Not our own name, so that killing sayso by name leaves the supervisors to clean up.
const NAME: &std::ffi::CStr = c"agent-keeper";
const FLAG: &str = "--supervise-agent";

/// Set once this executable is known to answer to `FLAG`.
static EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();

/// Must be the first line of `main` in any program that opens agents, because each agent is supervised by that same
/// program run again. In a normal start it returns at once.
pub fn run_helper_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    match arguments.next().unwrap_or_default().to_str() {
        Some(FLAG) => std::process::exit(i32::from(supervise(arguments).is_none())),
        Some(relay::FLAG) => std::process::exit(relay::ask(arguments.next().unwrap_or_default().as_ref())),
        _ => {}
    }
    // The link in /proc goes on working after the file has been replaced by an upgrade.
    let executable = if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() };
    if let Ok(executable) = executable {
        EXECUTABLE.get_or_init(|| executable);
    }
}

/// Whether that process belongs to an agent of any sayso, other than one that this process itself belongs to. A
/// supervisor adopts its agent's orphans, so forking away hides nothing. When in doubt the answer is yes.
pub fn is_of_other_agent(pid: u32) -> bool {
    let is_supervisor = |pid| table::invocation(pid).arguments.get(1).is_some_and(|flag| flag == FLAG);
    let own = table::lineage(std::process::id() as Pid);
    let theirs = table::lineage(pid as Pid);
    // Elsewhere a supervisor cannot be told by its arguments, so only our own agents are found.
    let is_ours = !cfg!(target_os = "linux") && theirs.iter().skip(1).any(|parent| Some(parent) == own.first());
    let is_supervised = theirs.iter().any(|parent| !own.contains(parent) && is_supervisor(parent.pid));
    // A parent that ends while the line is being followed cuts it short.
    is_ours || is_supervised || theirs.is_empty() || theirs != table::lineage(pid as Pid)
}

/// The command that starts a supervisor holding `lifeline`. The agent's command line is to be added.
pub(super) fn command(lifeline: &UnixStream) -> io::Result<Command> {
    let executable = EXECUTABLE
        .get()
        .ok_or_else(|| io::Error::other("this program has not called sayso_agents::run_helper_if_asked"))?;
    let descriptor = lifeline.as_raw_fd();
    let mut command = Command::new(executable);
    command.arg0(&*NAME.to_string_lossy()).arg(FLAG).arg(descriptor.to_string());
    // SAFETY: both calls are safe between fork and exec, and take no pointers.
    unsafe {
        command.pre_exec(move || match (libc::setsid(), libc::fcntl(descriptor, libc::F_SETFD, 0)) {
            (-1, _) | (_, -1) => Err(io::Error::last_os_error()),
            _ => Ok(()),
        });
    }
    Ok(command)
}

fn supervise(mut arguments: impl Iterator<Item = OsString>) -> Option<()> {
    let descriptor: RawFd = arguments.next()?.to_str()?.parse().ok()?;
    // SAFETY: `fcntl` takes no pointers. If it succeeds the descriptor is open, and it was inherited for us alone.
    let mut lifeline = unsafe {
        (libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) != -1).then(|| UnixStream::from_raw_fd(descriptor))?
    };
    let mut watched = lifeline.try_clone().ok()?;
    let mut agent = Command::new(arguments.next()?);
    agent.args(arguments).process_group(0);
    #[cfg(target_os = "linux")]
    adopt_orphans(&mut agent);
    let started = agent.spawn().map(|child| child.id() as Pid);
    step_aside();
    let first_word = started.as_ref().map_or_else(|error| -error.raw_os_error().unwrap_or(libc::EINVAL), |&pid| pid);
    // If nobody is listening any more, the thread below finds that out.
    let _ = lifeline.write_all(&first_word.to_be_bytes());
    let agent = started.ok()?;

    let own = [std::process::id() as Pid];
    std::thread::spawn(move || {
        let _ = io::copy(&mut watched, &mut io::sink());
        end(|running| descendants(running, &own));
        std::process::exit(0);
    });
    while let Some((pid, status)) = wait_for_any_child() {
        if pid == agent {
            let _ = lifeline.write_all(&status.to_be_bytes());
        }
    }
    // Where orphans cannot be adopted, having no children does not mean that nothing is left.
    while !descendants(&table::running(), &own).is_empty() {
        std::thread::sleep(Duration::from_secs(1));
    }
    Some(())
}

#[cfg(target_os = "linux")]
fn adopt_orphans(agent: &mut Command) {
    // SAFETY: the name is a C string that outlives the call, and `prctl` is safe between fork and exec.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, NAME.as_ptr());
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
        agent.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

/// Lets go of the agent's pipes, and ignores the signals that are meant for sayso. Done after the agent has started,
/// since it would inherit both.
fn step_aside() {
    let null = File::options().read(true).write(true).open("/dev/null");
    // SAFETY: no pointers are passed, and this process no longer uses its standard streams.
    unsafe {
        for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGPIPE] {
            libc::signal(signal, libc::SIG_IGN);
        }
        if let Ok(null) = &null {
            for stream in 0..3 {
                libc::dup2(null.as_raw_fd(), stream);
            }
        }
    }
}

/// `None` when there are no children left.
fn wait_for_any_child() -> Option<(Pid, libc::c_int)> {
    let mut status = 0;
    loop {
        // SAFETY: `status` is a valid place for the result.
        match unsafe { libc::wait(&mut status) } {
            -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
            -1 => return None,
            pid => return Some((pid, status)),
        }
    }
}
