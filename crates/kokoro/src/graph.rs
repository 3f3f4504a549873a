//! Takes the ONNX graph apart: the residual blocks' weights for us, and the rest for rten.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::Path;

use rten::{Model, ModelOptions};
use rten_onnx::onnx::{GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto};

use crate::layer::{Layer, Weights};
use crate::{Block, Stage, text};

const VOCODER: &str = "/decoder/decoder/generator";
/// Where the graph is stopped on its way to the vocoder: after the durations, after the pitch, and in the decoder.
pub(crate) const HALTS: [&[&str]; 5] = [
    &["/encoder/Transpose_output_0", ALIGNMENT],
    &[
        "/decoder/decoder/Concat_output_0",
        "/decoder/decoder/F0_conv/Conv_output_0",
        "/decoder/decoder/N_conv/Conv_output_0",
        "/decoder/decoder/asr_res/asr_res.0/Conv_output_0",
        HARMONICS,
    ],
    &["/decoder/decoder/decode.0/Div_3_output_0"],
    &["/decoder/decoder/decode.2/Div_3_output_0"],
    &[SPEECH[0]],
];
/// What rten gives us. The first is shaped [1, phonemes, fortieths of a second].
pub(crate) const ALIGNMENT: &str = "/encoder/Cast_4_output_0";
pub(crate) const HARMONICS: &str = "/decoder/decoder/generator/Reshape_3_output_0";
pub(crate) const SPEECH: [&str; 2] = [
    "/decoder/decoder/generator/ups.0/ConvTranspose_output_0",
    "/decoder/decoder/generator/reflection_pad/Pad_output_0",
];
pub(crate) const SOURCES: [&str; 2] = [
    "/decoder/decoder/generator/noise_convs.0/Conv_output_0",
    "/decoder/decoder/generator/noise_convs.1/Conv_output_0",
];
pub(crate) const SOUND: &str = "waveform";
/// What we give it back.
pub(crate) const SPECTRUM: &str = "/decoder/decoder/generator/Concat_3_output_0";
pub(crate) const SHAPED: [&str; 2] =
    ["/decoder/decoder/generator/Div_2_output_0", "/decoder/decoder/generator/Div_4_output_0"];

pub(crate) fn load(path: &Path) -> Result<(Model, [Stage; 2]), String> {
    let mut file = ModelProto::parse_file(File::open(path).map_err(text)?).map_err(text)?;
    let graph = file.graph.as_mut().ok_or("it holds no graph")?;
    let parts = Parts::of(graph);
    let stages = [parts.stage(0)?, parts.stage(1)?];
    cut(graph);
    let rest = file.write_buf().map_err(text)?;
    drop(file);
    Ok((ModelOptions::with_all_ops().load(rest).map_err(text)?, stages))
}

/// Leaves only what leads from our inputs to our outputs.
fn cut(graph: &mut GraphProto) {
    let value = |name: &str| ValueInfoProto { name: Some(name.to_owned()), r#type: None };
    let inputs = [SPECTRUM, SHAPED[0], SHAPED[1]];
    let outputs = [&HALTS.concat()[..], &SOURCES, &[SPEECH[1], SOUND]].concat();
    let mut needed: HashSet<String> = outputs.iter().map(|&name| name.to_owned()).collect();
    // Nodes come after those that feed them.
    graph.node.reverse();
    graph.node.retain(|node| {
        let is_needed = node.output.iter().any(|output| needed.contains(output) && !inputs.contains(&output.as_str()));
        needed.extend(node.input.iter().filter(|_| is_needed).cloned());
        is_needed
    });
    graph.node.reverse();
    graph.initializer.retain(|tensor| tensor.name.as_ref().is_some_and(|name| needed.contains(name)));
    graph.value_info.clear();
    graph.input.extend(inputs.map(value));
    graph.output = outputs.into_iter().map(value).collect();
}

struct Parts<'a> {
    nodes: HashMap<&'a str, &'a NodeProto>,
    tensors: HashMap<&'a str, &'a TensorProto>,
}

impl<'a> Parts<'a> {
    fn of(graph: &'a GraphProto) -> Self {
        let nodes = graph.node.iter().filter_map(|node| Some((node.name.as_deref()?, node))).collect();
        let tensors = graph.initializer.iter().filter_map(|tensor| Some((tensor.name.as_deref()?, tensor))).collect();
        Self { nodes, tensors }
    }

    fn stage(&self, stage: usize) -> Result<Stage, String> {
        let block = |index| self.block(&format!("resblocks.{}", 3 * stage + index));
        Ok([self.block(&format!("noise_res.{stage}"))?, block(0)?, block(1)?, block(2)?])
    }

    fn block(&self, name: &str) -> Result<Block, String> {
        let layer = |half: usize, index: usize, dilation: usize| {
            let input = |node: &str, at: usize| self.input(&format!("{VOCODER}/{name}/{node}"), at);
            let (convolution, style) = (format!("convs{half}.{index}/Conv"), format!("adain{half}.{index}/fc/Gemm"));
            let weights = Weights {
                kernel: input(&convolution, 1)?,
                bias: input(&convolution, 2)?,
                style: input(&style, 1)?,
                style_bias: input(&style, 2)?,
                frequencies: self.floats(&format!("decoder.decoder.generator.{name}.alpha{half}.{index}"))?,
            };
            Layer::new(weights, dilation)
        };
        let pair = |index, dilation| Some([layer(1, index, dilation)?, layer(2, index, 1)?]);
        let block = || Some([pair(0, 1)?, pair(1, 3)?, pair(2, 5)?]);
        block().ok_or_else(|| format!("it is not Kokoro 1.0 in full precision, whose {name} is missing"))
    }

    fn input(&self, node: &str, at: usize) -> Option<Vec<f32>> {
        self.floats(self.nodes.get(node)?.input.get(at)?)
    }

    fn floats(&self, name: &str) -> Option<Vec<f32>> {
        let tensor = self.tensors.get(name)?;
        let Some(bytes) = &tensor.raw_data else { return Some(tensor.float_data.clone()) };
        Some(bytes.borrow().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect())
    }
}
