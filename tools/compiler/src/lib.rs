//! The UnrealScript compiler.
