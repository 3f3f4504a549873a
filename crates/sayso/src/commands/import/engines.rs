//! Where each variable of each speech engine goes in `[voices.PRESET]`.

use Kind::*;

pub struct Engine {
    pub prefixes: &'static [&'static str],
    pub preset: &'static str,
    /// Other presets, each with the suffix and the value that choose it. The first that applies wins.
    pub modes: &'static [(&'static str, &'static str, &'static str)],
    pub rows: &'static [Row],
}

/// Suffixes that mean the same, the key, how to read it, and VerbalCoding's default.
pub type Row = (&'static [&'static str], &'static str, Kind, &'static str);

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    /// Not carried if it is English or Korean, since presets follow the spoken language.
    Language,
    Milliseconds,
    Flag,
    /// A program, perhaps with arguments.
    Command,
    /// A path, with this added.
    Within(&'static str),
    /// The program of this name in the same folder.
    Beside(&'static str),
    /// A file that must be there.
    Sample,
    /// What is in that file.
    Content,
}

pub const SAMPLE: &str = "voice-samples/user-reference.wav";
const REF_AUDIO: Row = (&["REF_AUDIO"], "sample", Sample, SAMPLE);
const REF_TEXT: Row = (&["REF_TEXT"], "sample_text", Text, "");
const PROMPT_AUDIO: Row = (&["PROMPT_AUDIO"], "sample", Sample, SAMPLE);
const PROMPT_TEXT: Row = (&["PROMPT_TEXT"], "sample_text", Text, "");
const INSTRUCT: Row = (&["INSTRUCT"], "options.instruct", Text, "");
const LANGUAGE: Row = (&["LANGUAGE", "LANG_CODE"], "language", Language, "");
/// Today's program is called `speech`, which the presets know.
const SPEECH_SWIFT: Row = (&["COMMAND"], "program", Command, "audio");
pub const MLX_MODEL: &str = "mlx-community/Qwen3-TTS-12Hz-1.7B-Base-8bit";
const MLX_PROGRAM: Kind = Beside("mlx_audio.tts.generate");

/// Every engine has these.
pub const COMMON: [Row; 2] = [(&["TIMEOUT_MS"], "timeout", Milliseconds, ""), (&["PROGRESS"], "progress", Flag, "0")];

/// What some presets have no use for, though their engine's other modes do.
pub const UNUSED: [(&str, &[&str]); 5] = [
    ("moss-tts-nano", &["language"]),
    ("speechswift", &["voice", "model:MODEL"]),
    ("speechswift-server", &["program", "model", "voice", "sample", "options.instruct"]),
    ("qwen3", &["sample", "sample_text", "model:MODEL_ID"]),
    ("qwen3-clone", &["voice", "options.instruct", "sample_text", "model:MODEL_ID"]),
];

/// What a `TTS_VOICE_TYPE` stood for: the preset, the kind, and a variable with its value.
#[rustfmt::skip]
pub const KINDS: [(&str, &str, &str, &str); 4] = [
    ("qwen3", "cloned_reference", "QWEN3TTS_MODE", "clone"),
    ("qwen3", "designed_speaker", "QWEN3TTS_INSTRUCT", "calm conversational Korean voice"),
    ("neutts-air", "default_sample", "NEUTTSAIR_REF_AUDIO", "vendor/neutts-air/samples/jo.wav"),
    ("moss-tts-nano", "prompt_reference", "MOSSTTSNANO_MODE", "voice_clone"),
];

pub const ENGINES: [Engine; 11] = [
    Engine {
        prefixes: &["EDGE_TTS_", "TTS_EDGE_"],
        preset: "edge",
        modes: &[],
        rows: &[(&["COMMAND"], "program", Command, "edge-tts")],
    },
    Engine {
        prefixes: &["OPENVOICE_"],
        preset: "openvoice",
        modes: &[],
        rows: &[
            (&["VENV"], "program", Within("bin/python"), ".venv-openvoice"),
            (&["DIR"], "env.PYTHONPATH", Within(""), "vendor/OpenVoice"),
            (&["DIR"], "options.checkpoints", Within("checkpoints_v2"), "vendor/OpenVoice"),
            REF_AUDIO,
            LANGUAGE,
        ],
    },
    Engine {
        prefixes: &["SPEECHSWIFT_"],
        preset: "speechswift",
        modes: &[("speechswift-server", "MODE", "server"), ("qwen3", "ENGINE", "qwen3")],
        rows: &[
            SPEECH_SWIFT,
            (&["MODEL_ID"], "model", Text, "aufklarer/CosyVoice3-0.5B-MLX-4bit"),
            (&["MODEL"], "model", Text, "base"),
            (&["SPEAKER"], "voice", Text, ""),
            REF_AUDIO,
            INSTRUCT,
            LANGUAGE,
        ],
    },
    Engine {
        prefixes: &["SUPERTONIC_"],
        preset: "supertonic",
        modes: &[],
        rows: &[
            (&["COMMAND"], "program", Command, "supertonic"),
            (&["VOICE"], "voice", Text, "M1"),
            (&["STEPS"], "options.steps", Text, "2"),
            (&["MAX_CHUNK_LENGTH"], "options.max_chunk_length", Text, "300"),
            (&["SILENCE_DURATION"], "options.silence_duration", Text, "0.15"),
            (&["CUSTOM_STYLE_PATH"], "options.custom_style_path", Within(""), ""),
            (&["CACHE_DIR"], "env.SUPERTONIC_CACHE_DIR", Within(""), ""),
            (&["INTRA_OP_THREADS"], "env.SUPERTONIC_INTRA_OP_THREADS", Text, ""),
            (&["INTER_OP_THREADS"], "env.SUPERTONIC_INTER_OP_THREADS", Text, ""),
            LANGUAGE,
        ],
    },
    Engine {
        prefixes: &["OMNIVOICE_"],
        preset: "omnivoice",
        modes: &[],
        rows: &[
            (&["PYTHON"], "program", Beside("omnivoice-infer"), ".venv-omnivoice/bin/python"),
            (&["MODEL"], "model", Text, "k2-fsa/OmniVoice"),
            (&["DEVICE"], "options.device", Text, "mps"),
            (&["SPEAKER"], "options.instruct", Text, ""),
            REF_AUDIO,
            REF_TEXT,
            LANGUAGE,
        ],
    },
    Engine {
        prefixes: &["QWEN3TTS_", "QTTS_"],
        preset: "qwen3",
        modes: &[("qwen3-clone", "MODE", "clone")],
        rows: &[
            SPEECH_SWIFT,
            (&["MODEL"], "model", Text, ""),
            (&["SPEAKER"], "voice", Text, "sohee"),
            REF_AUDIO,
            REF_TEXT,
            INSTRUCT,
            LANGUAGE,
        ],
    },
    Engine {
        prefixes: &["MLXAUDIO_"],
        preset: "mlx-audio",
        modes: &[],
        rows: &[
            (&["PYTHON"], "program", MLX_PROGRAM, ".venv-mlxaudio/bin/python"),
            (&["MODEL"], "model", Text, MLX_MODEL),
            (&["VOICE"], "voice", Text, "Chelsie"),
            LANGUAGE,
        ],
    },
    Engine {
        prefixes: &["NEUTTSAIR_", "NEUTTS_AIR_"],
        preset: "neutts-air",
        modes: &[],
        rows: &[
            (&["PYTHON"], "program", Command, ".venv-neuttsair/bin/python"),
            (&["BACKBONE_REPO"], "model", Text, "neuphonic/neutts-air-q4-gguf"),
            (&["CODEC_REPO"], "options.codec", Text, "neuphonic/neucodec"),
            // The preset's own default is the processor, so "mps" is worth carrying. Later rows win.
            (&["DEVICE"], "options.backbone_device", Text, ""),
            (&["DEVICE"], "options.codec_device", Text, ""),
            (&["BACKBONE_DEVICE"], "options.backbone_device", Text, ""),
            (&["CODEC_DEVICE"], "options.codec_device", Text, ""),
            (&["REF_TEXT_FILE"], "sample_text", Content, ""),
            REF_TEXT,
            REF_AUDIO,
            LANGUAGE,
        ],
    },
    Engine {
        prefixes: &["FIREREDTTS2_"],
        preset: "fireredtts2",
        modes: &[],
        rows: &[
            (&["PRETRAINED_DIR"], "model", Within(""), "pretrained_models/FireRedTTS2"),
            (&["DEVICE"], "options.device", Text, "auto"),
            PROMPT_AUDIO,
            PROMPT_TEXT,
        ],
    },
    Engine {
        prefixes: &["MOSSTTSNANO_", "MOSS_TTS_NANO_"],
        preset: "moss-tts-nano",
        modes: &[],
        rows: &[
            (&["COMMAND"], "program", Command, ".venv-mossttsnano/bin/python"),
            (&["SCRIPT"], "env.PYTHONPATH", Beside(""), "vendor/MOSS-TTS-Nano/infer.py"),
            (&["CHECKPOINT"], "model", Text, "OpenMOSS-Team/MOSS-TTS-Nano"),
            (&["AUDIO_TOKENIZER"], "options.audio_tokenizer", Text, ""),
            (&["MODE"], "options.mode", Text, "continuation"),
            (&["DEVICE"], "options.device", Text, "auto"),
            (&["DTYPE"], "options.dtype", Text, "auto"),
            (&["MAX_NEW_FRAMES"], "options.max_new_frames", Text, "375"),
            (&["SEED"], "options.seed", Text, ""),
            PROMPT_AUDIO,
            PROMPT_TEXT,
            LANGUAGE,
        ],
    },
    Engine {
        // It shared the sample and the frames with the last.
        prefixes: &["MOSSTTSNANO_MLX_", "MOSSTTSNANO_"],
        preset: "moss-tts-nano-mlx",
        modes: &[],
        rows: &[
            (&["PYTHON"], "program", MLX_PROGRAM, ""),
            (&["MAX_NEW_FRAMES"], "options.max_new_frames", Text, "375"),
            PROMPT_AUDIO,
            PROMPT_TEXT,
        ],
    },
];
