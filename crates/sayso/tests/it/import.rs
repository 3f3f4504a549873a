//! `sayso import`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has, eventually};

const EVERY_VARIABLE: &str = include_str!("../every_variable.env");

/// Writes a file in VerbalCoding's folder, and returns its path.
fn old(desk: &Desk, name: &str, content: impl AsRef<[u8]>) -> String {
    let path = desk.root.join("old").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path.display().to_string()
}

fn import(desk: &Desk, name: &str, content: impl AsRef<[u8]>) -> String {
    desk.output(&["import", &old(desk, name, content)])
}

fn saved(desk: &Desk, name: &str) -> Value {
    toml_edit::de::from_str(&fs::read_to_string(desk.home.join(name)).unwrap_or_default()).unwrap()
}

fn not_carried(report: &str) -> &str {
    report.split_once("Not carried:\n").map_or("", |(_, rest)| rest.split("\n\n").next().unwrap())
}

#[test]
fn every_variable_is_carried_or_listed_with_a_reason() {
    let desk = Desk::bare();
    for file in [
        "work/file",
        "mine/ear.bin",
        "mine/me.wav",
        "mine/mlx/bin/mlx_audio.tts.generate",
        "mine/omni/bin/omnivoice-infer",
    ] {
        old(&desk, file, "");
    }
    old(&desk, "mine/me.txt", "My words.\n");
    let report = import(&desk, ".env", EVERY_VARIABLE);
    for name in EVERY_VARIABLE.lines().filter_map(|line| Some(line.split_once('=')?.0)) {
        let rows = report.lines().filter(|row| row.split("  ").nth(1) == Some(name)).count();
        assert_eq!(rows, 1, "{name} in {report}");
    }
    assert!(!report.contains("not one of VerbalCoding's") && !report.contains("hush-"), "{report}");
    let (settings, keys) = (saved(&desk, "config.toml"), saved(&desk, "credentials.toml"));
    assert!(!settings.to_string().contains("hush-"));
    assert_eq!(keys.as_object().unwrap().len(), 8, "{keys}");
    let text = fs::read_to_string(desk.home.join("config.toml")).unwrap().replace(desk.root.to_str().unwrap(), "");
    let report = report.replace(desk.root.to_str().unwrap(), "");
    insta::assert_snapshot!("every_variable", format!("{text}\n{}", not_carried(&report)));
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = "AGENT_BACKEND=claude-code\nVOICE_LANGUAGE=ko\nAUTO_JOIN_VOICE_CHANNELS=개발 방\nDISCORD_TOKEN=a.b\n";
    let saved_by_hand = "\u{feff}export AGENT_BACKEND=\"claude-code\"  # or codex\r\n\r\n# mine\r\nVOICE_LANGUAGE = 'ko' \
        # ko | en\r\n  AUTO_JOIN_VOICE_CHANNELS=개발 방 # team\r\nDISCORD_ALLOWED_USERS=\"\"\r\nDISCORD_TOKEN=a.b";
    let as_utf16: Vec<_> = saved_by_hand.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [clean.as_bytes(), saved_by_hand.as_bytes(), &as_utf16] {
        let desk = Desk::bare();
        assert_has(import(&desk, ".env", content), "Discord will not start until someone is allowed");
        let bot = json!({"voice_channel": "개발 방", "follow": true, "token_env": "DISCORD_BOT_TOKEN"});
        let expected = json!({"agent": "claude", "language": "ko", "discord": {"bots": {"main": bot}}});
        assert_eq!(saved(&desk, "config.toml"), expected);
        assert_eq!(saved(&desk, "credentials.toml"), json!({"DISCORD_BOT_TOKEN": "a.b"}));
    }
}

#[test]
fn what_was_there_is_kept_and_backed_up_and_a_second_import_changes_nothing() {
    let desk = Desk::bare();
    let before = "# mine\nlanguage = \"en\" # for now\n\n[speech]\ncues = false\n";
    desk.configure(before);
    fs::write(desk.home.join("credentials.toml"), "NTFY_TOPIC = 'old'\n").unwrap();
    let file = old(&desk, ".env", "VOICE_LANGUAGE=ko\nNTFY_TOPIC=new\n");
    let read = |name| fs::read_to_string(desk.home.join(name)).ok();

    assert_has(desk.output(&["import", "--dry-run", &file]), "Nothing was changed");
    assert_eq!((read("config.toml").unwrap().as_str(), read("config.toml.before-import-1")), (before, None));
    assert!(!desk.home.join("sayso.db").exists());
    assert_has(desk.output(&["import", &file]), "config.toml.before-import-1");
    desk.output(&["import", &file]);
    assert_eq!(read("config.toml").unwrap(), before.replace("\"en\"", "\"ko\""));
    assert_eq!(
        (read("config.toml.before-import-1").unwrap().as_str(), read("config.toml.before-import-2")),
        (before, None)
    );
    assert_has(read("credentials.toml.before-import-1").unwrap(), "old");
    let backup = desk.home.join("credentials.toml.before-import-1").metadata().unwrap();
    assert_eq!(backup.permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_bad_value_costs_only_itself_and_a_bad_file_changes_nothing() {
    let desk = Desk::bare();
    for (content, words) in [
        ("VOICE_LANGUAGE=ko\nDISCORD_TOKEN=\"hunter2\n", "quote on line 2"),
        ("PORT=80\n", "none of VerbalCoding's"),
        ("", "none of VerbalCoding's"),
        ("{\"name\": 1}", "not a project-sessions file"),
        ("{\"sessions\": {,}}", "line 1"),
    ] {
        let complaint = desk.complaint(&["import", &old(&desk, "file", content)]);
        assert!(complaint.contains(words) && !complaint.contains("hunter2"), "{complaint}");
    }
    assert_has(desk.complaint(&["import", &old(&desk, "mine.json", "// mine\n{}")]), "line 1 column 1");
    assert_has(desk.complaint(&["import", "missing.env"]), "there is no file missing.env");
    assert!(!desk.home.join("config.toml").exists());

    let bad =
        "AGENT_BACKEND=clyde\nTTS_VOLUME=9\nAGENT_TASK_TIMEOUT_MS=1,000\nDISCORD_ALLOWED_USERS=me\nPORT=80\nwhat\n";
    let report = import(&desk, ".env", format!("{bad}VOICE_LANGUAGE=en\n"));
    for words in ["clyde", "from 0.1 to 2", "plain number", "not a Discord id", "PORT", "line 6"] {
        assert_has(not_carried(&report), words);
    }
    assert_eq!(saved(&desk, "config.toml"), json!({"language": "en"}));
}

#[test]
fn stale_commands_give_way_and_a_command_of_ones_own_still_works() {
    let desk = Desk::bare();
    let report = import(
        &desk,
        ".env",
        r#"OPENCLAW_COMMAND="openclaw run"
           GEMINI_COMMAND="npx -y @google/gemini-cli@latest -p"
           HERMES_COMMAND="hermes -p work chat -Q -q"
           CURSOR_COMMAND="cursor-agent --print --prompt"
           AIDER_COMMAND="aider --no-pretty --yes-always --message"
           CLAUDE_COMMAND="ssh box claude -p --model opus --dangerously-skip-permissions"
           AGENT_BACKEND=custom
           AGENT_COMMAND="sh -c 'echo It works.' sh""#,
    );
    let agents = json!({
        "claude": {"model": "opus", "command": ["ssh", "box", "claude"]},
        "gemini": {"command": ["npx", "-y", "@google/gemini-cli@latest"]},
        "hermes": {"command": ["hermes", "-p", "work"]},
        "custom": {"protocol": "command", "command": ["sh", "-c", "echo It works.", "sh", "{prompt}"]},
    });
    assert_eq!(saved(&desk, "config.toml")["agents"], agents);
    assert_has(not_carried(&report), "--dangerously-skip-permissions");
    assert_eq!(desk.output(&["ask", "hello"]), "It works.\n");
}

#[test]
fn from_the_environment_keys_stay_there_and_other_variables_are_no_concern() {
    let desk = Desk::bare();
    let variables = [("DISCORD_TOKEN", "a.b"), ("TAVILY_API_KEY", "k"), ("TTS_BACKEND", "q3"), ("EDITOR", "vi")];
    let output = desk.command(&["import", "--from-env"]).envs(variables).output().unwrap();
    assert_eq!(not_carried(str::from_utf8(&output.stdout).unwrap()), "");
    let settings = saved(&desk, "config.toml");
    assert_eq!(settings["discord"]["bots"]["main"]["token_env"], "DISCORD_TOKEN");
    assert_eq!(settings["speech"]["voices"], json!({"en": "qwen3", "ko": "qwen3"}));
    assert!(!desk.home.join("credentials.toml").exists());
}

#[test]
fn from_the_environment_nothing_is_taken_from_the_current_repository() {
    let desk = Desk::bare();
    old(&desk, "config/tts-voices.json", r#"{"currentBackend": "edge"}"#);
    old(&desk, "config/project-sessions.json", r#"{"sessions": {"all": {"workdir": "."}}}"#);
    old(&desk, ".venv-neuttsair/bin/python", "");
    let import = |name, value| {
        let mut command = desk.command(&["import", "--from-env"]);
        assert!(command.env(name, value).current_dir(desk.root.join("old")).output().unwrap().status.success());
        saved(&desk, "config.toml")
    };
    assert_eq!(import("VOICE_LANGUAGE", "en"), json!({"language": "en"}));
    assert_eq!(import("TTS_BACKEND", "neutts"), json!({"language": "en", "speech": {"voices": {"en": "neutts-air"}}}));
}

#[test]
fn defaults_that_differ_are_pointed_out_and_an_instance_inherits_the_agent() {
    let desk = Desk::bare();
    let report = import(&desk, ".env", "DISCORD_TOKEN=a.b");
    ["spoke Korean", "used Hermes", "voices use edge"].into_iter().for_each(|words| assert_has(&report, words));
    import(&desk, ".env", "AGENT_BACKEND=claude");
    import(&desk, "instances/shop.env", "AGENT_COMMAND=claude -p --model opus");
    assert_eq!(saved(&desk, "config.toml")["agents"], json!({"claude": {"model": "opus"}}));
}

#[test]
fn each_backend_finds_its_preset_and_what_was_installed_for_it() {
    let desk = Desk::bare();
    let python = old(&desk, ".venv-openvoice/bin/python", "");
    old(&desk, "voice-samples/user-reference.wav", "");
    for (variables, preset) in [
        ("openvoice", "openvoice"),
        ("speechswift", "speechswift"),
        ("speechswift\nSPEECHSWIFT_MODE=server", "speechswift-server"),
        ("speechswift\nSPEECHSWIFT_ENGINE=qwen3", "qwen3"),
        ("supertonic", "supertonic"),
        ("omnivoice", "omnivoice"),
        ("qwen3tts\nQWEN3TTS_MODE=clone", "qwen3-clone"),
        ("qwen3tts\nTTS_VOICE_TYPE=cloned_reference\nQWEN3TTS_MODE=custom", "qwen3-clone"),
        ("supertonic\nTTS_VOICE_TYPE=f1", "supertonic"),
        ("mlxaudio\nMLXAUDIO_VOICE=Ethan", "mlx-audio"),
        ("neuttsair", "neutts-air"),
        ("firered-tts-2", "fireredtts2"),
        ("moss\nTTS_VOICE_TYPE=prompt_reference\nMOSS_TTS_NANO_CHECKPOINT=me/moss", "moss-tts-nano"),
        ("mossttsnano_mlx", "moss-tts-nano-mlx"),
        ("edge\nTTS_VOICE_TYPE=english_male", "edge:en-US-GuyNeural"),
    ] {
        let report = import(&desk, ".env", format!("TTS_BACKEND={variables}"));
        assert_eq!(not_carried(&report), "");
        assert_eq!(saved(&desk, "config.toml")["speech"]["voices"]["en"], preset);
        assert_eq!(report.contains("cloud voice"), preset.starts_with("edge"));
    }
    let voices = &saved(&desk, "config.toml")["voices"];
    assert_eq!(voices["openvoice"], json!({"program": python}));
    let cloning = json!({"model": "me/moss", "options": {"mode": "voice_clone"}, "sample_text": ""});
    assert_eq!(voices["moss-tts-nano"], cloning);
    assert_eq!(voices["speechswift-server"]["url"], "http://127.0.0.1:18080");
    assert_eq!(voices["supertonic"]["voice"], "F1");
    assert_eq!(voices["mlx-audio"], json!({"voice": "Ethan", "model": "mlx-community/Qwen3-TTS-12Hz-1.7B-Base-8bit"}));
}

#[test]
fn the_recorded_sample_becomes_ours_so_that_deleting_it_ends_the_cloning() {
    let desk = Desk::bare();
    old(&desk, "voice-samples/user-reference.wav", "mine");
    let other = old(&desk, "other.wav", "hers");
    let variables = "TTS_BACKEND=omnivoice\nOMNIVOICE_REF_TEXT=My words.\nNEUTTSAIR_REF_AUDIO=other.wav";
    for _ in 0..2 {
        import(&desk, ".env", variables);
        assert_eq!(saved(&desk, "config.toml")["voices"], json!({"neutts-air": {"sample": other}}));
        let kept =
            ["wav", "txt"].map(|kind| fs::read_to_string(desk.home.join(format!("voice-sample.{kind}"))).unwrap());
        assert_eq!(kept, ["mine", "My words."]);
    }
    desk.configure(&format!("[speech.voices]\nen = 'neutts-air'\n[voices.neutts-air]\nsample = '{other}'\n"));
    let mut chat = desk.chat();
    chat.turn("delete my voice sample");
    eventually("the remark", || chat.texts("say").concat().contains("still clones the file").then_some(()));
    assert!(!desk.home.join("voice-sample.wav").exists());
}

#[test]
fn an_instance_leaves_the_others_their_voice_and_their_agent() {
    let desk = Desk::bare();
    import(&desk, ".env", "AGENT_BACKEND=claude\nTTS_BACKEND=supertonic\nSUPERTONIC_SPEED=1.3");
    let script = old(&desk, "scripts/a.py", "");
    let own = "AGENT_BACKEND=custom\nTTS_VOICE_TYPE=korean_female\nTTS_RATE=-20%\nAGENT_COMMAND=";
    assert_has(import(&desk, "instances/a.env", format!("{own}python3 scripts/a.py")), "/switch custom-a");
    import(&desk, "instances/b.env", format!("{own}/opt/b"));
    let settings = saved(&desk, "config.toml");
    assert_eq!(settings["agent"], "claude");
    assert_eq!(settings["speech"], json!({"speed": 1.3, "voices": {"en": "supertonic", "ko": "supertonic"}}));
    assert_eq!(settings["agents"]["custom-a"]["command"], json!(["python3", script, "{prompt}"]));
    assert_eq!(settings["agents"]["custom-b"]["command"], json!(["/opt/b", "{prompt}"]));
}

#[test]
fn no_service_is_turned_on_or_singled_out_without_its_key() {
    let desk = Desk::bare();
    let variables =
        "VOICE_LANGUAGE=en\nSMART_PROGRESS_API_KEY=#optional\nTAVILY_API_KEY=# paste it\nSEARCH_BACKEND=tavily";
    assert_has(not_carried(&import(&desk, ".env", variables)), "There is no TAVILY_API_KEY");
    assert_eq!(saved(&desk, "config.toml"), json!({"language": "en"}));
    assert_eq!(saved(&desk, "credentials.toml"), json!({}));
}

#[test]
fn an_instance_becomes_a_bot_and_its_sessions_become_projects_and_bindings() {
    let desk = Desk::bare();
    let sessions = json!({
        "version": 1,
        "sessions": {
            "web-shop": {
                "name": "Web Shop", "slug": "web-shop", "workdir": desk.project, "mcpContext": "It sells tea.",
                "transcriptChannelId": "11", "voiceChannelId": "12", "sessionFile": "web-shop.session",
            },
            "gone": {"name": "Gone", "workdir": "/nowhere"},
        },
        "channelSessions": {"11": "web-shop", "12": "web-shop", "13": "web-shop", "14": "forgotten"},
    });
    let file = old(&desk, "config/project-sessions.night-shift.json", sessions.to_string());
    import(&desk, ".env", "DISCORD_BOT_TOKEN=one\nDISCORD_ALLOWED_USERS=1, 2");
    let instance = "DISCORD_TOKEN=two\nDISCORD_ALLOWED_USERS=2;3\nHERMES_HOME=~/profile\n\
        PROJECT_SESSIONS_FILE=config/project-sessions.night-shift.json";
    let report = import(&desk, "instances/night-shift.env", instance);
    ["project gone", "channel 14", "sessionFile"].into_iter().for_each(|words| assert_has(not_carried(&report), words));
    assert_eq!(not_carried(&desk.output(&["import", &file])), not_carried(&report));

    let settings = saved(&desk, "config.toml");
    let bots = json!({"main": {"token_env": "DISCORD_BOT_TOKEN"}, "night-shift": {"token_env": "DISCORD_BOT_TOKEN_NIGHT_SHIFT"}});
    assert_eq!(settings["discord"], json!({"allowed_users": ["1", "2", "3"], "roots": [desk.project], "bots": bots}));
    assert_eq!(settings["agents"]["hermes-night-shift"]["env"]["HERMES_HOME"], json!(desk.root.join("profile")));
    assert_eq!(
        saved(&desk, "credentials.toml"),
        json!({"DISCORD_BOT_TOKEN": "one", "DISCORD_BOT_TOKEN_NIGHT_SHIFT": "two"})
    );
    assert_eq!(desk.output(&["project", "list"]), format!("Web Shop  {}\n    It sells tea.\n", desk.project.display()));
    let store = rusqlite::Connection::open(desk.home.join("sayso.db")).unwrap();
    let sql = "SELECT group_concat(concat_ws(' ', channel, bot, project, voice), '; ') FROM discord_channels";
    let bound: String = store.query_row(sql, [], |row| row.get(0)).unwrap();
    assert_eq!(bound, "11 night-shift Web Shop 12; 13 night-shift Web Shop");
}
