//! The natives of the `Engine` package, a file for each script class or topic.
//!
//! Each file starts with its table. A row names the script class and function, and gives a Rust function whose
//! parameters are the engine, the calling object, and then script's own parameters in order. `Option` marks an
//! optional parameter whose default is not zero, and `Out` an `out` parameter. A `stub!` row gives a fixed answer,
//! and `wandwork doctor` lists it. `costing` gives the work, in about nanoseconds, that each call counts toward the
//! runaway limit. Collision queries are counted apart from that, and other work that varies is charged where it is done.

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
mod stat_log;
mod trace;
mod travel;
mod warp_zone;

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
    stat_log::NATIVES,
    trace::NATIVES,
    travel::NATIVES,
    warp_zone::NATIVES,
];
