//! The commands, and their `!` forms.

use sayso_core::command::Command as RoomCommand;
use sayso_core::grammar::{RouteCommand, Sensitivity};
use sayso_core::outside::Notify;

use crate::wording::Text;

/// A `voice` is a channel's name, id or mention.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Command {
    Join {
        voice: Option<String>,
    },
    Leave,
    Ask(String),
    Say(String),
    Stop,
    Status,
    ShowVerbose,
    ShowSensitivity,
    /// One of the room's own, and how the channel shows it.
    ForRoom {
        command: RoomCommand,
        shown: String,
    },
    Latency,
    Session(Session),
    Help,
    Ping,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Session {
    New { name: String, directory: String, context: Option<String>, voice: Option<String> },
    Use { name: String, voice: Option<String> },
    AttachVoice { name: Option<String>, voice: Option<String> },
    List,
    Status,
    Reset,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mistake {
    /// It may be another bot's.
    Unknown,
    Usage(&'static str),
}

impl Mistake {
    pub fn text(self) -> (Text, &'static str) {
        match self {
            Self::Unknown => (Text::UnknownCommand, ""),
            Self::Usage(usage) => (Text::Usage, usage),
        }
    }
}

pub(crate) const NEW: &str = "session new NAME WORKDIR [CONTEXT] [--voice CHANNEL]";
pub(crate) const USE: &str = "session use NAME [--voice CHANNEL]";
const ATTACH: &str = "session attach-voice [NAME] [--voice CHANNEL]";
const SESSION: &str = "session new|use|attach-voice|list|status|reset";

/// `None` if the message is not meant as a command, as with "!!!" or "! that worked".
pub(crate) fn in_message(text: &str) -> Option<Result<Command, Mistake>> {
    let line = text.strip_prefix('!').filter(|line| line.starts_with(|first: char| first.is_ascii_alphabetic()))?;
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    Some(read(&name.to_lowercase(), rest.trim()))
}

/// A command by its name and all that follows it.
pub(crate) fn read(name: &str, rest: &str) -> Result<Command, Mistake> {
    let given = Some(rest.to_owned()).filter(|rest| !rest.is_empty());
    Ok(match name {
        "join" => Command::Join { voice: given.map(|voice| voice.trim_matches(QUOTES).to_owned()) },
        "leave" => Command::Leave,
        "ask" => Command::Ask(given.ok_or(Mistake::Usage("ask TEXT"))?),
        "say" | "voice-test" => Command::Say(given.ok_or(Mistake::Usage("say TEXT"))?),
        "stop" => Command::Stop,
        "status" => Command::Status,
        "verbose" if rest.is_empty() => Command::ShowVerbose,
        "verbose" => setting("verbose [on|off]", rest, |value| switch(value).map(RoomCommand::Verbose))?,
        "sensitivity" if rest.is_empty() => Command::ShowSensitivity,
        "sensitivity" => setting("sensitivity [normal|conservative]", rest, sensitivity)?,
        "notify" => setting("notify [off|on|always]", rest, notify)?,
        "smart-progress" | "smart_progress" => setting("smart-progress [on|off]", rest, smart_progress)?,
        "latency" | "metrics" => Command::Latency,
        "route" => for_room(RoomCommand::Route(RouteCommand::typed(rest)), name, rest),
        "session" | "project-session" => Command::Session(session(rest)?),
        "reset-session" => Command::Session(Session::Reset),
        "help" => Command::Help,
        "ping" => Command::Ping,
        _ => return Err(Mistake::Unknown),
    })
}

/// `usage` begins with the setting's name. `command` knows its values, and is given "" for none.
fn setting(usage: &'static str, rest: &str, command: fn(&str) -> Option<RoomCommand>) -> Result<Command, Mistake> {
    let value = rest.to_lowercase();
    let value = match value.as_str() {
        "true" | "1" | "auto" | "켜" => "on",
        "false" | "0" | "꺼" => "off",
        "항상" => "always",
        "보통" => "normal",
        "low" | "보수" => "conservative",
        other => other,
    };
    let name = usage.split(' ').next().unwrap_or_default();
    command(value).map(|command| for_room(command, name, value)).ok_or(Mistake::Usage(usage))
}

fn for_room(command: RoomCommand, name: &str, rest: &str) -> Command {
    Command::ForRoom { command, shown: format!("/{name} {rest}").trim_end().to_owned() }
}

fn switch(value: &str) -> Option<bool> {
    ["on", "off"].contains(&value).then_some(value == "on")
}

fn sensitivity(value: &str) -> Option<RoomCommand> {
    Some(RoomCommand::SetSensitivity(match value {
        "normal" => Sensitivity::Normal,
        "conservative" => Sensitivity::Conservative,
        _ => return None,
    }))
}

fn notify(value: &str) -> Option<RoomCommand> {
    Some(RoomCommand::Notify(match value {
        "" => None,
        "off" => Some(Notify::Off),
        "on" => Some(Notify::On),
        "always" => Some(Notify::Always),
        _ => return None,
    }))
}

fn smart_progress(value: &str) -> Option<RoomCommand> {
    Some(RoomCommand::SmartProgress(if value.is_empty() { None } else { Some(switch(value)?) }))
}

fn session(rest: &str) -> Result<Session, Mistake> {
    let mut words = words(rest);
    let voice = take_voice(&mut words)?;
    let action = words.first().map(|action| action.to_lowercase()).unwrap_or_default();
    let arguments = words.get(1..).unwrap_or_default();
    let joined = |words: &[String]| Some(words.join(" ")).filter(|text| !text.is_empty());
    Ok(match (action.as_str(), arguments) {
        ("new" | "create", [name, directory, context @ ..]) => {
            Session::New { name: name.clone(), directory: directory.clone(), context: joined(context), voice }
        }
        ("new" | "create", _) => return Err(Mistake::Usage(NEW)),
        ("use" | "bind", name) => Session::Use { name: joined(name).ok_or(Mistake::Usage(USE))?, voice },
        ("attach-voice" | "voice", name) => Session::AttachVoice { name: joined(name), voice },
        ("list", []) => Session::List,
        ("" | "status", []) => Session::Status,
        ("reset", []) => Session::Reset,
        _ => return Err(Mistake::Usage(SESSION)),
    })
}

fn take_voice(words: &mut Vec<String>) -> Result<Option<String>, Mistake> {
    // A phone turns two hyphens into a dash.
    let is_flag = |word: &str| {
        let name = word.strip_prefix("--").or(word.strip_prefix(['—', '–']));
        name.is_some_and(|name| ["voice", "voice-channel", "vc"].contains(&name))
    };
    let Some(at) = words.iter().position(|word| word.split('=').next().is_some_and(is_flag)) else { return Ok(None) };
    match words.remove(at).split_once('=') {
        Some((_, channel)) => Ok(Some(channel.to_owned())),
        None if at < words.len() => Ok(Some(words.remove(at))),
        None => Err(Mistake::Usage(ATTACH)),
    }
}

/// A phone curls them.
const QUOTES: [char; 6] = ['"', '“', '”', '\'', '‘', '’'];

/// Quotes keep words together. One inside a word, as in "it's", is an ordinary character.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut closing) = (Vec::new(), String::new(), None::<&[char]>);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let ends_word = characters.peek().is_none_or(|next| next.is_whitespace());
        match closing {
            Some(quotes) if quotes.contains(&character) && ends_word => closing = None,
            None if character.is_whitespace() => words.push(std::mem::take(&mut word)),
            None if QUOTES.contains(&character) && (word.is_empty() || word.ends_with('=')) => {
                closing = QUOTES.chunks(3).find(|kind| kind.contains(&character));
            }
            _ => word.push(character),
        }
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(text: &str) -> Result<Command, Mistake> {
        in_message(text).unwrap()
    }

    #[test]
    fn a_new_session_is_read_however_a_phone_writes_it() {
        let expected = Command::Session(Session::New {
            name: "shop".into(),
            directory: "~/my code".into(),
            context: Some("it's the store".into()),
            voice: Some("War Room".into()),
        });
        for text in [
            "!session new shop \"~/my code\" it's the store --voice \"War Room\"",
            "!Session create shop “~/my code” —voice “War Room” ‘it's the store’",
            "!project-session new --vc='War Room' shop  '~/my code'\nit's the store",
        ] {
            assert_eq!(command(text).as_ref(), Ok(&expected), "{text}");
        }
    }

    #[test]
    fn settings_take_their_usual_spellings() {
        let set = RouteCommand::Set { name: "reviewer".into(), phase: "verify".into(), project: false };
        for (text, shown, meant) in [
            ("!verbose 켜", "/verbose on", RoomCommand::Verbose(true)),
            ("!sensitivity low", "/sensitivity conservative", RoomCommand::SetSensitivity(Sensitivity::Conservative)),
            ("!notify ALWAYS", "/notify always", RoomCommand::Notify(Some(Notify::Always))),
            ("!notify", "/notify", RoomCommand::Notify(None)),
            ("!smart_progress 0", "/smart-progress off", RoomCommand::SmartProgress(Some(false))),
            ("!route set reviewer verify", "/route set reviewer verify", RoomCommand::Route(set)),
        ] {
            assert_eq!(command(text), Ok(Command::ForRoom { command: meant, shown: shown.to_owned() }));
        }
        assert_eq!(command("!verbose"), Ok(Command::ShowVerbose));
        assert_eq!(command("!session"), Ok(Command::Session(Session::Status)));
    }

    #[test]
    fn a_mistake_gets_the_usage_and_an_exclamation_is_no_command() {
        for text in ["!ask", "!verbose loud", "!session new shop", "!session use", "!session x", "!session voice --vc"]
        {
            assert!(matches!(command(text), Err(Mistake::Usage(_))), "{text}");
        }
        assert_eq!(command("!play jazz"), Err(Mistake::Unknown));
        assert!(["!!!", "! good", "!", "stop!"].into_iter().all(|text| in_message(text).is_none()));
    }
}
