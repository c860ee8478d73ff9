//! What a game tells about its run: totals, messages, failures and the state hash.

use std::hash::Hasher;

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{Message, digest};

use super::Game;
use crate::components::{Location, Physics, Rotation};
use crate::error::Error;
use crate::hasher::StableHasher;

/// How a run has gone so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The map's name.
    pub map: String,
    /// The ticks that have run, including those that have been rewound.
    pub ticks: u64,
    /// The count of actors in the level.
    pub actors: usize,
    /// The map's actors that were left out because their class is absent.
    pub absent_actors: usize,
    /// How often script could not go on. Warnings do not count.
    pub script_errors: usize,
    /// Natives that script called and the engine lacks.
    pub missing_natives: Vec<String>,
    /// Packages and objects that were wanted and could not be had.
    pub missing_assets: Vec<String>,
    /// The player's pawn, or `None` once it has been destroyed.
    pub player: Option<PlayerReport>,
}

/// Where the player's pawn is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerReport {
    /// The pawn's centre.
    pub location: Vec3,
    /// The way that the pawn's body faces.
    pub rotation: Rotator,
    /// The pawn's `Physics`: 0 is none, 1 walking, 2 falling, and so on.
    pub physics: u8,
    /// Whether the pawn's centre lies in the level's solid space.
    pub in_solid: bool,
}

impl Game {
    /// Gives the run's totals, and where the player is.
    pub fn report(&self) -> Report {
        let (engine, pawn) = (&self.engine, self.engine.player.pawn);
        let player = engine.level.is_alive(pawn).then(|| {
            let (Location(location), Rotation(rotation)) = (engine.level.get(pawn), engine.level.get(pawn));
            let in_solid = engine.level.map.bsp.is_solid(location);
            PlayerReport { location, rotation, physics: engine.level.get::<Physics>(pawn).0, in_solid }
        });
        let diagnostics = &engine.level.vm.diagnostics;
        Report {
            map: self.map().to_owned(),
            ticks: self.ticks_run,
            actors: engine.level.actors.all().count(),
            absent_actors: engine.level.map.absent_actors,
            script_errors: diagnostics.errors(),
            missing_natives: diagnostics.missing_natives().map(str::to_owned).collect(),
            missing_assets: diagnostics.missing_assets().map(str::to_owned).collect(),
            player,
        }
    }

    /// In strict mode, the first kind of thing that has gone wrong.
    pub fn failure(&self) -> Option<Error> {
        let diagnostics = self.options.strict.then_some(&self.engine.level.vm.diagnostics)?;
        let native = diagnostics.missing_natives().next().map(|name| format!("the native {name} is missing"));
        let asset = || diagnostics.missing_assets().next().map(|name| format!("{name} is missing"));
        let bad_input = || diagnostics.first_bad_input().map(str::to_owned);
        native
            .or_else(asset)
            .or_else(|| self.engine.level.first_error())
            .or_else(bad_input)
            .map(Error::Strict)
    }

    /// Removes and returns what the scripts and the engine have said.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.engine.level.notice_all(self.engine.render_cache.get_mut().take_problems());
        self.engine.level.vm.diagnostics.take()
    }

    /// Adds a notice to the [messages](Self::take_messages).
    pub fn tell(&mut self, text: String) {
        self.engine.level.notice(text);
    }

    /// A digest of every actor's variables and state, in slot order, and of the random stream. It is
    /// the same on every machine with the same kind of processor.
    pub fn state_hash(&mut self) -> u64 {
        let mut hasher = StableHasher::default();
        for actor in self.engine.level.actors.all().collect::<Vec<_>>() {
            digest(&mut *self.engine, actor, &mut hasher);
        }
        std::hash::Hash::hash(&self.engine.level.vm.random, &mut hasher);
        if let Some(arena) = &self.engine.arena {
            arena.state.digest(&mut hasher);
        }
        hasher.finish()
    }
}
