//! Keeps kira's sounds in step with what the game says is playing.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use kira::backend::Backend;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Panning, StartTime, Tween};
use parking_lot::Mutex;
use wandwork_package::Asset;
use wandwork_world::sound::{Recording, Reverb, Song, Soundscape, Voice};

use super::decode;
use super::reverb::ReverbEffect;
use super::song::{Pace, SongHandle, Stream};

/// The cache of decoded sounds is emptied once it holds more samples than this, which take 64 MiB.
const MAX_CACHED_SAMPLES: usize = 8 << 20;
/// A sound is cut to this many samples: over six minutes at 44,100 Hz.
const MAX_SOUND_SAMPLES: usize = 16 << 20;
/// A voice that is this many seconds behind the game skips ahead, as in fast-forward.
const MAX_LAG: f64 = 0.75;
/// A fade that is short enough to seem instant, and long enough not to click.
const SHORT_FADE: Duration = Duration::from_millis(4);

struct PlayingVoice {
    /// The voice as the latest soundscape had it.
    voice: Voice,
    handle: Option<StaticSoundHandle>,
}

pub(super) struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    track: TrackHandle,
    reverb: Arc<Mutex<Option<Reverb>>>,
    pace: Pace,
    voices: Vec<PlayingVoice>,
    songs: Vec<(Song, Option<SongHandle>)>,
    /// `Soundscape::jumps` as last seen. When a load or a rewind changes it, every sound is restarted.
    jumps: u32,
    decoded: HashMap<Asset, Option<StaticSoundData>>,
    problems: (mpsc::Sender<String>, mpsc::Receiver<String>),
    reported: HashSet<String>,
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

/// kira's pan law is the game's, but louder by √2.
fn volume_and_panning(voice: &Voice) -> (Decibels, Panning) {
    (decibels(voice.gain * std::f32::consts::FRAC_1_SQRT_2), Panning(2.0 * voice.pan - 1.0))
}

fn tween(duration: Duration) -> Tween {
    Tween { duration, ..Tween::default() }
}

impl<B: Backend> Mixer<B> {
    pub(super) fn new(backend_settings: B::Settings, pace: Pace) -> Result<Self, B::Error> {
        let mut manager = AudioManager::<B>::new(AudioManagerSettings {
            capacities: Default::default(),
            main_track_builder: Default::default(),
            internal_buffer_size: 64,
            backend_settings,
        })?;
        let effect = ReverbEffect::default();
        let reverb = effect.wanted.clone();
        let track = TrackBuilder::new().sound_capacity(256).with_built_effect(Box::new(effect));
        let track = manager.add_sub_track(track).expect("a new manager has room for a track");
        Ok(Self {
            manager,
            track,
            reverb,
            pace,
            voices: Vec::new(),
            songs: Vec::new(),
            jumps: 0,
            decoded: HashMap::new(),
            problems: mpsc::channel(),
            reported: HashSet::new(),
        })
    }

    pub(super) fn backend(&mut self) -> &mut B {
        self.manager.backend_mut()
    }

    pub(super) fn set_volume(&mut self, volume: f32) {
        self.track.set_volume(decibels(volume), tween(SHORT_FADE));
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) {
        if is_paused { self.track.pause(tween(SHORT_FADE)) } else { self.track.resume(tween(SHORT_FADE)) }
    }

    /// Starts, changes and stops sounds to match `soundscape`. Returns a message for each sound that cannot be played,
    /// the first time that it is met.
    pub(super) fn sync(&mut self, soundscape: &Soundscape) -> Vec<String> {
        if self.jumps != soundscape.jumps {
            self.jumps = soundscape.jumps;
            self.sync_voices(&[]);
            self.sync_songs(&[]);
        }
        self.sync_voices(&soundscape.voices);
        self.sync_songs(&soundscape.songs);
        *self.reverb.lock() = soundscape.reverb;
        self.problems.1.try_iter().filter(|problem| self.reported.insert(problem.clone())).collect()
    }

    fn sync_voices(&mut self, voices: &[Voice]) {
        let mut before = std::mem::take(&mut self.voices);
        for voice in voices {
            // After a snapshot is loaded, an id may stand for another voice, or for an earlier moment of this one.
            let is_same = |old: &PlayingVoice| {
                (old.voice.id, &old.voice.sound) == (voice.id, &voice.sound) && old.voice.age <= voice.age
            };
            let mut playing = match before.iter().position(is_same) {
                Some(index) => before.swap_remove(index),
                None => self.start_voice(voice),
            };
            playing.change_to(voice);
            self.voices.push(playing);
        }
        // A voice that has ended is left alone, since its stop is already scheduled.
        for old in before.into_iter().filter(|old| !old.voice.has_ended) {
            if let Some(mut handle) = old.handle {
                handle.stop(tween(SHORT_FADE));
            }
        }
    }

    /// A voice that has only just begun is played from its start, even if that is a little late. An older voice comes
    /// from a snapshot, and starts at its present position.
    fn start_voice(&mut self, voice: &Voice) -> PlayingVoice {
        let is_new = voice.age <= Voice::LINGER;
        let data = self.sound(&voice.sound).filter(|_| is_new || !voice.has_ended);
        let handle = data.and_then(|data| {
            let length = data.duration().as_secs_f64();
            let (volume, panning) = volume_and_panning(voice);
            let start = if is_new { 0.0 } else { voice.position % length };
            let data = data.volume(volume).panning(panning).playback_rate(f64::from(voice.pitch));
            let data = if voice.loops { data.loop_region(..) } else { data };
            self.track.play(data.start_position(start)).ok()
        });
        PlayingVoice { voice: Voice { has_ended: false, ..voice.clone() }, handle }
    }

    fn sound(&mut self, asset: &Asset) -> Option<StaticSoundData> {
        if let Some(known) = self.decoded.get(asset) {
            return known.clone();
        }
        if self.decoded.values().flatten().map(|data| data.frames.len()).sum::<usize>() > MAX_CACHED_SAMPLES {
            self.decoded.clear();
        }
        let data = Recording::load(asset).ok().and_then(|recording| {
            let (sample_rate, frames) = decode::samples(&recording, 0)?;
            let frames: Arc<[Frame]> = frames.take(MAX_SOUND_SAMPLES).map(Frame::as_mono).collect();
            (!frames.is_empty()).then(|| StaticSoundData {
                sample_rate,
                frames,
                settings: Default::default(),
                slice: None,
            })
        });
        if data.is_none() {
            let cause = "it is neither a WAV of 8 or 16 bits nor MPEG layer I or II that can be decoded";
            _ = self.problems.0.send(format!("the sound {} cannot be played: {cause}", asset.path()));
        }
        self.decoded.entry(asset.clone()).or_insert(data).clone()
    }

    /// Music keeps to real time, whatever the game's pace.
    fn sync_songs(&mut self, songs: &[Song]) {
        let mut before = std::mem::take(&mut self.songs);
        for song in songs {
            let is_same = |(old, _): &(Song, _)| {
                (old.id, &old.music, old.loops) == (song.id, &song.music, song.loops)
                    && old.position <= song.position
            };
            let handle = match before.iter().position(is_same) {
                Some(index) => before.swap_remove(index).1,
                None => {
                    let position = if song.position <= Voice::LINGER.into() { 0.0 } else { song.position };
                    self.track.play(Stream::start(song, position, self.pace, self.problems.0.clone())).ok()
                }
            };
            if let Some(handle) = &handle {
                handle.set_gain(song.gain);
            }
            self.songs.push((song.clone(), handle));
        }
    }
}

impl PlayingVoice {
    fn change_to(&mut self, voice: &Voice) {
        let old = std::mem::replace(&mut self.voice, voice.clone());
        let Some(handle) = &mut self.handle else { return };
        let smooth = tween(Duration::from_millis(12));
        if (old.gain, old.pan, old.pitch) != (voice.gain, voice.pan, voice.pitch) {
            let (volume, panning) = volume_and_panning(voice);
            handle.set_volume(volume, smooth);
            handle.set_panning(panning, smooth);
            handle.set_playback_rate(f64::from(voice.pitch), smooth);
        }
        let lag =
            if voice.loops { 0.0 } else { (voice.position - handle.position()) / f64::from(voice.pitch) };
        if voice.has_ended && !old.has_ended {
            // The stop is delayed until the mixer has played as much of the sound as the game has.
            let delay = if voice.loops { 0.0 } else { lag.clamp(0.0, MAX_LAG) };
            let start_time = StartTime::Delayed(Duration::try_from_secs_f64(delay).unwrap_or_default());
            handle.stop(Tween { start_time, ..tween(SHORT_FADE) });
        } else if lag > MAX_LAG && !voice.has_ended {
            handle.seek_to(voice.position);
        }
    }
}
