//! What script can do with sounds.

use glam::Vec3;
use wandwork_script::{Native, Obj, native};

use crate::engine::Engine;
use crate::level::variables::{actor, source};
use crate::state::{Channel, SLOT_MISC, SLOT_NONE, finite};
use crate::systems::sound;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "PlaySound", play_sound),
    native!("Actor", "PlayOwnedSound", play_sound),
    native!("Actor", "DemoPlaySound", play_sound),
    native!("Actor", "StopSound", stop_sound),
    native!("Actor", "ModifySound", modify_sound),
    native!("Actor", "GetSoundDuration", |engine: &mut Engine, _: Obj, sound: Obj| sound::load_clip(engine, sound).map_or(0.0, |clip| clip.seconds)),
    native!("Pawn", "ClientHearSound", hear_sound),
];

/// The shares of its radius within which a sound starts: in the open, and behind a wall.
const OPEN_REACH: f32 = 0.877;
const WALLED_REACH: f32 = 0.679;
const WALLED_VOLUME: f32 = 0.35;

#[expect(clippy::too_many_arguments, reason = "script declares them")]
fn play_sound(
    engine: &mut Engine,
    this: Obj,
    sound: Obj,
    slot: Option<u8>,
    volume: Option<f32>,
    yields: bool,
    radius: Option<f32>,
    pitch: Option<f32>,
) {
    let Some(listener) = sound::hearer(engine).filter(|_| !sound.is_none()) else { return };
    let (location, ear) = (engine.level.location(this), engine.level.location(listener));
    let mut channel = Channel { slot: slot.unwrap_or(SLOT_MISC), ..Channel::default() };
    channel.place(location);
    channel.volume = finite(volume.unwrap_or_else(|| engine.level.read(this, source::TRANSIENT_VOLUME)));
    channel.set_radius(radius.unwrap_or_else(|| engine.level.read(this, source::TRANSIENT_RADIUS)));
    channel.set_pitch(pitch.unwrap_or_else(|| engine.level.read(this, source::TRANSIENT_PITCH) / 64.0));

    let share = location.distance(ear) / channel.radius;
    if share > OPEN_REACH {
        return;
    }
    if !engine.level.is_line_clear(ear, location) {
        if share > WALLED_REACH && engine.level.read(this, actor::INSTIGATOR) != engine.player.pawn {
            return;
        }
        channel.volume *= WALLED_VOLUME;
    }
    start(engine, this, sound, channel, yields);
}

fn start(engine: &mut Engine, actor: Obj, sound: Obj, channel: Channel, yields: bool) {
    if !yields || channel.slot == SLOT_NONE || engine.sound.in_slot(actor, channel.slot).is_none() {
        sound::start_voice(engine, actor, sound, channel);
    }
}

/// The low bits of `id` hold `bNoOverride` and the slot. Volume and pitch come in hundredths.
fn hear_sound(
    engine: &mut Engine,
    this: Obj,
    actor: Obj,
    id: i32,
    sound: Obj,
    location: Vec3,
    parameters: Vec3,
) {
    if this == engine.player.pawn {
        let volume = finite(parameters.x / 100.0);
        let mut channel = Channel { slot: (id >> 1 & 7) as u8, volume, ..Channel::default() };
        channel.place(location);
        channel.set_radius(parameters.y);
        channel.set_pitch(parameters.z / 100.0);
        start(engine, actor, sound, channel, id & 1 != 0);
    }
}

/// The actor's voice in that slot, if it plays that sound or none is named.
fn voice(engine: &Engine, this: Obj, sound: Obj, slot: Option<u8>) -> Option<usize> {
    let slot = slot.unwrap_or(SLOT_MISC);
    engine.sound.voices.iter().position(|voice| {
        voice.actor == this && voice.channel.slot == slot && (sound.is_none() || voice.sound == sound)
    })
}

fn stop_sound(engine: &mut Engine, this: Obj, sound: Obj, slot: Option<u8>) {
    if let Some(index) = voice(engine, this, sound, slot) {
        engine.sound.end(index);
    }
}

fn modify_sound(
    engine: &mut Engine,
    this: Obj,
    parameter: u8,
    value: f32,
    sound: Obj,
    slot: Option<u8>,
) -> bool {
    let Some(index) = voice(engine, this, sound, slot) else { return false };
    let channel = &mut engine.sound.voices[index].channel;
    match parameter {
        0 => channel.volume = finite(value),
        1 => channel.set_radius(value),
        2 => channel.set_pitch(value),
        _ => {}
    }
    true
}
