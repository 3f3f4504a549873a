//! Commands in words that are none of their phrases, and requests that sound like them.

use sayso_core::grammar::{self, Command, Scene};
use sayso_core::memory::RequestId;

use super::{command, with_names};

const QUEUE: [(RequestId, &str); 3] =
    [(RequestId(1), "update the docs"), (RequestId(2), "bump serde"), (RequestId(3), "로그인 테스트 추가해줘")];
const SCENES: [&str; 4] = ["idle", "working", "speaking", "queued"];

pub(super) fn read(scene: &str, said: &str) -> Option<Command> {
    let scene = Scene {
        is_working: matches!(scene, "working" | "queued"),
        is_speaking: scene == "speaking",
        queue: if scene == "queued" { &QUEUE } else { &[] },
        ..Scene::default()
    };
    command(said).or_else(|| with_names(|names| grammar::own_command(said, names, &scene)))
}

fn taken(scene: &str, said: &str) -> String {
    let command = read(scene, said).map_or("None".into(), |command| format!("{command:?}"));
    command.split([' ', '(']).next().unwrap().to_owned()
}

/// Each row is a scene, the commands that would do, and the utterance. `SAYSO_UTTERANCES` names another such file.
#[test]
fn nine_in_ten_are_understood_and_no_request_is_taken_for_one() {
    let other = std::env::var("SAYSO_UTTERANCES").map(|path| std::fs::read_to_string(path).unwrap());
    let rows =
        other.as_deref().unwrap_or(include_str!("../../own_words.tsv")).lines().filter(|it| !it.starts_with('#'));
    let (mut commands, mut by_phrase, mut understood, mut requests, mut wrong) = (0, 0, 0, 0, 0);
    for row in rows {
        let [scene, meant, said] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let taken = taken(scene, said);
        let is_right = meant.split('/').any(|meant| meant == taken);
        if meant == "None" {
            requests += 1;
        } else {
            commands += 1;
            understood += usize::from(is_right);
            by_phrase += usize::from(is_right && command(said).is_some());
        }
        wrong += usize::from(!is_right && taken != "None");
        if !is_right {
            println!("{scene}: {said}: {taken}, not {meant} ({:?})", with_names(|names| grammar::alarm(said, names)));
        }
    }
    println!(
        "{understood} of {commands} understood, {by_phrase} by a phrase; {requests} requests; {wrong} taken wrongly"
    );
    assert!(wrong == 0 && understood * 10 >= commands * 9);
}

#[test]
fn requests_of_the_corpus_stay_requests_in_any_scene() {
    let requests = super::corpus::rows().filter(|(reader, ..)| *reader == "request");
    let cases = requests.flat_map(|(_, said, _)| SCENES.map(|scene| (scene, said, taken(scene, said))));
    let taken: Vec<_> = cases.filter(|(.., taken)| taken != "None").map(|(scene, said, _)| (scene, said)).collect();
    // The corpus was labelled with nothing running.
    assert_eq!(taken, [("working", "Kill it."), ("queued", "Kill it.")]);
}
