//! The YAML at the head of a Markdown file, which in real files is often not quite YAML.

use std::collections::BTreeMap;

use yaml_rust2::parser::{Event, Parser};

/// The keys that agent and skill files are known to have. In broken YAML, only these end the value before them,
/// since descriptions hold example dialogues with lines such as `user: ...`.
const KEYS: &str = "name description when_to_use tools disallowedtools allowed-tools model effort color mode kind \
    permission permissions permissionmode maxturns max_turns skills hooks mcpservers isolation temperature license \
    compatibility metadata argument-hint disable-model-invocation user-invocable emoji vibe version author memory \
    disable category tags";

/// The text values at the top level, by lowercase key, and the body. A file without a head is all body.
pub(super) fn split(text: &str) -> (BTreeMap<String, String>, &str) {
    let text = text.trim_start_matches(|mark: char| mark.is_whitespace() || mark == '\u{feff}');
    let mut lines = text.split_inclusive('\n');
    let Some(start) = lines.next().filter(|line| is_rule(line)).map(str::len) else { return (BTreeMap::new(), text) };
    let head = |end: usize| {
        // Text pasted from a web page has these, and YAML takes them for letters.
        let head = text[start..end].replace('\u{a0}', " ");
        strictly(&head).unwrap_or_else(|| line_by_line(&head))
    };
    let mut at = start;
    let mut first_blank = None;
    for line in lines {
        if is_rule(line) {
            return (head(at), &text[at + line.len()..]);
        }
        first_blank = first_blank.or(line.trim().is_empty().then_some(at));
        at += line.len();
    }
    let end = first_blank.unwrap_or(at);
    (head(end), &text[end..])
}

pub(super) fn is_rule(line: &str) -> bool {
    line.trim_end() == "---"
}

/// Reads events and builds no tree, so aliases are never expanded and nesting costs no stack.
fn strictly(head: &str) -> Option<BTreeMap<String, String>> {
    let mut parser = Parser::new_from_str(head);
    let (mut values, mut key, mut depth) = (BTreeMap::new(), None::<String>, 0);
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(values),
            Event::Scalar(..) | Event::SequenceStart(..) if depth == 0 => return None,
            Event::MappingStart(..) | Event::SequenceStart(..) => (depth, key) = (depth + 1, None),
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Alias(_) => key = None,
            Event::Scalar(text, ..) if depth == 1 => match key.take() {
                Some(key) if !["~", "null"].contains(&text.as_str()) => drop(values.entry(key).or_insert(text)),
                Some(_) => {}
                None => key = Some(text.to_lowercase()),
            },
            _ => {}
        }
    }
}

fn line_by_line(head: &str) -> BTreeMap<String, String> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = head.lines().find(|line| !line.trim().is_empty()).map_or(0, indent);
    let mut entries: Vec<(String, String)> = Vec::new();
    for line in head.lines().filter(|line| !line.starts_with('#')) {
        let entry = line.split_once(':').map(|(key, value)| (key.trim().to_lowercase(), value.to_owned()));
        match entry.filter(|(key, _)| indent(line) <= margin && KEYS.split(' ').any(|known| known == key)) {
            Some(entry) => entries.push(entry),
            None => {
                if let Some((_, value)) = entries.last_mut() {
                    value.extend(["\n", line]);
                }
            }
        }
    }
    let alone = |value: &str| strictly(&format!("value: {value}")).filter(|read| read.len() == 1)?.remove("value");
    let as_written = |value: &str| value.trim().trim_matches(['"', '\'']).replace("\\n", "\n");
    entries.into_iter().rev().map(|(key, value)| (key, alone(&value).unwrap_or_else(|| as_written(&value)))).collect()
}
