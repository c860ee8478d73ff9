//! Follows a scene's lights as they change from frame to frame.
//!
//! A light that lightmaps list keeps its stored shadows, and those lightmaps are summed again when it has changed
//! and they are in sight. A dynamic light has no shadows, and is left to the GPU.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wandwork_package::ObjectRef;
use wandwork_package::portable::Float;

use super::actor::{Light, LightTime, RADIUS_UNIT};
use super::intensity::{DynamicLight, EvaluatedLight};
use super::meshes::MeshLight;
use super::relight::{LightmapUpdates, Relighter};
use crate::geometry::Bounds;
use crate::scene::{DrawList, Scene};
use crate::{ChangedZone, Frame, View};

/// A light's key is its index in the scene. A light that the scene lacks is keyed by its id with this bit set.
const SPAWNED: u32 = 1 << 31;

/// A sphere of volumetric fog, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FogSphere {
    /// The centre, in the world.
    pub location: Vec3,
    /// The radius, in world units.
    pub radius: f32,
    /// The colour of the light that makes the fog.
    pub colour: Vec3,
    /// The factor on the depth of fog along a ray.
    pub density: f32,
    /// How much the fog hides of what is behind it. Only the first element is read; the rest are padding.
    pub opacity: [f32; 4],
}

/// A light's present state, as meshes choose and take it.
#[derive(Debug, Clone, Copy)]
pub(super) struct ActiveLight {
    pub key: u32,
    pub mesh: MeshLight,
    /// `LightBrightness`, by which meshes rank lights.
    pub brightness: f32,
    pub special: bool,
    pub dynamic: bool,
}

/// Follows one scene's lights from frame to frame.
pub struct Lighting {
    /// The state of each of the scene's own lights.
    pub(super) listed: Vec<ActiveLight>,
    pub(super) dynamic: Vec<ActiveLight>,
    time: f32,
    changed_zones: Vec<ChangedZone>,
    pub(super) number_of_actor: HashMap<ObjectRef, usize>,
    unshadowed: Vec<DynamicLight>,
    fog: Vec<FogSphere>,
    /// The scene's lights that must be updated in every frame: animated, dynamic and fog lights.
    always_updated: Vec<usize>,
    /// The scene's lights that the last frame overrode, which must be reset if the next frame does not.
    overridden: Vec<usize>,
    relighter: Relighter,
}

impl Lighting {
    /// Starts with the lights as they were when the scene was built.
    pub fn new(scene: &Scene) -> Self {
        let (plan, lights) = (&scene.light, scene.light.lights.iter().enumerate());
        let active =
            |(number, light)| ActiveLight::new(number as u32, light, LightTime::START, plan.brightness);
        let is_always_updated = |light: &Light| light.is_animated() || light.dynamic || light.fog_radius > 0;
        Self {
            listed: lights.clone().map(active).collect(),
            dynamic: Vec::new(),
            time: 0.0,
            changed_zones: Vec::new(),
            number_of_actor: lights
                .clone()
                .filter(|(_, light)| !light.actor.is_none())
                .map(|(number, light)| (light.actor, number))
                .collect(),
            unshadowed: Vec::new(),
            fog: Vec::new(),
            always_updated: lights
                .filter(|(_, light)| is_always_updated(light))
                .map(|(number, _)| number)
                .collect(),
            overridden: Vec::new(),
            relighter: Relighter::new(plan),
        }
    }

    /// Updates the lights from a frame, and marks the lightmaps that its lights and movers make stale.
    pub fn update(&mut self, scene: &Scene, frame: &Frame) {
        self.time = frame.time;
        self.changed_zones.clone_from(&frame.zones);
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
        own.extend(
            self.always_updated.iter().chain(&before).map(|&number| (number, &scene.light.lights[number])),
        );
        // The sort is stable, so the frame's version of a light comes first and is the one that is kept.
        own.sort_by_key(|&(number, _)| number);
        own.dedup_by_key(|&mut (number, _)| number);

        let (plan, stepped) = (&scene.light, LightTime::at(frame.time).stepped());
        for (number, light) in own {
            let is_baked = plan.is_baked(number, light);
            self.listed[number] = self.add(number as u32, light, is_baked, plan.brightness);
            let evaluated =
                if is_baked { EvaluatedLight::new(light, stepped, plan.brightness) } else { None };
            self.relighter.set(plan, number, evaluated);
        }
        for light in spawned {
            self.add(light.id | SPAWNED, light, false, plan.brightness);
        }
        self.relighter.follow_movers(scene, &frame.movers, &self.number_of_actor);
    }

    fn add(&mut self, key: u32, light: &Light, is_baked: bool, level_brightness: f32) -> ActiveLight {
        let time = LightTime::at(self.time);
        let active = ActiveLight::new(key, light, time, level_brightness);
        if active.dynamic && active.brightness > 0.0 {
            self.dynamic.push(active);
            if !is_baked && let Some(evaluated) = EvaluatedLight::new(light, time, level_brightness) {
                self.unshadowed.push(evaluated.unshadowed());
            }
        }
        let (tint, level) = light.tint_and_level(time);
        if light.fog_radius > 0 && level > 0.0 {
            self.fog.push(FogSphere {
                location: light.location,
                radius: RADIUS_UNIT * (f32::from(light.fog_radius) + 1.0),
                colour: tint * level * level_brightness,
                density: level * f32::from(light.fog_brightness) / 64.0,
                opacity: [f32::from(light.fog_opacity) / 255.0; 4],
            });
        }
        active
    }

    /// Bakes again the stale lightmaps that a view sees, and adds them to `updates`.
    pub fn relight(&mut self, scene: &Scene, list: &DrawList, updates: &mut LightmapUpdates) {
        self.relighter.relight(scene, list, &self.number_of_actor, updates);
    }

    /// What each of the scene's lights now adds to a texel's multiplier where it falls in full.
    pub fn colours(&self) -> impl Iterator<Item = Vec3> {
        let lights = self.relighter.lights().iter().zip(0..);
        lights.map(|(light, number)| light.map_or(Vec3::ZERO, |light| light.even_colour(number)))
    }

    /// The numbers of the scene's lights that the last frame described, which are those that script may change.
    pub fn scripted(&self) -> &[usize] {
        &self.overridden
    }

    /// What a zone's ambient light adds to the multiplier of a surface's texel.
    pub fn ambient_on_surfaces(&self, scene: &Scene, zone: u8) -> Vec3 {
        self.ambient(scene, zone) * super::AMBIENT_GAIN
    }

    /// How far [`ambient_on_surfaces`](Self::ambient_on_surfaces) now exceeds what the lightmaps hold of it.
    pub fn ambient_beyond_lightmaps(&self, scene: &Scene, zone: u8) -> Vec3 {
        (self.ambient(scene, zone) - scene.zone(zone).ambient.to_rgb()) * super::AMBIENT_GAIN
    }

    /// A zone's ambient light as it is now.
    pub(super) fn ambient(&self, scene: &Scene, zone: u8) -> Vec3 {
        let changed = self.changed_zones.iter().find(|changed| changed.zone == zone);
        changed.map_or_else(|| scene.zone(zone).ambient, |changed| changed.ambient).to_rgb()
    }

    /// Whether any light that is on stands within `reach` of a point.
    pub fn has_light_near(&self, point: Vec3, reach: f32) -> bool {
        let mut lights = self.listed.iter().chain(&self.dynamic);
        lights.any(|light| {
            light.brightness > 0.0 && light.mesh.location.distance_squared(point) < reach * reach
        })
    }

    /// The dynamic lights that a view's surfaces may take, the nearest first.
    pub fn dynamic_lights(&self, view: &View) -> Vec<DynamicLight> {
        in_sight(&self.unshadowed, view, |light| (light.location, light.reach()))
    }

    /// The fog that a view may look through, the nearest first.
    pub fn fog(&self, view: &View) -> Vec<FogSphere> {
        in_sight(&self.fog, view, |sphere| (sphere.location, sphere.radius))
    }

    pub(super) fn find(&self, key: u32) -> Option<&ActiveLight> {
        self.listed.get(key as usize).or_else(|| self.dynamic.iter().find(|light| light.key == key))
    }
}

fn in_sight<T: Copy>(all: &[T], view: &View, sphere: impl Fn(&T) -> (Vec3, f32)) -> Vec<T> {
    let frustum = view.window.frustum(view.to_screen());
    let is_seen = |(centre, radius): (Vec3, f32)| {
        frustum.may_see(Bounds { min: centre - radius, max: centre + radius })
    };
    let mut seen: Vec<T> = all.iter().copied().filter(|item| is_seen(sphere(item))).collect();
    seen.sort_by(|a, b| sphere(a).0.distance(view.eye()).order(&sphere(b).0.distance(view.eye())));
    seen
}

impl ActiveLight {
    fn new(key: u32, light: &Light, time: LightTime, level_brightness: f32) -> Self {
        let (tint, level) = light.tint_and_level(time);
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
