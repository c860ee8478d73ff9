//! What a game tells of itself to tools: inspections, differences, outcomes and profiles.

mod difference;
mod inspector;
mod profile;
mod staging;
mod watch;

pub use self::difference::Difference;
pub(crate) use self::difference::{first_difference, state_fingerprint};
pub use self::inspector::{Inspection, Outline};
pub(crate) use self::inspector::{actor_along, inspect, outlines};
pub(crate) use self::profile::{continue_profile, finish_profile, start_profile};
pub(crate) use self::staging::{stage_call, stage_set, stage_teleport, stage_trigger};
pub(crate) use self::watch::watch;
pub use crate::state::{
    Archetype, Call, CallKind, Happening, Participant, Place, Profile, QueryCounts, Share, Span,
};
