//! A save in memory, which shares its map's bytes with the running game.

use std::sync::Arc;

use wandwork_package::{Addition, Package, PackageSize};

use super::read::Save;
use super::seal::seal;
use crate::error::Error;
use crate::state::Playthrough;

/// The whole game between two ticks. It is cheap to take and to keep, and another thread can write it out.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The package whose first bytes are the map's: the map itself, or any save of it.
    pub(super) base: Arc<Package>,
    pub(super) base_size: PackageSize,
    pub(super) addition: Arc<Addition>,
}

impl Snapshot {
    /// The file that [`Game::resume`](crate::Game::resume) takes.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::join(self.base.base_bytes(self.base_size), &self.addition)
    }

    /// The large part, which is the same for every snapshot of one map.
    pub fn map_part(&self) -> Vec<u8> {
        self.base.bare_base(self.base_size)
    }

    /// The small part, which follows the map's bytes.
    pub fn own_part(&self) -> &Addition {
        &self.addition
    }

    /// Makes the same file as [`to_bytes`](Self::to_bytes) from the two parts.
    pub fn join(map_part: &[u8], own_part: &Addition) -> Vec<u8> {
        let mut file = own_part.after(map_part);
        seal(&mut file);
        file
    }

    pub(crate) fn map_size(&self) -> usize {
        self.base_size.bytes
    }
}

/// What the file of a save or a snapshot tells without its game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The name of the map.
    pub map: String,
    /// The ticks that led to a snapshot, over all the times that its run was resumed. A saved game gives zero.
    pub ticks: u64,
    /// The playthrough that the file belongs to.
    pub playthrough: Playthrough,
    /// Whether the saved world had lost actors to an absent or damaged mod.
    pub has_losses: bool,
}

impl Summary {
    /// Reads a snapshot's summary. It fails if the file is damaged or is not a snapshot. `name` is for errors.
    pub fn of_snapshot(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        Ok(Self::of(&Save::parse_snapshot(name, bytes)?))
    }

    pub(super) fn of(Save { package, state, .. }: &Save) -> Self {
        let (map, has_losses) = (package.name().to_owned(), !state.lost.is_empty());
        Self { map, ticks: state.ticks(), playthrough: state.playthrough(), has_losses }
    }
}
