//! Changing an actor's physics mode.

use glam::Vec3;
use wandwork_script::Obj;

use super::attach;
use crate::components::{Acceleration, Physics, Velocity};
use crate::engine::Engine;
use crate::level::{Layers, Sweep};

/// How far below itself an actor looks for a base.
const BASE_REACH: f32 = 8.0;

/// Script's `SetPhysics`. `floor` spares the search for a base. It never moves the actor.
pub(crate) fn set_physics(engine: &mut Engine, actor: Obj, mode: Physics, floor: Option<Obj>) {
    if engine.level.get::<Physics>(actor) == mode {
        return;
    }
    // Without this, a player captured at a run glides through the whole cutscene.
    if matches!(mode, Physics::NONE | Physics::ROTATING) {
        engine.level.set(actor, Velocity::default());
        engine.level.set(actor, Acceleration::default());
    }
    engine.trace(actor, |_| format!("changes to physics {}", mode.0));
    engine.level.set(actor, mode);
    match (mode, floor) {
        (Physics::WALKING | Physics::NONE | Physics::ROTATING | Physics::ROLLING, None) => {
            find_base(engine, actor)
        }
        (_, floor) => attach::set_base(engine, actor, floor.unwrap_or_default()),
    }
}

pub(crate) fn find_base(engine: &mut Engine, actor: Obj) {
    let below = engine.level.first_hit(
        actor,
        Sweep::of(engine.level.probe_box(actor), Vec3::NEG_Z * BASE_REACH),
        Layers::SOLIDS,
    );
    attach::set_base(engine, actor, below.map_or(Obj::NONE, |hit| hit.actor));
}
