//! What a program sees of a running game.

use std::hash::Hasher;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use wandwork_package::{Install, Rotator};
use wandwork_script::{Message, digest};
use wandwork_world::Frame;

use crate::actors::{Location, Physics, Rotation};
use crate::engine::Engine;
use crate::input::Recorder;
use crate::saving::UserFiles;
use crate::tools::StableHasher;
use crate::{Cursor, Error, InputEvent, Key, Movement, Request, Scheduler, events, level, scheduler};

/// Retail's first frames after a load are slow, and some maps depend on it.
const LONG_TICKS: u64 = 3;
/// Retail's bounds on a step, in seconds.
const STEPS: std::ops::RangeInclusive<f32> = 0.005..=0.1;

/// How to start a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// A map's name, the path of its file, or a URL such as `Map?Game=Engine.GameInfo`. By default it
    /// is the one that the game's ini starts with.
    pub map: Option<String>,
    /// Where the random numbers start.
    pub seed: u32,
    /// Makes a missing native or asset, or a script error, end the game: see [`Game::failure`].
    pub strict: bool,
    /// `retail`, `exhaustive`, `phased`, `shuffled`, `budgeted`, or one that is
    /// [registered](crate::register_scheduler).
    pub scheduler: String,
    /// How the player moves.
    pub movement: Movement,
    /// Gives the first three ticks of each level 0.1 s each, as retail's slow first frames do. On by default.
    pub long_first_ticks: bool,
    /// Where this game's saves and settings are kept. With none they last only as long as the [`Game`].
    pub user_folder: Option<PathBuf>,
    /// Folders of the original game's saves. A slot that is empty in the user's folder is read from these, or from
    /// the install's `Save` folder. They are never written.
    pub retail_saves: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            map: None,
            seed: 0,
            strict: false,
            scheduler: scheduler::DEFAULT.to_owned(),
            movement: Movement::default(),
            long_first_ticks: true,
            user_folder: None,
            retail_saves: Vec::new(),
        }
    }
}

/// How a run has gone so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The map's name.
    pub map: String,
    /// Ticks run.
    pub ticks: u64,
    /// Actors in the level now.
    pub actors: usize,
    /// The map's actors that were left out because their class is absent.
    pub absent_actors: usize,
    /// How often script could not go on. Warnings do not count.
    pub script_errors: usize,
    /// Natives that script called and the engine lacks.
    pub missing_natives: Vec<String>,
    /// Packages and objects that were wanted and could not be had.
    pub missing_assets: Vec<String>,
    /// `None` once the player's pawn has been destroyed.
    pub player: Option<PlayerReport>,
}

/// Where the player's pawn is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerReport {
    /// Its centre.
    pub location: Vec3,
    /// The way its body faces.
    pub rotation: Rotator,
    /// Its `Physics`: 0 none, 1 walking, 2 falling, and so on.
    pub physics: u8,
    /// Whether its centre lies in the level's solid space.
    pub in_solid: bool,
}

/// One running game.
pub struct Game {
    pub(crate) engine: Box<Engine>,
    scheduler: Box<dyn Scheduler>,
    pub(crate) options: Options,
    pub(crate) recorder: Option<Recorder>,
    input: Vec<InputEvent>,
    ticks: u64,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Game({}, tick {})", self.engine.map.package.name(), self.ticks)
    }
}

impl Game {
    /// Loads a map, runs its start-up events and logs the player in. Lightmaps are baked on the current
    /// rayon pool.
    pub fn start(install: impl Into<Arc<Install>>, options: &Options) -> Result<Self, Error> {
        Self::with_engine(options, || level::open(install.into(), options))
    }

    /// Goes on exactly from a [`snapshot`](Self::snapshot). `name` is for errors. The options' map and seed are not
    /// used. The settings are the user folder's, or with no such folder the snapshot's own.
    pub fn resume(
        install: impl Into<Arc<Install>>,
        options: &Options,
        name: &str,
        snapshot: Vec<u8>,
    ) -> Result<Self, Error> {
        Self::with_engine(options, || {
            let mut files = UserFiles::new(options);
            let (changes, notice) = options.user_folder.as_ref().map(|_| files.read_settings()).unzip();
            let mut engine = level::resume(&install.into(), files, changes, name, snapshot)?;
            notice.into_iter().flatten().for_each(|notice| engine.notice(notice));
            Ok(engine)
        })
    }

    fn with_engine(
        options: &Options,
        open: impl FnOnce() -> Result<Box<Engine>, Error>,
    ) -> Result<Self, Error> {
        let (scheduler, mut engine) = (scheduler::named(&options.scheduler)?, open()?);
        engine.use_arena_movement(options.movement == Movement::Arena);
        let ticks = engine.tracer.tick;
        let game =
            Self { engine, scheduler, options: options.clone(), recorder: None, input: Vec::new(), ticks };
        game.failure().map_or(Ok(game), Err)
    }

    /// The whole game as it is between two ticks, as a package. Input that is still queued is not in it.
    pub fn snapshot(&mut self) -> Result<Vec<u8>, Error> {
        Ok(self.engine.save_level(Some(self.ticks))?)
    }

    /// Goes back to a [`snapshot`](Self::snapshot), as a quick load does. The settings, the screen and the keys that
    /// are down stay as they are now, and the count of ticks goes on. On an error, so does the game.
    pub fn restore(&mut self, name: &str, snapshot: Vec<u8>) -> Result<(), Error> {
        let (old, recorded) = (&mut self.engine, self.recorder.is_some().then(|| snapshot.clone()));
        let changes = Some(old.vm.setting_changes().0.clone());
        let mut engine = level::resume(old.vm.install(), old.files.clone(), changes, name, snapshot)?;
        engine.succeed(old);
        engine.screen = old.screen.without_settings();
        engine.hold_keys_as(&old.player);
        self.engine = engine;
        self.recorder.iter_mut().zip(recorded).for_each(|(recorder, snapshot)| recorder.restore(snapshot));
        Ok(())
    }

    /// Queues something that the player did, for the start of the next tick.
    pub fn input(&mut self, event: InputEvent) {
        self.recorder.iter_mut().for_each(|recorder| recorder.input(&event));
        self.input.push(event);
    }

    /// Advances the game by this many real seconds, which are held between 0.005 and 0.1 as in retail.
    pub fn tick(&mut self, seconds: f32) {
        let seconds =
            if seconds.is_nan() { *STEPS.end() } else { seconds.clamp(*STEPS.start(), *STEPS.end()) };
        self.ticks += 1;
        self.engine.tracer.tick = self.ticks;
        self.engine.timed_tick(|engine| {
            self.input
                .drain(..)
                .for_each(|event| engine.timed("input", |engine| engine.deliver_input(event)));
            let mut seconds = seconds;
            if !engine.is_between_levels() {
                if self.options.long_first_ticks && engine.clock.ticks < LONG_TICKS {
                    seconds = *STEPS.end();
                }
                let step = engine.advance_clock(seconds);
                engine.tick_actors(&mut *self.scheduler, self.ticks, self.options.seed, step);
                engine.tick_entry(seconds);
                engine.advance_fade_in(seconds);
                engine.timed("garbage", Engine::collect_garbage);
                if engine.vm.dialect().sends_view_flash {
                    engine.timed("view", |engine| {
                        _ = engine.send(engine.player.pawn, events::VIEW_FLASH, (step,))
                    });
                }
                engine.poll_travel(seconds);
            }
            engine.timed("view", |engine| match engine.is_between_levels() {
                true => engine.follow_passage(seconds),
                false => engine.draw(seconds),
            });
            engine.timed("sound", |engine| engine.update_sound(seconds));
        });
        if let Some(next) = self.engine.arrive() {
            self.engine = next;
        }
        self.engine.keep_settings();
        self.record_tick(seconds);
    }

    /// Whether the game shows a menu that wants the system's pointer, with [`InputEvent::Pointer`]s.
    pub fn shows_pointer(&self) -> bool {
        self.engine.shows_pointer()
    }

    /// The shape that the game wants the system's pointer to have.
    pub fn cursor(&self) -> Cursor {
        self.engine.selected_cursor()
    }

    /// Removes and returns what the game has asked of the program that runs it.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.engine.player.requests)
    }

    /// What to draw after the last tick. Asking for it does not change how the game goes.
    pub fn frame(&mut self) -> Frame {
        self.engine.frame()
    }

    /// The [`frame`](Self::frame) at less cost, for one who draws [`emitters`](Self::emitters) with it.
    pub fn frame_without_emitters(&mut self) -> Frame {
        self.engine.frame_without_emitters()
    }

    /// The emitters in sight, `alpha` of the way through the last tick. At 1 they are the [`frame`](Self::frame)'s.
    pub fn emitters(&mut self, alpha: f32) -> impl wandwork_world::EmitterSource {
        crate::effects::Emitters { engine: &mut self.engine, alpha }
    }

    /// What to hear after the last tick: the frame's `sound`, at less cost.
    pub fn sound(&self) -> wandwork_world::sound::Soundscape {
        self.engine.soundscape()
    }

    /// The name of the level's map.
    pub fn map(&self) -> &str {
        self.engine.map.package.name()
    }

    /// Each key that has a binding, with its commands as the game's settings give them.
    pub fn bindings(&mut self) -> Vec<(Key, String)> {
        self.engine.bound_keys()
    }

    /// Whether the game has asked to end, or has failed in strict mode.
    pub fn wants_exit(&self) -> bool {
        self.engine.player.wants_exit || self.failure().is_some()
    }

    /// In strict mode, the first kind of thing that has gone wrong.
    pub fn failure(&self) -> Option<Error> {
        let diagnostics = self.options.strict.then_some(&self.engine.vm.diagnostics)?;
        let native = diagnostics.missing_natives().next().map(|name| format!("the native {name} is missing"));
        let asset = || diagnostics.missing_assets().next().map(|name| format!("{name} is missing"));
        native.or_else(asset).or_else(|| self.engine.first_error()).map(Error::Strict)
    }

    /// Removes and returns what the scripts and the engine have said.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.engine.vm.diagnostics.take()
    }

    /// Totals, and where the player is.
    pub fn report(&self) -> Report {
        let (engine, pawn) = (&self.engine, self.engine.player.pawn);
        let player = engine.is_alive(pawn).then(|| {
            let (Location(location), Rotation(rotation)) = (engine.get(pawn), engine.get(pawn));
            let in_solid = engine.map.bsp.is_solid(location);
            PlayerReport { location, rotation, physics: engine.get::<Physics>(pawn).0, in_solid }
        });
        let diagnostics = &engine.vm.diagnostics;
        Report {
            map: self.map().to_owned(),
            ticks: self.ticks,
            actors: engine.actors.all().count(),
            absent_actors: engine.map.absent_actors,
            script_errors: diagnostics.errors(),
            missing_natives: diagnostics.missing_natives().map(str::to_owned).collect(),
            missing_assets: diagnostics.missing_assets().map(str::to_owned).collect(),
            player,
        }
    }

    /// A digest of every actor's variables and state, in slot order, and of the random stream. It is
    /// the same on every machine with the same kind of processor.
    pub fn state_hash(&mut self) -> u64 {
        let mut hasher = StableHasher::default();
        for actor in self.engine.actors.all().collect::<Vec<_>>() {
            digest(&mut *self.engine, actor, &mut hasher);
        }
        std::hash::Hash::hash(&self.engine.vm.random, &mut hasher);
        self.engine.arena.iter().for_each(|arena| arena.state.digest(&mut hasher));
        hasher.finish()
    }

    /// Reads `Actor.Field` as text, for each actor that the first part names: `Player`, an actor's name,
    /// or a class. The field may be an element or a member, as in `Door.KeyPos[1].Z`, or `State` or
    /// `Latent`. Each value comes with its `Actor.Field`.
    pub fn watch(&mut self, what: &str) -> Result<Vec<(String, String)>, Error> {
        self.engine.watch(what).map_err(Error::Unknown)
    }

    /// From now on, tells of the events, state changes, latent actions, moves and spawns of the actors
    /// so named, as [`Message`]s. It takes the same names as [`watch`](Self::watch), and those of actors
    /// that do not exist yet.
    pub fn trace_events(&mut self, actors: &str) {
        self.engine.tracer.follow(actors);
    }

    /// Runs a console command now, and returns what it printed.
    pub fn command(&mut self, line: &str) -> Result<String, Error> {
        self.recorder.iter_mut().for_each(|recorder| recorder.command(line));
        let answer = self.engine.command(line);
        self.engine.keep_settings();
        answer.map_err(Error::Unknown)
    }
}
