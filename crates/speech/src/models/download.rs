//! One download. It grows in a file of its own, and takes its real name only once it is whole and checked.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use ring::digest;

use super::converting::{self, Place};
use super::hub::{Hub, Offer, Refusal};
use crate::Error;

/// Attempts in a row that may bring nothing new.
const ATTEMPTS: u32 = 3;
const RETRY_WAIT: Duration = Duration::from_millis(300);
const REPORT_EVERY: Duration = Duration::from_millis(100);

pub(super) struct Transfer<'a> {
    pub hub: &'a Hub,
    pub repository: &'a str,
    pub file: &'a str,
    pub path: &'a Path,
    pub form: Form,
}

/// How a file is kept.
#[derive(Clone, Copy)]
pub(super) enum Form {
    AsSent,
    Int8,
}

/// The body of an offer, reported as it is read.
pub(super) struct Arrival<'a> {
    offer: Offer,
    done: u64,
    next_report: Instant,
    report: &'a mut dyn FnMut(u64, Option<u64>),
}

pub(super) enum Failure {
    Refused(Refusal),
    Cut(String),
    /// What is on disk cannot be continued.
    Damaged,
    Disk(io::Error),
}

impl Transfer<'_> {
    /// The caller holds the file's lock.
    pub fn run(&self, report: &mut dyn FnMut(u64, Option<u64>)) -> Result<(), Error> {
        let mut furthest = self.bytes_kept();
        let mut fruitless = 0;
        report(furthest, None);
        loop {
            let Err(failure) = self.attempt(report) else { return Ok(()) };
            if matches!(failure, Failure::Damaged) {
                self.discard();
            }
            fruitless = if self.bytes_kept() > furthest { 0 } else { fruitless + 1 };
            furthest = furthest.max(self.bytes_kept());
            if fruitless == ATTEMPTS || !failure.may_pass() {
                return Err(self.explain(failure));
            }
            thread::sleep(RETRY_WAIT * fruitless);
        }
    }

    pub fn bytes_kept(&self) -> u64 {
        match self.form {
            Form::AsSent => fs::metadata(self.part()).map_or(0, |metadata| metadata.len()),
            Form::Int8 => Place::of(&self.part()).taken,
        }
    }

    pub fn disk_error(&self, error: &io::Error) -> Error {
        Error::Model(format!(
            "cannot write {}: {error}. Make room there, or set SAYSO_MODELS to another folder",
            self.path.display()
        ))
    }

    fn attempt(&self, report: &mut dyn FnMut(u64, Option<u64>)) -> Result<(), Failure> {
        let kept = self.bytes_kept();
        let offer = self.hub.request(self.repository, self.file, kept).map_err(|refusal| match refusal {
            Refusal::Status(416) => Failure::Damaged,
            refusal => Failure::Refused(refusal),
        })?;
        if offer.offset == 0 {
            self.discard();
            fs::write(self.version_file(), &offer.version)?;
        } else if offer.offset != kept || !fs::read_to_string(self.version_file()).is_ok_and(|v| v == offer.version) {
            return Err(Failure::Damaged);
        }

        let checksum = offer.checksum.clone();
        let mut arrival = Arrival { done: offer.offset, offer, next_report: Instant::now(), report };
        let is_intact = match self.form {
            Form::AsSent => {
                self.receive(&mut arrival)?;
                checksum.map_or(Ok(true), |checksum| matches_checksum(&self.part(), arrival.done, &checksum))?
            }
            Form::Int8 => {
                let found = converting::receive(&mut arrival, &self.part())?;
                checksum.is_none_or(|checksum| checksum.len() != found.len() || checksum == found)
            }
        };
        if !is_intact {
            return Err(Failure::Damaged);
        }
        fs::rename(self.part(), self.path)?;
        self.discard();
        Ok(())
    }

    /// Appends the body to what is kept.
    fn receive(&self, arrival: &mut Arrival) -> Result<(), Failure> {
        let mut part = File::options().create(true).append(true).open(self.part())?;
        let mut buffer = vec![0; 1 << 16];
        while let count @ 1.. = arrival.read(&mut buffer)? {
            part.write_all(&buffer[..count])?;
        }
        Ok(part.sync_all()?)
    }

    fn part(&self) -> PathBuf {
        self.path.with_added_extension("part")
    }

    /// Says which version of the file the kept bytes belong to.
    fn version_file(&self) -> PathBuf {
        self.path.with_added_extension("part-of")
    }

    fn discard(&self) {
        for leftover in [Place::file(&self.part()), self.part(), self.version_file()] {
            let _ = fs::remove_file(leftover);
        }
    }

    fn explain(&self, failure: Failure) -> Error {
        let (host, repository, file) = (self.hub.host(), self.repository, self.file);
        let reason = match failure {
            Failure::Disk(error) => return self.disk_error(&error),
            Failure::Damaged => "it keeps arriving damaged. Check any proxy or mirror, then try again".to_owned(),
            Failure::Cut(cause) => format!("{cause}. Try again: it goes on from where it stopped"),
            Failure::Refused(Refusal::Stalled) => format!("{host} does not answer. Try again later"),
            Failure::Refused(Refusal::Unreachable(cause)) => format!(
                "{host} cannot be reached ({cause}). Connect to the internet once, or copy {} to {}",
                match self.form {
                    Form::AsSent => "the file",
                    Form::Int8 => "what sayso made of it on another machine",
                },
                self.path.display()
            ),
            Failure::Refused(Refusal::Status(404)) => format!("{host} has no such file (404). Check the name"),
            Failure::Refused(Refusal::Status(status @ (401 | 403))) => {
                format!("{host} refused ({status}). Check the name; a private or gated model needs HF_TOKEN")
            }
            Failure::Refused(Refusal::Status(status)) => format!("{host} answered {status}. Try again later"),
        };
        Error::Model(format!("cannot download {file} of {repository}: {reason}"))
    }
}

impl Arrival<'_> {
    /// 0 only at the end of a body that is as long as the hub said.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Failure> {
        let count = self.offer.body.read(buffer).map_err(|error| Failure::Cut(sayso_http::cause(&error)))?;
        self.done += count as u64;
        if count == 0 || Instant::now() >= self.next_report {
            (self.report)(self.done, self.offer.size);
            self.next_report = Instant::now() + REPORT_EVERY;
        }
        match self.offer.size {
            Some(size) if self.done > size => Err(Failure::Damaged),
            Some(size) if self.done < size && count == 0 => Err(Failure::closed_early()),
            _ => Ok(count),
        }
    }

    pub fn fill(&mut self, mut buffer: &mut [u8]) -> Result<(), Failure> {
        while !buffer.is_empty() {
            match self.read(buffer)? {
                0 => return Err(Failure::closed_early()),
                count => buffer = &mut buffer[count..],
            }
        }
        Ok(())
    }
}

impl Failure {
    fn closed_early() -> Self {
        Self::Cut("the connection closed early".to_owned())
    }

    fn may_pass(&self) -> bool {
        match self {
            Self::Refused(Refusal::Status(status)) => matches!(status, 408 | 429 | 500..),
            Self::Disk(_) => false,
            Self::Refused(_) | Self::Cut(_) | Self::Damaged => true,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Disk(error)
    }
}

/// A checksum of a kind that we do not know proves nothing, and passes.
fn matches_checksum(path: &Path, size: u64, checksum: &str) -> io::Result<bool> {
    let (algorithm, prefix) = match checksum.len() {
        _ if !checksum.bytes().all(|byte| byte.is_ascii_hexdigit()) => return Ok(true),
        64 => (&digest::SHA256, String::new()),
        40 => (&digest::SHA1_FOR_LEGACY_USE_ONLY, format!("blob {size}\0")),
        _ => return Ok(true),
    };
    let mut context = digest::Context::new(algorithm);
    context.update(prefix.as_bytes());
    let mut file = File::open(path)?;
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = file.read(&mut buffer)? {
        context.update(&buffer[..count]);
    }
    Ok(hex(context.finish().as_ref()) == checksum)
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
