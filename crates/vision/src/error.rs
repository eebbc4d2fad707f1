use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the frame is {bytes} bytes, over the limit of {limit}")]
    TooManyBytes { bytes: usize, limit: usize },
    #[error("the frame is {width}×{height} pixels, over the limit of {limit}×{limit}")]
    TooManyPixels { width: u32, height: u32, limit: u32 },
    #[error("the frame is not a JPEG or PNG image")]
    NotAnImage,
    #[error("the frame is corrupt or cut short: {0}")]
    Corrupt(String),
    #[error("the frame's region does not lie inside the camera's picture")]
    BadRegion,
    #[error("cannot unpack ONNX Runtime to {}: {cause}; set XDG_CACHE_HOME to a folder that you can write to", path.display())]
    Cache { path: PathBuf, cause: io::Error },
    #[error("cannot load ONNX Runtime: {0}")]
    Runtime(String),
    #[error("cannot use {}: {cause}", path.display())]
    OwnModel { path: PathBuf, cause: String },
    #[error("a model failed: {0}")]
    Inference(#[from] ort::Error),
}

impl Error {
    /// Whether the sender is at fault, and not the server.
    pub fn is_bad_frame(&self) -> bool {
        use Error::*;
        matches!(self, TooManyBytes { .. } | TooManyPixels { .. } | NotAnImage | Corrupt(_) | BadRegion)
    }

    pub(crate) fn corrupt(cause: impl ToString) -> Self {
        Self::Corrupt(cause.to_string().trim().trim_matches('"').to_owned())
    }
}
