//! Decides which sounds and music are playing. Script can see the result, so it is the same with or without a sound
//! device. Nothing here runs script. See docs/sound.md.

mod ambient;
mod music;
mod voices;

use std::rc::Rc;

use wandwork_script::Obj;
use wandwork_world::sound::Recording;

pub(crate) use self::voices::start_voice;
use crate::engine::Engine;
use crate::level::variables::player_sound;
use crate::state::{Clip, SoundSettings};

/// The `SoundPitch` or `TransientSoundPitch` at which retail plays a sound as it was recorded.
pub(crate) const NORMAL_PITCH: f32 = 64.0;

/// Advances voices, ambient sounds and music by real `seconds`. It runs at the end of every tick, paused or not,
/// after the camera has been aimed.
pub(crate) fn update_sound(engine: &mut Engine, seconds: f32) {
    read_sound_settings(engine);
    voices::advance_voices(engine, seconds);
    ambient::update_ambient_sounds(engine);
    music::update_music(engine, seconds);
}

/// Reads the audio settings again if the ini has changed.
pub(crate) fn read_sound_settings(engine: &mut Engine) {
    let ini = engine.level.vm.settings("System");
    if engine.sound.settings.revision != Some(ini.revision()) {
        engine.sound.settings = SoundSettings::read(ini, Some(ini.revision()));
    }
}

/// Loads a `Sound` or `Music` object, once. Returns `None` for None, and for an object that cannot be read, which
/// is reported.
pub(crate) fn load_clip(engine: &mut Engine, object: Obj) -> Option<Rc<Clip>> {
    if let Some(known) = engine.sound.clips.get(&object) {
        return known.clone();
    }
    let clip = engine.level.vm.asset(object).and_then(|asset| {
        let recording = Recording::load(&asset).map_err(|error| engine.level.vm.report(&error)).ok()?;
        // The mixer reports this too, but it may not be running, and script times speech by the sound's length.
        if recording.is_of_unknown_format() {
            let cause = "it is neither a WAV of 8 or 16 bits nor MPEG layer I or II";
            engine.level.notice(format!("the sound {} cannot be decoded: {cause}", asset.path()));
        }
        let is_stereo = recording.rate_and_channels().is_some_and(|(_, channels)| channels > 1);
        Some(Rc::new(Clip { asset, seconds: recording.duration(), loops: recording.loops(), is_stereo }))
    });
    engine.sound.clips.entry(object).or_insert(clip).clone()
}

/// The actor that hears sounds: the player's `ViewTarget`, or else the player's pawn.
pub(crate) fn hearer(engine: &Engine) -> Option<Obj> {
    let pawn = engine.player.pawn;
    [engine.level.read(pawn, player_sound::VIEW_TARGET), pawn]
        .into_iter()
        .find(|&actor| engine.level.is_alive(actor))
}
