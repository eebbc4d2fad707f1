//! The parts of a TFLite file that the face models use. Field numbers are those of TFLite's `schema.fbs`.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use flatbuffers::{Follow, ForwardsUOffset, Table, Vector};

pub const ADD: i8 = 0;
pub const CONV_2D: i8 = 3;
pub const DEPTHWISE_CONV_2D: i8 = 4;
const DEQUANTIZE: i8 = 6;
pub const MAX_POOL_2D: i8 = 17;
pub const RELU: i8 = 19;
pub const PAD: i8 = 34;
pub const PRELU: i8 = 54;

pub struct Model<'a> {
    tensors: Vec<Tensor<'a>>,
    producers: HashMap<usize, Operator<'a>>,
}

struct Tensor<'a> {
    shape: Vec<usize>,
    data: &'a [u8],
}

pub struct Operator<'a> {
    pub code: i8,
    pub inputs: Vec<usize>,
    options: Option<Table<'a>>,
}

impl<'a> Model<'a> {
    pub fn read(bytes: &'a [u8]) -> anyhow::Result<Self> {
        #[expect(unsafe_code, reason = "the lockfile's hash pins these bytes, which are a valid FlatBuffer")]
        let root = unsafe { flatbuffers::root_unchecked::<Table>(bytes) };
        let codes: Vec<i8> = tables(root, 1).iter().map(|&code| field::<i8>(code, 0).unwrap_or(0)).collect();
        let buffers = tables(root, 4);
        let graph = *tables(root, 2).first().context("the model has no graph")?;
        let tensor = |table: Table<'a>| Tensor {
            shape: indices(table, 0),
            data: blob(buffers[field::<u32>(table, 2).unwrap_or(0) as usize], 0),
        };
        let operator = |table: Table<'a>| Operator {
            code: codes[field::<u32>(table, 0).unwrap_or(0) as usize],
            inputs: indices(table, 1),
            options: field::<ForwardsUOffset<Table>>(table, 4),
        };
        Ok(Self {
            tensors: tables(graph, 0).into_iter().map(tensor).collect(),
            producers: tables(graph, 3).into_iter().map(|table| (indices(table, 2)[0], operator(table))).collect(),
        })
    }

    /// Batch, height, width and channels; for a filter, outputs, height, width and inputs.
    pub fn shape(&self, tensor: usize) -> &[usize] {
        &self.tensors[tensor].shape
    }

    pub fn producer(&self, tensor: usize) -> anyhow::Result<&Operator<'a>> {
        self.producers.get(&tensor).with_context(|| format!("nothing makes tensor {tensor}"))
    }

    pub fn weights(&self, tensor: usize) -> anyhow::Result<Vec<f32>> {
        let operator = self.producer(tensor)?;
        ensure!(operator.code == DEQUANTIZE, "tensor {tensor} does not hold half-precision weights");
        let (halves, _) = self.tensors[operator.inputs[0]].data.as_chunks();
        Ok(halves.iter().map(|&bytes| from_half(u16::from_le_bytes(bytes))).collect())
    }
}

impl Operator<'_> {
    /// Of a convolution or a pooling.
    pub fn stride(&self) -> usize {
        self.options.and_then(|options| field::<i32>(options, 1)).unwrap_or(1) as usize
    }
}

#[expect(unsafe_code, reason = "each caller names the type that the schema gives the field")]
fn field<'a, T: Follow<'a> + 'a>(table: Table<'a>, number: u16) -> Option<T::Inner> {
    unsafe { table.get::<T>(flatbuffers::field_index_to_field_offset(number), None) }
}

fn tables(table: Table<'_>, number: u16) -> Vec<Table<'_>> {
    field::<ForwardsUOffset<Vector<ForwardsUOffset<Table>>>>(table, number).into_iter().flatten().collect()
}

fn indices(table: Table, number: u16) -> Vec<usize> {
    field::<ForwardsUOffset<Vector<i32>>>(table, number).into_iter().flatten().map(|index| index as usize).collect()
}

fn blob(table: Table<'_>, number: u16) -> &[u8] {
    field::<ForwardsUOffset<Vector<u8>>>(table, number).map_or(&[], |vector| vector.bytes())
}

/// A finite number of half precision. Its bits, moved into place, are too small by the difference of the two biases.
fn from_half(bits: u16) -> f32 {
    let bits = u32::from(bits);
    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 2f32.powi(127 - 15)
}
