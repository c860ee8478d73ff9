//! Chooses what one view draws.

use std::ops::Range;

use glam::{Affine3A, BVec3, Vec3};
use wandwork_package::portable::Float;

use super::batches::Batch;
use super::openings::VisibleOpening;
use super::visibility::{Frustum, ScreenWindow};
use super::{DrawState, Scene};
use crate::collision::Placement;
use crate::frame::View;
use crate::geometry::Bounds;

/// Whether to leave out what a view cannot see. The picture is the same either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Culling {
    /// Cull by zone, portal and frustum.
    #[default]
    On,
    /// Draw everything.
    Off,
}

/// The triangles of one draw call.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// How the triangles are drawn.
    pub state: DrawState,
    /// The mover whose placement the triangles take, or `None` for the level's own.
    pub mover: Option<u32>,
    /// The triangles' range of the index buffer.
    pub indices: Range<u32>,
}

/// What one view draws, in order. Keep the list from frame to frame to reuse its memory.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DrawList {
    /// The opaque and masked draws, with ranges of [`Scene::indices`].
    pub solid: Vec<Draw>,
    /// The blended draws from back to front, with ranges of `blended_indices`.
    pub blended: Vec<Draw>,
    /// The indices of the blended triangles. Their order changes with the eye, so they are gathered for each view.
    pub blended_indices: Vec<u32>,
    /// The set and layer of each texture in sight that has an [`Animator`](super::Animator).
    pub animated_textures: Vec<(u32, u32)>,
    /// The frustum through which each zone is seen. The list is empty if culling is off.
    zones: Vec<Option<Frustum>>,
    /// For each mover, whether any of it may be seen.
    movers: Vec<bool>,
    /// The openings in sight. They are culled even when culling is off, since only a few can get a view.
    pub(super) openings: Vec<VisibleOpening>,
}

impl DrawList {
    /// Whether the view may see something within `bounds` that faces one of these zones.
    pub(super) fn sees_in(&self, zones: u64, bounds: Bounds) -> bool {
        let others = |&zones: &u64| Some(zones & (zones - 1)).filter(|&rest| rest != 0);
        let mut each = std::iter::successors(Some(zones), others).map(u64::trailing_zeros);
        self.zones.is_empty()
            || each.any(|zone| self.zones[zone as usize].is_some_and(|seen| seen.may_see(bounds)))
    }

    pub(super) fn sees_mover(&self, mover: u32) -> bool {
        self.movers.get(mover as usize) == Some(&true)
    }

    fn note(&mut self, batch: &Batch) {
        if let Some(mover) = batch.mover {
            self.movers[mover as usize] = true;
        }
        if let Some(layer) = batch.animated_layer.map(|layer| (batch.state.texture_set, layer))
            && !self.animated_textures.contains(&layer)
        {
            self.animated_textures.push(layer);
        }
    }

    fn add_opening(&mut self, seen: VisibleOpening) {
        match self.openings.iter_mut().find(|known| known.opening == seen.opening) {
            Some(known) => {
                known.window = known.window.union(seen.window);
                known.zones |= seen.zones;
            }
            None => self.openings.push(seen),
        }
    }
}

impl Scene {
    /// Whether the view that filled `list` may see an actor that lies within `bounds`.
    pub fn may_see(&self, list: &DrawList, bounds: Bounds) -> bool {
        let is_seen_in = |zone: u8| list.zones[usize::from(zone)].is_some_and(|seen| seen.may_see(bounds));
        let corner = |bits: u8| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), bounds.min, bounds.max)
        };
        let is_seen_at = |probe| is_seen_in(self.bsp.region(probe).zone);
        // Zone 0's window is the whole view's, so testing it first is a quick way to reject.
        list.zones.is_empty()
            || is_seen_in(0)
                && (is_seen_at(bounds.min.midpoint(bounds.max)) || (0..8).map(corner).any(is_seen_at))
    }

    /// Replaces `list` with what `view` must draw, given the frame's `movers`.
    pub fn select(&self, view: &View, movers: &[Option<Placement>], culling: Culling, list: &mut DrawList) {
        let (geometry, to_screen) = (&self.geometry, view.to_screen());
        let start = if view.zones == 0 { 1 << self.bsp.region(view.eye()).zone } else { view.zones };
        let windows = geometry.portals.windows(view, start);
        let zones = windows.map(|window| window.map(|window| window.frustum(to_screen)));
        // A mover can reach into any zone, so only the screen culls it, in its brush's space.
        let place = |placement: Placement| {
            let to_world = placement.to_world();
            (to_world, view.window.frustum(to_screen * to_world))
        };
        let movers: Vec<_> = movers.iter().map(|placement| placement.map(place)).collect();
        let mover = |index: u32| movers.get(index as usize).and_then(Option::as_ref);
        let is_seen = |batch: &&Batch| match batch.mover {
            Some(index) => {
                mover(index).is_some_and(|(_, seen)| culling == Culling::Off || seen.may_see(batch.bounds))
            }
            None => {
                culling == Culling::Off
                    || zones[usize::from(batch.zone)].is_some_and(|seen| seen.may_see(batch.bounds))
                        && view.clip.is_none_or(|clip| batch.bounds.reaches_before(clip))
            }
        };

        list.zones.clear();
        if culling == Culling::On {
            list.zones.extend(zones);
        }

        list.movers.clear();
        list.movers.resize(movers.len(), false);
        list.animated_textures.clear();
        list.openings.clear();
        list.solid.clear();
        for batch in geometry.solid.iter().filter(is_seen) {
            append(&mut list.solid, batch, batch.indices.clone());
            list.note(batch);
            if let Some(opening) = batch.state.opening {
                let (to_world, zone) = batch
                    .mover
                    .and_then(mover)
                    .map_or((Affine3A::IDENTITY, batch.zone), |placed| (placed.0, 0));
                let window = windows[usize::from(zone)]
                    .and_then(|window| self.window_of(batch, view, to_world)?.intersection(window));
                if let Some(window) = window {
                    list.add_opening(VisibleOpening { opening, window, zones: 1 << zone });
                }
            }
        }

        list.blended.clear();
        list.blended_indices.clear();
        let mut add_blended = |batch: &Batch| {
            if is_seen(&batch) {
                let start = list.blended_indices.len() as u32;
                list.blended_indices
                    .extend(&geometry.indices[batch.indices.start as usize..batch.indices.end as usize]);
                append(&mut list.blended, batch, start..list.blended_indices.len() as u32);
                list.note(batch);
            }
        };
        geometry.order.back_to_front(view.eye(), |polygon| add_blended(&geometry.blended[polygon]));
        // Movers have no place in the BSP, so their blended polygons follow the level's, sorted by distance.
        let distance = |to_world: &Affine3A, Bounds { min, max }| {
            to_world.transform_point3(min.midpoint(max)).distance(view.eye())
        };
        let of_movers = geometry
            .blended
            .iter()
            .filter_map(|batch| Some((distance(&mover(batch.mover?)?.0, batch.bounds), batch)));
        let mut of_movers: Vec<_> = of_movers.collect();
        of_movers.sort_by(|a, b| b.0.order(&a.0));
        for (_, batch) in of_movers {
            add_blended(batch);
        }
    }

    /// The smallest window that holds those of a batch's triangles that face a view.
    fn window_of(&self, batch: &Batch, view: &View, to_world: Affine3A) -> Option<ScreenWindow> {
        let (geometry, to_screen) = (&self.geometry, view.to_screen());
        let triangles =
            geometry.indices[batch.indices.start as usize..batch.indices.end as usize].as_chunks::<3>().0;
        let window = |triangle: &[u32; 3]| {
            let [a, b, c] =
                triangle.map(|index| to_world.transform_point3(geometry.vertices[index as usize].position));
            let is_beyond_clip =
                view.clip.is_none_or(|clip| [a, b, c].iter().any(|&corner| clip.distance(corner) > 0.0));
            (is_beyond_clip && (b - a).cross(c - a).dot(view.eye() - a) > 0.0)
                .then(|| ScreenWindow::around(&[a, b, c], to_screen))?
        };
        triangles.iter().filter_map(window).reduce(ScreenWindow::union)
    }
}

fn append(draws: &mut Vec<Draw>, batch: &Batch, indices: Range<u32>) {
    match draws.last_mut() {
        Some(last)
            if (last.state, last.mover, last.indices.end) == (batch.state, batch.mover, indices.start) =>
        {
            last.indices.end = indices.end;
        }
        _ => draws.push(Draw { state: batch.state, mover: batch.mover, indices }),
    }
}
