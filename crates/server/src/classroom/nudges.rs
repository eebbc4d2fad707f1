//! What automatic nudges did, beside those that chance held back.

use rapt_learn::{estimate_difference, estimate_share};
use rapt_protocol::classroom::{NudgeEffect, NudgeKind};
use rapt_store::classroom::NudgeCount;

use crate::shared::prelude::*;

/// Empty without any draws, and else one for each arm.
pub(super) fn effects((counts, students): (Vec<NudgeCount>, u32)) -> Vec<NudgeEffect> {
    let tally =
        |kind| counts.iter().find(|count| count.kind == kind).map_or((0, 0), |count| (count.came_back, count.draws));
    let share = |(came_back, draws)| estimate_share(came_back, draws);
    let effect = |kind: Option<NudgeKind>| {
        let (came_back, draws) = tally(kind);
        let (own, control) = (share((came_back, draws)), kind.and(share(tally(None))));
        let gain = own.zip(control).map(|(own, control)| estimate_difference(own, control));
        NudgeEffect { kind, students, draws, came_back, share: own, gain }
    };
    NudgeKind::ARMS.into_iter().filter(|_| !counts.is_empty()).map(effect).collect()
}

pub async fn get_nudge_effects(
    State(store): State<Store>,
    OwnClass(class): OwnClass,
) -> Result<Json<Vec<NudgeEffect>>> {
    Ok(Json(effects(store.nudge_counts(class.id, None).await?)))
}
