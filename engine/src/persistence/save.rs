//! A running level as a package: its map's own bytes, with the actors as they are now added after them.

use std::sync::Arc;

use wandwork_package::{Error, ObjectFlags, ObjectRef, Package, PackageSize, Tag, TagValue};
use wandwork_script::{Changes, Obj, Saver, Vm};

use super::format::{Exact, Extras, SavedLevel};
use super::seal::{is_broken, is_sealed};
use super::snapshot::Snapshot;
use super::{carried, sound, view};
use crate::components::{Decal, Kind, ParticleSystem, RootMotion};
use crate::engine::Engine;
use crate::level::variables::level_info;
use crate::level::{ActorSet, LevelState, LifeState, StoredLevel};
use crate::scenery;
use crate::state::{Playthrough, TravelInventory};
use crate::systems::{input, poses};

/// The export that retail's saves lack. Its tags are the format's version, and a [`SavedLevel`] in CBOR.
const STATE_EXPORT: &str = "WandworkState";
/// Format 2 adds the seal, and describes its structs, enums and texts in the manifest.
const VERSION: i32 = 2;

/// A saved game or a snapshot, as it is read from its file.
pub(crate) struct Save {
    /// It has its map's name, so that objects keep their paths and their translations.
    pub(crate) package: Arc<Package>,
    pub(crate) stored: StoredLevel,
    pub(crate) state: SavedLevel,
}

impl Save {
    pub(crate) fn parse(file: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        if is_broken(&bytes) {
            return Err(Error::file(file, "it is damaged: its checksum is wrong"));
        }
        let package = Package::parse(file, bytes)?;
        let stored = StoredLevel::read(&package)?;
        if !stored.has_begun_play(&package) {
            return Err(Error::file(file, "a map, not a saved game"));
        }
        let state = match package.exports_named(STATE_EXPORT).last() {
            Some(&export) => SavedLevel::decode(&package, export)?,
            None => {
                let map = stored.level.url.map.split('.').next().unwrap_or_default().to_owned();
                SavedLevel { map, ..SavedLevel::default() }
            }
        };
        if state.base.is_some_and(|[.., exports]| stored.export.export() >= Some(exports)) {
            return Err(Error::file(package.file(), "its state is damaged: its map has no level"));
        }
        Ok(Self { package: Arc::new(package.named(&state.map)), stored, state })
    }

    pub(crate) fn parse_snapshot(file: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let save = Self::parse(file, bytes)?;
        if save.state.is_exact() { Ok(save) } else { Err(Error::file(file, "a saved game, not a snapshot")) }
    }
}

/// What the state's export holds, unless it is damaged.
enum StoredState {
    /// CBOR whose checksum is right.
    Whole(Vec<u8>),
    /// The version of a later release.
    Later(i32),
}

impl StoredState {
    fn read(package: &Package, export: usize) -> Result<Self, Error> {
        let bad = |cause: &str| Error::file(package.file(), cause);
        match &package.decode(export, |reader| reader.tags())?[..] {
            [Tag { value: TagValue::Int(2..=VERSION), .. }, ..] if !is_sealed(package.bytes()) => {
                Err(bad("it is damaged: it does not end with its checksum"))
            }
            [Tag { value: TagValue::Int(1..=VERSION), .. }, Tag { value: TagValue::Array(bytes), .. }] => {
                let mut reader = package.reader_over(bytes);
                reader.count().map_err(|cause| bad(&cause.to_string()))?;
                let (sum, state) =
                    reader.rest().split_first_chunk().ok_or_else(|| bad("its state is cut off"))?;
                if u32::from_le_bytes(*sum) != crc32fast::hash(state) {
                    return Err(bad("its state is damaged"));
                }
                Ok(Self::Whole(state.to_vec()))
            }
            [Tag { value: TagValue::Int(version), .. }, ..] if *version > VERSION => {
                Ok(Self::Later(*version))
            }
            _ => Err(bad("its state is damaged")),
        }
    }
}

/// A save of retail's or of a later release is not damaged.
pub(super) fn is_damaged(file: &[u8]) -> bool {
    if is_sealed(file) {
        return is_broken(file);
    }
    let Ok(package) = Package::parse("", file.to_vec()) else { return true };
    let state = package.exports_named(STATE_EXPORT).last();
    state.is_some_and(|&export| StoredState::read(&package, export).is_err())
}

impl SavedLevel {
    fn decode(package: &Package, export: usize) -> Result<Self, Error> {
        let cause = match StoredState::read(package, export)? {
            StoredState::Whole(state) => match ciborium::from_reader(&state[..]) {
                Ok(saved) => return Ok(saved),
                Err(cause) => format!("its state cannot be read: {cause}"),
            },
            StoredState::Later(version) => {
                format!("it was saved in format {version}, and this release reads up to {VERSION}")
            }
        };
        Err(Error::file(package.file(), cause))
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    /// A snapshot's settings.
    pub(crate) fn take_settings(&mut self) -> Changes {
        self.exact.as_mut().map(|exact| std::mem::take(&mut exact.session.settings)).unwrap_or_default()
    }

    /// Those of a snapshot's run.
    pub(crate) fn ticks(&self) -> u64 {
        self.exact.as_ref().map_or(0, |exact| exact.ticks)
    }

    /// Format 1 knows only the level's own time.
    pub(crate) fn playthrough(&self) -> Playthrough {
        match self.playthrough {
            Some(stored) => stored.into(),
            None => Playthrough { seconds: self.seconds.unwrap_or(0.0), ..Playthrough::default() },
        }
    }

    pub(crate) fn expect_layouts(&self, vm: &mut Vm, package: &Arc<Package>) {
        vm.expect_layouts(package, &self.manifest, self.base.map_or(0, |[bytes, ..]| bytes));
    }

    pub(crate) fn restore_objects(&self, vm: &mut Vm, package: &Arc<Package>, actors: &[Obj]) {
        vm.restore(package, &self.manifest);
        actors.iter().for_each(|&actor| vm.resume(actor));
    }
}

/// With the run's count of ticks it is a snapshot, which must be taken between two. It changes nothing.
pub(crate) fn save_level(engine: &mut Engine, ticks: Option<u64>) -> Result<Snapshot, Error> {
    let (package, base, is_exact) =
        (engine.level.map.package.clone(), engine.level.map.base, ticks.is_some());
    let mut saver = Saver::of_level(&mut engine.level.vm, &package, base, is_exact);
    // One that saves the game while it is being destroyed must not come back.
    let is_whole = |&actor: &Obj| engine.level.actors.record(actor).life_state == LifeState::Alive;
    let (living, dying): (Vec<Obj>, Vec<Obj>) = engine.level.actors.all().partition(is_whole);
    let mut destroyed = Vec::new();
    for actor in engine.level.actors.destroyed().chain(dying) {
        match is_exact {
            true => destroyed.push(saver.include(&engine.level.vm, actor).0),
            false => saver.leave_out(&engine.level.vm, actor),
        }
    }
    let StoredLevel { export, mut level } = StoredLevel::read(&package)?;
    level.actors = living.iter().map(|&actor| saver.include(&engine.level.vm, actor)).collect();
    level.time = engine.level.clock.seconds as f32;
    engine.level.map.url.store(&mut level.url);
    let extras = living
        .iter()
        .zip(&level.actors)
        .filter_map(|(&actor, stored)| store_extras(&engine.level, actor, stored.0, is_exact))
        .collect();
    let exact = ticks.map(|ticks| Exact {
        ticks,
        clock: engine.level.clock.into(),
        parity: engine.level.tick_progress.parity,
        destroyed,
        view: view::store_view(&engine.level, saver.refer(&engine.level.vm, engine.level.viewer()).0),
        passage: engine.travel.clone().into(),
        session: carried::store_session(engine, &mut saver),
        sound: sound::store_sound(engine),
    });

    let (mut writer, manifest) = saver.finish(engine);
    let mut body = writer.body();
    body.tags(&[]);
    body.write(&level);
    writer.set_has_frame(export, false);
    writer.set_body(export, body);

    let saved = SavedLevel {
        map: package.name().to_owned(),
        base: Some([base.bytes, base.names, base.imports, base.exports]),
        manifest,
        seconds: Some(engine.level.clock.seconds),
        absent_actors: engine.level.map.absent_actors,
        extras,
        arena: engine.arena.as_ref().map(|arena| arena.state.into()),
        entered_with: engine.entered_with.bytes().to_vec(),
        entered_with_manifest: engine.entered_with.manifest.clone(),
        playthrough: Some(engine.playthrough.into()),
        lost: engine.level.map.lost.clone(),
        exact,
    };
    let (mut state, mut array, mut body) = (Vec::new(), writer.body(), writer.body());
    ciborium::into_writer(&saved, &mut state).map_err(|cause| Error::file(package.file(), cause))?;
    array.compact(state.len() as i32 + 4);
    array.write(&crc32fast::hash(&state));
    array.bytes(&state);
    body.tags(&[
        Tag::new(writer.name("Version"), TagValue::Int(VERSION)),
        Tag::new(writer.name("State"), TagValue::Array(array.into_bytes())),
    ]);
    let class = writer.import_class("Core", "Object");
    let export = writer.export(class, ObjectRef::NONE, STATE_EXPORT, ObjectFlags::empty());
    writer.set_body(export, body);
    // The scenery's copy, so that going back again and again does not pile up copies of the map.
    let shared = engine.level.map.scenery.as_ref().map_or(package, |scenery| scenery.package.clone());
    Ok(Snapshot { base: shared, base_size: base, addition: writer.finish_addition().into() })
}

fn store_extras(level: &LevelState, actor: Obj, stored: i32, is_exact: bool) -> Option<Extras> {
    let is_attached = level.actors.is_listed(actor, ActorSet::Decals);
    let extras = Extras {
        actor: stored,
        mark: level.actors.extra::<Decal>(actor).filter(|_| is_attached).map(|decal| (*decal).into()),
        root_motion: level.actors.extra::<RootMotion>(actor).map(|motion| (*motion).into()),
        swarm: level.actors.extra::<ParticleSystem>(actor).as_deref().filter(|_| is_exact).map(Into::into),
        pose: poses::store_pose(level, actor).filter(|_| is_exact).map(Into::into),
        postponed: if is_exact { level.actors.record(actor).postponed } else { 0.0 },
    };
    (extras.mark.is_some()
        || extras.root_motion.is_some()
        || extras.swarm.is_some()
        || extras.pose.is_some()
        || extras.postponed != 0.0)
        .then_some(extras)
}

/// After [`SavedLevel::restore_objects`]. Runs no script.
pub(super) fn restore_level(engine: &mut Engine, saved: SavedLevel, actors: &[Obj]) {
    let package = engine.level.map.package.clone();
    if let Some([bytes, names, imports, exports]) = saved.base {
        engine.level.map.base = PackageSize { bytes, names, imports, exports };
    }
    engine.level.map.absent_actors += saved.absent_actors;
    engine.playthrough = saved.playthrough();
    engine.entered_with = TravelInventory::from_bytes(saved.entered_with, saved.entered_with_manifest);
    saved.lost.into_iter().for_each(|class| engine.level.map.note_lost(class));
    engine.level.has_begun_play = true;
    let mut all = actors.to_vec();
    let mut seen: rustc_hash::FxHashSet<Obj> = actors.iter().copied().collect();
    for &stored in saved.exact.iter().flat_map(|exact| &exact.destroyed) {
        let object = engine.level.vm.object_at(&package, ObjectRef(stored));
        all.extend(
            (engine.level.vm.is_a(object, engine.level.variables.actor.class) && seen.insert(object))
                .then_some(object),
        );
    }
    engine.level.insert_loaded(&all);
    all[actors.len()..].iter().for_each(|&actor| engine.level.remove_from_level(actor));
    engine.level.clock.seconds = saved
        .seconds
        .unwrap_or_else(|| engine.level.read(engine.level.map.info, level_info::TIME_SECONDS).into());
    saved.extras.into_iter().for_each(|extras| restore_extras(&mut engine.level, &package, extras));
    if let Some(state) = saved.arena {
        engine.arena.insert(Default::default()).state = state.into();
    }
    scenery::build_scene(&mut engine.level);

    let Some(exact) = saved.exact else { return };
    engine.level.clock = exact.clock.into();
    engine.level.tick_progress.parity = exact.parity;
    engine.travel = exact.passage.into();
    let viewer = engine.level.vm.object_at(&package, ObjectRef(exact.view.viewer));
    view::restore_view(&mut engine.level, exact.view, viewer);
    carried::restore_session(engine, &package, exact.session);
    let pawn = engine.player.pawn;
    input::take_control(engine, if engine.level.is(pawn, Kind::PLAYER_PAWN) { pawn } else { Obj::NONE });
    sound::restore_sound(engine, exact.sound);
}

fn restore_extras(level: &mut LevelState, package: &Arc<Package>, extras: Extras) {
    let Extras { actor, mark: decal, root_motion, swarm: particles, pose, postponed } = extras;
    let actor = level.vm.object_at(package, ObjectRef(actor));
    level.actors.enlist(actor, ActorSet::Decals, decal.is_some());
    if let Some(decal) = decal {
        level.actors.set_extra(actor, Decal::from(decal));
    }
    if let Some(root_motion) = root_motion {
        level.actors.set_extra(actor, RootMotion::from(root_motion));
    }
    if let Some(particles) = particles {
        level.actors.set_extra(actor, ParticleSystem::from(particles));
    }
    level.actors.change_record(actor, |record| record.postponed = postponed);
    if let Some(pose) = pose {
        poses::restore_pose(level, actor, &pose.into());
    }
}
