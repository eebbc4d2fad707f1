//! A lesson's report, as JSON and as CSV.

use axum::Json;
use axum::extract::State;
use rapt_engagement::{Activity, FlagKind, Mode};
use rapt_formats::CsvWriter;
use rapt_protocol::classroom::SMALLEST_GROUP;
use rapt_protocol::{Figures, Lesson, PeriodSums, Report, SavedFlag, SettingsSince};
use rapt_store::{Scope, Store};

use super::{low_points, markers, nudges};
use crate::shared::auth::OwnLesson;
use crate::shared::error::Result;
use crate::shared::files::{Download, download};

/// What was stored by name before the class went over to totals stays hidden for as long as it keeps to them.
pub(super) async fn hides_individuals(store: &Store, lesson: &Lesson) -> Result<bool> {
    let level = store.settings(Scope::Lesson(lesson.class_id, lesson.id)).await?;
    Ok(level.effective.totals_only || level.own.totals_only.unwrap_or(level.inherited.totals_only))
}

/// In totals-only mode, the figures of a lesson that covers too few students are as good as theirs.
pub(super) async fn hide_small_group(store: &Store, lesson: &mut Lesson) -> Result<()> {
    if (1..SMALLEST_GROUP).contains(&lesson.covered) && hides_individuals(store, lesson).await? {
        lesson.figures = Figures::default();
    }
    Ok(())
}

fn activity_at(lesson: &Lesson, history: &[SettingsSince], at_ms: u32) -> Activity {
    let past = history.partition_point(|step| (step.since - lesson.started_at).num_milliseconds() <= at_ms.into());
    history[..past].last().map(|step| step.settings.activity).unwrap_or_default()
}

pub(super) async fn get_report(
    State(store): State<Store>,
    OwnLesson { mut lesson, .. }: OwnLesson,
) -> Result<Json<Report>> {
    hide_small_group(&store, &mut lesson).await?;
    let (store, totals_only) = (&store, hides_individuals(&store, &lesson).await?);
    let (line, mut students, settings, answers, draws) = tokio::try_join!(
        store.class_line(lesson.id),
        store.student_reports(lesson.id),
        store.settings_history(lesson.id),
        store.check_ins(lesson.id),
        store.nudge_counts(lesson.class_id, Some(lesson.id)),
    )?;
    students.retain(|_| !totals_only);
    let shown = line.iter().filter(|sums| !totals_only || sums.covered >= SMALLEST_GROUP);
    let line: Vec<_> = shown.map(PeriodSums::point).collect();
    Ok(Json(Report {
        low_points: low_points::find(&line, |at_ms| activity_at(&lesson, &settings, at_ms) != Activity::GroupWork),
        markers: markers::read(&store, &lesson, &settings, &answers).await?,
        check_ins: markers::totals(&answers),
        nudges: nudges::effects(&draws),
        lesson,
        totals_only,
        students,
        line,
        settings,
    }))
}

/// The columns after the name. None where a figure is missing.
fn columns(mode: Mode, figures: &Figures, flags: &[SavedFlag]) -> Vec<(&'static str, Option<f64>)> {
    let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
    let count = |kind| Some(flags.iter().filter(|flag| flag.kind == kind && !flag.wrong).count() as f64);
    let mut columns = vec![
        ("on_task_share", figures.on_task_share.map(rounded)),
        ("screen_seconds", Some(figures.screen_seconds)),
        ("paper_seconds", Some(figures.paper_seconds)),
        ("wandering_seconds", Some(figures.wandering_seconds)),
        ("eyes_closed_seconds", Some(figures.eyes_closed_seconds)),
        ("absent_seconds", Some(figures.absent_seconds)),
        ("unknown_seconds", Some(figures.unknown_seconds)),
        ("low_engagement_flags", count(FlagKind::LowEngagement)),
        ("not_in_view_flags", count(FlagKind::NotInView)),
    ];
    if mode == Mode::Full {
        columns.insert(0, ("mes", figures.mes.map(rounded)));
        columns.push(("expression_flags", count(FlagKind::Expression)));
    }
    columns
}

pub(super) async fn get_report_csv(
    State(store): State<Store>,
    OwnLesson { mut lesson, .. }: OwnLesson,
) -> Result<Download> {
    hide_small_group(&store, &mut lesson).await?;
    let mode = store.settings(Scope::School).await?.effective.mode;
    let names = columns(mode, &Figures::default(), &[]).into_iter().map(|(name, _)| name);
    let mut csv = CsvWriter::new(["name"].into_iter().chain(names));
    let mut add = |name: &str, figures, flags: &[SavedFlag]| {
        let values = columns(mode, figures, flags).into_iter().map(|(_, value)| value.into());
        csv.row([name.into()].into_iter().chain(values));
    };
    let students = store.student_reports(lesson.id).await?;
    if hides_individuals(&store, &lesson).await? || students.is_empty() {
        add(&lesson.class_name, &lesson.figures, &[]);
    } else {
        students.iter().for_each(|student| add(&student.name, &student.figures, &student.flags));
    }
    Ok(download(&format!("lesson-{}.csv", lesson.started_at.format("%Y-%m-%d-%H%M")), "text/csv", csv.finish()))
}
