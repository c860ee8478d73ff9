//! Asks script where the camera is, and says which actors it shows.

use glam::Vec3Swizzles;
use wandwork_script::Obj;
use wandwork_world::Camera;
use wandwork_world::stored::MAX_ZONES;

use crate::engine::Engine;
use crate::level::variables::{actor, pawn};
use crate::level::{LevelState, events};

/// Whether the viewer may see an actor that is not hidden, going by `bOwnerNoSee`, `bOnlyOwnerSee`,
/// `VisibilityRadius` and `VisibilityHeight`. The viewer does not see itself in a first-person view.
pub(crate) fn is_shown(engine: &Engine, actor: Obj) -> bool {
    let level = &engine.level;
    let (viewer, eye) = (level.viewer(), level.camera().location);
    let is_first_person = !level.read(engine.player.pawn, pawn::BEHIND_VIEW);
    let is_own = || is_first_person && (actor == viewer || level.is_owned_by(actor, viewer));
    let [radius, height] =
        [actor::VISIBILITY_RADIUS, actor::VISIBILITY_HEIGHT].map(|limit| level.read(actor, limit));
    let is_too_far = || {
        let away = level.location(actor) - eye;
        radius > 0.0 && away.xy().length() > radius || height > 0.0 && away.z.abs() > height
    };
    !(actor == viewer && is_first_person
        || level.read(actor, actor::OWNER_NO_SEE) && is_own()
        || level.read(actor, actor::ONLY_OWNER_SEE) && !is_own()
        || (radius > 0.0 || height > 0.0) && is_too_far())
}

/// Raises `PlayerCalcView`, puts the camera exactly where script says, and notes which zones are in sight. If the
/// player's pawn is gone, the camera stays where it was. Runs script.
pub(crate) fn aim_camera(engine: &mut Engine) {
    let pawn = engine.player.pawn;
    if engine.level.is_alive(pawn) {
        let own = (pawn, engine.level.location(pawn), engine.level.read(pawn, pawn::VIEW_ROTATION));
        let reply = engine.call_event(pawn, events::PLAYER_CALC_VIEW, own);
        let vm = &engine.level.vm;
        let (viewer, location, rotation) =
            reply.map_or(own, |reply| (vm.argument(reply, 0), vm.argument(reply, 1), vm.argument(reply, 2)));
        let fov_angle = engine.level.read(pawn, pawn::FOV_ANGLE);
        let fov = if fov_angle > 0.0 { fov_angle } else { Camera::default().fov };
        engine.level.view.place(Camera { location, rotation, fov, shot: viewer.index() as u32 }, viewer);
    }
    note_seen_zones(&mut engine.level);
}

fn note_seen_zones(level: &mut LevelState) {
    let view = &mut level.view;
    let zone = usize::from(level.map.bsp.region(view.camera.location).zone) % MAX_ZONES;
    view.seen = view.in_sight[zone] | view.seen_anyhow;
    for (zone, last_seen) in view.last_seen.iter_mut().enumerate().take(level.map.zones.len().max(1)) {
        if view.seen >> zone & 1 != 0 {
            *last_seen = level.clock.seconds;
        }
    }
}
