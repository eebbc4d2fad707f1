//! Mel-frequency cepstral coefficients of a clip's sound.

use std::f32::consts::{PI, TAU};

use rapt_engagement::Running;
use realfft::RealFftPlanner;

const COEFFICIENTS: usize = 13;
const BANDS: usize = 26;
const TOP_HERTZ: f32 = 8000.0;
const FRAME_SECONDS: f32 = 0.025;
const STEP_SECONDS: f32 = 0.010;
const PRE_EMPHASIS: f32 = 0.97;
/// About 80 dB under full scale.
const SILENCE: f32 = 1e-4;

pub const MFCC_FEATURES: usize = COEFFICIENTS * 2 * Running::NAMES.len();

/// The mean, deviation, minimum and maximum of each coefficient, and of its change from frame to frame.
/// The samples are mono, from −1 to 1. None for silence, for less than a tenth of a second, and under 4,000 samples a second.
pub fn mfcc_statistics(samples: &[f32], rate: u32) -> Option<Vec<f32>> {
    let has_sound = samples.iter().any(|sample| sample.abs() > SILENCE) && samples.iter().all(|it| it.is_finite());
    if rate < 4000 || samples.len() < rate as usize / 10 || !has_sound {
        return None;
    }
    let mut statistics = [[Running::default(); 2]; COEFFICIENTS];
    let mut previous = None;
    for energies in band_energies(samples, rate as f32) {
        let coefficients = cosine_transform(energies);
        for (index, [level, change]) in statistics.iter_mut().enumerate() {
            level.add(coefficients[index], 1.0);
            if let Some(before) = previous.map(|all: [f32; COEFFICIENTS]| all[index]) {
                change.add(coefficients[index] - before, 1.0);
            }
        }
        previous = Some(coefficients);
    }
    Some(statistics.as_flattened().iter().flat_map(Running::summary).collect())
}

fn mel(hertz: f32) -> f32 {
    2595.0 * (1.0 + hertz / 700.0).log10()
}

/// The logarithm of each frame's power in triangular bands that are evenly spaced in mels.
fn band_energies(samples: &[f32], rate: f32) -> impl Iterator<Item = [f32; BANDS]> {
    let (length, step) = ((rate * FRAME_SECONDS) as usize, (rate * STEP_SECONDS) as usize);
    let fft = RealFftPlanner::<f32>::new().plan_fft_forward(length.next_power_of_two());
    let (mut frame, mut spectrum) = (fft.make_input_vec(), fft.make_output_vec());
    let hamming = Vec::from_iter((0..length).map(|at| 0.54 - 0.46 * (TAU * at as f32 / (length - 1) as f32).cos()));
    let spacing = mel(TOP_HERTZ.min(rate / 2.0)) / (BANDS + 1) as f32;
    let places = Vec::from_iter((0..spectrum.len()).map(|bin| mel(bin as f32 * rate / frame.len() as f32) / spacing));
    samples.windows(length + 1).step_by(step).map(move |sound| {
        frame.fill(0.0);
        for ((slot, pair), weight) in frame.iter_mut().zip(sound.windows(2)).zip(&hamming) {
            *slot = (pair[1] - PRE_EMPHASIS * pair[0]) * weight;
        }
        fft.process(&mut frame, &mut spectrum).expect("the buffers are the plan's own");
        // With one more at each end, where the first and the last triangle reach zero.
        let mut power = [0.0; BANDS + 2];
        for (bin, place) in spectrum.iter().zip(&places).take_while(|&(_, &place)| place < (BANDS + 1) as f32) {
            power[*place as usize] += bin.norm_sqr() * (1.0 - place.fract());
            power[*place as usize + 1] += bin.norm_sqr() * place.fract();
        }
        std::array::from_fn(|band| (power[band + 1] / length as f32 + 1e-10).ln())
    })
}

/// The start of the DCT-II.
fn cosine_transform(energies: [f32; BANDS]) -> [f32; COEFFICIENTS] {
    std::array::from_fn(|order| {
        let wave = |band: usize| (PI * order as f32 * (band as f32 + 0.5) / BANDS as f32).cos();
        (0..BANDS).map(|band| energies[band] * wave(band)).sum::<f32>() * (2.0 / BANDS as f32).sqrt()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_is_loudest_in_its_own_band_at_any_rate() {
        for rate in [16_000.0, 44_100.0] {
            let tone = Vec::from_iter((0..4000).map(|at| (TAU * 1080.0 * at as f32 / rate).sin()));
            let energies = band_energies(&tone, rate).next().unwrap();
            // 1,080 Hz is 1,052 mels: ten of the 27 steps up to 8,000 Hz.
            assert_eq!((0..BANDS).max_by(|&a, &b| energies[a].total_cmp(&energies[b])), Some(9));
        }
    }

    #[test]
    fn loudness_moves_the_first_coefficient_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let loud = Vec::from_iter((0..16_000).map(|_| random.f32() - 0.5));
        let soft = Vec::from_iter(loud.iter().map(|sample| sample / 10.0));
        let [loud, soft] = [loud, soft].map(|sound| mfcc_statistics(&sound, 16_000).unwrap());
        assert_eq!(loud.len(), MFCC_FEATURES);
        assert!((loud[0] - soft[0] - 100f32.ln() * (2.0 * BANDS as f32).sqrt()).abs() < 0.01);
        assert!(loud.iter().zip(&soft).skip(8).all(|(a, b)| (a - b).abs() < 0.02));
    }

    #[test]
    fn silence_and_scraps_give_nothing() {
        assert_eq!(mfcc_statistics(&[0.0; 16_000], 16_000), None);
        assert_eq!(mfcc_statistics(&[0.5; 100], 16_000), None);
        assert_eq!(mfcc_statistics(&[0.5; 100], 0), None);
    }
}
