//! Notices a camera that gives the same frame for ever.

use std::time::Duration;

use glam::Affine2;

use crate::picture::Picture;

/// A live sensor never repeats itself for this long, though a slow one repeats a frame or two.
const FROZEN_AFTER: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(crate) struct FreezeWatch {
    /// The last whole frame and the last crop: how each was cut, and its checksum. Only frames that were cut
    /// alike can be compared.
    last: [Option<(Affine2, u32)>; 2],
    unchanged_since: Option<Duration>,
}

impl FreezeWatch {
    pub fn is_repeating(&self) -> bool {
        self.unchanged_since.is_some()
    }

    pub fn is_frozen(&mut self, at: Duration, bytes: &[u8], picture: &Picture) -> bool {
        let (cut, checksum) = (picture.luma().from_camera, crc32fast::hash(bytes));
        match self.last[usize::from(picture.is_whole())].replace((cut, checksum)) {
            Some(before) if before == (cut, checksum) => self.unchanged_since = self.unchanged_since.or(Some(at)),
            Some((before, _)) if before == cut => self.unchanged_since = None,
            _ => {}
        }
        self.unchanged_since.is_some_and(|since| at.saturating_sub(since) >= FROZEN_AFTER)
    }
}
