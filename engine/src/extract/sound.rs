//! Describes the playing sounds and music to the mixer.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_world::sound::{Reverb, Song, Soundscape, Voice};

use crate::components::Region;
use crate::engine::Engine;
use crate::level::variables::zone_reverb;
use crate::state::{ActiveVoice, finite};
use crate::systems::sound;

/// The pan moves this far from the centre for each radian to the side. The pan's numbers are retail's (docs/sound.md).
const PAN_PER_RADIAN: f32 = 0.2785;
/// Within this share of its radius, a sound's pan narrows toward the centre.
const NEAR_SHARE_OF_RADIUS: f32 = 0.1;
/// The seconds in one unit of a zone's `Delay`. The reverb's numbers are retail's too.
const REVERB_DELAY_UNIT: f32 = 0.002;
const MIN_REVERB_DELAY: f32 = 0.001;
const MIN_REVERB_GAIN: f32 = 0.001;
const MAX_REVERB_GAIN: f32 = 0.999;
/// Our limit on a zone's `CutoffHz`.
const MAX_REVERB_CUTOFF: i32 = 44_100;

/// Describes what is heard at the end of the last tick.
pub(crate) fn soundscape(engine: &Engine) -> Soundscape {
    let mut soundscape = Soundscape::default();
    soundscape.voices = heard_voices(engine);
    soundscape.songs = heard_songs(engine);
    soundscape.reverb = reverb(engine);
    soundscape.jumps = engine.session.jumps;
    soundscape
}

/// The reverb of the listener's zone, if the zone has one and the settings allow it.
fn reverb(engine: &Engine) -> Option<Reverb> {
    let level = &engine.level;
    let zone = level.get::<Region>(sound::hearer(engine)?).zone;
    if !engine.sound.settings.uses_reverb || !level.read(zone, zone_reverb::REVERB_ZONE) {
        return None;
    }
    let (delays, gains) = (level.read(zone, zone_reverb::DELAY), level.read(zone, zone_reverb::GAIN));
    let tap = |index: usize| {
        let delay =
            (REVERB_DELAY_UNIT * f32::from(delays[index])).clamp(MIN_REVERB_DELAY, Reverb::LONGEST_DELAY);
        (delay, (f32::from(gains[index]) / 255.0).clamp(MIN_REVERB_GAIN, MAX_REVERB_GAIN))
    };
    Some(Reverb {
        gain: f32::from(level.read(zone, zone_reverb::MASTER_GAIN)) / 255.0,
        cutoff: level.read(zone, zone_reverb::CUTOFF_HZ).clamp(0, MAX_REVERB_CUTOFF) as f32,
        taps: std::array::from_fn(tap),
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

/// The voices that are playing, followed by those that have just ended, with gain and pan as heard from the camera.
fn heard_voices(engine: &Engine) -> Vec<Voice> {
    let (camera, settings) = (engine.level.camera(), &engine.sound.settings);
    let to_view = camera.rotation.axes().transpose();
    let live = engine.sound.voices.iter();
    let live = live.filter(|voice| !voice.channel.is_held_back || voice.channel.age >= settings.latency);
    let ended = engine.sound.ended.iter().map(|(voice, _)| (voice, true));
    let heard = live.map(|voice| (voice, false)).chain(ended).map(|(voice, has_ended)| {
        let ActiveVoice { clip, channel, .. } = voice;
        let in_view = to_view * (Vec3::from(channel.location) - camera.location);
        let pan_share = (in_view.length() / (NEAR_SHARE_OF_RADIUS * channel.radius)).at_most(1.0);
        let angle = if clip.is_stereo { 0.0 } else { libm::atan2f(in_view.y, in_view.x.abs()) * pan_share };
        let loudness = if channel.volume > 0.0 { finite(channel.loudness(camera.location)) } else { 0.0 };
        Voice {
            id: channel.id,
            sound: clip.asset.clone(),
            age: channel.age,
            position: channel.position,
            loops: voice.loops(),
            has_ended,
            gain: loudness.clamp(0.0, 1.0) * settings.master,
            pan: 0.5 + PAN_PER_RADIAN * finite(angle),
            pitch: channel.pitch,
        }
    });
    heard.collect()
}
