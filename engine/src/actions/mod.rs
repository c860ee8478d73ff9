//! What can be done to an actor, with the events that follow. Systems and natives both go through here.
//!
//! A function that takes `&mut Engine` says which events it may raise. An event runs script, which can move or destroy
//! any actor, so the caller must check afterwards whatever it relies on. [`move_actor()`] is the place to start
//! reading.
//!
//! Lengths are in Unreal units. A constant's comment ends with its source, in the marks of `docs/movement.md`:
//! *Retail*, *Port* or *Inferred*. *Our choice* marks a number with no source at all.

mod attach;
mod channels;
mod destroy;
mod emitters;
mod encroach;
mod messages;
mod move_actor;
mod move_smooth;
mod set_physics;
mod spawn;
mod teleport;
mod touch;
mod wait;
mod zones;

pub(crate) use self::attach::{attach_by_tag, set_base, set_owner, settle_at_start};
pub(crate) use self::channels::{open_channel, stop_channels};
pub(crate) use self::destroy::destroy;
pub(crate) use self::emitters::{
    FloatParams, UNIFORM_DISTRIBUTION, add_particle_system, blend_of, longest_life, pick, start_emitter,
};
pub(crate) use self::messages::tell_player;
pub(crate) use self::move_actor::{
    LOOK_AHEAD, move_actor, move_by, sweep_of_move, test_move, time_of_move, trace_move,
};
pub(crate) use self::move_smooth::{move_smooth, slide, two_wall_adjust};
pub(crate) use self::set_physics::{find_base, set_physics};
pub(crate) use self::spawn::{SpawnParams, spawn};
pub(crate) use self::teleport::{far_move_actor, relocate};
pub(crate) use self::touch::cylinders_overlap;
pub(crate) use self::wait::wait_for;
pub(crate) use self::zones::body_points;
