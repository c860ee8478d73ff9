//! Schedulers decide the order in which systems run for actors, and hold no game logic. See docs/schedulers.md.
//!
//! `retail.rs` is the default and the place to start. `level.rs` and `facts.rs` are the interface that every
//! scheduler works through. `run.rs` runs the table of systems for one actor, and `columns.rs` for all at once.

mod batched;
mod budgeted;
mod columns;
mod facts;
mod level;
mod parameters;
mod phased;
mod retail;
mod run;
mod shuffled;

use parking_lot::RwLock;

use self::batched::Batched;
use self::budgeted::Budgeted;
pub use self::facts::Readable;
pub(crate) use self::level::Counters;
pub use self::level::{Actor, Level};
pub use self::parameters::Parameters;
use self::phased::Phased;
use self::retail::{Exhaustive, Retail};
use self::shuffled::Shuffled;
use crate::engine::Engine;
use crate::error::Error;

const BUILT_IN: [(&str, Constructor); 6] = [
    ("retail", || Box::new(Retail)),
    ("exhaustive", || Box::new(Exhaustive)),
    ("phased", || Box::new(Phased)),
    ("shuffled", || Box::new(Shuffled)),
    ("budgeted", || Box::new(Budgeted::DEFAULT)),
    ("batched", || Box::new(Batched)),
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
    /// Reads the parameters that follow the scheduler's name, as in `budgeted:near=512`. It is called once, before the
    /// first tick. An error's text is shown to the user.
    fn configure(&mut self, _parameters: &mut Parameters) -> Result<(), String> {
        Ok(())
    }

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

/// Makes the scheduler with this name, ignoring case, and gives it the parameters that follow the name.
pub(crate) fn named(text: &str) -> Result<Box<dyn Scheduler>, Error> {
    let (name, mut parameters) = Parameters::split(text);
    let known = [&BUILT_IN[..], &REGISTERED.read()].concat();
    let Some((_, make)) = known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
        let names = known.iter().map(|(name, _)| *name).collect();
        return Err(Error::UnknownScheduler { name: name.to_owned(), known: names });
    };
    let mut scheduler = make();
    match scheduler.configure(&mut parameters).and_then(|()| parameters.finish()) {
        Ok(()) => Ok(scheduler),
        Err(cause) => Err(Error::SchedulerParameter { name: name.to_owned(), cause }),
    }
}

/// Has the scheduler advance every actor, as retail's `ULevel::Tick` does. Runs script. `tick` counts from 1.
pub(crate) fn tick_actors(
    engine: &mut Engine,
    scheduler: &mut dyn Scheduler,
    counters: &mut Counters,
    tick: u64,
    seed: u32,
    delta_time: f32,
) {
    let mut level = Level::begin(engine, counters, tick, seed, delta_time);
    scheduler.tick(&mut level, delta_time);
    level.end();
}
