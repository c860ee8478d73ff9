//! What outlives a level: the console and all that it holds, changed defaults and settings, and the music.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wandwork_package::{Error, ObjectRef, Package};
use wandwork_script::{Changes, Manifest, Obj, Random, Saver, Vm};

use crate::canvas::{Recipe, Screen};
use crate::engine::Engine;
use crate::level::EntryLevel;
use crate::player::{Player, StoredPlayer};
use crate::sound::StoredSound;
use crate::variables::viewport;

/// The engine's share of it. Its numbers are references of the package that holds script's share.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Session {
    player: StoredPlayer,
    screen: Screen,
    made: Vec<(i32, Recipe)>,
    random: Random,
    pub(super) settings: Changes,
    entry_info: i32,
    entry_seconds: f64,
    event_filters: Vec<String>,
}

/// On its way to the next level's engine.
pub(crate) struct Carried {
    package: Arc<Package>,
    manifest: Manifest,
    session: Session,
    music: StoredSound,
}

impl Carried {
    pub(crate) fn restore_objects(&self, vm: &mut Vm) {
        vm.adopt_setting_changes(self.session.settings.clone());
        vm.restore(&self.package, &self.manifest);
    }
}

impl Engine {
    pub(super) fn store_session(&self, saver: &mut Saver) -> Session {
        let mut refer = |object| saver.refer(&self.vm, object).0;
        Session {
            player: self.player.store(&mut refer),
            screen: self.screen.without_settings(),
            made: self.made.recipes.iter().map(|(object, recipe)| (refer(*object), recipe.clone())).collect(),
            random: self.vm.random,
            settings: self.vm.setting_changes().0.clone(),
            // While `Entry` itself is played, its `LevelInfo` is left behind like any level's.
            entry_info: if self.entry.info == self.map.info { 0 } else { refer(self.entry.info) },
            entry_seconds: self.entry.seconds,
            event_filters: self.event_filters.lines().map(str::to_owned).collect(),
        }
    }

    pub(super) fn restore_session(&mut self, package: &Arc<Package>, session: Session) {
        self.player = Player::restore(session.player, |stored| self.vm.object_at(package, ObjectRef(stored)));
        (self.screen, self.vm.random) = (session.screen, session.random);
        let info = self.vm.object_at(package, ObjectRef(session.entry_info));
        let info = if self.vm.is_a(info, self.variables.level.class) { info } else { Obj::NONE };
        self.entry = EntryLevel { info, seconds: session.entry_seconds };
        self.event_filters.extend(session.event_filters.iter().map(String::as_str));
        for (stored, recipe) in session.made {
            let object = self.vm.object_at(package, ObjectRef(stored));
            self.follow_recipe(object, recipe);
        }
    }

    /// The actors that the console reaches go with it, as objects that are in no level. HP1's story book spawns its
    /// narrator once, and keeps it. References to any other actor become None.
    pub(crate) fn carry_over(&mut self) -> Result<Carried, Error> {
        let mut saver = Saver::outside(&mut self.vm, &self.map.package, self.actors.all());
        self.actors.destroyed().for_each(|actor| saver.leave_out(&self.vm, actor));
        // The engine's own links to the pawn are made anew at login, and would bring the whole level along.
        let pawn = std::mem::take(&mut self.player.pawn);
        let viewed = self.read(self.player.viewport, viewport::ACTOR);
        self.write(self.player.viewport, viewport::ACTOR, Obj::NONE);
        let session = self.store_session(&mut saver);
        let (writer, manifest) = saver.finish(self);
        self.player.pawn = pawn;
        self.write(self.player.viewport, viewport::ACTOR, viewed);
        let package = Arc::new(Package::parse("Transient", writer.finish())?);
        Ok(Carried { package, manifest, session, music: self.store_sound().music_alone() })
    }

    pub(crate) fn take_over(&mut self, carried: Carried) {
        self.restore_session(&carried.package, carried.session);
        self.restore_sound(carried.music);
    }
}
