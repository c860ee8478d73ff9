//! Describes to the renderer the parts of a zone that follow script.

use wandwork_world::ChangedZone;
use wandwork_world::scene::Hsv;

use crate::level::LevelState;
use crate::level::variables::zone;

/// A zone's ambient light and pan speeds as they are at present.
pub(crate) fn describe_zone(level: &LevelState, number: u8) -> ChangedZone {
    let actor = level.surroundings().zone_actor(number);
    let [hue, saturation, brightness] =
        [zone::AMBIENT_HUE, zone::AMBIENT_SATURATION, zone::AMBIENT_BRIGHTNESS]
            .map(|part| level.read(actor, part));
    let pan_speed = [zone::TEX_U_PAN_SPEED, zone::TEX_V_PAN_SPEED].map(|speed| level.read(actor, speed));
    ChangedZone { zone: number, ambient: Hsv { hue, saturation, brightness }, pan_speed }
}

/// The zones that differ from the scene's.
pub(super) fn changed_zones(level: &LevelState) -> Vec<ChangedZone> {
    let built = level.drawing.scene.iter().flat_map(|scene| scene.zones());
    let changed = built.zip(0..=u8::MAX).filter_map(|(built, number)| {
        let now = describe_zone(level, number);
        ((now.ambient, now.pan_speed) != (built.ambient, built.pan_speed)).then_some(now)
    });
    changed.collect()
}
