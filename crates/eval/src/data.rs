//! The data folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use image::RgbImage;
use rapt_engagement::Emotion;
use serde::Deserialize;
use serde::de::DeserializeOwned;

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

    pub fn fer_validation(&self) -> anyhow::Result<Vec<FerFace>> {
        #[derive(Deserialize)]
        struct Label {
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
        let labels: Vec<Label> = rows(&self.folder.join("fer2013/labels.csv"))?;
        let labels: HashMap<_, _> =
            labels.iter().filter(|label| label.split != "train").map(|label| (&*label.file, label)).collect();
        let path = self.folder.join("fer2013/images.tar.gz");
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut faces = Vec::new();
        for entry in tar::Archive::new(flate2::read::GzDecoder::new(file)).entries()? {
            let mut entry = entry?;
            let Some(it) = labels.get(&*entry.path()?) else { continue };
            let votes = [
                it.votes_anger,
                it.votes_disgust,
                it.votes_fear,
                it.votes_happiness,
                it.votes_sadness,
                it.votes_surprise,
                it.votes_neutral,
            ];
            let mut jpeg = Vec::new();
            entry.read_to_end(&mut jpeg)?;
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
