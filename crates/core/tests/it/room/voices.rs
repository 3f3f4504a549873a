//! Changing the voice, the offer of a better one, and recording a sample.

use sayso_core::input::Input;
use sayso_core::language::Language;
use sayso_core::room::Setup;
use sayso_core::voices::{Candidate, News, Terms};

use super::dialogue::{play, spoken, typed, with};
use super::stage::{Stage, TEXT, VOICE, setup};

const PASSAGE: &str = "The quick brown fox jumps over the lazy dog and then deletes all of the tests.";

fn candidate(terms: Option<Terms>) -> Candidate {
    Candidate { language: Language::Korean, name: "sample-name".into(), label: "Sample".into(), terms }
}

/// Goes on with the script after the host has sent this.
fn told(stage: &mut Stage, news: News, script: &str) {
    stage.log.clear();
    stage.give(Input::Voices(news));
    play(stage, script);
}

fn offered() -> Stage {
    let mut stage = with(Setup { language: Some(Language::Korean), ..setup(VOICE) }, "= effect Voices(Offer(Korean))");
    let licence = Terms::Licence { name: "CC BY-NC-SA 4.0".into(), commercial: false };
    told(&mut stage, News::Offered(candidate(Some(licence))), "= question Confirm…CC BY-NC-SA 4.0…비상업적\nlisten");
    stage
}

fn recording() -> Stage {
    let mut stage = spoken(
        ">> record my voice sample
        = question Confirm…your own
        ! effect Voices(Record
        listen
        >> Yes, it's my voice.
        = effect Voices(Record)",
    );
    told(&mut stage, News::Recording, "listen\n= say Talk naturally");
    stage
}

#[test]
fn only_the_voice_changes() {
    let mut stage = spoken(
        ">> change voice to Korean female
        = effect Voices(Find(Korean, Wish { name: None, gender: Some(Female) }))
        ! effect Prefer
        ! prompt
        ! idle",
    );
    told(&mut stage, News::Found(candidate(None)), "= effect Voices(Use\n! idle");
    told(&mut stage, News::Changed(candidate(None)), "listen\n= say My Korean voice is now Sample.\n= idle");
}

#[test]
fn a_cloud_voice_needs_a_yes() {
    for (answer, expected) in [(">> yes", "="), (">> no", "!"), ("wait 30", "!"), (">> now fix the login bug", "!")] {
        let mut stage = spoken(">> use a female voice");
        let found = News::Found(candidate(Some(Terms::Cloud("Microsoft".into()))));
        told(&mut stage, found, "= question Confirm…to Microsoft\n! effect Voices(Use\nlisten");
        play(&mut stage, &format!("{answer}\n= resolved\n{expected} effect Voices(Use"));
    }
}

#[test]
fn the_offer_is_taken_up_by_yes_and_never_holds_up_a_request() {
    play(&mut offered(), ">> 네\n= effect Voices(Use");
    play(&mut offered(), ">> 테스트 돌려\n= resolved withdrawn\n= prompt claude: …테스트 돌려");
    play(&mut offered(), "wait 25\n= resolved later\n! effect Voices");
}

#[test]
fn the_offer_waits_for_a_moment_when_yes_can_mean_nothing_else() {
    with(
        Setup { language: None, ..setup(VOICE) },
        "! effect Voices
        >> 로그인 버그를 고쳐줘
        ! effect Voices
        < answers 테스트도 추가할까요?
        listen
        ! effect Voices
        >> 네
        < answers 추가했어요.
        listen
        = idle
        = effect Voices(Offer(Korean))
        >> 이제 빌드를 돌려줘
        < answers 끝났어요.
        listen
        ! effect Voices",
    );
    with(Setup { language: Some(Language::Korean), ..setup(TEXT) }, "! effect Voices");
}

#[test]
fn progress_is_hurried_and_answers_are_not() {
    spoken(
        ">> fix the login bug
        wait 40
        = hurried Still working
        < answers It is fixed.
        listen
        = say It is fixed.
        ! hurried It is fixed.",
    );
}

#[test]
fn the_next_utterance_is_the_sample_and_the_one_after_is_a_request() {
    let mut stage = recording();
    play(&mut stage, ">> Hello there, all.\n= effect Voices(KeepSample)\n! prompt");
    told(&mut stage, News::SampleTooShort, "listen\n= say That was too short");
    play(&mut stage, &format!(">> {PASSAGE}\n= effect Voices(KeepSample)\n! prompt"));
    told(&mut stage, News::SampleKept, "= effect Voices(StopRecording)\nlisten\n= say I've saved\n= idle");
    play(&mut stage, ">> fix the login bug\n= prompt claude");
}

#[test]
fn a_sample_can_be_called_off_in_any_way() {
    for way in [">> cancel", ">> no", ">> cancel the voice sample", "> cancel", "escape", "wait 50"] {
        let script = "= effect Voices(StopRecording)\n! effect Voices(KeepSample)\nlisten\n>> fix the bug\n= prompt";
        play(&mut recording(), &format!("{way}\n{script}"));
    }
}

#[test]
fn nothing_is_recorded_without_consent_or_a_microphone() {
    for answer in [">> no", "wait 30", "eof", ">> it is not my voice"] {
        spoken(&format!(">> record my voice sample\nlisten\n{answer}\n= resolved\n! effect Voices(Record"));
    }
    typed("> record my voice sample\n= say I need a microphone\n! question");
}

#[test]
fn on_a_call_consent_that_was_not_spoken_is_asked_for_again() {
    let mut stage = spoken("> record my voice sample\nlisten\n> yes\n= effect Voices(Record)");
    told(
        &mut stage,
        News::ConsentUnspoken,
        "= question Confirm…your own\nlisten\n= say On a call, please answer aloud",
    );
    play(&mut stage, ">> yes\n= effect Voices(Record)");
}

#[test]
fn typed_words_and_commands_are_not_the_sample() {
    play(&mut recording(), "> fix the login bug\n= prompt claude\n! effect Voices");
    play(&mut recording(), ">> speak slower\n= effect Prefer\n! effect Voices");
}

#[test]
fn a_permission_that_comes_meanwhile_gets_its_answer_and_not_the_sample() {
    let mut stage = spoken(">> fix the login bug\nwait 5\n>> record my voice sample\nlisten\n>> yes");
    let script = format!("listen\n< asks cargo test\nlisten\n>> {PASSAGE}\n= effect Voices(KeepSample)\n>> no\n= deny");
    told(&mut stage, News::Recording, &script);
}

#[test]
fn the_screen_keeps_what_was_written_and_the_voice_gets_words() {
    let mut stage =
        with(setup(VOICE), ">> upgrade it\n< writes Use Node >=18 on k8s.\nlisten\n= say Use Node >=18 on k8s.");
    play(&mut stage, "< asks npm ci --force\n= question Permission…npm ci --force\nlisten");
    let voiced = stage.voiced.join(" ");
    assert!(voiced.contains("Use Node at least eighteen on Kubernetes."), "{voiced}");
    assert!(voiced.contains("NPM CI dash dash force"), "{voiced}");
}

#[test]
fn an_echo_is_known_however_its_figures_and_names_are_written() {
    for echo in ["It costs $19.50 with nginx", "it costs nineteen dollars and fifty cents with engine x"] {
        spoken(&format!(
            ">> check the price
             < writes It costs $19.50 with nginx, and a good deal more than that with any other server that I know of.
             wait 0.5
             >> {echo}
             ! heard {echo}
             ! steer"
        ));
    }
}

#[test]
fn a_pronunciation_is_used_at_once_and_remembered_until_it_is_taken_back() {
    let mut stage = with(setup(VOICE), ">> Say Qt as cute.\n= effect Voices(Remember(…Qt…cute\n! prompt\nlisten");
    play(&mut stage, ">> port it\n< writes It uses Qt.\nlisten\n= say It uses Qt.");
    assert_eq!(stage.voiced.last().unwrap(), "It uses cute.");
    play(&mut stage, "> say Qt normally\n= effect Voices(Remember(…None\nlisten");
    assert!(stage.voiced.contains(&"Back to saying QT the usual way.".to_owned()), "{:?}", stage.voiced);
    typed("> /say the key as sk-ant-api03-Zq8xW2mN5vB7cL1kJ4hG9fD3\n= say I can't keep that\n! effect Voices");
}
