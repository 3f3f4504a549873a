mod background;
mod commands;
mod contract;
mod extensions;
mod mangled;
mod models;
mod native;
mod own_settings;
mod processes;
mod rig;
mod roster;
mod scripted;
mod subject;
mod talk;
mod trust;
mod unruly;

/// The test harness owns `main`, so what a program does on its first line is done by the loader here.
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
static BEFORE_MAIN: extern "C" fn() = before_main;

extern "C" fn before_main() {
    sayso_agents::run_helper_if_asked();
    // Agents inherit our environment, and must not find anyone's real keys in it.
    let kept = ["PATH", "HOME", "TMPDIR", "RUST_", "SAYSO_TEST_", "PYENV_"];
    for (name, _) in std::env::vars_os() {
        if !kept.iter().any(|kept| name.to_string_lossy().starts_with(kept)) {
            // SAFETY: no other thread exists yet.
            unsafe { std::env::remove_var(name) };
        }
    }
    if let Some(project) = std::env::var_os(processes::HOST_VARIABLE) {
        processes::be_the_host(project.as_ref());
        std::process::exit(1);
    }
}
