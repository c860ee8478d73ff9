//! Describing the playing sounds and music to the mixer.

use glam::Vec3;
use wandwork_world::sound::{Reverb, Song, Soundscape, Voice};

use crate::components::Region;
use crate::engine::Engine;
use crate::level::variables::reverb;
use crate::state::{ActiveVoice, finite};
use crate::systems::sound;

/// The pan moves this far from the centre for each radian.
const PAN_SPREAD: f32 = 0.2785;

pub(crate) fn soundscape(engine: &Engine) -> Soundscape {
    let mut soundscape = Soundscape::default();
    soundscape.voices = heard_voices(engine);
    soundscape.songs = heard_songs(engine);
    soundscape.reverb = reverb(engine);
    soundscape.jumps = engine.session.jumps;
    soundscape
}

fn reverb(engine: &Engine) -> Option<Reverb> {
    let zone = engine.level.get::<Region>(sound::hearer(engine)?).zone;
    (engine.sound.settings.uses_reverb && engine.level.read(zone, reverb::IS_ON)).then(|| {
        let (delays, gains) =
            (engine.level.read(zone, reverb::DELAYS), engine.level.read(zone, reverb::GAINS));
        let tap = |index: usize| {
            let delay = (0.002 * f32::from(delays[index])).clamp(0.001, Reverb::LONGEST_DELAY);
            (delay, (f32::from(gains[index]) / 255.0).clamp(0.001, 0.999))
        };
        Reverb {
            gain: f32::from(engine.level.read(zone, reverb::GAIN)) / 255.0,
            cutoff: engine.level.read(zone, reverb::CUTOFF).clamp(0, 44_100) as f32,
            taps: std::array::from_fn(tap),
        }
    })
}

fn heard_songs(engine: &Engine) -> Vec<Song> {
    let (music, settings) = (&engine.sound.music, &engine.sound.settings);
    let songs = music.current.iter().chain(&music.tail).map(|(clip, song)| Song {
        id: song.id,
        music: clip.asset.clone(),
        section: song.section,
        position: song.position,
        loops: song.loops,
        gain: (song.fade * settings.music * song.share).clamp(0.0, 1.0) * settings.master,
    });
    songs.collect()
}

fn heard_voices(engine: &Engine) -> Vec<Voice> {
    let (camera, settings) = (engine.level.camera(), &engine.sound.settings);
    let to_view = camera.rotation.axes().transpose();
    let live = engine.sound.voices.iter();
    let live = live.filter(|voice| !voice.channel.is_held_back || voice.channel.age >= settings.latency);
    let ended = engine.sound.ended.iter().map(|(voice, _)| (voice, true));
    let heard = live.map(|voice| (voice, false)).chain(ended).map(|(voice, has_ended)| {
        let ActiveVoice { clip, channel, .. } = voice;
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
