//! Why the rest of VerbalCoding's variables have no setting here.

use sayso_core::word_list::listed;

use super::engines::ENGINES;

pub const UNKNOWN: &str =
    "It is not one of VerbalCoding's. If an agent needs it, export it or put it in [agents.NAME.env]";
pub const CONVERSATION: &str = "Conversations start afresh, and sayso keeps them in its store";

/// A name that ends in `*` stands for all that begin so.
#[rustfmt::skip]
const REASONS: [(&str, &str); 25] = [
    ("DISCORD_CLIENT_ID", "sayso learns it from the token"),
    ("VOICE_CONNECT_TIMEOUT_MS", "sayso rejoins a call by itself"),
    ("LATENCY_LOG_PATH", "Timings are in the store. See: sayso latency"),
    ("BRIDGE_LOG_PATH", "Set SAYSO_LOG to a level to get a log beside the store"),
    ("NODE_AUDIO_DEBUG_DIR", "sayso keeps no audio unless speech.keep_audio names a folder"),
    ("VERBALCODING_INSTANCE_ENV", "Import that file too. One sayso runs all bots"),
    ("HERMES_PROFILES_ROOT", "sayso makes no Hermes profiles, and uses the one in HERMES_HOME"),
    ("VERBALCODING_AUTO_RESTART_VOICE_BOT", "sayso does not restart after commits. To keep it running, see: sayso service"),
    ("VERBALCODING_DOCTOR_* VERBALCODING_SKIP_CLI_LINK", "sayso doctor only reports, and installs nothing"),
    ("AGENT_SESSION_FILE HERMES_SESSION_FILE", CONVERSATION),
    ("AGENT_LABEL", "A bot goes by its name in Discord"),
    ("AGENT_COMMAND", "AGENT_BACKEND names no agent that it could be for"),
    ("STT_ENGINE WHISPER_CPP_BIN WHISPER_CPP_TIMEOUT_MS WHISPER_TIMEOUT_MS", "Whisper is built in, and stays loaded"),
    ("STT_START_VOICE_NOTICE", "A short tone says that you were heard. See speech.cues"),
    ("WAKE_WORDS", "REQUIRE_WAKE_WORD is not on"),
    ("SUBSCRIBE_AFTER_SILENCE_MS UTTERANCE_IDLE_MS", "sayso hears when you have finished. To be given longer, raise speech.patience"),
    ("MIN_UTTERANCE_SECONDS MIN_MEAN_VOLUME_DB MIN_MAX_VOLUME_DB BARGE_IN_* PLAYBACK_BARGE_IN_*",
        "sayso tells speech from noise by a model, not by length and loudness. See speech.sensitivity"),
    ("MAX_DEFERRED_PROCESSING_UTTERANCES", "What you say during work is always queued or passed on"),
    ("PROGRESS_IDLE_* PROGRESS_TTS_CACHE_DIR", "sayso says that it is still working at growing intervals, in the fast voice"),
    ("SMART_PROGRESS_BASE_URL SMART_PROGRESS_MODEL", "Smart progress was off, with no SMART_PROGRESS_API_KEY. See [progress]"),
    ("SEARCH_BACKEND_AGENT_FALLBACK", "The agent always searches by itself if no service can"),
    ("TTS_MAX_CHARS STREAMING_TTS", "Speech always streams, a sentence at a time"),
    ("TTS_VOICE_TYPE", "The chosen engine's own settings decide its voice"),
    ("TTS_VOICE TTS_RATE SUPERTONIC_SPEED", "It is for an engine that is not the chosen one"),
    ("FIREREDTTS2_COMMAND", "It is VerbalCoding's own script. Set voices.fireredtts2.program to a Python that has FireRedTTS-2"),
];

/// The same for the ends of the engines' variables.
#[rustfmt::skip]
const ENGINE_REASONS: [(&str, &str); 4] = [
    ("INSTALL_TIMEOUT_MS", "sayso installs no engine"),
    ("SCRIPT WORKER", "sayso calls the engine itself, without VerbalCoding's scripts"),
    ("SERVER_URL SERVER_HOST SERVER_PORT", "SPEECHSWIFT_MODE is not server"),
    ("", "The engine's preset has no such setting. See arguments under [voices.NAME]"),
];

/// `None` for a variable that is not VerbalCoding's.
pub fn reason(name: &str) -> Option<&'static str> {
    let is_an_engines = ENGINES.iter().flat_map(|engine| engine.prefixes).any(|prefix| name.starts_with(prefix));
    let by_ending =
        ENGINE_REASONS.iter().find(|(endings, _)| is_an_engines && endings.split(' ').any(|it| name.ends_with(it)));
    REASONS.iter().find(|(names, _)| listed(names, name)).or(by_ending).map(|(_, reason)| *reason)
}
