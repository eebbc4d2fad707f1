//! A measured figure, the table of them, and the comparison with a published table.

use std::fmt::Write;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Unit {
    Percent,
    Seconds,
    Degrees,
    PerHour,
    PValue,
}

#[derive(Debug, Clone)]
pub struct Figure {
    name: String,
    value: f64,
    unit: Unit,
    count: usize,
    higher_is_better: bool,
    target: Option<f64>,
}

impl Figure {
    pub(crate) fn share(name: impl Into<String>, outcomes: impl IntoIterator<Item = bool>) -> Self {
        let outcomes: Vec<bool> = outcomes.into_iter().collect();
        Self::percent(name, outcomes.iter().filter(|&&hit| hit).count() as f64 / outcomes.len() as f64, outcomes.len())
    }

    pub(crate) fn percent(name: impl Into<String>, share: f64, count: usize) -> Self {
        Self::new(name, 100.0 * share, Unit::Percent, count)
    }

    pub(crate) fn seconds(name: impl Into<String>, value: f64, count: usize) -> Self {
        Self::new(name, value, Unit::Seconds, count)
    }

    pub(crate) fn degrees(name: impl Into<String>, value: f64, count: usize) -> Self {
        Self::new(name, value, Unit::Degrees, count)
    }

    pub(crate) fn per_hour(name: impl Into<String>, events: usize, hours: usize) -> Self {
        Self::new(name, events as f64 / hours as f64, Unit::PerHour, hours)
    }

    pub(crate) fn p_value(name: impl Into<String>, groups: &[Vec<bool>]) -> Self {
        Self::new(name, rapt_learn::homogeneity(groups), Unit::PValue, groups.concat().len()).at_least(0.05)
    }

    pub(crate) fn at_least(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    pub(crate) fn at_most(self, target: f64) -> Self {
        Self { target: Some(target), ..self.lower_is_better() }
    }

    pub(crate) fn lower_is_better(self) -> Self {
        Self { higher_is_better: false, ..self }
    }

    fn new(name: impl Into<String>, value: f64, unit: Unit, count: usize) -> Self {
        Self { name: name.into(), value, unit, count, higher_is_better: true, target: None }
    }

    fn show(&self, value: f64) -> String {
        match self.unit {
            Unit::Percent => format!("{value:.1} %"),
            Unit::Seconds => format!("{value:.1} s"),
            Unit::Degrees => format!("{value:.1} °"),
            Unit::PerHour | Unit::PValue => format!("{value:.2}"),
        }
    }

    /// NaN, which is a figure with nothing behind it, is as good as nothing.
    fn is_as_good(&self, value: f64, as_this: f64) -> bool {
        if self.higher_is_better { value >= as_this } else { value <= as_this }
    }

    fn has_regressed_from(&self, published: f64) -> bool {
        // Processors round differently, which can move a borderline picture or two.
        let slack = match self.unit {
            Unit::Percent => (100.0 / self.count as f64).max(0.5) + 0.05,
            Unit::Seconds | Unit::Degrees => 1.0,
            Unit::PerHour => 0.05,
            Unit::PValue => 1.0,
        };
        let lost_target = self
            .target
            .is_some_and(|target| self.is_as_good(published, target) && !self.is_as_good(self.value, target));
        lost_target || !self.is_as_good(self.value, published - if self.higher_is_better { slack } else { -slack })
    }
}

/// In Markdown.
pub fn table(figures: &[Figure]) -> String {
    let mut table = String::from("| Figure | Measured | Of | Target |\n|---|--:|--:|---|\n");
    for figure in figures {
        let target = figure.target.map_or(String::new(), |target| {
            let missed = if figure.is_as_good(figure.value, target) { "" } else { ", **missed**" };
            format!("{} {}{missed}", if figure.higher_is_better { '≥' } else { '≤' }, figure.show(target))
        });
        writeln!(table, "| {} | {} | {} | {target} |", figure.name, figure.show(figure.value), figure.count)
            .expect("a string grows");
    }
    table
}

/// A line for each figure that is worse than in the table within `published`, or is not in it.
pub fn regressions(figures: &[Figure], published: &str) -> Vec<String> {
    let complaint = |figure: &Figure| {
        let cells = published.lines().find_map(|line| line.strip_prefix(&format!("| {} | ", figure.name)));
        match cells.and_then(|cells| cells.split(' ').next()?.parse().ok()) {
            None => Some(format!("{}: not published", figure.name)),
            Some(before) if figure.has_regressed_from(before) => {
                Some(format!("{}: {}, published as {}", figure.name, figure.show(figure.value), figure.show(before)))
            }
            Some(_) => None,
        }
    };
    figures.iter().filter_map(complaint).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn regresses(before: Figure, after: Figure) -> bool {
        !regressions(&[after], &table(&[before])).is_empty()
    }

    #[test]
    fn a_worse_figure_regresses_and_a_better_one_does_not() {
        let found = |share| Figure::percent("found", share, 1000).at_least(95.0);
        assert!(regresses(found(0.99), found(0.98)));
        assert!(!regresses(found(0.99), found(0.988)));
        assert!(!regresses(found(0.98), found(0.99)));
        let delay = |seconds| Figure::seconds("delay", seconds, 10).at_most(25.0);
        assert!(regresses(delay(18.0), delay(20.0)));
        assert!(!regresses(delay(20.0), delay(18.0)));
    }

    #[test]
    fn a_target_that_was_met_has_no_slack() {
        let found = |share| Figure::percent("found", share, 1000).at_least(95.0);
        assert!(regresses(found(0.951), found(0.949)));
    }

    #[test]
    fn an_empty_or_unpublished_figure_regresses() {
        assert!(regresses(Figure::share("found", [true]), Figure::share("found", [])));
        assert!(regresses(Figure::share("found", [true]), Figure::share("other", [true])));
    }
}
