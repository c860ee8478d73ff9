//! The channels: who gets one, for how long, and how it sounds from the camera.

use std::rc::Rc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use wandwork_script::Obj;
use wandwork_world::sound::Voice;

use super::{Clip, Sound};
use crate::actors::Presence;
use crate::engine::Engine;

/// Script's `ESoundSlot`.
pub(super) const SLOT_NONE: u8 = 0;
pub(super) const SLOT_MISC: u8 = 1;
pub(super) const SLOT_AMBIENT: u8 = 4;
/// The pan moves this far from the centre for each radian.
const PAN_SPREAD: f32 = 0.2785;

#[derive(Clone)]
pub(super) struct Playing {
    /// None once it has been destroyed.
    pub(super) actor: Obj,
    pub(super) sound: Obj,
    pub(super) clip: Rc<Clip>,
    pub(super) channel: Channel,
}

/// All of a voice that is no reference. Snapshots store it as it is, so every number is finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Channel {
    pub(super) id: u64,
    pub(super) slot: u8,
    /// It is its actor's `AmbientSound`.
    pub(super) is_ambient: bool,
    pub(super) location: [f32; 3],
    pub(super) volume: f32,
    pub(super) radius: f32,
    pub(super) pitch: f32,
    /// It has seen the end of a tick. Time counts from then.
    pub(super) has_started: bool,
    /// It replaced a voice that was younger than the latency, so the same may happen to it.
    pub(super) is_held_back: bool,
    pub(super) age: f32,
    pub(super) position: f64,
}

/// Script's numbers may be anything.
pub(super) fn finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e9, 1e9) }
}

impl Channel {
    pub(super) fn place(&mut self, location: Vec3) {
        self.location = location.to_array().map(finite);
    }

    pub(super) fn set_radius(&mut self, radius: f32) {
        self.radius = if radius > 0.0 { finite(radius) } else { 1600.0 };
    }

    pub(super) fn set_pitch(&mut self, pitch: f32) {
        self.pitch = if pitch > 0.0 { pitch.clamp(1.0 / 64.0, 64.0) } else { 1.0 };
    }

    /// Its claim to a channel, and before clamping its gain.
    fn loudness(&self, ear: Vec3) -> f32 {
        self.volume * (1.0 - ear.distance(self.location.into()) / self.radius)
    }
}

impl Playing {
    fn loops(&self) -> bool {
        self.channel.is_ambient || self.clip.loops
    }
}

impl Sound {
    pub(super) fn in_slot(&self, actor: Obj, slot: u8) -> Option<usize> {
        self.voices.iter().position(|voice| voice.actor == actor && voice.channel.slot == slot)
    }

    /// Frees a voice's channel.
    pub(super) fn end(&mut self, index: usize) {
        let voice = self.voices.remove(index);
        let is_complete = !voice.loops() && voice.channel.position >= voice.clip.seconds.into();
        if is_complete || voice.channel.age >= self.settings.latency {
            self.ended.push((voice, 0.0));
        }
    }
}

impl Engine {
    /// Gives a sound its actor's channel for that slot, or a free one, or that of a fainter sound.
    pub(super) fn start_voice(&mut self, actor: Obj, sound: Obj, mut channel: Channel) {
        let Some(clip) = self.clip(sound).filter(|clip| clip.seconds > 0.0) else { return };
        let actor = if self.actors.record(actor).presence == Presence::Gone { Obj::NONE } else { actor };
        let (ear, all) = (self.camera().location, &mut self.sound);
        if let Some(old) =
            all.in_slot(actor, channel.slot).filter(|_| channel.slot != SLOT_NONE && !actor.is_none())
        {
            let replaced = all.voices[old].channel;
            channel.is_held_back = replaced.is_held_back && !replaced.has_started
                || replaced.has_started && replaced.age < all.settings.latency;
            all.end(old);
        } else if all.voices.len() >= all.settings.channels {
            let claims = all.voices.iter().map(|voice| voice.channel.loudness(ear)).enumerate();
            let Some((faintest, least)) = claims.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
            // Two ambient sounds that are equally loud would take the channel from each other every tick.
            if channel.loudness(ear) < least || channel.is_ambient && channel.loudness(ear) == least {
                return;
            }
            all.end(faintest);
        }
        channel.id = all.new_id();
        all.voices.push(Playing { actor, sound, clip, channel });
    }

    pub(super) fn advance_voices(&mut self, seconds: f32) {
        self.sound.ended.retain_mut(|(voice, since)| {
            voice.channel.age += seconds;
            *since += seconds;
            *since <= Voice::LINGER
        });
        for index in (0..self.sound.voices.len()).rev() {
            let actor = self.sound.voices[index].actor;
            let location = (!actor.is_none()).then(|| self.location(actor));
            let voice = &mut self.sound.voices[index];
            location.into_iter().for_each(|location| voice.channel.place(location));
            if std::mem::replace(&mut voice.channel.has_started, true) {
                voice.channel.age += seconds;
                voice.channel.position += f64::from(seconds * voice.channel.pitch);
            }
            if !voice.loops() && voice.channel.position >= voice.clip.seconds.into() {
                self.sound.end(index);
            }
        }
    }

    /// For an actor that is being destroyed. Its ambient sound stops, and the others stay where it was.
    pub(crate) fn leave_sounds_behind(&mut self, actor: Obj) {
        for index in (0..self.sound.voices.len()).rev() {
            if self.sound.voices[index].actor == actor {
                let location = self.location(actor);
                let voice = &mut self.sound.voices[index];
                voice.actor = Obj::NONE;
                voice.channel.place(location);
                if voice.channel.is_ambient {
                    self.sound.end(index);
                }
            }
        }
    }

    pub(super) fn heard_voices(&self) -> Vec<Voice> {
        let (camera, settings) = (self.camera(), &self.sound.settings);
        let to_view = camera.rotation.axes().transpose();
        let live = self.sound.voices.iter();
        let live = live.filter(|voice| !voice.channel.is_held_back || voice.channel.age >= settings.latency);
        let ended = self.sound.ended.iter().map(|(voice, _)| (voice, true));
        let heard = live.map(|voice| (voice, false)).chain(ended).map(|(voice, has_ended)| {
            let Playing { clip, channel, .. } = voice;
            let seen = to_view * (Vec3::from(channel.location) - camera.location);
            let nearness = (seen.length() / (0.1 * channel.radius)).min(1.0);
            let angle = if clip.is_stereo { 0.0 } else { libm::atan2f(seen.y, seen.x.abs()) * nearness };
            let loudness = if channel.volume > 0.0 { finite(channel.loudness(camera.location)) } else { 0.0 };
            Voice {
                id: channel.id,
                sound: clip.asset.clone(),
                age: channel.age,
                position: channel.position,
                loops: voice.loops(),
                has_ended,
                gain: loudness.clamp(0.0, 1.0) * settings.master,
                pan: 0.5 + PAN_SPREAD * finite(angle),
                pitch: channel.pitch,
            }
        });
        heard.collect()
    }
}
