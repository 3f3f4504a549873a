//! What the operating system knows about running processes.

pub(super) type Pid = libc::pid_t;

/// When a process started. The clock is coarse, so the order in which ids are handed out breaks ties.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct StartTime {
    pub time: u64,
    pub pid: Pid,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Process {
    pub birth: StartTime,
    pub parent: Pid,
}

/// How a process was started.
#[derive(Debug, Clone, Default)]
pub(super) struct Invocation {
    pub arguments: Vec<String>,
    /// Identifies its standard input, if both that and its standard output are pipes or sockets.
    pub two_way_input: Option<String>,
}

pub(super) use system::{invocation, now, running};

/// Whether this process was started by that one, directly or through others.
pub fn is_ancestor(pid: u32) -> bool {
    lineage(std::process::id() as Pid).iter().skip(1).any(|parent| parent.pid == pid as Pid)
}

/// The process, its parent, and so on as far as they can be seen. Empty if it has ended.
pub(super) fn lineage(pid: Pid) -> Vec<StartTime> {
    let parent_of = |child: &Process| system::process(child.parent).filter(|parent| parent.birth != child.birth);
    std::iter::successors(system::process(pid), parent_of).map(|process| process.birth).collect()
}

pub(super) fn is_running(birth: StartTime) -> bool {
    system::process(birth.pid).is_some_and(|process| process.birth == birth)
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs;

    use super::{Invocation, Pid, Process, StartTime};

    /// Every process born after this call compares greater. It reads one small file, whatever the number of processes.
    pub fn now() -> StartTime {
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let last_pid = load.split_whitespace().last().and_then(|pid| pid.parse().ok()).unwrap_or(0);
        let mut clock = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `clock` is a valid place for the result, and `sysconf` takes no pointers.
        let ticks_per_second = unsafe {
            libc::clock_gettime(libc::CLOCK_BOOTTIME, &mut clock);
            libc::sysconf(libc::_SC_CLK_TCK) as u64
        };
        let time = clock.tv_sec as u64 * ticks_per_second + clock.tv_nsec as u64 * ticks_per_second / 1_000_000_000;
        StartTime { time, pid: last_pid }
    }

    pub fn running() -> Vec<Process> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| process(entry.file_name().to_str()?.parse().ok()?)).collect()
    }

    pub fn process(pid: Pid) -> Option<Process> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The name comes first, in brackets, and may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let (state, parent, threads, started) = (fields.first()?, fields.get(1)?, fields.get(17)?, fields.get(19)?);
        if *state == "Z" && *threads == "1" {
            return None;
        }
        Some(Process { birth: StartTime { time: started.parse().ok()?, pid }, parent: parent.parse().ok()? })
    }

    pub fn invocation(pid: Pid) -> Invocation {
        let channel = |descriptor: u8| {
            let target = fs::read_link(format!("/proc/{pid}/fd/{descriptor}")).ok()?.to_string_lossy().into_owned();
            (target.starts_with("pipe:") || target.starts_with("socket:")).then_some(target)
        };
        let line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
        Invocation {
            arguments: String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect(),
            two_way_input: channel(1).and(channel(0)),
        }
    }
}

#[cfg(target_os = "macos")]
mod system {
    use std::time::{SystemTime, UNIX_EPOCH};

    use super::{Invocation, Pid, Process, StartTime};

    pub fn now() -> StartTime {
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
        StartTime { time, pid: 0 }
    }

    pub fn running() -> Vec<Process> {
        let mut pids: Vec<Pid> = vec![0; 32_768];
        // SAFETY: the size given is that of the buffer.
        let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as libc::c_int) };
        pids.into_iter().take(usize::try_from(count).unwrap_or(0)).filter_map(process).collect()
    }

    pub fn process(pid: Pid) -> Option<Process> {
        let size = size_of::<libc::proc_bsdinfo>() as libc::c_int;
        // SAFETY: the structure holds only integers, and the size given is its own.
        let (info, filled, session) = unsafe {
            let mut info: libc::proc_bsdinfo = std::mem::zeroed();
            let filled = libc::proc_pidinfo(pid, libc::PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size);
            (info, filled, libc::getsid(pid))
        };
        // Orphans go to launchd here, so the leader of their session stands in for the parent.
        let parent = if info.pbi_ppid == 1 && session != pid { session } else { info.pbi_ppid as Pid };
        let time = info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec;
        (filled == size && info.pbi_status != libc::SZOMB).then_some(Process { birth: StartTime { time, pid }, parent })
    }

    /// Not looked up here, so only helpers that started before the first turn are recognised.
    pub fn invocation(_: Pid) -> Invocation {
        Invocation::default()
    }
}
