//! `WetTexture` and `WaveTexture`: drops stir a field of heights, whose slopes bend a source texture or choose a
//! shade.
//!
//! Retail's tables are unpublished, so this is a plain wave equation that looks much the same.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, ivec2};
use wandwork_package::portable::Float;

use super::{Generator, IndexedImage, Random, wrap};
use crate::scene::textures::export::TextureExport;

const STEP: f32 = 1.0 / 30.0;
const MOST_DROPS: usize = 256;
/// The `WaveAmp` that leaves slopes as they are.
const USUAL_AMPLITUDE: f32 = 128.0;
/// The palette entries to one unit of slope, where there is no source to bend. The value is a guess.
const SHADES: f32 = 512.0;
/// This is added to every height, which keeps heights from decaying into slow subnormal numbers.
const CALM: f32 = 1e-12;

/// The values of a drop's `Type`. Each range of lines runs across, down, and along the two diagonals.
mod drop_type {
    pub(super) const FIXED_DEPTH: u8 = 0;
    pub(super) const PHASE_SPOT: u8 = 1;
    pub(super) const SHALLOW_SPOT: u8 = 2;
    pub(super) const HALF_AMPLITUDE: u8 = 3;
    pub(super) const RANDOM_MOVER: u8 = 4;
    pub(super) const RANDOM_DEPTH: u8 = 5;
    pub(super) const SMALL_WHIRL: u8 = 6;
    pub(super) const BIG_WHIRL: u8 = 7;
    pub(super) const FIRST_LINE: u8 = 8;
    pub(super) const LAST_LINE: u8 = 11;
    pub(super) const FIRST_OSCILLATING_LINE: u8 = 12;
    pub(super) const LAST_OSCILLATING_LINE: u8 = 15;
    pub(super) const RAIN: u8 = 16;
    pub(super) const LEAKY_TAP: u8 = 18;
    pub(super) const DRIPPY_TAP: u8 = 19;
}

#[derive(Debug, Clone)]
pub(in crate::scene::textures) struct Water {
    pub image: IndexedImage,
    source: Option<Box<Generator>>,
    /// Each drop is its type, its depth, X and Y in cells of two texels, and four bytes whose meaning depends on
    /// the type.
    drops: Vec<[u8; 8]>,
    amplitude: f32,
    /// The height at each texel. The list is empty until the texture is primed.
    heights: Vec<f32>,
    speeds: Vec<f32>,
    waited: f32,
    rng: Random,
}

impl Water {
    pub(in crate::scene::textures) fn read(
        object: &TextureExport,
        image: IndexedImage,
        source: Option<Generator>,
    ) -> Self {
        Self {
            source: source.map(Box::new),
            drops: object.records("Drops", object.count("NumDrops").min(MOST_DROPS)),
            amplitude: f32::from(object.byte("WaveAmp")) / USUAL_AMPLITUDE,
            image,
            heights: Vec::new(),
            speeds: Vec::new(),
            waited: 0.0,
            rng: Random::default(),
        }
    }

    pub(super) fn prime(&mut self, steps: u8) {
        if let Some(source) = &mut self.source {
            source.prime(steps);
        }
        self.heights = vec![0.0; self.image.indices.len()];
        self.speeds = vec![0.0; self.image.indices.len()];
        for _ in 0..steps {
            self.ripple();
        }
        self.draw();
    }

    pub(super) fn step(&mut self, seconds: f32) -> bool {
        self.waited += seconds;
        let is_due = self.waited + super::EARLY >= STEP;
        if is_due {
            self.waited = (self.waited - STEP).at_most(STEP);
            if let Some(source) = &mut self.source {
                source.step(STEP);
            }
            self.ripple();
            self.draw();
        }
        is_due
    }

    fn ripple(&mut self) {
        for drop in 0..self.drops.len() {
            self.apply_drop(drop);
        }
        let IndexedImage { width, height, .. } = self.image;
        let (row, mut wrapped) = (|y: usize| &self.heights[y % height * width..][..width], Vec::new());
        for (y, speeds) in self.speeds.chunks_exact_mut(width).enumerate() {
            let across = with_neighbours(row(y), &mut wrapped);
            for ((speed, ((left, own), right)), (above, below)) in
                speeds.iter_mut().zip(across).zip(row(y + height - 1).iter().zip(row(y + 1)))
            {
                *speed += (left + right + above + below) / 4.0 - own;
            }
        }
        for (height, speed) in self.heights.iter_mut().zip(&mut self.speeds) {
            *height = 0.999 * (*height + *speed) + CALM;
            *speed = 0.998 * (*speed - 0.005 * *height);
        }
    }

    /// Sets the heights under one drop. HP1 uses only types 0 to 3, 6, 7, 12 and 16. The other types, and the
    /// lines' lengths, are guesses from their names.
    fn apply_drop(&mut self, drop: usize) {
        let [kind, depth, x, y, _, _, c, d] = &mut self.drops[drop];
        let (mut at, rng) = (2 * ivec2((*x).into(), (*y).into()), &mut self.rng);
        let held = (f32::from(*depth) - 128.0) / 255.0;
        let mut swing = |rate: u8| {
            *depth = depth.wrapping_add(rate);
            Vec2::from_angle(TAU * f32::from(*depth) / 256.0)
        };
        let height = match *kind {
            drop_type::FIXED_DEPTH | drop_type::FIRST_LINE..=drop_type::LAST_LINE => held,
            drop_type::PHASE_SPOT => swing(*d).y,
            drop_type::SHALLOW_SPOT => held / 4.0,
            drop_type::HALF_AMPLITUDE => swing(*d).y / 2.0,
            drop_type::RANDOM_MOVER => {
                *x = x.wrapping_add_signed(rng.below(3) as i8 - 1);
                *y = y.wrapping_add_signed(rng.below(3) as i8 - 1);
                held
            }
            drop_type::RANDOM_DEPTH => f32::from(rng.byte()) / 255.0 - 0.5,
            drop_type::SMALL_WHIRL | drop_type::BIG_WHIRL => {
                at += (swing((*d).max(1)) * if *kind == drop_type::SMALL_WHIRL { 4.0 } else { 10.0 })
                    .as_ivec2();
                0.5
            }
            drop_type::FIRST_OSCILLATING_LINE..=drop_type::LAST_OSCILLATING_LINE => swing(*c).y / 2.0,
            drop_type::RAIN if rng.byte() < *d => {
                at += ivec2(rng.below(self.image.width as i32), rng.below(self.image.height as i32));
                held
            }
            drop_type::LEAKY_TAP | drop_type::DRIPPY_TAP if rng.byte() < *d => held,
            _ => return,
        };
        let (along, length) = match *kind {
            drop_type::FIRST_LINE..=drop_type::LAST_OSCILLATING_LINE => {
                ([IVec2::X, IVec2::Y, ivec2(-1, 1), IVec2::ONE][usize::from(*kind % 4)], i32::from(*d))
            }
            _ => (IVec2::ZERO, 0),
        };
        for step in 0..=length {
            self.heights[self.image.place(at + along * step)] = height;
        }
    }

    fn draw(&mut self) {
        let source = self.source.as_ref().map(|source| source.image());
        let enlarged = source
            .filter(|source| source.size() != self.image.size())
            .map(|source| source.resized(&self.image));
        let (source, width, mut wrapped) = (enlarged.as_ref().or(source), self.image.width, Vec::new());
        let gain = self.amplitude * if source.is_some() { width as f32 / 4.0 } else { SHADES };
        for (y, (row, heights)) in
            self.image.indices.chunks_exact_mut(width).zip(self.heights.chunks_exact(width)).enumerate()
        {
            let shifts = with_neighbours(heights, &mut wrapped)
                .map(|((left, _), right)| i32::from(((right - left) * gain) as i8));
            match source.map(|source| source.row(y)) {
                Some(source) => {
                    for ((texel, shift), x) in row.iter_mut().zip(shifts).zip(0..) {
                        *texel = source[wrap(x + shift, width)];
                    }
                }
                None => {
                    for (texel, shift) in row.iter_mut().zip(shifts) {
                        *texel = (128 + shift) as u8;
                    }
                }
            }
        }
    }
}

/// Gives each height of a row as `((left, own), right)`, wrapping at the ends.
fn with_neighbours<'a>(
    row: &[f32],
    wrapped: &'a mut Vec<f32>,
) -> impl Iterator<Item = ((&'a f32, &'a f32), &'a f32)> + use<'a> {
    wrapped.clear();
    wrapped.push(row[row.len() - 1]);
    wrapped.extend_from_slice(row);
    wrapped.push(row[0]);
    wrapped.iter().zip(&wrapped[1..]).zip(&wrapped[2..])
}

#[test]
fn a_drop_raises_its_neighbours_and_their_slopes_bend_the_source() {
    let source = IndexedImage { indices: (0..=255).collect(), ..IndexedImage::new(256, 1) };
    let mut water = Water {
        image: IndexedImage::new(256, 4),
        source: Some(Box::new(Generator::Still(source))),
        drops: vec![[0, 255, 50, 1, 0, 0, 0, 0]],
        amplitude: 1.0,
        heights: Vec::new(),
        speeds: Vec::new(),
        waited: 0.0,
        rng: Random::default(),
    };
    water.prime(1);
    // The drop, at (100, 2), gives each neighbour a quarter of 127/255 and falls to 0: 256 × 0.124 / 4 is 7.96.
    assert_eq!(water.image.row(2)[97..104], [97, 98 + 7, 99, 100, 101, 102 - 7, 103]);
    assert_eq!(water.image.row(3)[98..103], [98, 99 + 7, 100, 101 - 7, 102]);
}
