//! Recognition on a loopback server that speaks OpenAI's transcription API.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread;

use crossbeam_channel::Receiver;
use sayso_speech::{Hearing, ListenSettings, Recognizer, RecognizerSettings, Server};

use crate::listening::{Ear, pause, wholeness};
use crate::recognition::ENGLISH;
use crate::sound::{models, request};

const KEY: &str = "dummy-key";

/// `answer` is given each request, head and body, and returns a status and a body.
fn serve<S: std::fmt::Display>(
    answer: impl Fn(&str) -> (S, String) + Send + 'static,
) -> (Recognizer, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1/", listener.local_addr().unwrap());
    let (sender, requests) = crossbeam_channel::unbounded();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head =
                Vec::from_iter(reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            let mut body = vec![0; length.parse().unwrap()];
            reader.read_exact(&mut body).unwrap();
            let request = head.join("\n") + "\n" + &String::from_utf8_lossy(&body);
            let (status, body) = answer(&request);
            let _ = sender.send(request);
            let _ = write!(stream, "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{body}");
        }
    });
    (connect(&url).unwrap(), requests)
}

fn connect(url: &str) -> Result<Recognizer, sayso_speech::Error> {
    let server = Server { url: url.to_owned(), model: "large".to_owned(), api_key: Some(KEY.to_owned()) };
    Recognizer::load(&models(), &RecognizerSettings { server: Some(server), ..Default::default() })
}

fn transcript(text: &str) -> (u16, String) {
    (200, serde_json::json!({ "text": text }).to_string())
}

#[test]
fn the_request_is_in_the_form_that_openai_defines() {
    let (recognizer, requests) = serve(|_| transcript(" Run the\ntests."));
    let heard = recognizer.transcribe_with_hints(&request("short_1"), ENGLISH, &["serde".to_owned()]);
    assert_eq!(heard.unwrap(), "Run the tests.");
    let sent = requests.recv().unwrap();
    for part in [
        "POST /v1/audio/transcriptions HTTP/1.1",
        "authorization: Bearer dummy-key",
        "name=\"model\"\r\n\r\nlarge\r\n",
        "name=\"language\"\r\n\r\nen\r\n",
        "name=\"prompt\"\r\n\r\nserde.\r\n",
        "name=\"file\"; filename=\"speech.wav\"\r\nContent-Type: audio/wav\r\n\r\nRIFF",
    ] {
        assert!(sent.contains(part), "{part}");
    }
}

#[test]
fn silence_is_not_sent_and_a_request_is_sent_once() {
    let (recognizer, requests) = serve(|_| transcript("useEffect 훅에서 memory leak 고쳐줘"));
    let events = Ear::with(recognizer, ListenSettings::default()).events(&[&pause(5000), &request("short_3")]);
    let is_korean = |event: &Hearing| {
        matches!(event, Hearing::Final { text, language, .. }
            if text == "useEffect 훅에서 memory leak 고쳐줘" && language.code() == "ko")
    };
    assert!(events.iter().any(is_korean), "{events:?}");
    assert_eq!(requests.len(), 1);
}

#[test]
fn hints_that_come_back_as_the_transcript_are_checked_without_them() {
    let recite =
        |request: &str| if request.contains("\"prompt\"") { "tokio, serde, axum" } else { "Thanks for watching!" };
    let (recognizer, requests) = serve(move |request| transcript(recite(request)));
    let ear = Ear::with(recognizer, ListenSettings::default());
    ear.listener.set_hints(["tokio", "serde", "axum"].map(String::from).to_vec());
    assert_eq!(ear.hears(&[&request("short_3")]), [""; 0]);
    assert_eq!(requests.len(), 2);
}

#[test]
fn a_failure_says_what_to_do_and_never_shows_the_key() {
    for (status, advice) in [(401, "API key"), (404, "model's name"), (429, "quota"), (500, "log"), (200, "compatible")]
    {
        let (recognizer, _) = serve(move |_| (status, format!("<p>wrong key {KEY}</p>")));
        let events = Ear::with(recognizer, ListenSettings::default()).events(&[&request("short_3")]);
        let advises = |event: &Hearing| matches!(event, Hearing::Trouble(message) if message.contains(advice));
        assert!(events.iter().any(advises) && events.contains(&Hearing::Discarded), "{events:?}");
        assert!(!format!("{events:?}").contains(KEY));
    }
    assert!(connect("localhost:8000").unwrap_err().to_string().contains("must look like"));
}

#[test]
fn a_transcript_with_too_few_words_for_its_sound_is_not_whole() {
    for (text, is_whole) in [("Run the tests and tell me what fails.", true), ("Sure, sure.", false)] {
        let (recognizer, _) = serve(move |_| transcript(text));
        let events = Ear::with(recognizer, ListenSettings::default()).events(&[&request("short_1")]);
        assert_eq!(wholeness(&events), [is_whole], "{text}");
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    elsewhere.set_nonblocking(true).unwrap();
    let redirect = format!("302 Found\r\nlocation: http://{}/", elsewhere.local_addr().unwrap());
    let (recognizer, _) = serve(move |_| (redirect.clone(), String::new()));
    let error = recognizer.transcribe(&request("short_1"), ENGLISH).unwrap_err().to_string();
    assert!(error.contains("It has moved") && elsewhere.accept().is_err(), "{error}");
}
