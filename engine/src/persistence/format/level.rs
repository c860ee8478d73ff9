//! The root of the stored state, and what belongs to the level as a whole.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use wandwork_script::Manifest;

use super::arena::StoredArena;
use super::{Extras, StoredSession, StoredSound};
use crate::level::Clock;
use crate::state::{Destination, Playthrough, TravelState};

/// The engine's own state, in both saved games and snapshots.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedLevel {
    pub(crate) map: String,
    /// How many bytes, names, imports and exports the map had. Retail's saves give `None`.
    pub(crate) base: Option<[usize; 4]>,
    pub(crate) manifest: Manifest,
    /// Level time. Retail's saves give `None`.
    pub(crate) seconds: Option<f64>,
    pub(crate) absent_actors: usize,
    pub(crate) extras: Vec<Extras>,
    pub(crate) arena: Option<StoredArena>,
    /// The package of the `travel` values that the level was entered with.
    pub(crate) entered_with: Vec<u8>,
    pub(crate) entered_with_manifest: Manifest,
    /// Format 1 does not store this.
    pub(crate) playthrough: Option<StoredPlaythrough>,
    /// The classes of the actors that an earlier load had to leave out.
    pub(crate) lost: Vec<String>,
    pub(crate) exact: Option<Exact>,
}

/// What only a snapshot holds.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Exact {
    /// The ticks of the whole run.
    pub(crate) ticks: u64,
    pub(crate) clock: StoredClock,
    /// What `bTicked` equals once an actor has run.
    pub(crate) parity: bool,
    /// The actors that have been destroyed and not yet collected.
    pub(crate) destroyed: Vec<i32>,
    pub(crate) view: StoredView,
    pub(crate) passage: StoredTravelState,
    pub(crate) session: StoredSession,
    pub(crate) sound: StoredSound,
}

/// The camera, and which zones count as seen.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredView {
    pub(crate) location: Vec3,
    pub(crate) rotation: [i32; 3],
    pub(crate) fov: f32,
    pub(crate) viewer: i32,
    pub(crate) seen: u64,
    pub(crate) seen_anyhow: u64,
    pub(crate) last_seen: Vec<f64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredClock {
    ticks: u64,
    seconds: f64,
    real_step: f32,
}

convert_fields!(Clock, StoredClock { ticks, seconds, real_step });

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredPlaythrough {
    slot: Option<u32>,
    is_trial: bool,
    seconds: f64,
}

convert_fields!(Playthrough, StoredPlaythrough { slot, is_trial, seconds });

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredDestination {
    url: String,
    is_relative: bool,
    keeps_items: bool,
}

convert_fields!(Destination, StoredDestination { url, is_relative, keeps_items });

#[derive(Default, Serialize, Deserialize)]
pub(crate) enum StoredTravelState {
    #[default]
    None,
    Queued(StoredDestination),
    Fading(StoredDestination, f32),
    Arriving(f32),
}

impl From<TravelState> for StoredTravelState {
    fn from(value: TravelState) -> Self {
        match value {
            TravelState::None => Self::None,
            TravelState::Queued(destination) => Self::Queued(destination.into()),
            TravelState::Fading(destination, brightness) => Self::Fading(destination.into(), brightness),
            TravelState::Arriving(seconds) => Self::Arriving(seconds),
        }
    }
}

impl From<StoredTravelState> for TravelState {
    fn from(value: StoredTravelState) -> Self {
        match value {
            StoredTravelState::None => Self::None,
            StoredTravelState::Queued(destination) => Self::Queued(destination.into()),
            StoredTravelState::Fading(destination, brightness) => {
                Self::Fading(destination.into(), brightness)
            }
            StoredTravelState::Arriving(seconds) => Self::Arriving(seconds),
        }
    }
}
