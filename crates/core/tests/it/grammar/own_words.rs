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

#[derive(Debug, Default)]
struct Score {
    commands: usize,
    understood: usize,
    taken_for_others: usize,
    requests: usize,
    requests_taken: usize,
    requests_doubted: usize,
}

/// Each row is a scene, the commands that would do, and the utterance.
fn score(table: &str) -> Score {
    let mut score = Score::default();
    for row in table.lines().filter(|it| !it.starts_with('#')) {
        let [scene, meant, said] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let taken = taken(scene, said);
        let is_right = meant.split('/').any(|meant| meant == taken);
        let alarm = with_names(|names| grammar::alarm(said, names)).filter(|_| matches!(scene, "working" | "queued"));
        if meant == "None" {
            score.requests += 1;
            score.requests_taken += usize::from(!is_right);
            score.requests_doubted += usize::from(alarm.is_some());
        } else {
            score.commands += 1;
            score.understood += usize::from(is_right);
            score.taken_for_others += usize::from(!is_right && taken != "None");
        }
        let is_queued = !is_right && alarm.is_none() && !grammar::is_correction(said);
        assert!(meant != "Stop" || !is_queued, "{said} would be queued");
        if !is_right {
            println!("{scene}: {said}: {taken}, not {meant}");
        }
    }
    println!("{score:?}");
    score
}

#[test]
fn known_wordings_are_understood_and_nothing_is_taken_wrongly() {
    let score = score(include_str!("../../own_words.tsv"));
    assert!(score.requests_taken + score.taken_for_others == 0 && score.understood * 100 >= score.commands * 98);
}

/// `SAYSO_UTTERANCES` names another such file.
#[test]
fn nine_in_ten_unseen_are_understood_and_no_request_is_taken_for_one() {
    let other = std::env::var("SAYSO_UTTERANCES").map(|path| std::fs::read_to_string(path).unwrap());
    let score = score(other.as_deref().unwrap_or(include_str!("../../own_words_unseen.tsv")));
    assert!(score.requests_taken == 0 && score.understood * 10 >= score.commands * 9);
    assert!(score.taken_for_others * 100 <= score.commands);
}

#[test]
fn requests_of_the_corpus_stay_requests_in_any_scene() {
    let requests = super::corpus::rows().filter(|(reader, ..)| *reader == "request");
    let cases = requests.flat_map(|(_, said, _)| SCENES.map(|scene| (scene, said, taken(scene, said))));
    let taken: Vec<_> = cases.filter(|(.., taken)| taken != "None").map(|(scene, said, _)| (scene, said)).collect();
    // The corpus was labelled with nothing running.
    assert_eq!(taken, [("working", "Kill it."), ("queued", "Kill it.")]);
}

#[test]
fn a_command_that_is_forbidden_or_only_asked_about_is_none() {
    let commands =
        "stop listening|mute|start a new conversation|go text only|pull the plug|drop the last one|forget the docs
        |clear the queue|roll it back|cancel the second one|wipe the conversation|kill the mic";
    let ways = [
        "don't",
        "please don't",
        "no need to",
        "you don't have to",
        "never",
        "I didn't ask you to",
        "did you",
        "why did you",
    ];
    let english = commands.split('|').flat_map(|command| ways.map(|way| format!("{way} {}", command.trim())));
    let korean = [
        "듣는 거 멈추지 마",
        "대기열 비우지 마",
        "새 대화 시작하지 마세요",
        "되돌리면 안 돼",
        "마지막 거 빼지 마",
        "안 멈춰도 돼",
    ];
    let cases = english
        .chain(korean.map(String::from))
        .flat_map(|said| SCENES.map(|scene| (taken(scene, &said), scene, said.clone())));
    assert_eq!(Vec::from_iter(cases.filter(|(taken, ..)| taken != "None")), []);
}

#[test]
fn a_range_to_the_last_step_is_not_taken_for_its_two_ends() {
    assert_eq!(grammar::plan_command("skip steps two through the last one"), None);
}

#[test]
fn no_request_is_withdrawn_but_the_one_that_is_meant() {
    for (said, id) in
        [("drop the third to last one", 1), ("remove the second from last request", 2), ("뒤에서 두 번째 거 빼 줘", 2)]
    {
        let taken = read("queued", said);
        assert!(
            taken.is_none() || taken == Some(Command::Withdraw { request: Some(RequestId(id)) }),
            "{said}: {taken:?}"
        );
    }
    let unclear = "drop the second and third|remove the first two|cancel all but the first one|keep only the last one
        |keep the docs one and drop the rest|clear the queue except for serde|remove the cache one|cancel the date one|drop the ump one
        |첫 번째랑 두 번째 빼 줘|마지막 거만 남기고 다 지워";
    for said in unclear.split('|').map(str::trim) {
        let taken = read("queued", said);
        assert!(matches!(taken, None | Some(Command::Withdraw { request: None })), "{said}: {taken:?}");
    }
}
