//! HP1's root motion, by which a climb's animation carries the climber.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::mesh::Playback;

use super::poses;
use crate::actions::{self, slide};
use crate::components::{Animation, RootMotion};
use crate::engine::Engine;
use crate::level::LevelState;

pub(super) fn restart_root_motion(level: &mut LevelState, actor: Obj) {
    level.actors.set_extra(actor, RootMotion::default());
}

/// Moves an actor as far as its mesh's root has travelled since the last tick. Runs script.
pub(super) fn run(engine: &mut Engine, actor: Obj, _: f32) {
    let animation = engine.level.get::<Animation>(actor);
    if !animation.anim_move {
        return;
    }
    let facts = engine.level.mesh_of(actor);
    let Some(mesh) = &facts.mesh else { return };
    let source = engine.level.sequence_source(actor, facts.clone());
    let playback = poses::playback_of(&engine.level, actor, &source);
    // A loaded save has no record, and goes on from where it is.
    let now = RootMotion { frame: animation.frame, blocked: Vec3::ZERO };
    let before = engine.level.actors.extra::<RootMotion>(actor).map_or(now, |before| *before);
    let root_at = |frame| mesh.root_position(&Playback { frame, ..playback }).unwrap_or_default();
    let laps = if animation.loops && now.frame < before.frame { 1.0 } else { 0.0 };
    let travel = mesh.root_travel(&playback);
    let allowance = travel.abs() * (now.frame + laps - before.frame).abs();
    let repaid = before.blocked.min(allowance).max(-allowance);
    let wanted = root_at(now.frame) + travel * laps - root_at(before.frame) + repaid;

    let to_world = mesh.to_world(&engine.level.stance(actor)).matrix3;
    let delta = to_world * wanted;
    engine.level.actors.set_extra(actor, RootMotion { blocked: before.blocked - repaid, ..now });
    if delta == Vec3::ZERO || !delta.is_finite() {
        return;
    }
    let start = engine.level.location(actor);
    if let Some(hit) = actions::move_by(engine, actor, delta).filter(|_| engine.level.is_alive(actor)) {
        actions::move_by(engine, actor, slide(delta, &hit));
    }
    let short = to_world.inverse() * (delta - (engine.level.location(actor) - start));
    // Unless an event of the move has started another sequence.
    if let Some(motion) = engine
        .level
        .actors
        .extra_mut::<RootMotion>(actor)
        .filter(|motion| motion.frame == now.frame && short.is_finite())
    {
        motion.blocked += short;
    }
}
