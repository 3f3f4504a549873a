//! The text of a research turn: search results on their way to the agent, and points and sources on their way back.

use std::ops::Range;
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

static SOURCES_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)^[#*_ ]*(?:sources?(?: used)?|references|further reading|links|출처|참고 ?자료)[*_ ]*(?::|\r?$)")
});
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

/// The first three items of the list that holds the findings. Remarks on the search may come before it, and caveats or
/// links after it, so it is the one with the most words in such items. With no list, all of it.
pub(crate) fn points(answer: &str) -> Vec<&str> {
    let text = |item: Range<usize>| answer[item].trim().split_once(' ').map(|(_, point)| point);
    let words = |point: &&str| ADDRESS.replace_all(point, "").matches(char::is_alphanumeric).count();
    let lists = lists(answer).into_iter().map(|items| items.into_iter().filter_map(text).take(POINTS).collect());
    let weighed = lists.map(|points: Vec<_>| {
        let worded: Vec<_> = points.iter().map(words).filter(|count| *count > 0).collect();
        ((worded.len(), worded.iter().sum::<usize>()), points)
    });
    weighed.filter(|((items, _), _)| *items > 0).max().map_or_else(|| vec![answer], |(_, points)| points)
}

/// The items of each outermost list. Where numbering goes on after a paragraph, that belongs to the item before it.
fn lists(answer: &str) -> Vec<Vec<Range<usize>>> {
    let (mut lists, mut depth): (Vec<Vec<Range<usize>>>, _) = (Vec::new(), 0);
    let mut is_headed = false;
    for (event, range) in Parser::new(answer).into_offset_iter() {
        match (&event, depth) {
            (Event::Start(Tag::List(first)), 0) => {
                let last_item = lists.last_mut().and_then(|items| items.last_mut());
                let before = last_item.filter(|_| first.is_some_and(|number| number > 1));
                is_headed = before.map(|item| item.end = range.start).is_some();
                lists.extend((!is_headed).then(Vec::new));
            }
            (Event::Start(Tag::Item), 1) => lists.last_mut().into_iter().for_each(|items| items.push(range.clone())),
            (Event::Start(Tag::Paragraph), 0) if std::mem::take(&mut is_headed) => {
                lists.last_mut().and_then(|items| items.last_mut()).into_iter().for_each(|item| item.end = range.end);
            }
            _ => {}
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
    }
    lists
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_findings_are_told_from_the_lists_around_them() {
        let findings = "- A is so.\n- B is so.\n- C is so.\n\n";
        for reply in [
            format!("{findings}Caveats:\n- The results were thin, and none of them was recent."),
            format!("I searched for:\n- passkeys and their support in browsers\n\nFound:\n{findings}"),
            format!("{findings}See:\n- [FIDO](https://a.example)\n- [W3C](https://b.example)\n- https://c.example"),
            format!("{findings}**Sources used:**\n1. The FIDO Alliance\n2. The W3C\n3. Somebody's blog"),
        ] {
            assert_eq!(points(without_sources(&reply)), ["A is so.", "B is so.", "C is so."], "{reply}");
        }
    }

    #[test]
    fn a_numbered_heading_keeps_its_paragraph() {
        let reply = "1. **A**\n\nIt is so.\n\n2. **B**\n\nSo is it.\n\n3. **C**\n\nAnd it.\n\nAsk me for more.";
        assert_eq!(points(reply), ["**A**\n\nIt is so.", "**B**\n\nSo is it.", "**C**\n\nAnd it."]);
    }
}
