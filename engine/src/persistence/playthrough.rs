//! Whose game this is: what tells one player's progress from another's, and from a look at a map.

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

/// The first map is a title screen, unless the game has no other or has been saved there.
pub(crate) fn is_at_title(engine: &Engine) -> bool {
    let install = engine.level.vm.install();
    let is_other = |map: &String| {
        !map.eq_ignore_ascii_case(engine.level.map.package.name()) && !map.eq_ignore_ascii_case(ENTRY_MAP)
    };
    engine.playthrough.slot.is_none()
        && is_in_first_map(&engine.level)
        && install.names_with_extension(map_extension(install)).iter().any(is_other)
}

/// For a level that has just been travelled to from `left`.
pub(super) fn continue_playthrough(engine: &mut Engine, left: &Engine) {
    if engine.level.map.is_loaded {
        // One who loads a slot in real play makes it their own.
        engine.playthrough.is_trial &= left.playthrough.is_trial;
    } else if !is_at_title(engine) {
        let slot = engine.playthrough.slot.or(left.playthrough.slot);
        engine.playthrough = Playthrough { slot, ..left.playthrough };
    }
}
