//! Whether an actor ticks, and its countdowns.

use wandwork_script::Obj;

/// Whether and when it ticks.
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
    pub(crate) const AUTHORITY: u8 = 4;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timer {
    /// Zero when it is stopped.
    pub(crate) rate: f32,
    pub(crate) counter: f32,
    pub(crate) loops: bool,
}

/// Seconds left, or zero for no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LifeSpan(pub(crate) f32);

/// The tag of an actor that is not static, by which a query finds it.
pub(crate) struct Dynamic(pub(crate) Obj);
