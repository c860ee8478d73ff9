//! Oscillators, a filter and envelopes. Times are in seconds, and pitches in hertz.

use std::f32::consts::{PI, TAU};

use crate::chance::chance;

pub(super) const RATE: u32 = 22_050;

pub(super) type Wave = Vec<f32>;

fn samples_in(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

/// `level` is called for each moment in turn.
pub(super) fn wave(seconds: f32, mut level: impl FnMut(f32) -> f32) -> Wave {
    (0..samples_in(seconds)).map(|index| level(index as f32 / RATE as f32)).collect()
}

pub(super) fn sine(turns: f32) -> f32 {
    libm::sinf(TAU * turns.fract())
}

/// White noise.
pub(super) fn hiss(time: f32) -> f32 {
    2.0 * chance((time * RATE as f32).round() as i32, 41) - 1.0
}

/// Falls to a third in `life`.
pub(super) fn fading(time: f32, life: f32) -> f32 {
    libm::expf(-time / life)
}

/// Rises over `attack` from 0, and falls over `release` to `end`.
pub(super) fn swell(time: f32, attack: f32, release: f32, end: f32) -> f32 {
    (time / attack).min((end - time) / release).clamp(0.0, 1.0)
}

/// Semitones from the A at 440.
pub(super) fn pitch(semitones: i32) -> f32 {
    440.0 * libm::exp2f(semitones as f32 / 12.0)
}

/// Something struck or plucked. Each partial is a multiple of the pitch and a level, and the higher die sooner.
pub(super) fn struck(hertz: f32, partials: &[(f32, f32)], seconds: f32) -> Wave {
    let ring = |time, &(multiple, level): &(f32, f32)| {
        level * sine(hertz * multiple * time) * fading(time * multiple.sqrt(), seconds / 4.0)
    };
    wave(seconds, |time| {
        partials.iter().map(|partial| ring(time, partial)).sum::<f32>()
            * swell(time, 0.003, seconds / 4.0, seconds)
    })
}

/// Passes what is near a pitch.
#[derive(Default)]
pub(super) struct Band {
    low: f32,
    band: f32,
}

impl Band {
    /// `width` is a share of the pitch, which must be under a sixth of the rate.
    pub(super) fn pass(&mut self, input: f32, hertz: f32, width: f32) -> f32 {
        let step = 2.0 * PI * hertz / RATE as f32;
        self.low += step * self.band;
        self.band += step * (input - self.low - width * self.band);
        self.band * width
    }
}

/// What passes the end comes round to the start, so that a loop has no seam.
pub(super) fn add(mix: &mut Wave, part: &[f32], start: f32, gain: f32) {
    let (start, length) = (samples_in(start), mix.len());
    part.iter().zip(start..).for_each(|(level, index)| mix[index % length] += level * gain);
}

/// With its loudest sample at `peak`, of 1.
pub(super) fn recorded(wave: &[f32], peak: f32) -> Vec<i16> {
    let loudest = wave.iter().fold(f32::MIN_POSITIVE, |loudest, level| loudest.max(level.abs()));
    wave.iter().map(|level| (level / loudest * peak * f32::from(i16::MAX)) as i16).collect()
}
