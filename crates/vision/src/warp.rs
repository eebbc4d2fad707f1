//! Cuts the models' inputs out of a picture. The loops are shaped so that the compiler vectorises them, and
//! `pulp` picks the widest instructions that this processor has.

use glam::{Affine2, Vec2};
use pulp::Arch;

use crate::light::Exposure;
use crate::picture::{Picture, Plane};
use crate::square::Square;

const LANES: usize = 16;
const MAX_SIDE: usize = 192;
/// Adding this to a small whole number leaves that number in the low bits of the float.
const INTEGER_BITS: f32 = 8_388_608.0;

/// A picture may be finer than a model's input, so each of its pixels averages up to this many, squared.
const OVERSAMPLING: usize = 3;

/// Cuts grey patches that may be coarser than the picture.
#[derive(Default)]
pub(crate) struct Cutter {
    fine: Vec<f32>,
}

impl Drop for Cutter {
    fn drop(&mut self) {
        self.fine.fill(0.0);
        // Or the compiler would drop the wipe of a buffer that is about to be freed.
        std::hint::black_box(&self.fine);
    }
}

impl Cutter {
    /// For one of our networks: as `run` in `training/network.py`.
    pub fn cut(&mut self, picture: &Picture, to_camera: Affine2, width: usize, patch: &mut [f32]) {
        self.average(picture, to_camera, width, patch);
        standardise(patch, 0.01 * 255.0);
    }

    pub fn average(&mut self, picture: &Picture, to_camera: Affine2, width: usize, patch: &mut [f32]) {
        let factor = ((to_camera.x_axis.length() * picture.resolution()).round() as usize).clamp(1, OVERSAMPLING);
        let (step, length) = (Vec2::splat(1.0 / factor as f32), patch.len() * factor * factor);
        self.fine.resize(length.max(self.fine.len()), 0.0);
        let to_patch = Affine2::from_scale_angle_translation(step, 0.0, step / 2.0 - 0.5);
        sample(picture.luma(), to_camera * to_patch, width * factor, &mut self.fine[..length]);
        patch.fill(0.0);
        for (row, fine) in self.fine[..length].chunks_exact(width * factor).enumerate() {
            for (pixel, run) in patch[row / factor * width..].iter_mut().zip(fine.chunks_exact(factor)) {
                *pixel += run.iter().sum::<f32>() * step.x * step.y;
            }
        }
    }
}

/// Fills `patch`, `width` to a row (a multiple of 16), bilinearly. The picture's edge repeats beyond it.
pub(crate) fn sample(plane: &Plane, to_camera: Affine2, width: usize, patch: &mut [f32]) {
    let to_plane = plane.from_camera * to_camera;
    // Made outside, so that the closure is `FnOnce`. The shim around any other is compiled without the wide instructions.
    let rows = patch.chunks_exact_mut(width).enumerate();
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for (row, values) in rows {
                sample_row(plane, &to_plane, row, values);
            }
        },
    );
}

/// Fills three planes, red, green and blue, with values from `black` to 1.
pub(crate) fn sample_rgb(
    picture: &Picture,
    square: Square,
    side: usize,
    exposure: Exposure,
    black: f32,
    patch: &mut [f32],
) {
    let [luma, cb, cr] = &picture.planes;
    let to_camera = square.to_camera(side);
    // Colour is sampled once for four pixels, as JPEG keeps it.
    let halved = to_camera * Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.0, Vec2::splat(0.5));
    let [to_luma, to_cb, to_cr] = [luma.from_camera * to_camera, cb.from_camera * halved, cr.from_camera * halved];
    let gain = exposure.gain * (1.0 - black) / 255.0;
    let offset = black - exposure.floor * gain;
    let (reds, rest) = patch.split_at_mut(side * side);
    let (greens, blues) = rest.split_at_mut(side * side);
    let rows = reds.chunks_exact_mut(side).zip(greens.chunks_exact_mut(side)).zip(blues.chunks_exact_mut(side));
    Arch::new().dispatch(
        #[inline(always)]
        || {
            let (mut light, mut halves, mut chroma) = ([0.0; MAX_SIDE], [0.0; MAX_SIDE / 2], [[0.0; MAX_SIDE]; 2]);
            for (row, ((reds, greens), blues)) in rows.enumerate() {
                if row % 2 == 0 {
                    for (plane, to_plane, channel) in [(cb, &to_cb, 0), (cr, &to_cr, 1)] {
                        sample_row(plane, to_plane, row / 2, &mut halves[..side / 2]);
                        for (pair, value) in chroma[channel].as_chunks_mut::<2>().0.iter_mut().zip(&halves) {
                            *pair = [(value - 128.0) * gain; 2];
                        }
                    }
                }
                sample_row(luma, &to_luma, row, &mut light[..side]);
                let inputs = light.iter().zip(&chroma[0]).zip(&chroma[1]);
                for (((red, green), blue), ((y, cb), cr)) in reds.iter_mut().zip(greens).zip(blues).zip(inputs) {
                    let y = y * gain + offset;
                    *red = clamp(y + 1.402 * cr, black, 1.0);
                    *green = clamp(y - 0.344_136 * cb - 0.714_136 * cr, black, 1.0);
                    *blue = clamp(y + 1.772 * cb, black, 1.0);
                }
            }
        },
    );
}

/// Removes brightness and contrast. `floor` is added to the deviation, so that a blank patch stays blank.
pub(crate) fn standardise(patch: &mut [f32], floor: f32) {
    let count = patch.len() as f32;
    let mean = sum(patch, |value| value) / count;
    let scale = ((sum(patch, |value| (value - mean).powi(2)) / count).sqrt() + floor).recip();
    for value in patch {
        *value = (*value - mean) * scale;
    }
}

fn sum(patch: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let add = |sums: [f32; LANES], values: &[f32; LANES]| std::array::from_fn(|lane| sums[lane] + term(values[lane]));
    patch.as_chunks().0.iter().fold([0.0; LANES], add).iter().sum()
}

#[inline(always)]
fn sample_row(plane: &Plane, to_plane: &Affine2, row: usize, values: &mut [f32]) {
    let (start, step) = (to_plane.transform_point2(Vec2::new(0.0, row as f32)), to_plane.x_axis);
    let (right, bottom) = ((plane.width - 1) as f32, (plane.height - 1) as f32);
    let whole = |value: f32| (value + INTEGER_BITS).to_bits() & 0xffff;
    let (upper_row, lower_row) = (&plane.samples[..plane.samples.len() - plane.stride], &plane.samples[plane.stride..]);
    for (chunk, values) in values.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let (mut across, mut down, mut offsets) = ([0.0; LANES], [0.0; LANES], [0; LANES]);
        let first = (chunk * LANES) as f32;
        for lane in 0..LANES {
            let column = first + lane as f32;
            let x = clamp(start.x + step.x * column, 0.0, right);
            let y = clamp(start.y + step.y * column, 0.0, bottom);
            (across[lane], down[lane]) = (x - x.floor(), y - y.floor());
            offsets[lane] = whole(y.floor()) * plane.stride as u32 + whole(x.floor());
        }
        let (mut upper, mut lower) = ([0u16; LANES], [0u16; LANES]);
        for lane in 0..LANES {
            let at = offsets[lane] as usize;
            let pair = |row: &[u8]| u16::from_le_bytes(row[at..at + 2].try_into().expect("two bytes"));
            (upper[lane], lower[lane]) = (pair(upper_row), pair(lower_row));
        }
        for lane in 0..LANES {
            let blend =
                |pair: u16| f32::from(pair & 0xff) + (f32::from(pair >> 8) - f32::from(pair & 0xff)) * across[lane];
            let (upper, lower) = (blend(upper[lane]), blend(lower[lane]));
            values[lane] = upper + (lower - upper) * down[lane];
        }
    }
}

/// Two instructions, unlike `f32::clamp`, and it turns NaN into `low`.
#[inline(always)]
fn clamp(value: f32, low: f32, high: f32) -> f32 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}
