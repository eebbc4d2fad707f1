//! ONNX Runtime and the models, as bytes. A crate apart, so that its slow build is rarely repeated.

pub static RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/onnxruntime"));
/// The start of `RUNTIME`'s SHA-256, in hexadecimal.
pub const RUNTIME_HASH: &str = env!("RUNTIME_HASH");

pub struct Model {
    /// What the model is called in a user's own models folder.
    pub file_name: &'static str,
    pub onnx: &'static [u8],
}

macro_rules! model {
    ($folder:expr, $file_name:literal) => {
        Model { file_name: $file_name, onnx: include_bytes!(concat!($folder, "/", $file_name)) }
    };
}

pub static DETECTOR: Model = model!(env!("OUT_DIR"), "detector.onnx");
pub static MESH: Model = model!(env!("OUT_DIR"), "mesh.onnx");
pub static EYES: Model = model!("../weights", "eyes.onnx");
pub static BROWS: Model = model!("../weights", "brows.onnx");
pub static EMOTION: Model = model!("../weights", "emotion.onnx");

include!(concat!(env!("OUT_DIR"), "/geometry.rs"));
