//! Compares our landmarks with MediaPipe's, and fails if the mean gap is over 2% of the distance between the eyes.
//! Standard input has a line for each image: `{"file": PATH, "landmarks": [[x, y], …]}`.

use std::time::Duration;

use anyhow::{Context, ensure};
use glam::Vec2;
use rapt_engagement::Mode;
use rapt_vision::{Engine, Frame, Models, Track};

const IRISES: [usize; 2] = [468, 473];

fn main() -> anyhow::Result<()> {
    let (mut engine, mut gaps) = (Engine::new(&Models::load(None)?)?, Vec::new());
    for line in std::io::stdin().lines() {
        let mut line: serde_json::Value = serde_json::from_str(&line?)?;
        let Some(theirs): Option<Vec<[f32; 2]>> = serde_json::from_value(line["landmarks"].take())? else { continue };
        let file = line["file"].as_str().context("a line has no file")?;
        let frame = Frame { bytes: &std::fs::read(file)?, at: Duration::ZERO, placement: None };
        let sight = engine.analyse(&mut Track::default(), frame, Mode::AttentionOnly)?;
        ensure!(sight.observation.face().is_some(), "MediaPipe finds a face in {file}, and we do not");
        // MediaPipe follows one face, which in a group need not be ours.
        if sight.faces == 1 {
            let distance = |a: [f32; 2], b: [f32; 2]| Vec2::from(a).distance(b.into());
            let shared = (0..IRISES[0]).chain(IRISES).map(|index| theirs[index]);
            let total: f32 = engine.landmarks().zip(shared).map(|(ours, theirs)| distance(ours, theirs)).sum();
            gaps.push(
                100.0 * total / engine.landmarks().count() as f32 / distance(theirs[IRISES[0]], theirs[IRISES[1]]),
            );
        }
    }
    let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
    println!("landmarks: {mean:.2}% of the distance between the eyes from MediaPipe's, over {} images", gaps.len());
    ensure!(mean <= 2.0, "that is over 2%");
    Ok(())
}
