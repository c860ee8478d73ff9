//! Saved games, snapshots, and the user's files. `docs/saves.md` gives the formats.

mod carried;
mod files;
mod journal;
mod level;
mod playthrough;
mod seal;
mod settings;
mod slots;
mod snapshot;

pub(crate) use carried::Carried;
pub use files::SlotFile;
pub(crate) use files::UserFiles;
pub(crate) use journal::{EarlierFiles, FileEvent, Found, Journal, Replaced};
pub(crate) use level::{Save, SavedLevel};
pub use playthrough::Playthrough;
pub(crate) use seal::is_sealed;
pub(crate) use slots::NATIVES;
pub use snapshot::{Snapshot, Summary};
