//! HP1's channels: actors, listed in their owner's `AuxAnims`, that each animate a part of its skeleton.

use wandwork_script::{ClassId, Name, Obj};

use super::destroy;
use super::spawn::{self, SpawnParams};
use crate::components::{Animation, Display};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{Channels, LevelState};

/// Finds the channel of this bone and kind, or spawns it.
pub(crate) fn open_channel(
    engine: &mut Engine,
    owner: Obj,
    class: ClassId,
    bone: usize,
    combines: bool,
    is_transient: bool,
) -> Option<Obj> {
    let is_same = |&channel: &Obj| {
        engine.level.channel_bone(channel) == bone
            && engine.level.read(channel, actor::IS_TRANSIENT_CHANNEL) == is_transient
    };
    if let Some(known) = engine.level.channels(owner).into_iter().find(is_same) {
        return Some(known);
    }
    let number = u8::try_from(bone).ok()?;
    let (location, rotation) = (engine.level.location(owner), engine.level.rotation(owner));
    let channel =
        spawn::spawn(engine, SpawnParams { class, owner, location, rotation, ..SpawnParams::default() })?;
    let mesh = engine.level.get::<Display>(owner).mesh;
    engine.level.change(channel, |display: &mut Display| display.mesh = mesh);
    engine.level.write(channel, actor::SKEL_ANIM, engine.level.read(owner, actor::SKEL_ANIM));
    engine.level.write(channel, actor::ANIM_BONE, number);
    engine.level.write(channel, actor::IS_TRANSIENT_CHANNEL, is_transient);
    if !combines {
        channels_within(&mut engine.level, owner, bone)
            .into_iter()
            .for_each(|inner| _ = destroy::destroy(engine, inner));
    }
    let mut channels = engine.level.channels(owner);
    channels.insert(if combines { 0 } else { channels.len() }, channel);
    engine.level.set_channels(owner, channels);
    Some(channel)
}

fn channels_within(level: &mut LevelState, owner: Obj, root: usize) -> Channels {
    let (mut channels, facts) = (level.channels(owner), level.mesh_of(owner));
    let is_within = |bone| root == 0 || facts.mesh.as_ref().is_some_and(|mesh| mesh.is_within(bone, root));
    channels.retain(|channel| is_within(level.channel_bone(*channel)));
    channels
}

/// Transient channels under a bone go, and lasting ones lose their sequence.
pub(crate) fn stop_channels(engine: &mut Engine, owner: Obj, root: usize) {
    if !engine.level.has_channels(owner) {
        return;
    }
    for channel in channels_within(&mut engine.level, owner, root) {
        if engine.level.read(channel, actor::IS_TRANSIENT_CHANNEL) {
            destroy::destroy(engine, channel);
        } else {
            engine.level.change(channel, |animation: &mut Animation| animation.sequence = Name::NONE);
        }
    }
    engine.level.set_channels(owner, engine.level.channels(owner));
}

/// An owner's transient channels have no life of their own.
pub(super) fn close_channels(engine: &mut Engine, owner: Obj) {
    stop_channels(engine, owner, 0);
}
