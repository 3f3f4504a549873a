//! How the events that need no memory look in Discord.

use sayso_core::event::{ChangedFile, Choice, Event, QuestionKind, ToolState};
use sayso_core::language::Language;
use sayso_core::team::{Entry, EntryKind};

use crate::markup::{aside, block, brief, plain};
use crate::rest::{Button, Post, Style};
use crate::wording::Text;

const MAX_STEP: usize = 100;
const MAX_FILES: usize = 20;

pub(super) enum Shown {
    Message(Post),
    /// A line of the progress message, which a later one with the same key replaces.
    Step(Option<String>, String),
}

pub(super) fn show(event: &Event, language: Language) -> Option<Shown> {
    Some(match event {
        Event::Answer { text, .. } => Shown::Message(Post { file_name: Some("answer.md"), ..Post::of(text.clone()) }),
        Event::Error { message } => {
            Shown::Message(Post::of(Text::Failed.with(language, &[("cause", &plain(message))])))
        }
        // Tables line up only in a block.
        Event::Note { text } if text.contains('\n') => Shown::Message(Post::silent(block("", text))),
        Event::Note { text } => Shown::Message(Post::silent(aside(text))),
        Event::Plan { steps } if !steps.is_empty() => {
            let steps = (1..).zip(steps).map(|(number, step)| format!("\n{number}. {step}"));
            Shown::Message(Post::of(Text::Plan.with(language, &[]) + &steps.collect::<String>()))
        }
        Event::Sources { sources } if !sources.is_empty() => {
            let links = sources.iter().map(|link| format!("\n- {} <{}>", brief(&link.title, MAX_STEP), link.url));
            Shown::Message(Post::silent(Text::Sources.with(language, &[]) + &links.collect::<String>()))
        }
        Event::Diff { patch, files } => {
            let mut lines: Vec<_> = files.iter().take(MAX_FILES).map(changed_file).collect();
            lines.extend((files.len() > MAX_FILES).then(|| "…".to_owned()));
            lines.extend((!patch.is_empty()).then(|| block("diff", patch)));
            Shown::Message(Post { file_name: Some("changes.md"), ..Post::silent(lines.join("\n")) })
        }
        // What the user would want to weigh in on is posted whole.
        Event::Board(Entry { kind: kind @ (EntryKind::Design | EntryKind::Fail), content, .. }) => {
            let heading = if *kind == EntryKind::Design { Text::Design } else { Text::Fail };
            Shown::Message(Post {
                file_name: Some("board.md"),
                ..Post::silent(format!("{}\n{content}", heading.with(language, &[])))
            })
        }
        Event::Board(Entry { from, kind, content, .. }) => step(&format!("{from} · {kind}: {content}")),
        Event::Tool { agent, id, summary, status } => {
            let mark = match status {
                ToolState::Started => "▸",
                ToolState::Done => "✓",
                ToolState::Failed => "✗",
            };
            Shown::Step(Some(format!("{agent} {id}")), format!("{mark} {}", brief(summary, MAX_STEP)))
        }
        Event::Route { specialist, phase, model, effort, .. } => {
            let parts: Vec<_> = [specialist, phase, model, effort].into_iter().flatten().map(String::as_str).collect();
            step(&parts.join(" · "))
        }
        _ => return None,
    })
}

pub(super) fn step(text: &str) -> Shown {
    Shown::Step(None, format!("-# {}", brief(text, MAX_STEP)))
}

fn changed_file(file: &ChangedFile) -> String {
    let from = file.from.as_ref().map(|from| format!("{from} → ")).unwrap_or_default();
    aside(&format!("{from}{} +{} −{}", file.path, file.added, file.removed))
}

pub(super) fn question(kind: QuestionKind, text: &str, detail: Option<&str>, options: &[Choice]) -> Post {
    let mut text = format!("❓ {}", plain(text));
    if let Some(detail) = detail {
        let is_diff = detail.lines().any(|line| line.starts_with("@@") || line.starts_with("--- "));
        text = format!("{text}\n{}", block(if is_diff { "diff" } else { "" }, detail));
    }
    let button = |option: &Choice| {
        let style = match option.id.as_str() {
            "confirm" if kind == QuestionKind::Permission => Style::Danger,
            "yes" | "approve" | "keep" => Style::Go,
            _ => Style::Plain,
        };
        Button { label: option.label.clone(), style }
    };
    Post { buttons: options.iter().map(button).collect(), file_name: Some("question.md"), ..Post::of(text) }
}
