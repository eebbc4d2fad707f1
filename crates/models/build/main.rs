//! Takes ONNX Runtime and MediaPipe's face models from their npm packages, and converts the models to ONNX.

mod convert;
mod geometry;
mod onnx;
mod packages;
mod tflite;

use std::ops::Range;
use std::path::PathBuf;
use std::{env, fs};

use convert::{Converter, Layout};

// Where each file lies in the face package's data file, as its loader script lists them.
const ATTENTION_MESH: Range<usize> = 0..2_495_952;
const GEOMETRY: Range<usize> = 3_737_848..3_757_224;
const DETECTOR: Range<usize> = 3_757_224..3_986_256;

// Tensors of the attention mesh. Its branches that refine the lips and the eyes are dropped.
const IMAGE: usize = 0;
const LANDMARKS: usize = 186;
const PRESENCE: usize = 710;

// Tensors of the detector: scores and boxes on its 16×16 grid, then on its 8×8 grid.
const DETECTIONS: [usize; 4] = [160, 166, 163, 169];

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=packages/package-lock.json");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let faces = packages::fetch(&out)?;
    let blocked = env::var("CARGO_CFG_TARGET_ARCH")? == "x86_64";

    let detector = tflite::Model::read(&faces[DETECTOR])?;
    let mut graph = Converter::new(&detector, blocked);
    graph.input(IMAGE);
    for tensor in DETECTIONS {
        graph.output(tensor, Layout::Interleaved)?;
    }
    fs::write(out.join("detector.onnx"), graph.finish())?;

    let mesh = tflite::Model::read(&faces[ATTENTION_MESH])?;
    let mut graph = Converter::new(&mesh, blocked);
    graph.input(IMAGE);
    graph.output(LANDMARKS, Layout::Planar)?;
    graph.output(PRESENCE, Layout::Planar)?;
    fs::write(out.join("mesh.onnx"), graph.finish())?;

    Ok(fs::write(out.join("geometry.rs"), geometry::constants(&faces[GEOMETRY])?)?)
}
