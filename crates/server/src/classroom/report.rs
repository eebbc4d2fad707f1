//! A lesson's report, as JSON and as CSV.

use rapt_engagement::{Activity, FlagKind, Totals};
use rapt_formats::CsvWriter;
use rapt_protocol::{Figures, Lesson, Report, SavedFlag, SettingsSince};
use rapt_store::Readings;
use serde_json::json;

use super::{Classroom, low_points, markers, nudges};
use crate::shared::files::{Download, download};
use crate::shared::prelude::*;

fn activity_at(lesson: &Lesson, history: &[SettingsSince], at_ms: u32) -> Activity {
    let past = history.partition_point(|step| (step.since - lesson.started_at).num_milliseconds() <= at_ms.into());
    history[..past].last().map(|step| step.settings.activity).unwrap_or_default()
}

pub async fn get_report(area: Classroom, OwnLesson { lesson, .. }: OwnLesson) -> Result<Json<Report>> {
    let store = &area.store;
    let (line, Readings { totals_only, students, settings, .. }, draws) = tokio::try_join!(
        store.class_points(&lesson),
        store.readings(&lesson),
        store.nudge_counts(lesson.class_id, Some(&lesson)),
    )?;
    let (markers, check_ins) = markers::read(&area, &lesson, &settings).await?;
    Ok(Json(Report {
        low_points: low_points::find(&line, |at_ms| activity_at(&lesson, &settings, at_ms) != Activity::GroupWork),
        markers,
        check_ins,
        nudges: nudges::effects(draws),
        students: students.into_iter().map(|(student, _)| student).collect(),
        lesson,
        totals_only,
        line,
        settings,
    }))
}

/// The columns after the name, with None for what is not known. Those of figures are named as in the JSON.
fn columns(has_expression: bool, figures: Option<Figures>, flags: Option<&[SavedFlag]>) -> Vec<(String, Option<f64>)> {
    let figures = json!(figures);
    let means = has_expression.then_some("mes").into_iter().chain(["on_task_share"]).map(String::from);
    let durations = Totals::DURATIONS.iter().map(|(_, column)| column.replace("_ms", "_seconds"));
    let figure = |name: String| (name.clone(), figures[name].as_f64().map(|value| (value * 1000.0).round() / 1000.0));
    let count = |kind| {
        let count = flags.map(|flags| flags.iter().filter(|flag| flag.kind == kind && !flag.wrong).count() as f64);
        (format!("{}_flags", json!(kind).as_str().unwrap_or_default()), count)
    };
    let kinds = FlagKind::ALL.into_iter().filter(|kind| has_expression || *kind != FlagKind::Expression);
    means.chain(durations).map(figure).chain(kinds.map(count)).collect()
}

pub async fn get_report_csv(State(store): State<Store>, OwnLesson { lesson, .. }: OwnLesson) -> Result<Download> {
    let Readings { students, has_expression, .. } = store.readings(&lesson).await?;
    let names: Vec<_> = columns(has_expression, None, None).into_iter().map(|(name, _)| name).collect();
    let mut csv = CsvWriter::new(["name"].into_iter().chain(names.iter().map(String::as_str)));
    let mut add = |name: &str, figures, flags| {
        let values = columns(has_expression, figures, flags).into_iter().map(|(_, value)| value.into());
        csv.row([name.into()].into_iter().chain(values));
    };
    for (student, is_by_name) in &students {
        add(&student.name, is_by_name.then_some(student.figures), is_by_name.then_some(&student.flags[..]));
    }
    if students.is_empty() {
        add(&lesson.class_name, Some(lesson.figures).filter(|figures| *figures != Figures::default()), None);
    }
    Ok(download(&format!("lesson-{}.csv", lesson.started_at.format("%Y-%m-%d-%H%M")), "text/csv", csv.finish()))
}
