//! Telling one player's progress from another's, and from a trial of a map.

use crate::engine::Engine;
use crate::ini::map_extension;
use crate::level::{LevelState, Url};
use crate::state::Playthrough;
use crate::systems::entry_level::ENTRY_MAP;

/// Whether this is the map that the game's ini starts with.
pub(super) fn is_in_first_map(level: &LevelState) -> bool {
    let first = level.vm.install().defaults().get("URL", "LocalMap").map(|url| Url::parse(url.trim()).map);
    first.is_some_and(|map| {
        map.split('.').next().is_some_and(|stem| stem.eq_ignore_ascii_case(level.map.package.name()))
    })
}

/// Whether the game is at its title screen. The first map is one, unless the game has no other map or has been saved
/// there.
pub(crate) fn is_at_title(engine: &Engine) -> bool {
    let install = engine.level.vm.install();
    let is_other = |map: &String| {
        !map.eq_ignore_ascii_case(engine.level.map.package.name()) && !map.eq_ignore_ascii_case(ENTRY_MAP)
    };
    engine.playthrough.slot.is_none()
        && is_in_first_map(&engine.level)
        && install.names_with_extension(map_extension(install)).iter().any(is_other)
}

/// Carries the playthrough over to a level that has just been travelled to from `left`.
pub(super) fn continue_playthrough(engine: &mut Engine, left: &Engine) {
    if engine.level.map.is_loaded {
        // A trial's slot that is loaded in real play becomes real play.
        engine.playthrough.is_trial &= left.playthrough.is_trial;
    } else if !is_at_title(engine) {
        let slot = engine.playthrough.slot.or(left.playthrough.slot);
        engine.playthrough = Playthrough { slot, ..left.playthrough };
    }
}
