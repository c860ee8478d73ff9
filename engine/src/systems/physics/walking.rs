//! Walking: moving along the floor, stepping up, and keeping to the floor.

use glam::Vec3;
use wandwork_script::Obj;

use super::ledges::{self, Brink};
use super::velocity::{self, Friction, MoveLimits};
use super::{TimeLeft, continues, is_outside_world, mounting, walls};
use crate::actions::{self, slide};
use crate::components::{Base, Kind, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{actor, decoration, pawn, zone};
use crate::level::{Hit, Layers, LevelState, Sweep, events};
use crate::math::{flat, is_negligible, unit};

/// A floor probe that finds the floor within this band leaves the walker alone.
const FLOOR_BAND: std::ops::RangeInclusive<f32> = 1.9..=2.4;
/// The gap that a walker who is too low is lifted to.
const FLOOR_GAP: f32 = 2.1;
const LONGEST_SLICE: f32 = 0.05;
/// A pawn that is no player takes a long step whole if it goes no further than this.
const SHORT_WAY: f32 = 20.0;
/// The share of its speed and acceleration that a player has with `bIsWalking`.
const STROLL: f32 = 0.3;
const MOST_STEPS_UP: u32 = 4;

pub(super) fn phys_walking(engine: &mut Engine, walker: Obj, mut time: TimeLeft) -> Option<()> {
    if is_outside_world(&engine.level, walker) {
        engine.call_event(walker, events::FELL_OUT_OF_WORLD, ());
        return None;
    }
    velocity::set_old_location(&mut engine.level, walker);
    let (zone, delta_time, is_player) =
        (engine.level.zone(walker), time.seconds, engine.level.is_player(walker));
    let pace = if is_player && engine.level.read(walker, pawn::IS_WALKING) { STROLL } else { 1.0 };
    let limits = MoveLimits {
        top_speed: pace * engine.level.read(walker, pawn::GROUND_SPEED),
        top_acceleration: pace * engine.level.read(walker, pawn::ACCEL_RATE),
        friction: Friction::Ground(engine.level.read(zone, zone::GROUND_FRICTION)),
    };
    let velocity = flat(
        velocity::calc_velocity(&mut engine.level, walker, limits, Vec3::new(1.0, 1.0, 0.0), delta_time)
            + velocity::zone_drift(&engine.level, walker, zone, delta_time),
    );
    engine.level.focus_on_walker(walker, velocity, delta_time, 0.0);
    let longest =
        if is_player || velocity.length() * delta_time > SHORT_WAY { LONGEST_SLICE } else { f32::MAX };
    let mut brink = Brink::default();
    while let Some(slice) = time.slice(longest) {
        let mut delta = velocity * slice;
        if !is_negligible(delta) {
            delta = ledges::look_ahead(engine, walker, delta, &mut brink)?;
        }
        if is_negligible(delta) {
            time.seconds = 0.0;
        } else if let Some(wall) = actions::move_by(engine, walker, delta) {
            continues(&engine.level, walker, Physics::WALKING)?;
            engine.level.focus_on_walker(
                walker,
                velocity,
                delta_time,
                engine.level.read(walker, pawn::MAX_STEP_HEIGHT),
            );
            step_up(engine, walker, delta * (1.0 - wall.time), wall, MOST_STEPS_UP)?;
        }
        continues(&engine.level, walker, Physics::WALKING)?;
        // Even an idle pawn checks, so that one whose floor is taken away falls.
        if !keep_to_floor(engine, walker, slice)? {
            return ledges::leave_ledge(engine, walker, delta, time, brink);
        }
    }
    let measured = velocity::measured_velocity(&engine.level, walker, delta_time)?;
    engine.level.set(walker, Velocity(flat(measured)));
    Some(())
}

fn step_up(engine: &mut Engine, walker: Obj, rest: Vec3, wall: Hit, tries: u32) -> Option<()> {
    if mounting::mount(engine, walker, &wall) {
        return None;
    }
    let rise = Vec3::Z * engine.level.read(walker, pawn::MAX_STEP_HEIGHT);
    walk_move(engine, walker, rise)?;
    if let Some(wall) = walk_move(engine, walker, rest)? {
        if is_shoving(&engine.level, walker, rest, &wall) {
            let mass = engine.level.read(walker, actor::MASS);
            let share = mass / (mass + engine.level.read(wall.actor, actor::MASS)).max(f32::MIN_POSITIVE);
            engine.level.change(walker, |Velocity(velocity)| *velocity *= share);
            engine.level.change(walker, |old_location: &mut OldLocation| old_location.just_teleported = true);
            walls::process_hit_wall(engine, walker, &wall);
            continues(&engine.level, walker, Physics::WALKING)?;
        } else if wall.is_upright() && wall.time * rest.length_squared() > 144.0 && tries > 1 {
            step_up(engine, walker, rest * (1.0 - wall.time), wall, tries - 1)?;
        } else {
            walls::report_and_slide(engine, walker, rest, wall, Physics::WALKING)?;
        }
    }
    if let Some(slope) = walk_move(engine, walker, -rise)?.filter(|floor| floor.normal.z < 0.5) {
        walk_move(engine, walker, slide(-rise, &slope))?;
    }
    Some(())
}

/// What stopped a move, if the pawn is still walking after it.
fn walk_move(engine: &mut Engine, walker: Obj, delta: Vec3) -> Option<Option<Hit>> {
    let blocked = actions::move_by(engine, walker, delta);
    continues(&engine.level, walker, Physics::WALKING).map(|()| blocked)
}

fn is_shoving(level: &LevelState, walker: Obj, delta: Vec3, wall: &Hit) -> bool {
    level.is(wall.actor, Kind::DECORATION)
        && level.read(wall.actor, decoration::IS_PUSHABLE)
        && level.is_player(walker)
        && wall.normal.dot(unit(delta)) < -0.9
}

/// Returns whether there is a floor. One that a map's pawn is sunk in lifts it a little each tick.
fn keep_to_floor(engine: &mut Engine, walker: Obj, slice: f32) -> Option<bool> {
    let reach = engine.level.read(walker, pawn::MAX_STEP_HEIGHT) + 2.0;
    let probe = Sweep::of(engine.level.probe_box(walker), Vec3::NEG_Z * reach);
    let Some(floor) = engine.level.first_hit_inline(walker, probe, Layers::SOLIDS).filter(Hit::is_walkable)
    else {
        return Some(false);
    };
    let gap = reach * floor.time;
    if gap > *FLOOR_BAND.end() || floor.actor != engine.level.get::<Base>(walker).0 {
        let landed = walk_move(engine, walker, Vec3::NEG_Z * reach)?;
        actions::set_base(engine, walker, landed.unwrap_or(floor).actor);
    } else if gap < *FLOOR_BAND.start() {
        actions::move_by(engine, walker, Vec3::Z * (FLOOR_GAP - gap));
    } else if floor.normal.z == 1.0 {
        return Some(true);
    }
    continues(&engine.level, walker, Physics::WALKING)?;
    slip(engine, walker, floor.normal, slice);
    continues(&engine.level, walker, Physics::WALKING).map(|()| true)
}

/// A slope with too little friction lets an actor slide down it.
pub(super) fn slip(engine: &mut Engine, actor: Obj, floor: Vec3, slice: f32) {
    let zone = engine.level.zone(actor);
    let friction = engine.level.read(zone, zone::GROUND_FRICTION);
    if floor.z < 1.0 && floor.z * friction < 3.3 {
        let pull = engine.level.read(zone, zone::GRAVITY) * (slice * slice / (2.0 * friction.max(0.5)));
        actions::move_by(engine, actor, pull - floor * pull.dot(floor));
    }
}
