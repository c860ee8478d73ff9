//! The debugger's state, which outlives levels: its breakpoints, where it is in time, and where it is to stop next.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::expression::Condition;
use super::observer::LevelObserver;
use super::stop::Stop;
use crate::engine::Observer;
use crate::options::{AttachedDebugger, Options};

/// Watches fields for changes and, given a [`Client`], stops the game. It changes nothing that the game does.
///
/// Put it in [`Options::debugger`] before the game starts. Clones are the same debugger.
#[derive(Clone, Default)]
pub struct Debugger(Arc<Mutex<State>>);

/// The user's side of a debugger. The game waits while a method runs.
pub trait Client: Send {
    /// Called before each tick. Returns whether to pause at the next line.
    fn poll(&mut self, stop: &mut Stop) -> bool;

    /// Called when the game has stopped. Returns how it is to go on.
    fn stopped(&mut self, stop: &mut Stop, reason: &Reason) -> Resume;
}

/// Where to stop the game.
#[derive(Clone, Debug, Default)]
pub struct Breakpoints {
    /// The lines to stop before.
    pub lines: Vec<LineBreakpoint>,
    /// The fields, as `Actor.Field`, after whose change to stop, each with any condition.
    pub fields: Vec<(String, Option<Condition>)>,
}

/// A line to stop before.
#[derive(Clone, Debug)]
pub struct LineBreakpoint {
    /// The class's name, without its package.
    pub class: String,
    /// The line of the class's text, counted from 1.
    pub line: u32,
    /// What must hold there.
    pub condition: Option<Condition>,
}

/// One change of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Write {
    /// The tick in which it happened. A first level's start-up events are tick 0.
    pub tick: u64,
    /// What changed, as `Actor.Field`.
    pub field: String,
    /// The value before, as an ini file would write it.
    pub old: String,
    /// The value after.
    pub new: String,
    /// The actor whose script or system made the change.
    pub by: Option<String>,
    /// The function or state, as `Package.Class.Function`, or else the system.
    pub function: String,
    /// The statement's line, if script made the change and its class has its text.
    pub line: Option<u32>,
    /// The statement's offset in the bytecode, if script made the change.
    pub offset: Option<u32>,
}

/// Why the game has stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A step is done.
    Step,
    /// The client has asked for a pause.
    Pause,
    /// A line with a breakpoint is about to run.
    Breakpoint,
    /// A breakpoint's condition could not be worked out, for this cause.
    BadCondition(String),
    /// A field with a breakpoint has changed.
    Write(Box<Write>),
    /// Going backward has come to the oldest line that is kept.
    Beginning,
    /// The program has [stopped the game](crate::Game::stop_in_debugger).
    Break,
}

/// How the game is to go on. A step keeps to the actor whose event is running, and a breakpoint cuts it short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// To the next breakpoint.
    Continue,
    /// To the next line, outside any function that this one calls.
    StepOver,
    /// To the next line.
    StepIn,
    /// To the next line after this call has returned.
    StepOut,
    /// Back to the last line, outside any function that it called.
    StepBack,
    /// Back to the last breakpoint.
    ReverseContinue,
}

/// A point in a run, which is the same whenever the run is played again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub(crate) tick: u64,
    /// The count of observations so far in that tick.
    pub(crate) count: u64,
}

/// The lines at which a step ends.
#[derive(Clone, Debug)]
pub(super) struct Step {
    /// The most calls that may be under way.
    pub(super) depth: usize,
    /// The object of the outermost call, or `None` for any.
    pub(super) root: Option<String>,
    /// Whether the present event must end first.
    pub(super) leaves_event: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Mode {
    #[default]
    Run,
    Pause,
    Step(Step),
    /// The tick is being finished without a stop, in order to go back from a position, by a step or else to a breakpoint.
    Depart(Position, Option<Step>),
    /// The past is being searched for the last stop before a position.
    Search {
        before: Position,
        step: Option<Step>,
        found: Option<(Position, Reason)>,
    },
    /// The past is being played up to a stop, or with none up to its first line.
    Seek(Option<(Position, Reason)>),
}

#[derive(Default)]
pub(super) struct State {
    pub(super) client: Option<Box<dyn Client>>,
    pub(super) breakpoints: Breakpoints,
    /// The fields whose changes are logged.
    pub(super) logged: Vec<String>,
    /// Counts the changes of which fields are watched.
    pub(super) edits: u64,
    pub(super) writes: Vec<Write>,
    pub(super) position: Position,
    pub(super) mode: Mode,
    pub(super) is_in_past: bool,
    pub(super) is_muted: bool,
}

impl std::fmt::Debug for Debugger {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Debugger")
    }
}

impl From<Debugger> for AttachedDebugger {
    fn from(debugger: Debugger) -> Self {
        Self(Arc::new(debugger))
    }
}

impl Debugger {
    /// A debugger that stops at breakpoints, and with `pauses` also at the very first line.
    pub fn with_client(client: impl Client + 'static, breakpoints: Breakpoints, pauses: bool) -> Self {
        let mode = if pauses { Mode::Pause } else { Mode::Run };
        Self(Arc::new(Mutex::new(State {
            client: Some(Box::new(client)),
            breakpoints,
            mode,
            ..State::default()
        })))
    }

    /// Logs every change of `Actor.Field`, which takes the same names as [`Game::watch`](crate::Game::watch). The actors
    /// need not exist yet.
    pub fn log_writes(&self, field: &str) {
        let mut state = self.state();
        state.logged.push(field.trim().to_owned());
        state.edits += 1;
    }

    /// Removes and returns the changes that have been logged, in order.
    pub fn take_writes(&self) -> Vec<Write> {
        std::mem::take(&mut self.state().writes)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }

    pub(crate) fn has_client(&self) -> bool {
        self.state().client.is_some()
    }

    /// Makes the debugger ignore all that happens, or stop doing so. Returns whether it did before.
    pub(crate) fn mute(&self, is_muted: bool) -> bool {
        std::mem::replace(&mut self.state().is_muted, is_muted)
    }

    /// The position that the client wants to go back from, if it does.
    pub(crate) fn departure(&self) -> Option<Position> {
        if let Mode::Depart(from, _) = self.state().mode { Some(from) } else { None }
    }

    /// Returns the position to [come back](Self::leave_past) to.
    pub(crate) fn enter_past(&self) -> Position {
        let mut state = self.state();
        state.is_in_past = true;
        state.position
    }

    pub(crate) fn leave_past(&self, present: Position) {
        let mut state = self.state();
        state.is_in_past = false;
        state.position = present;
        // A history with no line in it has nothing to seek.
        if let Mode::Seek(_) = state.mode {
            state.mode = Mode::Pause;
        }
    }

    pub(crate) fn begin_search(&self) {
        let mut state = self.state();
        if let Mode::Depart(before, step) = std::mem::take(&mut state.mode) {
            state.mode = Mode::Search { before, step, found: None };
        }
    }

    pub(crate) fn has_found(&self) -> bool {
        matches!(self.state().mode, Mode::Search { found: Some(_), .. })
    }

    /// Ends the search, and heads for what it has found.
    pub(crate) fn seek(&self) {
        let mut state = self.state();
        if let Mode::Search { found, .. } = std::mem::take(&mut state.mode) {
            state.mode = Mode::Seek(found);
        }
    }
}

/// The observer for a game's first level, if the options have a debugger.
pub(crate) fn observer_for(options: &Options) -> Option<Box<dyn Observer>> {
    let debugger: &Debugger = options.debugger.as_ref()?.downcast()?;
    Some(Box::new(LevelObserver::new(debugger.clone())))
}
