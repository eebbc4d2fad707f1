//! Writes a video for Chromium's `--use-file-for-fake-video-capture`:
//! `fake_camera OUT.mjpeg watching:8 asleep:10`, each act with its length in seconds.

use std::time::Duration;

use anyhow::Context;
use rapt_camera::{Actor, Webcam, encode};

/// Chromium plays MJPEG at 30 frames a second. A new picture in every third is plenty.
const REPEATS: usize = 3;
const STEP: Duration = Duration::from_millis(100);

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().context("usage: fake_camera OUT.mjpeg ACT:SECONDS...")?;
    let (actor, mut video) = (Actor::new(0), Vec::new());
    for scene in arguments {
        let (act, seconds) = scene.split_once(':').with_context(|| format!("{scene} is not ACT:SECONDS"))?;
        let act = act.parse().map_err(anyhow::Error::msg)?;
        let frames = Duration::from_secs(seconds.parse()?).div_duration_f32(STEP).round() as usize;
        let times = (0..).map(|frame| STEP * frame).take_while(|&at| at < Webcam::CYCLE).take(frames);
        let cycle: Vec<_> = times.map(|at| encode(&actor.picture(act, at), 85).repeat(REPEATS)).collect();
        video.extend(cycle.iter().cycle().take(frames).flatten());
    }
    Ok(std::fs::write(path, video)?)
}
