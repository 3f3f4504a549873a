use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::text::Text;
use vt100::Color;

use super::*;

fn live_area(desk: &Desk) -> String {
    let area = Area::of(&desk.view, desk.size, desk.now);
    let mut terminal = Terminal::new(TestBackend::new(desk.size.width, area.rows.len() as u16)).unwrap();
    terminal.draw(|frame| frame.render_widget(Text::from(area.rows), frame.area())).unwrap();
    terminal.backend().to_string()
}

#[test]
fn a_turn_in_the_live_view() {
    let mut desk = Desk::new(60, 40);
    desk.show(whole_turn());
    insta::assert_snapshot!(desk.text());
}

#[test]
fn an_open_question_at_three_sizes() {
    let areas = [(70, 24), (30, 24), (30, 3)].map(|(width, height)| {
        let mut desk = Desk::new(width, height);
        desk.show([permission("q1", "cargo test"), status(Activity::Asking, Microphone::Open)]);
        desk.show([Live::Level(0.5), Live::Partial("well, maybe not on the main branch".into())].map(Update::Live));
        desk.wait(1000);
        desk.press(KeyCode::BackTab);
        live_area(&desk)
    });
    insta::assert_snapshot!(areas.join("\n"));
}

#[test]
fn a_diff_is_coloured_and_a_long_command_stays_one_line() {
    let mut desk = Desk::new(40, 20);
    let command = format!("git push {}", "--force ".repeat(9).trim_end());
    desk.show([permission("q1", "-old\n+new"), permission("q2", &command)]);
    let screen = desk.terminal.screen();
    let colours = [1, 2].map(|row| screen.cell(row, 4).unwrap().fgcolor());
    let coloured = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    assert_eq!(colours, if coloured { [Color::Idx(1), Color::Idx(2)] } else { [Color::Default; 2] });
    assert!(screen.contents().contains(&command));
}

#[test]
fn a_reply_looks_the_same_however_it_was_cut() {
    let reply =
        "테스트가 모두 통과했습니다. The fix was in tokenizer_with_a_very_long_name.rs\n\n- one\n\n```\na  b\n```";
    let (mut whole, mut streamed) = (Desk::new(24, 30), Desk::new(24, 30));
    whole.show([answer(reply)]);
    streamed.show(reply.chars().map(|character| delta(&character.to_string())));
    assert_eq!(streamed.text(), whole.text(), "the last row shows before the reply ends");
    streamed.show([answer(reply)]);
    assert_eq!(streamed.text(), whole.text());
}

#[test]
fn only_what_changed_is_written() {
    let mut desk = Desk::new(80, 24);
    let level = |level| [Update::Live(Live::Level(level))];
    assert_eq!(desk.show(level(0.02)), 0);
    desk.terminal.process(b"\x1b7\x1b[2J\x1b8");
    desk.show(level(0.5));
    assert_eq!(desk.text(), "▮▮▮··· listening    Claude · opus · shop");
}

#[test]
fn the_live_area_fits_any_terminal() {
    for (width, height) in (1..30).flat_map(|width| [1, 2, 5].map(|height| (width, height))) {
        let (mut view, size, now) = (View::default(), Size::new(width, height), Instant::now());
        view.paste("한글을 길게 입력합니다\n\x1b 👩‍💻 and more", now);
        for update in whole_turn().into_iter().chain([Update::Live(Live::Level(f32::NAN))]) {
            view.update(update, width.into(), now);
            view.key(KeyCode::Left.into(), now);
            let area = Area::of(&view, size, now);
            assert!(area.rows.len() <= height.into() && area.rows.iter().all(|row| row.width() <= width.into()));
            assert!(area.cursor.x < width && area.cursor.y < height);
        }
    }
}

#[test]
fn closing_leaves_the_transcript_and_nothing_else() {
    let mut desk = Desk::new(40, 10);
    desk.show([answer("Done.")]);
    desk.type_in("half a line");
    desk.terminal.process(&desk.screen.paint(&[], Area::default(), desk.size).unwrap());
    assert_eq!(desk.text(), "● Claude\n  Done.");
    assert_eq!(desk.terminal.screen().cursor_position(), (2, 0));
}
