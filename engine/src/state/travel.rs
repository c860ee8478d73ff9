//! Where the player is going, and what goes along.

use std::sync::Arc;

use wandwork_package::Package;
use wandwork_script::{Manifest, Obj};

#[derive(Clone, Copy, Default)]
pub(crate) struct EntryLevel {
    /// Its `LevelInfo`, once script has asked for it.
    pub(crate) info: Obj,
    /// Real seconds since the run began.
    pub(crate) seconds: f64,
}

#[derive(Clone, Default)]
pub(crate) struct TravelInventory {
    /// Its first export is the pawn, and its others are the pawn's items. `None` if nothing is carried.
    pub(crate) package: Option<Arc<Package>>,
    pub(crate) manifest: Manifest,
}

impl TravelInventory {
    /// Empty unless these are the [bytes](Self::bytes) of one that holds something.
    pub(crate) fn from_bytes(bytes: Vec<u8>, manifest: Manifest) -> Self {
        let package = Package::parse("Luggage", bytes).ok().filter(|package| !package.exports().is_empty());
        Self { package: package.map(Arc::new), manifest }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.package.as_ref().map_or(&[], |package| package.bytes())
    }
}

/// How far a change of level has got. The level ticks only in the first two.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum TravelState {
    #[default]
    None,
    Queued(Destination),
    /// With how bright the picture still is.
    Fading(Destination, f32),
    /// The new level is in place behind its loading screen, for so many more seconds.
    Arriving(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Destination {
    pub(crate) url: String,
    /// Whether the present options carry over.
    pub(crate) is_relative: bool,
    pub(crate) keeps_items: bool,
}

/// One way through the game, from its title screen on. Saves and snapshots keep it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Playthrough {
    /// The slot that it was last saved in or loaded from.
    pub slot: Option<u32>,
    /// Whether it began in a map that was asked for by name, and not where the game begins.
    pub is_trial: bool,
    /// The real time that it has been played for.
    pub seconds: f64,
}
