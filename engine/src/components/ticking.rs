//! Whether an actor ticks, and its countdowns.

use wandwork_script::Obj;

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
pub(crate) struct Timer {
    /// The seconds between two `Timer` events. Zero stops the timer.
    pub(crate) rate: f32,
    /// The seconds that have been counted toward the next event.
    pub(crate) counter: f32,
    pub(crate) loops: bool,
}

/// Holds `LifeSpan`, the seconds until the actor is destroyed. Zero means no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LifeSpan(pub(crate) f32);

/// Marks an actor that is not static, so that an ECS query can find it. It holds the actor's handle.
pub(crate) struct Dynamic(pub(crate) Obj);
