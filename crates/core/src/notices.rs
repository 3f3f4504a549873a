//! What a room says of itself: as it opens, when something goes wrong around it, and when it cannot move.

use crate::agent::Profile;
use crate::context::Context;
use crate::event::Event;
use crate::input::Trouble;
use crate::language::Sentence;
use crate::setup::{Front, Opening};

pub(crate) fn greet(cx: &mut Context, Opening { switched, is_second, no_agent, wanted_audio }: Opening) {
    if switched {
        cx.tell(Sentence::NowInProject, &[("project", &cx.project.name.clone().unwrap_or_default())]);
    } else {
        cx.emit(Event::Ready);
        match cx.floor.front {
            _ if !wanted_audio => {}
            Front::Attended { hears: false, speaks: false } => cx.note(Sentence::NoAudio, &[]),
            Front::Attended { hears: false, .. } => cx.tell(Sentence::NoMicrophone, &[]),
            Front::Attended { speaks: false, .. } => cx.note(Sentence::NoSpeaker, &[]),
            Front::Attended { .. } | Front::Headless => {}
        }
        if no_agent {
            cx.tell(Sentence::NoAgent, &[]);
            let row = |profile: &Profile| Some(format!("  {}: {}", profile.label, profile.install_command.as_ref()?));
            let rows: Vec<_> = cx.real_agents().filter_map(row).collect();
            cx.note(Sentence::HowToInstall, &[("commands", &rows.join("\n"))]);
        }
    }
    if is_second {
        cx.note(Sentence::SecondRoom, &[]);
    }
}

pub(crate) fn say_trouble(cx: &mut Context, trouble: Trouble) {
    match trouble {
        Trouble::SilentMicrophone => {
            let how = cfg!(target_os = "macos").then(|| cx.text(Sentence::AllowMicrophoneOnMac, &[]));
            cx.complain(cx.text(Sentence::SilentMicrophone, &[]), &[&how.unwrap_or_default()]);
        }
        Trouble::DeviceLost(device) => cx.complain(cx.text(Sentence::DeviceLost, &[]), &[&device]),
        Trouble::DeviceRestored(device) => cx.note(Sentence::DeviceRestored, &[("device", &device)]),
        Trouble::Unheard => cx.reply(Sentence::Unheard, &[]),
        Trouble::TooLong(limit) => cx.complain(cx.text(Sentence::TooLong, &[("limit", &limit.to_string())]), &[]),
        Trouble::SpokeTooLong { minutes } => {
            cx.complain(cx.text(Sentence::SpokeTooLong, &[("minutes", &minutes.to_string())]), &[]);
        }
        Trouble::Other(message) => cx.complain(cx.text(Sentence::SomethingWrong, &[]), &[&message]),
    }
}

/// Says why not, if the project is this one or unknown.
pub(crate) fn may_switch_to(cx: &mut Context, project: &String) -> bool {
    if cx.project.name.as_ref() == Some(project) {
        cx.reply(Sentence::NowInProject, &[("project", project)]);
        return false;
    }
    let is_known = cx.surroundings.projects.contains(project);
    if !is_known {
        let known = cx.text(Sentence::HowToAddProject, &[("projects", &cx.surroundings.projects.join(", "))]);
        cx.complain(cx.text(Sentence::NoSuchProject, &[("project", project)]), &[&known]);
    }
    is_known
}
