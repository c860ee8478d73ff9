//! Plain state that is no actor's: the player, the canvas, the sound, travel, the session and the render cache.

mod bindings;
mod canvas;
mod event_filters;
mod font;
mod outcomes;
mod player;
mod profile;
mod profiler;
mod render_cache;
mod session;
mod sound;
mod travel;
mod typeface;
mod user_files;

pub(crate) use self::bindings::{Action, Bindings, SECTION, misspelt_keys, split_word};
pub(crate) use self::canvas::{
    AUTHORED_SIZE, AssetRecipe, CanvasLayer, CanvasState, DisplaySettings, Screen,
};
pub(crate) use self::font::Font;
pub(crate) use self::outcomes::Outcomes;
pub use self::outcomes::{Happening, Participant};
pub(crate) use self::player::{Arena, Jump, Player};
pub use self::profile::{
    Archetype, Call, CallKind, Place, Profile, QueryCost, QueryCounts, Share, SlowTick, Span,
};
pub(crate) use self::profiler::{Profiler, TickLog, TickRecord, Usage};
pub(crate) use self::render_cache::{
    Coronas, DrawnAssets, DrawnPose, PoseKind, RenderCache, ResolvedSequence,
};
pub use self::session::Request;
pub(crate) use self::session::Session;
pub(crate) use self::sound::{
    ActiveVoice, Channel, Clip, Music, SLOT_AMBIENT, SLOT_MISC, SLOT_NONE, SongProgress, Sound,
    SoundSettings, finite,
};
pub use self::travel::Playthrough;
pub(crate) use self::travel::{Destination, EntryLevel, TravelInventory, TravelState};
pub(crate) use self::typeface::{Glyph, Typeface};
pub(crate) use self::user_files::{SettingsFile, UserFiles};
