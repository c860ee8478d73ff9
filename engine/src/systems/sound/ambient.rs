//! The sounds that actors loop for as long as the camera is near.

use smallvec::SmallVec;
use wandwork_script::Obj;

use super::{NORMAL_PITCH, voices};
use crate::components::AmbientSound;
use crate::engine::Engine;
use crate::level::variables::{actor_sound, level_info};
use crate::level::{ActorSet, LevelState};
use crate::state::{Channel, SLOT_AMBIENT, finite};

/// Retail's world units for each step of the byte `SoundRadius` (docs/sound.md, "Voices").
const UNITS_PER_SOUND_RADIUS: f32 = 25.0;
/// An ambient sound at full `SoundVolume` plays at this many times `AmbientFactor` (docs/sound.md, "Voices").
const AMBIENT_GAIN: f32 = 2.0;
/// Retail's Doppler effect lowers or raises the pitch by an octave at most.
const DOPPLER_RANGE: [f32; 2] = [0.5, 2.0];

/// Keeps a voice playing for each `AmbientSound` whose radius reaches the camera, and stops all others. In a pause,
/// all of them stop.
pub(super) fn update_ambient_sounds(engine: &mut Engine) {
    let is_paused = !engine.level.read(engine.level.map.info, level_info::PAUSER).is_none();
    let ear = engine.level.camera().location;
    let is_near = |actor: Obj| {
        engine.level.location(actor).distance_squared(ear) <= ambient_radius(&engine.level, actor).powi(2)
            && engine.level.is_alive(actor)
    };
    let sources = engine.level.actors.listed(ActorSet::Ambient);
    let mut heard: SmallVec<[Obj; 32]> = sources.filter(|&actor| !is_paused && is_near(actor)).collect();
    for index in (0..engine.sound.voices.len()).rev() {
        let voice = &engine.sound.voices[index];
        if !voice.channel.is_ambient {
            continue;
        }
        let is_current =
            |actor: &Obj| *actor == voice.actor && engine.level.get::<AmbientSound>(*actor).0 == voice.sound;
        match heard.iter().position(is_current) {
            Some(place) => {
                engine.sound.voices[index].channel = tune_to_actor(engine, heard.remove(place), voice.channel)
            }
            None => engine.sound.end(index),
        }
    }
    for actor in heard {
        // A sound that script has played in the ambient slot is left to finish.
        if engine.sound.in_slot(actor, SLOT_AMBIENT).is_none() {
            let new =
                Channel { slot: SLOT_AMBIENT, is_ambient: true, has_started: true, ..Channel::default() };
            voices::start_voice(
                engine,
                actor,
                engine.level.get::<AmbientSound>(actor).0,
                tune_to_actor(engine, actor, new),
            );
        }
    }
}

fn ambient_radius(level: &LevelState, actor: Obj) -> f32 {
    UNITS_PER_SOUND_RADIUS * (f32::from(level.read(actor, actor_sound::SOUND_RADIUS)) + 1.0)
}

/// Returns the channel with the actor's present location, `SoundVolume`, `SoundRadius` and `SoundPitch`.
fn tune_to_actor(engine: &Engine, actor: Obj, mut channel: Channel) -> Channel {
    let (location, settings) = (engine.level.location(actor), &engine.sound.settings);
    let away = (location - engine.level.camera().location).normalize_or_zero();
    let doppler = (1.0 - finite(engine.level.velocity(actor).dot(away)) / settings.doppler_speed)
        .clamp(DOPPLER_RANGE[0], DOPPLER_RANGE[1]);
    channel.place(location);
    channel.volume = AMBIENT_GAIN
        * settings.ambient_factor
        * f32::from(engine.level.read(actor, actor_sound::SOUND_VOLUME))
        / 255.0;
    channel.set_radius(ambient_radius(&engine.level, actor));
    channel.set_pitch(f32::from(engine.level.read(actor, actor_sound::SOUND_PITCH)) / NORMAL_PITCH * doppler);
    channel
}
