//! `Entry`, the empty map that retail keeps ticking beside every level.
//!
//! Only its `LevelInfo` is loaded, because scripts want only its clock. Menus time their messages by that clock,
//! since no pause or change of level stops it.

use wandwork_script::Obj;

use crate::engine::Engine;
use crate::level::variables::level_info;
use crate::level::{LevelState, StoredLevel};

pub(crate) const ENTRY_MAP: &str = "Entry";

/// Script's `GetEntryLevel`, which loads `Entry` on its first call. A game with no such map gets the present
/// level's `LevelInfo`.
pub(crate) fn entry_level(engine: &mut Engine) -> Obj {
    if engine.entry.info.is_none() {
        engine.entry.info = load_entry_info(&mut engine.level).unwrap_or_default();
        tick_entry(engine, 0.0);
    }
    if engine.entry.info.is_none() { engine.level.map.info } else { engine.entry.info }
}

fn load_entry_info(level: &mut LevelState) -> Option<Obj> {
    let package = level.vm.install().package(ENTRY_MAP).ok()?;
    let info = level.vm.object_at(&package, *StoredLevel::read(&package).ok()?.level.actors.first()?);
    level.vm.load(info);
    level.vm.is_a(info, level.variables.level_info.class).then_some(info)
}

/// Adds real seconds to `Entry`'s `TimeSeconds`. It is called after the level's own tick, and runs no script.
#[inline]
pub(crate) fn tick_entry(engine: &mut Engine, real_delta_time: f32) {
    engine.entry.seconds += f64::from(real_delta_time);
    // `Entry` can also be played, and its clock is then the level's.
    if engine.entry.info != engine.level.map.info {
        engine.level.write(engine.entry.info, level_info::TIME_SECONDS, engine.entry.seconds as f32);
    }
}
