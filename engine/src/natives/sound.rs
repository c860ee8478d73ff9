//! The natives that start, change and stop sounds. docs/sound.md gives their rules.

use glam::Vec3;
use wandwork_script::{Native, Obj, native};

use crate::engine::Engine;
use crate::level::variables::{actor, actor_sound};
use crate::state::{Channel, SLOT_MISC, SLOT_NONE, finite};
use crate::systems::sound;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "PlaySound", play_sound).costing(1000),
    native!("Actor", "PlayOwnedSound", play_sound).costing(1000),
    native!("Actor", "DemoPlaySound", play_sound).costing(1000),
    native!("Actor", "StopSound", stop_sound),
    native!("Actor", "ModifySound", modify_sound),
    native!("Actor", "GetSoundDuration", |engine: &mut Engine, _: Obj, sound: Obj| sound::load_clip(engine, sound).map_or(0.0, |clip| clip.seconds)),
    native!("Pawn", "ClientHearSound", client_hear_sound).costing(1000),
];

/// Retail starts a sound only if the listener is within this fraction of its radius.
const OPEN_REACH: f32 = 0.877;
/// Behind a wall the listener must be within this fraction, unless the player is the sound's `Instigator`.
const WALLED_REACH: f32 = 0.679;
/// Retail multiplies the volume of a sound that starts behind a wall by this.
const WALLED_VOLUME: f32 = 0.35;

// What `ModifySound`'s first parameter can choose.
const MODIFY_VOLUME: u8 = 0;
const MODIFY_RADIUS: u8 = 1;
const MODIFY_PITCH: u8 = 2;

#[expect(clippy::too_many_arguments, reason = "script declares them")]
fn play_sound(
    engine: &mut Engine,
    this: Obj,
    sound: Obj,
    slot: Option<u8>,
    volume: Option<f32>,
    no_override: bool,
    radius: Option<f32>,
    pitch: Option<f32>,
) {
    let Some(listener) = sound::hearer(engine).filter(|_| !sound.is_none()) else { return };
    let (location, ear) = (engine.level.location(this), engine.level.location(listener));
    let mut channel = Channel { slot: slot.unwrap_or(SLOT_MISC), ..Channel::default() };
    channel.place(location);
    channel.volume =
        finite(volume.unwrap_or_else(|| engine.level.read(this, actor_sound::TRANSIENT_SOUND_VOLUME)));
    channel
        .set_radius(radius.unwrap_or_else(|| engine.level.read(this, actor_sound::TRANSIENT_SOUND_RADIUS)));
    channel.set_pitch(pitch.unwrap_or_else(|| {
        engine.level.read(this, actor_sound::TRANSIENT_SOUND_PITCH) / sound::NORMAL_PITCH
    }));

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
    start(engine, this, sound, channel, no_override);
}

/// Starts a voice, unless `bNoOverride` is set and the actor already has one in that slot.
fn start(engine: &mut Engine, actor: Obj, sound: Obj, channel: Channel, no_override: bool) {
    if !no_override || channel.slot == SLOT_NONE || engine.sound.in_slot(actor, channel.slot).is_none() {
        sound::start_voice(engine, actor, sound, channel);
    }
}

/// Plays a sound that a server would have sent to this player. Bit 0 of `id` is `bNoOverride`, and the next three
/// bits are the slot. `parameters` holds the volume in hundredths, the radius, and the pitch in hundredths.
fn client_hear_sound(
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

/// The index of the actor's voice in a slot, provided that it plays `sound` or `sound` is None.
fn find_voice(engine: &Engine, this: Obj, sound: Obj, slot: Option<u8>) -> Option<usize> {
    let slot = slot.unwrap_or(SLOT_MISC);
    engine.sound.voices.iter().position(|voice| {
        voice.actor == this && voice.channel.slot == slot && (sound.is_none() || voice.sound == sound)
    })
}

fn stop_sound(engine: &mut Engine, this: Obj, sound: Obj, slot: Option<u8>) {
    if let Some(index) = find_voice(engine, this, sound, slot) {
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
    let Some(index) = find_voice(engine, this, sound, slot) else { return false };
    let channel = &mut engine.sound.voices[index].channel;
    match parameter {
        MODIFY_VOLUME => channel.volume = finite(value),
        MODIFY_RADIUS => channel.set_radius(value),
        MODIFY_PITCH => channel.set_pitch(value),
        _ => {}
    }
    true
}
