//! What the physics modes do at a wall: tell script, and slide along it. Retail's `AActor::processHitWall`.

use glam::Vec3;
use wandwork_script::Obj;

use super::{Interrupted, abandon_latent_move, check_mode};
use crate::actions::{self, slide, two_wall_adjust};
use crate::components::{Acceleration, Kind, Physics};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{Hit, events};
use crate::math::{horizontal, safe_normal};

/// Raises `HitWall`, unless the obstacle is a pawn.
///
/// A pawn gets the event only if it is steering into the wall more directly than `MinHitWall` says. If its state has
/// turned the event off and it is not falling, its latent move is given up instead.
pub(super) fn process_hit_wall(engine: &mut Engine, actor: Obj, wall: &Hit) {
    let level = &mut engine.level;
    if level.is(wall.actor, Kind::PAWN) {
        return;
    }
    if level.is(actor, Kind::PAWN) {
        if level.get::<Acceleration>(actor).0 == Vec3::ZERO {
            return;
        }
        let mode = level.get::<Physics>(actor);
        let direction = |vector| {
            if mode == Physics::WALKING { safe_normal(horizontal(vector)) } else { safe_normal(vector) }
        };
        let to_destination = level.read(actor, pawn::DESTINATION) - level.location(actor);
        let cosine = direction(to_destination).dot(direction(wall.normal)).min(1.0);
        if cosine > level.read(actor, pawn::MIN_HIT_WALL) {
            return;
        }
        if mode != Physics::FALLING && !level.vm.is_probing(actor, level.event(events::HIT_WALL)) {
            abandon_latent_move(level, actor);
            level.write(actor, pawn::FROM_WALL, true);
            return;
        }
    }
    engine.call_event(actor, events::HIT_WALL, (wall.normal, wall.actor));
}

/// Spends the rest of `delta` along the wall that blocked it, and then along a second wall if one is met.
///
/// Raises `HitWall` before each slide, and the events of a move. Fails if they end `mode`.
pub(super) fn slide_along_wall(
    engine: &mut Engine,
    actor: Obj,
    delta: Vec3,
    wall: Hit,
    mode: Physics,
) -> Result<(), Interrupted> {
    process_hit_wall(engine, actor, &wall);
    check_mode(&engine.level, actor, mode)?;
    let along_wall = slide(delta, &wall);
    if let Some(second) = actions::move_by(engine, actor, along_wall) {
        check_mode(&engine.level, actor, mode)?;
        process_hit_wall(engine, actor, &second);
        check_mode(&engine.level, actor, mode)?;
        actions::move_by(
            engine,
            actor,
            two_wall_adjust(safe_normal(delta), along_wall, wall.normal, &second),
        );
    }
    check_mode(&engine.level, actor, mode)
}
