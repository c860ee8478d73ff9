//! What belongs to the running program, and so outlives every level.

use super::event_filters::EventFilters;
use super::outcomes::Outcomes;
use super::profiler::Profiler;
use super::user_files::UserFiles;

/// Something that the game asks of the program that runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// The command `launcher`.
    Launcher,
    /// The command `shot`.
    Screenshot,
    /// The command `togglefullscreen`.
    ToggleFullScreen,
}

/// What outlives a level. It is moved whole to the next engine at travel, restore and rewind.
#[derive(Default)]
pub(crate) struct Session {
    pub(crate) files: UserFiles,
    pub(crate) event_filters: EventFilters,
    pub(crate) tracer: Tracer,
    /// The log of outcomes, if one is kept.
    pub(crate) outcomes: Option<Box<Outcomes>>,
    pub(crate) profiler: Profiler,
    /// What the game has asked of the program. Each request is listed at most once.
    pub(crate) requests: Vec<Request>,
    pub(crate) wants_exit: bool,
    /// How many times the game has gone back in time.
    pub(crate) jumps: u32,
}

impl Session {
    /// Takes in what a new level did to its own session while it started. A level starts with a session of its own
    /// so that, if it fails, the old level plays on untouched.
    pub(crate) fn absorb(&mut self, start_up: Self) {
        self.files = start_up.files;
        // The profiler counts by actor handles, which mean nothing in another level.
        self.profiler = start_up.profiler;
        if let Some(outcomes) = &mut self.outcomes {
            outcomes.leave_level();
        }
        let older = std::mem::replace(&mut self.event_filters, start_up.event_filters);
        self.event_filters.extend(older.lines());
        self.requests.splice(..0, start_up.requests);
        self.wants_exit |= start_up.wants_exit;
    }
}

/// Which actors' events are logged.
#[derive(Default)]
pub(crate) struct Tracer {
    /// The names or classes of the actors to trace, each with whether anything has been logged for it.
    pub(crate) followed: Vec<(String, bool)>,
    /// The number of the present tick, counted from 1.
    pub(crate) tick: u64,
}

impl Tracer {
    #[inline(always)]
    pub(crate) fn is_on(&self) -> bool {
        !self.followed.is_empty()
    }

    pub(crate) fn follow(&mut self, name: &str) {
        self.followed.push((name.trim().to_owned(), false));
    }
}
