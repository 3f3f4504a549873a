//! The engines that sayso knows by name. docs/voices.md says how far each has been checked.

use std::ops::RangeInclusive;

use super::server::Dialect;
use crate::Language::{self, English, Korean};
use crate::SPEEDS;
use Gender::{Female, Male};

pub(super) const PYTHON: &str = "python3";

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    pub label: &'static str,
    /// Other ways to write and say it.
    pub aliases: &'static [&'static str],
    pub install: &'static str,
    pub licence: Option<&'static str>,
    pub languages: &'static [Language],
    pub speakers: &'static [(Language, Gender, &'static str)],
    /// Who receives the text, if it leaves the machine.
    pub(super) cloud: Option<&'static str>,
    pub(super) kind: Kind,
    /// A slot, and what fills it for English and for Korean.
    pub(super) values: &'static [(&'static str, &'static str, &'static str)],
    pub(super) sample: SampleUse,
    /// In seconds. A longer sample leaves the engine no room for the sentence.
    pub(super) longest_sample: Option<usize>,
    /// A setting, a part of the model's name, and why such a model would ignore the setting.
    pub(super) ignores: &'static [(&'static str, &'static str, &'static str)],
    pub(super) reads: Reads,
    pub(super) speeds: RangeInclusive<f32>,
    /// The limit for one sentence.
    pub(super) seconds: f64,
    pub(super) is_quick: bool,
    /// It fetches its model on first use.
    pub(super) downloads: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gender {
    Female,
    Male,
}

/// What an engine does with the user's recorded voice sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleUse {
    /// Nothing, unless its own settings name a sample.
    OnRequest,
    Optional,
    Needed,
}

/// What text an engine can be given.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reads {
    /// In letters, of which a Hangul syllable is three. The built-in voice says a shorter line.
    pub shortest: usize,
    /// Phrases are joined up to so many characters.
    pub longest: usize,
    /// The built-in voice says a line with any other character.
    pub knows: fn(char) -> bool,
    /// Otherwise it takes what is between them for a style, and does not say it.
    pub parentheses: bool,
}

const ANYTHING: Reads = Reads { shortest: 0, longest: 300, knows: |_| true, parentheses: true };

#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    /// Arguments are parted by white space.
    Command(&'static str),
    Worker(&'static str),
    /// Its usual address.
    Server(&'static str, Dialect),
    Unknown,
}

/// Case, spaces and punctuation make no difference.
pub fn preset_named(name: &str) -> Option<&'static Preset> {
    let plain = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let name = plain(name);
    PRESETS.iter().find(|preset| preset.aliases.iter().chain([&preset.name]).any(|known| plain(known) == name))
}

/// What a voice that is wholly the user's starts from.
pub(super) static CUSTOM: Preset = BLANK;

const BLANK: Preset = Preset {
    name: "",
    label: "",
    aliases: &[],
    install: "",
    licence: None,
    languages: &Language::ALL,
    speakers: &[],
    cloud: None,
    kind: Kind::Unknown,
    values: &[],
    sample: SampleUse::Optional,
    longest_sample: None,
    ignores: &[],
    reads: ANYTHING,
    speeds: SPEEDS,
    seconds: 20.0,
    is_quick: false,
    downloads: false,
};
const HEAVY: Preset = Preset { seconds: 120.0, downloads: true, ..BLANK };
const SPEECH_SWIFT: Preset =
    Preset { install: "brew install soniqo/tap/speech", reads: Reads { parentheses: false, ..ANYTHING }, ..HEAVY };
const LANGUAGE_NAME: (&str, &str, &str) = ("language", "english", "korean");
const QWEN_SPEAKERS: &[(Language, Gender, &str)] =
    &[(English, Male, "ryan"), (English, Female, "serena"), (Korean, Male, "ryan"), (Korean, Female, "sohee")];

const fn both(slot: &'static str, value: &'static str) -> (&'static str, &'static str, &'static str) {
    (slot, value, value)
}

pub static PRESETS: &[Preset] = &[
    Preset {
        name: "edge",
        label: "Edge",
        aliases: &["edge tts", "microsoft edge", "엣지", "에지"],
        install: "pipx install edge-tts",
        speakers: &[
            (English, Female, "en-US-AriaNeural"),
            (English, Male, "en-US-GuyNeural"),
            (Korean, Female, "ko-KR-SunHiNeural"),
            (Korean, Male, "ko-KR-InJoonNeural"),
        ],
        cloud: Some("Microsoft"),
        kind: Kind::Command("edge-tts --file=- --voice={voice} --rate={rate} --pitch={pitch}"),
        values: &[("voice", "en-US-AriaNeural", "ko-KR-SunHiNeural")],
        sample: SampleUse::OnRequest,
        is_quick: true,
        ..BLANK
    },
    Preset {
        name: "supertonic",
        label: "Supertonic",
        aliases: &["super tonic", "슈퍼토닉", "수퍼토닉"],
        install: "pipx install supertonic",
        licence: Some("OpenRAIL-M"),
        speakers: &[(English, Female, "F1"), (English, Male, "M1"), (Korean, Female, "F1"), (Korean, Male, "M1")],
        kind: Kind::Command(
            "supertonic tts --output={output} --lang={language} --voice={voice} --model={model} --speed={speed}
             --steps={steps} --custom-style-path={custom_style_path} --max-chunk-length={max_chunk_length}
             --silence-duration={silence_duration} -- {text}",
        ),
        values: &[both("voice", "M1")],
        sample: SampleUse::OnRequest,
        reads: Reads { knows: |it| it.is_ascii() || matches!(it, 'À'..='ž' | '가'..='힣'), ..ANYTHING },
        speeds: 0.7..=2.0,
        seconds: 30.0,
        is_quick: true,
        ..HEAVY
    },
    Preset {
        name: "openvoice",
        label: "OpenVoice",
        aliases: &["open voice", "오픈보이스"],
        install: "OpenVoice V2 and MeloTTS, from github.com/myshell-ai",
        kind: Kind::Worker("python3 {worker} openvoice"),
        values: &[
            both("speed", ""),
            ("language", "EN", "KR"),
            ("voice", "EN-US", "KR"),
            both("checkpoints", ""),
            both("device", "cpu"),
        ],
        ignores: &[("sample_text", "", "it copies only the sample's timbre")],
        sample: SampleUse::Needed,
        ..HEAVY
    },
    Preset {
        name: "speechswift",
        label: "CosyVoice",
        aliases: &["speech swift", "cosyvoice", "cozy voice", "스피치스위프트", "코지보이스"],
        kind: Kind::Command(
            "speech speak --engine=cosyvoice --output={output} --language={language} --model-id={model}
             --voice-sample={sample} --cosy-reference-transcript={sample_text} --cosy-instruct={instruct} -- {text}",
        ),
        values: &[LANGUAGE_NAME],
        ..SPEECH_SWIFT
    },
    Preset {
        name: "speechswift-server",
        label: "SpeechSwift server",
        aliases: &["스피치스위프트 서버"],
        kind: Kind::Server(
            "http://127.0.0.1:8080",
            Dialect {
                base: "",
                path: "/speak",
                fields: &[("text", "text"), ("engine", "model"), ("language", "language")],
                constants: &[],
            },
        ),
        values: &[LANGUAGE_NAME, both("model", "cosyvoice")],
        sample: SampleUse::OnRequest,
        ..SPEECH_SWIFT
    },
    Preset {
        name: "omnivoice",
        label: "OmniVoice",
        aliases: &["omni voice", "옴니보이스"],
        install: "pipx install omnivoice",
        kind: Kind::Command(
            "omnivoice-infer --text={text} --output={output} --language={language} --model={model} --speed={speed}
             --ref_audio={sample} --ref_text={sample_text} --instruct={instruct} --device={device}",
        ),
        longest_sample: Some(10),
        seconds: 180.0,
        ..HEAVY
    },
    Preset {
        name: "qwen3",
        label: "Qwen3",
        aliases: &["qwen3 tts", "qwen", "qwen three", "qtts", "q3", "큐웬"],
        speakers: QWEN_SPEAKERS,
        kind: Kind::Command(
            "speech speak --engine=qwen3 --output={output} --language={language} --model={model} --speaker={voice}
             --instruct={instruct} -- {text}",
        ),
        values: &[LANGUAGE_NAME, both("model", "customVoice"), ("voice", "ryan", "sohee")],
        sample: SampleUse::OnRequest,
        ..SPEECH_SWIFT
    },
    Preset {
        name: "qwen3-clone",
        label: "Qwen3 clone",
        aliases: &["qwen clone", "큐웬 클론"],
        kind: Kind::Command(
            "speech speak --engine=qwen3 --output={output} --language={language} --model={model}
             --voice-sample={sample} -- {text}",
        ),
        values: &[LANGUAGE_NAME, both("model", "base")],
        sample: SampleUse::Needed,
        ..SPEECH_SWIFT
    },
    Preset {
        name: "mlx-audio",
        label: "MLX Audio",
        aliases: &["mlx", "qwen3 mlx", "엠엘엑스"],
        install: "pipx install mlx-audio",
        speakers: QWEN_SPEAKERS,
        kind: Kind::Command(
            "mlx_audio.tts.generate --text={text} --output_path={folder} --file_prefix=speech --join_audio
             --model={model} --voice={voice} --lang_code={language} --instruct={instruct}
             --ref_audio={sample} --ref_text={sample_text}",
        ),
        values: &[
            LANGUAGE_NAME,
            both("model", "mlx-community/Qwen3-TTS-12Hz-0.6B-CustomVoice-8bit"),
            ("voice", "ryan", "sohee"),
        ],
        sample: SampleUse::OnRequest,
        ignores: &[
            ("sample", "CustomVoice", "a CustomVoice model cannot clone. Set model to a Base one"),
            ("sample_text", "CustomVoice", "a CustomVoice model cannot clone. Set model to a Base one"),
            ("instruct", "0.6B-CustomVoice", "the 0.6B model takes no instructions. Set model to a 1.7B one"),
            ("instruct", "B-Base", "a Base model takes no instructions. Set model to a 1.7B CustomVoice one"),
        ],
        seconds: 180.0,
        ..HEAVY
    },
    Preset {
        name: "neutts-air",
        label: "NeuTTS Air",
        aliases: &["neutts", "new tts air", "뉴티티에스"],
        install: "pip install 'neutts[llama]'",
        languages: &[English],
        kind: Kind::Worker("python3 {worker} neutts"),
        values: &[
            both("language", "en-us"),
            both("model", "neuphonic/neutts-air-q4-gguf"),
            both("codec", "neuphonic/neucodec"),
            both("backbone_device", "cpu"),
            both("codec_device", "cpu"),
        ],
        // Its context holds about 30 seconds, the sample among them.
        longest_sample: Some(15),
        reads: Reads { longest: 160, ..ANYTHING },
        sample: SampleUse::Needed,
        ..HEAVY
    },
    Preset {
        name: "fireredtts2",
        label: "FireRedTTS-2",
        aliases: &["firered", "fire red tts", "파이어레드"],
        install: "from github.com/FireRedTeam/FireRedTTS2",
        kind: Kind::Worker("python3 {worker} fireredtts2"),
        values: &[both("model", ""), both("device", "auto")],
        // It tries again for as long as its sound is under a second and a half.
        reads: Reads { shortest: 30, ..ANYTHING },
        seconds: 180.0,
        ..HEAVY
    },
    Preset {
        name: "moss-tts-nano",
        label: "MOSS-TTS-Nano",
        aliases: &["moss", "moss tts", "moss nano", "open moss", "모스"],
        install: "from github.com/OpenMOSS/MOSS-TTS-Nano",
        // Its `moss-tts-nano` command runs this module, but cannot turn off a normaliser that is hard to install.
        kind: Kind::Command(
            "python3 -m infer --text={text} --output-audio-path={output} --checkpoint={model} --mode={mode}
             --prompt-audio-path={sample} --prompt-text={sample_text} --device={device} --dtype={dtype}
             --audio-tokenizer-pretrained-name-or-path={audio_tokenizer} --max-new-frames={max_new_frames}
             --seed={seed} --disable-wetext-processing",
        ),
        values: &[both("mode", "continuation")],
        ..HEAVY
    },
    Preset {
        name: "moss-tts-nano-mlx",
        label: "MOSS-TTS-Nano MLX",
        aliases: &["moss mlx", "open moss mlx", "모스 엠엘엑스"],
        install: "pipx install mlx-audio",
        kind: Kind::Command(
            "mlx_audio.tts.generate --text={text} --output_path={folder} --file_prefix=speech --join_audio
             --model={model} --ref_audio={sample} --ref_text={sample_text} --max_tokens={max_new_frames}",
        ),
        values: &[both("model", "mlx-community/MOSS-TTS-Nano-100M")],
        sample: SampleUse::Needed,
        ..HEAVY
    },
];
