//! Chooses the few lights that fall on each mesh, and fades them in and out.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use smallvec::SmallVec;
use wandwork_package::ObjectRef;

use super::{Light, light_list};
use crate::scene::{Scene, SceneSource};
use crate::stored::PolyFlags;
use crate::{MeshInstance, NodeMask};

const MOST_PICKS: usize = 3;
/// A light that ranks below this share of the first is left out.
const FAINTEST: f32 = 1.0 / 8.0;
const FADE_SECONDS: f32 = 1.0 / 3.0;
const FRAMES_BETWEEN_PICKS: u32 = 16;
/// A mesh that has come this far since its lights were picked takes new ones at once.
const LEAP: f32 = 256.0;
const PULSING_GLOW: u8 = 255;

/// One light on a mesh, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct MeshLight {
    /// In the world.
    pub location: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// Faded, and negative for a dark light.
    pub colour: Vec3,
    /// What multiplies its falloff.
    pub boost: f32,
    /// The way that a plane light shines.
    pub forward: Vec3,
    /// 0 point, 1 plane, 2 ambient.
    pub source: u32,
}

/// All the light on one mesh, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct MeshLighting {
    /// From its zone and its own glow.
    pub ambient: Vec3,
    /// The grey of its unlit faces.
    pub unlit: f32,
    /// Three and one that is fading out. Those not in use have a radius of 0.
    pub lights: [MeshLight; MOST_PICKS + 1],
}

struct Candidate {
    light: MeshLight,
    brightness: f32,
    special: bool,
    dynamic: bool,
}

/// A scene's lights, as meshes need them.
#[derive(Default)]
pub(in crate::scene) struct Candidates {
    all: Vec<Candidate>,
    of_actor: HashMap<ObjectRef, usize>,
    dynamic: Vec<usize>,
}

impl Candidates {
    pub(in crate::scene) fn new(source: &SceneSource) -> Self {
        let mut candidates = Self::default();
        for light in source.lights.iter().filter(|light| light.rgb() != Vec3::ZERO) {
            let index = candidates.all.len();
            if light.dynamic {
                candidates.dynamic.push(index);
            } else {
                candidates.of_actor.insert(light.actor, index);
            }
            candidates.all.push(Candidate::new(light, source.brightness));
        }
        candidates
    }
}

impl Candidate {
    fn new(light: &Light, level_brightness: f32) -> Self {
        Self {
            light: MeshLight {
                location: light.location,
                radius: light.world_radius(),
                colour: light.rgb() * level_brightness.max(0.0) * if light.dark { -1.0 } else { 1.0 },
                boost: 1.0 / (1.0 - f32::from(light.radius_inner) / 256.0),
                forward: light.rotation.forward(),
                source: light.source.into(),
            },
            brightness: light.colour.brightness.into(),
            special: light.special,
            dynamic: light.dynamic,
        }
    }
}

struct Picks {
    chosen: SmallVec<[usize; MOST_PICKS]>,
    fades: SmallVec<[(usize, f32); 2 * MOST_PICKS]>,
    picked_at: Vec3,
    last_frame: u32,
}

/// Remembers the lights of the meshes in one view of one scene, from frame to frame.
#[derive(Default)]
pub struct MeshLights {
    picks: HashMap<u32, Picks>,
    frame: u32,
    time: f32,
    fade_step: f32,
}

impl MeshLights {
    /// Starts a frame at this level time. Meshes that the last one did not light are forgotten.
    pub fn begin(&mut self, time: f32) {
        self.picks.retain(|_, picks| picks.last_frame == self.frame);
        self.fade_step = (time - self.time).abs() / FADE_SECONDS;
        (self.frame, self.time) = (self.frame.wrapping_add(1), time);
    }

    /// The light on a mesh, and whether it has any: in zone 0 it is unlit.
    pub fn light(&mut self, scene: &Scene, mesh: &MeshInstance) -> (MeshLighting, bool) {
        let (look, region) = (&mesh.look, scene.bsp.region(mesh.location));
        let pick = || pick(scene, mesh, region.leaf);
        let fresh = || {
            let chosen = pick();
            let fades = chosen.iter().map(|&light| (light, 1.0)).collect();
            Picks { chosen, fades, picked_at: mesh.location, last_frame: 0 }
        };
        let picks = self.picks.entry(mesh.id).or_insert_with(fresh);
        if picks.picked_at.distance(mesh.location) > LEAP {
            *picks = fresh();
        } else if self.fade_step >= 1.0
            || self.frame.wrapping_add(mesh.id).is_multiple_of(FRAMES_BETWEEN_PICKS)
        {
            (picks.chosen, picks.picked_at) = (pick(), mesh.location);
        }
        picks.last_frame = self.frame;
        picks.fade(self.fade_step);

        let glow = match look.ambient_glow {
            PULSING_GLOW => 0.25 + 0.2 * libm::sinf(8.0 * self.time),
            glow => f32::from(glow) / 255.0,
        };
        let zone = scene.zones.get(usize::from(region.zone)).copied().unwrap_or_default();
        let mut lighting = MeshLighting {
            ambient: 2.0 * look.scale_glow * zone.ambient.to_rgb() + glow,
            unlit: (look.scale_glow / 2.0 + f32::from(look.ambient_glow) / 256.0).clamp(0.0, 1.0),
            ..MeshLighting::default()
        };
        for (slot, &(light, fade)) in lighting.lights.iter_mut().zip(&picks.fades) {
            *slot = scene.candidates.all[light].light;
            slot.colour *= fade;
        }
        (lighting, region.zone != 0)
    }
}

impl Picks {
    fn fade(&mut self, step: f32) {
        for &light in &self.chosen {
            if self.fades.iter().all(|&(known, _)| known != light) {
                self.fades.push((light, 0.0));
            }
        }
        self.fades.retain(|(light, fade)| {
            let is_chosen = self.chosen.contains(light);
            *fade = (*fade + if is_chosen { step } else { -step }).min(1.0);
            is_chosen || *fade > 0.0
        });
        self.fades.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
}

fn pick(scene: &Scene, mesh: &MeshInstance, leaf: Option<u32>) -> SmallVec<[usize; MOST_PICKS]> {
    let (model, candidates, mut chosen) = (scene.bsp.model(), &scene.candidates, SmallVec::new());
    let Some(leaf) = leaf.and_then(|leaf| model.leaves.get(leaf as usize)) else { return chosen };
    let listed =
        light_list(model, leaf.permeating_lights).filter_map(|actor| candidates.of_actor.get(&actor));
    let rank = |&index: &usize| {
        let Candidate { light, brightness, special, .. } = &candidates.all[index];
        let rank = (1.0 - light.location.distance(mesh.location) / light.radius) * brightness;
        (rank > 0.0 && *special == mesh.look.flags.contains(PolyFlags::SPECIAL_LIT)).then_some((index, rank))
    };
    let mut ranked: SmallVec<[_; 32]> = listed.chain(&candidates.dynamic).filter_map(rank).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut least = 0.0_f32;
    for (index, rank) in ranked {
        let Candidate { light, dynamic, .. } = &candidates.all[index];
        if chosen.len() == MOST_PICKS || rank < least {
            break;
        }
        if *dynamic || scene.bsp.is_line_clear(light.location, mesh.location, NodeMask::SIGHT) {
            least = least.max(rank * FAINTEST);
            chosen.push(index);
        }
    }
    chosen
}
