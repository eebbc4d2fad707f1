//! Finds the images under the given paths, and reads them in order.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rapt_camera::each_video_frame;

use crate::images::{is_image, streams_under};

/// Images that are read alone are handed to a thread this many at a time.
const BATCH: usize = 32;

/// One student's stream, or a batch of images that are each read alone.
pub enum Source {
    Images(Vec<PathBuf>),
    Video(PathBuf),
}

pub fn find(paths: &[PathBuf], each_alone: bool) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    // Files that are named one after another, as by a shell's pattern, are one stream too.
    for run in paths.chunk_by(|a, b| is_image(a) && is_image(b) && a.parent() == b.parent()) {
        for path in run {
            fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        }
        let streams = match &run[0] {
            folder if folder.is_dir() => streams_under(folder)?,
            image if is_image(image) => vec![run.to_vec()],
            video => {
                sources.push(Source::Video(video.clone()));
                continue;
            }
        };
        let batches = streams.iter().flat_map(|stream| stream.chunks(if each_alone { BATCH } else { stream.len() }));
        sources.extend(batches.map(|images| Source::Images(images.to_vec())));
    }
    Ok(sources)
}

impl Source {
    pub fn each_image(
        &self,
        fps: f64,
        max_bytes: u32,
        mut take: impl FnMut(&Path, Result<&[u8]>) -> Result<()>,
    ) -> Result<()> {
        let mut bytes = Vec::new();
        match self {
            Self::Images(paths) => paths.iter().try_for_each(|path| take(path, read_file(path, max_bytes, &mut bytes))),
            Self::Video(path) => each_video_frame(path, fps, |bytes| take(path, Ok(bytes))),
        }
    }
}

fn read_file<'a>(path: &Path, limit: u32, bytes: &'a mut Vec<u8>) -> Result<&'a [u8]> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    ensure!(length <= limit.into(), "it is {length} bytes, over the limit of {limit} (--max-frame-bytes)");
    bytes.clear();
    // A pipe or a device has no length.
    file.take(u64::from(limit) + 1).read_to_end(bytes)?;
    Ok(bytes)
}
