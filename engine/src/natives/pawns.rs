//! What pawns do: latent moves, senses and path finding.

use glam::Vec3;
use wandwork_script::{Native, Obj, Out, native};

use crate::actors::{Kind, Physics};
use crate::engine::Engine;
use crate::timing::latent;
use crate::variables::{actor, pawn};

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Pawn", "AddPawn", Engine::add_pawn),
    native!("Pawn", "RemovePawn", Engine::remove_pawn),
    native!("Pawn", "MoveTo", Engine::move_to),
    native!("Pawn", "MoveToward", Engine::move_toward),
    native!("Pawn", "StrafeTo", Engine::strafe_to),
    native!("Pawn", "StrafeFacing", Engine::strafe_facing),
    native!("Pawn", "TurnTo", Engine::turn_to),
    native!("Pawn", "TurnToward", Engine::turn_toward),
    native!("Pawn", "WaitForLanding", wait_for_landing),
    native!("Pawn", "StopWaiting", stop_waiting),

    native!("Pawn", "LineOfSightTo", Engine::has_line_of_sight),
    native!("Pawn", "CanSee", Engine::can_see),
    native!("Pawn", "PickTarget", pick_pawn),
    native!("Pawn", "PickAnyTarget", pick_thing),
    native!("Actor", "PlayerCanSeeMe", Engine::is_watched),
    native!("Actor", "MakeNoise", Engine::make_noise),

    native!("Pawn", "FindPath", Engine::patrol_step),
    native!("Pawn", "FindPathTo", path_to),
    native!("Pawn", "FindPathToward", path_toward),
    native!("Pawn", "FindRandomDest", Engine::random_destination),
    wandwork_script::stub!("Pawn", "FindBestInventoryPath", "finds none", || Obj::NONE),
    native!("Pawn", "ClearPaths", Engine::clear_paths),
    native!("Pawn", "actorReachable", Engine::can_reach_actor),
    native!("Pawn", "pointReachable", Engine::can_reach_point),
    native!("Pawn", "EAdjustJump", Engine::jump_velocity),
    native!("Pawn", "PickWallAdjust", Engine::avoid_wall),
    native!("Pawn", "FindStairRotation", Engine::stair_pitch),
    native!("NavigationPoint", "describeSpec", describe_spec),
];

/// After this many seconds, every poll sends `LongFall`.
const LONG_FALL: f32 = 2.5;

fn wait_for_landing(engine: &mut Engine, this: Obj) {
    engine.write(this, actor::LATENT_FLOAT, LONG_FALL);
    if engine.get::<Physics>(this) == Physics::FALLING {
        engine.wait_for(this, latent::LANDING);
    }
}

fn stop_waiting(engine: &mut Engine, this: Obj) {
    if engine.vm.latent(this) == latent::SLEEP {
        engine.write(this, actor::LATENT_FLOAT, -1.0);
    }
}

fn pick_pawn(
    engine: &mut Engine,
    this: Obj,
    best_aim: Out<f32>,
    best_distance: Out<f32>,
    aim: Vec3,
    start: Vec3,
) -> Obj {
    let living = engine.pawns().filter(|&other| engine.read(other, pawn::HEALTH) > 0).collect();
    engine.pick_target(this, living, (best_aim, best_distance), (aim, start))
}

fn pick_thing(
    engine: &mut Engine,
    this: Obj,
    best_aim: Out<f32>,
    best_distance: Out<f32>,
    aim: Vec3,
    start: Vec3,
) -> Obj {
    let things = engine.actors.all().filter(|&other| !engine.is(other, Kind::PAWN));
    engine.pick_target(this, things.collect(), (best_aim, best_distance), (aim, start))
}

fn path_to(engine: &mut Engine, this: Obj, point: Vec3, _single: bool, clears: Option<bool>) -> Obj {
    engine.find_route(this, point, Obj::NONE, clears.unwrap_or(true))
}

fn path_toward(engine: &mut Engine, this: Obj, target: Obj, _single: bool, clears: Option<bool>) -> Obj {
    if !engine.is_actor(target) {
        return Obj::NONE;
    }
    engine.find_route(this, engine.location(target), target, clears.unwrap_or(true))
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
    let link = engine.map.links.get(index as usize);
    start.set(link.map_or(Obj::NONE, |link| link.start));
    end.set(link.map_or(Obj::NONE, |link| link.end));
    flags.set(link.map_or(0, |link| link.flags));
    distance.set(link.map_or(0, |link| link.distance));
}
