//! A server's sound is played as it arrives, and the next line is asked for meanwhile.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Instant;

use sayso_speech::Language::Korean;
use sayso_speech::Playback;
use serde_json::json;

use crate::outside_voices::{Studio, WORDS, eventually, server, tone};
use crate::sound::speaker_with;

/// The next request's connection, once it has been answered as far as the sound.
fn asked(listener: &TcpListener, kind: &str) -> TcpStream {
    let mut stream = BufReader::new(listener.accept().unwrap().0);
    stream.read_until(b'}', &mut Vec::new()).unwrap();
    let mut stream = stream.into_inner();
    write!(stream, "HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\nconnection: close\r\n\r\n").unwrap();
    stream
}

fn studio() -> (Studio, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    (Studio::started(json!({ "url": format!("http://{}", listener.local_addr().unwrap()) })), listener)
}

#[test]
fn a_line_starts_before_its_sound_is_whole_and_the_next_is_made_while_it_plays() {
    for (kind, sound) in [("audio/wav", tone()), ("audio/pcm", tone()[44..].to_vec())] {
        let (studio, listener) = studio();
        let (speaker, events) = speaker_with(studio.voices.clone());
        let outlet = RefCell::new(speaker.outlet(16_000));
        speaker.say(1, WORDS, Korean);
        speaker.say(2, "다음 문장이에요.", Korean);

        // The cut falls inside a sample.
        let (mut first, (start, rest)) = (asked(&listener, kind), sound.split_at(6001));
        first.write_all(start).unwrap();
        eventually("the first sound", || {
            outlet.borrow_mut().fill(&mut [0.0; 160], Instant::now());
            matches!(events.try_recv(), Ok(Playback::Started { line: 1, .. }))
        });
        first.write_all(rest).unwrap();
        drop(first);

        // Nothing more has been played, so the first line is not over.
        let second = asked(&listener, kind);
        assert!(events.try_recv().is_err());
        speaker.cancel(2);
        eventually("the cancelled line to hang up", || (&second).write_all(&sound).is_err());
        assert_eq!(studio.voices.take_replaced(), []);
    }
}

#[test]
fn streamed_sound_is_the_same_as_a_whole_file() {
    let wav = tone();
    let (left, header) = (wav[44..].chunks(2), &wav[..44]);
    let mut stereo = [header, &left.flat_map(|sample| [sample, sample].concat()).collect::<Vec<_>>()].concat();
    (stereo[22], stereo[32]) = (2, 4);
    stereo[28..32].copy_from_slice(&96_000_u32.to_le_bytes());
    let [streamed, whole] = [wav, stereo].map(|reply| {
        let (url, _requests) = server("200 OK", "content-type: audio/wav", reply);
        Studio::started(json!({ "url": url })).say(WORDS).samples
    });
    assert_eq!(streamed.len(), whole.len());
    assert!(streamed.iter().zip(&whole).all(|(a, b)| (a - b).abs() < 1e-3));
}
