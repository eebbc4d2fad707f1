//! Notices a camera that gives the same frame for ever.

use std::time::Duration;

use rapt_engagement::{Region, Size};

/// A live sensor never repeats itself for this long, though a slow one repeats a frame or two.
const FROZEN_AFTER: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(crate) struct FreezeWatch {
    /// The last whole frame and the last crop. They alternate, and only like can be compared with like.
    last: [Option<(Option<(Region, Size)>, u32)>; 2],
    unchanged_since: Option<Duration>,
}

impl FreezeWatch {
    pub fn is_frozen(&mut self, at: Duration, bytes: &[u8], placement: Option<(Region, Size)>) -> bool {
        let is_crop = placement.is_some_and(|(region, camera)| region != Region::whole(camera));
        let checksum = crc32fast::hash(bytes);
        if let Some((_, before)) =
            self.last[usize::from(is_crop)].replace((placement, checksum)).filter(|last| last.0 == placement)
        {
            self.unchanged_since = (before == checksum).then(|| self.unchanged_since.unwrap_or(at));
        }
        self.unchanged_since.is_some_and(|since| at.saturating_sub(since) >= FROZEN_AFTER)
    }
}
