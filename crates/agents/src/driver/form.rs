//! An MCP server's request for input, as questions to the user.

use sayso_core::agent::Inquiry;
use serde_json::{Map, Value, json};

use super::{items, some_text, text};

const YES: &str = "Yes";
const NO: &str = "No";
/// An answer is spoken, shown and stored, so these are never asked for.
const SECRET_WORDS: [&str; 7] = ["password", "passphrase", "secret", "token", "api key", "apikey", "credential"];

pub(super) struct Form {
    /// Each field's name and schema. With none, the server only wants a yes or a no.
    fields: Vec<(String, Value)>,
    pub inquiries: Vec<Inquiry>,
}

impl Form {
    /// `None` if it cannot be answered aloud. With a `url`, the user is to do something on that page.
    pub fn new(server: &str, message: &str, schema: &Value, url: Option<&str>) -> Option<Self> {
        let fields: Vec<_> = schema["properties"].as_object().cloned().unwrap_or_default().into_iter().collect();
        if fields.iter().any(|(name, field)| is_secret(name, field)) {
            return None;
        }
        let opening = format!("{server}: {message}");
        let mut inquiries: Vec<_> = fields.iter().map(|(name, field)| inquiry(name, field)).collect();
        match inquiries.first_mut() {
            Some(first) => first.question = format!("{opening} {}", first.question),
            None => {
                let (options, detail) = (vec![YES.into(), NO.into()], url.map(str::to_owned));
                inquiries.push(Inquiry { question: opening, options, several: false, detail });
            }
        }
        Some(Self { fields, inquiries })
    }

    /// An answer that does not fit its field is never guessed at: the whole form is cancelled.
    pub fn response(&self, answers: &[String]) -> Value {
        let content =
            self.fields.iter().zip(answers).map(|((name, field), answer)| Some((name.clone(), fit(field, answer)?)));
        match content.collect::<Option<Map<_, _>>>().filter(|_| answers.len() == self.inquiries.len()) {
            Some(content) if !self.fields.is_empty() || answers[0] == YES => {
                json!({"action": "accept", "content": content})
            }
            Some(_) => declined(),
            None => json!({"action": "cancel"}),
        }
    }
}

pub(super) fn declined() -> Value {
    json!({"action": "decline"})
}

fn is_secret(name: &str, field: &Value) -> bool {
    let words = format!("{name} {} {}", text(&field["title"]), text(&field["format"]));
    let words = words.to_lowercase().replace(['_', '-'], " ");
    field["type"] == "string" && choices(field).is_empty() && SECRET_WORDS.iter().any(|word| words.contains(word))
}

fn inquiry(name: &str, field: &Value) -> Inquiry {
    Inquiry {
        question: format!("{}?", field["title"].as_str().unwrap_or(name).trim_end_matches('?')),
        options: choices(field).into_iter().map(|(label, _)| label).collect(),
        several: field["type"] == "array",
        detail: some_text(&field["description"]),
    }
}

/// Each label with its value.
fn choices(field: &Value) -> Vec<(String, Value)> {
    if field["type"] == "boolean" {
        return vec![(YES.into(), true.into()), (NO.into(), false.into())];
    }
    let field = field.get("items").unwrap_or(field);
    let plain = items(&field["enum"]).iter().enumerate().map(|(at, value)| (&field["enumNames"][at], value));
    let titled = items(&field["oneOf"]).iter().chain(items(&field["anyOf"])).map(|it| (&it["title"], &it["const"]));
    plain
        .chain(titled)
        .map(|(title, value)| (title.as_str().unwrap_or(text(value)).to_owned(), value.clone()))
        .collect()
}

fn fit(field: &Value, answer: &str) -> Option<Value> {
    let (choices, bare) = (choices(field), answer.trim().trim_end_matches('.'));
    let chosen = |words: &str| {
        choices.iter().find(|(label, _)| label.eq_ignore_ascii_case(words.trim())).map(|(_, value)| value.clone())
    };
    match text(&field["type"]) {
        "array" => chosen(answer).map(|one| json!([one])).or_else(|| {
            bare.split(',')
                .flat_map(|part| part.split(" and "))
                .filter(|it| !it.trim().is_empty())
                .map(chosen)
                .collect()
        }),
        _ if !choices.is_empty() => chosen(answer).or_else(|| chosen(bare)),
        "integer" => bare.parse::<i64>().ok().map(Value::from),
        "number" => bare.parse::<f64>().ok().map(Value::from),
        _ => Some(answer.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respond(properties: Value, answers: &[&str]) -> Value {
        let form = Form::new("shop", "Order?", &json!({"properties": properties}), None).unwrap();
        form.response(&answers.iter().map(|&it| it.to_owned()).collect::<Vec<_>>())
    }

    #[test]
    fn answers_take_the_types_of_their_fields() {
        let fields = json!({
            "size": {"type": "string", "oneOf": [{"const": "s", "title": "Small"}]},
            "extras": {"type": "array", "items": {"enum": ["ice", "mint", "lime"]}},
            "count": {"type": "integer"},
            "gift": {"type": "boolean"},
        });
        let content = json!({"size": "s", "extras": ["ice", "lime"], "count": 3, "gift": false});
        assert_eq!(respond(fields.clone(), &["Small", "Ice and lime.", "3.", "No"])["content"], content);
        assert_eq!(respond(fields.clone(), &["Small", "ice", "3", "not sure"])["action"], "cancel");
        assert_eq!(respond(fields, &["Small"])["action"], "cancel");
    }

    #[test]
    fn a_bare_question_is_accepted_only_by_a_yes() {
        let actions =
            [&["Yes"][..], &["No"], &["yes but not there"], &[]].map(|it| respond(json!({}), it)["action"].clone());
        assert_eq!(actions, ["accept", "decline", "decline", "cancel"]);
    }

    #[test]
    fn a_secret_is_never_asked_for() {
        let schema = json!({"properties": {"api_key": {"type": "string"}}});
        assert!(Form::new("shop", "Sign in", &schema, None).is_none());
    }
}
