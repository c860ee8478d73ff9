//! HP1's root motion, by which a climb's animation carries the climber.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::mesh::Playback;

use crate::actors::Animation;
use crate::engine::Engine;
use crate::motion::slide;

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct RootMotion {
    /// The `AnimFrame` up to which the actor has been moved.
    frame: f32,
    /// What obstacles have kept it from, in mesh space.
    owed: Vec3,
}

impl Engine {
    pub(super) fn restart_root_motion(&mut self, actor: Obj) {
        self.actors.set_extra(actor, RootMotion::default());
    }

    /// Moves an actor as far as its mesh's root has travelled since the last tick. Runs script.
    pub(crate) fn move_with_root(&mut self, actor: Obj, _: f32) {
        let animation = self.get::<Animation>(actor);
        if !animation.moves_root {
            return;
        }
        let facts = self.mesh_of(actor);
        let Some(mesh) = &facts.mesh else { return };
        let source = self.sequence_source(actor, facts.clone());
        let playback = self.playback_of(actor, &source);
        // A loaded save has no record, and goes on from where it is.
        let now = RootMotion { frame: animation.frame, owed: Vec3::ZERO };
        let before = self.actors.extra::<RootMotion>(actor).map_or(now, |before| *before);
        let root_at = |frame| mesh.root_position(&Playback { frame, ..playback }).unwrap_or_default();
        let laps = if animation.loops && now.frame < before.frame { 1.0 } else { 0.0 };
        let travel = mesh.root_travel(&playback);
        let allowance = travel.abs() * (now.frame + laps - before.frame).abs();
        let repaid = before.owed.min(allowance).max(-allowance);
        let wanted = root_at(now.frame) + travel * laps - root_at(before.frame) + repaid;

        let to_world = mesh.to_world(&self.stance(actor)).matrix3;
        let way = to_world * wanted;
        self.actors.set_extra(actor, RootMotion { owed: before.owed - repaid, ..now });
        if way == Vec3::ZERO || !way.is_finite() {
            return;
        }
        let start = self.location(actor);
        if let Some(hit) = self.move_by(actor, way).filter(|_| self.is_alive(actor)) {
            self.move_by(actor, slide(way, &hit));
        }
        let short = to_world.inverse() * (way - (self.location(actor) - start));
        // Unless an event of the move has started another sequence.
        if let Some(motion) = self
            .actors
            .extra::<RootMotion>(actor)
            .filter(|motion| motion.frame == now.frame && short.is_finite())
        {
            motion.owed += short;
        }
    }
}
