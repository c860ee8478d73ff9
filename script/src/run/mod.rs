//! Running lowered code.

mod access;
mod allowance;
mod calls;
mod convert;
mod debugging;
mod entry;
mod interpreter;
mod op;
mod thread;
mod timing;

pub(crate) use allowance::MAX_SEARCH_WORK;
pub(crate) use convert::float_to_int;
pub use debugging::{Progress, ScriptCall};
pub use entry::{Arguments, Reply, call, call_with_text};
pub(crate) use entry::{enter, resume};
pub(crate) use op::{Binary, CallSite, Code, NativeSite, Op, Reg, Space, Target, Unary, WithConstant};
pub(crate) use thread::{MAX_FRAME_WORDS, Registers, Thread};
pub use timing::{TimedCall, TimedCost, TimedKind, TimedSpan, lap};
