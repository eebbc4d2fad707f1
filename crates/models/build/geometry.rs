//! The tables that go with the mesh, written out as Rust constants.

use anyhow::Context;
use prost::Message;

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

pub fn constants(metadata: &[u8]) -> anyhow::Result<String> {
    let metadata = Metadata::decode(metadata)?;
    let vertices = metadata.canonical_mesh.context("no canonical face")?.vertex_buffer;
    let rigid =
        metadata.procrustes_basis.iter().map(|point| (point.id, point.weight, &vertices[point.id as usize * 5..][..3]));
    let rigid: Vec<_> = rigid.collect();
    Ok(format!(
        "/// Landmarks that expressions barely move: index, weight, and place on the canonical face (y is up).\n\
         pub const RIGID_LANDMARKS: &[(usize, f32, [f32; 3])] = &{rigid:?};\n"
    ))
}
