//! The stored state of sound and music. Actors and assets are stored by name.

use serde::{Deserialize, Serialize};

use crate::state::{Channel, SongProgress};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoredSound {
    pub(crate) voices: Vec<StoredVoice>,
    pub(crate) song: Option<(String, StoredSongProgress)>,
    /// The last moments of a song that script has been told is over.
    pub(crate) tail: Option<(String, StoredSongProgress)>,
    pub(crate) last_id: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredVoice {
    pub(crate) actor: Option<String>,
    pub(crate) sound: String,
    pub(crate) channel: StoredChannel,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredChannel {
    id: u64,
    slot: u8,
    is_ambient: bool,
    location: [f32; 3],
    volume: f32,
    radius: f32,
    pitch: f32,
    has_started: bool,
    is_held_back: bool,
    age: f32,
    position: f64,
}

convert_fields!(
    Channel,
    StoredChannel {
        id,
        slot,
        is_ambient,
        location,
        volume,
        radius,
        pitch,
        has_started,
        is_held_back,
        age,
        position
    }
);

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSongProgress {
    id: u64,
    section: u8,
    loops: bool,
    position: f64,
    fade: f32,
    share: f32,
}

convert_fields!(SongProgress, StoredSongProgress { id, section, loops, position, fade, share });
