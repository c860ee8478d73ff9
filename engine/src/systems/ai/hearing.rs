//! Noises, and who hears them.

use glam::Vec3;
use wandwork_script::Obj;

use crate::components::Kind;
use crate::engine::Engine;
use crate::level::variables::{Variable, actor, pawn};
use crate::level::{LevelState, events};

const MEMORIES: [Memory; 2] = [
    Memory {
        spot: pawn::NOISE_1_SPOT,
        time: pawn::NOISE_1_TIME,
        other: pawn::NOISE_1_OTHER,
        loudness: pawn::NOISE_1_LOUDNESS,
    },
    Memory {
        spot: pawn::NOISE_2_SPOT,
        time: pawn::NOISE_2_TIME,
        other: pawn::NOISE_2_OTHER,
        loudness: pawn::NOISE_2_LOUDNESS,
    },
];

/// One of the two noises that a pawn remembers making.
struct Memory {
    spot: Variable<Vec3>,
    time: Variable<f32>,
    other: Variable<Obj>,
    loudness: Variable<f32>,
}

pub(crate) fn make_noise(engine: &mut Engine, source: Obj, loudness: f32) {
    let (maker, spot) = (engine.level.read(source, actor::INSTIGATOR), engine.level.location(source));
    if !engine.level.is(maker, Kind::PAWN) || !remember_noise(&mut engine.level, maker, spot, loudness) {
        return;
    }
    for listener in engine.level.pawns().filter(|&listener| listener != maker).collect::<Vec<_>>() {
        if engine.level.vm.handles(listener, engine.level.event(events::HEAR_NOISE))
            && hears(&mut engine.level, listener, source, maker, loudness)
        {
            engine.call_event(listener, events::HEAR_NOISE, (loudness, source));
        }
    }
}

/// Returns false for a noise that only repeats a recent one.
fn remember_noise(level: &mut LevelState, maker: Obj, spot: Vec3, loudness: f32) -> bool {
    let now = level.clock.seconds as f32;
    let age = |memory: &Memory| now - level.read(maker, memory.time);
    let is_near = |memory: &Memory| level.read(maker, memory.spot).distance(spot) < 50.0;
    if MEMORIES.iter().any(|memory| {
        age(memory) < 0.2 && is_near(memory) && level.read(maker, memory.loudness) >= 0.9 * loudness
    }) {
        return false;
    }
    let [first, second] = &MEMORIES;
    let replaced = (MEMORIES.iter().find(|memory| age(memory) > 0.18))
        .or(is_near(first).then_some(first))
        .or((level.read(maker, second.loudness) <= loudness).then_some(second));
    if let Some(memory) = replaced {
        level.write(maker, memory.spot, spot);
        level.write(maker, memory.time, now);
        level.write(maker, memory.other, maker);
        level.write(maker, memory.loudness, loudness);
    }
    true
}

fn hears(level: &mut LevelState, listener: Obj, source: Obj, maker: Obj, loudness: f32) -> bool {
    let is_player = |pawn| level.is(pawn, Kind::PAWN) && level.read(pawn, pawn::IS_PLAYER);
    let is_kin = |a, b| level.vm.is_a(a, level.vm.class_of(b));
    let cares = match is_player(maker) || is_player(level.read(maker, pawn::ENEMY)) {
        true => !level.is(listener, Kind::PLAYER_PAWN),
        false => is_kin(source, listener) || is_kin(listener, source),
    };
    let (spot, ear) = (level.location(source), level.location(listener));
    if !cares || spot.distance(ear) > 4000.0 * loudness {
        return false;
    }
    let nearness = (1_200_000.0 / spot.distance_squared(ear)).min(2.0);
    let stimulus = loudness * nearness + level.read(listener, pawn::ALERTNESS) * nearness.min(0.5);
    level.write(listener, pawn::STIMULUS, stimulus);
    stimulus >= level.read(listener, pawn::HEARING_THRESHOLD) && level.is_line_clear(spot, ear)
}
