//! Saved games, snapshots, and the user's files. `docs/saves.md` gives the formats.

mod carried;
mod files;
mod level;
mod slots;

pub(crate) use carried::Carried;
pub(crate) use files::UserFiles;
pub(crate) use level::{Save, SavedLevel};
pub(crate) use slots::NATIVES;
