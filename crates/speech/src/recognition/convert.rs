//! Turns a Whisper checkpoint in safetensors into whisper.cpp's ggml file, with 8-bit weights.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::Deserialize;
use whisper_rs_sys as ggml;

pub(super) const MAGIC: i32 = 0x6767_6d6c;

pub(super) struct Checkpoint<'a> {
    pub config: &'a Path,
    pub vocabulary: &'a Path,
    pub weights: &'a Path,
}

/// Holds one tensor in memory at a time.
pub(super) fn convert(checkpoint: &Checkpoint, out: &mut impl Write) -> io::Result<()> {
    let config: Config = read_json(checkpoint.config)?;
    write_header(&config, out)?;
    write_vocabulary(&read_json(checkpoint.vocabulary)?, out)?;

    let mut weights = File::open(checkpoint.weights)?;
    let mut length = [0; 8];
    weights.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let index: Metadata = serde_json::from_reader(BufReader::new((&weights).take(length)))?;
    if weights.metadata()?.len() < length.saturating_add(index.data_len() as u64) {
        return Err(io::Error::other("the weights are cut short"));
    }
    for (name, tensor) in BTreeMap::from_iter(index.tensors()) {
        // The only tensor outside `model.` is a copy of the token embedding.
        let Some(name) = name.strip_prefix("model.") else { continue };
        weights.seek(SeekFrom::Start(8 + length + tensor.data_offsets.0 as u64))?;
        let name = RENAMES.iter().fold(name.to_owned(), |name, (from, to)| name.replace(from, to));
        write_tensor(&name, tensor.shape.clone(), &read_values(&mut weights, tensor)?, out)?;
    }
    Ok(())
}

#[derive(Deserialize)]
struct Config {
    vocab_size: u16,
    max_source_positions: u16,
    max_target_positions: u16,
    d_model: u16,
    encoder_attention_heads: u8,
    encoder_layers: u8,
    decoder_attention_heads: u8,
    decoder_layers: u8,
    num_mel_bins: u8,
}

/// Applied in order, since later names are parts of earlier ones.
const RENAMES: [(&str, &str); 16] = [
    ("embed_positions.weight", "positional_embedding"),
    ("embed_tokens", "token_embedding"),
    ("encoder.layer_norm", "encoder.ln_post"),
    ("decoder.layer_norm", "decoder.ln"),
    ("layers", "blocks"),
    ("self_attn_layer_norm", "attn_ln"),
    ("encoder_attn_layer_norm", "cross_attn_ln"),
    ("final_layer_norm", "mlp_ln"),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
];

/// Version 2 of the quantisation format, times 1000, plus the number of "mostly q8_0".
const FILE_TYPE: usize = 2007;
const FREQUENCY_BINS: usize = 201;
/// q8_0 stores 32 weights as a 16-bit scale and 32 bytes.
const BLOCK_WEIGHTS: usize = 32;
const BLOCK_BYTES: usize = 34;

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> io::Result<T> {
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}

fn write_numbers(numbers: &[usize], out: &mut impl Write) -> io::Result<()> {
    numbers
        .iter()
        .try_for_each(|&number| out.write_all(&i32::try_from(number).map_err(io::Error::other)?.to_le_bytes()))
}

fn write_header(config: &Config, out: &mut impl Write) -> io::Result<()> {
    out.write_all(&MAGIC.to_le_bytes())?;
    let bands = config.num_mel_bins.into();
    let encoder = [config.encoder_attention_heads.into(), config.encoder_layers.into()];
    let decoder = [config.decoder_attention_heads.into(), config.decoder_layers.into()];
    write_numbers(&[config.vocab_size.into(), config.max_source_positions.into(), config.d_model.into()], out)?;
    write_numbers(&encoder, out)?;
    write_numbers(&[config.max_target_positions.into(), config.d_model.into()], out)?;
    write_numbers(&decoder, out)?;
    write_numbers(&[bands, FILE_TYPE, bands, FREQUENCY_BINS], out)?;
    mel_filters(bands).iter().try_for_each(|weight| out.write_all(&weight.to_le_bytes()))
}

/// Not every checkpoint ships its own.
fn mel_filters(bands: usize) -> Vec<f32> {
    let mut weights = vec![0.0; bands * FREQUENCY_BINS];
    for (band, row) in weights.chunks_mut(FREQUENCY_BINS).enumerate() {
        for (bin, weight) in sayso_parakeet::mel_filter(band, bands, 2 * (FREQUENCY_BINS - 1)) {
            row[bin] = weight;
        }
    }
    weights
}

/// The vocabulary spells bytes in GPT-2's alphabet: printable ones as themselves, the rest from U+0100 up.
fn write_vocabulary(vocabulary: &HashMap<String, u32>, out: &mut impl Write) -> io::Result<()> {
    let hidden: Vec<u8> = (0..=u8::MAX).filter(|byte| !matches!(byte, 33..=126 | 161..=172 | 174..)).collect();
    let byte = |letter: char| u8::try_from(letter).ok().or_else(|| hidden.get(letter as usize - 256).copied());
    let by_id: BTreeMap<u32, &String> = vocabulary.iter().map(|(token, &id)| (id, token)).collect();
    write_numbers(&[by_id.len()], out)?;
    for token in by_id.values() {
        let bytes: Option<Vec<u8>> = token.chars().map(byte).collect();
        let bytes = bytes.ok_or_else(|| io::Error::other("the vocabulary is not Whisper's"))?;
        write_numbers(&[bytes.len()], out)?;
        out.write_all(&bytes)?;
    }
    Ok(())
}

fn read_values(weights: &mut File, tensor: &TensorInfo) -> io::Result<Vec<f32>> {
    let mut bytes = vec![0; tensor.data_offsets.1 - tensor.data_offsets.0];
    weights.read_exact(&mut bytes)?;
    Ok(match tensor.dtype {
        Dtype::F32 => bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect(),
        Dtype::F16 => bytes.as_chunks().0.iter().map(|&value| f16::from_le_bytes(value).to_f32()).collect(),
        Dtype::BF16 => bytes.as_chunks().0.iter().map(|&value| bf16::from_le_bytes(value).to_f32()).collect(),
        other => return Err(io::Error::other(format!("weights of type {other:?} cannot be read"))),
    })
}

fn write_tensor(name: &str, mut shape: Vec<usize>, values: &[f32], out: &mut impl Write) -> io::Result<()> {
    let (kind, data) = match shape[..] {
        [_, _, _] => {
            (ggml::ggml_type_GGML_TYPE_F16, values.iter().flat_map(|&v| f16::from_f32(v).to_le_bytes()).collect())
        }
        [_, columns] if !name.ends_with("positional_embedding") => {
            (ggml::ggml_type_GGML_TYPE_Q8_0, quantize(values, columns)?)
        }
        _ => (ggml::ggml_type_GGML_TYPE_F32, values.iter().flat_map(|value| value.to_le_bytes()).collect()),
    };
    if name.starts_with("encoder.conv") && name.ends_with(".bias") {
        shape.push(1);
    }
    shape.reverse();
    write_numbers(&[shape.len(), name.len(), kind as usize], out)?;
    write_numbers(&shape, out)?;
    out.write_all(name.as_bytes())?;
    out.write_all(&data)
}

fn quantize(values: &[f32], columns: usize) -> io::Result<Vec<u8>> {
    if columns == 0 || !columns.is_multiple_of(BLOCK_WEIGHTS) {
        return Err(io::Error::other(format!("a matrix is {columns} wide, which no Whisper's is")));
    }
    let mut blocks = vec![0_u8; values.len() / BLOCK_WEIGHTS * BLOCK_BYTES];
    let (kind, rows) = (ggml::ggml_type_GGML_TYPE_Q8_0, (values.len() / columns) as i64);
    // SAFETY: `values` holds `rows` whole rows of whole blocks, and `blocks` has room for each of those blocks.
    unsafe {
        let (from, to) = (values.as_ptr(), blocks.as_mut_ptr().cast());
        ggml::ggml_quantize_chunk(kind, from, to, 0, rows, columns as i64, std::ptr::null());
    }
    Ok(blocks)
}
