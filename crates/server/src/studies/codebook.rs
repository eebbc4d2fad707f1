//! What the exported files mean, and what made their readings.

use std::collections::BTreeMap;

use super::access::OwnStudy;
use crate::shared::files::{Download, download};
use crate::shared::prelude::*;

pub async fn export_codebook(State(store): State<Store>, OwnStudy(study): OwnStudy) -> Result<Download> {
    let mut lines = vec![format!("CODEBOOK: {}\n\n{}\n", study.name, study.purpose)];
    lines.push(format!("An item is a window of {} seconds.\n\n{}", study.window_seconds, include_str!("codebook.txt")));
    lines.push("SCHEMES".into());
    for scheme in &study.schemes {
        let questions = scheme.questions.iter().map(|question| &*question.key).collect::<Vec<_>>().join(", ");
        let level = format!("{:?}", scheme.level).to_lowercase();
        lines.push(format!("  {} ({level}). Questions: {questions}", scheme.title));
        lines.extend(scheme.labels.iter().map(|it| format!("    {:<12} {}. {}", it.key, it.title, it.definition)));
    }
    lines.push(
        "\nMODELS: the program's version, the start of each network's SHA-256, and the attention classifier".into(),
    );
    let mut versions = BTreeMap::<_, u32>::new();
    for measures in store.study_data(study.id, false).await?.items.into_iter().filter_map(|item| item.measures) {
        *versions.entry(measures.models).or_default() += 1;
    }
    lines.extend(versions.iter().map(|(models, items)| format!("  {models} (items: {items})")));
    lines.extend(versions.is_empty().then(|| "  No item has readings.".into()));
    Ok(download("codebook.txt", "text/plain", (lines.join("\n") + "\n").into_bytes()))
}
