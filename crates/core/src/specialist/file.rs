//! A specialist as the text of a file.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::front_matter::{is_rule, split};
use super::{Kind, Origin, Specialist};

const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;

/// What a file says, in any format, before it is checked. What it does not say is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fields {
    pub name: String,
    pub description: String,
    pub prompt: String,
    pub model: String,
    pub effort: String,
}

/// Why a file gives no specialist.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unusable {
    Nameless,
    Empty,
}

impl Fields {
    /// Reads Markdown with a YAML head, however broken.
    pub fn of_markdown(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (mut head, body) = split(&text);
        let mut take = |key| head.remove(key).unwrap_or_default();
        Self {
            name: take("name"),
            description: format!("{} {}", take("description"), take("when_to_use")).trim().to_owned(),
            prompt: body.to_owned(),
            model: take("model"),
            effort: take("effort"),
        }
    }

    /// `file_name` serves where the file gives no name. The name and description come out safe to show and say.
    pub fn into_specialist(self, file_name: &str, kind: Kind, origin: Origin) -> Result<Specialist, Unusable> {
        let name = [&self.name, file_name].into_iter().map(slug).find(|name| !name.is_empty());
        let prompt =
            [&self.prompt, &self.description].into_iter().map(|text| text.trim()).find(|text| !text.is_empty());
        let prompt = prompt.ok_or(Unusable::Empty)?.to_owned();
        let description = [&self.description, prompt.lines().next().unwrap_or_default()].map(one_line);
        let own = |value: &str| {
            Some(one_line(value))
                .filter(|value| origin != Origin::Project && !["", "inherit"].contains(&value.as_str()))
        };
        Ok(Specialist {
            name: name.ok_or(Unusable::Nameless)?,
            kind,
            origin,
            description: description.into_iter().find(|text| !text.is_empty()).unwrap_or_default(),
            prompt,
            model: own(&self.model),
            effort: own(&self.effort),
            path: None,
        })
    }
}

/// The draft in an agent's reply, fenced or bare. It is a prompt only: a model does not choose its own route.
pub fn parse_draft(reply: &str) -> Option<Specialist> {
    let lines: Vec<_> = reply.lines().collect();
    let opens_head = |line: &str| ["name:", "description:"].iter().any(|key| line.to_lowercase().starts_with(key));
    let first_key = lines.iter().position(|line| opens_head(line))?;
    let start = first_key - usize::from(first_key > 0 && is_rule(lines[first_key - 1]));
    let fence = |line: &str| line.trim().chars().take_while(|mark| "`~".contains(*mark)).count();
    let opener = lines[..start].iter().rfind(|line| !line.trim().is_empty()).map_or(0, |line| fence(line));
    // The last closing fence, since the prompt may hold fenced examples of its own.
    let closes = |line: &&str| opener >= 3 && fence(line) >= opener && fence(line) == line.trim().len();
    let end = lines[first_key..].iter().rposition(closes).map_or(lines.len(), |end| first_key + end);
    let fields = Fields::of_markdown(&format!("---\n{}", lines[first_key..end].join("\n")));
    if fields.description.is_empty() || fields.prompt.trim().is_empty() {
        return None;
    }
    let name = fields.name.to_lowercase().replace(['/', ':', '.', '_'], " ");
    let fields = Fields { name, description: fields.description, prompt: fields.prompt, ..Fields::default() };
    fields.into_specialist("", Kind::Specialist, Origin::User).ok()
}

/// The specialist in Claude Code's agent format.
pub fn file_text(specialist: &Specialist) -> String {
    let Specialist { name, description, model, effort, prompt, .. } = specialist;
    let head = [("name", Some(name)), ("description", Some(description)), ("model", model.as_ref())];
    let entries = head.into_iter().chain([("effort", effort.as_ref())]);
    let head: String = entries.filter_map(|(key, value)| Some(format!("{key}: {}\n", scalar(value?)))).collect();
    format!("---\n{head}---\n\n{}\n", prompt.trim())
}

/// Bare where YAML would read it back as the same text. A JSON string is a YAML string too.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
        && !["true", "false", "null", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

/// A name that is already one word keeps its case, since other tools know it by that. "UI Designer" is `ui-designer`.
fn slug(name: &str) -> String {
    let name: String = name.nfc().collect();
    let words = name.split(|letter: char| !letter.is_alphanumeric() && !"-_.:/".contains(letter));
    let words = words.map(|word| word.trim_matches(|mark: char| !mark.is_alphanumeric()));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name = if words.len() == 1 { words[0].to_owned() } else { words.join("-").to_lowercase() };
    name.chars().take(LONGEST_NAME).collect()
}

fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").nfc().take(LONGEST_DESCRIPTION).collect()
}

impl fmt::Display for Unusable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Nameless => "it has no name. Give it one in letters or digits",
            Self::Empty => "it has neither a prompt nor a description. Add one",
        })
    }
}

impl std::error::Error for Unusable {}
