//! The teacher's socket, `/api/lessons/{id}/socket`. The cookie signs it in, and only the server speaks.

use std::collections::HashMap;

use rapt_engagement::{Attention, Cause, Flag, FlagKind, Lost, Reading, Unusable};
use serde::{Deserialize, Serialize};

use crate::classroom::{Feeling, Interactions, Pulse, Topic};
use crate::{ResolvedSettings, StudentId};

/// How many values a trend holds, one for each 5 s.
pub const TREND_LENGTH: usize = 24;

/// One comes at least every 5 s, be it an empty delta, so a longer silence means that the link is dead.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToTeacher {
    /// Replaces all that the page knew. It comes first, after a change of settings, and when the page fell behind.
    Snapshot(Snapshot),
    Delta(Delta),
    /// The lesson is over, and the socket closes.
    Ended,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Snapshot {
    pub now_ms: u32,
    pub settings: ResolvedSettings,
    pub locked: bool,
    pub health: Health,
    pub pulse: Pulse,
    /// In the order of joining.
    pub tiles: Vec<Tile>,
    /// One for each tile, in the same order.
    pub trends: Vec<Trend>,
    pub line: Vec<ClassPoint>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Delta {
    pub now_ms: u32,
    pub health: Health,
    pub pulse: Pulse,
    /// What is worth reading again. After a snapshot, everything is.
    pub changed: Vec<Topic>,
    /// New or changed.
    pub tiles: Vec<Tile>,
    /// Erased students.
    pub removed: Vec<StudentId>,
    /// Values to append. Keep the last 24.
    pub trends: Vec<Trend>,
    /// Each replaces the point with the same `at_ms`, or else is new.
    pub line: Vec<ClassPoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Health {
    pub saving: Saving,
    /// The rate that students are asked for: 4, and down to 1 on a busy server.
    pub fps: f32,
    /// This server cannot hear the others, so their students' tiles are out of date.
    pub stale: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Saving {
    Ok,
    /// The database cannot be reached. Readings wait in memory.
    Delayed,
    /// It has been away so long that new readings are not kept, or it has just refused one. The report will have a gap.
    Losing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tile {
    pub id: StudentId,
    pub name: String,
    pub simulated: bool,
    /// In totals-only mode it holds nothing but `presence`.
    pub status: Status,
    #[serde(default, rename = "care")]
    #[schema(required = true)]
    pub interactions: Interactions,
}

/// All that the teacher sees of a student, and what the student is shown of themselves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Status {
    pub presence: Presence,
    /// `unknown` unless the camera is on.
    pub attention: Attention,
    /// With `absent`.
    pub lost: Option<Lost>,
    /// With `unknown`, while the camera is on.
    pub unusable: Option<Unusable>,
    /// When `presence` or `attention` last changed.
    pub since_ms: u32,
    /// From 0 to 1, over the window; null until half of the window is scored.
    pub on_task_share: Option<f32>,
    /// Over the window; missing until half of it is scored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub mes: Option<f32>,
    /// Only where the school has adopted a model of its own that beat the base rate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub affect: Option<Feeling>,
    pub flags: Vec<RaisedFlag>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    CameraOn,
    /// Paused, or joined without a camera. The two look the same.
    CameraOff,
    /// Left, or lost their link.
    Disconnected,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RaisedFlag {
    pub kind: FlagKind,
    pub cause: Option<Cause>,
    pub raised_ms: u32,
}

/// The MES every 5 s, or in attention-only mode the share of time on task. Oldest first; null where there was none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Trend {
    pub id: StudentId,
    pub values: Vec<Option<f32>>,
}

/// The class over the 5 s that start at `at_ms`. There is no point for a period in which no camera was on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClassPoint {
    pub at_ms: u32,
    /// How many students had scored time in it.
    pub covered: u32,
    pub on_task_share: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub mes: Option<f32>,
}

impl Snapshot {
    /// Folds a delta in, as a dashboard does.
    pub fn apply(&mut self, delta: Delta) {
        (self.now_ms, self.health, self.pulse) = (delta.now_ms, delta.health, delta.pulse);
        self.tiles.retain(|tile| !delta.removed.contains(&tile.id));
        self.trends.retain(|trend| !delta.removed.contains(&trend.id));
        let mut places: HashMap<_, _> = self.tiles.iter().enumerate().map(|(place, tile)| (tile.id, place)).collect();
        for tile in delta.tiles {
            let place = *places.entry(tile.id).or_insert(self.tiles.len());
            if let Some(known) = self.tiles.get_mut(place) {
                *known = tile;
            } else {
                self.trends.push(Trend { id: tile.id, values: Vec::new() });
                self.tiles.push(tile);
            }
        }
        for more in delta.trends {
            if let Some(&place) = places.get(&more.id) {
                let values = &mut self.trends[place].values;
                values.extend(more.values);
                values.drain(..values.len().saturating_sub(TREND_LENGTH));
            }
        }
        for point in delta.line {
            match self.line.binary_search_by_key(&point.at_ms, |known| known.at_ms) {
                Ok(place) => self.line[place] = point,
                Err(place) => self.line.insert(place, point),
            }
        }
    }
}

impl Status {
    pub fn unseen(presence: Presence, since_ms: u32) -> Self {
        Self {
            presence,
            attention: Attention::Unknown,
            lost: None,
            unusable: None,
            since_ms,
            on_task_share: None,
            mes: None,
            affect: None,
            flags: Vec::new(),
        }
    }

    /// Figures are rounded as they are shown, so that a steady student's status does not change with each frame.
    pub fn seen(reading: &Reading, flags: impl Iterator<Item = Flag>, since_ms: u32) -> Self {
        let raised = |flag: Flag| RaisedFlag {
            kind: flag.kind,
            cause: flag.cause,
            raised_ms: flag.raised_at.as_millis() as u32,
        };
        Self {
            presence: Presence::CameraOn,
            attention: reading.attention,
            lost: reading.lost,
            unusable: reading.unusable,
            since_ms,
            on_task_share: reading.on_task_share.map(|share| (share * 100.0).round() / 100.0),
            mes: reading.expression.and_then(|expression| expression.mes).map(|mes| (mes * 10.0).round() / 10.0),
            affect: None,
            flags: flags.map(raised).collect(),
        }
    }
}
