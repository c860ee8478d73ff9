//! Bringing a level to life, from a map, a saved game or a snapshot.
//!
//! Each level has an engine and a VM of its own. So one that fails to start leaves the old one playing, and
//! nothing piles up from level to level. What outlives a level is written to a package and read back.

use std::rc::Rc;
use std::sync::Arc;

use wandwork_package::{Install, Package};
use wandwork_script::{Changes, Obj, Random, Vm, property_text};

use super::luggage::Luggage;
use super::{Map, StoredLevel, Url, find_map, read_map};
use crate::actors::Kind;
use crate::drawing::Scenery;
use crate::engine::Engine;
use crate::saving::{Carried, Found, Save, SavedLevel, UserFiles, is_sealed};
use crate::tools::LoadTimer;
use crate::variables::{actor, level, player_pawn};
use crate::{Error, Options};

/// A level that has been read, and has run no script yet.
pub(crate) struct Arrival {
    vm: Vm,
    map: Map,
    actors: Vec<Obj>,
    saved: Option<SavedLevel>,
    slot: Option<u32>,
    timer: LoadTimer,
}

/// The first level of a run.
pub(crate) fn open(install: Arc<Install>, options: &Options) -> Result<Box<Engine>, Error> {
    let (files, changes, notes) = UserFiles::open(options, &install);
    let first_map = install.defaults().get("URL", "LocalMap");
    let unnamed =
        || Error::Unknown("the game's Default.ini names no LocalMap, so a map must be given".to_owned());
    let mut url = Url::parse(options.map.as_deref().or(first_map).ok_or_else(unnamed)?);
    let mut arrival = match UserFiles::slot_of(&url) {
        Some(slot) if !std::path::Path::new(&url.map).is_file() => {
            Arrival::of_slot(&install, &files, &changes, slot)?
        }
        _ => {
            let package = find_map(&install, &mut url)?;
            let stored = StoredLevel::read(&package)?;
            if is_sealed(package.bytes()) || stored.has_begun_play(&package) {
                // A copy, since it is to be renamed and the install holds this one.
                Arrival::of_save(
                    &install,
                    changes,
                    Save::parse(package.file(), package.bytes().to_vec())?,
                    None,
                )?
            } else {
                Arrival::of_map(&install, changes, package, stored, url)?
            }
        }
    };
    arrival.vm.random = Random::new(options.seed);
    let mut engine = arrival.begin(None, &Luggage::default(), files)?;
    if !engine.map.is_loaded {
        engine.playthrough.slot = engine.player.saved_slot;
    }
    engine.playthrough.is_trial = !engine.map.is_loaded && !engine.is_in_first_map();
    notes.into_iter().for_each(|note| engine.notice(note));
    Ok(engine)
}

/// The moment that a snapshot holds. With `changes`, those are the settings in place of its own. `scenery` is that of
/// the engine which it was taken of.
pub(crate) fn resume(
    install: &Arc<Install>,
    files: UserFiles,
    changes: Option<Changes>,
    mut save: Save,
    scenery: Option<Rc<Scenery>>,
) -> Result<Box<Engine>, Error> {
    let changes = changes.unwrap_or_else(|| save.state.take_settings());
    Arrival::of_save(install, changes, save, scenery)?.begin(None, &Luggage::default(), files)
}

impl Arrival {
    fn read(
        install: &Arc<Install>,
        changes: Changes,
        package: Arc<Package>,
        stored: StoredLevel,
        mut url: Url,
        saved: Option<SavedLevel>,
        scenery: Option<Rc<Scenery>>,
    ) -> Result<Self, Error> {
        let (mut timer, mut vm) = (LoadTimer::start(), Vm::new::<Engine>(install.clone())?);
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

    /// If a slot's save is damaged, the one before it stands in.
    pub(super) fn of_slot(
        install: &Arc<Install>,
        files: &UserFiles,
        changes: &Changes,
        slot: u32,
    ) -> Result<Self, Error> {
        let mut first_error = None;
        for Found { path: name, contents } in files.saves(install, slot) {
            let save =
                contents.map_err(Error::Unknown).and_then(|bytes| Ok(Save::parse(&name, bytes.to_vec())?));
            match save.and_then(|save| Self::of_save(install, changes.clone(), save, None)) {
                Ok(mut arrival) => {
                    arrival.slot = Some(slot);
                    if let Some(error) = first_error {
                        let text = format!("{error}; {name} is loaded in its place");
                        arrival.vm.diagnostics.say(wandwork_script::MessageKind::Notice, text);
                    }
                    return Ok(arrival);
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| Error::Unknown(format!("there is no saved game in slot {slot}"))))
    }

    /// What the loading screen is given.
    pub(super) fn title(&mut self) -> String {
        if self.saved.is_some() {
            self.vm.resume(self.map.info);
        }
        let text =
            property_text(&mut self.vm, self.map.info, "LevelEnterText").filter(|text| !text.is_empty());
        text.unwrap_or_else(|| self.map.url.map.clone())
    }

    pub(super) fn begin(
        self,
        carried: Option<Carried>,
        luggage: &Luggage,
        files: UserFiles,
    ) -> Result<Box<Engine>, Error> {
        let Self { mut vm, map, actors, saved, slot, mut timer } = self;
        carried.iter().for_each(|carried| carried.restore_objects(&mut vm));
        saved.iter().for_each(|saved| saved.restore_objects(&mut vm, &map.package, &actors));
        let mut engine = Engine::new(vm, map);
        engine.use_files(files);
        carried.into_iter().for_each(|carried| engine.take_over(carried));
        match saved {
            None => {
                engine.adopt(&actors);
                timer.finished("actors");
                engine.begin_play()?;
                engine.log_in(Some(luggage))?;
                engine.map.entered_with = luggage.clone();
                timer.finished("start_up_events");
                engine.build_scene();
                engine.aim_camera();
            }
            Some(saved) if saved.is_exact() => engine.restore_level(saved, &actors),
            Some(saved) => {
                engine.restore_level(saved, &actors);
                engine.mend_saved_level();
                engine.log_in(None)?;
                engine.aim_camera();
            }
        }
        if slot.is_some() {
            (engine.playthrough.slot, engine.map.is_loaded) = (slot, true);
        }
        timer.finished("lightmaps_and_textures");
        timer.hand_to(&mut engine);
        Ok(engine)
    }
}

impl Engine {
    /// Fills in what a saved game leaves out. No start-up event runs.
    fn mend_saved_level(&mut self) {
        self.each_slot(|engine, actor| {
            engine.write(actor, actor::LEVEL, engine.map.info);
            engine.write(actor, actor::X_LEVEL, engine.map.object);
            if engine.is(actor, Kind::PLAYER_PAWN) {
                engine.write(actor, player_pawn::PLAYER, Obj::NONE);
            }
            if engine.is(actor, Kind::EMITTER) {
                engine.fill_emitter(actor, true);
            }
        });
        self.write(self.map.info, level::ACTION, 0);
        self.map.view.remember_all(self.clock.seconds);
    }
}
