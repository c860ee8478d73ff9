//! HP1's animation channels. A channel is an actor, listed in its owner's `AuxAnims`, that animates one bone of the
//! owner's skeleton and the bones below it. A *transient* channel is destroyed when it is stopped.

use wandwork_script::{ClassId, Name, Obj};

use super::destroy;
use super::spawn::{self, SpawnParams};
use crate::components::{Animation, Display, SkelAnim};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{Channels, LevelState};

/// Returns the owner's channel that has this `bone` and `is_transient`, and spawns one of `class` if there is none.
///
/// Later channels in the list win. A new channel that `combines` goes first, so the others still override it. Any other
/// goes last, and destroys the channels at and below its bone. Raises the events of spawning and destroying.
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
            && engine.level.read(channel, actor::ANIM_TRANSIENT) == is_transient
    };
    if let Some(known) = engine.level.channels(owner).into_iter().find(is_same) {
        return Some(known);
    }
    let number = u8::try_from(bone).ok()?;
    let (location, rotation) = (engine.level.location(owner), engine.level.rotation(owner));
    let channel =
        spawn::spawn(engine, SpawnParams { class, owner, location, rotation, ..SpawnParams::default() })?;
    let level = &mut engine.level;
    let mesh = level.get::<Display>(owner).mesh;
    level.change(channel, |display: &mut Display| display.mesh = mesh);
    level.set(channel, level.get::<SkelAnim>(owner));
    level.write(channel, actor::ANIM_BONE, number);
    level.write(channel, actor::ANIM_TRANSIENT, is_transient);
    if !combines {
        for inner in channels_within(&mut engine.level, owner, bone) {
            destroy::destroy(engine, inner);
        }
    }
    let mut channels = engine.level.channels(owner);
    channels.insert(if combines { 0 } else { channels.len() }, channel);
    engine.level.set_channels(owner, channels);
    Some(channel)
}

/// The owner's channels whose bone is `root` or lies below it. Bone 0 is the root of the whole skeleton.
fn channels_within(level: &mut LevelState, owner: Obj, root: usize) -> Channels {
    let (mut channels, facts) = (level.channels(owner), level.mesh_of(owner));
    let is_within = |bone| root == 0 || facts.mesh.as_ref().is_some_and(|mesh| mesh.is_within(bone, root));
    channels.retain(|channel| is_within(level.channel_bone(*channel)));
    channels
}

/// Stops the channels at and below the bone `root`. Transient channels are destroyed, with the events of that, and the
/// others lose their sequence.
pub(crate) fn stop_channels(engine: &mut Engine, owner: Obj, root: usize) {
    if !engine.level.has_channels(owner) {
        return;
    }
    for channel in channels_within(&mut engine.level, owner, root) {
        if engine.level.read(channel, actor::ANIM_TRANSIENT) {
            destroy::destroy(engine, channel);
        } else {
            engine.level.change(channel, |animation: &mut Animation| animation.sequence = Name::NONE);
        }
    }
    // `channels` lists only the living, so storing it drops those that were destroyed.
    engine.level.set_channels(owner, engine.level.channels(owner));
}
