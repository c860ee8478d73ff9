//! HP1's channels: actors, listed in their owner's `AuxAnims`, that each animate a part of its skeleton.

use smallvec::SmallVec;
use wandwork_script::{ClassId, Name, Obj};

use crate::actors::{Animation, Birth, Look, Owner, Stages};
use crate::engine::Engine;
use crate::variables::actor;

pub(crate) type Channels = SmallVec<[Obj; 4]>;

impl Engine {
    /// In order: later ones win.
    #[inline]
    pub(crate) fn channels(&self, actor: Obj) -> Channels {
        self.vm
            .elements(self.read(actor, actor::CHANNELS))
            .filter(|&channel| self.is_alive(channel))
            .collect()
    }

    fn set_channels(&mut self, actor: Obj, channels: Channels) {
        self.actors.need(actor, Stages::CHANNELS, !channels.is_empty());
        self.vm.set_elements(actor, actor::CHANNELS(&self.variables), channels);
    }

    pub(crate) fn bone_number(&mut self, actor: Obj, bone: Name) -> Option<usize> {
        self.mesh_of(actor).bones.iter().position(|&known| known == bone && !bone.is_none())
    }

    pub(super) fn channel_bone(&self, channel: Obj) -> usize {
        self.read(channel, actor::ANIM_BONE).into()
    }

    /// Who gets an actor's notifies and the end of its one-shots.
    pub(super) fn listener(&self, actor: Obj) -> Obj {
        let is_passed_on = self.read(actor, actor::IS_TRANSIENT_CHANNEL) && self.channel_bone(actor) != 0;
        if is_passed_on { self.get::<Owner>(actor).0 } else { actor }
    }

    /// What plays on a bone: the actor itself if none is named, else that bone's channel.
    pub(crate) fn player_of_bone(&mut self, actor: Obj, bone: Name) -> Option<Obj> {
        if bone.is_none() || self.asks_for_root_motion(bone) {
            return Some(actor);
        }
        let bone = self.bone_number(actor, bone)?;
        let channel = self.channels(actor).into_iter().rfind(|&channel| self.channel_bone(channel) == bone);
        channel.or((bone == 0).then_some(actor))
    }

    /// Finds the channel of this bone and kind, or spawns it.
    pub(crate) fn open_channel(
        &mut self,
        owner: Obj,
        class: ClassId,
        bone: usize,
        combines: bool,
        is_transient: bool,
    ) -> Option<Obj> {
        let is_same = |&channel: &Obj| {
            self.channel_bone(channel) == bone
                && self.read(channel, actor::IS_TRANSIENT_CHANNEL) == is_transient
        };
        if let Some(known) = self.channels(owner).into_iter().find(is_same) {
            return Some(known);
        }
        let number = u8::try_from(bone).ok()?;
        let (location, rotation) = (self.location(owner), self.rotation(owner));
        let channel = self.spawn(Birth { class, owner, location, rotation, ..Birth::default() })?;
        let mesh = self.get::<Look>(owner).mesh;
        self.change(channel, |look: &mut Look| look.mesh = mesh);
        self.write(channel, actor::SKEL_ANIM, self.read(owner, actor::SKEL_ANIM));
        self.write(channel, actor::ANIM_BONE, number);
        self.write(channel, actor::IS_TRANSIENT_CHANNEL, is_transient);
        if !combines {
            self.channels_within(owner, bone).into_iter().for_each(|inner| _ = self.destroy(inner));
        }
        let mut channels = self.channels(owner);
        channels.insert(if combines { 0 } else { channels.len() }, channel);
        self.set_channels(owner, channels);
        Some(channel)
    }

    fn channels_within(&mut self, owner: Obj, root: usize) -> Channels {
        let (mut channels, facts) = (self.channels(owner), self.mesh_of(owner));
        let is_within =
            |bone| root == 0 || facts.mesh.as_ref().is_some_and(|mesh| mesh.is_within(bone, root));
        channels.retain(|channel| is_within(self.channel_bone(*channel)));
        channels
    }

    /// Transient channels under a bone go, and lasting ones lose their sequence.
    pub(super) fn stop_channels(&mut self, owner: Obj, root: usize) {
        if !self.has_channels(owner) {
            return;
        }
        for channel in self.channels_within(owner, root) {
            if self.read(channel, actor::IS_TRANSIENT_CHANNEL) {
                self.destroy(channel);
            } else {
                self.change(channel, |animation: &mut Animation| animation.sequence = Name::NONE);
            }
        }
        self.set_channels(owner, self.channels(owner));
    }

    #[inline]
    fn has_channels(&self, actor: Obj) -> bool {
        self.actors.record(actor).stages.contains(Stages::CHANNELS)
    }

    /// Retail does this while it poses, which would make the game depend on what is drawn.
    #[inline]
    pub(super) fn close_finished_channels(&mut self, owner: Obj) {
        if !self.has_channels(owner) {
            return;
        }
        for channel in self.channels(owner) {
            let Animation { frame, last, loops, .. } = self.get(channel);
            if self.read(channel, actor::IS_TRANSIENT_CHANNEL) && !loops && frame >= last {
                self.destroy(channel);
            }
        }
        self.set_channels(owner, self.channels(owner));
    }

    /// An owner's transient channels have no life of their own.
    pub(crate) fn close_channels(&mut self, owner: Obj) {
        self.stop_channels(owner, 0);
    }
}
