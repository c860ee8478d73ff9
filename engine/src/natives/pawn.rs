//! `Pawn`'s natives: latent moves, senses and path finding. `systems/ai` does their work.

use glam::Vec3;
use wandwork_script::{Name, Native, Obj, Out, native, stub};

use crate::actions;
use crate::components::{Kind, Physics};
use crate::engine::Engine;
use crate::level::variables::{actor, pawn};
use crate::level::{latent, work};
use crate::systems::ai;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Pawn", "AddPawn", |engine: &mut Engine, this: Obj| engine.level.add_pawn(this)),
    native!("Pawn", "RemovePawn", |engine: &mut Engine, this: Obj| engine.level.remove_pawn(this)),
    native!("Pawn", "MoveTo", ai::move_to),
    native!("Pawn", "MoveToward", ai::move_toward),
    native!("Pawn", "StrafeTo", ai::strafe_to),
    native!("Pawn", "StrafeFacing", ai::strafe_facing),
    native!("Pawn", "TurnTo", ai::turn_to),
    native!("Pawn", "TurnToward", ai::turn_toward),
    native!("Pawn", "WaitForLanding", wait_for_landing),
    native!("Pawn", "StopWaiting", stop_waiting),

    native!("Pawn", "LineOfSightTo", |engine: &mut Engine, this: Obj, other: Obj| ai::line_of_sight_to(&mut engine.level, this, other)),
    native!("Pawn", "CanSee", |engine: &mut Engine, this: Obj, other: Obj| ai::can_see(&mut engine.level, this, other)),
    native!("Pawn", "PickTarget", pick_target),
    native!("Pawn", "PickAnyTarget", pick_any_target),
    native!("Actor", "PlayerCanSeeMe", ai::player_can_see_me),
    native!("Actor", "MakeNoise", ai::make_noise),

    native!("Pawn", "FindPath", |engine: &mut Engine, this: Obj, start: Obj, goal: Name| ai::find_path(&engine.level, this, start, goal)),
    native!("Pawn", "FindPathTo", find_path_to),
    native!("Pawn", "FindPathToward", find_path_toward),
    native!("Pawn", "FindRandomDest", ai::find_random_dest),
    stub!("Pawn", "FindBestInventoryPath", "finds none", || Obj::NONE),
    native!("Pawn", "ClearPaths", ai::clear_paths),
    native!("Pawn", "actorReachable", |engine: &mut Engine, this: Obj, goal: Obj| ai::actor_reachable(&engine.level, this, goal)),
    native!("Pawn", "pointReachable", |engine: &mut Engine, this: Obj, goal: Vec3| ai::point_reachable(&engine.level, this, goal)),
    native!("Pawn", "EAdjustJump", |engine: &mut Engine, this: Obj| ai::adjust_jump(&engine.level, this)),
    native!("Pawn", "PickWallAdjust", ai::pick_wall_adjust),
    native!("Pawn", "FindStairRotation", |engine: &mut Engine, this: Obj, delta_time: f32| ai::find_stair_rotation(&engine.level, this, delta_time)),
    native!("NavigationPoint", "describeSpec", describe_spec),
];

/// After this many seconds of `WaitForLanding`, retail raises `LongFall` at every poll.
const LONG_FALL_TIME: f32 = 2.5;

fn wait_for_landing(engine: &mut Engine, this: Obj) {
    engine.level.write(this, actor::LATENT_FLOAT, LONG_FALL_TIME);
    if engine.level.get::<Physics>(this) == Physics::FALLING {
        actions::wait_for(engine, this, latent::LANDING);
    }
}

/// Ends a `Sleep` at its next poll. Other latent actions go on.
fn stop_waiting(engine: &mut Engine, this: Obj) {
    if engine.level.vm.latent(this) == latent::SLEEP {
        engine.level.write(this, actor::LATENT_FLOAT, -1.0);
    }
}

/// Picks among the living pawns.
fn pick_target(
    engine: &mut Engine,
    this: Obj,
    best_aim: Out<f32>,
    best_distance: Out<f32>,
    aim: Vec3,
    start: Vec3,
) -> Obj {
    let living = engine.level.pawns().filter(|&other| engine.level.read(other, pawn::HEALTH) > 0).collect();
    ai::pick_target(&mut engine.level, this, living, (best_aim, best_distance), (aim, start))
}

/// Picks among the actors that are not pawns.
fn pick_any_target(
    engine: &mut Engine,
    this: Obj,
    best_aim: Out<f32>,
    best_distance: Out<f32>,
    aim: Vec3,
    start: Vec3,
) -> Obj {
    let things =
        engine.level.search_actors(work::LOOK).filter(|&other| !engine.level.is(other, Kind::PAWN)).collect();
    ai::pick_target(&mut engine.level, this, things, (best_aim, best_distance), (aim, start))
}

fn find_path_to(
    engine: &mut Engine,
    this: Obj,
    point: Vec3,
    _single: bool,
    clears_paths: Option<bool>,
) -> Obj {
    ai::find_path_toward(engine, this, point, Obj::NONE, clears_paths.unwrap_or(true))
}

fn find_path_toward(
    engine: &mut Engine,
    this: Obj,
    target: Obj,
    _single: bool,
    clears_paths: Option<bool>,
) -> Obj {
    if !engine.level.is_actor(target) {
        return Obj::NONE;
    }
    ai::find_path_toward(engine, this, engine.level.location(target), target, clears_paths.unwrap_or(true))
}

fn describe_spec(
    engine: &mut Engine,
    _: Obj,
    index: u32,
    start: Out<Obj>,
    end: Out<Obj>,
    flags: Out<i32>,
    distance: Out<i32>,
) {
    let spec = engine.level.map.reach_specs.get(index as usize);
    start.set(spec.map_or(Obj::NONE, |spec| spec.start));
    end.set(spec.map_or(Obj::NONE, |spec| spec.end));
    flags.set(spec.map_or(0, |spec| spec.flags));
    distance.set(spec.map_or(0, |spec| spec.distance));
}
