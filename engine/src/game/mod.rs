//! What a program sees of a running game.

mod debugging;
mod moments;
mod recording;
mod rewind;

use std::collections::VecDeque;
use std::hash::Hasher;
use std::sync::Arc;

use glam::Vec3;
use wandwork_package::{Install, Rotator};
use wandwork_script::{Message, digest};
use wandwork_world::{CapturedFrame, EmitterSource, Frame};

pub use self::moments::{Moment, Occasion};
pub use self::rewind::Glimpse;
use crate::arena::Movement;
use crate::canvas::{self, Cursor};
use crate::components::{Location, Physics, Rotation};
use crate::engine::Engine;
use crate::error::Error;
use crate::extract::{self, Emitters};
use crate::hasher::StableHasher;
use crate::history::History;
use crate::input::{Entry, InputEvent, Key, Recorder};
use crate::level::events;
use crate::options::Options;
use crate::persistence::{self, Save};
use crate::scheduler::{self, Scheduler};
use crate::state::{Request, UserFiles};
use crate::systems::{entry_level, garbage, input, physics, render_events, sound};
use crate::{console, debug, profiler};

/// Retail's first frames after a load are slow, and some maps depend on it.
const LONG_TICKS: u64 = 3;
/// Retail's bounds on a step, in seconds.
const STEPS: std::ops::RangeInclusive<f32> = 0.005..=0.1;
/// A script that answers each rewind with another must still let a tick run.
const MOST_JUMPS_IN_A_TICK: usize = 8;

/// How a run has gone so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The map's name.
    pub map: String,
    /// Ticks run, with those that have been rewound.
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
    pub(crate) scheduler: Box<dyn Scheduler>,
    pub(crate) options: Options,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) history: Option<History>,
    /// `None` unless they are watched for.
    pub(crate) moments: Option<Vec<(Occasion, Moment)>>,
    pub(crate) input: VecDeque<InputEvent>,
    /// Those that lead to the present state. A rewind takes some away.
    pub(crate) ticks: u64,
    ticks_run: u64,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Game({}, tick {})", self.engine.level.map.package.name(), self.ticks)
    }
}

impl Game {
    /// Loads a map, runs its start-up events and logs the player in. Lightmaps are baked on the current
    /// rayon pool.
    pub fn start(install: impl Into<Arc<Install>>, options: &Options) -> Result<Self, Error> {
        scheduler::named(&options.scheduler)?;
        let (engine, ticks) = persistence::open(install.into(), options)?;
        Self::around(engine, options, ticks)
    }

    /// Goes on exactly from a [`snapshot`](Self::snapshot). `name` is for errors. The options' map and seed are not
    /// used. The settings are the user folder's, or with no such folder the snapshot's own.
    pub fn resume(
        install: impl Into<Arc<Install>>,
        options: &Options,
        name: &str,
        snapshot: Vec<u8>,
    ) -> Result<Self, Error> {
        let (install, save) = (install.into(), Save::parse_snapshot(name, snapshot)?);
        let (files, changes, notes) = UserFiles::open(options, &install);
        let changes = options.user_folder.is_some().then_some(changes);
        let ticks = save.state.ticks();
        let mut engine = persistence::resume(&install, files, changes, save, None)?;
        notes.into_iter().for_each(|note| engine.level.notice(note));
        Self::around(engine, options, ticks)
    }

    /// Wraps an engine whose state is the result of this many `ticks`.
    pub(crate) fn around(mut engine: Box<Engine>, options: &Options, ticks: u64) -> Result<Self, Error> {
        physics::use_arena_movement(&mut engine, options.movement == Movement::Arena);
        engine.session.tracer.tick = ticks;
        let scheduler = scheduler::named(&options.scheduler)?;
        let (recorder, history, moments, input) = Default::default();
        let options = options.clone();
        let game =
            Self { engine, scheduler, options, recorder, history, moments, input, ticks, ticks_run: ticks };
        game.failure().map_or(Ok(game), Err)
    }

    /// The whole game as it is between two ticks, as a package. Input that is still queued is not in it.
    pub fn snapshot(&mut self) -> Result<Vec<u8>, Error> {
        Ok(persistence::save_level(&mut self.engine, Some(self.ticks))?.to_bytes())
    }

    /// Goes back to a [`snapshot`](Self::snapshot), as a quick load does. The settings, the screen and the keys that
    /// are down stay as they are now, and the count of ticks goes on. On an error, so does the game.
    pub fn restore(&mut self, name: &str, snapshot: Vec<u8>) -> Result<(), Error> {
        let recorded = self.recorder.is_some().then(|| Entry::Restore(snapshot.clone()));
        let (save, changes) =
            (Save::parse_snapshot(name, snapshot)?, self.engine.level.vm.setting_changes().0.clone());
        let mut engine = persistence::resume(
            self.engine.level.vm.install(),
            self.engine.session.files.clone(),
            Some(changes),
            save,
            None,
        )?;
        self.prepare_to_leave()?;
        persistence::hand_over_session(&mut engine, &mut self.engine);
        engine.session.jumps += 1;
        engine.canvas.screen = self.engine.canvas.screen.without_settings();
        input::hold_keys_as(&mut engine, &self.engine.player);
        self.engine = engine;
        self.note_jump();
        recorded.iter().for_each(|entry| self.record(entry));
        Ok(())
    }

    /// Queues something that the player did, for the start of the next tick.
    pub fn input(&mut self, event: InputEvent) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add(&Entry::Input(event.clone()));
        }
        self.input.push_back(event);
    }

    /// The keys that the game takes to be down, as those of a snapshot may be long after they were let go.
    pub fn held_keys(&self) -> &[Key] {
        &self.engine.player.held
    }

    /// Advances the game by this many real seconds, which are held between 0.005 and 0.1 as in retail.
    pub fn tick(&mut self, seconds: f32) {
        let seconds =
            if seconds.is_nan() { *STEPS.end() } else { seconds.clamp(*STEPS.start(), *STEPS.end()) };
        self.ticks_run += 1;
        for jumps in 0.. {
            self.follow_jump();
            if self.try_tick(seconds, jumps < MOST_JUMPS_IN_A_TICK) {
                break;
            }
        }
        let arrived = persistence::arrive(&mut self.engine);
        let has_travelled = arrived.is_some();
        if let Some(next) = arrived {
            self.engine = next;
        }
        persistence::keep_settings(&mut self.engine);
        self.log_files();
        self.end_tick_of_history(has_travelled);
        self.record_tick(seconds);
    }

    /// Delivers the input and runs the tick. It returns false, and runs none, at a command that goes back in time.
    fn try_tick(&mut self, seconds: f32, stops_for_jump: bool) -> bool {
        self.engine.session.tracer.tick = self.ticks_run;
        if let Some(history) = &mut self.history {
            history.begin_tick(seconds);
        }
        let mut has_run = false;
        profiler::timed_tick(&mut self.engine, |engine| {
            while let Some(event) = self.input.pop_front() {
                if let Some(history) = &mut self.history {
                    history.log(Entry::Input(event.clone()));
                }
                profiler::timed(engine, "input", |engine| console::deliver_input(engine, event));
                if stops_for_jump && engine.player.jump.is_some() {
                    return;
                }
            }
            (self.ticks, has_run) = (self.ticks + 1, true);
            engine.playthrough.seconds += f64::from(seconds);
            let mut seconds = seconds;
            if !persistence::is_between_levels(engine) {
                if self.options.long_first_ticks && engine.level.clock.ticks < LONG_TICKS {
                    seconds = *STEPS.end();
                }
                let delta_time = engine.level.advance_clock(seconds);
                scheduler::tick_actors(
                    engine,
                    &mut *self.scheduler,
                    self.ticks,
                    self.options.seed,
                    delta_time,
                );
                entry_level::tick_entry(engine, seconds);
                canvas::advance_fade_in(engine, seconds);
                profiler::timed(engine, "garbage", garbage::collect);
                if engine.level.vm.dialect().sends_view_flash {
                    profiler::timed(engine, "view", |engine| {
                        _ = engine.call_event(engine.player.pawn, events::VIEW_FLASH, (delta_time,))
                    });
                }
                persistence::poll_travel(engine, seconds);
            }
            profiler::timed(engine, "view", |engine| match persistence::is_between_levels(engine) {
                true => persistence::advance_travel(engine, seconds),
                false => render_events::raise_render_events(engine, seconds),
            });
            profiler::timed(engine, "sound", |engine| sound::update_sound(engine, seconds));
        });
        has_run
    }

    /// Whether the game shows a menu that wants the system's pointer, with [`InputEvent::Pointer`]s.
    pub fn shows_pointer(&self) -> bool {
        canvas::shows_pointer(&self.engine)
    }

    /// The shape that the game wants the system's pointer to have.
    pub fn cursor(&self) -> Cursor {
        canvas::selected_cursor(&self.engine)
    }

    /// Removes and returns what the game has asked of the program that runs it.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.engine.session.requests)
    }

    /// What to draw after the last tick. Asking for it does not change how the game goes: an asset that only the
    /// picture needs, and that is damaged, gives a notice and is not counted as missing.
    pub fn frame(&self) -> Frame {
        extract::frame(&self.engine, &mut self.engine.render_cache.borrow_mut())
    }

    /// The particles to draw with the [`frame`](Self::frame), `alpha` of the way through the last tick.
    pub fn particles(&self, alpha: f32) -> impl EmitterSource {
        Emitters { engine: &self.engine, alpha }
    }

    /// The frame with a copy of its particles, to be drawn later.
    pub fn capture_frame(&self) -> CapturedFrame {
        CapturedFrame::new(self.frame(), self.particles(1.0))
    }

    /// What to hear after the last tick.
    pub fn sound(&self) -> wandwork_world::sound::Soundscape {
        extract::soundscape(&self.engine)
    }

    /// The name of the level's map.
    pub fn map(&self) -> &str {
        self.engine.level.map.package.name()
    }

    /// How many ticks the level has had since it was entered or loaded.
    pub fn ticks_in_level(&self) -> u64 {
        self.engine.level.clock.ticks
    }

    /// Each key that has a binding, with its commands as the game's settings give them.
    pub fn bindings(&mut self) -> Vec<(Key, String)> {
        console::bound_keys(&mut self.engine.level)
    }

    /// Whether the game has asked to end, or has failed in strict mode.
    pub fn wants_exit(&self) -> bool {
        self.engine.session.wants_exit || self.failure().is_some()
    }

    /// In strict mode, the first kind of thing that has gone wrong.
    pub fn failure(&self) -> Option<Error> {
        let diagnostics = self.options.strict.then_some(&self.engine.level.vm.diagnostics)?;
        let native = diagnostics.missing_natives().next().map(|name| format!("the native {name} is missing"));
        let asset = || diagnostics.missing_assets().next().map(|name| format!("{name} is missing"));
        native.or_else(asset).or_else(|| self.engine.level.first_error()).map(Error::Strict)
    }

    /// Removes and returns what the scripts and the engine have said.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.engine.level.notice_all(self.engine.render_cache.get_mut().take_problems());
        self.engine.level.vm.diagnostics.take()
    }

    /// Adds a notice to those.
    pub fn tell(&mut self, text: String) {
        self.engine.level.notice(text);
    }

    /// Totals, and where the player is.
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

    /// A digest of every actor's variables and state, in slot order, and of the random stream. It is
    /// the same on every machine with the same kind of processor.
    pub fn state_hash(&mut self) -> u64 {
        let mut hasher = StableHasher::default();
        for actor in self.engine.level.actors.all().collect::<Vec<_>>() {
            digest(&mut *self.engine, actor, &mut hasher);
        }
        std::hash::Hash::hash(&self.engine.level.vm.random, &mut hasher);
        self.engine.arena.iter().for_each(|arena| arena.state.digest(&mut hasher));
        hasher.finish()
    }

    /// Reads `Actor.Field` as text, for each actor that the first part names: `Player`, an actor's name,
    /// or a class. The field may be an element or a member, as in `Door.KeyPos[1].Z`, or `State` or
    /// `Latent`. Each value comes with its `Actor.Field`.
    pub fn watch(&mut self, what: &str) -> Result<Vec<(String, String)>, Error> {
        debug::watch(&mut self.engine, what)
    }

    /// From now on, tells of the events, state changes, latent actions, moves and spawns of the actors
    /// so named, as [`Message`]s. It takes the same names as [`watch`](Self::watch), and those of actors
    /// that do not exist yet.
    pub fn trace_events(&mut self, actors: &str) {
        self.engine.session.tracer.follow(actors);
    }

    /// Runs a console command now, and returns what it printed.
    pub fn command(&mut self, line: &str) -> Result<String, Error> {
        if let Some(history) = &mut self.history {
            history.log(Entry::Now(line.to_owned()));
        }
        let answer = console::command(&mut self.engine, line);
        persistence::keep_settings(&mut self.engine);
        // A replay needs what the files gave before it runs the command.
        self.log_files();
        self.record(&Entry::Now(line.to_owned()));
        self.follow_jump();
        answer.map_err(Error::Command)
    }
}
