//! HP1's root motion, by which a climb's animation carries the climber.

use glam::{Mat3, Vec3};
use wandwork_script::Obj;
use wandwork_world::mesh::Playback;

use super::poses;
use crate::actions::{self, slide};
use crate::components::{Animation, RootMotion};
use crate::engine::Engine;
use crate::level::LevelState;

/// Makes root motion start from a new sequence's first frame, with no distance owed.
pub(super) fn restart_root_motion(level: &mut LevelState, actor: Obj) {
    level.actors.set_extra(actor, RootMotion::default());
}

/// Moves an actor as far as its mesh's root bone has travelled since the last tick. Ports the last step of HP1's
/// `AActor::Tick`, which runs for `bAnimMove` in any physics mode.
///
/// Distance that an obstacle prevents is owed, and is made up in later ticks. Writes `Location`, and raises the
/// events of any move, such as `Touch`, `Bump` and `ZoneChange`.
pub(super) fn run(engine: &mut Engine, actor: Obj, _: f32) {
    let animation = engine.level.get::<Animation>(actor);
    if !animation.anim_move {
        return;
    }
    let facts = engine.level.mesh_of(actor);
    let Some(mesh) = &facts.mesh else { return };
    let source = engine.level.sequence_source(actor, facts.clone());
    let playback = poses::playback_of(&engine.level, actor, &source);
    // An actor from a save may have no `RootMotion`, and then goes on from its present frame.
    let now = RootMotion { frame: animation.frame, blocked: Vec3::ZERO };
    let before = engine.level.actors.extra::<RootMotion>(actor).map_or(now, |before| *before);
    let root_at = |frame| mesh.root_position(&Playback { frame, ..playback }).unwrap_or_default();
    let laps = if animation.loops && now.frame < before.frame { 1.0 } else { 0.0 };
    let travel = mesh.root_travel(&playback);
    // On each axis, what is owed is repaid no faster than the sequence's own mean speed.
    let allowance = travel.abs() * (now.frame + laps - before.frame).abs();
    let repaid = before.blocked.min(allowance).max(-allowance);
    let wanted = root_at(now.frame) + travel * laps - root_at(before.frame) + repaid;

    let to_world = mesh.to_world(&engine.level.mesh_placement(actor)).matrix3;
    let delta = to_world * wanted;
    engine.level.actors.set_extra(actor, RootMotion { blocked: before.blocked - repaid, ..now });
    if delta == Vec3::ZERO || !delta.is_finite() {
        return;
    }
    let start = engine.level.location(actor);
    if let Some(hit) = actions::move_by(engine, actor, delta)
        && engine.level.is_alive(actor)
    {
        actions::move_by(engine, actor, slide(delta, &hit));
    }
    let shortfall = Mat3::from(to_world).inverse() * (delta - (engine.level.location(actor) - start));
    // Nothing is owed if an event of the move has started another sequence.
    if let Some(motion) = engine.level.actors.extra_mut::<RootMotion>(actor)
        && motion.frame == now.frame
        && shortfall.is_finite()
    {
        motion.blocked += shortfall;
    }
}
