//! Fire: sparks plot heat, and a filter spreads and cools it.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, ivec2};

use super::{Dice, Field};
use crate::scene::textures::export::TextureExport;
use crate::stored::Spark;

const MOST_SPARKS: usize = 8192;
const STARS: u8 = 22;
/// A star shows through heat below this.
const FAINT: u8 = 38;
/// What a falling mote gains in speed at each step.
const GRAVITY: i32 = 3;
/// The side of the box in which clouds and swarms are born.
const SWARM: i32 = 32;
const BOLT_STEPS: u8 = 5;

#[derive(Debug, Clone)]
pub(in crate::scene::textures) struct Fire {
    pub field: Field,
    sparks: Vec<Spark>,
    motes: Vec<Mote>,
    most_motes: usize,
    heat: u8,
    rises: bool,
    dice: Dice,
}

/// A spark that another has thrown.
#[derive(Debug, Clone, Copy)]
struct Mote {
    at: IVec2,
    /// In 128ths of a texel a step.
    velocity: IVec2,
    heat: i32,
    warming: i32,
    /// It dies when its heat leaves these bounds.
    bounds: (i32, i32),
    life: i32,
    fall: i32,
    /// In whole texels a step.
    rise: i32,
    steering: Steering,
}

/// Headings have 256 to a turn.
#[derive(Debug, Clone, Copy)]
enum Steering {
    None,
    Turning { heading: f32, rate: f32 },
    Swaying { heading: f32 },
}

impl Fire {
    pub(in crate::scene::textures) fn read(object: &TextureExport, field: Field, sparks: &[Spark]) -> Self {
        let sparks = sparks[..sparks.len().min(MOST_SPARKS)].to_vec();
        let most_motes = object.count("SparksLimit").min(MOST_SPARKS).saturating_sub(sparks.len());
        let (heat, rises) = (object.byte("RenderHeat"), object.flag("bRising"));
        Self { field, sparks, motes: Vec::new(), most_motes, heat, rises, dice: Dice::default() }
    }

    pub(super) fn step(&mut self) {
        for index in 0..self.sparks.len() {
            let mut spark = self.sparks[index];
            self.burn(&mut spark);
            if let Some(mote) = self.throw(&mut spark).filter(|_| self.motes.len() < self.most_motes) {
                self.motes.push(mote);
            }
            self.sparks[index] = spark;
        }
        self.motes.retain_mut(|mote| mote.step(&mut self.field, &mut self.dice));
        filter(&mut self.field, self.heat, self.rises);
        for star in self.sparks.iter_mut().filter(|spark| spark.kind == STARS) {
            let [own, covered, ..] = &mut star.parameters;
            let place = self.field.place(place_of(star.position));
            *covered = self.field.indices[place];
            if *covered < FAINT {
                self.field.indices[place] = *own;
            }
        }
    }

    /// The kinds that plot heat themselves.
    fn burn(&mut self, Spark { kind, heat, position, parameters: [a, b, c, d] }: &mut Spark) {
        let (at, random) = (place_of(*position), self.dice.byte());
        let swing = |angle: u8, reach: u8| i32::from(sine(angle)) * i32::from(reach) / 256;
        let glow = heat.saturating_add(sine(a.wrapping_add(64)));
        match *kind {
            0 => self.field.plot(at, random),
            1 => {
                let offset = ivec2(self.dice.below((*a).into()), self.dice.below((*b).into()));
                self.field.plot(at + offset, *heat);
            }
            2 | 3 => {
                if *kind == 2 || *heat > *c {
                    self.field.plot(at, *heat);
                }
                *heat =
                    heat.checked_add(*d).unwrap_or(if *kind == 2 { heat.wrapping_add(*d) } else { random });
            }
            9 | 10 | 12 => {
                if *kind != 10 || a.wrapping_add(64) < 128 {
                    self.field.plot(at + swing(*a, *b) * if *kind == 12 { IVec2::Y } else { IVec2::X }, glow);
                }
                *a = a.wrapping_add(*d);
            }
            11 => {
                let offset = ivec2(swing(*a, *heat), swing(*b, *heat));
                self.field.plot(at + offset, sine(a.wrapping_add(64)).saturating_add(32));
                (*a, *b) = (a.wrapping_add(*c), b.wrapping_add(*d));
            }
            STARS => self.field.plot(at, *b),
            // C counts the steps that a flash has left.
            23 | 24 if *c == 0 && random >= *d => *c = 1 + self.dice.below(BOLT_STEPS.into()) as u8,
            23 | 24 if *c > 0 => {
                *c = (*c - 1).min(BOLT_STEPS);
                self.bolt(at, signed(*a, *b), *heat, if *kind == 24 { *heat / 8 } else { *heat });
            }
            25 if random >= *d => {
                let reach = direction(self.dice.byte().into()) * f32::from(*c) / 2.0;
                self.bolt(at, reach.as_ivec2(), *heat, *heat / 4);
            }
            _ => {}
        }
    }

    /// A jagged line, whose heat runs from `start` to `end`.
    fn bolt(&mut self, from: IVec2, reach: IVec2, start: u8, end: u8) {
        let steps = reach.abs().max_element().max(1);
        let across = if reach.x.abs() > reach.y.abs() { IVec2::Y } else { IVec2::X };
        let jags: Vec<i32> = (0..steps).map(|_| self.dice.below(3) - 1).collect();
        let (drift, mut aside) = (jags.iter().sum::<i32>(), 0);
        for (step, jag) in (0..).zip(jags) {
            let heat = i32::from(start) + (i32::from(end) - i32::from(start)) * step / steps;
            self.field
                .plot(from + reach * step / steps + across * (aside - drift * step / steps), heat as u8);
            aside += jag;
        }
    }

    /// The kinds that throw motes.
    fn throw(
        &mut self,
        Spark { kind, heat, position, parameters: [a, b, c, d] }: &mut Spark,
    ) -> Option<Mote> {
        let (dice, source) = (&mut self.dice, place_of(*position));
        let (chance, random) = (dice.byte(), signed(dice.byte(), dice.byte()));
        let side = if matches!(*kind, 17 | 21) { (*c).into() } else { SWARM };
        let within = source + ivec2(dice.below(side), dice.below(side));
        if matches!(*kind, 15 | 16 | 18..=20 | 27) {
            let wander = ivec2(dice.below(15), dice.below(15)) - 7;
            *position = (source + wander).to_array().map(|along| along as u8);
        }
        let plain = Mote::new(source, (*heat).into());
        let (aimed, life) = (Mote { velocity: signed(*a, *b), ..plain }, i32::from(*c));
        let rising = Mote { at: within, velocity: random.with_y(0), rise: 2, ..plain };
        let cloud = |mote| Mote { at: within, warming: 4, bounds: (0, 249), ..mote };
        let blaze = |sign: i32| ivec2(sign * (64 + (random.x & 63)), -29);
        Some(match *kind {
            4 if chance < 128 => Mote { velocity: random, warming: -5, ..plain },
            5 if chance < 128 => Mote { velocity: ivec2(random.x / 2, -127), warming: -2, ..plain },
            6 if chance < 64 => Mote { velocity: ivec2(random.x / 2, 0), life: 50, fall: GRAVITY, ..plain },
            7 if chance < 64 => Mote { velocity: blaze(1), life, fall: GRAVITY, ..plain },
            8 if chance < 64 => Mote { velocity: blaze(-1), life, fall: GRAVITY, ..plain },
            13 if chance < 64 => Mote { warming: -i32::from(*d), ..aimed },
            14 if chance < 64 => {
                Mote { warming: -i32::from(*d), bounds: (51, 255), fall: (GRAVITY + 1) / 2, ..aimed }
            }
            15 | 26 => {
                let steering = Steering::Turning { heading: (*a).into(), rate: f32::from(*d) / 16.0 };
                *a = a.wrapping_add(*c);
                Mote { at: if *kind == 15 { within } else { source }, life: (*b).into(), steering, ..plain }
            }
            16 if chance < 20 => Mote { at: within, velocity: random, life, ..plain },
            27 if chance < 20 => {
                Mote { at: within, life, steering: Steering::Swaying { heading: random.x as f32 }, ..plain }
            }
            17 | 18 if *kind == 18 || chance < 128 => {
                Mote { heat: 255, warming: -3, bounds: (191, 255), ..rising }
            }
            19 => cloud(Mote { heat: 0, ..rising }),
            20 | 21 => cloud(Mote { heat: (*d).into(), ..aimed }),
            28 => {
                let across = i32::from(sine(a.wrapping_add(64))) - 128;
                *a = a.wrapping_add(*d);
                Mote { velocity: aimed.velocity.with_x(across), life, ..plain }
            }
            _ => return None,
        })
    }
}

impl Mote {
    fn new(at: IVec2, heat: i32) -> Self {
        let (velocity, steering) = (IVec2::ZERO, Steering::None);
        Self { at, velocity, heat, warming: 0, bounds: (0, 255), life: i32::MAX, fall: 0, rise: 0, steering }
    }

    /// Returns whether it lives on.
    fn step(&mut self, field: &mut Field, dice: &mut Dice) -> bool {
        if self.life == 0 || !(self.bounds.0..=self.bounds.1).contains(&self.heat) {
            return false;
        }
        field.plot(self.at, self.heat as u8);
        let heading = match &mut self.steering {
            Steering::None => None,
            Steering::Turning { heading, rate } => Some(std::mem::replace(heading, *heading + *rate)),
            Steering::Swaying { heading } => Some(*heading + 64.0 / 9.0 * (self.life % 18 - 9).abs() as f32),
        };
        self.velocity = heading.map_or(self.velocity, |heading| (direction(heading) * 127.0).as_ivec2());
        let moves = self
            .velocity
            .to_array()
            .map(|speed| if dice.below(128) < speed.abs() { speed.signum() } else { 0 });
        self.at = self.at.wrapping_add(IVec2::from(moves) - IVec2::Y * self.rise);
        self.velocity.y = (self.velocity.y + self.fall).min(127);
        (self.heat, self.life) = (self.heat + self.warming, self.life - 1);
        true
    }
}

fn place_of([x, y]: [u8; 2]) -> IVec2 {
    ivec2(x.into(), y.into())
}

fn signed(x: u8, y: u8) -> IVec2 {
    ivec2(x.cast_signed().into(), y.cast_signed().into())
}

fn direction(heading: f32) -> Vec2 {
    Vec2::from_angle(TAU * heading / 256.0)
}

fn sine(angle: u8) -> u8 {
    (127.5 * (1.0 + direction(angle.into()).y)) as u8
}

fn filter(field: &mut Field, heat: u8, rises: bool) {
    let (old, width) = (field.clone(), field.width);
    let (bias, mut wrapped) = (16 - i16::from(255 - heat), vec![0; width + 2]);
    for (y, row) in field.indices.chunks_exact_mut(width).enumerate() {
        let y = y + usize::from(rises);
        wrapped[1..=width].copy_from_slice(old.row(y));
        (wrapped[0], wrapped[width + 1]) = (wrapped[width], wrapped[1]);
        let sums = wrapped.iter().zip(&wrapped[1..]).zip(&wrapped[2..]).zip(old.row(y + 1));
        for (texel, (((&left, &middle), &right), &below)) in row.iter_mut().zip(sums) {
            let sum = i16::from(left) + i16::from(middle) + i16::from(right) + i16::from(below);
            *texel = ((4 * sum + bias) >> 4).clamp(0, 255) as u8;
        }
    }
}

#[test]
fn g46_heat_spreads_evenly_to_the_sides_and_upward() {
    for (rises, row) in [(false, 4), (true, 3)] {
        let mut field = Field::new(8, 8);
        field.plot(ivec2(4, 4), 203);
        filter(&mut field, 255, rises);
        let mut expected = Field { indices: vec![1; 64], ..field };
        [(3, row), (4, row), (5, row), (4, row - 1)].into_iter().for_each(|at| expected.plot(at.into(), 51));
        assert_eq!(field, expected);
    }
}

#[test]
fn every_kind_of_spark_gives_heat_and_keeps_to_the_limit() {
    for kind in 0..=28 {
        let sparks = vec![Spark { kind, heat: 200, position: [9, 250], parameters: [40, 60, 30, 7] }];
        let (field, motes, dice) = (Field::new(32, 24), Vec::new(), Dice::default());
        let mut fire = Fire { field, sparks, motes, most_motes: 5, heat: 220, rises: true, dice };
        let hottest = (0..300).map(|_| {
            fire.step();
            assert!(fire.motes.len() <= 5);
            fire.field.indices.iter().copied().max()
        });
        assert!(hottest.max().flatten() >= Some(40), "kind {kind}");
    }
}
