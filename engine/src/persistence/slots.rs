//! The games that script saves, and the small files by which HP1's menu describes them.

use wandwork_package::{Package, PackageWriter};
use wandwork_script::{Obj, Str};

use super::files::{INFO_FILE, SLOTS, info_name};
use super::write;
use crate::actions;
use crate::engine::Engine;
use crate::level::LevelState;
use crate::level::variables::{Variable, game_save_info, level_info};

/// The numbers of a slot's description, in the file's order. The level's name follows them.
const NUMBERS: [Variable<i32>; 4] = [
    game_save_info::NUM_BEANS,
    game_save_info::NUM_STARS,
    game_save_info::NUM_POINTS,
    game_save_info::SAVE_POINT_ID,
];
const MAX_INFO_BYTES: usize = 64 << 10;
/// Script's `LEVACT_Saving`.
const LEVACT_SAVING: u8 = 2;

fn slot_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|slot| SLOTS.contains(slot))
}

/// Writes the level as it is now, which may be in mid-script: HP1 lifts its pause only around this command.
pub(crate) fn save_game(engine: &mut Engine, slot: &str) -> Result<(), String> {
    let slot = slot_number(slot).ok_or_else(|| format!("expected a slot from 0 to {}", SLOTS.end - 1))?;
    const WORK_PER_FILE: usize = 20_000_000;
    const WORK_PER_OBJECT: usize = 2000;
    engine.level.vm.charge(WORK_PER_FILE + WORK_PER_OBJECT * engine.level.vm.object_count());
    let action = engine.level.read(engine.level.map.info, level_info::LEVEL_ACTION);
    engine.level.write(engine.level.map.info, level_info::LEVEL_ACTION, LEVACT_SAVING);
    let saved = write::save_level(engine, None).map_err(|error| error.to_string());
    engine.level.write(engine.level.map.info, level_info::LEVEL_ACTION, action);
    let outcome = saved.and_then(|saved| engine.session.files.write_save(slot, &saved.to_bytes()));
    engine.session.files.failed_slot = outcome.is_err().then_some(slot);
    match outcome {
        Ok(()) => {
            engine.playthrough.slot = Some(slot);
            engine.player.saved_slot = Some(slot);
        }
        Err(error) => actions::tell_player(engine, format!("The game was not saved. {error}")),
    }
    Ok(())
}

fn slot_of_info(level: &LevelState, name: Str, info: Obj) -> Option<u32> {
    let name = level.vm.text(name);
    let (start, number) = name.split_at_checked(INFO_FILE.len())?;
    slot_number(number).filter(|_| {
        start.eq_ignore_ascii_case(INFO_FILE) && level.vm.is_a(info, level.variables.game_save_info.class)
    })
}

/// Writes a slot's description, and returns `None` if it did not. After a save that failed, the slot goes on describing
/// the save that it still holds.
pub(crate) fn write_slot_info(engine: &mut Engine, name: Str, info: Obj) -> Option<()> {
    let number = slot_of_info(&engine.level, name, info)
        .filter(|&number| engine.session.files.failed_slot != Some(number))?;
    let mut file = PackageWriter::new().body();
    file.write(&NUMBERS.map(|variable| engine.level.read(info, variable)));
    file.write(&engine.level.vm.text(engine.level.read(info, game_save_info::CURRENT_LEVEL_STRING)));
    let outcome = engine.session.files.write_slot_file(&info_name(number), &file.into_bytes());
    outcome.map_err(|error| engine.level.notice(error)).ok()
}

/// Reads a slot's description into `info`, and returns `None` if there is none. A short file leaves the later variables
/// as they were.
pub(crate) fn read_slot_info(engine: &mut Engine, name: Str, info: Obj) -> Option<()> {
    let name = info_name(slot_of_info(&engine.level, name, info)?);
    let found = engine.session.files.slot_file(engine.level.vm.install(), &name, MAX_INFO_BYTES)?;
    let bytes = found.contents.map_err(|error| engine.level.notice(error)).ok()?;
    // The file is not a package, but its values are encoded as a package's are.
    let encoding = Package::parse(&name, PackageWriter::new().finish()).ok()?;
    let mut reader = encoding.reader_over(&bytes);
    for variable in NUMBERS {
        let Ok(number) = reader.read() else { return Some(()) };
        engine.level.write(info, variable, number);
    }
    if let Ok(level) = reader.read::<String>() {
        let level = engine.level.vm.string(&level);
        engine.level.write(info, game_save_info::CURRENT_LEVEL_STRING, level);
    }
    Some(())
}
