//! A video file as a camera, by way of ffmpeg.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Frames of a video are made no larger than a webcam's.
const VIDEO_SIDE: u32 = 1280;

/// Frames come through a pipe, so none is written to disk.
pub fn each_video_frame(path: &Path, fps: f64, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let filter = format!(
        "fps={fps}:eof_action=pass,scale='min({VIDEO_SIDE},iw)':'min({VIDEO_SIDE},ih)':force_original_aspect_ratio=decrease"
    );
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-v", "error", "-nostdin", "-protocol_whitelist", "file", "-threads", "1", "-i"])
        // Absolute, so that no name is taken for a protocol.
        .arg(std::path::absolute(path)?)
        .args(["-vf", &filter, "-threads", "1", "-q:v", "3", "-f", "mpjpeg", "-"])
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| {
            format!("{} is not a JPEG or PNG file, and reading it as a video needs ffmpeg", path.display())
        })?;
    let mut parts = BufReader::new(ffmpeg.stdout.take().expect("it was piped"));
    let (mut header, mut frame) = (String::new(), Vec::new());
    while parts.read_line(&mut header)? > 0 {
        if let Some(length) = header.strip_prefix("Content-length:") {
            frame.resize(length.trim().parse()?, 0);
            parts.skip_until(b'\n')?;
            parts.read_exact(&mut frame)?;
            take(&frame)?;
        }
        header.clear();
    }
    ensure!(
        ffmpeg.wait()?.success() && !frame.is_empty(),
        "{} is neither a JPEG or PNG file nor a video that ffmpeg can read",
        path.display()
    );
    Ok(())
}
