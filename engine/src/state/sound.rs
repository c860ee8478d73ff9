//! Which sounds and music are playing.

use std::rc::Rc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Ini};
use wandwork_script::{Obj, leading_float};

use crate::ini::is_on;

/// This and the next two constants are values of script's `ESoundSlot`.
pub(crate) const SLOT_NONE: u8 = 0;
pub(crate) const SLOT_MISC: u8 = 1;
pub(crate) const SLOT_AMBIENT: u8 = 4;

/// The factor of the master volume, whose formula is in `docs/sound.md`.
const MASTER_GAIN: f32 = 0.984;
/// The radius that retail's `PlaySound` takes a radius of zero to mean.
const DEFAULT_RADIUS: f32 = 1600.0;

/// All that is playing, as the simulation knows it. The mixer is in the crate `platform`.
#[derive(Default)]
pub(crate) struct Sound {
    /// The sounds that are playing. Each takes one of the `EffectsChannels`.
    pub(crate) voices: Vec<ActiveVoice>,
    /// The voices that have just ended, each with the seconds since its end.
    pub(crate) ended: Vec<(ActiveVoice, f32)>,
    pub(crate) music: Music,
    pub(crate) last_id: u64,
    pub(crate) settings: SoundSettings,
    pub(crate) clips: FxHashMap<Obj, Option<Rc<Clip>>>,
}

/// What the simulation needs of a sound or a piece of music.
pub(crate) struct Clip {
    pub(crate) asset: Asset,
    /// The length. It is zero for a tracker module, whose end is not known.
    pub(crate) seconds: f32,
    pub(crate) loops: bool,
    pub(crate) is_stereo: bool,
}

/// The settings in the ini's section that `AudioDevice` names.
pub(crate) struct SoundSettings {
    /// The revision of the ini that these were read from.
    pub(crate) revision: Option<u64>,
    pub(crate) master: f32,
    pub(crate) music: f32,
    pub(crate) ambient_factor: f32,
    pub(crate) doppler_speed: f32,
    /// The ini's `Latency`, in seconds.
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
        let number = |key, default: f32, min: f32, max: f32| {
            let value = ini.get(section, key).map(leading_float).filter(|value| value.is_finite());
            value.unwrap_or(default).clamp(min, max)
        };
        let steps = (127.0 * number("SoundVolume", 200.0, 0.0, 255.0) / 255.0).floor() / 128.0;
        Self {
            revision,
            master: MASTER_GAIN * steps * steps,
            music: number("MusicVolume", 160.0, 0.0, 255.0) / 255.0,
            ambient_factor: number("AmbientFactor", 0.7, 0.0, 10.0),
            doppler_speed: number("DopplerSpeed", 9000.0, 1.0, f32::MAX),
            latency: number("Latency", 40.0, 0.0, 250.0) / 1000.0,
            channels: number("EffectsChannels", 16.0, 1.0, 64.0) as usize,
            uses_reverb: is_on(ini.get(section, "UseReverb")),
        }
    }
}

#[derive(Default)]
pub(crate) struct Music {
    pub(crate) current: Option<(Rc<Clip>, SongProgress)>,
    /// The last moments of a song that script has been told is over.
    pub(crate) tail: Option<(Rc<Clip>, SongProgress)>,
}

/// How far a song has played, and how loud it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SongProgress {
    pub(crate) id: u64,
    pub(crate) section: u8,
    pub(crate) loops: bool,
    pub(crate) position: f64,
    /// The gain of a transition, which falls from 1 to 0.
    pub(crate) fade: f32,
    /// The gain that `PercentMusicVolume` asks for.
    pub(crate) share: f32,
}

/// A voice: one sound that is being played.
#[derive(Clone)]
pub(crate) struct ActiveVoice {
    /// The actor that plays the sound. It is None once that actor has been destroyed.
    pub(crate) actor: Obj,
    pub(crate) sound: Obj,
    pub(crate) clip: Rc<Clip>,
    pub(crate) channel: Channel,
}

/// The numbers of a voice. Each is finite, since snapshots store them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Channel {
    pub(crate) id: u64,
    pub(crate) slot: u8,
    /// Whether the sound is its actor's `AmbientSound`.
    pub(crate) is_ambient: bool,
    pub(crate) location: [f32; 3],
    pub(crate) volume: f32,
    pub(crate) radius: f32,
    pub(crate) pitch: f32,
    /// Whether a tick has ended since the voice began. Its time counts from then.
    pub(crate) has_started: bool,
    /// Whether the voice waits for the latency before it is heard. It replaced a voice younger than that, and may be
    /// replaced as soon.
    pub(crate) is_held_back: bool,
    pub(crate) age: f32,
    pub(crate) position: f64,
}

/// Makes a number from script safe to compute with, since it may be NaN or infinite.
pub(crate) fn finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e9, 1e9) }
}

impl Channel {
    pub(crate) fn place(&mut self, location: Vec3) {
        self.location = location.to_array().map(finite);
    }

    pub(crate) fn set_radius(&mut self, radius: f32) {
        self.radius = if radius > 0.0 { finite(radius) } else { DEFAULT_RADIUS };
    }

    pub(crate) fn set_pitch(&mut self, pitch: f32) {
        self.pitch = if pitch > 0.0 { pitch.clamp(1.0 / 64.0, 64.0) } else { 1.0 };
    }

    /// The voice's gain before clamping. When channels run out, the voice with the least loses its channel.
    pub(crate) fn loudness(&self, ear: Vec3) -> f32 {
        self.volume * (1.0 - ear.distance(self.location.into()) / self.radius)
    }
}

impl ActiveVoice {
    pub(crate) fn loops(&self) -> bool {
        self.channel.is_ambient || self.clip.loops
    }
}

impl Sound {
    pub(crate) fn new_id(&mut self) -> u64 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    /// The index of the voice that an actor plays in a slot.
    pub(crate) fn in_slot(&self, actor: Obj, slot: u8) -> Option<usize> {
        self.voices.iter().position(|voice| voice.actor == actor && voice.channel.slot == slot)
    }

    /// Frees a voice's channel. A voice that is cut off within the latency is never heard.
    pub(crate) fn end(&mut self, index: usize) {
        let voice = self.voices.remove(index);
        let is_complete = !voice.loops() && voice.channel.position >= voice.clip.seconds.into();
        if is_complete || voice.channel.age >= self.settings.latency {
            self.ended.push((voice, 0.0));
        }
    }
}
