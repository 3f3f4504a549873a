//! The espeak-ng program: Piper's phonemes, and a plain voice of its own. It runs as a child, since it is under the GPL.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use super::{Chunks, Voice, text};
use crate::Error;

pub(super) const PROGRAM: &str = "espeak-ng";
const RATE: u32 = 22_050;
const WORDS_A_MINUTE: f32 = 175.0;
/// A phrase takes milliseconds. This only ends a child that is stuck.
const TIME_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Espeak {
    voice: String,
}

impl Espeak {
    pub fn new(voice: &str) -> Result<Self, Error> {
        let espeak = Self { voice: voice.to_owned() };
        espeak.speak("1", 1.0).map(drop)?;
        Ok(espeak)
    }
}

impl Voice for Espeak {
    fn rate(&self) -> u32 {
        RATE
    }

    fn speak(&self, phrase: &str, speed: f32) -> Result<Chunks<'_>, Error> {
        let pace = (WORDS_A_MINUTE * speed).round().to_string();
        let wav = Run::start(&self.voice, &["--stdout", "-s", &pace])?.finish(&format!("{phrase}\n"))?;
        // The header of a streamed WAV overstates its length, so the samples end in an error.
        let samples = hound::WavReader::new(wav.as_slice())
            .map(|wav| wav.into_samples::<i16>().map_while(Result::ok).map(crate::audio::from_pcm).collect());
        Ok(Box::new(samples.into_iter().map(Ok)))
    }
}

/// Nearly all of espeak-ng's time is start-up, so the next child is started before its text is known.
pub(super) struct Phonemizer {
    voice: String,
    spare: Mutex<Option<Run>>,
}

impl Phonemizer {
    pub fn new(voice: &str) -> Self {
        Self { voice: voice.to_owned(), spare: Mutex::new(None) }
    }

    /// IPA with the punctuation that espeak-ng drops put back, as Piper's voices were trained on.
    pub fn phonemes(&self, phrase: &str) -> Result<String, Error> {
        let clauses = text::clauses(phrase);
        // A blank line in gives a blank line out, which tells the clauses apart.
        let input: String = clauses.iter().map(|(clause, _)| with_letter_a(clause) + "\n\n").collect();
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).take();
        let output = match spare.and_then(|spare| spare.finish(&input).ok()) {
            Some(output) => output,
            None => self.start()?.finish(&input)?,
        };
        let marks: Vec<Option<char>> = clauses.iter().map(|(_, mark)| *mark).collect();
        Ok(punctuate(&String::from_utf8_lossy(&output), &marks))
    }

    /// Call when the processor is no longer needed for first audio.
    pub fn restock(&self) {
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        if spare.is_none() {
            *spare = self.start().ok();
        }
    }

    fn start(&self) -> Result<Run, Error> {
        Run::start(&self.voice, &["-q", "--ipa"])
    }
}

/// espeak-ng takes the letter of "dash A" for an article, which only a clause's first word has a capital for.
fn with_letter_a(clause: &str) -> String {
    clause.replace(" A ", " eigh ")
}

fn punctuate(output: &str, marks: &[Option<char>]) -> String {
    let lines: Vec<String> = output.lines().map(without_language_flags).collect();
    let clauses: Vec<String> =
        lines.split(String::is_empty).filter(|lines| !lines.is_empty()).map(|lines| lines.join(", ")).collect();
    // If espeak-ng saw other clauses than we did, only the last mark is certain.
    let clauses = if clauses.len() == marks.len() { clauses } else { vec![clauses.join(", ")] };
    let marks = &marks[marks.len().saturating_sub(clauses.len())..];
    let marked = clauses.into_iter().zip(marks).filter(|(clause, _)| !clause.is_empty()).map(|(mut clause, mark)| {
        clause.extend(*mark);
        clause
    });
    marked.collect::<Vec<_>>().join(" ")
}

/// espeak-ng brackets a foreign word with flags such as "(ko)" and "(en)".
fn without_language_flags(line: &str) -> String {
    line.trim().split('(').map(|part| part.split_once(')').map_or(part, |(_, after)| after)).collect()
}

/// A child that waits for its text. It ends by itself if we die, because its input closes.
struct Run {
    child: Child,
    voice: String,
}

impl Run {
    fn start(voice: &str, arguments: &[&str]) -> Result<Self, Error> {
        let mut command = Command::new(PROGRAM);
        command.args(["-b", "1", "-v", voice]).args(arguments);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let child = child.map_err(|error| {
            Error::Voice(match error.kind() {
                io::ErrorKind::NotFound => format!(
                    "speaking needs {PROGRAM}, which is not installed. \
                     Install the package {PROGRAM} with apt, dnf, pacman or brew"
                ),
                _ => format!("cannot start {PROGRAM}: {error}. Try installing it again"),
            })
        })?;
        Ok(Self { child, voice: voice.to_owned() })
    }

    fn finish(mut self, text: &str) -> Result<Vec<u8>, Error> {
        let (mut input, mut output) = (self.child.stdin.take(), self.child.stdout.take());
        let (text, (sender, receiver)) = (text.to_owned(), mpsc::channel());
        thread::spawn(move || {
            // A phrase is far smaller than a pipe, so this cannot block. Failure shows in the exit status.
            let _ = input.take().map(|mut input| input.write_all(text.as_bytes()));
            let mut bytes = Vec::new();
            let _ = output.as_mut().map(|output| output.read_to_end(&mut bytes));
            let _ = sender.send(bytes);
        });
        let problem = match receiver.recv_timeout(TIME_LIMIT).map(|bytes| (bytes, self.child.wait())) {
            Ok((bytes, Ok(status))) if status.success() => return Ok(bytes),
            Ok((_, Ok(status))) => status.to_string(),
            Ok((_, Err(error))) => error.to_string(),
            Err(_) => "no answer".to_owned(),
        };
        Err(Error::Voice(format!(
            "{PROGRAM} failed ({problem}). Check that `{PROGRAM} --voices` lists {:?}",
            self.voice
        )))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_returns_to_its_clause() {
        assert_eq!(punctuate("a b\n\nc\nd\n\n(ko)e(en) f\n\n", &[Some(':'), Some('?'), None]), "a b: c, d? e f");
    }

    #[test]
    fn a_clause_without_phonemes_leaves_the_last_mark() {
        assert_eq!(punctuate("a\n\n\n\nc\n\n", &[Some(';'), Some(':'), Some('?')]), "a, c?");
        assert_eq!(punctuate("\n\n", &[Some('.')]), "");
    }

    #[test]
    fn the_letter_a_is_told_from_the_article() {
        let phonemes = Phonemizer::new("en-us").phonemes("A dash A flag.").unwrap();
        assert!(phonemes.starts_with('ɐ') && phonemes.contains("eɪ"), "{phonemes}");
    }

    #[test]
    fn a_spare_that_has_died_is_replaced() {
        let phonemizer = Phonemizer::new("en");
        let expected = phonemizer.phonemes("--help, please.").unwrap();
        assert!(expected.contains("hˈɛlp, ") && expected.ends_with('.'), "{expected}");
        phonemizer.restock();
        phonemizer.spare.lock().unwrap().as_mut().unwrap().child.kill().unwrap();
        assert_eq!(phonemizer.phonemes("--help, please.").unwrap(), expected);
    }
}
