//! Keeps a checkpoint as int8 while it arrives, so that the original, four times the size, is never on disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sayso_parakeet::Converter;
use sha2::digest::common::hazmat::SerializableState;
use sha2::{Digest, Sha256};

use super::download::{Arrival, Failure, hex};

/// A killed process loses at most this much of the download, and the tensor that it was at.
const SAVE_EVERY: u64 = 32 << 20;

/// How far a conversion has come. The original's bytes are gone, so the state of their checksum is part of it.
#[derive(Default)]
pub(super) struct Place {
    /// Bytes of the original, and of what was made from them.
    pub taken: u64,
    written: u64,
    checksum: Sha256,
}

impl Place {
    /// The beginning, unless a place was saved and the file reaches it.
    pub fn of(part: &Path) -> Self {
        let saved = || {
            let bytes = fs::read(Self::file(part)).ok()?;
            let (taken, rest) = bytes.split_first_chunk()?;
            let (written, state) = rest.split_first_chunk()?;
            let checksum = Sha256::deserialize(state.try_into().ok()?).ok()?;
            Some(Self { taken: u64::from_le_bytes(*taken), written: u64::from_le_bytes(*written), checksum })
        };
        saved().filter(|place| fs::metadata(part).is_ok_and(|file| file.len() >= place.written)).unwrap_or_default()
    }

    pub fn file(part: &Path) -> PathBuf {
        part.with_extension("part-at")
    }

    fn save(&self, part: &Path, out: &File) -> io::Result<()> {
        out.sync_data()?;
        let draft = part.with_extension("part-next");
        let state = self.checksum.serialize();
        fs::write(&draft, [&self.taken.to_le_bytes()[..], &self.written.to_le_bytes(), &state].concat())?;
        fs::rename(draft, Self::file(part))
    }
}

/// Goes on from the saved place to the last tensor, and returns the original's SHA-256 in hex.
pub(super) fn receive(arrival: &mut Arrival, part: &Path) -> Result<String, Failure> {
    let mut place = Place::of(part);
    let mut out = File::options().create(true).read(true).append(true).open(part)?;
    out.set_len(place.written)?;
    let mut converter = match place.taken {
        0 => Converter::default(),
        taken => Converter::resume(&mut out, taken).map_err(|_| Failure::Damaged)?,
    };
    let (mut piece, mut saved) = (Vec::new(), place.taken);
    while let Some(length) = converter.wanted() {
        piece.resize(length, 0);
        let filled = arrival.fill(&mut piece);
        if converter.has_header() && (filled.is_err() || place.taken >= saved + SAVE_EVERY) {
            place.save(part, &out)?;
            saved = place.taken;
        }
        filled?;
        let converted = converter.convert(&piece).map_err(|_| Failure::Damaged)?;
        out.write_all(&converted)?;
        place.checksum.update(&piece);
        place.taken += piece.len() as u64;
        place.written += converted.len() as u64;
    }
    if arrival.read(&mut [0])? > 0 {
        return Err(Failure::Damaged);
    }
    out.sync_all()?;
    Ok(hex(&place.checksum.finalize()))
}
