//! Each walker's own small part of the level's BSP. It saves time, and changes no answer.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::{Bounds, Patch};

use crate::engine::Engine;
use crate::variables::pawn;

/// A patch is cut to last a walker this many seconds, or this far.
const LASTS: (f32, f32) = (0.5, 96.0);

#[derive(Default)]
pub(crate) struct Patches {
    /// By handle. One that a dead actor left is as true as any.
    of_actors: Vec<Option<Box<Patch>>>,
    current: usize,
    none: Patch,
}

impl Patches {
    /// That of the last actor to walk.
    #[inline]
    pub(crate) fn current(&self) -> &Patch {
        self.of_actors.get(self.current).and_then(Option::as_deref).unwrap_or(&self.none)
    }
}

impl Engine {
    /// Makes ready for the queries of a step: the move, the probes for floor and ledge, and a `climb` if there is one.
    pub(crate) fn focus_on_walker(&mut self, walker: Obj, velocity: Vec3, step: f32, climb: f32) {
        let (own, rise) = (self.probe_box(walker), self.read(walker, pawn::MAX_STEP_HEIGHT));
        let (way, eyes) = ((velocity * step).abs(), self.read(walker, pawn::EYE_HEIGHT));
        // The probe for a ledge starts ahead, and goes deeper by as much.
        let lead = velocity.normalize_or_zero() * 0.5 * own.extent.x;
        let (size, depth) = (1.1 * own.extent + (way + 3.0).with_z(3.0), rise + 0.5 * own.extent.x);
        let around = |min: Vec3, max: Vec3| Bounds { min: own.centre + min, max: own.centre + max };
        let sweeps = around(lead.min(Vec3::ZERO).with_z(-depth) - size, lead.max(Vec3::ZERO).with_z(climb) + size);
        let points = around((-way).with_z(-own.extent.z), way.with_z(eyes.max(0.0) + climb));
        self.grid.focus(walker, sweeps.into());
        let patches = &mut self.patches;
        patches.current = walker.index();
        if patches.of_actors.len() <= patches.current {
            patches.of_actors.resize(patches.current + 1, None);
        }
        let ahead = (velocity * LASTS.0).clamp(Vec3::splat(-LASTS.1), Vec3::splat(LASTS.1));
        let patch = patches.of_actors[patches.current].get_or_insert_default();
        patch.cover_each(&self.map.bsp, sweeps, points, ahead);
    }
}
