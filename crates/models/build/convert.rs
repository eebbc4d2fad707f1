//! Turns part of a TFLite graph into ONNX.
//!
//! On x86-64, ONNX Runtime is fast only while tensors stay in its blocked layout (NCHWc). `PRelu`, channel `Pad`
//! and odd channel counts each leave it, so they are rewritten in terms of convolutions.

use std::collections::HashMap;

use anyhow::bail;

use crate::onnx::{Graph, int, ints};
use crate::tflite::{self, Model};

/// Channels are padded with zeros to a multiple of this, in the outputs too.
const BLOCK: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Planar,
    Interleaved,
}

pub struct Converter<'a> {
    model: &'a Model<'a>,
    blocked: bool,
    graph: Graph,
    names: HashMap<usize, String>,
}

impl<'a> Converter<'a> {
    pub fn new(model: &'a Model<'a>, blocked: bool) -> Self {
        Self { model, blocked, graph: Graph::default(), names: HashMap::new() }
    }

    pub fn input(&mut self, tensor: usize) {
        let name = self.graph.input(self.shape(tensor, Layout::Planar));
        self.names.insert(tensor, name);
    }

    pub fn output(&mut self, tensor: usize, layout: Layout) -> anyhow::Result<()> {
        let mut name = self.tensor(tensor)?;
        if layout == Layout::Interleaved {
            name = self.graph.node("Transpose", &[&name], vec![ints("perm", &[0, 2, 3, 1])]);
        }
        self.graph.output(&name, self.shape(tensor, layout));
        Ok(())
    }

    pub fn finish(self) -> Vec<u8> {
        self.graph.into_model()
    }

    fn tensor(&mut self, tensor: usize) -> anyhow::Result<String> {
        if let Some(name) = self.names.get(&tensor) {
            return Ok(name.clone());
        }
        let source = self.operand(tensor, 0)?;
        let x = self.tensor(source)?;
        let name = match self.model.producer(tensor)?.code {
            tflite::CONV_2D => self.convolve(&x, tensor, false)?,
            tflite::DEPTHWISE_CONV_2D => self.convolve(&x, tensor, true)?,
            tflite::ADD => {
                let other = self.tensor(self.operand(tensor, 1)?)?;
                self.graph.node("Add", &[&x, &other], vec![])
            }
            tflite::RELU => self.graph.node("Relu", &[&x], vec![]),
            tflite::PRELU => self.prelu(&x, &self.per_channel(tensor, 1)?),
            tflite::MAX_POOL_2D => {
                self.graph.node("MaxPool", &[&x], vec![ints("kernel_shape", &[2, 2]), ints("strides", &[2, 2])])
            }
            tflite::PAD => self.widen(x, self.channels(source), self.channels(tensor)),
            code => bail!("TFLite operator {code} is not supported"),
        };
        self.names.insert(tensor, name.clone());
        Ok(name)
    }

    fn convolve(&mut self, x: &str, tensor: usize, depthwise: bool) -> anyhow::Result<String> {
        let operator = self.model.producer(tensor)?;
        let (source, filter) = (operator.inputs[0], self.model.shape(operator.inputs[1]));
        let (side, outputs) = (filter[1], self.channels(tensor));
        let (taps, inputs) = (side * side, if depthwise { 1 } else { self.channels(source) });

        let mut weights = vec![0.0; outputs * inputs * taps];
        for (index, weight) in self.model.weights(operator.inputs[1])?.into_iter().enumerate() {
            let (first, tap, last) = (index / filter[3] / taps, index / filter[3] % taps, index % filter[3]);
            let (output, input) = if depthwise { (last, 0) } else { (first, last) };
            weights[(output * inputs + input) * taps + tap] = weight;
        }
        let weights = self.graph.constant(&[outputs, inputs, side, side], &weights);
        let biases = self.per_channel(tensor, 2)?;
        let biases = self.graph.constant(&[biases.len()], &biases);

        let stride = operator.stride();
        let padding = ((self.model.shape(tensor)[1] - 1) * stride + side).saturating_sub(self.model.shape(source)[1]);
        // TFLite puts the odd pixel last.
        let (before, after) = (padding / 2, padding.div_ceil(2));
        let attributes = vec![
            int("group", if depthwise { outputs } else { 1 }),
            ints("strides", &[stride, stride]),
            ints("pads", &[before, before, after, after]),
        ];
        Ok(self.graph.node("Conv", &[x, &weights, &biases], attributes))
    }

    /// `x + (1 − a)·relu(−x)`. The runtime fuses the `Relu` and the `Add` into the two convolutions.
    fn prelu(&mut self, x: &str, slopes: &[f32]) -> String {
        if !self.blocked {
            let slopes = self.graph.constant(&[slopes.len(), 1, 1], slopes);
            return self.graph.node("PRelu", &[x, &slopes], vec![]);
        }
        let negated = self.scale(x, &vec![-1.0; slopes.len()]);
        let below_zero = self.graph.node("Relu", &[&negated], vec![]);
        let correction = self.scale(&below_zero, &slopes.iter().map(|slope| 1.0 - slope).collect::<Vec<_>>());
        self.graph.node("Add", &[&correction, x], vec![])
    }

    fn scale(&mut self, x: &str, factors: &[f32]) -> String {
        let weights = self.graph.constant(&[factors.len(), 1, 1, 1], factors);
        self.graph.node("Conv", &[x, &weights], vec![int("group", factors.len())])
    }

    fn widen(&mut self, x: String, from: usize, to: usize) -> String {
        if from == to {
            return x;
        }
        let identity: Vec<f32> = (0..to * from).map(|index| f32::from(index / from == index % from)).collect();
        let weights = self.graph.constant(&[to, from, 1, 1], &identity);
        self.graph.node("Conv", &[&x, &weights], vec![])
    }

    fn operand(&self, tensor: usize, position: usize) -> anyhow::Result<usize> {
        Ok(self.model.producer(tensor)?.inputs[position])
    }

    fn per_channel(&self, tensor: usize, position: usize) -> anyhow::Result<Vec<f32>> {
        let mut values = self.model.weights(self.operand(tensor, position)?)?;
        values.resize(self.channels(tensor), 0.0);
        Ok(values)
    }

    fn channels(&self, tensor: usize) -> usize {
        let channels = self.model.shape(tensor)[3];
        let is_image = self.model.producer(tensor).is_err();
        if is_image { channels } else { channels.next_multiple_of(BLOCK) }
    }

    fn shape(&self, tensor: usize, layout: Layout) -> [usize; 4] {
        let (shape, channels) = (self.model.shape(tensor), self.channels(tensor));
        match layout {
            Layout::Planar => [1, channels, shape[1], shape[2]],
            Layout::Interleaved => [1, shape[1], shape[2], channels],
        }
    }
}
