//! Schedulers decide the order in which systems run for actors, and hold no game logic. See docs/schedulers.md.
//!
//! `retail.rs` is the default and the place to start. `level.rs` is the interface that every scheduler works
//! through, and `run.rs` runs the table of systems for one actor.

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

const BUILT_IN: [(&str, Constructor); 5] = [
    ("retail", || Box::new(Retail)),
    ("exhaustive", || Box::new(Exhaustive)),
    ("phased", || Box::new(Phased)),
    ("shuffled", || Box::new(Shuffled)),
    ("budgeted", || Box::new(Budgeted)),
];

/// Decides which systems run for which actors, in what order and with what `delta_time`.
///
/// ```
/// use wandwork_engine::{Level, Scheduler, Systems, register_scheduler};
///
/// struct Backward;
///
/// impl Scheduler for Backward {
///     fn tick(&mut self, level: &mut Level, delta_time: f32) {
///         let order = level.actors().into_iter().rev().collect();
///         level.visit(order, |level, actor| level.run(actor, Systems::all(), delta_time));
///     }
/// }
///
/// register_scheduler("backward", || Box::new(Backward));
/// ```
pub trait Scheduler {
    /// Advances the level by `delta_time` seconds of level time.
    ///
    /// A snapshot does not hold the scheduler's own fields. For a run to resume exactly, the order must
    /// depend only on what [`Level`] returns.
    fn tick(&mut self, level: &mut Level, delta_time: f32);
}

type Constructor = fn() -> Box<dyn Scheduler>;

static REGISTERED: RwLock<Vec<(&str, Constructor)>> = RwLock::new(Vec::new());

/// Adds a name that [`Options::scheduler`](crate::Options::scheduler) accepts, for the rest of this process. If the
/// name is already taken, it keeps its first meaning.
pub fn register_scheduler(name: &'static str, make: fn() -> Box<dyn Scheduler>) {
    REGISTERED.write().push((name, make));
}

/// Makes the scheduler with this name, ignoring case.
pub(crate) fn named(name: &str) -> Result<Box<dyn Scheduler>, Error> {
    let known = [&BUILT_IN[..], &REGISTERED.read()].concat();
    let found = known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, make)| make()).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|(name, _)| *name).collect();
        Error::UnknownScheduler { name: name.to_owned(), known: names }
    })
}

/// Has the scheduler advance every actor, as retail's `ULevel::Tick` does. Runs script. `tick` counts from 1.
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
