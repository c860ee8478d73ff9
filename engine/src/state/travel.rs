//! Where the player is going, and what goes along.

use std::sync::Arc;

use wandwork_package::Package;
use wandwork_script::{Manifest, Obj};

/// All that is kept of the level `Entry`, which retail runs beside every other.
#[derive(Clone, Copy, Default)]
pub(crate) struct EntryLevel {
    /// The level's `LevelInfo`, once script has asked for it.
    pub(crate) info: Obj,
    /// The real seconds since the run began.
    pub(crate) seconds: f64,
}

/// The `travel` variables of the pawn and of its inventory, written to a package.
#[derive(Clone, Default)]
pub(crate) struct TravelInventory {
    /// The first export is the pawn, and the others are the pawn's items. There is no package if nothing is carried.
    pub(crate) package: Option<Arc<Package>>,
    pub(crate) manifest: Manifest,
}

impl TravelInventory {
    /// Reads what [`bytes`](Self::bytes) gave. Bytes that are not a package with exports give an empty inventory.
    pub(crate) fn from_bytes(bytes: Vec<u8>, manifest: Manifest) -> Self {
        let package = Package::parse("Luggage", bytes).ok().filter(|package| !package.exports().is_empty());
        Self { package: package.map(Arc::new), manifest }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.package.as_ref().map_or(&[], |package| package.bytes())
    }
}

/// How far a change of level has got. The level ticks only in `None` and `Queued`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum TravelState {
    #[default]
    None,
    /// Script has asked to travel, and the tick is not over yet.
    Queued(Destination),
    /// The picture is fading out, and still has this brightness.
    Fading(Destination, f32),
    /// The new level is in place behind its loading screen, for so many more seconds.
    Arriving(f32),
}

/// The arguments of a `ClientTravel`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Destination {
    pub(crate) url: String,
    /// Whether the options of the present URL carry over.
    pub(crate) is_relative: bool,
    /// Whether the `travel` variables go along, which script calls `bItems`.
    pub(crate) keeps_items: bool,
}

/// One way through the game, from its title screen on. Saves and snapshots keep it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Playthrough {
    /// The slot that the game was last saved in or loaded from.
    pub slot: Option<u32>,
    /// Whether play began in a map that was asked for by name, and not where the game begins.
    pub is_trial: bool,
    /// The real seconds that have been played.
    pub seconds: f64,
}
