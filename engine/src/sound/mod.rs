//! Which sounds and music are playing. Script can see this, so it is the same with or without a device.

mod ambient;
mod music;
mod natives;
mod stored;
mod voices;

use std::rc::Rc;

pub(crate) use natives::NATIVES;
use rustc_hash::FxHashMap;
pub(crate) use stored::StoredSound;
use wandwork_package::{Asset, Ini};
use wandwork_script::{Obj, leading_float};
use wandwork_world::sound::{Recording, Reverb, Soundscape};

use self::music::Music;
use self::voices::Playing;
use crate::actors::Region;
use crate::engine::Engine;
use crate::ini::is_on;
use crate::variables::{listener, reverb};

#[derive(Default)]
pub(crate) struct Sound {
    /// Each has a channel.
    voices: Vec<Playing>,
    /// Those that have ended, each with the seconds since.
    ended: Vec<(Playing, f32)>,
    music: Music,
    last_id: u64,
    pub(crate) jumps: u32,
    settings: Settings,
    clips: FxHashMap<Obj, Option<Rc<Clip>>>,
}

/// What the simulation needs of a sound or a piece of music.
struct Clip {
    asset: Asset,
    /// Zero for a tracker module, whose end is not known.
    seconds: f32,
    loops: bool,
    is_stereo: bool,
}

/// From the section of the ini's `AudioDevice`.
struct Settings {
    /// That of the ini which they were read from.
    revision: Option<u64>,
    master: f32,
    music: f32,
    ambient_factor: f32,
    doppler_speed: f32,
    /// In seconds.
    latency: f32,
    channels: usize,
    uses_reverb: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self::read(&Ini::default(), None)
    }
}

impl Settings {
    fn read(ini: &Ini, revision: Option<u64>) -> Self {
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
    fn new_id(&mut self) -> u64 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }
}

impl Engine {
    /// The end of a tick, paused or not, after the camera has been aimed. `seconds` are real ones.
    pub(crate) fn update_sound(&mut self, seconds: f32) {
        self.read_sound_settings();
        self.advance_voices(seconds);
        self.update_ambient_sounds();
        self.update_music(seconds);
    }

    fn read_sound_settings(&mut self) {
        let ini = self.vm.settings("System");
        if self.sound.settings.revision != Some(ini.revision()) {
            self.sound.settings = Settings::read(ini, Some(ini.revision()));
        }
    }

    pub(crate) fn soundscape(&self) -> Soundscape {
        let mut soundscape = Soundscape::default();
        soundscape.voices = self.heard_voices();
        soundscape.songs = self.heard_songs();
        soundscape.reverb = self.reverb();
        soundscape.jumps = self.sound.jumps;
        soundscape
    }

    /// `None` for None, and for what cannot be read, which is reported.
    fn clip(&mut self, object: Obj) -> Option<Rc<Clip>> {
        if let Some(known) = self.sound.clips.get(&object) {
            return known.clone();
        }
        let clip = self.vm.asset(object).and_then(|asset| {
            let recording = Recording::load(&asset).map_err(|error| self.vm.report(&error)).ok()?;
            // Told here as well as by the mixer, since script times speech by it with no device too.
            if recording.is_of_unknown_format() {
                let cause = "it is neither a WAV of 8 or 16 bits nor MPEG layer I or II";
                self.notice(format!("the sound {} cannot be decoded: {cause}", asset.path()));
            }
            let is_stereo = recording.rate_and_channels().is_some_and(|(_, channels)| channels > 1);
            Some(Rc::new(Clip { asset, seconds: recording.duration(), loops: recording.loops(), is_stereo }))
        });
        self.sound.clips.entry(object).or_insert(clip).clone()
    }

    /// The player's `ViewTarget`, or else the player.
    fn hearer(&self) -> Option<Obj> {
        let pawn = self.player.pawn;
        [self.read(pawn, listener::VIEW_TARGET), pawn].into_iter().find(|&actor| self.is_alive(actor))
    }

    fn reverb(&self) -> Option<Reverb> {
        let zone = self.get::<Region>(self.hearer()?).zone;
        (self.sound.settings.uses_reverb && self.read(zone, reverb::IS_ON)).then(|| {
            let (delays, gains) = (self.read(zone, reverb::DELAYS), self.read(zone, reverb::GAINS));
            let tap = |index: usize| {
                let delay = (0.002 * f32::from(delays[index])).clamp(0.001, Reverb::LONGEST_DELAY);
                (delay, (f32::from(gains[index]) / 255.0).clamp(0.001, 0.999))
            };
            Reverb {
                gain: f32::from(self.read(zone, reverb::GAIN)) / 255.0,
                cutoff: self.read(zone, reverb::CUTOFF).clamp(0, 44_100) as f32,
                taps: std::array::from_fn(tap),
            }
        })
    }
}
