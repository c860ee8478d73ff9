//! Where names, strings, arrays and objects live, and how garbage among them is found.

mod arrays;
mod collect;
mod fields;
mod names;
mod objects;
mod strings;

pub(crate) use arrays::Arrays;
pub use fields::Field;
pub(crate) use names::Names;
pub(crate) use objects::{Object, Objects, Origin, Position, StateFrame};
pub(crate) use strings::Strings;
