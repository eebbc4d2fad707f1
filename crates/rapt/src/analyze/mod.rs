//! `rapt analyze`

mod inputs;
mod line;
mod printer;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use rapt_engagement::{Classifier, Mode, Reading, Settings};
use rapt_pipeline::Playback;
use rapt_server::FrameLimits;
use rapt_vision::{Engine, Frame, Models, Track};

use self::inputs::Source;
use self::line::Line;
use self::printer::Printer;

#[derive(Args)]
pub struct Analyze {
    /// Folders of JPEG or PNG files, such files, or videos (with ffmpeg). Each folder or video is one student
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 4.0, value_parser = frame_rate)]
    fps: f64,
    /// Reads each image alone: no history, no baseline, no waiting time
    #[arg(long)]
    stills: bool,
    /// Takes each image as a tight crop of a face, and prints the emotion model's own answer
    #[arg(long, conflicts_with_all = ["stills", "attention_only"])]
    crops: bool,
    /// Reads nothing from expression
    #[arg(long)]
    attention_only: bool,
    /// Runs the face mesh on every frame, even while the face has not changed
    #[arg(long)]
    every_frame: bool,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// A folder of models to use in place of the embedded ones
    #[arg(long, env = "RAPT_MODELS", value_name = "DIR")]
    models: Option<PathBuf>,
    #[command(flatten)]
    limits: FrameLimits,
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let sources = inputs::find(&self.paths, self.stills || self.crops)?;
        let models = Models::load(self.models.as_deref())?;
        let threads = rapt_server::threads(self.threads).min(sources.len());
        let (next, printer) = (AtomicUsize::new(0), Printer::default());
        let work = || -> Result<usize> {
            let (mut engine, mut unread) = (self.engine(&models)?, 0);
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                let Some(source) = sources.get(number) else { return Ok(unread) };
                unread += printer.in_turn(number, |print| self.read(&mut engine, source, print))?;
            }
        };
        let unread = thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            let own = work();
            others.into_iter().map(|other| other.join().expect("a thread panicked")).chain([own]).sum::<Result<usize>>()
        });
        match unread {
            // As in `rapt analyze … | head`.
            Err(error) if error.is::<printer::Closed>() => {}
            unread => ensure!(matches!(unread?, 0), "not every image could be read"),
        }
        Ok(())
    }

    fn engine(&self, models: &Models) -> Result<Engine> {
        let mut engine = Engine::new(models)?;
        engine.set_limits(self.limits.into());
        if self.every_frame {
            engine.measure_every_frame();
        }
        Ok(engine)
    }

    /// Prints a line for each image, and returns how many could not be read.
    fn read(&self, engine: &mut Engine, source: &Source, print: &mut dyn FnMut(&Line) -> Result<()>) -> Result<usize> {
        let settings = Settings {
            mode: if self.attention_only { Mode::AttentionOnly } else { Mode::Full },
            ..Settings::default()
        };
        let mut playback = Playback::new(settings.into(), &Default::default());
        let (mut frames, mut unread) = (0.0, 0);
        source.each_image(self.fps, self.limits.max_frame_bytes, |path, bytes| {
            let at = Duration::from_secs_f64(frames / self.fps);
            let blank = Line::new(path, (!self.stills && !self.crops).then_some(at));
            frames += 1.0;
            let line = bytes.and_then(|bytes| {
                let frame = Frame { bytes, at, placement: None };
                if self.crops {
                    return Ok(blank.clone().with_emotions(Some(engine.read_crop(bytes)?)));
                }
                if self.stills {
                    let sight = engine.analyse(&mut Track::default(), frame, settings.mode)?;
                    return Ok(blank.clone().with_reading(
                        &sight,
                        Reading::of_still(&sight.observation, &Classifier::built_in(), &settings),
                    ));
                }
                let (sight, reading) = playback.show(engine, frame)?;
                Ok(blank.clone().with_reading(&sight, reading).with_flags(playback.flags()))
            });
            print(&line.unwrap_or_else(|error| {
                let is_too_large = matches!(error.downcast_ref(), Some(rapt_vision::Error::TooManyPixels { .. }));
                eprintln!(
                    "rapt: {}: {error:#}{}",
                    path.display(),
                    if is_too_large { " (--max-frame-side)" } else { "" }
                );
                unread += 1;
                blank.with_error(&error)
            }))
        })?;
        Ok(unread)
    }
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.01..=1000.0).contains(rate)).ok_or("it must be a number from 0.01 to 1000")
}
