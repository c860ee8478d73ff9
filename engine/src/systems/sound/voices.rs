//! Voices: which sound gets one of the few channels, and how long it keeps it.

use wandwork_package::portable::Float;
use wandwork_script::Obj;
use wandwork_world::sound::Voice;

use super::load_clip;
use crate::engine::Engine;
use crate::level::LifeState;
use crate::state::{ActiveVoice, Channel, SLOT_NONE};

/// Starts a sound. It takes the channel of its actor's voice in the same slot, or else a free channel, or else the
/// channel of the faintest voice. If it is fainter than all of those, it is dropped.
pub(crate) fn start_voice(engine: &mut Engine, actor: Obj, sound: Obj, mut channel: Channel) {
    let Some(clip) = load_clip(engine, sound).filter(|clip| clip.seconds > 0.0) else { return };
    let actor =
        if engine.level.actors.record(actor).life_state == LifeState::Gone { Obj::NONE } else { actor };
    let ear = engine.level.camera().location;
    let state = &mut engine.sound;
    if channel.slot != SLOT_NONE
        && !actor.is_none()
        && let Some(old) = state.in_slot(actor, channel.slot)
    {
        let replaced = state.voices[old].channel;
        // A voice that replaces one younger than `Latency` waits, so that a sound restarted every tick does not buzz.
        channel.is_held_back = replaced.is_held_back && !replaced.has_started
            || replaced.has_started && replaced.age < state.settings.latency;
        state.end(old);
    } else if state.voices.len() >= state.settings.channels {
        let claims = state.voices.iter().map(|voice| voice.channel.loudness(ear)).enumerate();
        let Some((faintest, least)) = claims.min_by(|a, b| a.1.order(&b.1)) else { return };
        // Two ambient sounds that are equally loud would take the channel from each other every tick.
        if channel.loudness(ear) < least || channel.is_ambient && channel.loudness(ear) == least {
            return;
        }
        state.end(faintest);
    }
    channel.id = state.new_id();
    state.voices.push(ActiveVoice { actor, sound, clip, channel });
}

/// Moves each voice to its actor, advances it by real `seconds`, and ends the voices that have played out.
pub(super) fn advance_voices(engine: &mut Engine, seconds: f32) {
    engine.sound.ended.retain_mut(|(voice, since)| {
        voice.channel.age += seconds;
        *since += seconds;
        *since <= Voice::LINGER
    });
    for index in (0..engine.sound.voices.len()).rev() {
        let actor = engine.sound.voices[index].actor;
        let location = (!actor.is_none()).then(|| engine.level.location(actor));
        let voice = &mut engine.sound.voices[index];
        if let Some(location) = location {
            voice.channel.place(location);
        }
        // A voice that was started in this tick has not played for any of it.
        if std::mem::replace(&mut voice.channel.has_started, true) {
            voice.channel.age += seconds;
            voice.channel.position += f64::from(seconds * voice.channel.pitch);
        }
        if !voice.loops() && voice.channel.position >= voice.clip.seconds.into() {
            engine.sound.end(index);
        }
    }
}
