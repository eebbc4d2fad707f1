//! Whether a student's brows are knit, against their own resting face.

use std::time::Duration;

use crate::baseline::Screen;
use crate::tracker::HOLD;
use crate::{Face, PerEmotion};

/// By how much the brow network's logit is higher in a frown, with the head as it is at rest.
const RISE: f32 = 0.8;
/// A head that turns or dips moves the logit too, so each degree past a few asks for this much more.
const RISE_A_DEGREE: f32 = 0.04;
const SLACK_DEGREES: f32 = 5.0;
/// So does a smile, which wrinkles the nose.
const RISE_IN_A_SMILE: f32 = 0.3;
const SMOOTHING: Duration = Duration::from_millis(1500);
/// The resting brows are the mean of the first seconds with the head near the screen, and then follow the calm face.
const LEARNING: Duration = Duration::from_secs(3);
const AT_REST_DEGREES: f32 = 12.0;
const MEMORY: Duration = Duration::from_secs(90);
/// What lasts for minutes is more likely a lamp or a lock of hair, and becomes the resting face.
const FROWN_MEMORY: Duration = Duration::from_secs(300);

/// It comes from expression, so it is kept in the tracker alone and is in no ticket.
#[derive(Debug, Default)]
pub(crate) struct FrownWatch {
    resting: f32,
    seen: Duration,
    /// The logit's rise, less what the pose and a smile explain, and when it was last read.
    rise: Option<(Duration, f32)>,
}

impl FrownWatch {
    /// Takes only faces that look at `screen`.
    pub fn see(&mut self, at: Duration, face: &Face, screen: &Screen, emotions: PerEmotion) -> bool {
        if let Some(brows) = face.brows.filter(|_| face.lids.hidden < 0.5) {
            let turned = face.head.angle_to(screen.head).hypot((face.roll - screen.roll) / 2.0);
            let by_pose = RISE_A_DEGREE * (turned - SLACK_DEGREES).max(0.0);
            let (then, before) = self.rise.unwrap_or((at.saturating_sub(SMOOTHING), 0.0));
            let elapsed = (at - then).min(HOLD);
            let unexplained = brows - self.resting - by_pose - RISE_IN_A_SMILE * emotions.happy as f32;
            let now = if self.seen >= LEARNING { unexplained } else { 0.0 };
            let rise = before + (now - before) * (1.0 - (-elapsed.div_duration_f32(SMOOTHING)).exp());
            self.rise = Some((at, rise));
            if turned <= AT_REST_DEGREES {
                self.learn(brows, elapsed, now.max(rise) >= RISE / 2.0);
            }
        }
        self.rise.is_some_and(|(read_at, rise)| at - read_at <= 2 * HOLD && rise >= RISE)
    }

    fn learn(&mut self, brows: f32, elapsed: Duration, may_frown: bool) {
        let (change, is_known) = (brows - self.resting, self.seen >= LEARNING);
        self.seen += elapsed;
        let (change, memory) = match may_frown {
            true => (change, FROWN_MEMORY),
            // Raised brows must not draw it so low that the calm face is a frown beside it.
            false if is_known && change < -RISE / 2.0 => (-RISE / 2.0, FROWN_MEMORY),
            false => (change, self.seen.min(MEMORY)),
        };
        self.resting += change * elapsed.as_secs_f32() / memory.as_secs_f32().max(1e-3);
    }
}
