use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use sayso_speech::Language::English;
use sayso_speech::audio::{Duplex, Notice, Pipe};
use sayso_speech::{Playback, RATE, Speaker, Voices};

use crate::sound::{DEADLINE, Hum, SECOND, next_end, speaker_with, until};

struct Running {
    speaker: Speaker,
    events: Receiver<Playback>,
    notices: Receiver<Notice>,
    input: Arc<Mutex<Vec<f32>>>,
    _pipe: Pipe,
}

fn start(reader: impl Read + Send + 'static, writer: impl Write + Send + 'static) -> Running {
    let (speaker, events) = speaker_with(Voices::only(Hum));
    let (sender, notices) = crossbeam_channel::unbounded();
    let input = Arc::new(Mutex::new(Vec::new()));
    let heard = input.clone();
    let on_input = move |samples: &[f32]| heard.lock().unwrap().extend(samples);
    let on_notice = move |notice| drop(sender.send(notice));
    let _pipe = Pipe::start(reader, writer, Duplex::default(), speaker.clone(), on_input, on_notice);
    Running { speaker, events, notices, input, _pipe }
}

/// Gives its bytes an odd number at a time.
struct Dribble(io::Cursor<Vec<u8>>);

impl Read for Dribble {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = [1, 7, 333][self.0.position() as usize % 3];
        self.0.read(&mut buffer[..count])
    }
}

#[test]
fn input_comes_through_exactly_however_it_is_cut() {
    let samples: Vec<i16> = (i16::MIN..=i16::MAX).collect();
    let bytes = samples.iter().flat_map(|sample| sample.to_le_bytes()).chain([0x7f]).collect();
    let running = start(Dribble(io::Cursor::new(bytes)), io::sink());
    assert_eq!(running.notices.recv_timeout(DEADLINE), Ok(Notice::InputEnded));
    assert!(running.input.lock().unwrap().iter().map(|sample| (sample * 32768.0) as i16).eq(samples));
}

/// Notes when each write came, and what it held.
struct Tape(Sender<(Instant, Vec<u8>)>);

impl Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.0.send((Instant::now(), bytes.to_vec()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn output_is_whole_and_never_more_than_40_ms_ahead_even_with_no_input() {
    let (tape, writes) = crossbeam_channel::unbounded();
    let running = start(io::empty(), Tape(tape));
    let asked = Instant::now();
    running.speaker.say(1, "10", English);
    assert!(matches!(next_end(&running.events), Playback::Finished { line: 1, .. }));
    assert!(asked.elapsed() >= Duration::from_secs(1), "finished before it was heard");

    let mut samples = Vec::new();
    for (when, bytes) in writes.try_iter() {
        samples.extend(bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)));
        assert!(samples.len() as f64 / f64::from(RATE) <= (when - asked).as_secs_f64() + 0.04);
    }
    assert!(samples[16] > 8000, "silence came first");
    assert!(samples.iter().filter(|&&sample| sample > 8000).count().abs_diff(SECOND) < 4);
}

#[test]
fn a_closed_output_is_reported_and_fails_lines_while_input_goes_on() {
    let ((input, mut microphone), (loudspeaker, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let running = start(input, output);
    drop(loudspeaker);
    for line in 1..=2 {
        running.speaker.say(line, "10", English);
        assert!(matches!(next_end(&running.events), Playback::Failed { line: failed, .. } if failed == line));
    }
    assert_eq!(running.notices.recv_timeout(DEADLINE), Ok(Notice::OutputClosed));
    // The echo guard may hold the last of it back.
    microphone.write_all(&[0; 64_000]).unwrap();
    until("input arrives", || running.input.lock().unwrap().len() >= 16_000);
}

/// Blocks until the channel's sender is dropped.
struct Stalled(Receiver<()>);

impl Write for Stalled {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.0.recv();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_stalled_reader_fails_lines_until_it_reads_again() {
    let (stall, stalled) = crossbeam_channel::bounded(0);
    let running = start(io::empty(), Stalled(stalled));
    running.speaker.say(1, "10", English);
    assert!(matches!(next_end(&running.events), Playback::Failed { message, .. } if message.contains("reading")));
    drop(stall);
    until("a line plays", || {
        running.speaker.say(2, "1", English);
        matches!(next_end(&running.events), Playback::Finished { line: 2, .. })
    });
}
