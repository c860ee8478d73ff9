//! Whether an actor ticks, and its countdowns.

use wandwork_script::Obj;

use super::masks::{Kind, Stages};

/// Whether and when an actor ticks.
///
/// Holds `bStatic`, `bNoDelete`, `bAlwaysTick`, `bStasis`, `bForceStasis` and `Role`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TickFlags {
    pub(crate) is_static: bool,
    pub(crate) no_delete: bool,
    pub(crate) always_tick: bool,
    pub(crate) stasis: bool,
    pub(crate) force_stasis: bool,
    pub(crate) role: u8,
}

impl TickFlags {
    /// Script's `ROLE_Authority`.
    pub(crate) const AUTHORITY: u8 = 4;
}

/// Holds `TimerRate`, `TimerCounter` and `bTimerLoop`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Timer {
    /// The seconds between two `Timer` events. Zero stops the timer.
    pub rate: f32,
    /// The seconds that have been counted toward the next event.
    pub counter: f32,
    /// Whether the timer starts again after its event.
    pub loops: bool,
}

/// Holds `LifeSpan`, the seconds until the actor is destroyed. Zero means no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LifeSpan(pub f32);

/// What a query over columns must know of each row. Every actor that has ever been awake has one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dynamic {
    pub(crate) actor: Obj,
    pub(crate) kind: Kind,
    /// A copy of the stages in the actor's record, or none if the actor is not to tick.
    pub(crate) stages: Stages,
}

impl Dynamic {
    /// Takes the actor out of this tick's queries, and adds it to those that are to take their turns one by one.
    #[inline]
    pub(crate) fn defer(&mut self, deferred: &mut Vec<Obj>) {
        self.stages = Stages::empty();
        deferred.push(self.actor);
    }
}
