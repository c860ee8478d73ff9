//! Chooses which casters throw shadows from which of their lights.

use bytemuck::{Pod, Zeroable};
use glam::{FloatExt, Vec3};
use wandwork_world::scene::{MeshLight, Scene};
use wandwork_world::{Bounds, NodeMask};

use crate::actors::Actors;

/// HP1's `LightSource` of a light whose rays are parallel, and of one that comes from no direction.
const PLANE_LIGHT: u32 = 1;
const AMBIENT_LIGHT: u32 = 2;
/// Parallel rays are taken to come from this many of the caster's radii away.
const FAR_AWAY: f32 = 30.0;
/// A shadow fades out as its light comes from the second to the first of these many radii from the caster's centre.
const NEAREST: [f32; 2] = [1.1, 1.5];
/// A shadow ends at most this many radii behind its caster's centre.
const LONGEST: f32 = 8.0;
/// A caster counts as no larger than this, in world units, so that doors do not crowd out characters.
const LARGEST_RANKED: f32 = 48.0;
const FAINTEST: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) enum CasterKind {
    /// An index into [`Actors::casters`].
    Mesh(usize),
    Mover(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Caster {
    pub kind: CasterKind,
    pub bounds: Bounds,
    pub lights: [MeshLight; 4],
}

/// One caster's shadow from one light, laid out as `shadow.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Shadow {
    origin: Vec3,
    mover: u32,
    colour: Vec3,
    end: f32,
    right: Vec3,
    near: f32,
    up: Vec3,
    far: f32,
    forward: Vec3,
    radius: f32,
    boost: f32,
    /// How much the shadow matters to the view. The shader does not read it.
    rank: f32,
    padding: [f32; 2],
}

pub(super) fn mesh_casters(actors: &Actors) -> impl Iterator<Item = Caster> {
    let each = actors.casters().iter().enumerate();
    each.map(|(number, mesh)| Caster {
        kind: CasterKind::Mesh(number),
        bounds: mesh.bounds,
        lights: mesh.lights,
    })
}

/// The `most` shadows that matter most from an eye.
pub(super) fn choose(
    scene: &Scene,
    eye: Vec3,
    casters: impl Iterator<Item = Caster>,
    most: usize,
) -> Vec<(CasterKind, Shadow)> {
    let pairs = casters.flat_map(|caster| {
        caster.lights.map(|light| Some((caster.kind, Shadow::new(&caster, &light, eye)?)))
    });
    let mut chosen: Vec<_> = pairs.flatten().collect();
    chosen.sort_by(|a, b| b.1.rank.total_cmp(&a.1.rank));
    let best_left_out = chosen.get(most).map(|(_, shadow)| shadow.rank);
    chosen.truncate(most);
    for (_, shadow) in &mut chosen {
        // A shadow fades as it nears losing its place, so that none appears or vanishes at once.
        shadow.colour *= best_left_out.map_or(1.0, |rank| (2.0 * (shadow.rank / rank - 1.0)).min(1.0));
        shadow.end_at_the_level(scene);
    }
    chosen
}

impl Shadow {
    fn new(caster: &Caster, light: &MeshLight, eye: Vec3) -> Option<Self> {
        let Bounds { min, max } = caster.bounds;
        let (centre, radius) = (min.midpoint(max), min.distance(max) / 2.0);
        let origin = if light.source == PLANE_LIGHT {
            centre - light.forward * radius * FAR_AWAY
        } else {
            light.location
        };
        let (forward, distance) = (centre - origin).normalize_and_length();
        let behind = ((light.location.distance(centre) + radius / 2.0) / light.radius).min(1.0);
        let falloff = (light.boost * (1.0 - behind * behind * (3.0 - 2.0 * behind))).min(1.0);
        let colour =
            2.0 * light.colour * f32::inverse_lerp(NEAREST[0], NEAREST[1], distance / radius).clamp(0.0, 1.0);
        let strength = colour.max_element() * falloff;
        let is_cast = light.radius > 0.0 && light.source != AMBIENT_LIGHT && strength > FAINTEST;
        // The origin of parallel rays is not the light's own place, so the shader cannot work out their falloff.
        let (reach, boost) =
            if light.source == PLANE_LIGHT { (f32::MAX, falloff) } else { (light.radius, light.boost) };
        is_cast.then(|| {
            let (right, up) = forward.any_orthonormal_pair();
            let zoom = (distance * distance - radius * radius).sqrt() / radius;
            Self {
                origin,
                mover: if let CasterKind::Mover(number) = caster.kind { number as u32 + 1 } else { 0 },
                colour,
                end: distance + LONGEST * radius,
                right: right * zoom,
                near: distance - radius,
                up: up * zoom,
                far: distance + radius,
                forward,
                radius: reach,
                boost,
                padding: [0.0; 2],
                rank: strength * radius.min(LARGEST_RANKED) / (eye.distance(centre) + LARGEST_RANKED),
            }
        })
    }

    /// Ends the shadow soon after the caster's top and middle have landed, so that it does not go on into other rooms.
    fn end_at_the_level(&mut self, scene: &Scene) {
        let (distance, radius) = (self.near.midpoint(self.far), (self.far - self.near) / 2.0);
        let centre = self.origin + self.forward * distance;
        let landings = [centre, centre + Vec3::Z * radius * 0.75].map(|point| {
            let end = self.origin + (point - self.origin) * (self.end / distance);
            let hit = scene.bsp().trace(point, end, Vec3::ZERO, NodeMask::SIGHT);
            distance.lerp(self.end, hit.map_or(1.0, |hit| hit.time))
        });
        // The shader starts to fade the shadow three fifths of the way to its end.
        self.end = self.end.min(self.far + (landings[0].max(landings[1]) - distance) / 0.6 + 1.0);
    }
}
