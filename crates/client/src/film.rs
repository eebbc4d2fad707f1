//! What a simulated camera shows. Encoding a frame costs as much as analysing it, so students share the encoded ones.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;
use parking_lot::Mutex;
use rapt_camera::{Act, Actor, Webcam, capture};
use rapt_protocol::{Region, Size, View};

const PICTURE_TIME: Duration = Duration::from_millis(250);

type Encoded = Arc<(Region, Size, Vec<u8>)>;
type Key = (usize, Option<[u16; 4]>, u16, u8);

enum Source {
    Pictures(Vec<RgbImage>),
    Acted(Actor, Act),
}

/// Four pictures a second, played back and forth.
pub struct Film {
    source: Source,
    encoded: Mutex<HashMap<Key, Encoded>>,
}

impl Film {
    /// None with fewer than two pictures, which would read as a frozen camera.
    pub fn of_pictures(pictures: Vec<RgbImage>) -> Option<Arc<Self>> {
        (pictures.len() >= 2).then(|| Arc::new(Self { source: Source::Pictures(pictures), encoded: Mutex::default() }))
    }

    pub fn of_actor(actor: Actor, act: Act) -> Arc<Self> {
        Arc::new(Self { source: Source::Acted(actor, act), encoded: Mutex::default() })
    }

    /// Which picture is showing, but never `last` again.
    pub(crate) fn index_at(&self, time: Duration, last: Option<usize>) -> usize {
        let turn = match &self.source {
            Source::Pictures(pictures) => pictures.len() - 1,
            Source::Acted(..) => Webcam::CYCLE.div_duration_f32(PICTURE_TIME) as usize - 1,
        };
        let bounce = |step: usize| turn - (step % (2 * turn)).abs_diff(turn);
        let step = time.div_duration_f64(PICTURE_TIME) as usize;
        if Some(bounce(step)) == last { bounce(step + 1) } else { bounce(step) }
    }

    pub(crate) fn frame(&self, index: usize, view: View) -> Encoded {
        let region = view.region.map(|Region { x, y, width, height }| [x, y, width, height]);
        let encode = || {
            let picture = match &self.source {
                Source::Pictures(pictures) => Cow::Borrowed(&pictures[index]),
                Source::Acted(actor, act) => Cow::Owned(actor.picture(*act, PICTURE_TIME * index as u32)),
            };
            Arc::new(capture(&picture, view))
        };
        self.encoded.lock().entry((index, region, view.longest_side, view.quality)).or_insert_with(encode).clone()
    }
}
