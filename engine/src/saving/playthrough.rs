//! Whose game this is: what tells one player's progress from another's, and from a look at a map.

use serde::{Deserialize, Serialize};

use crate::engine::Engine;
use crate::ini::map_extension;
use crate::level::Url;

/// One way through the game, from its title screen on. Saves and snapshots keep it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Playthrough {
    /// The slot that it was last saved in or loaded from.
    pub slot: Option<u32>,
    /// Whether it began in a map that was asked for by name, and not where the game begins.
    pub is_trial: bool,
    /// The real time that it has been played for.
    pub seconds: f64,
}

impl Engine {
    /// Whether this is the map that the game's ini starts with.
    pub(crate) fn is_in_first_map(&self) -> bool {
        let first = self.vm.install().defaults().get("URL", "LocalMap").map(|url| Url::parse(url.trim()).map);
        first.is_some_and(|map| {
            map.split('.').next().is_some_and(|stem| stem.eq_ignore_ascii_case(self.map.package.name()))
        })
    }

    /// The first map is a title screen, unless the game has no other or has been saved there.
    pub(crate) fn is_at_title(&self) -> bool {
        let install = self.vm.install();
        let is_other = |map: &String| {
            !map.eq_ignore_ascii_case(self.map.package.name())
                && !map.eq_ignore_ascii_case(crate::level::ENTRY_MAP)
        };
        self.playthrough.slot.is_none()
            && self.is_in_first_map()
            && install.names_with_extension(map_extension(install)).iter().any(is_other)
    }

    /// For a level that has just been travelled to from `left`.
    pub(crate) fn continue_playthrough(&mut self, left: &Self) {
        if self.map.is_loaded {
            // One who loads a slot in real play makes it their own.
            self.playthrough.is_trial &= left.playthrough.is_trial;
        } else if !self.is_at_title() {
            let slot = self.playthrough.slot.or(left.playthrough.slot);
            self.playthrough = Playthrough { slot, ..left.playthrough };
        }
    }
}
