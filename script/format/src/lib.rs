//! UnrealScript as packages store it: definitions of classes, states, functions and properties, and
//! their bytecode as a tree. Everything here is read and written, and nothing is linked or run.
//!
//! ```
//! use wandwork_package::ObjectRef;
//! use wandwork_script_format::{Expr, Script};
//!
//! // if (bOn) return;
//! let is_on = Expr::BoolVariable(Expr::Instance(ObjectRef(5)).into());
//! let script = Script::new([Expr::JumpIfNot(11, is_on.into()), Expr::Return(Expr::Nothing.into())]);
//! assert_eq!(script.statements()[1].offset, 9);
//! assert_eq!(script.size(), 11);
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod decode;
mod definition;
mod encode;
mod expr;
mod flags;
mod lines;
mod script;

pub use definition::{
    Class, Const, Definition, DefinitionKind, Dependency, Enum, Function, Links, Property, PropertyType,
    State, Struct, TextBuffer,
};
pub use expr::{Context, Conversion, Expr, Label, Primitive};
pub use flags::{ClassFlags, FunctionFlags, PROBES, PropertyFlags, StateFlags, probe_bit};
pub use lines::{Line, class_of, lines_of, source_text};
pub use script::{Script, Statement};
