//! A measured figure, the table of them, and the comparison with a published table.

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
    /// Figures of one name share a row.
    name: String,
    column: &'static str,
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

    pub(crate) fn under(self, column: &'static str) -> Self {
        Self { column, ..self }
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
        Self { name: name.into(), column: "Measured", value, unit, count, higher_is_better: true, target: None }
    }

    fn show(&self, value: f64) -> String {
        match self.unit {
            Unit::Percent => format!("{value:.1} %"),
            Unit::Seconds => format!("{value:.1} s"),
            Unit::Degrees => format!("{value:.1} °"),
            Unit::PerHour | Unit::PValue => format!("{value:.2}"),
        }
    }

    fn show_value(&self) -> String {
        let is_missed = self.target.is_some_and(|target| !self.is_as_good(self.value, target));
        self.show(self.value) + if is_missed { " **missed**" } else { "" }
    }

    fn show_target(&self) -> String {
        let sign = if self.higher_is_better { '≥' } else { '≤' };
        self.target.map(|target| format!("{sign} {}", self.show(target))).unwrap_or_default()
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

fn rows(figures: &[Figure]) -> Vec<Vec<&Figure>> {
    let mut rows: Vec<Vec<&Figure>> = Vec::new();
    for figure in figures {
        match rows.iter_mut().find(|row| row[0].name == figure.name) {
            Some(row) => row.push(figure),
            None => rows.push(vec![figure]),
        }
    }
    rows
}

/// In Markdown: one for each run of rows that have the same columns.
pub fn table(figures: &[Figure]) -> String {
    let cells = |row: &[&Figure], cell: fn(&Figure) -> String| Vec::from_iter(row.iter().map(|figure| cell(figure)));
    let columns = |row: &[&Figure]| cells(row, |figure| figure.column.into()).join(" | ");
    let line = |row: &Vec<&Figure>| {
        let mut targets = cells(row, Figure::show_target);
        targets.dedup();
        let values = cells(row, Figure::show_value).join(" | ");
        format!("| {} | {values} | {} | {} |\n", row[0].name, row[0].count, targets.join(", "))
    };
    let table = |rows: &[Vec<&Figure>]| {
        let (lines, rules) = (String::from_iter(rows.iter().map(line)), "--:|".repeat(rows[0].len() + 1));
        format!("| Figure | {} | Of | Target |\n|---|{rules}---|\n{lines}", columns(&rows[0]))
    };
    Vec::from_iter(rows(figures).chunk_by(|a, b| columns(a) == columns(b)).map(table)).join("\n")
}

/// A line for each figure that is worse than in the tables within `published`, or is not in them.
pub fn regressions(figures: &[Figure], published: &str) -> Vec<String> {
    let complaint = |(place, figure): (usize, &Figure)| {
        let cells = published.lines().find_map(|line| line.strip_prefix(&format!("| {} | ", figure.name)));
        let name = format!("{} ({})", figure.name, figure.column);
        match cells.and_then(|cells| cells.split(" | ").nth(place)?.split(' ').next()?.parse().ok()) {
            None => Some(format!("{name}: not published")),
            Some(before) if figure.has_regressed_from(before) => {
                Some(format!("{name}: {}, published as {}", figure.show(figure.value), figure.show(before)))
            }
            Some(_) => None,
        }
    };
    rows(figures).into_iter().flat_map(|row| row.into_iter().enumerate()).filter_map(complaint).collect()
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
    fn each_column_of_a_row_is_held_to_its_own_figure() {
        let row =
            |dim| [Figure::percent("found", 0.5, 1000).under("Lit"), Figure::percent("found", dim, 1000).under("Dim")];
        assert_eq!(regressions(&row(0.9), &table(&row(0.9))), [""; 0]);
        assert_eq!(regressions(&row(0.8), &table(&row(0.9))), ["found (Dim): 80.0 %, published as 90.0 %"]);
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
