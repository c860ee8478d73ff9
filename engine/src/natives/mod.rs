//! The natives of `Engine`, a table for each topic.

mod actors;
mod animation;
mod colours;
mod effects;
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
    animation::NATIVES,
    colours::NATIVES,
    effects::NATIVES,
    outside::NATIVES,
    crate::canvas::NATIVES,
    crate::drawing::NATIVES,
    crate::saving::NATIVES,
    crate::sound::NATIVES,
];
