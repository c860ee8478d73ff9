//! Noises, and which pawns hear them. Retail's `AActor::CheckNoiseHearing` and `APawn::CanHear`, as a port has them.
//!
//! A noise is only a signal to other pawns' scripts. It has nothing to do with the sounds that the player hears.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use crate::components::Kind;
use crate::engine::Engine;
use crate::level::variables::{Variable, actor, pawn};
use crate::level::{LevelState, events, work};

/// A noise repeats an earlier one that is under this many seconds old, within this many units, and at least this share
/// as loud. (Port)
const REPEAT_SECONDS: f32 = 0.2;
const REPEAT_DISTANCE: f32 = 50.0;
const REPEAT_LOUDNESS_SHARE: f32 = 0.9;
/// A remembered noise may be replaced once it is over this many seconds old. (Port)
const STALE_SECONDS: f32 = 0.18;
/// A noise of loudness 1 carries this many units. (Port)
const HEARING_RANGE: f32 = 4000.0;
/// A noise's nearness is 1 at this squared distance, and falls with the square. (Port)
const UNIT_NEARNESS_DISTANCE_SQUARED: f32 = 1_200_000.0;
/// Nearness multiplies the loudness by at most this, and the listener's `Alertness` by at most this. (Port)
const MAX_NEARNESS: f32 = 2.0;
const MAX_ALERTNESS_SHARE: f32 = 0.5;

const NOISE_SLOTS: [NoiseSlot; 2] = [
    NoiseSlot {
        spot: pawn::NOISE_1_SPOT,
        time: pawn::NOISE_1_TIME,
        other: pawn::NOISE_1_OTHER,
        loudness: pawn::NOISE_1_LOUDNESS,
    },
    NoiseSlot {
        spot: pawn::NOISE_2_SPOT,
        time: pawn::NOISE_2_TIME,
        other: pawn::NOISE_2_OTHER,
        loudness: pawn::NOISE_2_LOUDNESS,
    },
];

/// The variables in which a pawn remembers one of its last two noises.
struct NoiseSlot {
    spot: Variable<Vec3>,
    time: Variable<f32>,
    other: Variable<Obj>,
    loudness: Variable<f32>,
}

/// Script's `MakeNoise`. The noise is made where `source` is, on behalf of its `Instigator`.
///
/// Raises `HearNoise` on each other pawn that hears it, in the order of `Level.PawnList`.
pub(crate) fn make_noise(engine: &mut Engine, source: Obj, loudness: f32) {
    let level = &mut engine.level;
    let (instigator, spot) = (level.read(source, actor::INSTIGATOR), level.location(source));
    if !level.is(instigator, Kind::PAWN) || !remember_noise(level, instigator, spot, loudness) {
        return;
    }
    let listeners: Vec<Obj> = level.pawns().filter(|&listener| listener != instigator).collect();
    for listener in listeners {
        let level = &mut engine.level;
        level.vm.charge(work::LOOK);
        if level.vm.handles(listener, level.event(events::HEAR_NOISE))
            && is_interested(level, listener, source, instigator)
            && can_hear(level, listener, level.location(source), loudness)
        {
            engine.call_event(listener, events::HEAR_NOISE, (loudness, source));
        }
    }
}

/// Stores the noise in a slot of the instigator's, if one can be spared. Returns false, and stores nothing, for a noise
/// that only repeats a recent one.
fn remember_noise(level: &mut LevelState, instigator: Obj, spot: Vec3, loudness: f32) -> bool {
    let now = level.clock.seconds as f32;
    let age = |slot: &NoiseSlot| now - level.read(instigator, slot.time);
    let is_near = |slot: &NoiseSlot| level.read(instigator, slot.spot).distance(spot) < REPEAT_DISTANCE;
    let is_as_loud =
        |slot: &NoiseSlot| level.read(instigator, slot.loudness) >= REPEAT_LOUDNESS_SHARE * loudness;
    if NOISE_SLOTS.iter().any(|slot| age(slot) < REPEAT_SECONDS && is_near(slot) && is_as_loud(slot)) {
        return false;
    }
    let [first, second] = &NOISE_SLOTS;
    let slot = if let Some(stale) = NOISE_SLOTS.iter().find(|slot| age(slot) > STALE_SECONDS) {
        stale
    } else if is_near(first) {
        first
    } else if level.read(instigator, second.loudness) <= loudness {
        second
    } else {
        return true;
    };
    level.write(instigator, slot.spot, spot);
    level.write(instigator, slot.time, now);
    level.write(instigator, slot.other, instigator);
    level.write(instigator, slot.loudness, loudness);
    true
}

/// A noise made by a player, or by a pawn whose `Enemy` is one, interests every pawn but a `PlayerPawn`. Any other
/// noise interests only a listener whose class derives from the source's, or the reverse.
fn is_interested(level: &LevelState, listener: Obj, source: Obj, instigator: Obj) -> bool {
    let is_player = |pawn| level.is(pawn, Kind::PAWN) && level.read(pawn, pawn::IS_PLAYER);
    if is_player(instigator) || is_player(level.read(instigator, pawn::ENEMY)) {
        return !level.is(listener, Kind::PLAYER_PAWN);
    }
    level.vm.is_a(source, level.vm.class_of(listener)) || level.vm.is_a(listener, level.vm.class_of(source))
}

/// Whether a noise at `spot` reaches the listener's `HearingThreshold`, with no wall between. A noise that is in range
/// sets `Stimulus`.
fn can_hear(level: &mut LevelState, listener: Obj, spot: Vec3, loudness: f32) -> bool {
    let ear = level.location(listener);
    if spot.distance(ear) > HEARING_RANGE * loudness {
        return false;
    }
    let nearness = (UNIT_NEARNESS_DISTANCE_SQUARED / spot.distance_squared(ear)).at_most(MAX_NEARNESS);
    let stimulus =
        loudness * nearness + level.read(listener, pawn::ALERTNESS) * nearness.at_most(MAX_ALERTNESS_SHARE);
    level.write(listener, pawn::STIMULUS, stimulus);
    stimulus >= level.read(listener, pawn::HEARING_THRESHOLD) && level.is_line_clear(spot, ear)
}
