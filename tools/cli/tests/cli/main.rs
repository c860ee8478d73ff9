//! The executable, run as a user runs it.

mod base;
mod compile;
mod corpus;
mod demo;
mod inspect;
mod listed_files;
mod running;
mod support;
mod trace;
