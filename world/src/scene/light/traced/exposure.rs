//! Keeps each part of a level as bright as its author lit it.
//!
//! A level was lit to look right with no bounce, and with the dark borders that lightmaps have. So the traced light is
//! scaled by a gain that varies slowly through space, until it comes to the same sum as the lightmaps' does.

use glam::{BVec3, IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// Light is summed in cubes of this side, in world units.
const CELL: f32 = 320.0;
/// The bounds of the gain. The lower one lets a bounce show where the lightmaps are black.
const GAINS: [f32; 2] = [0.5, 1.3];

/// The light of the lightmaps and the traced light, each summed over the surfaces in each cube.
#[derive(Default)]
pub(super) struct Exposure(FxHashMap<[i32; 3], Vec2>);

impl Exposure {
    pub(super) fn new<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut whole = Self::default();
        for (&cell, &sums) in parts.flat_map(|part| &part.0) {
            *whole.0.entry(cell).or_default() += sums;
        }
        whole
    }

    pub(super) fn add(&mut self, point: Vec3, stored_and_traced: Vec2) {
        *self.0.entry((point / CELL).round().as_ivec3().into()).or_default() += stored_and_traced;
    }

    pub(super) fn gain_at(&self, point: Vec3) -> f32 {
        let (first, share) = ((point / CELL).floor().as_ivec3(), (point / CELL).fract_gl());
        let corners = (0..8).map(|bits| BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0));
        let weighted = corners.filter_map(|is_far| {
            let sums = self.0.get(&first.wrapping_add(IVec3::from(is_far)).to_array())?;
            Some(sums * Vec3::select(is_far, share, 1.0 - share).element_product())
        });
        let [stored, traced] = weighted.sum::<Vec2>().into();
        if traced > 0.0 { (stored / traced).clamp(GAINS[0], GAINS[1]) } else { 1.0 }
    }
}
