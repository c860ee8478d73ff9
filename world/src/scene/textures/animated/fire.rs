//! `FireTexture`: sparks plot heat, and a filter spreads and cools it.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, ivec2};

use super::{IndexedImage, Random};
use crate::scene::textures::export::TextureExport;
use crate::stored::Spark;

const MOST_SPARKS: usize = 8192;

/// In retail, a star shows only through heat below this.
const FAINT: u8 = 38;
/// What a falling particle gains in speed at each step, in 128ths of a texel.
const GRAVITY: i32 = 3;
/// The side, in texels, of the box in which the particles of clouds and flocks start.
const SPAWN_BOX_SIDE: i32 = 32;
const BOLT_STEPS: u8 = 5;

/// The values of a spark's `Type`. The chances, speeds and heats that each type uses below are retail's.
mod spark {
    pub(super) const BURN: u8 = 0;
    pub(super) const SPARKLE: u8 = 1;
    pub(super) const PULSE: u8 = 2;
    pub(super) const SIGNAL: u8 = 3;
    pub(super) const BLAZE: u8 = 4;
    pub(super) const OZ_HAS_SPOKEN: u8 = 5;
    pub(super) const CONE: u8 = 6;
    pub(super) const BLAZE_RIGHT: u8 = 7;
    pub(super) const BLAZE_LEFT: u8 = 8;
    pub(super) const CYLINDER: u8 = 9;
    pub(super) const HALF_CYLINDER: u8 = 10;
    pub(super) const LISSAJOUS: u8 = 11;
    pub(super) const JUGGLERS: u8 = 12;
    pub(super) const EMIT: u8 = 13;
    pub(super) const FOUNTAIN: u8 = 14;
    pub(super) const FLOCKS: u8 = 15;
    pub(super) const EELS: u8 = 16;
    pub(super) const ORGANIC: u8 = 17;
    pub(super) const WANDERING_ORGANIC: u8 = 18;
    pub(super) const RANDOM_CLOUD: u8 = 19;
    pub(super) const WANDERING_CLOUD: u8 = 20;
    pub(super) const LOCAL_CLOUD: u8 = 21;
    pub(super) const STARS: u8 = 22;
    pub(super) const LINE_LIGHTNING: u8 = 23;
    pub(super) const FADING_LIGHTNING: u8 = 24;
    pub(super) const SPHERE_LIGHTNING: u8 = 25;
    pub(super) const WHEEL: u8 = 26;
    pub(super) const GAMETES: u8 = 27;
    pub(super) const SPRINKLER: u8 = 28;
}

#[derive(Debug, Clone)]
pub(in crate::scene::textures) struct Fire {
    pub image: IndexedImage,
    sparks: Vec<Spark>,
    particles: Vec<FireParticle>,
    most_particles: usize,
    heat: u8,
    rises: bool,
    rng: Random,
}

/// A moving point of heat that a spark has emitted.
#[derive(Debug, Clone, Copy)]
struct FireParticle {
    at: IVec2,
    /// The velocity, in 128ths of a texel for each step.
    velocity: IVec2,
    heat: i32,
    warming: i32,
    /// The particle dies when its heat leaves these bounds.
    bounds: (i32, i32),
    life: i32,
    fall: i32,
    /// How many whole texels the particle rises at each step.
    rise: i32,
    steering: Steering,
}

/// How a particle's heading changes. A full turn is 256.
#[derive(Debug, Clone, Copy)]
enum Steering {
    None,
    Turning { heading: f32, rate: f32 },
    Swaying { heading: f32 },
}

impl Fire {
    pub(in crate::scene::textures) fn read(
        object: &TextureExport,
        image: IndexedImage,
        sparks: &[Spark],
    ) -> Self {
        let sparks = sparks[..sparks.len().min(MOST_SPARKS)].to_vec();
        let most_particles = object.count("SparksLimit").min(MOST_SPARKS).saturating_sub(sparks.len());
        let (heat, rises) = (object.byte("RenderHeat"), object.flag("bRising"));
        Self { image, sparks, particles: Vec::new(), most_particles, heat, rises, rng: Random::default() }
    }

    pub(super) fn step(&mut self) {
        for index in 0..self.sparks.len() {
            let mut spark = self.sparks[index];
            self.plot_spark(&mut spark);
            if let Some(particle) =
                self.emit_particle(&mut spark).filter(|_| self.particles.len() < self.most_particles)
            {
                self.particles.push(particle);
            }
            self.sparks[index] = spark;
        }
        self.particles.retain_mut(|particle| particle.step(&mut self.image, &mut self.rng));
        filter(&mut self.image, self.heat, self.rises);
        for star in self.sparks.iter_mut().filter(|spark| spark.kind == spark::STARS) {
            let [own, covered, ..] = &mut star.parameters;
            let place = self.image.place(place_of(star.position));
            *covered = self.image.indices[place];
            if *covered < FAINT {
                self.image.indices[place] = *own;
            }
        }
    }

    /// Advances a spark of one of the types that plot heat themselves.
    fn plot_spark(&mut self, Spark { kind, heat, position, parameters: [a, b, c, d] }: &mut Spark) {
        let (at, random) = (place_of(*position), self.rng.byte());
        let swing = |angle: u8, reach: u8| i32::from(sine(angle)) * i32::from(reach) / 256;
        let glow = heat.saturating_add(sine(a.wrapping_add(64)));
        match *kind {
            spark::BURN => self.image.plot(at, random),
            spark::SPARKLE => {
                let offset = ivec2(self.rng.below((*a).into()), self.rng.below((*b).into()));
                self.image.plot(at + offset, *heat);
            }
            spark::PULSE | spark::SIGNAL => {
                if *kind == spark::PULSE || *heat > *c {
                    self.image.plot(at, *heat);
                }
                *heat = heat.checked_add(*d).unwrap_or(if *kind == spark::PULSE {
                    heat.wrapping_add(*d)
                } else {
                    random
                });
            }
            spark::CYLINDER | spark::HALF_CYLINDER | spark::JUGGLERS => {
                if *kind != spark::HALF_CYLINDER || a.wrapping_add(64) < 128 {
                    self.image.plot(
                        at + swing(*a, *b) * if *kind == spark::JUGGLERS { IVec2::Y } else { IVec2::X },
                        glow,
                    );
                }
                *a = a.wrapping_add(*d);
            }
            spark::LISSAJOUS => {
                let offset = ivec2(swing(*a, *heat), swing(*b, *heat));
                self.image.plot(at + offset, sine(a.wrapping_add(64)).saturating_add(32));
                *a = a.wrapping_add(*c);
                *b = b.wrapping_add(*d);
            }
            spark::STARS => self.image.plot(at, *b),
            // The parameter C counts the steps that a flash of lightning has left.
            spark::LINE_LIGHTNING | spark::FADING_LIGHTNING if *c == 0 && random >= *d => {
                *c = 1 + self.rng.below(BOLT_STEPS.into()) as u8
            }
            spark::LINE_LIGHTNING | spark::FADING_LIGHTNING if *c > 0 => {
                *c = (*c - 1).min(BOLT_STEPS);
                self.bolt(
                    at,
                    signed(*a, *b),
                    *heat,
                    if *kind == spark::FADING_LIGHTNING { *heat / 8 } else { *heat },
                );
            }
            spark::SPHERE_LIGHTNING if random >= *d => {
                let reach = direction(self.rng.byte().into()) * f32::from(*c) / 2.0;
                self.bolt(at, reach.as_ivec2(), *heat, *heat / 4);
            }
            _ => {}
        }
    }

    /// Plots a jagged line, whose heat runs from `start` to `end`.
    fn bolt(&mut self, from: IVec2, reach: IVec2, start: u8, end: u8) {
        let steps = reach.abs().max_element().max(1);
        let across = if reach.x.abs() > reach.y.abs() { IVec2::Y } else { IVec2::X };
        let jags: Vec<i32> = (0..steps).map(|_| self.rng.below(3) - 1).collect();
        let (drift, mut aside) = (jags.iter().sum::<i32>(), 0);
        for (step, jag) in (0..).zip(jags) {
            let heat = i32::from(start) + (i32::from(end) - i32::from(start)) * step / steps;
            self.image
                .plot(from + reach * step / steps + across * (aside - drift * step / steps), heat as u8);
            aside += jag;
        }
    }

    /// Advances a spark of one of the types that emit particles, and returns this step's particle, if any.
    fn emit_particle(
        &mut self,
        Spark { kind, heat, position, parameters: [a, b, c, d] }: &mut Spark,
    ) -> Option<FireParticle> {
        let (rng, source) = (&mut self.rng, place_of(*position));
        let (chance, random) = (rng.byte(), signed(rng.byte(), rng.byte()));
        let side =
            if matches!(*kind, spark::ORGANIC | spark::LOCAL_CLOUD) { (*c).into() } else { SPAWN_BOX_SIDE };
        let within = source + ivec2(rng.below(side), rng.below(side));
        if matches!(
            *kind,
            spark::FLOCKS | spark::EELS | spark::WANDERING_ORGANIC..=spark::WANDERING_CLOUD | spark::GAMETES
        ) {
            let wander = ivec2(rng.below(15), rng.below(15)) - 7;
            *position = (source + wander).to_array().map(|along| along as u8);
        }
        let plain = FireParticle::new(source, (*heat).into());
        let (aimed, life) = (FireParticle { velocity: signed(*a, *b), ..plain }, i32::from(*c));
        let rising = FireParticle { at: within, velocity: random.with_y(0), rise: 2, ..plain };
        let cloud = |particle| FireParticle { at: within, warming: 4, bounds: (0, 249), ..particle };
        let blaze = |sign: i32| ivec2(sign * (64 + (random.x & 63)), -29);
        Some(match *kind {
            spark::BLAZE if chance < 128 => FireParticle { velocity: random, warming: -5, ..plain },
            spark::OZ_HAS_SPOKEN if chance < 128 => {
                FireParticle { velocity: ivec2(random.x / 2, -127), warming: -2, ..plain }
            }
            spark::CONE if chance < 64 => {
                FireParticle { velocity: ivec2(random.x / 2, 0), life: 50, fall: GRAVITY, ..plain }
            }
            spark::BLAZE_RIGHT if chance < 64 => {
                FireParticle { velocity: blaze(1), life, fall: GRAVITY, ..plain }
            }
            spark::BLAZE_LEFT if chance < 64 => {
                FireParticle { velocity: blaze(-1), life, fall: GRAVITY, ..plain }
            }
            spark::EMIT if chance < 64 => FireParticle { warming: -i32::from(*d), ..aimed },
            spark::FOUNTAIN if chance < 64 => {
                FireParticle { warming: -i32::from(*d), bounds: (51, 255), fall: (GRAVITY + 1) / 2, ..aimed }
            }
            spark::FLOCKS | spark::WHEEL => {
                let steering = Steering::Turning { heading: (*a).into(), rate: f32::from(*d) / 16.0 };
                *a = a.wrapping_add(*c);
                FireParticle {
                    at: if *kind == spark::FLOCKS { within } else { source },
                    life: (*b).into(),
                    steering,
                    ..plain
                }
            }
            spark::EELS if chance < 20 => FireParticle { at: within, velocity: random, life, ..plain },
            spark::GAMETES if chance < 20 => FireParticle {
                at: within,
                life,
                steering: Steering::Swaying { heading: random.x as f32 },
                ..plain
            },
            spark::ORGANIC | spark::WANDERING_ORGANIC
                if *kind == spark::WANDERING_ORGANIC || chance < 128 =>
            {
                FireParticle { heat: 255, warming: -3, bounds: (191, 255), ..rising }
            }
            spark::RANDOM_CLOUD => cloud(FireParticle { heat: 0, ..rising }),
            spark::WANDERING_CLOUD | spark::LOCAL_CLOUD => cloud(FireParticle { heat: (*d).into(), ..aimed }),
            spark::SPRINKLER => {
                let across = i32::from(sine(a.wrapping_add(64))) - 128;
                *a = a.wrapping_add(*d);
                FireParticle { velocity: aimed.velocity.with_x(across), life, ..plain }
            }
            _ => return None,
        })
    }
}

impl FireParticle {
    fn new(at: IVec2, heat: i32) -> Self {
        Self {
            at,
            velocity: IVec2::ZERO,
            heat,
            warming: 0,
            bounds: (0, 255),
            life: i32::MAX,
            fall: 0,
            rise: 0,
            steering: Steering::None,
        }
    }

    /// Plots and moves the particle. Returns whether it is still alive.
    fn step(&mut self, image: &mut IndexedImage, rng: &mut Random) -> bool {
        if self.life == 0 || !(self.bounds.0..=self.bounds.1).contains(&self.heat) {
            return false;
        }
        image.plot(self.at, self.heat as u8);
        let heading = match &mut self.steering {
            Steering::None => None,
            Steering::Turning { heading, rate } => Some(std::mem::replace(heading, *heading + *rate)),
            Steering::Swaying { heading } => Some(*heading + 64.0 / 9.0 * (self.life % 18 - 9).abs() as f32),
        };
        if let Some(heading) = heading {
            self.velocity = (direction(heading) * 127.0).as_ivec2();
        }
        let moves = self
            .velocity
            .to_array()
            .map(|speed| if rng.below(128) < speed.abs() { speed.signum() } else { 0 });
        self.at = self.at.wrapping_add(IVec2::from(moves) - IVec2::Y * self.rise);
        self.velocity.y = (self.velocity.y + self.fall).min(127);
        self.heat += self.warming;
        self.life -= 1;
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

/// Retail's fire filter: each texel becomes the mean of four neighbours, less the cooling that `RenderHeat` sets.
fn filter(image: &mut IndexedImage, heat: u8, rises: bool) {
    let (old, width) = (image.clone(), image.width);
    let (bias, mut wrapped) = (16 - i16::from(255 - heat), vec![0; width + 2]);
    for (y, row) in image.indices.chunks_exact_mut(width).enumerate() {
        let y = y + usize::from(rises);
        wrapped[1..=width].copy_from_slice(old.row(y));
        wrapped[0] = wrapped[width];
        wrapped[width + 1] = wrapped[1];
        let sums = wrapped.iter().zip(&wrapped[1..]).zip(&wrapped[2..]).zip(old.row(y + 1));
        for (texel, (((&left, &middle), &right), &below)) in row.iter_mut().zip(sums) {
            let sum = i16::from(left) + i16::from(middle) + i16::from(right) + i16::from(below);
            *texel = ((4 * sum + bias) >> 4).clamp(0, 255) as u8;
        }
    }
}

#[test]
fn heat_spreads_evenly_to_the_sides_and_upward() {
    for (rises, row) in [(false, 4), (true, 3)] {
        let mut image = IndexedImage::new(8, 8);
        image.plot(ivec2(4, 4), 203);
        filter(&mut image, 255, rises);
        let mut expected = IndexedImage { indices: vec![1; 64], ..image };
        for at in [(3, row), (4, row), (5, row), (4, row - 1)] {
            expected.plot(at.into(), 51);
        }
        assert_eq!(image, expected);
    }
}

#[test]
fn every_kind_of_spark_gives_heat_and_keeps_to_the_limit() {
    for kind in 0..=28 {
        let sparks = vec![Spark { kind, heat: 200, position: [9, 250], parameters: [40, 60, 30, 7] }];
        let (image, particles, rng) = (IndexedImage::new(32, 24), Vec::new(), Random::default());
        let mut fire = Fire { image, sparks, particles, most_particles: 5, heat: 220, rises: true, rng };
        let hottest = (0..300).map(|_| {
            fire.step();
            assert!(fire.particles.len() <= 5);
            fire.image.indices.iter().copied().max()
        });
        assert!(hottest.max().flatten() >= Some(40), "kind {kind}");
    }
}
