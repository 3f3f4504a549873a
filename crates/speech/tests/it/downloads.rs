//! Downloads from a loopback hub that misbehaves on request.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use ring::digest;
use sayso_speech::{Download, Models, fetch_parakeet, has_parakeet};
use tempfile::tempdir;

const SIZE: usize = 300_000;

#[derive(Clone, Debug)]
struct Request {
    path: String,
    from: usize,
    authorization: Option<String>,
}

struct Server {
    address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `answer` gets each request and its number, and returns the bytes to send before hanging up.
    fn start(answer: impl Fn(&Request, usize) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        thread::spawn(move || {
            for (number, mut stream) in listener.incoming().flatten().enumerate() {
                let request = read_request(&stream);
                requests.lock().unwrap().push(request.clone());
                let _ = stream.write_all(&answer(&request, number));
            }
        });
        server
    }

    fn models(&self, folder: &Path) -> Models {
        Models::new(Some(folder.to_owned()), |_| {}).unwrap().with_hub(&self.address, Some("hf_secret"))
    }

    fn fetch(&self, folder: &Path) -> Result<Vec<u8>, String> {
        let path = self.models(folder).fetch("owner/model", "weights.bin").map_err(|error| error.to_string())?;
        Ok(fs::read(path).unwrap())
    }

    fn starts(&self) -> Vec<usize> {
        self.requests.lock().unwrap().iter().map(|request| request.from).collect()
    }
}

fn read_request(stream: &TcpStream) -> Request {
    let lines: Vec<String> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|l| !l.is_empty()).collect();
    let header = |prefix| lines.iter().find_map(|line| line.strip_prefix(prefix));
    Request {
        path: lines[0].split(' ').nth(1).unwrap().to_owned(),
        from: header("range: bytes=").map_or(0, |range| range.trim_end_matches('-').parse().unwrap()),
        authorization: header("authorization: ").map(str::to_owned),
    }
}

fn weights(version: u8) -> Vec<u8> {
    (0..SIZE).map(|index| (index % 251) as u8 ^ version).collect()
}

fn hex(algorithm: &'static digest::Algorithm, bytes: &[u8]) -> String {
    digest::digest(algorithm, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn status(code: u16, headers: &str) -> Vec<u8> {
    format!("HTTP/1.1 {code} Status\r\nconnection: close\r\n{headers}\r\n").into_bytes()
}

/// Promises the file from `from` to its end, and sends at most `limit` bytes of that.
fn part(file: &[u8], from: usize, limit: usize, headers: &str) -> Vec<u8> {
    let size = file.len();
    let length = format!("{headers}content-length: {}\r\n", size - from);
    let head = match from {
        0 => status(200, &length),
        _ => status(206, &format!("{length}content-range: bytes {from}-{}/{size}\r\n", size - 1)),
    };
    [&head, &file[from..size.min(from + limit)]].concat()
}

#[test]
fn a_cut_connection_is_continued_and_then_no_network_is_used() {
    let (hub, folder) = (Server::start(|request, _| part(&weights(0), request.from, 70_000, "")), tempdir().unwrap());
    let reports = Arc::new(Mutex::new(Vec::new()));
    let seen = reports.clone();
    let models = Models::new(Some(folder.path().to_owned()), move |report| seen.lock().unwrap().push(report)).unwrap();
    let path = models.with_hub(&hub.address, None).fetch("owner/model", "weights.bin").unwrap();

    assert_eq!(fs::read(path).unwrap(), weights(0));
    assert_eq!(hub.requests.lock().unwrap()[0].path, "/owner/model/resolve/main/weights.bin");
    let reports = reports.lock().unwrap();
    assert!(reports.is_sorted_by_key(|report: &Download| (report.done, report.finished)));
    let size = SIZE as u64;
    let last = Download { name: "model/weights.bin".to_owned(), done: size, total: Some(size), finished: true };
    assert_eq!(reports.last(), Some(&last));

    assert_eq!(hub.fetch(folder.path()).unwrap(), weights(0));
    assert_eq!(hub.starts(), [0, 70_000, 140_000, 210_000, 280_000]);
}

/// Leaves the first third of version 0 in the folder, as a killed process would.
fn interrupt_download(folder: &Path) {
    let dying = Server::start(|_, number| match number {
        0 => part(&weights(0), 0, 100_000, "etag: \"0\"\r\n"),
        _ => status(503, ""),
    });
    assert!(dying.fetch(folder).unwrap_err().contains("503"));
    assert!(!folder.join("owner/model/weights.bin").exists());
}

#[test]
fn a_later_run_goes_on_from_what_was_kept() {
    let folder = tempdir().unwrap();
    interrupt_download(folder.path());
    let hub = Server::start(|request, _| part(&weights(0), request.from, SIZE, "etag: \"0\"\r\n"));
    assert_eq!(hub.fetch(folder.path()).unwrap(), weights(0));
    assert_eq!(hub.starts(), [100_000]);
}

#[test]
fn a_file_that_has_changed_or_a_hub_without_ranges_starts_again() {
    let changed = Server::start(|request, _| part(&weights(1), request.from, SIZE, "etag: \"1\"\r\n"));
    let without_ranges = Server::start(|_, _| part(&weights(1), 0, SIZE, ""));
    for hub in [changed, without_ranges] {
        let folder = tempdir().unwrap();
        interrupt_download(folder.path());
        assert_eq!(hub.fetch(folder.path()).unwrap(), weights(1));
    }
}

#[test]
fn the_checksum_of_the_redirect_is_checked_and_the_token_stays_with_the_hub() {
    let blob = [format!("blob {SIZE}\0").into_bytes(), weights(0)].concat();
    for checksum in [hex(&digest::SHA256, &weights(0)), hex(&digest::SHA1_FOR_LEGACY_USE_ONLY, &blob)] {
        // The first three copies are bad, which is as many as one fetch tries.
        let storage = Server::start(|_, number| part(&weights(u8::from(number < 3)), 0, SIZE, ""));
        let redirect = status(302, &format!("location: {}/blob\r\nx-linked-etag: \"{checksum}\"\r\n", storage.address));
        let (hub, folder) = (Server::start(move |_, _| redirect.clone()), tempdir().unwrap());

        assert!(hub.fetch(folder.path()).unwrap_err().contains("damaged"));
        assert_eq!(hub.fetch(folder.path()).unwrap(), weights(0));
        assert_eq!(hub.requests.lock().unwrap()[0].authorization.as_deref(), Some("Bearer hf_secret"));
        assert!(storage.requests.lock().unwrap().iter().all(|request| request.authorization.is_none()));
    }
}

#[test]
fn a_token_that_has_expired_does_not_keep_a_public_model_away() {
    let hub = Server::start(|request, _| match request.authorization {
        Some(_) => status(401, ""),
        None => part(&weights(0), request.from, SIZE, ""),
    });
    assert_eq!(hub.fetch(tempdir().unwrap().path()).unwrap(), weights(0));
}

#[test]
fn several_at_once_share_one_download() {
    let (hub, folder) = (Server::start(|request, _| part(&weights(0), request.from, 200_000, "")), tempdir().unwrap());
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(hub.fetch(folder.path()).unwrap(), weights(0)));
        }
    });
    assert_eq!(hub.starts(), [0, 200_000]);
}

#[test]
fn a_refusal_says_what_to_do_and_is_retried_only_without_the_token() {
    for (code, advice) in [(401, "HF_TOKEN"), (403, "HF_TOKEN"), (404, "Check the name")] {
        let hub = Server::start(move |_, _| status(code, ""));
        let error = hub.fetch(tempdir().unwrap().path()).unwrap_err();
        assert!(error.contains("weights.bin of owner/model") && error.contains(advice), "{error}");
        let had_token: Vec<_> = hub.requests.lock().unwrap().iter().map(|it| it.authorization.is_some()).collect();
        assert_eq!(had_token, if code == 404 { &[true][..] } else { &[true, false] });
    }
}

#[test]
fn without_a_hub_the_error_says_where_to_put_the_file() {
    let (hub, folder) = (Server::start(|_, _| Vec::new()), tempdir().unwrap());
    let error = hub.fetch(folder.path()).unwrap_err();
    let place = folder.path().join("owner/model/weights.bin");
    assert!(error.contains("cannot be reached") && error.contains(place.to_str().unwrap()), "{error}");
}

#[test]
fn a_name_cannot_leave_the_folder_and_a_bad_folder_is_named() {
    let (hub, folder) = (Server::start(|_, _| status(404, "")), tempdir().unwrap());
    for (repository, file) in [("../up", "a"), ("/root", "a"), ("owner/model", "a?b"), ("", "")] {
        assert!(hub.models(folder.path()).fetch(repository, file).is_err());
    }
    let file = folder.path().join("file");
    fs::write(&file, "").unwrap();
    assert!(hub.fetch(&file).unwrap_err().contains("SAYSO_MODELS"));
    assert!(hub.starts().is_empty());
}

/// Three matrices of 1 MB that are large enough to be converted.
fn checkpoint() -> Vec<u8> {
    let entry = |at: usize| {
        format!(r#""m{at}":{{"dtype":"F32","shape":[512,512],"data_offsets":[{},{}]}}"#, at << 20, (at + 1) << 20)
    };
    let header = format!("{{{}}}", [0, 1, 2].map(entry).join(","));
    let values = (0..3 << 18).flat_map(|index| ((index % 1021) as f32 - 500.0).to_le_bytes());
    (header.len() as u64).to_le_bytes().into_iter().chain(header.into_bytes()).chain(values).collect()
}

/// Gives the int8 file, and where each request for the checkpoint began. `answer` is given that place.
fn convert(folder: &Path, answer: impl Fn(usize) -> Vec<u8> + Send + 'static) -> (Result<Vec<u8>, String>, Vec<usize>) {
    let hub = Server::start(move |request, _| match request.path.ends_with("tokenizer.json") {
        true => part(b"{}", 0, 2, ""),
        false => answer(request.from),
    });
    let fetched = fetch_parakeet(&hub.models(folder)).map_err(|error| error.to_string());
    hub.requests.lock().unwrap().retain(|request| request.path.ends_with("model.safetensors"));
    (fetched.map(|(weights, _)| fs::read(weights).unwrap()), hub.starts())
}

fn checked_part(file: &[u8], from: usize, limit: usize) -> Vec<u8> {
    part(file, from, limit, &format!("x-linked-etag: \"{}\"\r\n", hex(&digest::SHA256, &checkpoint())))
}

#[test]
fn a_conversion_goes_on_from_its_last_whole_tensor_and_leaves_only_the_small_file() {
    let whole = convert(tempdir().unwrap().path(), |_| checked_part(&checkpoint(), 0, 4 << 20)).0.unwrap();
    assert!(whole.len() < checkpoint().len() / 3);

    let folder = tempdir().unwrap();
    let dying = |from| if from == 0 { checked_part(&checkpoint(), 0, 3 << 19) } else { status(404, "") };
    assert!(convert(folder.path(), dying).0.is_err());
    assert!(!has_parakeet(&Models::new(Some(folder.path().to_owned()), |_| {}).unwrap()));
    // A killed process has written more than it had taken note of.
    let kept = folder.path().join("nvidia/parakeet-tdt-0.6b-v3");
    fs::File::options().append(true).open(kept.join("model.int8.part")).unwrap().write_all(b"more").unwrap();

    let (resumed, starts) = convert(folder.path(), |from| checked_part(&checkpoint(), from, 3 << 19));
    assert!(resumed.unwrap() == whole);
    assert_eq!(starts, [2, 1].map(|left| checkpoint().len() - (left << 20)));
    let size: u64 = fs::read_dir(kept).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert_eq!(size as usize, whole.len() + "{}".len());
}

#[test]
fn a_checkpoint_that_was_damaged_before_a_cut_or_is_none_at_all_is_not_kept() {
    let mut damaged = checkpoint();
    damaged[1000] ^= 1;
    for file in [damaged, b"<!DOCTYPE html>Sign in to this network".to_vec()] {
        let (fetched, _) = convert(tempdir().unwrap().path(), move |from| checked_part(&file, from, 5 << 19));
        assert!(fetched.is_err_and(|error| error.contains("damaged")));
    }
}
