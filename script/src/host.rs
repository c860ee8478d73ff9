//! The seam between the VM and the program that owns it.

use crate::{Native, Obj, Vm};

/// The value of a [`HostField`], padded with zeros.
pub type HostWords = [u32; 4];

/// A script variable that the host stores itself.
///
/// The VM holds it for class defaults, and for any other object until the host
/// [takes that over](Vm::hand_over).
#[derive(Clone, Copy, Debug)]
pub struct HostField {
    /// The class that declares it, as `Package.Class`.
    pub class: &'static str,
    /// Its name.
    pub name: &'static str,
    /// Its size, at most 4. A declaration of another size is left to the VM.
    pub words: usize,
}

/// The owner of a [`Vm`]. A `Vm` alone is a host with nothing but `Core`'s natives.
pub trait Host: Sized + 'static {
    /// Its natives, in tables of at most 256.
    const NATIVES: &'static [&'static [Native<Self>]] = &[];
    /// Classes that no package declares, as `Package.Class`, each with its parent.
    const CLASSES: &'static [(&'static str, &'static str)] = &[];

    /// The variables that it stores. They are known by their position here.
    fn fields() -> Vec<HostField> {
        Vec::new()
    }

    /// The VM.
    fn vm(&self) -> &Vm;

    /// The VM.
    fn vm_mut(&mut self) -> &mut Vm;

    /// A field's value, or `None` if the host has not taken this object over.
    fn read_field(&self, _object: Obj, _field: usize) -> Option<HostWords> {
        None
    }

    /// Stores a field, or returns false if the host has not taken this object over. Runs no script.
    fn write_field(&mut self, _object: Obj, _field: usize, _value: HostWords) -> bool {
        false
    }

    /// An object's state, code position or probe mask has changed.
    fn frame_changed(&mut self, _object: Obj) {}

    /// An object has just entered a state, or none, and is about to be told so.
    fn state_entered(&mut self, _object: Obj) {}
}

impl Host for Vm {
    fn vm(&self) -> &Vm {
        self
    }

    fn vm_mut(&mut self) -> &mut Vm {
        self
    }
}
