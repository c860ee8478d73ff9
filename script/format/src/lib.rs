//! UnrealScript as packages store it: definitions and bytecode.
