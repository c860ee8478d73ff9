//! The natives by which HP1's menu describes saved games.

use wandwork_script::{Native, Obj, Str, native};

use crate::engine::Engine;
use crate::persistence::{self, save_name};

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "SaveGameSaveInfo", |engine: &mut Engine, _: Obj, name: Str, info: Obj| persistence::write_slot_info(engine, name, info).is_some()).costing(10_000_000),
    native!("Actor", "LoadGameSaveInfo", |engine: &mut Engine, _: Obj, name: Str, info: Obj| persistence::read_slot_info(engine, name, info).is_some()).costing(200_000),
    native!("Actor", "SaveGameExists", save_game_exists).costing(1_000_000),
];

/// The slot of HP1's quick save, which is the only one that `SaveGameExists` asks about.
const QUICK_SLOT: u32 = 9;

fn save_game_exists(engine: &mut Engine, _: Obj) -> bool {
    let save = engine.session.files.slot_file(engine.level.vm.install(), &save_name(QUICK_SLOT), 1);
    save.is_some_and(|save| save.contents.is_ok_and(|bytes| !bytes.is_empty()))
}
