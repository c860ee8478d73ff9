//! Bringing a level to life, from a map, a saved game or a snapshot.
//!
//! Each level has an engine and a VM of its own. So a level that fails to start leaves the old level playing, and
//! nothing piles up from level to level. What outlives a level is written to a package and read back.

use std::rc::Rc;
use std::sync::Arc;

use wandwork_package::{Install, Package};
use wandwork_script::{Changes, Obj, Random, Vm, property_text};

use super::carried::{self, Carried};
use super::format::SavedLevel;
use super::map::{find_map, read_map};
use super::read::Save;
use super::seal::is_sealed;
use super::{begin_play, files, login, playthrough, restore};
use crate::components::Kind;
use crate::engine::{Engine, Observer};
use crate::error::Error;
use crate::input::Found;
use crate::level::variables::{actor, level_info, player_pawn};
use crate::level::{Map, Scenery, StoredLevel, Url};
use crate::options::Options;
use crate::profiler::LoadTimer;
use crate::state::{TravelInventory, UserFiles};
use crate::systems::camera;
use crate::{actions, scenery};

/// A level that has been read, and has run no script yet.
pub(crate) struct PendingLevel {
    vm: Vm,
    map: Map,
    actors: Vec<Obj>,
    saved: Option<SavedLevel>,
    slot: Option<u32>,
    timer: LoadTimer,
}

/// Opens the first level of a run. It also returns the count of ticks that led there, which is zero unless the map is a
/// snapshot.
pub(crate) fn open(
    install: Arc<Install>,
    options: &Options,
    observer: Option<Box<dyn Observer>>,
) -> Result<(Box<Engine>, u64), Error> {
    let (files, changes, notes) = UserFiles::open(options, &install);
    let first_map = install.defaults().get("URL", "LocalMap");
    let mut url = Url::parse(options.map.as_deref().or(first_map).ok_or(Error::NoFirstMap)?);
    let mut pending = match UserFiles::slot_of(&url) {
        Some(slot) if !std::path::Path::new(&url.map).is_file() => {
            PendingLevel::of_slot(&install, &files, &changes, slot)?
        }
        _ => {
            let package = find_map(&install, &mut url)?;
            let stored = StoredLevel::read(&package)?;
            if is_sealed(package.bytes()) || stored.has_begun_play(&package) {
                // The bytes are copied, since a save's package is renamed and the install holds this package.
                let save = Save::parse(package.file(), package.bytes().to_vec())?;
                PendingLevel::of_save(&install, changes, save, None)?
            } else {
                PendingLevel::of_map(&install, changes, package, stored, url)?
            }
        }
    };
    pending.vm.random = Random::new(options.seed);
    let ticks = pending.saved.as_ref().map_or(0, SavedLevel::ticks);
    let mut engine = pending.begin(None, &TravelInventory::default(), files, observer)?;
    if !engine.level.map.is_loaded {
        engine.playthrough.slot = engine.player.saved_slot;
    }
    engine.playthrough.is_trial = !engine.level.map.is_loaded && !playthrough::is_in_first_map(&engine.level);
    for note in notes {
        engine.level.notice(note);
    }
    Ok((engine, ticks))
}

/// Makes the engine that a snapshot holds, and runs no script. `changes` replaces the snapshot's own settings.
/// `scenery`, from the engine that the snapshot was taken of, saves building the lightmaps and meshes again.
pub(crate) fn resume(
    install: &Arc<Install>,
    files: UserFiles,
    changes: Option<Changes>,
    mut save: Save,
    scenery: Option<Rc<Scenery>>,
    observer: Option<Box<dyn Observer>>,
) -> Result<Box<Engine>, Error> {
    let changes = changes.unwrap_or_else(|| save.state.take_settings());
    PendingLevel::of_save(install, changes, save, scenery)?.begin(
        None,
        &TravelInventory::default(),
        files,
        observer,
    )
}

impl PendingLevel {
    fn read(
        install: &Arc<Install>,
        changes: Changes,
        package: Arc<Package>,
        stored: StoredLevel,
        mut url: Url,
        saved: Option<SavedLevel>,
        scenery: Option<Rc<Scenery>>,
    ) -> Result<Self, Error> {
        let mut timer = LoadTimer::start();
        let mut vm = Vm::new::<Engine>(install.clone())?;
        vm.adopt_setting_changes(changes);
        timer.finished("packages");
        match &saved {
            Some(saved) => saved.expect_layouts(&mut vm, &package),
            None => url.add_defaults(vm.settings("User").section("DefaultPlayer")),
        }
        let (map, actors) = read_map(&mut vm, package, stored, url, saved.is_some(), scenery)?;
        timer.finished("geometry_and_classes");
        Ok(Self { vm, map, actors, saved, slot: None, timer })
    }

    pub(super) fn of_map(
        install: &Arc<Install>,
        changes: Changes,
        package: Arc<Package>,
        stored: StoredLevel,
        url: Url,
    ) -> Result<Self, Error> {
        Self::read(install, changes, package, stored, url, None, None)
    }

    fn of_save(
        install: &Arc<Install>,
        changes: Changes,
        save: Save,
        scenery: Option<Rc<Scenery>>,
    ) -> Result<Self, Error> {
        let url = Url::from_stored(&save.stored.level.url);
        Self::read(install, changes, save.package, save.stored, url, Some(save.state), scenery)
    }

    /// Reads a slot. If its save is damaged, the previous save stands in.
    pub(super) fn of_slot(
        install: &Arc<Install>,
        files: &UserFiles,
        changes: &Changes,
        slot: u32,
    ) -> Result<Self, Error> {
        let mut first_error = None;
        for Found { path: name, contents } in files.saves(install, slot) {
            let save = contents
                .map_err(Error::UnreadableSlot)
                .and_then(|bytes| Ok(Save::parse(&name, bytes.to_vec())?));
            match save.and_then(|save| Self::of_save(install, changes.clone(), save, None)) {
                Ok(mut pending) => {
                    pending.slot = Some(slot);
                    if let Some(error) = first_error {
                        let text = format!("{error}; {name} is loaded in its place");
                        pending.vm.diagnostics.say(wandwork_script::MessageKind::Notice, text);
                    }
                    return Ok(pending);
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or(Error::EmptySlot(slot)))
    }

    /// The text for the loading screen: `LevelEnterText`, or else the map's name.
    pub(super) fn title(&mut self) -> String {
        if self.saved.is_some() {
            self.vm.resume(self.map.info);
        }
        let text =
            property_text(&mut self.vm, self.map.info, "LevelEnterText").filter(|text| !text.is_empty());
        text.unwrap_or_else(|| self.map.url.map.clone())
    }

    /// Makes the level's engine. A map runs its start-up events and logs the player in, a saved game only logs the
    /// player in, and a snapshot runs no script.
    pub(super) fn begin(
        self,
        carried: Option<Carried>,
        inventory: &TravelInventory,
        files: UserFiles,
        observer: Option<Box<dyn Observer>>,
    ) -> Result<Box<Engine>, Error> {
        let Self { mut vm, map, actors, saved, slot, mut timer } = self;
        if let Some(carried) = &carried {
            carried.restore_objects(&mut vm);
        }
        if let Some(saved) = &saved {
            saved.restore_objects(&mut vm, &map.package, &actors);
        }
        if observer.is_some() {
            vm.start_debugging();
        }
        let mut engine = Engine::new(vm, map);
        engine.observer = observer;
        files::use_files(&mut engine, files);
        if let Some(carried) = carried {
            carried::restore_carried(&mut engine, carried);
        }
        match saved {
            None => {
                engine.level.insert_loaded(&actors);
                timer.finished("actors");
                begin_play::begin_play(&mut engine)?;
                login::log_in(&mut engine, Some(inventory))?;
                engine.entered_with = inventory.clone();
                timer.finished("start_up_events");
                scenery::build_scene(&mut engine.level);
                camera::aim_camera(&mut engine);
            }
            Some(saved) if saved.is_exact() => restore::restore_level(&mut engine, saved, &actors),
            Some(saved) => {
                restore::restore_level(&mut engine, saved, &actors);
                complete_saved_level(&mut engine);
                login::log_in(&mut engine, None)?;
                camera::aim_camera(&mut engine);
            }
        }
        if slot.is_some() {
            engine.playthrough.slot = slot;
            engine.level.map.is_loaded = true;
        }
        timer.finished("lightmaps_and_textures");
        timer.hand_to(&mut engine);
        Ok(engine)
    }
}

/// Fills in what a saved game leaves out. No start-up event runs.
fn complete_saved_level(engine: &mut Engine) {
    begin_play::each_slot(engine, |engine, actor| {
        engine.level.write(actor, actor::LEVEL, engine.level.map.info);
        engine.level.write(actor, actor::X_LEVEL, engine.level.map.object);
        if engine.level.is(actor, Kind::PLAYER_PAWN) {
            engine.level.write(actor, player_pawn::PLAYER, Obj::NONE);
        }
        if engine.level.is(actor, Kind::EMITTER) {
            actions::add_particle_system(&mut engine.level, actor, true);
        }
    });
    engine.level.write(engine.level.map.info, level_info::LEVEL_ACTION, 0);
    engine.level.view.mark_all_seen(engine.level.clock.seconds);
}
