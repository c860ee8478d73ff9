//! What a game tells of itself to tools: inspections, differences, outcomes, profiles, and the
//! [`Debugger`].

mod debugger;
mod difference;
mod expression;
mod inspector;
mod observer;
mod profile;
mod shares;
mod staging;
mod stop;
mod watch;
mod worst_ticks;
mod writes;

pub(crate) use self::debugger::observer_for;
pub use self::debugger::{Breakpoints, Client, Debugger, LineBreakpoint, Reason, Resume, Write};
pub use self::difference::Difference;
pub(crate) use self::difference::{first_difference, state_fingerprint};
pub use self::expression::Condition;
pub use self::inspector::{Inspection, Outline};
pub(crate) use self::inspector::{actor_along, inspect, outlines};
pub(crate) use self::profile::{continue_profile, finish_profile, start_profile};
pub(crate) use self::staging::{stage_call, stage_set, stage_teleport, stage_trigger};
pub use self::stop::{StackFrame, Stop, Variable};
pub(crate) use self::watch::{may_come_to_exist, watch};
pub(crate) use self::worst_ticks::end_profiled_tick;
pub use crate::state::{
    Archetype, Call, CallKind, Happening, Participant, Place, Profile, QueryCost, QueryCounts, Share,
    SlowTick, Span,
};
