//! The UnrealScript object model and virtual machine.
