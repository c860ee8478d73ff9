//! The natives of `Engine`, a table for each topic.

mod actors;
mod appearance;
mod iterators;
mod outside;
mod pawns;
mod space;

use wandwork_script::Native;

use crate::engine::Engine;

pub(crate) const TABLES: &[&[Native<Engine>]] = &[
    actors::NATIVES,
    space::NATIVES,
    iterators::NATIVES,
    pawns::NATIVES,
    appearance::NATIVES,
    outside::NATIVES,
];
