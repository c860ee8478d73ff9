//! The seam between the VM and the program that owns it.

use crate::{Native, Obj, Progress, Vm};

/// The value of a [`HostField`], padded with zeros.
pub type HostWords = [u32; 4];

/// A script variable that the host stores itself.
///
/// The VM still stores the variable for class defaults, and for any other object until the host [takes the
/// object over](Vm::hand_over). That copy is called *staged*.
#[derive(Clone, Copy, Debug)]
pub struct HostField {
    /// The class that declares the variable, as `Package.Class`.
    pub class: &'static str,
    /// The variable's name.
    pub name: &'static str,
    /// The variable's size in words, at most 4. If the game declares another size, the VM stores the
    /// variable.
    pub words: usize,
}

/// The owner of a [`Vm`]. A `Vm` alone is a host with nothing but `Core`'s natives.
pub trait Host: Sized + 'static {
    /// The host's natives, in as many tables as it likes.
    const NATIVES: &'static [&'static [Native<Self>]] = &[];
    /// Intrinsic classes, which no package declares. Each is a `Package.Class` path with the path of its
    /// parent.
    const CLASSES: &'static [(&'static str, &'static str)] = &[];
    /// The names of the script functions whose calls are told to [`function_entered`](Self::function_entered).
    const ANNOUNCED: &'static [&'static str] = &[];

    /// The variables that the host stores. A field's number is its index in this list.
    fn fields() -> Vec<HostField> {
        Vec::new()
    }

    /// The VM that this host owns.
    fn vm(&self) -> &Vm;

    /// The VM that this host owns, for changing.
    fn vm_mut(&mut self) -> &mut Vm;

    /// A field's value, or `None` if the host has not taken this object over.
    fn read_field(&self, _object: Obj, _field: usize) -> Option<HostWords> {
        None
    }

    /// Stores a field, or returns false if the host has not taken this object over. Runs no script.
    fn write_field(&mut self, _object: Obj, _field: usize, _value: HostWords) -> bool {
        false
    }

    /// The total work of the queries that the host counts, in the units of [`Vm::charge`]. What the total grows by
    /// during a native is charged to the running event.
    fn work_done(&self) -> u64 {
        0
    }

    /// Called as script runs in a VM that is [debugged](Vm::start_debugging). Must run no script.
    fn observe(&mut self, _progress: Progress) {}

    /// Called after an object's state, code position or probe mask has changed.
    fn frame_changed(&mut self, _object: Obj) {}

    /// Called when an object has entered another state, or no state, just before its `BeginState`.
    fn state_entered(&mut self, _object: Obj) {}

    /// Called as one of [`ANNOUNCED`](Self::ANNOUNCED) begins, with its index there, whoever called it. A function
    /// that is empty or disabled never begins. Must run no script.
    fn function_entered(&mut self, _object: Obj, _function: usize) {}
}

impl Host for Vm {
    fn vm(&self) -> &Vm {
        self
    }

    fn vm_mut(&mut self) -> &mut Vm {
        self
    }
}
