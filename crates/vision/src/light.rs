//! How a picture is lit: the exposure that evens it out, and the reasons why it may be of no use.

use glam::{Affine2, Vec2};
use rapt_engagement::Unusable;

use crate::picture::Picture;
use crate::square::Square;
use crate::warp;

const GRID: usize = 16;
/// Darker pictures are raised until their highlights reach this. Brighter ones are left alone.
const TARGET: f32 = 170.0;
const MAX_GAIN: f32 = 12.0;
/// With highlights under this, the sensor's noise is as strong as the picture.
const TOO_DARK: f32 = 12.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Exposure {
    pub floor: f32,
    pub gain: f32,
}

/// Brightness at the 10th, 50th and 90th percentile, from 0 to 255, and from the darkest to the brightest.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Levels {
    pub shadows: f32,
    pub middle: f32,
    pub highlights: f32,
    range: f32,
}

impl Levels {
    pub fn within(picture: &Picture, square: Square) -> Self {
        Self::of(grid(picture, square.to_camera(GRID)))
    }

    pub fn overall(picture: &Picture) -> Self {
        Self::of(grid(picture, spread_over(picture)))
    }

    pub fn exposure(self) -> Exposure {
        Exposure { floor: 0.0, gain: (TARGET / self.highlights).clamp(1.0, MAX_GAIN) }
    }

    /// Gives up the highlights, such as a window, to show what is in front of them.
    pub fn exposure_for_shadows(self) -> Exposure {
        Exposure { floor: 0.0, gain: (0.4 * TARGET / self.shadows).clamp(1.0, MAX_GAIN) }
    }

    pub fn is_dim(self) -> bool {
        self.highlights < TARGET / 2.0
    }

    pub fn is_too_dark(self) -> bool {
        self.highlights < TOO_DARK
    }

    fn of(mut samples: [f32; GRID * GRID]) -> Self {
        let mut percentile =
            |share: usize| *samples.select_nth_unstable_by(GRID * GRID * share / 100, f32::total_cmp).1;
        let range = percentile(99) - percentile(0);
        Self { shadows: percentile(10), middle: percentile(50), highlights: percentile(90), range }
    }
}

/// Whether neighbouring pixels are as unlike as distant ones. Firefox's stripes repeat every eight pixels, so the
/// grid is sheared to fall on every part of them.
fn is_noise(picture: &Picture) -> bool {
    let pixel = Vec2::X / picture.resolution();
    let mut spread = spread_over(picture);
    spread.y_axis += pixel;
    let [here, beside] = [0.0, 3.0].map(|pixels| grid(picture, Affine2::from_translation(pixel * pixels) * spread));
    let difference = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>() / b.len() as f32;
    let near = difference(&here, &beside);
    near > 4.0 && near > 0.7 * difference(&here, &here[3 * GRID + 2..])
}

/// Why a face could be in this picture without being found. If it was well lit under the same highlights, what is
/// dark in the middle is hair or a chair.
pub(crate) fn hides_a_face(picture: &Picture, readable_under: Option<f32>) -> Option<Unusable> {
    let overall = Levels::overall(picture);
    let middle = Levels::within(
        picture,
        Square { centre: picture.centre(), side: picture.extent.min_element() / 2.0, angle: 0.0 },
    );
    if overall.highlights < 3.0 * TOO_DARK {
        Some(Unusable::TooDark)
    } else if picture.is_whole() && overall.highlights - overall.shadows < 14.0 && overall.range < 40.0 {
        Some(Unusable::Covered)
    } else if overall.highlights > readable_under.map_or(0.0, |then| then + 25.0).max(200.0)
        && middle.middle < 3.0 * TOO_DARK
    {
        Some(Unusable::Backlit)
    } else {
        is_noise(picture).then_some(Unusable::Noise)
    }
}

fn spread_over(picture: &Picture) -> Affine2 {
    let step = picture.extent / GRID as f32;
    Affine2::from_scale_angle_translation(step, 0.0, picture.corner + step / 2.0)
}

fn grid(picture: &Picture, to_camera: Affine2) -> [f32; GRID * GRID] {
    let mut samples = [0.0; GRID * GRID];
    warp::sample(picture.luma(), to_camera, GRID, &mut samples);
    samples
}
