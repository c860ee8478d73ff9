//! Writing a running level as a package: its map's own bytes, followed by the actors as they are now.

use wandwork_package::{Error, ObjectFlags, ObjectRef, PackageWriter, Tag, TagValue};
use wandwork_script::{Obj, Saver};

use super::format::{Exact, Extras, STATE_EXPORT, SavedLevel, VERSION};
use super::snapshot::Snapshot;
use super::{carried, sound, view};
use crate::components::{Decal, ParticleSystem, RootMotion};
use crate::engine::Engine;
use crate::level::{ActorSet, LevelState, LifeState, StoredLevel};
use crate::systems::poses;

/// Writes the level, and leaves the game unchanged. With the run's count of `ticks` the result is a snapshot, which
/// must be taken between two ticks. With `None` it is a saved game.
pub(crate) fn save_level(engine: &mut Engine, ticks: Option<u64>) -> Result<Snapshot, Error> {
    let package = engine.level.map.package.clone();
    let base = engine.level.map.base;
    let is_exact = ticks.is_some();
    let mut saver = Saver::of_level(&mut engine.level.vm, &package, base, is_exact);
    // An actor that saves the game while it is being destroyed must not come back.
    let is_whole = |&actor: &Obj| engine.level.actors.record(actor).life_state == LifeState::Alive;
    let (living, dying): (Vec<Obj>, Vec<Obj>) = engine.level.actors.all().partition(is_whole);
    let mut destroyed = Vec::new();
    for actor in engine.level.actors.destroyed().chain(dying) {
        if is_exact {
            destroyed.push(saver.include(&engine.level.vm, actor).0);
        } else {
            saver.leave_out(&engine.level.vm, actor);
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
    add_state_export(&mut writer, &saved).map_err(|cause| Error::file(package.file(), cause))?;
    // The snapshot shares the scenery's package, so that repeated rewinds do not pile up copies of the map.
    let shared = engine.level.map.scenery.as_ref().map_or(package, |scenery| scenery.package.clone());
    Ok(Snapshot { base: shared, base_size: base, addition: writer.finish_addition().into() })
}

/// Adds the export that holds the format's version and the engine's state.
fn add_state_export(
    writer: &mut PackageWriter,
    saved: &SavedLevel,
) -> Result<(), ciborium::ser::Error<std::io::Error>> {
    let mut state = Vec::new();
    ciborium::into_writer(saved, &mut state)?;
    let mut array = writer.body();
    array.compact(state.len() as i32 + 4);
    array.write(&crc32fast::hash(&state));
    array.bytes(&state);
    let mut body = writer.body();
    body.tags(&[
        Tag::new(writer.name("Version"), TagValue::Int(VERSION)),
        Tag::new(writer.name("State"), TagValue::Array(array.into_bytes())),
    ]);
    let class = writer.import_class("Core", "Object");
    let export = writer.export(class, ObjectRef::NONE, STATE_EXPORT, ObjectFlags::empty());
    writer.set_body(export, body);
    Ok(())
}

/// Returns `None` for an actor that has nothing to store. `stored` is the actor's reference in the package.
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
