//! The data folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use image::RgbImage;
use rapt_engagement::Emotion;
use serde::Deserialize;
use serde::de::DeserializeOwned;

const VIDEO_RATE: f64 = 4.0;

pub struct Data {
    pub folder: PathBuf,
    pub series: Vec<Series>,
    pub sitters: Vec<Sitter>,
}

/// One person's sitting in the head-pose set.
pub struct Series {
    pub person: usize,
    /// By nominal tilt and pan.
    files: HashMap<(i32, i32), PathBuf>,
}

/// One person in the portrait set.
pub struct Sitter {
    pub person: usize,
    pub neutral: PathBuf,
    pub smiling: PathBuf,
}

pub struct FerFace {
    pub jpeg: Vec<u8>,
    pub original: Emotion,
    /// In the order of `Emotion::ALL`; all zero where nobody voted.
    pub votes: [u8; 7],
}

#[derive(Deserialize)]
pub struct CandidFace {
    file: PathBuf,
    pub age: String,
    pub group: String,
    pub peer_blink: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    Screen,
    Paper,
    Wandering,
    EyesClosed,
    NoddedOff,
    Frowning,
    Unclear,
}

/// Of a real video.
#[derive(Deserialize)]
pub struct Stretch {
    pub clip: String,
    from_s: f64,
    to_s: f64,
    pub label: Label,
}

impl Stretch {
    pub fn of<'a, T>(&self, frames: &'a [T]) -> &'a [T] {
        let frame = |seconds: f64| ((seconds * VIDEO_RATE) as usize).min(frames.len());
        &frames[frame(self.from_s)..frame(self.to_s)]
    }
}

impl Sitter {
    /// As `is_held_out` in `training/portraits.py`.
    pub fn is_new_to_the_emotion_model(&self) -> bool {
        self.person % 5 < 2
    }
}

impl Series {
    pub fn photo(&self, tilt: i32, pan: i32) -> anyhow::Result<RgbImage> {
        photo(
            self.files
                .get(&(tilt, pan))
                .with_context(|| format!("person {} has no pose at tilt {tilt}, pan {pan}", self.person))?,
        )
    }
}

impl Data {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Pose {
            file: String,
            person: usize,
            series: usize,
            tilt_deg: i32,
            pan_deg: i32,
        }
        #[derive(Deserialize)]
        struct Portrait {
            file: String,
            person: usize,
            expression: String,
        }
        let mut poses: Vec<Pose> = rows(&folder.join("poses/labels.csv"))?;
        poses.sort_by_key(|pose| (pose.person, pose.series));
        let series = poses.chunk_by(|a, b| (a.person, a.series) == (b.person, b.series)).map(|poses| Series {
            person: poses[0].person,
            files: poses
                .iter()
                .map(|pose| ((pose.tilt_deg, pose.pan_deg), folder.join("poses").join(&pose.file)))
                .collect(),
        });
        let mut portraits: Vec<Portrait> = rows(&folder.join("portraits/labels.csv"))?;
        portraits.sort_by(|a, b| (a.person, &a.expression).cmp(&(b.person, &b.expression)));
        let sitters = portraits.as_chunks().0.iter().map(|[neutral, smiling]| Sitter {
            person: neutral.person,
            neutral: folder.join("portraits").join(&neutral.file),
            smiling: folder.join("portraits").join(&smiling.file),
        });
        Ok(Self { folder: folder.into(), series: series.collect(), sitters: sitters.collect() })
    }

    /// What a subfolder holds, in name order.
    pub fn list(&self, subfolder: impl AsRef<Path>) -> anyhow::Result<Vec<PathBuf>> {
        let folder = self.folder.join(subfolder);
        let entries = fs::read_dir(&folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
        paths.sort();
        Ok(paths)
    }

    /// Those that are clearly labelled, and last 2 s or more.
    pub fn stretches(&self) -> anyhow::Result<Vec<Stretch>> {
        let mut stretches: Vec<Stretch> = rows(&self.folder.join("real/labels.csv"))?;
        stretches.retain(|stretch| stretch.label != Label::Unclear && stretch.to_s - stretch.from_s >= 2.0);
        Ok(stretches)
    }

    /// Its frames, as JPEGs.
    pub fn video(&self, clip: &str) -> anyhow::Result<Vec<Vec<u8>>> {
        let mut frames = Vec::new();
        rapt_camera::each_video_frame(&self.folder.join(format!("real/{clip}.mp4")), VIDEO_RATE, |jpeg| {
            frames.push(jpeg.to_vec());
            Ok(())
        })?;
        Ok(frames)
    }

    /// As `is_held_out` in `training/faces.py`.
    pub fn held_out_faces(&self) -> anyhow::Result<Vec<(CandidFace, Vec<u8>)>> {
        let number = |face: &CandidFace| face.file.file_stem()?.to_str()?.parse::<u32>().ok();
        let faces = rows(&self.folder.join("faces/labels.csv"))?.into_iter();
        let faces = faces.filter(|face| number(face).is_some_and(|number| number.is_multiple_of(8)));
        self.with_images("faces", faces.map(|face| (face.file.clone(), face)).collect())
    }

    /// Takes each named file from the subfolder's archives.
    fn with_images<T>(&self, subfolder: &str, mut named: HashMap<PathBuf, T>) -> anyhow::Result<Vec<(T, Vec<u8>)>> {
        let mut images = Vec::new();
        for path in self.list(subfolder)?.iter().filter(|path| path.extension().is_some_and(|ending| ending == "gz")) {
            for entry in tar::Archive::new(flate2::read::GzDecoder::new(File::open(path)?)).entries()? {
                let (mut entry, mut image) = (entry?, Vec::new());
                let Some(label) = named.remove(&*entry.path()?) else { continue };
                entry.read_to_end(&mut image)?;
                images.push((label, image));
            }
        }
        ensure!(named.is_empty(), "the archives in {subfolder} lack {} labelled files", named.len());
        Ok(images)
    }

    pub fn fer_validation(&self) -> anyhow::Result<Vec<FerFace>> {
        #[derive(Deserialize)]
        struct Row {
            file: PathBuf,
            split: String,
            label: Emotion,
            votes_anger: Option<u8>,
            votes_disgust: Option<u8>,
            votes_fear: Option<u8>,
            votes_happiness: Option<u8>,
            votes_sadness: Option<u8>,
            votes_surprise: Option<u8>,
            votes_neutral: Option<u8>,
        }
        let labels: Vec<Row> = rows(&self.folder.join("fer2013/labels-all-votes.csv"))?;
        let labels = labels.into_iter().filter(|row| row.split != "train").map(|row| (row.file.clone(), row));
        let mut faces = Vec::new();
        for (it, jpeg) in self.with_images("fer2013", labels.collect())? {
            let votes = [
                it.votes_anger,
                it.votes_disgust,
                it.votes_fear,
                it.votes_happiness,
                it.votes_sadness,
                it.votes_surprise,
                it.votes_neutral,
            ];
            faces.push(FerFace { jpeg, original: it.label, votes: votes.map(Option::unwrap_or_default) });
        }
        Ok(faces)
    }
}

pub fn photo(path: &Path) -> anyhow::Result<RgbImage> {
    Ok(image::open(path).with_context(|| format!("cannot read {}", path.display()))?.into_rgb8())
}

fn rows<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Vec<T>> {
    let rows = csv::Reader::from_path(path).and_then(|mut reader| reader.deserialize().collect());
    rows.with_context(|| format!("cannot read {}", path.display()))
}
