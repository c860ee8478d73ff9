//! Chooses places from which to look at a map, from the map's own data.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_package::portable::Float;
use wandwork_world::stored::{MAX_ZONES, Node};
use wandwork_world::{Bsp, Camera, NodeMask};

use super::{Viewer, actors_of};

/// The eye is this far above a floor, or half way to a lower ceiling. It is about a standing player's.
const EYE_HEIGHT: f32 = 64.0;
/// A polygon is a floor if its normal points up by this much, as for a walking pawn.
const FLOOR_NORMAL_Z: f32 = 0.7;
/// The half size of the box around the eye that must be free, which keeps cameras out of cracks.
const CLEARANCE: f32 = 8.0;
/// Two viewpoints in one zone are at least this far apart.
const LEAST_SPACING: f32 = 128.0;
/// A place counts as this many times as far from the others if the map's author marked it, since players go there.
const MARKED_WEIGHT: f32 = 3.0;
/// A place counts as this many times as far from the others if its zone has no viewpoint yet.
const NEW_ZONE_WEIGHT: f32 = 2.0;
/// How many places are tried for the view of a map that has no player start.
const OPENING_PLACES: usize = 64;
const LONGEST_SIGHT_LINE: f32 = 4096.0;
const QUARTER_TURN: i32 = 16_384;

/// A place in a map's open space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// The eye. Its coordinates are whole, so that they can be typed again exactly.
    pub location: Vec3,
    /// The number of the zone that holds the eye.
    pub zone: u8,
    /// The player start or other navigation point that stands there. A place over a plain floor has none.
    pub actor: Option<String>,
}

impl Viewpoint {
    /// Four level cameras, a quarter turn apart. Each is at least 90 degrees wide, so together they see all round.
    pub fn cameras(&self) -> [Camera; 4] {
        [0, 1, 2, 3].map(|quarters| Camera {
            location: self.location,
            rotation: Rotator::new(0, quarters * QUARTER_TURN, 0),
            ..Camera::default()
        })
    }
}

impl Viewer {
    /// Whether a point lies in the level's solid space, from which little or nothing is seen.
    pub fn is_solid(&self, point: Vec3) -> bool {
        self.0.level.map.bsp.is_solid(point)
    }

    /// Chooses up to `most` places that cover the map. The first is its first player start, if that is free, and each
    /// of the others is the farthest from those before it. The same map always gives the same list.
    pub fn viewpoints(&mut self, most: usize) -> Vec<Viewpoint> {
        let mut candidates: Vec<_> =
            self.candidates().into_iter().map(|place| (place, f32::INFINITY)).collect();
        let (mut chosen, mut has_viewpoint) = (Vec::<Viewpoint>::new(), [false; MAX_ZONES]);
        while chosen.len() < most {
            let is_new = |place: &Viewpoint| !has_viewpoint[usize::from(place.zone) % MAX_ZONES];
            candidates.retain(|(place, distance)| *distance >= LEAST_SPACING || is_new(place));
            let merit = |(place, distance): &(Viewpoint, f32)| {
                let marked = if place.actor.is_some() { MARKED_WEIGHT } else { 1.0 };
                distance * marked * if is_new(place) { NEW_ZONE_WEIGHT } else { 1.0 }
            };
            // Before the first choice all merits are infinite, and the earliest of equals wins.
            let Some((best, _)) = candidates.iter().rev().max_by(|a, b| merit(a).order(&merit(b))).cloned()
            else {
                break;
            };
            has_viewpoint[usize::from(best.zone) % MAX_ZONES] = true;
            for (place, distance) in &mut candidates {
                *distance = distance.at_most(place.location.distance(best.location));
            }
            chosen.push(best);
        }
        chosen
    }

    /// A camera that shows much of the map, for one that has no player start: the one with the most room ahead, at a
    /// place that some light reaches if there is any. A map with no floor and no navigation point gives `None`.
    pub fn opening_camera(&mut self) -> Option<Camera> {
        let cameras: Vec<_> = self.viewpoints(OPENING_PLACES).iter().flat_map(Viewpoint::cameras).collect();
        let level = &self.0.level;
        let merit = |camera: &Camera| {
            let is_lit =
                level.drawing.scene.iter().any(|scene| scene.lights_at(camera.location).next().is_some());
            (is_lit, room_ahead(&level.map.bsp, camera) as u32)
        };
        cameras.into_iter().rev().max_by_key(merit)
    }

    /// The free places at player starts, at other navigation points and over floors, in that order. Places in a sky
    /// are left out, unless there are no others.
    fn candidates(&mut self) -> Vec<Viewpoint> {
        let level = &mut self.0.level;
        let marks =
            ["Engine.PlayerStart", "Engine.NavigationPoint"].map(|class| actors_of(level, class)).concat();
        let bsp = &*level.map.bsp;
        let marked = marks.into_iter().map(|mark| (level.location(mark), Some(level.vm.object_name(mark))));
        let over_floors =
            bsp.model().nodes.iter().flat_map(|node| over_floor(bsp, node)).map(|eye| (eye, None));
        let free = marked.chain(over_floors).filter_map(|(eye, actor)| {
            // Adding zero turns minus zero into plain zero.
            let location = eye.round() + 0.0;
            let is_free = location.is_finite()
                && !bsp.is_solid(location)
                && !bsp.overlaps(location, Vec3::splat(CLEARANCE));
            is_free.then(|| Viewpoint { location, zone: bsp.region(location).zone, actor })
        });
        let skies: Vec<u8> =
            level.drawing.skies.iter().map(|&sky| bsp.region(level.location(sky)).zone).collect();
        let (in_skies, others): (Vec<_>, _) =
            free.partition(|place| place.actor.is_none() && skies.contains(&place.zone));
        if others.is_empty() { in_skies } else { others }
    }
}

/// The eyes over a node's polygon if it is a floor: at its middle, and half way from there to each corner.
fn over_floor(bsp: &Bsp, node: &Node) -> Vec<Vec3> {
    if node.plane.normal.z < FLOOR_NORMAL_Z {
        return Vec::new();
    }
    let model = bsp.model();
    let vertices = model.vertices.iter().skip(node.first_vertex as usize).take(node.vertex_count.into());
    let corners: Vec<Vec3> =
        vertices.filter_map(|vertex| model.points.get(vertex.point as usize).copied()).collect();
    let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
    let spots = std::iter::once(middle).chain(corners.iter().map(|corner| corner.midpoint(middle)));
    let raise = |spot: Vec3| {
        let ceiling =
            bsp.trace(spot + Vec3::Z, spot + Vec3::Z * 2.0 * EYE_HEIGHT, Vec3::ZERO, NodeMask::SIGHT);
        spot + Vec3::Z * EYE_HEIGHT * ceiling.map_or(1.0, |ceiling| ceiling.time)
    };
    spots.filter(|spot| spot.is_finite()).map(raise).collect()
}

/// The sum of the lengths of five sight lines that fan across a camera's view.
fn room_ahead(bsp: &Bsp, camera: &Camera) -> f32 {
    let length = |step: i32| {
        let direction = (camera.rotation + Rotator::new(0, step * QUARTER_TURN / 5, 0)).forward();
        let end = camera.location + direction * LONGEST_SIGHT_LINE;
        bsp.trace(camera.location, end, Vec3::ZERO, NodeMask::SIGHT).map_or(1.0, |wall| wall.time)
            * LONGEST_SIGHT_LINE
    };
    (-2..=2).map(length).sum()
}
