//! A zone's reverb. Retail's has six taps in three cross-fed stages, whose wiring is not known. We make each stage a
//! pair of all-pass filters, which stay stable under any setting.

use std::sync::Arc;

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;
use parking_lot::Mutex;
use wandwork_world::sound::Reverb;

/// The reverb fades in or out over this many seconds, at a change of zone.
const FADE_SECONDS: f32 = 0.1;

#[derive(Default)]
pub(super) struct ReverbEffect {
    /// The reverb of the listener's zone, which the mixer sets from the game's thread.
    pub(super) wanted: Arc<Mutex<Option<Reverb>>>,
    /// The latest reverb, and whether the listener is still in its zone. It is kept while it fades out.
    reverb: Option<(Reverb, bool)>,
    delay_lines: [Vec<f32>; 6],
    cursor: usize,
    /// The state of the low-pass filter at the input.
    low_passed: Frame,
    gain: f32,
}

impl Effect for ReverbEffect {
    fn init(&mut self, sample_rate: u32, _: usize) {
        self.on_change_sample_rate(sample_rate);
    }

    fn on_change_sample_rate(&mut self, sample_rate: u32) {
        let length = ((Reverb::LONGEST_DELAY * sample_rate as f32) as usize + 2).next_power_of_two();
        self.delay_lines = std::array::from_fn(|_| vec![0.0; length]);
    }

    fn on_start_processing(&mut self) {
        if let Some(wanted) = self.wanted.try_lock() {
            self.reverb = wanted.map(|new| (new, true)).or(self.reverb.map(|(old, _)| (old, false)));
        }
    }

    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let Some((reverb, is_on)) = self.reverb else { return };
        let dt = dt as f32;
        let wanted = if is_on { reverb.gain } else { 0.0 };
        let low_pass_factor = 1.0 - (-std::f32::consts::TAU * reverb.cutoff * dt).exp();
        let delays = reverb.taps.map(|(seconds, _)| ((seconds / dt).round() as usize).max(1));
        let mask = self.delay_lines[0].len() - 1;
        for frame in frames {
            self.low_passed += (*frame - self.low_passed) * low_pass_factor;
            let mut wet = [self.low_passed.left, self.low_passed.right];
            for stage in 0..3 {
                let [left, right] = [0, 1].map(|side| {
                    let tap = 2 * stage + side;
                    let line = &mut self.delay_lines[tap];
                    let gain = reverb.taps[tap].1;
                    let delayed = line[self.cursor.wrapping_sub(delays[tap]) & mask];
                    let fed = wet[side] + gain * delayed;
                    // Subnormal numbers are slow.
                    line[self.cursor] = if fed.abs() < 1e-20 { 0.0 } else { fed };
                    delayed - gain * fed
                });
                wet = [right, left];
            }
            self.cursor = (self.cursor + 1) & mask;
            self.gain += (wanted - self.gain).clamp(-dt / FADE_SECONDS, dt / FADE_SECONDS);
            *frame += Frame::new(wet[0], wet[1]) * self.gain;
        }
        if !is_on && self.gain == 0.0 {
            self.reverb = None;
            for line in &mut self.delay_lines {
                line.fill(0.0);
            }
        }
    }
}
