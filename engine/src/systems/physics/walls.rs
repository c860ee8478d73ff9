//! What the physics modes do on meeting a wall.

use glam::Vec3;
use wandwork_script::Obj;

use super::continues;
use crate::actions::{self, slide, two_wall_adjust};
use crate::components::{Acceleration, Kind, Physics};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{Hit, events};
use crate::math::{flat, unit};

/// How the physics modes tell of a wall. A pawn hears only of one that it is steering into.
pub(super) fn process_hit_wall(engine: &mut Engine, actor: Obj, wall: &Hit) {
    if engine.level.is(wall.actor, Kind::PAWN) {
        return;
    }
    if engine.level.is(actor, Kind::PAWN) {
        if engine.level.get::<Acceleration>(actor).0 == Vec3::ZERO {
            return;
        }
        let physics = engine.level.get::<Physics>(actor);
        let heading = engine.level.read(actor, pawn::DESTINATION) - engine.level.location(actor);
        let direction = |vector| if physics == Physics::WALKING { unit(flat(vector)) } else { unit(vector) };
        if direction(heading).dot(direction(wall.normal)).min(1.0)
            > engine.level.read(actor, pawn::MIN_HIT_WALL)
        {
            return;
        }
        if physics != Physics::FALLING
            && !engine.level.vm.is_probing(actor, engine.level.event(events::HIT_WALL))
        {
            engine.level.write(actor, pawn::MOVE_TIMER, -1.0);
            return engine.level.write(actor, pawn::IS_FROM_WALL, true);
        }
    }
    engine.call_event(actor, events::HIT_WALL, (wall.normal, wall.actor));
}

/// Reports a wall and slides along it, then the same for a second. `None` if the mode has ended.
pub(super) fn report_and_slide(
    engine: &mut Engine,
    actor: Obj,
    delta: Vec3,
    wall: Hit,
    mode: Physics,
) -> Option<()> {
    process_hit_wall(engine, actor, &wall);
    continues(&engine.level, actor, mode)?;
    let sliding = slide(delta, &wall);
    if let Some(second) = actions::move_by(engine, actor, sliding) {
        continues(&engine.level, actor, mode)?;
        process_hit_wall(engine, actor, &second);
        continues(&engine.level, actor, mode)?;
        actions::move_by(engine, actor, two_wall_adjust(unit(delta), sliding, wall.normal, &second));
    }
    continues(&engine.level, actor, mode)
}
