//! Language, listening, time limits, pushes, search and progress.

use toml_edit::Value;

use super::Plan;
use super::variables::{Converted, Variable, Variables, numeral, path_value};

const USUAL_MODEL: &str = "ggml-small-q5_1.bin";
const USUAL_WAKE_WORDS: [&str; 3] = ["hermes", "헤르메스", "허미스"];
const USUAL_PROGRESS_URL: &str = "https://api.groq.com/openai/v1";
const USUAL_PROGRESS_MODEL: &str = "llama-3.1-8b-instant";

type Convert = fn(&Variable) -> Converted;

/// Those that are one setting each.
const SIMPLE: [(&[&str], &str, Convert); 9] = [
    (&["AGENT_TASK_TIMEOUT_MS", "HERMES_TASK_TIMEOUT_MS"], "timeouts.task", Variable::seconds),
    (&["AGENT_CHAT_TIMEOUT_MS", "HERMES_CHAT_TIMEOUT_MS"], "timeouts.chat", Variable::seconds),
    (&["AGENT_VERBOSE_PROGRESS", "VERBALCODING_VERBOSE_PROGRESS"], "progress.verbose", |it| it.flag().map(Value::from)),
    (&["BARGE_IN_SENSITIVITY_MODE"], "speech.sensitivity", lower_case),
    (&["TTS_VOLUME"], "speech.volume", |it| it.number().map(numeral)),
    (&["NOTIFY_PROVIDER"], "push.service", |it| match it.value.to_lowercase().as_str() {
        "noop" | "none" | "off" => Err("It means no pushes, which is the default".into()),
        service => Ok(service.into()),
    }),
    (&["NOTIFY_MIN_TASK_MS"], "push.task_after", Variable::seconds),
    (&["NOTIFY_DEBOUNCE_MS"], "push.debounce", Variable::seconds),
    (&["SEARXNG_URL"], "research.searxng_url", |it| Ok((&it.value).into())),
];

/// sayso looks for these under the same names.
const KEYS: [&str; 6] =
    ["NTFY_TOPIC", "PUSHOVER_USER", "PUSHOVER_TOKEN", "TAVILY_API_KEY", "BRAVE_SEARCH_API_KEY", "BRAVE_API_KEY"];

pub fn carry(variables: &mut Variables, is_instance: bool, plan: &mut Plan) {
    language(variables, is_instance, plan);
    listening(variables, plan);
    for (names, key, convert) in SIMPLE {
        if let Some(variable) = variables.take(names) {
            plan.set(&variable, key, convert(&variable));
        }
    }
    for name in KEYS {
        if let Some(key) = variables.take(&[name]) {
            plan.keep_key(&key, name, variables.is_file);
        }
    }
    search_service(variables, plan);
    smart_progress(variables, plan);
}

fn lower_case(variable: &Variable) -> Converted {
    Ok(variable.value.to_lowercase().into())
}

/// `ko` for any way to write Korean, and `en` for English.
pub fn language_code(written: &str) -> Option<&'static str> {
    match written.to_lowercase().split(['-', '_']).next()? {
        "ko" | "kr" | "kor" | "korean" | "한국어" => Some("ko"),
        "en" | "eng" | "english" | "영어" => Some("en"),
        "auto" => Some("auto"),
        _ => None,
    }
}

fn language(variables: &mut Variables, is_instance: bool, plan: &mut Plan) {
    match variables.take(&["WHISPER_CPP_LANGUAGE", "STT_LANGUAGE", "VOICE_LANGUAGE"]) {
        Some(language) => {
            let code = language_code(&language.value).ok_or("sayso has en, ko and auto".to_owned());
            plan.set(&language, "language", code.map(Value::from));
        }
        None if is_instance || plan.setting("language").is_some() => {}
        None => plan.note("No language was set. VerbalCoding then spoke Korean; for that, set language = \"ko\"."),
    }
}

fn listening(variables: &mut Variables, plan: &mut Plan) {
    if let Some(model) = variables.take(&["WHISPER_CPP_MODEL"]) {
        let path = variables.path(&model.value);
        let value = match () {
            () if path.ends_with(USUAL_MODEL) => {
                Err("It is the usual model. sayso picks one by language and machine".into())
            }
            () if !path.is_file() => Err(format!("There is no file {}", path.display())),
            () => Ok(path_value(&path)),
        };
        plan.set(&model, "speech.model", value);
    }
    if let Some(required) = variables.take(&["REQUIRE_WAKE_WORD"]) {
        let own = variables.peek("WAKE_WORDS").filter(|_| required.flag() == Ok(true)).is_some();
        let own = own.then(|| variables.take(&["WAKE_WORDS"])).flatten();
        let words = own.as_ref().map_or(USUAL_WAKE_WORDS.to_vec(), Variable::items);
        let value = required.flag().and_then(|is_on| {
            is_on.then(|| Value::from_iter(words)).ok_or("It means no wake word, which is the default".into())
        });
        plan.set(&required, "speech.wake_words", value.clone());
        if let Some(own) = &own {
            plan.set(own, "speech.wake_words", value.clone());
        }
    }
}

/// VerbalCoding passed over a service that had no key, while here it would be the only one that is asked.
fn search_service(variables: &mut Variables, plan: &mut Plan) {
    let Some(service) = variables.take(&["SEARCH_BACKEND"]) else { return };
    let prefix = service.value.to_uppercase();
    let keys: Vec<_> = KEYS.into_iter().filter(|key| key.starts_with(&prefix)).collect();
    let value = match keys.first().filter(|_| !keys.iter().any(|key| plan.has_key(key))) {
        Some(key) => Err(format!("There is no {key}, so the other services are tried")),
        None => lower_case(&service),
    };
    plan.set(&service, "research.service", value);
}

/// The key alone turned it on.
fn smart_progress(variables: &mut Variables, plan: &mut Plan) {
    let Some(key) = variables.take(&["SMART_PROGRESS_API_KEY"]) else { return };
    if !plan.keep_key(&key, &key.name, variables.is_file) {
        return;
    }
    let given = ["SMART_PROGRESS_BASE_URL", "SMART_PROGRESS_MODEL"].map(|name| variables.take(&[name]));
    let or_usual = |index: usize, usual: &str| Value::from(given[index].as_ref().map_or(usual, |it| &it.value));
    let changes = vec![
        ("progress.url".to_owned(), or_usual(0, USUAL_PROGRESS_URL)),
        ("progress.model".to_owned(), or_usual(1, USUAL_PROGRESS_MODEL)),
    ];
    let sources: Vec<_> = given.iter().flatten().collect();
    for source in if sources.is_empty() { vec![&key] } else { sources } {
        plan.set_together(source, Ok(changes.clone()));
    }
}
