//! Asks script where the camera is, and says which actors it shows.

use glam::Vec3Swizzles;
use wandwork_script::Obj;
use wandwork_world::Camera;
use wandwork_world::stored::MAX_ZONES;

use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::{actor, pawn};

/// Whether its own fields let the present viewer see an actor that is not hidden.
pub(crate) fn is_shown(engine: &Engine, actor: Obj) -> bool {
    let (viewer, eye) = (engine.level.viewer(), engine.level.camera().location);
    let is_from_within = !engine.level.read(engine.player.pawn, pawn::HAS_BEHIND_VIEW);
    let is_own = || is_from_within && (actor == viewer || engine.level.is_owned_by(actor, viewer));
    let [radius, height] =
        [actor::VISIBILITY_RADIUS, actor::VISIBILITY_HEIGHT].map(|limit| engine.level.read(actor, limit));
    let is_too_far = || {
        let away = engine.level.location(actor) - eye;
        radius > 0.0 && away.xy().length() > radius || height > 0.0 && away.z.abs() > height
    };
    !(actor == viewer && is_from_within
        || engine.level.read(actor, actor::HIDES_FROM_OWNER) && is_own()
        || engine.level.read(actor, actor::SHOWS_TO_OWNER_ONLY) && !is_own()
        || (radius > 0.0 || height > 0.0) && is_too_far())
}

/// Script's answer is used unchanged. With no pawn left, the camera stays where it was.
pub(crate) fn aim_camera(engine: &mut Engine) {
    let pawn = engine.player.pawn;
    if engine.level.is_alive(pawn) {
        let own = (pawn, engine.level.location(pawn), engine.level.read(pawn, pawn::VIEW_ROTATION));
        let reply = engine.call_event(pawn, events::PLAYER_CALC_VIEW, own);
        let (viewer, location, rotation) = reply.map_or(own, |reply| {
            (
                engine.level.vm.argument(reply, 0),
                engine.level.vm.argument(reply, 1),
                engine.level.vm.argument(reply, 2),
            )
        });
        let fov = Some(engine.level.read(pawn, pawn::FOV_ANGLE))
            .filter(|&fov| fov > 0.0)
            .unwrap_or(Camera::default().fov);
        engine.level.view.place(Camera { location, rotation, fov, shot: viewer.index() as u32 }, viewer);
    }
    let view = &mut engine.level.view;
    let zone = usize::from(engine.level.map.bsp.region(view.camera.location).zone) % MAX_ZONES;
    view.seen = view.in_sight[zone] | view.seen_anyhow;
    for (zone, last_seen) in view.last_seen.iter_mut().enumerate().take(engine.level.map.zones.len().max(1)) {
        *last_seen = if view.seen >> zone & 1 != 0 { engine.level.clock.seconds } else { *last_seen };
    }
}
