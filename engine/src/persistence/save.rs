//! A running level as a package: its map's own bytes, with the actors as they are now added after them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wandwork_package::{Error, ObjectFlags, ObjectRef, Package, PackageSize, Tag, TagValue};
use wandwork_script::{Changes, Manifest, Obj, Saver, Vm};

use super::carried::{self, StoredSession};
use super::seal::{is_broken, is_sealed};
use super::snapshot::Snapshot;
use super::sound::{self, StoredSound};
use crate::components::{Decal, Kind, ParticleSystem, RootMotion};
use crate::engine::Engine;
use crate::level::variables::level_info;
use crate::level::{ActorSet, Clock, LevelState, LifeState, StoredLevel, StoredView};
use crate::state::{Playthrough, TravelInventory, TravelState};
use crate::systems::input;
use crate::systems::poses::{self, StoredPose};
use crate::{arena, extract};

/// The export that retail's saves lack. Its tags are the format's version, and a [`SavedLevel`] in CBOR.
const STATE_EXPORT: &str = "WandworkState";
/// Format 2 adds the seal, and describes its structs, enums and texts in the manifest.
const VERSION: i32 = 2;

/// The engine's own state. A later release may add to it, and must go on reading what is here.
/// Its numbers are references of its package.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedLevel {
    map: String,
    /// The bytes, names, imports and exports of that map. `None` for retail's saves.
    base: Option<[usize; 4]>,
    manifest: Manifest,
    seconds: Option<f64>,
    absent_actors: usize,
    extras: Vec<Extras>,
    arena: Option<arena::State>,
    /// The package of the `travel` values that the level was entered with.
    entered_with: Vec<u8>,
    entered_with_manifest: Manifest,
    playthrough: Option<Playthrough>,
    /// The classes of the actors that an earlier load had to leave out.
    pub(super) lost: Vec<String>,
    exact: Option<Exact>,
}

/// What one actor has that script cannot see.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Extras {
    actor: i32,
    mark: Option<Decal>,
    root_motion: Option<RootMotion>,
    swarm: Option<ParticleSystem>,
    pose: Option<StoredPose>,
    /// Level time that a scheduler owes it.
    postponed: f32,
}

/// What only a snapshot holds.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Exact {
    ticks: u64,
    clock: Clock,
    parity: bool,
    destroyed: Vec<i32>,
    view: StoredView,
    passage: TravelState,
    session: StoredSession,
    sound: StoredSound,
}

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
        self.playthrough
            .unwrap_or(Playthrough { seconds: self.seconds.unwrap_or(0.0), ..Playthrough::default() })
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
        clock: engine.level.clock,
        parity: engine.level.tick_progress.parity,
        destroyed,
        view: engine.level.view.store(|viewer| saver.refer(&engine.level.vm, viewer).0),
        passage: engine.travel.clone(),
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
        arena: engine.arena.as_ref().map(|arena| arena.state),
        entered_with: engine.entered_with.bytes().to_vec(),
        entered_with_manifest: engine.entered_with.manifest.clone(),
        playthrough: Some(engine.playthrough),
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
        mark: level.actors.extra::<Decal>(actor).as_deref().filter(|_| is_attached).copied(),
        root_motion: level.actors.extra::<RootMotion>(actor).as_deref().copied(),
        swarm: level.actors.extra::<ParticleSystem>(actor).as_deref().filter(|_| is_exact).cloned(),
        pose: poses::store_pose(level, actor).filter(|_| is_exact),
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
    saved.arena.into_iter().for_each(|state| engine.arena.insert(Default::default()).state = state);
    extract::build_scene(&mut engine.level);

    let Some(exact) = saved.exact else { return };
    (engine.level.clock, engine.level.tick_progress.parity, engine.travel) =
        (exact.clock, exact.parity, exact.passage);

    engine.level.view.restore(&exact.view, |stored| engine.level.vm.object_at(&package, ObjectRef(stored)));
    carried::restore_session(engine, &package, exact.session);
    let pawn = engine.player.pawn;
    input::take_control(engine, if engine.level.is(pawn, Kind::PLAYER_PAWN) { pawn } else { Obj::NONE });
    sound::restore_sound(engine, exact.sound);
}

fn restore_extras(level: &mut LevelState, package: &Arc<Package>, extras: Extras) {
    let actor = level.vm.object_at(package, ObjectRef(extras.actor));
    level.actors.enlist(actor, ActorSet::Decals, extras.mark.is_some());
    extras.mark.into_iter().for_each(|mark| level.actors.set_extra(actor, mark));
    extras.root_motion.into_iter().for_each(|motion| level.actors.set_extra(actor, motion));
    extras.swarm.into_iter().for_each(|swarm| level.actors.set_extra(actor, swarm));
    level.actors.change_record(actor, |record| record.postponed = extras.postponed);
    extras.pose.iter().for_each(|pose| poses::restore_pose(level, actor, pose));
}
