//! The VM's heap of names, strings, arrays and objects, and its garbage collector.

mod arrays;
mod collect;
mod fields;
mod names;
mod objects;
mod strings;

pub(crate) use arrays::Arrays;
pub use fields::Field;
pub(crate) use names::Names;
pub(crate) use objects::{CodePosition, Object, Objects, Origin, StateFrame};
pub(crate) use strings::Strings;
