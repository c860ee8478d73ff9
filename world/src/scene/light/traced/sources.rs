//! The scene's lights, as tracing takes them.

use std::sync::OnceLock;

use glam::Vec3;
use rayon::prelude::*;

use super::super::actor::{Hsv, Light, LightTime, effect, kind};
use super::super::intensity::EvaluatedLight;
use super::CLEAR;
use crate::Bsp;
use crate::scene::Scene;

/// How many points of a light's ball are tried for a soft shadow.
pub(super) const BALL_POINTS: usize = 22;
/// The first so many points are spread round the ball's rim, so that a place that sees all or none of them needs no more.
pub(super) const RIM_POINTS: usize = 6;
/// A light has no size, so its ball's radius is this share of its reach, within these bounds in world units.
const BALL_SHARE: f32 = 1.0 / 48.0;
const BALL_RADII: [f32; 2] = [8.0, 20.0];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Script may switch it. It does not bounce, since that light would stay when it is off.
    Switched,
    /// It flickers or pulses about a mean, which bounces.
    Animated,
    Steady,
    /// Its pattern moves across a surface, so what it falls on keeps its lightmap.
    Sweeping,
}

#[derive(Debug)]
pub(super) struct Source {
    pub role: Role,
    /// The light with no waver, or `None` if it can never light anything. Only its intensity is used.
    pub shape: Option<EvaluatedLight>,
    /// Its mean colour at the level's start.
    pub colour: Vec3,
    /// It is found when it is first needed, since light that comes from the cache never needs it.
    ball: OnceLock<[Vec3; BALL_POINTS]>,
    radius: f32,
    location: Vec3,
}

impl Source {
    pub(super) fn all(scene: &Scene, scripted: &[usize]) -> Vec<Self> {
        let lights = scene.light.lights.par_iter().enumerate();
        lights.map(|(number, light)| Self::new(scene, number, light, scripted.contains(&number))).collect()
    }

    fn new(scene: &Scene, number: usize, light: &Light, is_scripted: bool) -> Self {
        let plan = &scene.light;
        let role = match light.effect {
            effect::SEARCHLIGHT..=effect::FAST_WAVE => Role::Sweeping,
            _ if is_scripted || light.dynamic => Role::Switched,
            _ if light.is_animated() => Role::Animated,
            _ if plan.evaluated_lights[number].is_none() => Role::Switched,
            _ => Role::Steady,
        };
        let effect = if light.effect <= effect::WATERY_SHIMMER { 0 } else { light.effect };
        let white = Hsv { hue: 0, saturation: 255, brightness: 255 };
        let shape = Light { kind: kind::STEADY, effect, colour: white, ..light.clone() };
        // The times are spread so that no period of a light divides their spacing.
        let times = (0..32).map(|step| LightTime::at(step as f32 * 0.237));
        let colours =
            times.filter_map(|time| Some(EvaluatedLight::new(light, time, plan.brightness)?.even_colour(0)));
        Self {
            role,
            shape: EvaluatedLight::new(&shape, LightTime::START, 1.0),
            colour: if plan.is_baked(number, light) { colours.sum::<Vec3>() / 32.0 } else { Vec3::ZERO },
            ball: OnceLock::new(),
            radius: (light.world_radius() * BALL_SHARE).clamp(BALL_RADII[0], BALL_RADII[1]),
            location: light.location,
        }
    }

    /// Points round the light. Each is drawn in until the light's centre can see it, since torches hang close to walls.
    pub(super) fn ball(&self, bsp: &Bsp) -> &[Vec3; BALL_POINTS] {
        let point = |index: usize| {
            let offset = match index.checked_sub(RIM_POINTS) {
                None => {
                    Vec3::AXES[index / 2] * if index.is_multiple_of(2) { self.radius } else { -self.radius }
                }
                Some(inner) => on_sphere(inner, BALL_POINTS - RIM_POINTS) * self.radius * 0.8,
            };
            let mut points = [1.0, 0.5, 0.25].into_iter().map(|share| self.location + offset * share);
            points.find(|&point| bsp.is_line_clear(self.location, point, CLEAR)).unwrap_or(self.location)
        };
        self.ball.get_or_init(|| std::array::from_fn(point))
    }
}

/// One of `count` directions that are spread evenly over the sphere.
pub(super) fn on_sphere(index: usize, count: usize) -> Vec3 {
    let height = 1.0 - (2 * index + 1) as f32 / count as f32;
    (spiral(index) * (1.0 - height * height).sqrt()).extend(height)
}

/// Directions in a plane, each a golden angle on from the last.
pub(super) fn spiral(index: usize) -> glam::Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963_2;
    glam::Vec2::from_angle(GOLDEN_ANGLE * index as f32)
}
