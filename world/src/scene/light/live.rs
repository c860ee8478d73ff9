//! A scene's lights as they are now.
//!
//! A light that lightmaps list keeps its shadows, and its lightmaps are summed again when it has changed and they
//! are in sight. A dynamic one has no shadows, and is left to the GPU.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wandwork_package::ObjectRef;

use super::lamp::{DynamicLight, Lamp};
use super::meshes::MeshLight;
use super::relight::{Patches, Relighter};
use super::source::{Light, Moment};
use crate::geometry::Bounds;
use crate::scene::{DrawList, Scene};
use crate::{Frame, View};

/// A light's number in the scene, or with this bit the id of one that the scene lacks.
const SPAWNED: u32 = 1 << 31;

/// A ball of volumetric fog, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FogBall {
    /// In the world.
    pub location: Vec3,
    /// In world units.
    pub radius: f32,
    /// Its light's.
    pub colour: Vec3,
    /// What multiplies the depth of fog along a ray.
    pub density: f32,
    /// How much it hides of what is behind it. Only X is used.
    pub opacity: [f32; 4],
}

/// One light at one moment.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shining {
    pub key: u32,
    pub mesh: MeshLight,
    /// `LightBrightness`, by which meshes rank it.
    pub brightness: f32,
    pub special: bool,
    pub dynamic: bool,
}

/// Follows one scene's lights from frame to frame.
pub struct Lighting {
    /// For each of the scene's lights.
    pub(super) listed: Vec<Shining>,
    pub(super) dynamic: Vec<Shining>,
    time: f32,
    pub(super) number_of_actor: HashMap<ObjectRef, usize>,
    unshadowed: Vec<DynamicLight>,
    fog: Vec<FogBall>,
    /// The scene's lights that must be looked at in every frame.
    restless: Vec<usize>,
    /// Those that the last frame spoke of.
    overridden: Vec<usize>,
    relighter: Relighter,
}

impl Lighting {
    /// As the scene was built.
    pub fn new(scene: &Scene) -> Self {
        let (plan, lights) = (&scene.light, scene.light.lights.iter().enumerate());
        let shining = |(number, light)| Shining::new(number as u32, light, Moment::START, plan.brightness);
        let is_restless = |light: &Light| light.is_animated() || light.dynamic || light.fog_radius > 0;
        Self {
            listed: lights.clone().map(shining).collect(),
            dynamic: Vec::new(),
            time: 0.0,
            number_of_actor: lights
                .clone()
                .filter(|(_, light)| !light.actor.is_none())
                .map(|(number, light)| (light.actor, number))
                .collect(),
            unshadowed: Vec::new(),
            fog: Vec::new(),
            restless: lights.filter(|(_, light)| is_restless(light)).map(|(number, _)| number).collect(),
            overridden: Vec::new(),
            relighter: Relighter::new(plan),
        }
    }

    /// Takes a frame's time, lights and movers.
    pub fn update(&mut self, scene: &Scene, frame: &Frame) {
        self.time = frame.time;
        self.dynamic.clear();
        self.unshadowed.clear();
        self.fog.clear();
        let (mut own, mut spawned) = (Vec::new(), Vec::new());
        for light in &frame.lights {
            match self.number_of_actor.get(&light.actor) {
                Some(&number) => own.push((number, light)),
                None => spawned.push(light),
            }
        }
        let before = std::mem::replace(&mut self.overridden, own.iter().map(|&(number, _)| number).collect());
        own.extend(self.restless.iter().chain(&before).map(|&number| (number, &scene.light.lights[number])));
        // The sort is stable, so the frame's word is the one that is kept.
        own.sort_by_key(|&(number, _)| number);
        own.dedup_by_key(|&mut (number, _)| number);

        let (plan, stepped) = (&scene.light, Moment::at(frame.time).stepped());
        for (number, light) in own {
            let is_baked = plan.is_baked(number, light);
            self.listed[number] = self.add(number as u32, light, is_baked, plan.brightness);
            self.relighter.set(
                plan,
                number,
                is_baked.then(|| Lamp::new(light, stepped, plan.brightness)).flatten(),
            );
        }
        for light in spawned {
            self.add(light.id | SPAWNED, light, false, plan.brightness);
        }
        self.relighter.follow(scene, &frame.movers, &self.number_of_actor);
    }

    fn add(&mut self, key: u32, light: &Light, is_baked: bool, level_brightness: f32) -> Shining {
        let moment = Moment::at(self.time);
        let shining = Shining::new(key, light, moment, level_brightness);
        if shining.dynamic && shining.brightness > 0.0 {
            self.dynamic.push(shining);
            self.unshadowed.extend(
                Lamp::new(light, moment, level_brightness)
                    .filter(|_| !is_baked)
                    .map(|lamp| lamp.unshadowed()),
            );
        }
        let (tint, level) = light.tint_and_level(moment);
        if light.fog_radius > 0 && level > 0.0 {
            self.fog.push(FogBall {
                location: light.location,
                radius: 25.0 * (f32::from(light.fog_radius) + 1.0),
                colour: tint * level * level_brightness,
                density: level * f32::from(light.fog_brightness) / 64.0,
                opacity: [f32::from(light.fog_opacity) / 255.0; 4],
            });
        }
        shining
    }

    /// Sums again the stale lightmaps that a view sees.
    pub fn relight(&mut self, scene: &Scene, list: &DrawList, patches: &mut Patches) {
        self.relighter.relight(scene, list, &self.number_of_actor, patches);
    }

    /// The dynamic lights that a view's surfaces may take, the nearest first.
    pub fn dynamic_lights(&self, view: &View) -> Vec<DynamicLight> {
        in_sight(&self.unshadowed, view, |light| (light.location, light.reach()))
    }

    /// The fog that a view may look through, the nearest first.
    pub fn fog(&self, view: &View) -> Vec<FogBall> {
        in_sight(&self.fog, view, |ball| (ball.location, ball.radius))
    }

    pub(super) fn find(&self, key: u32) -> Option<&Shining> {
        self.listed.get(key as usize).or_else(|| self.dynamic.iter().find(|light| light.key == key))
    }
}

fn in_sight<T: Copy>(all: &[T], view: &View, ball: impl Fn(&T) -> (Vec3, f32)) -> Vec<T> {
    let frustum = view.window.frustum(view.to_screen());
    let is_seen = |(centre, radius): (Vec3, f32)| {
        frustum.may_see(Bounds { min: centre - radius, max: centre + radius })
    };
    let mut seen: Vec<T> = all.iter().copied().filter(|item| is_seen(ball(item))).collect();
    seen.sort_by(|a, b| ball(a).0.distance(view.eye()).total_cmp(&ball(b).0.distance(view.eye())));
    seen
}

impl Shining {
    fn new(key: u32, light: &Light, moment: Moment, level_brightness: f32) -> Self {
        let (tint, level) = light.tint_and_level(moment);
        let mesh = MeshLight {
            location: light.location,
            radius: light.world_radius(),
            colour: tint * level * level_brightness * if light.dark { -1.0 } else { 1.0 },
            boost: light.boost(),
            forward: light.rotation.forward(),
            source: light.source.into(),
        };
        let brightness = if light.kind == 0 { 0.0 } else { light.colour.brightness.into() };
        Self { key, mesh, brightness, special: light.special, dynamic: light.dynamic && light.radius != 0 }
    }
}
