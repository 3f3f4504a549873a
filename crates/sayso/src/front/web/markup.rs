//! An agent's Markdown as a flat list of elements and text, from which the page builds nodes. No HTML is ever made.

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag};
use reqwest::Url;
use sayso_core::plan;
use serde::Serialize;

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Piece {
    Text(String),
    /// A kind of element, with a link's address, a code block's language, a list's start or a cell's alignment.
    Open(&'static str, String),
    Close,
}

/// A plan's own notation is left out, since the plan has an event of its own.
pub fn of_reply(reply: &str) -> Vec<Piece> {
    if plan::parse(reply).is_some() { read(&plan::without_blocks(reply)) } else { read(reply) }
}

fn read(markdown: &str) -> Vec<Piece> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let (mut pieces, mut table) = (Vec::new(), Table::default());
    let plain = |kind| Piece::Open(kind, String::new());
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(tag) => pieces.push(open(tag, &mut table)),
            Event::End(_) => pieces.push(Piece::Close),
            Event::Code(code) => pieces.extend([plain("code"), Piece::Text(code.into_string()), Piece::Close]),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => match pieces.last_mut() {
                Some(Piece::Text(earlier)) => earlier.push_str(&text),
                _ => pieces.push(Piece::Text(text.into_string())),
            },
            Event::SoftBreak | Event::HardBreak => pieces.extend([plain("br"), Piece::Close]),
            Event::Rule => pieces.extend([plain("hr"), Piece::Close]),
            Event::TaskListMarker(done) => pieces.push(Piece::Text(if done { "☑ " } else { "☐ " }.into())),
            _ => {}
        }
    }
    pieces
}

#[derive(Default)]
struct Table {
    columns: Vec<Alignment>,
    column: usize,
    in_head: bool,
}

fn open(tag: Tag, table: &mut Table) -> Piece {
    let (kind, detail) = match tag {
        Tag::Paragraph => ("p", String::new()),
        Tag::Heading { .. } => ("heading", String::new()),
        Tag::BlockQuote(_) => ("blockquote", String::new()),
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
            ("codeblock", info.split([' ', ',', ':']).next().unwrap_or_default().to_lowercase())
        }
        Tag::CodeBlock(CodeBlockKind::Indented) | Tag::HtmlBlock => ("codeblock", String::new()),
        Tag::List(Some(start)) => ("ol", start.to_string()),
        Tag::List(None) => ("ul", String::new()),
        Tag::Item => ("li", String::new()),
        Tag::Emphasis => ("em", String::new()),
        Tag::Strong => ("strong", String::new()),
        Tag::Strikethrough => ("s", String::new()),
        // An image would be fetched with nobody's consent, so it becomes a link.
        Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. } => match Url::parse(&dest_url) {
            Ok(url) if ["http", "https"].contains(&url.scheme()) && link_type != LinkType::Email => ("a", url.into()),
            _ => ("span", String::new()),
        },
        Tag::Table(columns) => {
            table.columns = columns;
            ("table", String::new())
        }
        Tag::TableHead | Tag::TableRow => {
            (table.column, table.in_head) = (0, tag == Tag::TableHead);
            ("tr", String::new())
        }
        Tag::TableCell => {
            let alignment = match table.columns.get(table.column) {
                Some(Alignment::Right) => "right",
                Some(Alignment::Center) => "center",
                _ => "",
            };
            table.column += 1;
            (if table.in_head { "th" } else { "td" }, alignment.to_owned())
        }
        _ => ("span", String::new()),
    };
    Piece::Open(kind, detail)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    fn markup(markdown: &str) -> Value {
        serde_json::to_value(super::of_reply(markdown)).unwrap()
    }

    #[test]
    fn html_stays_text_and_only_web_links_stay_links() {
        assert_eq!(markup("a <b onclick=x>c"), json!([["p", ""], "a <b onclick=x>c", null]));
        for target in ["javascript:alert(1)", "JaVaScRiPt:alert(1)", "data:text/html,x", "/socket", "//evil.example"] {
            assert_eq!(markup(&format!("[a]({target})")), json!([["p", ""], ["span", ""], "a", null, null]));
        }
        let image = markup("![a](https://example.com/a.png)");
        assert_eq!(image, json!([["p", ""], ["a", "https://example.com/a.png"], "a", null, null]));
    }

    #[test]
    fn a_code_block_keeps_its_language_and_a_plan_loses_its_notation() {
        assert_eq!(markup("```Rust,ignore\nlet a;\n```"), json!([["codeblock", "rust"], "let a;\n", null]));
        assert_eq!(markup("Here.\n\nPLAN_BEGIN\n1. One\nPLAN_END"), json!([["p", ""], "Here.", null]));
    }
}
