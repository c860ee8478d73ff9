//! Counts of the writes to chosen variables, by which a host knows that what it has derived from them still holds.

use crate::{Name, Vm};

/// Stands for the variables of one name, in any class. [`Vm::watch`] makes it.
#[derive(Clone, Copy, Debug)]
pub struct Watch(u32);

/// The name of each watched variable, with its count of writes.
#[derive(Default)]
pub(crate) struct Watches(Vec<(&'static str, u64)>);

impl Watches {
    #[inline]
    pub(crate) fn note(&mut self, watch: Watch) {
        self.0[watch.0 as usize].1 += 1;
    }

    /// Counts a write to every watched variable, after work that may have changed any variable.
    pub(crate) fn note_all(&mut self) {
        self.0.iter_mut().for_each(|(_, writes)| *writes += 1);
    }
}

impl Vm {
    /// Starts to count the writes to the variables of this name. It must be called once for a name, before any
    /// script has run, since the count is compiled into the code that writes.
    pub fn watch(&mut self, name: &'static str) -> Watch {
        debug_assert!(self.codes.is_empty(), "script has already run");
        self.watches.0.push((name, 0));
        Watch(self.watches.0.len() as u32 - 1)
    }

    /// A count that grows whenever a watched variable may have changed in any object, other than by the host's own
    /// [`set`](Self::set).
    #[inline]
    pub fn writes(&self, watch: Watch) -> u64 {
        self.watches.0[watch.0 as usize].1
    }

    pub(crate) fn watch_of(&self, variable: Name) -> Option<Watch> {
        let is_named = |(name, _): &(&str, u64)| name.eq_ignore_ascii_case(self.name_text(variable));
        self.watches.0.iter().position(is_named).map(|index| Watch(index as u32))
    }
}
