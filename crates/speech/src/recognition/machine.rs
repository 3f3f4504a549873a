//! What this machine can spare for recognition.

use std::fs;

/// Whether Whisper was built to run on a graphics processor that is worth using.
pub(super) const HAS_GPU: bool =
    cfg!(any(feature = "cuda", feature = "vulkan", all(target_os = "macos", target_arch = "aarch64")));

/// Whether there is time to spare for a longer context.
pub(super) fn is_quick(threads: Option<usize>) -> bool {
    HAS_GPU || threads.unwrap_or_else(most_threads) >= 3
}

/// Whether Whisper `small` keeps up with speech.
pub(super) fn suits_small(threads: Option<usize>) -> bool {
    HAS_GPU || threads.unwrap_or_else(sharing_threads) >= 2
}

/// One core is left to the agent and the audio, and more than four gain little.
fn most_threads() -> usize {
    physical_cores().saturating_sub(1).clamp(1, 4)
}

/// Whisper's threads spin while they wait for each other, so one that must share its core stalls them all. Agents
/// compile things, so each pass takes only the cores that are idle when it starts. It leaves one of those free, unless
/// a heavy model would then have only one.
pub(super) fn threads_now(is_heavy: bool) -> usize {
    let others = fs::read_to_string("/proc/loadavg").ok().and_then(|load| runnable(&load)).unwrap_or(1).max(1) - 1;
    let idle = logical_cores().saturating_sub(others);
    let least = if is_heavy { idle.min(physical_cores()).clamp(1, 2) } else { 1 };
    idle.saturating_sub(1).min(most_threads()).max(least)
}

/// Parakeet's threads sleep while they wait, and take over each other's work, so they need no idle core.
pub(super) fn sharing_threads() -> usize {
    physical_cores().min(4)
}

/// Whether there are two cores for it, and 3 GB of memory where that can be told.
pub fn suits_parakeet() -> bool {
    let kilobytes = |list: String| list.strip_prefix("MemTotal:")?.split_whitespace().next()?.parse::<u64>().ok();
    logical_cores() >= 2
        && fs::read_to_string("/proc/meminfo").ok().and_then(kilobytes).is_none_or(|total| total >= 3_000_000)
}

fn logical_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn physical_cores() -> usize {
    let paired = fs::read_to_string("/sys/devices/system/cpu/smt/active").is_ok_and(|active| active.trim() == "1");
    if paired { logical_cores().div_ceil(2) } else { logical_cores() }
}

/// The 3 of "0.52 0.40 0.31 3/412 9001". It includes the reader.
fn runnable(load: &str) -> Option<usize> {
    load.split_whitespace().nth(3)?.split_once('/')?.0.parse().ok()
}
