//! Finds a level's windows, and the shafts of light that fall through them.
//!
//! A map does not mark its windows. One is taken to be an upright, unlit surface or a view of the sky, of a window's
//! size, that faces a room with a roof.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::CLEAR;
use super::indirect::Surroundings;
use super::polygons::{Albedos, Polygon, touching};
use super::sources::{Role, Source};
use crate::scene::openings::Opening;
use crate::scene::{Blend, Scene};

/// The least and the greatest width and height of a window, in world units.
const SIZES: [Vec2; 2] = [Vec2::new(32.0, 64.0), Vec2::splat(640.0)];
/// What is much wider than it is high is more often a sign or a strip light.
const WIDEST: f32 = 1.5;
/// A shaft is this many times its window's height long, unless it meets something.
const LENGTH: f32 = 4.0;
/// With no light behind a window, its shaft drops by this much for each unit that it enters the room.
const USUAL_DROP: f32 = 0.75;
/// Glass whose brightest channel is below this does not shine.
const DARKEST_GLASS: f32 = 0.2;

/// A shaft of light from a window.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shaft {
    /// Takes X and Y from -1 to 1 across the window, and Z from 0 to 1 along the shaft, to the world.
    pub to_world: Affine3A,
    /// The colour of its light, in `0..=1`.
    pub colour: Vec3,
}

pub(super) fn shafts(
    scene: &Scene,
    sources: &[Source],
    albedos: &Albedos,
    around: &Surroundings,
) -> Vec<Shaft> {
    let mut panes = BTreeMap::<_, Vec<Polygon>>::new();
    for batch in scene.geometry.solid.iter().chain(&scene.geometry.blended) {
        let opening = batch.state.opening.map(|opening| scene.geometry.openings[opening as usize]);
        let is_sky = matches!(opening, Some(Opening::Sky(_)));
        let may_be_glass =
            opening.is_none() && batch.animated_layer.is_none() && batch.state.blend != Blend::Modulated;
        if batch.mover.is_some() || !(is_sky || may_be_glass) {
            continue;
        }
        let polygons = Polygon::all_in(scene, batch, albedos);
        for polygon in polygons.filter(|polygon| (is_sky || polygon.is_unlit) && polygon.normal.z.abs() < 0.5)
        {
            let plane = (polygon.normal * 64.0)
                .extend(polygon.normal.dot(polygon.corners[0]) / 4.0)
                .round()
                .as_ivec4();
            panes.entry((is_sky, polygon.material, plane.to_array())).or_default().push(polygon);
        }
    }
    let windows =
        panes.into_iter().flat_map(|((is_sky, ..), all)| touching(all).map(move |window| (is_sky, window)));
    windows.filter_map(|(is_sky, window)| shaft(&window, is_sky, sources, around)).collect()
}

fn shaft(window: &[Polygon], is_sky: bool, sources: &[Source], around: &Surroundings) -> Option<Shaft> {
    let Polygon { normal, albedo, .. } = window[0];
    let across = Vec3::Z.cross(normal).normalize();
    let axes = Mat3::from_cols(across, normal.cross(across), normal);
    let corners = window.iter().flat_map(|polygon| &polygon.corners).map(|&corner| axes.transpose() * corner);
    let bounds = crate::Bounds::around(corners)?;
    let (size, centre) = ((bounds.max - bounds.min).truncate(), axes * bounds.min.midpoint(bounds.max));
    // A point beside the middle is tried too, since many windows have a bar there.
    let start = [centre, centre + axes * (size / 4.0).extend(0.0)].map(|point| point + normal * 2.0);
    let start =
        start.into_iter().find(|&point| around.bsp.is_line_clear(point, point + normal * 96.0, CLEAR))?;
    let fits = size.cmpge(SIZES[0]).all() && size.cmple(SIZES[1]).all() && size.x <= WIDEST * size.y;
    if !fits || !around.is_closed(start + normal * 96.0, Vec3::Z) {
        return None;
    }

    let behind = sources.iter().filter(|source| source.role != Role::Switched).filter_map(|source| {
        let shape = source.shape?;
        let direction = (centre - shape.location).normalize_or_zero();
        let colour = source.colour * shape.intensity_at(centre, -direction);
        let is_outside =
            direction.dot(normal) > 0.3 && direction.z < 0.0 && centre.distance(shape.location) > size.y;
        (is_outside && around.bsp.is_line_clear(shape.location, start, CLEAR)).then_some((direction, colour))
    });
    let strongest = behind.max_by(|a, b| a.1.max_element().total_cmp(&b.1.max_element()));
    let usual = (normal - Vec3::Z * USUAL_DROP).normalize();
    let (direction, colour) = match strongest.filter(|(_, colour)| colour.max_element() > DARKEST_GLASS) {
        Some((direction, colour)) => {
            (direction, colour.midpoint(colour * albedo / albedo.max_element().max(0.01)))
        }
        // How bright the sky is shows in how the author lit the room beside it.
        None if is_sky => (usual, around.bounce_at(start + normal * 32.0) * 4.0),
        None if albedo.max_element() > DARKEST_GLASS => {
            (usual, albedo.midpoint(albedo / albedo.max_element()))
        }
        None => return None,
    };
    let longest = LENGTH * size.y;
    let from = start + direction * 32.0;
    let hit = around.bsp.trace(from, from + direction * longest, Vec3::ZERO, CLEAR);
    // The shaft's upper edge goes on past where its middle lands.
    let length = hit.map_or(longest, |hit| (hit.time * longest + size.y).min(longest));
    let shape = Mat3::from_cols(axes.x_axis * size.x / 2.0, axes.y_axis * size.y / 2.0, direction * length);
    Some(Shaft {
        to_world: Affine3A::from_mat3_translation(shape, centre),
        colour: colour / colour.max_element().max(1.0),
    })
}
