//! Water: drops stir a field of heights, whose slopes bend another picture or choose a shade.
//!
//! Retail's tables are unpublished, so this is a plain wave equation that looks much the same.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, ivec2};

use super::{Dice, Field, Process, wrap};
use crate::scene::textures::export::TextureExport;

const STEP: f32 = 1.0 / 30.0;
const MOST_DROPS: usize = 256;
/// The `WaveAmp` that leaves slopes as they are.
const USUAL_AMPLITUDE: f32 = 128.0;
/// Palette entries to a unit of slope, where there is no picture to bend. A guess.
const SHADES: f32 = 512.0;
/// Heights below this are level, which keeps them from decaying into slow subnormal numbers.
const CALM: f32 = 1e-12;

#[derive(Debug, Clone)]
pub(in crate::scene::textures) struct Water {
    pub field: Field,
    source: Option<Box<Process>>,
    /// Type, depth, X and Y in cells of two texels, and four bytes whose meaning depends on the type.
    drops: Vec<[u8; 8]>,
    amplitude: f32,
    /// Empty until it is primed.
    heights: Vec<f32>,
    speeds: Vec<f32>,
    waited: f32,
    dice: Dice,
}

impl Water {
    pub(in crate::scene::textures) fn read(
        object: &TextureExport,
        field: Field,
        source: Option<Process>,
    ) -> Self {
        Self {
            source: source.map(Box::new),
            drops: object.records("Drops", object.count("NumDrops").min(MOST_DROPS)),
            amplitude: f32::from(object.byte("WaveAmp")) / USUAL_AMPLITUDE,
            field,
            heights: Vec::new(),
            speeds: Vec::new(),
            waited: 0.0,
            dice: Dice::default(),
        }
    }

    pub(super) fn prime(&mut self, steps: u8) {
        self.source.iter_mut().for_each(|source| source.prime(steps));
        [self.heights, self.speeds] = [(); 2].map(|()| vec![0.0; self.field.indices.len()]);
        (0..steps).for_each(|_| self.ripple());
        self.draw();
    }

    pub(super) fn step(&mut self, seconds: f32) -> bool {
        self.waited += seconds;
        let is_due = self.waited + super::EARLY >= STEP;
        if is_due {
            self.waited = (self.waited - STEP).min(STEP);
            self.source.iter_mut().for_each(|source| _ = source.step(STEP));
            self.ripple();
            self.draw();
        }
        is_due
    }

    fn ripple(&mut self) {
        (0..self.drops.len()).for_each(|drop| self.stir(drop));
        let Field { width, height, .. } = self.field;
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

    /// HP1 uses types 0 to 3, 6, 7, 12 and 16. The rest, and the lines' lengths, are guesses from their names.
    fn stir(&mut self, drop: usize) {
        let [kind, depth, x, y, _, _, c, d] = &mut self.drops[drop];
        let (mut at, dice) = (2 * ivec2((*x).into(), (*y).into()), &mut self.dice);
        let held = (f32::from(*depth) - 128.0) / 255.0;
        let mut swing = |rate: u8| {
            *depth = depth.wrapping_add(rate);
            Vec2::from_angle(TAU * f32::from(*depth) / 256.0)
        };
        let height = match *kind {
            0 | 8..=11 => held,
            1 => swing(*d).y,
            2 => held / 4.0,
            3 => swing(*d).y / 2.0,
            4 => {
                (*x, *y) = (
                    x.wrapping_add_signed(dice.below(3) as i8 - 1),
                    y.wrapping_add_signed(dice.below(3) as i8 - 1),
                );
                held
            }
            5 => f32::from(dice.byte()) / 255.0 - 0.5,
            6 | 7 => {
                at += (swing((*d).max(1)) * if *kind == 6 { 4.0 } else { 10.0 }).as_ivec2();
                0.5
            }
            12..=15 => swing(*c).y / 2.0,
            16 if dice.byte() < *d => {
                at += ivec2(dice.below(self.field.width as i32), dice.below(self.field.height as i32));
                held
            }
            18 | 19 if dice.byte() < *d => held,
            _ => return,
        };
        let (along, length) = match *kind {
            8..=15 => ([IVec2::X, IVec2::Y, ivec2(-1, 1), IVec2::ONE][usize::from(*kind % 4)], i32::from(*d)),
            _ => (IVec2::ZERO, 0),
        };
        (0..=length).for_each(|step| self.heights[self.field.place(at + along * step)] = height);
    }

    fn draw(&mut self) {
        let source = self.source.as_ref().map(|source| source.field());
        let enlarged = source
            .filter(|source| source.size() != self.field.size())
            .map(|source| source.resized(&self.field));
        let (source, width, mut wrapped) = (enlarged.as_ref().or(source), self.field.width, Vec::new());
        let gain = self.amplitude * if source.is_some() { width as f32 / 4.0 } else { SHADES };
        for (y, (row, heights)) in
            self.field.indices.chunks_exact_mut(width).zip(self.heights.chunks_exact(width)).enumerate()
        {
            let shifts = with_neighbours(heights, &mut wrapped)
                .map(|((left, _), right)| i32::from(((right - left) * gain) as i8));
            match source.map(|source| source.row(y)) {
                Some(source) => row
                    .iter_mut()
                    .zip(shifts)
                    .zip(0..)
                    .for_each(|((texel, shift), x)| *texel = source[wrap(x + shift, width)]),
                None => row.iter_mut().zip(shifts).for_each(|(texel, shift)| *texel = (128 + shift) as u8),
            }
        }
    }
}

/// Each height of a row, between those to its left and to its right.
fn with_neighbours<'a>(
    row: &[f32],
    wrapped: &'a mut Vec<f32>,
) -> impl Iterator<Item = ((&'a f32, &'a f32), &'a f32)> + use<'a> {
    wrapped.clear();
    [&row[row.len() - 1..], row, &row[..1]].into_iter().for_each(|part| wrapped.extend_from_slice(part));
    wrapped.iter().zip(&wrapped[1..]).zip(&wrapped[2..])
}

#[test]
fn a_drop_raises_its_neighbours_and_their_slopes_bend_the_source() {
    let source = Field { indices: (0..=255).collect(), ..Field::new(256, 1) };
    let mut water = Water {
        field: Field::new(256, 4),
        source: Some(Box::new(Process::Still(source))),
        drops: vec![[0, 255, 50, 1, 0, 0, 0, 0]],
        amplitude: 1.0,
        heights: Vec::new(),
        speeds: Vec::new(),
        waited: 0.0,
        dice: Dice::default(),
    };
    water.prime(1);
    // The drop, at (100, 2), gives each neighbour a quarter of 127/255 and falls to 0: 256 × 0.124 / 4 is 7.96.
    assert_eq!(water.field.row(2)[97..104], [97, 98 + 7, 99, 100, 101, 102 - 7, 103]);
    assert_eq!(water.field.row(3)[98..103], [98, 99 + 7, 100, 101 - 7, 102]);
}
