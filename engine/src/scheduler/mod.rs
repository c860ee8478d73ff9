//! The order in which systems run. A scheduler holds no game logic.

mod budgeted;
mod level;
mod phased;
mod retail;
mod shuffled;
mod systems;

use parking_lot::RwLock;

pub(crate) use self::level::Progress;
pub use self::level::{Actor, Level};
pub use self::systems::Systems;
use crate::Error;
use crate::engine::Engine;

/// Decides which systems run for which actors, in what order and with what step.
///
/// ```
/// use wandwork_engine::{Level, Scheduler, Systems, register_scheduler};
///
/// struct Backward;
///
/// impl Scheduler for Backward {
///     fn tick(&mut self, level: &mut Level, step: f32) {
///         let order = level.actors().into_iter().rev().collect();
///         level.visit(order, |level, actor| level.run(actor, Systems::all(), step));
///     }
/// }
///
/// register_scheduler("backward", || Box::new(Backward));
/// ```
pub trait Scheduler {
    /// Advances the level by `step` seconds of level time.
    ///
    /// A snapshot does not hold the scheduler's own fields. For a run to resume exactly, decide by what
    /// [`Level`] tells.
    fn tick(&mut self, level: &mut Level, step: f32);
}

type Maker = fn() -> Box<dyn Scheduler>;

const BUILT_IN: [(&str, Maker); 5] = [
    ("retail", || Box::new(retail::Retail)),
    ("exhaustive", || Box::new(retail::Exhaustive)),
    ("phased", || Box::new(phased::Phased)),
    ("shuffled", || Box::new(shuffled::Shuffled)),
    ("budgeted", || Box::new(budgeted::Budgeted)),
];
pub(crate) const DEFAULT: &str = BUILT_IN[0].0;

static REGISTERED: RwLock<Vec<(&str, Maker)>> = RwLock::new(Vec::new());

/// Lets [`Options::scheduler`](crate::Options::scheduler) take one more name, from now on and in this whole
/// process. A name that is taken keeps its first meaning.
pub fn register_scheduler(name: &'static str, make: fn() -> Box<dyn Scheduler>) {
    REGISTERED.write().push((name, make));
}

/// Makes the scheduler so named.
pub(crate) fn named(name: &str) -> Result<Box<dyn Scheduler>, Error> {
    let known = [&BUILT_IN[..], &REGISTERED.read()].concat();
    let found = known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, make)| make()).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|(name, _)| *name).collect();
        Error::Unknown(format!("there is no scheduler {name}; there are {}", names.join(", ")))
    })
}

impl Engine {
    /// `tick` counts from 1.
    pub(crate) fn tick_actors(&mut self, scheduler: &mut dyn Scheduler, tick: u64, seed: u32, step: f32) {
        let mut level = Level::begin(self, tick, seed, step);
        scheduler.tick(&mut level, step);
        level.end();
    }
}
