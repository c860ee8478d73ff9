//! Links warp zones to their far sides, so that the view can pass through their portals.

use wandwork_script::Obj;

use crate::engine::Engine;
use crate::level::variables::warp_zone;
use crate::level::{LevelState, events};

pub(crate) fn is_warp_zone(level: &LevelState, zone: Obj) -> bool {
    level.is_alive(zone) && level.vm.is_a(zone, level.variables.warp_zone.class)
}

/// Raises `Generate` on each warp zone in sight that has no far side, and counts what lies beyond as seen. The link
/// is transient, so a loaded save lacks it until this asks for it. Runs script.
pub(super) fn link_warps(engine: &mut Engine) {
    for index in 0..engine.level.drawing.warps.len() {
        let (_, zone) = engine.level.drawing.warps[index];
        if is_warp_zone(&engine.level, zone) && engine.level.is_zone_seen(zone) {
            if far_side(&engine.level, zone).is_none() {
                engine.call_event(zone, events::GENERATE, ());
            }
            if let Some(far) = far_side(&engine.level, zone) {
                let far_zone = engine.level.region_at(engine.level.location(far)).zone_number;
                engine.level.view.see_all_from(far_zone);
            }
        }
    }
}

/// The warp zone that this one leads to, if script has linked them.
pub(crate) fn far_side(level: &LevelState, zone: Obj) -> Option<Obj> {
    let is_linked = is_warp_zone(level, zone) && !level.read(zone, warp_zone::OTHER_SIDE_LEVEL).is_none();
    Some(level.read(zone, warp_zone::OTHER_SIDE_ACTOR)).filter(|&far| is_linked && is_warp_zone(level, far))
}
