//! The channels: who gets one, for how long, and how it sounds from the camera.

use wandwork_script::Obj;
use wandwork_world::sound::Voice;

use super::load_clip;
use crate::engine::Engine;
use crate::level::LifeState;
use crate::state::{Channel, Playing, SLOT_NONE};

/// Gives a sound its actor's channel for that slot, or a free one, or that of a fainter sound.
pub(crate) fn start_voice(engine: &mut Engine, actor: Obj, sound: Obj, mut channel: Channel) {
    let Some(clip) = load_clip(engine, sound).filter(|clip| clip.seconds > 0.0) else { return };
    let actor =
        if engine.level.actors.record(actor).life_state == LifeState::Gone { Obj::NONE } else { actor };
    let (ear, all) = (engine.level.camera().location, &mut engine.sound);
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
        location.into_iter().for_each(|location| voice.channel.place(location));
        if std::mem::replace(&mut voice.channel.has_started, true) {
            voice.channel.age += seconds;
            voice.channel.position += f64::from(seconds * voice.channel.pitch);
        }
        if !voice.loops() && voice.channel.position >= voice.clip.seconds.into() {
            engine.sound.end(index);
        }
    }
}
