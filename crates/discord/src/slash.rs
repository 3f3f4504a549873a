//! The commands as Discord lists them after a slash.

use serde_json::{Value, json};

use crate::command::{self, Command, Mistake, Session};
use crate::wire::InteractionData;

/// In English and in Korean.
type Description = [&'static str; 2];

pub(crate) fn definitions() -> Value {
    let voice = || {
        let mut option = entry("voice", ["The voice channel", "음성 채널"], &[]);
        (option["type"], option["channel_types"]) = (7.into(), json!([2]));
        option
    };
    let mut file = entry("file", ["A photo or a file to go with it", "함께 보낼 사진이나 파일"], &[]);
    file["type"] = 11.into();
    let name = |required| text("name", ["The project's name", "프로젝트 이름"], required);
    let directory = text("workdir", ["Its directory, under a configured root", "설정된 루트 아래의 디렉터리"], true);
    let context = text("context", ["What every agent is told about it", "모든 에이전트에게 알려 줄 내용"], false);
    let session = [
        entry(
            "new",
            ["Create a project for this channel", "이 채널의 프로젝트 만들기"],
            &[name(true), directory, context, voice()],
        ),
        entry("use", ["Bind this channel to a project", "이 채널을 프로젝트에 연결"], &[name(true), voice()]),
        entry(
            "attach-voice",
            ["Tie a voice channel to this channel", "음성 채널을 이 채널에 연결"],
            &[name(false), voice()],
        ),
        entry("list", ["List the projects", "프로젝트 목록"], &[]),
        entry("status", ["Show this channel's project", "이 채널의 프로젝트 보기"], &[]),
        entry("reset", ["Start a new conversation", "새 대화 시작"], &[]),
    ];
    json!([
        entry("join", ["Join your voice channel, or reconnect", "음성 채널에 들어가거나 다시 연결"], &[voice()]),
        entry("leave", ["Leave the voice channel", "음성 채널에서 나가기"], &[]),
        entry("ask", ["Send a request", "요청 보내기"], &[text("text", ["The request", "요청"], true), file]),
        entry("say", ["Speak some text", "글을 소리 내어 읽기"], &[text("text", ["The text", "읽을 글"], true)]),
        entry("stop", ["Cancel the work and fall silent", "작업을 취소하고 말 멈추기"], &[]),
        entry("status", ["Show what is running and who is heard", "작업과 음성 상태 보기"], &[]),
        entry("verbose", ["Speak each step of the work", "작업 단계를 소리 내어 알리기"], &[one_of(&["on", "off"])]),
        entry(
            "sensitivity",
            ["How readily a sound counts as speech", "마이크 감도"],
            &[one_of(&["normal", "conservative"])]
        ),
        entry("notify", ["When to send pushes", "푸시 알림을 보낼 때"], &[one_of(&["off", "on", "always"])]),
        entry("latency", ["Show where the time went in spoken turns", "음성 턴의 지연 시간 보기"], &[]),
        entry(
            "route",
            ["Show or change the routing table", "라우팅 표 보기와 바꾸기"],
            &[text("arguments", ["Such as: set reviewer verify", "예: set reviewer verify"], false)]
        ),
        entry("session", ["This channel's project", "이 채널의 프로젝트"], &session),
        entry("help", ["List the commands", "명령 목록"], &[]),
    ])
}

/// A command or a subcommand, which share a type number.
fn entry(name: &str, [english, korean]: Description, options: &[Value]) -> Value {
    let mut entry =
        json!({"type": 1, "name": name, "description": english, "description_localizations": {"ko": korean}});
    if !options.is_empty() {
        entry["options"] = options.into();
    }
    entry
}

fn text(name: &str, description: Description, required: bool) -> Value {
    let mut option = entry(name, description, &[]);
    (option["type"], option["required"]) = (3.into(), required.into());
    option
}

fn one_of(choices: &[&str]) -> Value {
    let mut option = text("mode", ["Leave it out to see the current one", "비워 두면 현재 값을 보여 줍니다"], false);
    option["choices"] = choices.iter().map(|choice| json!({"name": choice, "value": choice})).collect();
    option
}

pub(crate) fn read(data: &InteractionData) -> Result<Command, Mistake> {
    let first = data.options.iter().find(|option| option.name != "file");
    let Some(action) = first.filter(|_| data.name == "session") else {
        return command::read(&data.name, first.and_then(|option| option.value.as_str()).unwrap_or_default().trim());
    };
    let option = |name: &str| {
        let option = action.options.iter().find(|option| option.name == name);
        option.and_then(|option| option.value.as_str()).map(|value| value.trim().to_owned())
    };
    let (name, voice) = (option("name"), option("voice"));
    Ok(Command::Session(match action.name.as_str() {
        "new" => {
            let (name, directory) = name.zip(option("workdir")).ok_or(Mistake::Usage(command::NEW))?;
            Session::New { name, directory, context: option("context"), voice }
        }
        "use" => Session::Use { name: name.ok_or(Mistake::Usage(command::USE))?, voice },
        "attach-voice" => Session::AttachVoice { name, voice },
        other => return command::read("session", other),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every use of an entry, with all of its options filled in.
    fn uses(entry: &Value) -> Vec<Value> {
        assert!(entry["description"].as_str().unwrap().chars().count() <= 100);
        let options = entry["options"].as_array().cloned().unwrap_or_default();
        if options.iter().any(|option| option["type"] == 1) {
            return options.iter().flat_map(uses).map(|one| json!({"name": entry["name"], "options": [one]})).collect();
        }
        assert!(options.is_sorted_by_key(|option| option["required"] != true), "Discord wants required ones first");
        let filled = |option: &Value| json!({"name": option["name"], "value": option["choices"][0]["value"].as_str().unwrap_or("x")});
        vec![json!({"name": entry["name"], "options": options.iter().map(filled).collect::<Vec<_>>()})]
    }

    #[test]
    fn every_command_on_offer_is_understood_and_in_the_manual() {
        for used in definitions().as_array().unwrap().iter().flat_map(uses) {
            let data: InteractionData = serde_json::from_value(used.clone()).unwrap();
            assert!(read(&data).is_ok(), "{used}");
            assert!(include_str!("../../../docs/discord.md").contains(&format!("`{}", data.name)), "{used}");
        }
    }
}
