//! The tables that go with the mesh, written out as Rust constants.

use anyhow::Context;
use prost::Message;

use crate::tflite::Operator;

/// MediaPipe's `GeometryPipelineMetadata`.
#[derive(Message)]
struct Metadata {
    #[prost(message, tag = 1)]
    canonical_mesh: Option<Mesh>,
    #[prost(message, repeated, tag = 2)]
    procrustes_basis: Vec<WeightedLandmark>,
}

#[derive(Message)]
struct Mesh {
    /// x, y, z, u and v for each vertex.
    #[prost(float, repeated, tag = 3)]
    vertex_buffer: Vec<f32>,
}

#[derive(Message)]
struct WeightedLandmark {
    #[prost(uint32, tag = 1)]
    id: u32,
    #[prost(float, tag = 2)]
    weight: f32,
}

pub fn constants(metadata: &[u8], eye_boxes: [&Operator; 2]) -> anyhow::Result<String> {
    let metadata = Metadata::decode(metadata)?;
    let vertices = metadata.canonical_mesh.context("no canonical face")?.vertex_buffer;
    let rigid =
        metadata.procrustes_basis.iter().map(|point| (point.id, point.weight, &vertices[point.id as usize * 5..][..3]));
    let rigid: Vec<_> = rigid.collect();
    let mut eyes = Vec::new();
    for operator in eye_boxes {
        let subset = flexbuffers::Reader::get_root(operator.custom_options)?.get_map()?.index("subset_idxs")?;
        eyes.push(subset.get_vector()?.iter().map(|index| index.as_u32()).collect::<Vec<_>>());
    }
    Ok(format!(
        "/// Landmarks that expressions barely move: index, weight, and place on the canonical face (y is up).\n\
         pub const RIGID_LANDMARKS: &[(usize, f32, [f32; 3])] = &{rigid:?};\n\
         /// The mesh's landmarks around each eye, in the order in which the eye model refines them.\n\
         pub const EYE_LANDMARKS: [[usize; 71]; 2] = {eyes:?};\n"
    ))
}
