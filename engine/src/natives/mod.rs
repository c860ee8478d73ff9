//! The natives of the `Engine` package, a table for each script class or topic.

mod actor;
mod animation;
mod canvas;
mod colours;
mod console;
mod decal;
mod gesture;
mod install;
mod iterators;
mod network;
mod particle_fx;
mod pawn;
mod saves;
mod scripted_texture;
mod sound;
mod space;
mod stat_log;
mod url;

use wandwork_script::Native;

use crate::engine::Engine;

pub(crate) const TABLES: &[&[Native<Engine>]] = &[
    actor::NATIVES,
    animation::NATIVES,
    canvas::NATIVES,
    colours::NATIVES,
    console::NATIVES,
    decal::NATIVES,
    gesture::NATIVES,
    install::NATIVES,
    iterators::NATIVES,
    network::NATIVES,
    particle_fx::NATIVES,
    pawn::NATIVES,
    saves::NATIVES,
    scripted_texture::NATIVES,
    sound::NATIVES,
    space::NATIVES,
    stat_log::NATIVES,
    url::NATIVES,
];
