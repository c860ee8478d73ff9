//! Chooses the few lights that fall on each mesh, and fades them in and out.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wandwork_package::portable::Float;

use super::leaf_lights;
use super::live::{ActiveLight, Lighting};
use crate::scene::Scene;
use crate::stored::PolyFlags;
use crate::{MeshInstance, NodeMask};

const MOST_PICKS: usize = 3;
/// A light that ranks below this share of the strongest chosen light is left out.
const FAINTEST: f32 = 1.0 / 8.0;
const FADE_SECONDS: f32 = 1.0 / 3.0;
const FRAMES_BETWEEN_PICKS: u32 = 16;
/// A mesh that has moved this far since its lights were chosen takes new ones at once, with no fade.
const JUMP_DISTANCE: f32 = 256.0;
const PULSING_GLOW: u8 = 255;

/// One light on a mesh, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct MeshLight {
    /// The position in the world.
    pub location: Vec3,
    /// How far the light reaches, in world units.
    pub radius: f32,
    /// The colour, times the light's fade. It is negative for a dark light.
    pub colour: Vec3,
    /// The factor on the light's falloff, from HP1's `LightRadiusInner`.
    pub boost: f32,
    /// The direction in which a plane light shines.
    pub forward: Vec3,
    /// HP1's `LightSource`: 0 point, 1 plane, 2 ambient.
    pub source: u32,
}

/// All the light on one mesh, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct MeshLighting {
    /// The ambient light, from the mesh's zone and its `AmbientGlow`.
    pub ambient: Vec3,
    /// The grey that multiplies the mesh's unlit faces.
    pub unlit: f32,
    /// Up to three chosen lights, and one that is fading out. An unused entry has a radius of 0.
    pub lights: [MeshLight; MOST_PICKS + 1],
}

type Keys = SmallVec<[u32; MOST_PICKS]>;

/// What lights are chosen for.
#[derive(Clone, Copy)]
struct Receiver {
    id: u32,
    location: Vec3,
    special: bool,
    zone: u8,
}

/// The lights of one mesh, and how far each has faded in.
struct ChosenLights {
    /// The strongest lights of the mesh's leaf that had a clear line to it at the last trace.
    in_line: Keys,
    fades: SmallVec<[(u32, f32); 2 * MOST_PICKS]>,
    traced_at: Vec3,
    last_frame: u32,
}

/// Remembers the lights of the meshes in one view of one scene, from frame to frame.
#[derive(Default)]
pub struct MeshLights {
    picks: FxHashMap<u32, ChosenLights>,
    frame: u32,
    time: f32,
    fade_step: f32,
}

impl MeshLights {
    /// Starts a frame at this level time. Meshes that were not lit in the last frame are forgotten.
    pub fn begin(&mut self, time: f32) {
        self.picks.retain(|_, picks| picks.last_frame == self.frame);
        self.fade_step = (time - self.time).abs() / FADE_SECONDS;
        self.frame = self.frame.wrapping_add(1);
        self.time = time;
    }

    /// Returns the light on a mesh, and the mesh's zone. A mesh in zone 0 is drawn unlit.
    pub fn light(&mut self, scene: &Scene, lights: &Lighting, mesh: &MeshInstance) -> (MeshLighting, u8) {
        let (look, zone) = (&mesh.look, scene.bsp.region(mesh.location).zone);
        let glow = match look.ambient_glow {
            PULSING_GLOW => 0.25 + 0.2 * libm::sinf(8.0 * self.time),
            glow => f32::from(glow) / 255.0,
        };
        let special = look.flags.contains(PolyFlags::SPECIAL_LIT);
        let lighting = MeshLighting {
            ambient: 2.0 * look.scale_glow * lights.ambient(scene, zone) + glow,
            unlit: (look.scale_glow / 2.0 + f32::from(look.ambient_glow) / 256.0).clamp(0.0, 1.0),
            lights: self.choose(
                scene,
                lights,
                Receiver { id: mesh.id, location: mesh.location, special, zone },
            ),
        };
        (lighting, zone)
    }

    /// Returns the lights on something else, such as a mover, that is known by `id` from frame to frame.
    pub fn lights_at(
        &mut self,
        scene: &Scene,
        lights: &Lighting,
        id: u32,
        location: Vec3,
    ) -> [MeshLight; MOST_PICKS + 1] {
        self.choose(
            scene,
            lights,
            Receiver { id, location, special: false, zone: scene.bsp.region(location).zone },
        )
    }

    #[inline]
    fn choose(&mut self, scene: &Scene, lights: &Lighting, mesh: Receiver) -> [MeshLight; MOST_PICKS + 1] {
        let unseen = || ChosenLights {
            in_line: Keys::new(),
            fades: SmallVec::new(),
            traced_at: Vec3::INFINITY,
            last_frame: 0,
        };
        let picks = self.picks.entry(mesh.id).or_insert_with(unseen);
        let step = if picks.traced_at.distance(mesh.location) > JUMP_DISTANCE { 1.0 } else { self.fade_step };
        if step >= 1.0 || self.frame.wrapping_add(mesh.id).is_multiple_of(FRAMES_BETWEEN_PICKS) {
            picks.in_line = in_line(scene, lights, mesh);
            picks.traced_at = mesh.location;
        }
        picks.last_frame = self.frame;
        let chosen = if mesh.zone == 0 {
            Keys::new()
        } else if lights.dynamic.is_empty() {
            Keys::from_slice(&picks.in_line)
        } else {
            let listed = picks.in_line.iter().filter_map(|&key| lights.find(key));
            best(listed.chain(&lights.dynamic), mesh, |_| true)
        };
        picks.fade(&chosen, step);

        let mut slots = [MeshLight::default(); MOST_PICKS + 1];
        let faded = picks.fades.iter().filter_map(|&(key, fade)| Some((lights.find(key)?.mesh, fade)));
        for (slot, (light, fade)) in slots.iter_mut().zip(faded) {
            *slot = MeshLight { colour: light.colour * fade, ..light };
        }
        slots
    }
}

impl ChosenLights {
    fn fade(&mut self, chosen: &Keys, step: f32) {
        let is_settled = |(light, fade): &(u32, f32)| *fade == 1.0 && chosen.contains(light);
        if self.fades.len() == chosen.len() && self.fades.iter().all(is_settled) {
            return;
        }
        for &light in chosen {
            if self.fades.iter().all(|&(known, _)| known != light) {
                self.fades.push((light, 0.0));
            }
        }
        self.fades.retain(|(light, fade)| {
            let is_chosen = chosen.contains(light);
            *fade = (*fade + if is_chosen { step } else { -step }).at_most(1.0);
            is_chosen || *fade > 0.0
        });
        self.fades.sort_by(|a, b| b.1.order(&a.1));
    }
}

fn in_line(scene: &Scene, lights: &Lighting, mesh: Receiver) -> Keys {
    let listed = leaf_lights(&scene.bsp, mesh.location)
        .filter_map(|actor| lights.listed.get(*lights.number_of_actor.get(&actor)?));
    best(listed.filter(|light| !light.dynamic), mesh, |light| {
        scene.bsp.is_line_clear(light.mesh.location, mesh.location, NodeMask::SIGHT)
    })
}

fn best<'a>(
    lights: impl Iterator<Item = &'a ActiveLight>,
    mesh: Receiver,
    reaches: impl Fn(&ActiveLight) -> bool,
) -> Keys {
    let rank = |light: &'a ActiveLight| {
        let nearness = 1.0 - light.mesh.location.distance(mesh.location) / light.mesh.radius;
        let matches = light.special == mesh.special;
        (matches && nearness * light.brightness > 0.0).then_some((light, nearness * light.brightness))
    };
    let mut ranked: SmallVec<[_; 32]> = lights.filter_map(rank).collect();
    ranked.sort_by(|a, b| b.1.order(&a.1));
    let (mut chosen, mut least) = (Keys::new(), 0.0_f32);
    for (light, rank) in ranked {
        if chosen.len() == MOST_PICKS || rank < least {
            break;
        }
        if reaches(light) {
            least = least.at_least(rank * FAINTEST);
            chosen.push(light.key);
        }
    }
    chosen
}
