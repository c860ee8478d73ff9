//! `Entry`, the empty map that retail keeps ticking beside every level. Its clock is what scripts want of it: menus
//! time their messages by it, since no pause or change of level stops it.

use wandwork_script::Obj;

use crate::engine::Engine;
use crate::level::variables::level_info;
use crate::level::{LevelState, StoredLevel};

pub(crate) const ENTRY_MAP: &str = "Entry";

/// Script's `GetEntryLevel`. A game with no such map gets the level's own `LevelInfo`.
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

/// After the level's own tick.
#[inline]
pub(crate) fn tick_entry(engine: &mut Engine, real_step: f32) {
    engine.entry.seconds += f64::from(real_step);
    // `Entry` can also be played, and its clock is then the level's.
    if engine.entry.info != engine.level.map.info {
        engine.level.write(engine.entry.info, level_info::TIME_SECONDS, engine.entry.seconds as f32);
    }
}
