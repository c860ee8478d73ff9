//! Loading a level, travel to the next, saved games, snapshots and the user's files.
//!
//! `docs/saves.md` gives the formats.

mod begin_play;
mod carried;
mod file_journal;
mod files;
mod format;
mod inventory;
mod load;
mod login;
mod map;
mod player;
mod playthrough;
mod read;
mod restore;
mod seal;
mod session;
mod settings;
mod slot_file;
mod slots;
mod snapshot;
mod sound;
mod travel;
mod view;
mod write;

pub(crate) use self::begin_play::forget_the_editor;
pub(crate) use self::files::{save_name, use_files};
pub(crate) use self::load::{open, resume};
pub(crate) use self::map::{find_map, read_map};
pub(crate) use self::playthrough::is_at_title;
pub(crate) use self::read::Save;
pub(crate) use self::session::hand_over_session;
pub(crate) use self::settings::keep_settings;
pub use self::slot_file::SlotFile;
pub(crate) use self::slots::{read_slot_info, save_game, write_slot_info};
pub use self::snapshot::{Snapshot, Summary};
pub(crate) use self::travel::{
    advance_travel, arrive, is_between_levels, is_settled, poll_travel, queue_travel,
};
pub(crate) use self::write::save_level;
