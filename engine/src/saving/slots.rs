//! The games that script saves, and the small files by which HP1's menu describes them.

use wandwork_package::{Package, PackageWriter};
use wandwork_script::{Native, Obj, Str, native};

use super::files::{INFO_FILE, SLOTS, info_name, save_name};
use crate::engine::Engine;
use crate::variables::{Variable, level, slot};

#[rustfmt::skip]
pub(crate) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "SaveGameSaveInfo", |engine: &mut Engine, _: Obj, name: Str, info: Obj| engine.write_slot_info(name, info).is_some()),
    native!("Actor", "LoadGameSaveInfo", |engine: &mut Engine, _: Obj, name: Str, info: Obj| engine.read_slot_info(name, info).is_some()),
    native!("Actor", "SaveGameExists", quick_save_exists),
];

const QUICK_SLOT: u32 = 9;
/// In the file's order. The level's name follows them.
const NUMBERS: [Variable<i32>; 4] = [slot::BEANS, slot::STARS, slot::POINTS, slot::SAVE_POINT];
const LARGEST_INFO: usize = 64 << 10;
const SAVING: u8 = 2;

fn slot_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|slot| SLOTS.contains(slot))
}

fn quick_save_exists(engine: &mut Engine, _: Obj) -> bool {
    let save = engine.files.slot_file(engine.vm.install(), &save_name(QUICK_SLOT), 1);
    save.is_some_and(|save| save.contents.is_ok_and(|bytes| !bytes.is_empty()))
}

impl Engine {
    /// Writes the level as it is now, which may be in mid-script: HP1 lifts its pause only around this command.
    pub(crate) fn save_game(&mut self, slot: &str) -> Result<(), String> {
        let slot = slot_number(slot).ok_or_else(|| format!("expected a slot from 0 to {}", SLOTS.end - 1))?;
        let action = self.read(self.map.info, level::ACTION);
        self.write(self.map.info, level::ACTION, SAVING);
        let saved = self.save_level(None).map_err(|error| error.to_string());
        self.write(self.map.info, level::ACTION, action);
        let outcome = saved.and_then(|saved| self.files.write_save(slot, &saved.to_bytes()));
        self.files.failed_slot = outcome.is_err().then_some(slot);
        match outcome {
            Ok(()) => (self.playthrough.slot, self.player.saved_slot) = (Some(slot), Some(slot)),
            Err(error) => self.tell_player(format!("The game was not saved. {error}")),
        }
        Ok(())
    }

    fn slot_of_info(&self, name: Str, info: Obj) -> Option<u32> {
        let name = self.vm.text(name);
        let (start, number) = name.split_at_checked(INFO_FILE.len())?;
        slot_number(number).filter(|_| {
            start.eq_ignore_ascii_case(INFO_FILE) && self.vm.is_a(info, self.variables.slot.class)
        })
    }

    /// After a save that failed, the slot goes on describing the one that it still holds.
    fn write_slot_info(&mut self, name: Str, info: Obj) -> Option<()> {
        let number =
            self.slot_of_info(name, info).filter(|&number| self.files.failed_slot != Some(number))?;
        let mut file = PackageWriter::new().body();
        file.write(&NUMBERS.map(|variable| self.read(info, variable)));
        file.write(&self.vm.text(self.read(info, slot::LEVEL)));
        let outcome = self.files.write_slot_file(&info_name(number), &file.into_bytes());
        outcome.map_err(|error| self.notice(error)).ok()
    }

    /// A short file leaves the later variables as they were.
    fn read_slot_info(&mut self, name: Str, info: Obj) -> Option<()> {
        let name = info_name(self.slot_of_info(name, info)?);
        let found = self.files.slot_file(self.vm.install(), &name, LARGEST_INFO)?;
        let bytes = found.contents.map_err(|error| self.notice(error)).ok()?;
        // The file is no package, but is encoded as one's contents are.
        let encoding = Package::parse(&name, PackageWriter::new().finish()).ok()?;
        let mut reader = encoding.reader_over(&bytes);
        let is_whole = NUMBERS
            .into_iter()
            .all(|variable| reader.read().map(|number| self.write(info, variable, number)).is_ok());
        if let (true, Ok(level)) = (is_whole, reader.read::<String>()) {
            let level = self.vm.string(&level);
            self.write(info, slot::LEVEL, level);
        }
        Some(())
    }
}
