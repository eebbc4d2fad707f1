//! Tells each pipeline on this server which problems its student has open, so that it can measure the face over them.

use std::collections::HashMap;

use rapt_pipeline::ProblemSpan;
use rapt_store::Store;

use crate::problems::{is_over, now_ms};
use crate::shared::live::Live;

pub async fn follow(store: &Store, live: &Live) -> rapt_store::Result<()> {
    let mut wanted = Vec::new();
    live.each_pipeline(|student, pipeline| wanted.extend(pipeline.problems_wanted_since().map(|it| (student, it))));
    if wanted.is_empty() {
        return Ok(());
    }
    let mut spans: HashMap<_, _> = wanted.iter().map(|(student, _)| (*student, Vec::new())).collect();
    for row in store.problems_since(&wanted).await? {
        let over_ms = is_over(&row, now_ms()).then(|| row.closed_ms.unwrap_or_else(now_ms));
        spans.entry(row.student).or_default().push(ProblemSpan {
            problem: row.problem,
            began_ms: row.began_ms,
            over_ms,
        });
    }
    live.each_pipeline(|student, pipeline| {
        spans.remove(&student).into_iter().for_each(|it| pipeline.follow_problems(it))
    });
    Ok(())
}
