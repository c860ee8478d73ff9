//! [`Game`], which is all that a program sees of a running game. This file starts one and gives its input and output;
//! the others add a topic each.

mod debugging;
mod keeping_history;
mod moments;
mod recording;
mod reload;
mod report;
mod rewind;
mod snapshots;
mod still;
mod tick;
mod time_travel;

use std::collections::VecDeque;
use std::sync::Arc;

use wandwork_package::Install;
use wandwork_world::{CapturedFrame, EmitterSource, Frame};

pub use self::moments::{Moment, Occasion};
pub use self::reload::AbsentClasses;
pub use self::report::{PlayerReport, Report};
pub use self::rewind::Glimpse;
use crate::arena::Movement;
use crate::canvas::{self, Cursor};
use crate::engine::Engine;
use crate::error::Error;
use crate::extract::{self, Emitters};
use crate::history::History;
use crate::input::{Entry, InputEvent, Key, Recorder};
use crate::options::Options;
use crate::persistence;
use crate::scheduler::{self, Counters, Scheduler};
use crate::state::Request;
use crate::systems::physics;
use crate::{console, debug};

/// One running game.
pub struct Game {
    pub(crate) engine: Box<Engine>,
    pub(crate) scheduler: Box<dyn Scheduler>,
    counters: Counters,
    pub(crate) options: Options,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) history: Option<History>,
    /// The moments that have not been taken yet, or `None` unless they are watched for.
    pub(crate) moments: Option<Vec<(Occasion, Moment)>>,
    pub(crate) input: VecDeque<InputEvent>,
    /// The count of ticks that lead to the present state. A rewind lowers it.
    pub(crate) ticks: u64,
    /// The count of all the ticks that have run, including those that were rewound.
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
        let (engine, ticks) = persistence::open(install.into(), options, debug::observer_for(options))?;
        Self::from_engine(engine, options, ticks)
    }

    /// Wraps an engine whose state is the result of this many `ticks`.
    pub(crate) fn from_engine(mut engine: Box<Engine>, options: &Options, ticks: u64) -> Result<Self, Error> {
        physics::use_arena_movement(&mut engine, options.movement == Movement::Arena);
        engine.session.tracer.tick = ticks;
        let scheduler = scheduler::named(&options.scheduler)?;
        let game = Self {
            engine,
            scheduler,
            counters: Counters::new(),
            options: options.clone(),
            recorder: None,
            history: None,
            moments: None,
            input: VecDeque::new(),
            ticks,
            ticks_run: ticks,
        };
        match game.failure() {
            Some(error) => Err(error),
            None => Ok(game),
        }
    }

    /// Queues something that the player did, for the start of the next tick.
    pub fn input(&mut self, event: InputEvent) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add(&Entry::Input(event.clone()));
        }
        self.input.push_back(event);
    }

    /// The keys that the game takes to be down. After a snapshot is resumed, the player may have let go of them long
    /// ago.
    pub fn held_keys(&self) -> &[Key] {
        &self.engine.player.held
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

    /// The sums that the scheduler has [counted](crate::Level::count) over all the ticks that have run, by name.
    pub fn scheduler_counters(&self) -> Vec<(String, u64)> {
        self.counters.iter().map(|&(name, sum)| (name.to_owned(), sum)).collect()
    }

    /// Each key that has a binding, with its commands as the game's settings give them.
    pub fn bindings(&mut self) -> Vec<(Key, String)> {
        console::bound_keys(&mut self.engine.level)
    }

    /// Whether the game has asked to end, or has failed in strict mode.
    pub fn wants_exit(&self) -> bool {
        self.engine.session.wants_exit || self.failure().is_some()
    }

    /// Completes the last word of a console line: a command, or the map, key, class, actor, variable or function that
    /// the command takes there. `more_commands` are those that the caller handles itself. The game is not changed.
    pub fn complete(&mut self, line: &str, more_commands: &[&str]) -> console::Completion {
        console::complete(&mut self.engine, line, more_commands)
    }

    /// Runs a console command at once, between ticks, and returns what it printed.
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
