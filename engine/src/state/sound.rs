//! Which sounds and music are playing.

use std::rc::Rc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Ini};
use wandwork_script::{Obj, leading_float};

use crate::ini::is_on;

/// Script's `ESoundSlot`.
pub(crate) const SLOT_NONE: u8 = 0;
pub(crate) const SLOT_MISC: u8 = 1;
pub(crate) const SLOT_AMBIENT: u8 = 4;

#[derive(Default)]
pub(crate) struct Sound {
    /// Each has a channel.
    pub(crate) voices: Vec<Playing>,
    /// Those that have ended, each with the seconds since.
    pub(crate) ended: Vec<(Playing, f32)>,
    pub(crate) music: Music,
    pub(crate) last_id: u64,
    pub(crate) settings: SoundSettings,
    pub(crate) clips: FxHashMap<Obj, Option<Rc<Clip>>>,
}

/// What the simulation needs of a sound or a piece of music.
pub(crate) struct Clip {
    pub(crate) asset: Asset,
    /// Zero for a tracker module, whose end is not known.
    pub(crate) seconds: f32,
    pub(crate) loops: bool,
    pub(crate) is_stereo: bool,
}

/// From the section of the ini's `AudioDevice`.
pub(crate) struct SoundSettings {
    /// That of the ini which they were read from.
    pub(crate) revision: Option<u64>,
    pub(crate) master: f32,
    pub(crate) music: f32,
    pub(crate) ambient_factor: f32,
    pub(crate) doppler_speed: f32,
    /// In seconds.
    pub(crate) latency: f32,
    pub(crate) channels: usize,
    pub(crate) uses_reverb: bool,
}

impl Default for SoundSettings {
    fn default() -> Self {
        Self::read(&Ini::default(), None)
    }
}

impl SoundSettings {
    pub(crate) fn read(ini: &Ini, revision: Option<u64>) -> Self {
        let section = ini.get("Engine.Engine", "AudioDevice").unwrap_or_default().trim();
        let number = |key, usual: f32, least: f32, most: f32| {
            let value = ini.get(section, key).map(leading_float).filter(|value| value.is_finite());
            value.unwrap_or(usual).clamp(least, most)
        };
        let steps = (127.0 * number("SoundVolume", 200.0, 0.0, 255.0) / 255.0).floor() / 128.0;
        Self {
            revision,
            master: 0.984 * steps * steps,
            music: number("MusicVolume", 160.0, 0.0, 255.0) / 255.0,
            ambient_factor: number("AmbientFactor", 0.7, 0.0, 10.0),
            doppler_speed: number("DopplerSpeed", 9000.0, 1.0, f32::MAX),
            latency: number("Latency", 40.0, 0.0, 250.0) / 1000.0,
            channels: number("EffectsChannels", 16.0, 1.0, 64.0) as usize,
            uses_reverb: is_on(ini.get(section, "UseReverb")),
        }
    }
}

impl Sound {
    pub(crate) fn new_id(&mut self) -> u64 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }
}

#[derive(Default)]
pub(crate) struct Music {
    pub(crate) current: Option<(Rc<Clip>, SongProgress)>,
    /// The last moments of a song that script has been told is over.
    pub(crate) tail: Option<(Rc<Clip>, SongProgress)>,
}

/// All of a song that is no reference. Snapshots store it as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SongProgress {
    pub(crate) id: u64,
    pub(crate) section: u8,
    pub(crate) loops: bool,
    pub(crate) position: f64,
    /// Falls from 1 to 0 in a transition.
    pub(crate) fade: f32,
    /// From `PercentMusicVolume`.
    pub(crate) share: f32,
}

#[derive(Clone)]
pub(crate) struct Playing {
    /// None once it has been destroyed.
    pub(crate) actor: Obj,
    pub(crate) sound: Obj,
    pub(crate) clip: Rc<Clip>,
    pub(crate) channel: Channel,
}

/// All of a voice that is no reference. Snapshots store it as it is, so every number is finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Channel {
    pub(crate) id: u64,
    pub(crate) slot: u8,
    /// It is its actor's `AmbientSound`.
    pub(crate) is_ambient: bool,
    pub(crate) location: [f32; 3],
    pub(crate) volume: f32,
    pub(crate) radius: f32,
    pub(crate) pitch: f32,
    /// It has seen the end of a tick. Time counts from then.
    pub(crate) has_started: bool,
    /// It replaced a voice that was younger than the latency, so the same may happen to it.
    pub(crate) is_held_back: bool,
    pub(crate) age: f32,
    pub(crate) position: f64,
}

/// Script's numbers may be anything.
pub(crate) fn finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e9, 1e9) }
}

impl Channel {
    pub(crate) fn place(&mut self, location: Vec3) {
        self.location = location.to_array().map(finite);
    }

    pub(crate) fn set_radius(&mut self, radius: f32) {
        self.radius = if radius > 0.0 { finite(radius) } else { 1600.0 };
    }

    pub(crate) fn set_pitch(&mut self, pitch: f32) {
        self.pitch = if pitch > 0.0 { pitch.clamp(1.0 / 64.0, 64.0) } else { 1.0 };
    }

    /// Its claim to a channel, and before clamping its gain.
    pub(crate) fn loudness(&self, ear: Vec3) -> f32 {
        self.volume * (1.0 - ear.distance(self.location.into()) / self.radius)
    }
}

impl Playing {
    pub(crate) fn loops(&self) -> bool {
        self.channel.is_ambient || self.clip.loops
    }
}

impl Sound {
    pub(crate) fn in_slot(&self, actor: Obj, slot: u8) -> Option<usize> {
        self.voices.iter().position(|voice| voice.actor == actor && voice.channel.slot == slot)
    }

    /// Frees a voice's channel.
    pub(crate) fn end(&mut self, index: usize) {
        let voice = self.voices.remove(index);
        let is_complete = !voice.loops() && voice.channel.position >= voice.clip.seconds.into();
        if is_complete || voice.channel.age >= self.settings.latency {
            self.ended.push((voice, 0.0));
        }
    }
}
