//! The sound that an actor loops.

use wandwork_script::Obj;

/// Holds `AmbientSound`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AmbientSound(pub(crate) Obj);
