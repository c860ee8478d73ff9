//! The order in which systems run. A scheduler holds no game logic.

mod budgeted;
mod level;
mod phased;
mod retail;
mod run;
mod shuffled;

use parking_lot::RwLock;

use self::budgeted::Budgeted;
pub use self::level::{Actor, Level};
use self::phased::Phased;
use self::retail::{Exhaustive, Retail};
use self::shuffled::Shuffled;
use crate::engine::Engine;
use crate::error::Error;

const BUILT_IN: [(&str, Maker); 5] = [
    ("retail", || Box::new(Retail)),
    ("exhaustive", || Box::new(Exhaustive)),
    ("phased", || Box::new(Phased)),
    ("shuffled", || Box::new(Shuffled)),
    ("budgeted", || Box::new(Budgeted)),
];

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
    /// Advances the level by `delta_time` seconds of level time.
    ///
    /// A snapshot does not hold the scheduler's own fields. For a run to resume exactly, decide by what
    /// [`Level`] tells.
    fn tick(&mut self, level: &mut Level, delta_time: f32);
}

type Maker = fn() -> Box<dyn Scheduler>;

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

/// `tick` counts from 1.
pub(crate) fn tick_actors(
    engine: &mut Engine,
    scheduler: &mut dyn Scheduler,
    tick: u64,
    seed: u32,
    delta_time: f32,
) {
    let mut level = Level::begin(engine, tick, seed, delta_time);
    scheduler.tick(&mut level, delta_time);
    level.end();
}
