//! `Entry`, the empty map that retail keeps ticking beside every level. Its clock is what scripts want of it: menus
//! time their messages by it, since no pause or change of level stops it.

use wandwork_script::Obj;

use super::StoredLevel;
use crate::engine::Engine;
use crate::variables::level;

pub(crate) const ENTRY_MAP: &str = "Entry";

#[derive(Clone, Copy, Default)]
pub(crate) struct EntryLevel {
    /// Its `LevelInfo`, once script has asked for it.
    pub(crate) info: Obj,
    /// Real seconds since the run began.
    pub(crate) seconds: f64,
}

impl Engine {
    /// Script's `GetEntryLevel`. A game with no such map gets the level's own `LevelInfo`.
    pub(crate) fn entry_level(&mut self) -> Obj {
        if self.entry.info.is_none() {
            self.entry.info = self.load_entry_info().unwrap_or_default();
            self.tick_entry(0.0);
        }
        if self.entry.info.is_none() { self.map.info } else { self.entry.info }
    }

    fn load_entry_info(&mut self) -> Option<Obj> {
        let package = self.vm.install().package(ENTRY_MAP).ok()?;
        let info = self.vm.object_at(&package, *StoredLevel::read(&package).ok()?.level.actors.first()?);
        self.vm.load(info);
        self.vm.is_a(info, self.variables.level.class).then_some(info)
    }

    /// After the level's own tick.
    #[inline]
    pub(crate) fn tick_entry(&mut self, real_step: f32) {
        self.entry.seconds += f64::from(real_step);
        // `Entry` can also be played, and its clock is then the level's.
        if self.entry.info != self.map.info {
            self.write(self.entry.info, level::TIME_SECONDS, self.entry.seconds as f32);
        }
    }
}
