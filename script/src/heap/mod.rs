//! Where names, strings, arrays and objects live, and how garbage among them is found.

mod arrays;
mod collect;
mod names;
mod objects;
mod strings;

pub(crate) use arrays::Arrays;
pub(crate) use names::Names;
pub use objects::Field;
pub(crate) use objects::{Frame, Object, Objects, Origin, Position};
pub(crate) use strings::Strings;
