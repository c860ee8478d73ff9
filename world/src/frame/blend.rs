//! Interpolates between the frames of two ticks.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use wandwork_package::Rotator;
use wandwork_package::portable::Float;

use super::{Camera, Canvas, CanvasItem, Frame, MeshInstance};

/// Whatever moves more than this many units in one tick counts as teleported, and is not interpolated. The distance
/// is our choice.
pub const TELEPORT_DISTANCE: f32 = 128.0;
/// A camera that turns this far in one tick counts as cut. A full turn is 65,536.
const CUT_ANGLE: u32 = 8192;
/// If the cosine by which a mesh's axis turns in one tick is below this, its rotation was set and is not
/// interpolated.
const CUT_COSINE: f32 = 0.5;

impl Frame {
    /// Returns the frame that lies `alpha` of the way from `previous` to `next`.
    ///
    /// Whatever was cut or teleported, and all of a new scene, is shown as in `next`.
    pub fn blend(previous: &Self, next: &Self, alpha: f32) -> Self {
        let scenes = [previous, next].map(|frame| frame.scene.as_ref().map(Arc::as_ptr));
        if scenes[0] != scenes[1] || alpha.is_nan() || alpha >= 1.0 {
            return next.clone();
        }
        let alpha = alpha.at_least(0.0);
        let mut frame = next.clone();
        frame.camera = Camera::blend(&previous.camera, &next.camera, alpha);
        frame.time = lerp(previous.time, next.time, alpha);
        frame.real_time = previous.real_time + (next.real_time - previous.real_time) * f64::from(alpha);
        frame.flash.scale = lerp(previous.flash.scale, next.flash.scale, alpha);
        frame.flash.fog = previous.flash.fog.lerp(next.flash.fog, alpha);
        for (sky, before) in frame.skies.iter_mut().zip(&previous.skies) {
            blend_placement(
                (before.location, before.rotation),
                (&mut sky.location, &mut sky.rotation),
                alpha,
            );
        }
        for (mover, before) in frame.movers.iter_mut().zip(&previous.movers) {
            if let (Some(mover), Some(before)) = (mover, before) {
                blend_placement(
                    (before.location, before.rotation),
                    (&mut mover.location, &mut mover.rotation),
                    alpha,
                );
            }
        }
        frame.blend_actors(previous, alpha);
        frame.canvas.blend_from(&previous.canvas, alpha);
        frame
    }

    fn blend_actors(&mut self, previous: &Self, alpha: f32) {
        blend_by_id(
            &mut self.meshes,
            &previous.meshes,
            |mesh| mesh.id,
            |mesh, before| mesh.blend_from(before, alpha),
        );
        blend_by_id(
            &mut self.lights,
            &previous.lights,
            |light| light.id,
            |light, before| _ = blend_location(before.location, &mut light.location, alpha),
        );
        blend_by_id(
            &mut self.coronas,
            &previous.coronas,
            |corona| corona.id,
            |corona, before| {
                blend_location(before.location, &mut corona.location, alpha);
                corona.colour = before.colour.lerp(corona.colour, alpha);
            },
        );
        blend_by_id(
            &mut self.sprites,
            &previous.sprites,
            |sprite| sprite.id,
            |sprite, before| {
                if blend_location(before.location, &mut sprite.location, alpha) {
                    sprite.draw_scale = lerp(before.draw_scale, sprite.draw_scale, alpha);
                }
            },
        );
        blend_by_id(
            &mut self.decals,
            &previous.decals,
            |decal| decal.id,
            |decal, before| {
                // A decal must stay in its present plane, even if it has just moved there from another.
                let start =
                    before.location - (before.location - decal.location).dot(decal.normal) * decal.normal;
                blend_location(start, &mut decal.location, alpha);
            },
        );
    }
}

impl Camera {
    /// Whether no cut lies between this camera and `next`.
    fn is_continuous_with(&self, next: &Self) -> bool {
        let turn = turn_between(self.rotation, next.rotation);
        self.shot == next.shot && turn.to_array().iter().all(|angle| angle.unsigned_abs() < CUT_ANGLE)
    }

    fn blend(previous: &Self, next: &Self, alpha: f32) -> Self {
        let mut camera = *next;
        if previous.is_continuous_with(next) {
            let before = (previous.location, previous.rotation);
            blend_placement(before, (&mut camera.location, &mut camera.rotation), alpha);
            camera.fov = lerp(previous.fov, next.fov, alpha);
        }
        camera
    }
}

impl Canvas {
    fn blend_from(&mut self, previous: &Self, alpha: f32) {
        let earlier = |id| {
            let layers = [&previous.under_world, &previous.under_flash, &previous.over_flash];
            layers.into_iter().flatten().find_map(|item| match item {
                CanvasItem::Mesh(before) if before.mesh.id == id => Some(before),
                _ => None,
            })
        };
        for item in [&mut self.under_world, &mut self.under_flash, &mut self.over_flash].into_iter().flatten()
        {
            if let CanvasItem::Mesh(item) = item
                && let Some(before) = earlier(item.mesh.id)
                && before.camera.is_continuous_with(&item.camera)
            {
                item.camera = Camera::blend(&before.camera, &item.camera, alpha);
                item.mesh.blend_from(&before.mesh, alpha);
            }
        }
    }
}

impl MeshInstance {
    fn blend_from(&mut self, before: &Self, alpha: f32) {
        if !Arc::ptr_eq(&self.mesh, &before.mesh)
            || !blend_location(before.location, &mut self.location, alpha)
        {
            return;
        }
        let (from, to) = (before.to_world.matrix3, self.to_world.matrix3);
        let is_turned =
            |axis| from.col(axis).normalize_or_zero().dot(to.col(axis).normalize_or_zero()) > CUT_COSINE;
        if before.to_world != self.to_world {
            self.to_world = lerp_affine(&before.to_world, &self.to_world, alpha);
            if !(0..3).all(is_turned) {
                self.to_world.matrix3 = to;
            }
        }
        self.pose.blend_from(&before.pose, alpha);
    }
}

/// Moves `location` to `alpha` of the way from `before`. Returns false, and leaves it alone, if it was teleported.
#[inline(always)]
fn blend_location(before: Vec3, location: &mut Vec3, alpha: f32) -> bool {
    let is_near = before.distance_squared(*location) <= TELEPORT_DISTANCE * TELEPORT_DISTANCE;
    if is_near {
        *location = before + (*location - before) * alpha;
    }
    is_near
}

/// Calls `blend` with each item and the earlier item of the same id, where there is one.
fn blend_by_id<T>(items: &mut [T], earlier: &[T], id: fn(&T) -> u32, mut blend: impl FnMut(&mut T, &T)) {
    let mut earlier = IdLookup::new(earlier, id);
    for item in items {
        if let Some(before) = earlier.find(id(item)) {
            blend(item, before);
        }
    }
}

/// Finds items by their ids. Ids are nearly always asked for in the items' order, so the hash table is built only
/// on a miss.
struct IdLookup<'a, T> {
    items: &'a [T],
    id: fn(&T) -> u32,
    next: usize,
    places: Option<FxHashMap<u32, usize>>,
}

impl<'a, T> IdLookup<'a, T> {
    fn new(items: &'a [T], id: fn(&T) -> u32) -> Self {
        Self { items, id, next: 0, places: None }
    }

    #[inline]
    fn find(&mut self, id: u32) -> Option<&'a T> {
        if self.items.get(self.next).map(self.id) != Some(id) {
            self.next = *self
                .places
                .get_or_insert_with(|| self.items.iter().map(self.id).zip(0..).collect())
                .get(&id)?;
        }
        self.next += 1;
        self.items.get(self.next - 1)
    }
}

fn lerp(from: f32, to: f32, alpha: f32) -> f32 {
    from + (to - from) * alpha
}

/// Interpolates two transforms entry by entry, which is close enough to a rotation for the small steps between two
/// ticks.
fn lerp_affine(from: &Affine3A, to: &Affine3A, alpha: f32) -> Affine3A {
    Affine3A {
        matrix3: from.matrix3 + (to.matrix3 - from.matrix3) * alpha,
        translation: from.translation + (to.translation - from.translation) * alpha,
    }
}

/// The difference in pitch, yaw and roll, each taken the short way round.
fn turn_between(from: Rotator, to: Rotator) -> Rotator {
    (to - from).normalized()
}

/// Moves a location and a rotation to `alpha` of the way from `before`, unless they were teleported.
fn blend_placement(before: (Vec3, Rotator), (location, rotation): (&mut Vec3, &mut Rotator), alpha: f32) {
    if before.0.distance(*location) > TELEPORT_DISTANCE {
        return;
    }
    *location = before.0.lerp(*location, alpha);
    let still_to_turn =
        turn_between(before.1, *rotation).map(|turn| (turn as f32 * (1.0 - alpha)).round() as i32);
    *rotation = *rotation - still_to_turn;
}
