//! A zone's echoes. Retail's has six taps in three cross-fed stages, whose wiring is not known. Here each stage
//! is a pair of all-pass filters, which no setting can make run away.

use std::sync::Arc;

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;
use parking_lot::Mutex;
use wandwork_world::sound::Reverb;

/// The echoes come and go over this many seconds, at a change of zone.
const BLEND: f32 = 0.1;

#[derive(Default)]
pub(super) struct Echoes {
    pub(super) wanted: Arc<Mutex<Option<Reverb>>>,
    /// The last that there was, and whether it still holds.
    reverb: Option<(Reverb, bool)>,
    lines: [Vec<f32>; 6],
    cursor: usize,
    muffled: Frame,
    gain: f32,
}

impl Effect for Echoes {
    fn init(&mut self, sample_rate: u32, _: usize) {
        self.on_change_sample_rate(sample_rate);
    }

    fn on_change_sample_rate(&mut self, sample_rate: u32) {
        let length = ((Reverb::LONGEST_DELAY * sample_rate as f32) as usize + 2).next_power_of_two();
        self.lines = std::array::from_fn(|_| vec![0.0; length]);
    }

    fn on_start_processing(&mut self) {
        if let Some(wanted) = self.wanted.try_lock() {
            self.reverb = wanted.map(|new| (new, true)).or(self.reverb.map(|(old, _)| (old, false)));
        }
    }

    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let Some((reverb, is_on)) = self.reverb else { return };
        let (dt, wanted) = (dt as f32, if is_on { reverb.gain } else { 0.0 });
        let passed = 1.0 - (-std::f32::consts::TAU * reverb.cutoff * dt).exp();
        let delays = reverb.taps.map(|(seconds, _)| ((seconds / dt).round() as usize).max(1));
        let mask = self.lines[0].len() - 1;
        for frame in frames {
            self.muffled += (*frame - self.muffled) * passed;
            let mut wet = [self.muffled.left, self.muffled.right];
            for stage in 0..3 {
                let [left, right] = [0, 1].map(|side| {
                    let tap = 2 * stage + side;
                    let (line, gain) = (&mut self.lines[tap], reverb.taps[tap].1);
                    let delayed = line[self.cursor.wrapping_sub(delays[tap]) & mask];
                    let fed = wet[side] + gain * delayed;
                    // Subnormal numbers are slow.
                    line[self.cursor] = if fed.abs() < 1e-20 { 0.0 } else { fed };
                    delayed - gain * fed
                });
                wet = [right, left];
            }
            self.cursor = (self.cursor + 1) & mask;
            self.gain += (wanted - self.gain).clamp(-dt / BLEND, dt / BLEND);
            *frame += Frame::new(wet[0], wet[1]) * self.gain;
        }
        if !is_on && self.gain == 0.0 {
            self.reverb = None;
            self.lines.iter_mut().for_each(|line| line.fill(0.0));
        }
    }
}
