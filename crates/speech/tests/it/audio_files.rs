use std::fs;
use std::path::Path;
use std::process::Command;

use sayso_speech::audio::{self, Resampler};
use sayso_speech::{Clip, RATE};
use tempfile::tempdir;

use crate::sound::{SECOND, energy, likeness, request, request_path};

/// The request in another format, made by sox from options such as "-t flac -r 44100".
fn converted(options: &str) -> Vec<u8> {
    let folder = tempdir().unwrap();
    let path = folder.path().join("converted");
    let mut sox = Command::new("sox");
    let status = sox.args(["-V1", "-R"]).arg(request_path("short_1")).args(options.split(' ')).arg(&path).status();
    assert!(status.expect("these tests need sox and its formats (libsox-fmt-all)").success(), "sox {options}");
    fs::read(path).unwrap()
}

/// Always under a name that is wrong for most of them.
fn read(bytes: &[u8]) -> Result<Vec<f32>, String> {
    let folder = tempdir().unwrap();
    let path = folder.path().join("note.mp3");
    fs::write(&path, bytes).unwrap();
    audio::read_file(&path).map_err(|error| error.to_string())
}

/// Lossy formats may pad and shift the sound a little.
#[track_caller]
fn assert_is_the_request(samples: &[f32], what: &str) {
    let original = request("short_1");
    assert!(samples.len().abs_diff(original.len()) < SECOND / 8, "{what}: {} of {}", samples.len(), original.len());
    let probe = &original[..SECOND / 2];
    let at = |shift: usize| likeness(probe, &samples[shift..][..probe.len()]);
    let shift = (0..SECOND / 12).find(|&shift| at(shift) > 0.9).unwrap_or_else(|| panic!("{what}: another sound"));
    let loudness = energy(&samples[shift..]) / energy(&original);
    assert!((0.7..1.2).contains(&loudness), "{what}: energy changed by {loudness}");
}

#[test]
fn every_usual_rate_and_channel_count_gives_the_same_sound() {
    let original = request("short_1");
    for rate in [8000, 11025, 16000, 24000, 44100, 48000, 96000] {
        for channels in [1, 2] {
            let samples = read(&converted(&format!("-t wav -r {rate} -c {channels}"))).unwrap();
            assert!(samples.len().abs_diff(original.len()) <= 2, "{rate} Hz");
            assert!(likeness(&samples, &original) > 0.9, "{rate} Hz: {}", likeness(&samples, &original));
        }
    }
}

#[test]
fn the_content_decides_the_format() {
    let wavs = ["-b 8", "-b 24", "-b 32", "-e float -b 32", "-e float -b 64", "-e u-law", "-e ima-adpcm", "-c 6"];
    let others = ["-t flac -r 44100 -c 2 -b 24", "-t mp3 -r 44100 -c 2", "-t mp3", "-t ogg -r 48000 -c 2"];
    for options in wavs.map(|options| format!("-t wav {options}")).into_iter().chain(others.map(str::to_owned)) {
        assert_is_the_request(&read(&converted(&options)).expect(&options), &options);
    }
}

/// sox cannot write Opus, so these were made with opusenc.
#[test]
fn a_voice_note_in_opus_is_read() {
    assert_is_the_request(&read(include_bytes!("../clips/short_1.opus")).unwrap(), "mono");
    assert_is_the_request(&read(include_bytes!("../clips/short_1_stereo.opus")).unwrap(), "stereo");
}

/// Nor can it write AAC, so this was made with ffmpeg.
#[test]
fn a_voice_memo_in_m4a_is_read() {
    assert_is_the_request(&read(include_bytes!("../clips/short_1.m4a")).unwrap(), "AAC");
}

#[test]
fn stereo_with_one_channel_inverted_is_not_silence() {
    let mut wav = converted("-t wav -c 2");
    for frame in wav[44..].as_chunks_mut::<4>().0 {
        let right = i16::from_le_bytes([frame[2], frame[3]]).saturating_neg();
        frame[2..].copy_from_slice(&right.to_le_bytes());
    }
    assert_is_the_request(&read(&wav).unwrap(), "inverted");
}

#[test]
fn rf64_is_read_without_the_chunks_behind_its_sound() {
    let wav = converted("-t wav");
    let (format, sound, unknown) = (&wav[12..36], &wav[44..], &u32::MAX.to_le_bytes()[..]);
    let sizes = [&[0; 8][..], &(sound.len() as u64).to_le_bytes(), &[0; 12]].concat();
    let parts = [b"RF64", unknown, b"WAVEds64\x1c\0\0\0", &sizes, format, b"data", unknown, sound, b"note\x02\0\0\0hi"];
    assert_eq!(read(&parts.concat()).unwrap(), request("short_1"));
}

#[test]
fn a_streamed_wav_is_read_whatever_lengths_it_claims() {
    for claimed in [0, 0x7fff_f000, u32::MAX] {
        let mut wav = converted("-t wav");
        assert_eq!(&wav[36..40], b"data");
        for field in [4, 40] {
            wav[field..field + 4].copy_from_slice(&claimed.to_le_bytes());
        }
        assert_eq!(read(&wav).unwrap(), request("short_1"), "{claimed}");
    }
}

#[test]
fn a_file_cut_short_gives_what_it_holds_and_no_damage_panics() {
    let whole = request("short_1").len();
    for format in ["wav", "flac", "mp3", "ogg"] {
        let mut bytes = converted(&format!("-t {format}"));
        let kept = read(&bytes[..bytes.len() * 4 / 5 + 1]).expect(format).len();
        assert!((whole / 4..whole).contains(&kept), "{format}: {kept} of {whole}");

        bytes.truncate(6000);
        for place in (0..64).step_by(3) {
            let mut damaged = bytes.clone();
            damaged[place] ^= 0xff;
            for error in [read(&damaged), read(&bytes[..place])].into_iter().filter_map(Result::err) {
                assert!(error.contains("note.mp3"), "{error}");
            }
        }
    }
}

#[test]
fn what_is_not_audio_is_refused_by_name() {
    assert!(read(b"").unwrap_err().contains("note.mp3: it is empty"));
    assert!(read("Dear diary,\n".repeat(500).as_bytes()).unwrap_err().contains("note.mp3: it is not audio"));
    let folder = tempdir().unwrap();
    for path in [folder.path(), Path::new("no/such.wav")] {
        assert!(audio::read_file(path).unwrap_err().to_string().contains(path.to_str().unwrap()));
    }
}

#[test]
fn a_written_wav_reads_back() {
    let folder = tempdir().unwrap();
    for samples in [request("short_2"), Vec::new()] {
        let (path, clip) = (folder.path().join("out.wav"), Clip { samples, rate: RATE });
        audio::write_wav(&path, &clip).unwrap();
        assert_eq!(audio::read_file(&path).unwrap(), clip.samples);
        let error = audio::write_wav(&path.join("under.wav"), &clip).unwrap_err();
        assert!(error.to_string().contains("under.wav"));
    }
}

#[test]
fn sound_too_high_for_the_new_rate_is_removed_and_not_folded_down() {
    let passed = |pitch: f32| {
        let tone: Vec<f32> = (0..24_000).map(|n| (n as f32 * pitch / 48_000.0 * std::f32::consts::TAU).sin()).collect();
        energy(&Resampler::new(48_000, RATE).push(&tone)[1000..7000]) / 3000.0
    };
    assert!(passed(6000.0) > 0.9);
    assert!(passed(9000.0) < 1e-5);
}

#[test]
fn a_recording_of_over_four_hours_is_refused_from_its_header() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.wav");
    sayso_speech::audio::write_wav(&path, &sayso_speech::Clip { samples: Vec::new(), rate: 16_000 }).unwrap();
    // A format that no decoder knows, so only the header can have given the reason.
    let mut header = std::fs::read(&path).unwrap();
    header[20..22].copy_from_slice(&[0x34, 0x12]);
    std::fs::write(&path, header).unwrap();
    std::fs::File::options().write(true).open(&path).unwrap().set_len(32_000 * (4 * 3600 + 2)).unwrap();
    let error = sayso_speech::audio::read_file(&path).unwrap_err().to_string();
    assert!(error.ends_with("it is longer than 4 hours. Split it"), "{error}");
}
