//! Changing an actor's physics mode. Retail's `AActor::setPhysics` and `FindBase`.

use glam::Vec3;
use wandwork_script::Obj;

use super::attach;
use crate::components::{Acceleration, Physics, Velocity};
use crate::engine::Engine;
use crate::level::{Layers, Sweep};

/// An actor looks this many units down for a base. (Retail)
const BASE_PROBE_DEPTH: f32 = 8.0;

/// Script's `SetPhysics`, which does nothing if the actor is in `mode` already, and never moves it.
///
/// The actor is based on `floor` if the caller knows one. Otherwise a mode that rests on the ground looks for a base,
/// and any other mode has none. Raises the events of [`attach::set_base`].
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
    let rests_on_ground =
        matches!(mode, Physics::WALKING | Physics::NONE | Physics::ROTATING | Physics::ROLLING);
    match floor {
        Some(floor) => attach::set_base(engine, actor, floor),
        None if rests_on_ground => find_base(engine, actor),
        None => attach::set_base(engine, actor, Obj::NONE),
    }
}

/// Bases an actor on whatever is just below it, or on None. Raises the events of [`attach::set_base`].
pub(crate) fn find_base(engine: &mut Engine, actor: Obj) {
    let probe = Sweep::of(engine.level.probe_box(actor), Vec3::NEG_Z * BASE_PROBE_DEPTH);
    let floor = engine.level.first_hit(actor, probe, Layers::SOLIDS);
    attach::set_base(engine, actor, floor.map_or(Obj::NONE, |hit| hit.actor));
}
