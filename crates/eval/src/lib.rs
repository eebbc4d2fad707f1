//! Measures the readings on public data. `docs/accuracy.md` gives the method and the folder's layout.

mod action_units;
mod attention;
mod data;
mod emotion;
mod examples;
mod figure;
mod groups;
mod homes;
mod lab;
mod lessons;
mod real;
mod scene;
mod sitting;
mod stills;

use std::path::Path;

pub use figure::{Figure, regressions, table};
use rapt_engagement::Classifier;
use rapt_vision::Models;

use crate::data::Data;
use crate::examples::Folds;
use crate::lab::Lab;

pub struct Evaluation {
    lab: Lab,
    data: Data,
    folds: Folds,
}

impl Evaluation {
    /// Reads the data, and fits the attention classifier once without each fold of people.
    pub fn prepare(folder: &Path, models: &Models, threads: usize) -> anyhow::Result<Self> {
        let (mut lab, data) = (Lab::new(models, threads)?, Data::open(folder)?);
        let folds = Folds::fit(&mut lab, &data)?;
        Ok(Self { lab, data, folds })
    }

    /// The classifier fitted on everyone, which is the one to build in.
    pub fn classifier(&self) -> &Classifier {
        &self.folds.on_everyone
    }

    pub fn real(&mut self) -> anyhow::Result<Vec<Figure>> {
        real::figures(&mut self.lab, &self.data)
    }

    pub fn homes(&mut self) -> anyhow::Result<Vec<Figure>> {
        homes::figures(&mut self.lab, &self.data)
    }

    pub fn groups(&mut self) -> anyhow::Result<Vec<Figure>> {
        Ok([groups::held_out(&mut self.lab, &self.data)?, groups::balanced(&mut self.lab, &self.data)?].concat())
    }

    pub fn emotion(&mut self) -> anyhow::Result<Vec<Figure>> {
        emotion::figures(&mut self.lab, &self.data)
    }

    pub fn stills(&mut self) -> anyhow::Result<Vec<Figure>> {
        stills::figures(&mut self.lab, &self.data, &self.folds)
    }

    pub fn attention(&mut self) -> anyhow::Result<Vec<Figure>> {
        attention::figures(&mut self.lab, &self.data, &self.folds)
    }

    pub fn action_units(&mut self) -> anyhow::Result<Vec<Figure>> {
        action_units::figures(&mut self.lab, &self.data, &self.folds)
    }

    pub fn stories(&mut self) -> anyhow::Result<Vec<Figure>> {
        lessons::stories(&mut self.lab, &self.data, &self.folds)
    }

    pub fn calm_brows(&mut self) -> anyhow::Result<Vec<Figure>> {
        lessons::calm_brows(&mut self.lab, &self.data)
    }

    pub fn hours(&mut self, hours: usize) -> anyhow::Result<Vec<Figure>> {
        lessons::hours(&mut self.lab, &self.data, &self.folds, hours)
    }
}
