//! Lights movers from where they now are.
//!
//! A mover that stands where it was lit keeps its traced light, which matches the walls around it. As it leaves, that
//! gives way to the lights at its place, which are applied at each pixel.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wandwork_world::scene::{DrawList, MeshLight, MeshLights, MoverShape, Scene};
use wandwork_world::{Bounds, Frame};

use super::TracedPages;
use super::bounces::Bounces;
use super::shadows::{Caster, CasterKind};
use crate::level::GpuLevel;

/// A mover with a corner this many world units from where it was lit keeps none of that light.
const FADE_DISTANCE: f32 = 96.0;

/// One mover's light, laid out as `surface.wgsl` declares it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MoverLight {
    bounce: Vec3,
    share: f32,
    lights: [MeshLight; 4],
}

pub(super) struct Movers {
    pub shapes: Vec<MoverShape>,
    lights: Vec<MoverLight>,
    /// Each mover's box in the world, unless it is hidden.
    bounds: Vec<Option<Bounds>>,
    /// The last place in the open that each mover's centre has had. A door that slides into a wall keeps its lights.
    probes: Vec<Option<Vec3>>,
    picks: MeshLights,
    bounces: Bounces,
}

impl Movers {
    pub(super) fn new(scene: &Scene) -> Self {
        let shapes = scene.mover_shapes();
        let count = shapes.len();
        Self {
            shapes,
            lights: vec![MoverLight::default(); count],
            bounds: vec![None; count],
            probes: vec![None; count],
            picks: MeshLights::default(),
            bounces: Bounces::default(),
        }
    }

    pub(super) fn update(&mut self, level: &GpuLevel, traced: &TracedPages, frame: &Frame) {
        self.picks.begin(frame.time);
        self.bounces.begin(frame.time);
        self.bounds.fill(None);
        for (number, (shape, placement)) in self.shapes.iter().zip(&frame.movers).enumerate() {
            let Some((own, placement)) = shape.bounds.zip(*placement) else { continue };
            let (now, then) = (placement.to_world(), shape.source.lit_at.to_world());
            let (centre, extent) = (
                now.transform_point3(own.min.midpoint(own.max)),
                now.matrix3.abs() * (own.max - own.min) / 2.0,
            );
            self.bounds[number] = Some(Bounds { min: centre - extent, max: centre + extent });
            if !level.scene.bsp().is_solid(centre) {
                self.probes[number] = Some(centre);
            }
            let Some(probe) = self.probes[number] else { continue };
            let [low, high] = [own.min, own.max]
                .map(|corner| now.transform_point3(corner).distance(then.transform_point3(corner)));
            self.lights[number] = MoverLight {
                bounce: self.bounces.at(traced, &level.scene, number as u32, probe),
                share: if shape.source.relit { 1.0 } else { (low.max(high) / FADE_DISTANCE).min(1.0) },
                lights: self.picks.lights_at(&level.scene, &level.lighting, number as u32, probe),
            };
        }
    }

    pub(super) fn lights(&self) -> &[MoverLight] {
        &self.lights
    }

    /// The movers whose shadows a view may see.
    pub(super) fn casters(&self, scene: &Scene, list: &DrawList) -> impl Iterator<Item = Caster> {
        self.bounds.iter().enumerate().filter_map(move |(number, bounds)| {
            let bounds = bounds.filter(|_| !self.shapes[number].opaque.is_empty())?;
            let reach = bounds.min.distance(bounds.max);
            let is_near_sight = scene
                .may_see(list, Bounds { min: bounds.min - reach, max: bounds.max + reach })
                || scene.may_see(list, bounds);
            is_near_sight.then_some(Caster {
                kind: CasterKind::Mover(number),
                bounds,
                lights: self.lights[number].lights,
            })
        })
    }
}
