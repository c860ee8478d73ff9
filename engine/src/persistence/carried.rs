//! What outlives a level: the console and all that it holds, changed defaults and settings, and the music.

use std::sync::Arc;

use wandwork_package::{Error, ObjectRef, Package};
use wandwork_script::{Manifest, Obj, Saver, Vm};

use super::format::{StoredSession, StoredSound};
use super::sound;
use crate::canvas;
use crate::engine::Engine;
use crate::level::variables::viewport;
use crate::state::{EntryLevel, Player};

/// What outlives a level, on its way to the next level's engine.
pub(crate) struct Carried {
    package: Arc<Package>,
    manifest: Manifest,
    session: StoredSession,
    music: StoredSound,
}

impl Carried {
    pub(crate) fn restore_objects(&self, vm: &mut Vm) {
        vm.adopt_setting_changes(self.session.settings.clone());
        vm.restore(&self.package, &self.manifest);
    }
}

pub(super) fn store_session(engine: &Engine, saver: &mut Saver) -> StoredSession {
    let mut refer = |object| saver.refer(&engine.level.vm, object).0;
    StoredSession {
        player: engine.player.store(&mut refer),
        screen: (&engine.canvas.screen).into(),
        made: engine
            .canvas
            .made
            .recipes
            .iter()
            .map(|(object, recipe)| (refer(*object), recipe.clone().into()))
            .collect(),
        random: engine.level.vm.random,
        settings: engine.level.vm.setting_changes().0.clone(),
        // While `Entry` itself is played, its `LevelInfo` is left behind like any level's.
        entry_info: if engine.entry.info == engine.level.map.info { 0 } else { refer(engine.entry.info) },
        entry_seconds: engine.entry.seconds,
        event_filters: engine.session.event_filters.lines().map(str::to_owned).collect(),
    }
}

pub(super) fn restore_session(engine: &mut Engine, package: &Arc<Package>, session: StoredSession) {
    engine.player =
        Player::restore(session.player, |stored| engine.level.vm.object_at(package, ObjectRef(stored)));
    engine.canvas.screen = session.screen.into();
    engine.level.vm.random = session.random;
    let info = engine.level.vm.object_at(package, ObjectRef(session.entry_info));
    let info =
        if engine.level.vm.is_a(info, engine.level.variables.level_info.class) { info } else { Obj::NONE };
    engine.entry = EntryLevel { info, seconds: session.entry_seconds };
    engine.session.event_filters.extend(session.event_filters.iter().map(String::as_str));
    for (stored, recipe) in session.made {
        let object = engine.level.vm.object_at(package, ObjectRef(stored));
        canvas::follow_recipe(engine, object, recipe.into());
    }
}

/// Writes what outlives the level to a package. The actors that the console reaches go along, as objects that are in no
/// level, because HP1's story book spawns its narrator once and keeps it. References to any other actor become None.
pub(super) fn carry_over(engine: &mut Engine) -> Result<Carried, Error> {
    let mut saver =
        Saver::outside(&mut engine.level.vm, &engine.level.map.package, engine.level.actors.all());
    for actor in engine.level.actors.destroyed() {
        saver.leave_out(&engine.level.vm, actor);
    }
    // The engine's own links to the pawn are made anew at login, and would bring the whole level along.
    let pawn = std::mem::take(&mut engine.player.pawn);
    let viewed = engine.level.read(engine.player.viewport, viewport::ACTOR);
    engine.level.write(engine.player.viewport, viewport::ACTOR, Obj::NONE);
    let session = store_session(engine, &mut saver);
    let (writer, manifest) = saver.finish(engine);
    engine.player.pawn = pawn;
    engine.level.write(engine.player.viewport, viewport::ACTOR, viewed);
    let package = Arc::new(Package::parse("Transient", writer.finish())?);
    Ok(Carried { package, manifest, session, music: sound::store_sound(engine).music_alone() })
}

pub(super) fn restore_carried(engine: &mut Engine, carried: Carried) {
    restore_session(engine, &carried.package, carried.session);
    sound::restore_sound(engine, carried.music);
}
