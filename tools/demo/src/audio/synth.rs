//! Oscillators, a filter and envelopes. Times are in seconds, and pitches in hertz.

use std::f32::consts::{PI, TAU};

use crate::random::hash_random;

pub(super) const RATE: u32 = 22_050;

pub(super) type Wave = Vec<f32>;

fn samples_in(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

/// Samples a signal. `level` is called with the time of each sample in turn.
pub(super) fn wave(seconds: f32, mut level: impl FnMut(f32) -> f32) -> Wave {
    (0..samples_in(seconds)).map(|index| level(index as f32 / RATE as f32)).collect()
}

pub(super) fn sine(turns: f32) -> f32 {
    libm::sinf(TAU * turns.fract())
}

/// White noise.
pub(super) fn white_noise(time: f32) -> f32 {
    2.0 * hash_random((time * RATE as f32).round() as i32, 41) - 1.0
}

/// An exponential decay, which falls to about a third in `life` seconds.
pub(super) fn decay(time: f32, life: f32) -> f32 {
    libm::expf(-time / life)
}

/// An envelope that rises from 0 over `attack` seconds, and falls over `release` seconds to reach 0 at `end`.
pub(super) fn envelope(time: f32, attack: f32, release: f32, end: f32) -> f32 {
    (time / attack).min((end - time) / release).clamp(0.0, 1.0)
}

/// The pitch that is this many semitones from the A at 440 Hz.
pub(super) fn pitch(semitones: i32) -> f32 {
    440.0 * libm::exp2f(semitones as f32 / 12.0)
}

/// The sound of something struck or plucked. Each partial is a multiple of the pitch with a level, and the
/// higher ones die sooner.
pub(super) fn struck(hertz: f32, partials: &[(f32, f32)], seconds: f32) -> Wave {
    let ring = |time, &(multiple, level): &(f32, f32)| {
        level * sine(hertz * multiple * time) * decay(time * multiple.sqrt(), seconds / 4.0)
    };
    wave(seconds, |time| {
        partials.iter().map(|partial| ring(time, partial)).sum::<f32>()
            * envelope(time, 0.003, seconds / 4.0, seconds)
    })
}

/// A state-variable band-pass filter.
#[derive(Default)]
pub(super) struct BandPass {
    low: f32,
    band: f32,
}

impl BandPass {
    /// Filters one sample. `width` is the bandwidth as a share of `hertz`, which must be under a sixth of the
    /// sample rate.
    pub(super) fn pass(&mut self, input: f32, hertz: f32, width: f32) -> f32 {
        let step = 2.0 * PI * hertz / RATE as f32;
        self.low += step * self.band;
        self.band += step * (input - self.low - width * self.band);
        self.band * width
    }
}

/// Mixes `part` in at `start` seconds. What runs past the end wraps to the start, so that a loop has no seam.
pub(super) fn add(mix: &mut Wave, part: &[f32], start: f32, gain: f32) {
    let (start, length) = (samples_in(start), mix.len());
    for (level, index) in part.iter().zip(start..) {
        mix[index % length] += level * gain;
    }
}

/// Converts to 16-bit PCM, scaled so that the loudest sample is at `peak`, where 1 is full scale.
pub(super) fn to_pcm(wave: &[f32], peak: f32) -> Vec<i16> {
    let loudest = wave.iter().fold(f32::MIN_POSITIVE, |loudest, level| loudest.max(level.abs()));
    wave.iter().map(|level| (level / loudest * peak * f32::from(i16::MAX)) as i16).collect()
}
