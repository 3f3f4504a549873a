//! The int8 file, and how a safetensors checkpoint becomes one without being stored.
//!
//! The file keeps the checkpoint's header and its order of tensors. A large matrix becomes a scale for each row, the
//! sum of each row, and then the rows as bytes. Every other tensor is copied.

use std::io::{self, Read};

use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::invalid;

/// Takes a checkpoint piece by piece: the header's length, the header, and then each tensor.
#[derive(Debug, Default)]
pub struct Converter {
    header_length: Option<usize>,
    /// The next one is last.
    remaining: Option<Vec<Tensor>>,
}

impl Converter {
    /// Goes on with a file that was made from the first `taken` bytes of a checkpoint.
    pub fn resume(converted: &mut impl Read, taken: u64) -> io::Result<Self> {
        let (mut place, mut tensors) = read_header(converted)?;
        tensors.reverse();
        while let Some(done) = tensors.pop_if(|_| place < taken) {
            place += done.source_length as u64;
        }
        if place != taken {
            return Err(invalid("it does not end with a whole tensor"));
        }
        Ok(Self { header_length: None, remaining: Some(tensors) })
    }

    /// Only then can the file be resumed.
    pub fn has_header(&self) -> bool {
        self.remaining.is_some()
    }

    /// The length of the next piece. `None` after the last.
    pub fn wanted(&self) -> Option<usize> {
        match &self.remaining {
            Some(tensors) => tensors.last().map(|tensor| tensor.source_length),
            None => Some(self.header_length.unwrap_or(size_of::<u64>())),
        }
    }

    /// What to append to the file for a piece of the wanted length.
    pub fn convert(&mut self, piece: &[u8]) -> io::Result<Vec<u8>> {
        assert_eq!(Some(piece.len()), self.wanted());
        match (&mut self.remaining, self.header_length) {
            (Some(tensors), _) => {
                if let Some(matrix) = tensors.pop().filter(|tensor| tensor.is_quantised) {
                    return Ok(quantise(piece, matrix.rows));
                }
            }
            (None, Some(_)) => self.remaining = Some(parse_header(piece)?.into_iter().rev().collect()),
            (None, None) => self.header_length = Some(read_header_length(&mut &*piece)?),
        }
        Ok(piece.to_vec())
    }
}

#[derive(Debug)]
pub(crate) struct Tensor {
    pub name: String,
    pub rows: usize,
    pub is_quantised: bool,
    source_length: usize,
}

impl Tensor {
    /// In the int8 file.
    pub fn length(&self) -> usize {
        if self.is_quantised { self.rows * 8 + self.source_length / 4 } else { self.source_length }
    }
}

/// Where the first tensor begins, and all of them in order.
pub(crate) fn read_header(file: &mut impl Read) -> io::Result<(u64, Vec<Tensor>)> {
    let mut header = vec![0; read_header_length(file)?];
    file.read_exact(&mut header)?;
    Ok(((size_of::<u64>() + header.len()) as u64, parse_header(&header)?))
}

/// Without VNNI, x86 adds two products in 16 bits, which larger weights would overflow. One range for every processor
/// lets the file be copied between machines.
const LARGEST_WEIGHT: f32 = 63.0;
const SMALLEST_QUANTISED_SIDE: usize = 512;
/// Several times Parakeet's largest tensor. A piece is held in memory, so a bad header must not ask for more.
const LONGEST_PIECE: usize = 1 << 27;

fn read_header_length(file: &mut impl Read) -> io::Result<usize> {
    let mut length = [0; size_of::<u64>()];
    file.read_exact(&mut length)?;
    let length = usize::try_from(u64::from_le_bytes(length)).ok().filter(|length| *length <= LONGEST_PIECE);
    length.ok_or_else(|| invalid("it has no safetensors header"))
}

fn parse_header(header: &[u8]) -> io::Result<Vec<Tensor>> {
    let metadata: Metadata = serde_json::from_slice(header).map_err(|error| invalid(error.to_string()))?;
    let mut listed = Vec::from_iter(metadata.tensors());
    listed.sort_by_key(|(_, info)| info.data_offsets);
    let tensors = listed.into_iter().map(|(name, info)| {
        let (rows, source_length) =
            (info.shape.first().map_or(1, |rows| *rows), info.data_offsets.1 - info.data_offsets.0);
        if source_length > LONGEST_PIECE {
            return Err(invalid(format!("{name} is too large")));
        }
        let is_large = rows >= SMALLEST_QUANTISED_SIDE && source_length / 4 / rows >= SMALLEST_QUANTISED_SIDE;
        // Subsampling is little of the work, and nothing normalises what it passes on.
        let is_quantised = info.dtype == Dtype::F32 && is_large && !name.contains("subsampling");
        Ok(Tensor { name, rows, is_quantised, source_length })
    });
    tensors.collect()
}

fn quantise(matrix: &[u8], rows: usize) -> Vec<u8> {
    let (mut scales, mut sums, mut weights) = (Vec::new(), Vec::new(), Vec::with_capacity(matrix.len() / 4));
    for row in matrix.chunks_exact(matrix.len() / rows) {
        let values = || row.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let scale = values().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs())) / LARGEST_WEIGHT;
        let start = weights.len();
        // `round` would be a library call for each weight on older x86.
        weights.extend(values().map(|value| (value / scale + 0.5_f32.copysign(value)) as i8));
        scales.push(scale);
        sums.push(weights[start..].iter().map(|&weight| i32::from(weight)).sum::<i32>());
    }
    [bytemuck::cast_slice::<_, u8>(&scales), bytemuck::cast_slice(&sums), bytemuck::cast_slice(&weights)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_scaled_by_its_own_largest_weight() {
        let converted = quantise(bytemuck::cast_slice(&[63.0_f32, -1.6, 0.4, -126.0, 20.0, 0.0]), 2);
        assert_eq!(converted[..8], *bytemuck::cast_slice::<f32, u8>(&[1.0, 2.0]));
        assert_eq!(converted[8..16], *bytemuck::cast_slice::<i32, u8>(&[61, -53]));
        assert_eq!(bytemuck::cast_slice::<u8, i8>(&converted[16..]), [63, -2, 0, -63, 10, 0]);
    }

    #[test]
    fn a_web_page_is_no_checkpoint() {
        assert!(Converter::default().convert(b"<!DOCTYP").unwrap_err().to_string().contains("no safetensors header"));
    }
}
