use crossterm::event::KeyCode::{BackTab, Backspace, Down, Enter, Esc, Left, Tab, Up};
use crossterm::event::KeyEventKind;
use sayso_core::command::Command;
use sayso_core::language::Language;
use sayso_core::memory::RequestId;
use sayso_core::protocol::MAX_UTTERANCE;

use super::super::quitting::Quitting;
use super::super::wording::Wording;
use super::*;

fn submit(desk: &mut Desk) -> String {
    match desk.press(Enter) {
        Some(Message::Typed { text, .. }) => text,
        other => panic!("expected typed text, got {other:?}"),
    }
}

fn asked() -> Desk {
    let mut desk = Desk::new(60, 12);
    desk.show([permission("q1", "cargo test")]);
    desk.wait(1000);
    desk
}

fn chosen(question: &str, option: &str) -> Option<Message> {
    Some(Command::Choose { question: question.into(), option: option.into() }.into())
}

const STOP: Message = Message::Command { command: Command::StopRequest { request: None } };

#[test]
fn korean_is_edited_by_character_and_the_cursor_counts_columns() {
    let mut desk = Desk::new(40, 6);
    desk.type_in("테스트 고처줘");
    desk.press(Left);
    desk.press(Backspace);
    desk.type_in("쳐");
    assert_eq!(desk.terminal.screen().cursor_position(), (1, 13));
    assert_eq!(submit(&mut desk), "테스트 고쳐줘");
}

#[test]
fn a_paste_of_several_lines_is_one_utterance() {
    let mut desk = Desk::new(40, 6);
    desk.type_in("fix ");
    desk.view.paste("one\r\ntwo\rthree", desk.now);
    desk.paint();
    assert!(desk.text().starts_with("› fix one↵two↵three"));
    assert_eq!(submit(&mut desk), "fix one\ntwo\nthree");
    desk.view.paste(&"x".repeat(MAX_UTTERANCE + 1), desk.now);
    assert_eq!(desk.press(Enter), Some(Message::TooLong));
}

#[test]
fn history_keeps_the_line_that_was_being_typed() {
    let mut desk = Desk::new(40, 6);
    for line in ["first", "second", "second"] {
        desk.type_in(line);
        submit(&mut desk);
    }
    desk.type_in("draft");
    for key in [Up, Up, Up, Down, Down] {
        desk.press(key);
    }
    assert_eq!(submit(&mut desk), "draft");
    for key in [Up, Up, Up] {
        desk.press(key);
    }
    assert_eq!(submit(&mut desk), "first");
}

#[test]
fn a_line_begun_before_a_question_says_so() {
    let mut desk = Desk::new(60, 12);
    desk.type_in("ye");
    desk.wait(1000);
    desk.show([permission("q1", "cargo test")]);
    desk.type_in("s");
    assert_eq!(desk.press(Enter), Some(Message::typed("yes", 1000, OnScreen::NoQuestion)));
    desk.type_in("no");
    let on_screen = OnScreen::Question("q1".into());
    assert_eq!(desk.press(Enter), Some(Message::typed("no", 0, on_screen)));
}

#[test]
fn tab_selects_and_enter_chooses() {
    let mut desk = asked();
    assert_eq!(desk.press(Enter), None, "nothing is selected at first");
    desk.press(Tab);
    desk.press(Tab);
    assert_eq!(desk.press(Enter), chosen("q1", "task"));
    assert_eq!(desk.press(Enter), None);
    desk.press(BackTab);
    assert_eq!(desk.press(Enter), chosen("q1", "no"));
    desk.press(Tab);
    assert_eq!([desk.press(Esc), desk.press(Enter), desk.press(Esc)], [None, None, Some(STOP)]);
}

#[test]
fn stop_names_the_request_on_screen() {
    let (mut desk, request) = (Desk::new(60, 12), Some(RequestId(7)));
    desk.show([Update::Live(Live::Status(Status { request_id: request, ..Status::default() }.into()))]);
    assert_eq!(desk.press(Esc), Some(Command::StopRequest { request }.into()));
}

#[test]
fn typing_ahead_never_chooses() {
    let mut desk = Desk::new(60, 12);
    desk.show([permission("q1", "cargo test")]);
    desk.wait(300);
    assert_eq!([desk.press(Tab), desk.press(Enter)], [None, None], "too soon to have been read");

    let mut desk = asked();
    desk.type_in("git chec");
    desk.press(Tab);
    assert_eq!(submit(&mut desk), "git chec");
    desk.press(Tab);
    desk.type_in("y");
    assert_eq!(submit(&mut desk), "y");
}

#[test]
fn a_selection_does_not_pass_to_another_question() {
    let mut desk = asked();
    desk.press(Tab);
    desk.show([permission("q2", "rm -rf build")]);
    assert_eq!(desk.press(Enter), None);
    desk.wait(1000);
    desk.press(Tab);
    desk.show([resolved("q2", "withdrawn")]);
    assert_eq!([desk.press(Tab), desk.press(Enter)], [None, None]);
    desk.wait(1000);
    assert_eq!([desk.press(Tab), desk.press(Enter)], [None, chosen("q1", "yes")]);
}

#[test]
fn ctrl_c_clears_or_stops_before_it_quits() {
    let mut desk = Desk::new(60, 12);
    desk.type_in("never mind");
    assert_eq!([desk.press(ctrl('d')), desk.press(ctrl('c')), desk.press(Enter)], [None, None, None]);
    assert_eq!(desk.press_any(ctrl('c')), Some(FromTerminal::Quit));

    let mut desk = Desk::new(60, 12);
    desk.show([status(Activity::Thinking, Microphone::Open)]);
    assert_eq!(desk.press(ctrl('c')), Some(STOP));
    desk.wait(3000);
    assert_eq!(desk.press(ctrl('c')), Some(STOP));
    assert_eq!(desk.press_any(ctrl('c')), Some(FromTerminal::Leave));
    assert_eq!(desk.press_any(ctrl('d')), Some(FromTerminal::Quit));
}

#[test]
fn the_question_about_quitting_answers_none_of_the_rooms() {
    let mut desk = asked();
    let quit = |desk: &mut Desk, language| desk.view.quitting = Some(Quitting::new(Wording::of(language)));
    quit(&mut desk, Language::English);
    desk.type_in("yes");
    assert!(desk.text().contains("[Leave it running]  Stop it and quit"), "{}", desk.text());
    assert_eq!(desk.press_any(Enter), Some(FromTerminal::Leave));

    quit(&mut desk, Language::Korean);
    desk.press(Tab);
    assert!(desk.text().contains("[멈추고 끝내기]"), "{}", desk.text());
    assert_eq!(desk.press_any(Enter), Some(FromTerminal::StopAndQuit));

    quit(&mut desk, Language::English);
    assert_eq!([desk.press(Esc), desk.press(Enter), desk.press(Tab)], [None, None, None]);
    assert_eq!(desk.press(Enter), chosen("q1", "yes"));
}

#[test]
fn push_to_talk_toggles_without_releases_and_ignores_key_repeat() {
    let mut desk = Desk::new(60, 12);
    assert_eq!(desk.press(ctrl('t')), Some(Message::Talk { held: Some(true) }));
    for gap in [500, 30, 30, 30, 30, 30, 30, 30, 30] {
        desk.wait(gap);
        assert_eq!(desk.press(ctrl('t')), None);
    }
    desk.wait(1000);
    assert_eq!(desk.press(ctrl('t')), Some(Message::Talk { held: Some(false) }));
}

#[test]
fn push_to_talk_is_held_where_releases_are_reported() {
    let mut desk = Desk::new(60, 12);
    desk.view.keyboard.reports_releases = true;
    let bare_t = |kind| KeyEvent::new_with_kind(KeyCode::Char('t'), KeyModifiers::NONE, kind);
    assert_eq!(desk.press(ctrl('t')), Some(Message::Talk { held: Some(true) }));
    assert_eq!(desk.press(bare_t(KeyEventKind::Repeat)), None);
    assert_eq!(desk.press(bare_t(KeyEventKind::Release)), Some(Message::Talk { held: Some(false) }));
    assert!(desk.view.editor.is_empty());
    desk.press(ctrl('t'));
    assert_eq!(desk.view.focus_lost(), Some(Message::Talk { held: Some(false) }));
}

#[test]
fn microphone_keys_need_a_microphone() {
    let mut desk = Desk::new(60, 12);
    assert_eq!(desk.press(ctrl('o')), Some(Message::Mute { on: None }));
    desk.show([status(Activity::Listening, Microphone::Absent)]);
    assert_eq!([desk.press(ctrl('o')), desk.press(ctrl('t'))], [None, None]);
}
