//! Writes an ONNX graph. Messages and tags are those of `onnx.proto`, cut down to what is used.

use prost::Message;

const FLOAT: i32 = 1;

#[derive(Message)]
struct Model {
    #[prost(int64, tag = 1)]
    ir_version: i64,
    #[prost(message, tag = 7)]
    graph: Option<Graph>,
    #[prost(message, tag = 8)]
    opset_import: Option<OperatorSet>,
}

#[derive(Message)]
struct OperatorSet {
    #[prost(int64, tag = 2)]
    version: i64,
}

#[derive(Message)]
pub struct Graph {
    #[prost(message, repeated, tag = 1)]
    nodes: Vec<Node>,
    #[prost(string, tag = 2)]
    name: String,
    #[prost(message, repeated, tag = 5)]
    initializers: Vec<Tensor>,
    #[prost(message, repeated, tag = 11)]
    inputs: Vec<Value>,
    #[prost(message, repeated, tag = 12)]
    outputs: Vec<Value>,
}

#[derive(Message)]
struct Node {
    #[prost(string, repeated, tag = 1)]
    inputs: Vec<String>,
    #[prost(string, tag = 2)]
    output: String,
    #[prost(string, tag = 4)]
    op_type: String,
    #[prost(message, repeated, tag = 5)]
    attributes: Vec<Attribute>,
}

#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = 1)]
    name: String,
    #[prost(int64, optional, tag = 3)]
    int: Option<i64>,
    #[prost(int64, repeated, tag = 8)]
    ints: Vec<i64>,
    #[prost(int32, tag = 20)]
    kind: i32,
}

#[derive(Message)]
struct Tensor {
    #[prost(int64, repeated, tag = 1)]
    dims: Vec<i64>,
    #[prost(int32, tag = 2)]
    data_type: i32,
    #[prost(string, tag = 8)]
    name: String,
    #[prost(bytes, tag = 9)]
    raw_data: Vec<u8>,
}

#[derive(Message)]
struct Value {
    #[prost(string, tag = 1)]
    name: String,
    #[prost(message, tag = 2)]
    kind: Option<Type>,
}

#[derive(Message)]
struct Type {
    #[prost(message, tag = 1)]
    tensor: Option<TensorType>,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = 1)]
    element: i32,
    #[prost(message, tag = 2)]
    shape: Option<Shape>,
}

#[derive(Message)]
struct Shape {
    #[prost(message, repeated, tag = 1)]
    dimensions: Vec<Dimension>,
}

#[derive(Message)]
struct Dimension {
    #[prost(int64, tag = 1)]
    size: i64,
}

pub fn int(name: &str, value: usize) -> Attribute {
    Attribute { name: name.into(), int: Some(value as i64), ints: Vec::new(), kind: 2 }
}

pub fn ints(name: &str, values: &[usize]) -> Attribute {
    Attribute { name: name.into(), int: None, ints: values.iter().map(|&value| value as i64).collect(), kind: 7 }
}

fn value(name: &str, shape: [usize; 4]) -> Value {
    let shape = Shape { dimensions: shape.map(|size| Dimension { size: size as i64 }).into() };
    Value { name: name.into(), kind: Some(Type { tensor: Some(TensorType { element: FLOAT, shape: Some(shape) }) }) }
}

/// Each method that adds a tensor returns its name.
impl Graph {
    pub fn input(&mut self, shape: [usize; 4]) -> String {
        self.inputs.push(value("input", shape));
        "input".into()
    }

    pub fn output(&mut self, name: &str, shape: [usize; 4]) {
        self.outputs.push(value(name, shape));
    }

    pub fn constant(&mut self, shape: &[usize], values: &[f32]) -> String {
        let name = format!("weights{}", self.initializers.len());
        let dims = shape.iter().map(|&size| size as i64).collect();
        let raw_data = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.initializers.push(Tensor { dims, data_type: FLOAT, name: name.clone(), raw_data });
        name
    }

    pub fn node(&mut self, op_type: &str, inputs: &[&str], attributes: Vec<Attribute>) -> String {
        let output = format!("{op_type}{}", self.nodes.len());
        let inputs = inputs.iter().map(|&name| name.into()).collect();
        self.nodes.push(Node { inputs, output: output.clone(), op_type: op_type.into(), attributes });
        output
    }

    pub fn into_model(self) -> Vec<u8> {
        let graph = Some(Self { name: "graph".into(), ..self });
        Model { ir_version: 8, graph, opset_import: Some(OperatorSet { version: 17 }) }.encode_to_vec()
    }
}
