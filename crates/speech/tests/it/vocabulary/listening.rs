//! The second look, with the real model.

use sayso_speech::{Hearing, Language, ListenSettings, RATE};

use super::Project;
use crate::listening::{Ear, pause};
use crate::recognition::{ENGLISH, recognizer};
use crate::sound::{request, steady_voices};

/// The words as first heard, and as mended.
fn hear(project: &Project, sound: &[f32]) -> (String, String) {
    let ear = Ear::with(recognizer(), ListenSettings { language: ENGLISH, ..Default::default() });
    ear.listener.set_vocabulary(Some(project.vocabulary.clone()));
    let words = |event| if let Hearing::Final { text, mended, .. } = event { Some((text, mended)) } else { None };
    ear.events(&[sound, &pause(300)]).into_iter().find_map(words).expect("nothing was heard")
}

#[test]
fn a_second_look_finds_names_that_restoring_alone_cannot() {
    let requests = [
        ("read_pem_certs", "Make read pem certs report it."),
        ("url_mut", "Nobody calls URL mute any more."),
        ("spine_len", "Rename spine len to depth."),
        ("get_load_dotenv", "Why does get load dot env default to true?"),
        ("DispatchingJinjaLoader", "Add caching to dispatching jinja loader."),
        ("ATTR_CHAR_ENCODE_SET", "Add it to attr char encode set."),
    ];
    let source = String::from_iter(requests.map(|(name, _)| format!("fn {name}() {{}}\n")));
    let (project, voices) = (Project::with(&[("lib.rs", &source)], &[]), steady_voices("john"));
    let heard = requests.map(|(name, said)| {
        let clip = voices.render(said, Language::English, 1.0).unwrap();
        (name, hear(&project, &clip.samples_at(RATE)))
    });
    // Which of them Whisper mishears can differ between processors, so only the balance is asserted.
    let holds = |text: &str, name| usize::from(project.vocabulary.restore(text).contains(name));
    let alone: usize = heard.iter().map(|(name, (text, _))| holds(text, *name)).sum();
    let mended: usize = heard.iter().map(|(name, (_, mended))| holds(mended, *name)).sum();
    assert!(mended > alone || alone == requests.len(), "{heard:#?}");
}

#[test]
fn ordinary_requests_are_not_pulled_towards_names_that_sound_like_them() {
    let source = "fn run_the_taste() {}\nfn data_bus_correction() {}\nfn built_so_low() {}\nfn add_a_time_mount() {}";
    let project = Project::with(&[("lib.rs", source)], &[]);
    for name in ["short_1", "short_2", "short_3"] {
        let (text, mended) = hear(&project, &request(name));
        assert_eq!(mended, text);
    }
}
