//! UnrealScript: classes, objects, the virtual machine and `Core`'s natives. It knows no actor.
//!
//! A [`Vm`] holds all script state. Its owner implements [`Host`]. The functions that run script take that
//! owner, so that a native can reach the whole program and call script again.
//!
//! This crate is the engine's machinery. Programs use it through `wandwork-engine`.
//!
//! ```
//! use wandwork_package::Install;
//! use wandwork_script::{Vm, call};
//!
//! let mut vm = Vm::new::<Vm>(Install::from_files(wandwork_demo::base()).into())?;
//! let class = vm.find_class("Core.Object")?;
//! let (object, length) = (vm.new_object(class), vm.event("VSize2D"));
//! let reply = call(&mut vm, object, length, (glam::vec3(3.0, 4.0, 12.0),)).unwrap();
//! assert_eq!(vm.result::<f32>(reply), 5.0);
//! # Ok::<(), wandwork_package::Error>(())
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod config;
mod diagnostics;
mod digest;
mod dispatch;
mod fingerprint;
mod heap;
mod host;
mod link;
mod listing;
mod lower;
mod model;
mod native;
mod natives;
mod peek;
mod random;
mod reflect;
mod run;
mod saving;
mod state;
mod text;
mod value;
mod vm;
mod watch;

pub use config::{Changes, NewerSettings, did_you_mean};
pub use diagnostics::{Diagnostics, Message, MessageKind};
pub use digest::{digest, variables};
pub use dispatch::Event;
pub use fingerprint::fingerprint;
pub use heap::Field;
pub use host::{Host, HostField, HostWords};
pub use listing::DeclaredParameter;
pub use model::ClassId;
pub use native::{Cursor, Native, Out, stubs};
#[doc(hidden)]
pub use native::{NativeFn, Parameter, Passed, USUAL_WORK};
pub use peek::{Part, Peek};
pub use random::Random;
pub use reflect::{SetPropertyError, Variable, property_text, save_config, set_property_text};
pub use run::{
    Arguments, Progress, Reply, ScriptCall, TimedCall, TimedCost, TimedKind, TimedSpan, call, call_with_text,
    lap,
};
pub use saving::{Manifest, Saver, overwrite};
pub use state::{goto_state, run_state_code};
pub use text::{leading_float, leading_int};
pub use value::{Array, Name, Obj, Str, Value};
pub use vm::Vm;
pub use watch::Watch;
