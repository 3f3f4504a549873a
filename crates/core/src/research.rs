//! The text of a research turn: search results on their way to the agent, and points and sources on their way back.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex_lite::Regex;

use crate::event::Link;
use crate::memory::clip;
use crate::outside::Hit;
use crate::pattern::pattern;

pub const MAX_SOURCES: usize = 5;
const POINTS: usize = 3;
const URL_BYTES: usize = 1_000;
const TITLE_BYTES: usize = 200;
const EXCERPT_BYTES: usize = 1_200;

static SOURCES_HEADING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?im)^[#*_ ]*(?:sources?|references|출처|참고 ?자료)[*_ ]*(?::|\r?$)"));
/// An address, with the text of the Markdown link that it may be in. It may hold balanced parentheses.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:\[([^\]\n]*)\]\(<?)?(https?://(?:[^\s<>()\[\]"`]|\([^\s<>()]*\))+)"#));

/// The first few results that lead to different web pages, cut to size.
pub fn usable(hits: impl IntoIterator<Item = Hit>) -> Vec<Hit> {
    let mut kept: Vec<Hit> = Vec::new();
    for Hit { title, url, excerpt } in hits {
        if is_web_page(&url) && kept.len() < MAX_SOURCES && kept.iter().all(|hit| hit.url != url) {
            let title = Some(one_line(&title, TITLE_BYTES)).filter(|title| !title.is_empty());
            let title = title.unwrap_or_else(|| one_line(&url, TITLE_BYTES));
            kept.push(Hit { title, url, excerpt: one_line(&excerpt, EXCERPT_BYTES) });
        }
    }
    kept
}

fn is_web_page(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"));
    rest.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        && url.len() <= URL_BYTES
        && !url.contains(|it: char| it.is_whitespace() || it.is_control() || "<>\"".contains(it))
}

fn one_line(text: &str, bytes: usize) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
    clip(&words.collect::<Vec<_>>().join(" "), bytes)
}

/// One JSON object a line, so that no result can end the block that holds it. Agents attach the file that `@path`
/// names, so that sign is escaped too.
pub(crate) fn as_data(hits: &[Hit]) -> String {
    let lines: Vec<_> = hits.iter().filter_map(|hit| serde_json::to_string(hit).ok()).collect();
    lines.join("\n").replace('@', "\\u0040")
}

pub(crate) fn links(hits: &[Hit]) -> Vec<Link> {
    hits.iter().map(|hit| Link { title: hit.title.clone(), url: hit.url.clone() }).collect()
}

/// The pages that a reply names.
pub(crate) fn cited(reply: &str) -> Vec<Hit> {
    usable(ADDRESS.captures_iter(reply).map(|found| Hit {
        title: found.get(1).map_or("", |title| title.as_str()).to_owned(),
        url: found[2].trim_end_matches(['.', ',', ';', ':', '*', '!', '?']).to_owned(),
        excerpt: String::new(),
    }))
}

pub(crate) fn without_sources(reply: &str) -> &str {
    let before = SOURCES_HEADING.find_iter(reply).last().map(|heading| reply[..heading.start()].trim_end());
    before.filter(|before| !before.is_empty()).unwrap_or(reply)
}

/// The first three items of the last list, since remarks on the search may come before it. With no list, all of it.
pub(crate) fn points(answer: &str) -> Vec<&str> {
    let (mut items, mut depth) = (Vec::new(), 0);
    for (event, range) in Parser::new(answer).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                match (tag, depth) {
                    (Tag::List(_), 0) => items.clear(),
                    (Tag::Item, 1) => items.extend(answer[range].trim().split_once(' ').map(|(_, point)| point)),
                    _ => {}
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    items.truncate(POINTS);
    if items.is_empty() { vec![answer] } else { items }
}
