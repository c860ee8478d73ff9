//! Physics over whole columns: turning on the spot, straight flight, and [strides](super::stride).
//!
//! Every row sees the other actors where they were before any row moved, because the grid is brought up to date only
//! at the end. So the order of the rows never shows.

use glam::Vec3;
use hecs::{Or, Without};
use wandwork_script::Obj;
use wandwork_world::{NodeMask, RegionCache};

use super::stride::Company;
use super::{projectile, rotation, stride};
use crate::actions::{self, LOOK_AHEAD};
use crate::components::{
    Collision, Dynamic, Gait, Kind, MaxSpeed, MoveRow, Physics, Region, Stages, Touching, TurnRow,
};
use crate::level::{Aabb, LevelState, QueryKind, Surroundings};
use crate::math::is_nearly_zero;

/// The box in which a flier's region is known reaches this many seconds ahead of it.
const REGION_LOOK_AHEAD_SECONDS: f32 = 8.0;

/// Runs the physics of each actor whose tick raises no event and involves no other actor, and defers the rest.
pub(crate) fn run_columns(level: &mut LevelState, delta_time: f32, deferred: &mut Vec<Obj>) {
    // An actor that flies gets a cache, which also gives it an archetype apart from those that only turn.
    for actor in turn_all(level, delta_time, deferred) {
        level.actors.set_extra(actor, RegionCache::default());
    }
    let mut moved = Vec::new();
    if fly_ghosts(level, delta_time, deferred) {
        fly_solids(level, delta_time, deferred, &mut moved);
    }
    walk_all(level, delta_time, deferred, &mut moved);
    for (actor, location) in moved {
        level.shift_in_grid(actor, location);
    }
}

/// Serves the actors that are no pawns and have never flown. Returns those that are about to.
#[inline(never)]
fn turn_all(level: &mut LevelState, delta_time: f32, deferred: &mut Vec<Obj>) -> Vec<Obj> {
    let (storage, mut new_fliers) = (&mut level.actors.storage, Vec::new());
    for mut row in storage.query::<Without<TurnRow, Or<&Gait, &RegionCache>>>() {
        if !row.dynamic.stages.contains(Stages::PHYSICS) {
            continue;
        }
        if *row.physics == Physics::PROJECTILE {
            new_fliers.push(row.dynamic.actor);
        } else if !(*row.physics == Physics::ROTATING && turn(&mut row, delta_time)) {
            row.dynamic.defer(deferred);
        }
    }
    new_fliers
}

type Flier<'a> = (TurnRow<'a>, MoveRow<'a>, &'a MaxSpeed, &'a mut RegionCache);

/// What a flier needs of the zone that it is in. The last one is kept, since the next row is often in it too.
#[derive(Clone, Copy)]
struct Air {
    number: u8,
    zone: Obj,
    drag: f32,
}

impl Air {
    #[inline(never)]
    fn of(number: u8, around: &Surroundings, delta_time: f32) -> Self {
        let zone = around.zone_actor(number);
        Self { number, zone, drag: projectile::water_drag(around, zone, delta_time) }
    }
}

/// Serves the actors that have flown, but for those that fly and are solid. Returns whether there are any of those.
#[inline(never)]
fn fly_ghosts(level: &mut LevelState, delta_time: f32, deferred: &mut Vec<Obj>) -> bool {
    let (storage, _, around) = level.split();
    let (mut air, mut has_solids) = (Air::of(0, &around, delta_time), false);
    for mut flier in storage.query::<Without<Flier, &Gait>>() {
        let stages = flier.0.dynamic.stages;
        let is_done = match *flier.0.physics {
            _ if !stages.contains(Stages::PHYSICS) => true,
            Physics::PROJECTILE if stages.contains(Stages::SOLID) => {
                has_solids = true;
                true
            }
            Physics::PROJECTILE => fly(&mut flier, &mut air, &around, delta_time, |_, _| true),
            Physics::ROTATING => turn(&mut flier.0, delta_time),
            _ => false,
        };
        if !is_done {
            flier.0.dynamic.defer(deferred);
        }
    }
    has_solids
}

#[inline(never)]
fn fly_solids(
    level: &mut LevelState,
    delta_time: f32,
    deferred: &mut Vec<Obj>,
    moved: &mut Vec<(Obj, Vec3)>,
) {
    let (storage, _, around) = level.split();
    let mut air = Air::of(0, &around, delta_time);
    for (mut flier, collision, touching) in
        storage.query::<Without<(Flier, &Collision, Option<&Touching>), &Gait>>()
    {
        let Dynamic { actor, stages, .. } = *flier.0.dynamic;
        if !(stages.contains(Stages::PHYSICS | Stages::SOLID) && *flier.0.physics == Physics::PROJECTILE) {
            continue;
        }
        let is_clear = |start, delta| is_way_clear(actor, start, delta, collision, &around);
        if touching.is_none_or(|touching| *touching == Touching::default())
            && fly(&mut flier, &mut air, &around, delta_time, is_clear)
        {
            moved.push((actor, flier.1.location.0));
        } else {
            flier.0.dynamic.defer(deferred);
        }
    }
}

#[inline(never)]
fn walk_all(level: &mut LevelState, delta_time: f32, deferred: &mut Vec<Obj>, moved: &mut Vec<(Obj, Vec3)>) {
    let (storage, patches, around) = level.split();
    let (mut pawns, touching_of) = storage.pawns();
    for mut row in &mut pawns {
        if !row.turn.dynamic.stages.contains(Stages::PHYSICS) {
            continue;
        }
        if *row.turn.physics == Physics::WALKING
            && let Some(location) =
                stride::stride(&mut row, &around, patches, &touching_of, Company::Moving, delta_time)
        {
            moved.push((row.turn.dynamic.actor, location));
        } else {
            row.turn.dynamic.defer(deferred);
        }
    }
}

/// Turns an actor that is no pawn, unless that raises an event or concerns another. Returns whether it did.
#[inline(always)]
fn turn(row: &mut TurnRow, delta_time: f32) -> bool {
    let old = row.rotation.0;
    let new = rotation::turn_actor(old, row.desired.0, row.rate, delta_time);
    let has_event = rotation::ends_rotation(new, row.desired.0, row.rate) && new != old;
    let is_quiet = !has_event && !row.dynamic.stages.contains(Stages::ENTANGLED);
    if is_quiet {
        row.rotation.0 = new;
    }
    is_quiet
}

/// Flies an actor on, or returns false and leaves it as it was. `is_clear` tests a move from a start by a delta.
#[inline(always)]
fn fly(
    (row, motion, max_speed, cache): &mut Flier,
    air: &mut Air,
    around: &Surroundings,
    delta_time: f32,
    is_clear: impl FnOnce(Vec3, Vec3) -> bool,
) -> bool {
    if air.number != motion.region.zone_number {
        std::hint::cold_path();
        *air = Air::of(motion.region.zone_number, around, delta_time);
    }
    if air.number == 0 || motion.region.zone != air.zone || row.dynamic.stages.contains(Stages::ENTANGLED) {
        return false;
    }
    let max_speed = row.dynamic.kind.contains(Kind::PROJECTILE).then_some(**max_speed);
    let velocity = projectile::projectile_velocity(
        *motion.velocity,
        *motion.acceleration,
        max_speed,
        air.drag,
        delta_time,
    );
    let (start, delta) = (motion.location.0, velocity.0 * delta_time);
    let (mut end, mut leaf) = (start, motion.region.leaf);
    if !is_nearly_zero(delta) {
        end += delta;
        let found = cache.region(&around.map.bsp, end, || velocity.0 * REGION_LOOK_AHEAD_SECONDS);
        if found.zone != air.number || !is_clear(start, delta) {
            return false;
        }
        leaf = Region::new(air.zone, found).leaf;
    }
    if row.rate.turns() {
        std::hint::cold_path();
        if !turn(row, delta_time) {
            return false;
        }
    }
    motion.old_location.location = start;
    motion.old_location.just_teleported = false;
    motion.location.0 = end;
    // These seldom change, and a column that is not written need not go back to memory.
    if motion.region.leaf != leaf {
        motion.region.leaf = leaf;
    }
    if bytemuck::bytes_of(&motion.velocity.0) != bytemuck::bytes_of(&velocity.0) {
        *motion.velocity = velocity;
    }
    true
}

/// Whether a move meets nothing of the world, and comes near no actor. An actor counts as near within a further move,
/// so that two rows that fly at each other cannot both pass.
#[inline(never)]
fn is_way_clear(actor: Obj, start: Vec3, delta: Vec3, collision: &Collision, around: &Surroundings) -> bool {
    let Some(own) = Aabb::of_upright(start, collision) else { return false };
    let sweep = actions::sweep_of_move(own, delta, LOOK_AHEAD);
    let near = actions::sweep_of_move(own.grown(Vec3::splat(delta.length())), delta, LOOK_AHEAD);
    let timing = around.queries.time_actors();
    if !around.grid.all_near(actor, near.bounds(), |_, _| false) {
        return false;
    }
    drop(timing);
    around.queries.sweeps.count();
    if !collision.collide_world {
        return true;
    }
    let _timing = around.queries.time(QueryKind::Sweep, sweep);
    around.map.bsp.trace(sweep.start, sweep.end, sweep.extent, NodeMask::MOVEMENT).is_none()
}
