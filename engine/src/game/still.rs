//! A still of the whole level, for a camera that is not the game's.

use glam::Vec3;
use wandwork_world::{Camera, CapturedFrame, Corona};

use super::Game;
use crate::components::Collision;
use crate::engine::Engine;
use crate::extract;
use crate::level::variables::pawn;
use crate::level::{ActorSet, Layers, Sweep};
use crate::systems::render_events;

/// A first-person camera steps back by this many of the viewer's `CollisionRadius`, so that it is not inside its mesh.
const STEP_BACK: f32 = 4.0;
/// The share of the way to a wall at which that step stops.
const WALL_MARGIN: f32 = 0.8;

impl Game {
    /// The level as it is now, for any camera: every actor, the player's own too, and no canvas or flash. The game does
    /// not change.
    ///
    /// Shadows and particles are kept up only within the game's own sight. The others are worked out in a copy of the
    /// game, which needs its [history](Self::keep_history).
    pub fn capture_still(&self) -> CapturedFrame {
        let mut frame = extract::still(&self.engine, &mut self.engine.render_cache.borrow_mut());
        frame.camera = onlooker(&self.engine);
        let Ok(mut copy) = self.earlier(self.ticks) else {
            return CapturedFrame::new(frame, self.particles(1.0));
        };
        self.unobserved(|| render_events::bring_all_into_sight(&mut copy.engine));
        let revealed = copy.capture_frame();
        frame.decals = revealed.frame.decals;
        CapturedFrame { frame, emitters: revealed.emitters }
    }

    /// The coronas for a [still](Self::capture_still) that is seen from `eye`.
    pub fn coronas_from(&self, eye: Vec3) -> Vec<Corona> {
        extract::coronas_from(&self.engine.level, &mut self.engine.render_cache.borrow_mut(), eye)
    }
}

/// The game's camera, or a place just behind it if it looks out of the viewer's own mesh.
fn onlooker(Engine { level, player, .. }: &Engine) -> Camera {
    let (camera, viewer) = (level.camera(), level.viewer());
    if !level.actors.is_listed(viewer, ActorSet::Drawables) || level.read(player.pawn, pawn::BEHIND_VIEW) {
        return camera;
    }
    let back = camera.rotation.forward() * (STEP_BACK * level.get::<Collision>(viewer).radius);
    let line = Sweep::line(camera.location, camera.location - back);
    let share = level.first_hit(viewer, line, Layers::SCENERY).map_or(1.0, |hit| hit.time * WALL_MARGIN);
    Camera { location: line.at(share), ..camera }
}
