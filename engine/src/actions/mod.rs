//! What can be done to an actor, with the events that follow. Systems and natives both go through here.
//!
//! A function that takes `&mut Engine` may run script, which can destroy or move any actor.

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
pub(crate) use self::move_actor::{move_actor, move_by, try_move};
pub(crate) use self::move_smooth::{move_smooth, slide, two_wall_adjust};
pub(crate) use self::set_physics::{find_base, set_physics};
pub(crate) use self::spawn::{SpawnParams, spawn};
pub(crate) use self::teleport::{relocate, teleport};
pub(crate) use self::wait::wait_for;
