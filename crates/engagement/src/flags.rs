//! When a flag is raised and when it clears.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::attention::NOD;
use crate::timeline::{State, Tally, Timeline};
use crate::{Formula, Mode, Settings};

/// A flag about the score ends after this long without one.
const UNSCORED_LIMIT: Duration = Duration::from_secs(5);
const VIEW_WINDOW: Duration = Duration::from_secs(60);
/// Seconds without the face within `VIEW_WINDOW`. The gap between the two stops flicker.
const VIEW_LOST: f64 = 45.0;
const VIEW_REGAINED: f64 = 43.0;
/// A frown is held once it fills this share of the window, and over once it fills less than that of the last quarter.
const FROWN_WINDOW: Duration = Duration::from_secs(40);
const FROWN_HELD: f64 = 0.6;
const FROWN_OVER: f64 = 0.1;
/// Nobody follows a lecture for this long without looking up.
const LONGEST_DOWN: Duration = Duration::from_secs(300);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FlagKind {
    LowEngagement,
    Expression,
    NotInView,
    HeadDown,
}

impl FlagKind {
    pub const ALL: [Self; 4] = [Self::LowEngagement, Self::NotInView, Self::Expression, Self::HeadDown];

    /// Whether attention-only mode does away with such a flag. The database has a function of the same name.
    pub fn is_from_expression(self, cause: Option<Cause>) -> bool {
        match self {
            Self::Expression => true,
            // The paper's formula can raise it on the emotion term alone.
            Self::LowEngagement => cause.is_none(),
            Self::NotInView | Self::HeadDown => false,
        }
    }
}

/// What a `low_engagement` flag is mainly about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    LookingAway,
    EyesClosed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flag {
    pub kind: FlagKind,
    /// Missing from a `low_engagement` flag only under the paper's formula, which also raises it on task.
    pub cause: Option<Cause>,
    pub raised_at: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FlagChange {
    Raised(Flag),
    Cleared { flag: Flag, at: Duration },
}

/// How much of the past the rules look at.
pub(crate) fn memory(settings: &Settings) -> Duration {
    (4 * settings.window()).max(VIEW_WINDOW)
}

pub(crate) struct Moment<'a> {
    pub now: Duration,
    pub timeline: &'a Timeline,
    pub settings: &'a Settings,
    /// Only a frame with a face in it can raise a flag about the score.
    pub frame: Option<&'a State>,
    pub unscored_for: Duration,
    /// How long it is since the student last looked up.
    pub down_for: Duration,
    pub is_lecture: bool,
}

/// Takes the flag that it had raised, and gives the one that stands now.
type Rule = fn(&Moment, Option<Flag>) -> Option<Flag>;

/// Their flags can stand side by side.
pub(crate) const RULES: [Rule; 2] = [|now, raised| now.score_flag(raised), |now, raised| now.view_flag(raised)];

impl Moment<'_> {
    fn score_flag(&self, raised: Option<Flag>) -> Option<Flag> {
        // A sleeper who nods out of sight is still in the same doze.
        let nods =
            raised.is_some_and(|flag| flag.cause == Some(Cause::EyesClosed)) && self.down_for >= self.unscored_for;
        if self.unscored_for >= if nods { NOD } else { UNSCORED_LIMIT } {
            return None;
        }
        if self.settings.formula == Formula::Paper && self.settings.mode == Mode::Full {
            return self.paper_flag(raised);
        }
        // An amber flag with no low score on task behind it is a frown's, and must neither linger nor keep a red one away.
        let is_for_the_score =
            |flag: &Flag| flag.kind != FlagKind::Expression || self.tally(self.settings.window()).low_on_task > 0.0;
        self.low_score_flag(raised.filter(is_for_the_score)).or_else(|| self.frown_flag(raised))
    }

    fn frown_flag(&self, raised: Option<Flag>) -> Option<Flag> {
        let share = |window: Duration| self.tally(window).frowning / window.as_secs_f64();
        let is_held = self.frame.is_some_and(|state| state.frowns) && share(FROWN_WINDOW) >= FROWN_HELD;
        let new = is_held.then_some(Flag { kind: FlagKind::Expression, cause: None, raised_at: self.now });
        let standing = raised.filter(|flag| flag.kind == FlagKind::Expression);
        standing.or(new).filter(|_| share(FROWN_WINDOW / 4) >= FROWN_OVER)
    }

    fn low_score_flag(&self, raised: Option<Flag>) -> Option<Flag> {
        let window = self.settings.window();
        let half = self.tally(window / 2);
        // Checked before raising too: a flag that would clear on the next frame is only a flicker.
        // Of the scored time, or a slow link would keep a flag up for ever.
        if half.scored >= window.as_secs_f64() / 4.0 && half.low() <= 0.1 * half.scored {
            return None;
        }
        if !self.frame.is_some_and(|state| state.is_low(self.settings)) || !self.mean_is_low() {
            return raised;
        }
        let (recent, most) = (self.tally(window), 0.6 * window.as_secs_f64());
        match raised {
            // A flag changes its kind only when the other kind would be raised by itself.
            Some(flag) => {
                let other = if flag.kind == FlagKind::Expression { recent.low_off_task() } else { recent.low_on_task };
                Some(if other >= most { self.raise(&recent) } else { flag })
            }
            None => {
                let often = || self.tally(4 * window).low() >= 0.4 * 4.0 * window.as_secs_f64();
                (recent.low() >= most || often()).then(|| self.raise(&recent))
            }
        }
    }

    fn view_flag(&self, raised: Option<Flag>) -> Option<Flag> {
        let Tally { bowed, unseen, low_shut, .. } = self.tally(VIEW_WINDOW);
        // Shut eyes between nods belong to the same doze.
        let down = bowed + low_shut.min(bowed);
        let is_long_down = self.is_lecture && self.down_for >= LONGEST_DOWN;
        if !is_long_down && down + unseen <= if raised.is_some() { VIEW_REGAINED } else { VIEW_LOST } {
            return None;
        }
        let kind = if is_long_down || down > unseen { FlagKind::HeadDown } else { FlagKind::NotInView };
        // It changes its kind only when the other kind would be raised by itself.
        let stays = |flag: &Flag| flag.kind == kind || (!is_long_down && down.max(unseen) <= VIEW_LOST);
        raised.filter(stays).or(Some(Flag { kind, cause: None, raised_at: self.now }))
    }

    fn paper_flag(&self, raised: Option<Flag>) -> Option<Flag> {
        if !self.mean_is_low() {
            return None;
        }
        let red = raised.filter(|flag| flag.kind == FlagKind::LowEngagement);
        red.or_else(|| {
            self.frame
                .map(|_| Flag { kind: FlagKind::LowEngagement, ..self.raise(&self.tally(self.settings.window())) })
        })
    }

    fn raise(&self, tally: &Tally) -> Flag {
        let cause = if tally.low_shut > tally.low_away { Cause::EyesClosed } else { Cause::LookingAway };
        let cause = (tally.low_off_task() > tally.low_on_task).then_some(cause);
        let kind = if cause.is_some() { FlagKind::LowEngagement } else { FlagKind::Expression };
        Flag { kind, cause, raised_at: self.now }
    }

    fn mean_is_low(&self) -> bool {
        let (mes, on_task_share) = self.timeline.means(self.now, self.settings);
        match self.settings.mode {
            Mode::Full => mes.is_some_and(|mes| f64::from(mes) < self.settings.threshold),
            Mode::AttentionOnly => {
                on_task_share.is_some_and(|share| f64::from(share) < self.settings.share_threshold())
            }
        }
    }

    fn tally(&self, length: Duration) -> Tally {
        self.timeline.tally(self.now, length, self.settings)
    }
}
