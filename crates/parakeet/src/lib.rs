//! `nvidia/parakeet-tdt-0.6b-v3`: 16 kHz samples in, English words out. Knows nothing of downloads, turns or threads
//! other than its own.
//!
//! A crate of its own so that it can be optimised in every profile. Matrices are flat slices, one row for each frame.

mod attention;
mod block;
mod boost;
mod convolution;
mod decoder;
mod encoder;
mod file;
mod linear;
mod math;
mod mel;
mod phrases;
mod search;
mod stream;
mod subsampling;
mod tokens;
mod weights;

use std::io;
use std::path::Path;

use rayon::{ThreadPool, ThreadPoolBuilder};

pub use boost::Names;
pub use file::Converter;
pub use mel::filter as mel_filter;
pub use stream::{Stream, Words};

/// The loaded model. Any number of [`Stream`]s may share it.
pub struct Model {
    spectrogram: mel::Spectrogram,
    encoder: encoder::Encoder,
    decoder: decoder::Decoder,
    tokens: tokens::Tokens,
    pool: ThreadPool,
}

impl Model {
    /// `weights` is what a [`Converter`] wrote, and `tokenizer` the repository's `tokenizer.json`.
    pub fn load(weights: &Path, tokenizer: &Path, threads: usize) -> io::Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "parakeet".to_owned());
        let pool = pool.build().map_err(io::Error::other)?;
        let (tokens, weights) = (tokens::Tokens::read(tokenizer)?, weights::Weights::open(weights)?);
        let encoder = pool.install(|| encoder::Encoder::load(&weights))?;
        let decoder = decoder::Decoder::load(&weights)?;
        Ok(Self { spectrogram: mel::Spectrogram::new(), encoder, decoder, tokens, pool })
    }
}

/// The values that the encoder has for each frame of 80 ms.
const WIDTH: usize = 1024;

fn invalid(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason.into())
}
