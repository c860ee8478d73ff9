//! Noises, and who hears them.

use glam::Vec3;
use wandwork_script::Obj;

use crate::actors::Kind;
use crate::engine::Engine;
use crate::events;
use crate::variables::{Variable, actor, pawn};

/// One of the two noises that a pawn remembers making.
struct Memory {
    spot: Variable<Vec3>,
    time: Variable<f32>,
    other: Variable<Obj>,
    loudness: Variable<f32>,
}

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

impl Engine {
    pub(crate) fn make_noise(&mut self, source: Obj, loudness: f32) {
        let maker = self.read(source, actor::INSTIGATOR);
        if !self.is(maker, Kind::PAWN) || !self.remember_noise(maker, self.location(source), loudness) {
            return;
        }
        for listener in self.pawns().filter(|&listener| listener != maker).collect::<Vec<_>>() {
            if self.vm.handles(listener, self.event(events::HEAR_NOISE))
                && self.hears(listener, source, maker, loudness)
            {
                self.send(listener, events::HEAR_NOISE, (loudness, source));
            }
        }
    }

    /// Returns false for a noise that only repeats a recent one.
    fn remember_noise(&mut self, maker: Obj, spot: Vec3, loudness: f32) -> bool {
        let now = self.clock.seconds as f32;
        let age = |memory: &Memory| now - self.read(maker, memory.time);
        let is_near = |memory: &Memory| self.read(maker, memory.spot).distance(spot) < 50.0;
        if MEMORIES.iter().any(|memory| {
            age(memory) < 0.2 && is_near(memory) && self.read(maker, memory.loudness) >= 0.9 * loudness
        }) {
            return false;
        }
        let [first, second] = &MEMORIES;
        let replaced = (MEMORIES.iter().find(|memory| age(memory) > 0.18))
            .or(is_near(first).then_some(first))
            .or((self.read(maker, second.loudness) <= loudness).then_some(second));
        if let Some(memory) = replaced {
            self.write(maker, memory.spot, spot);
            self.write(maker, memory.time, now);
            self.write(maker, memory.other, maker);
            self.write(maker, memory.loudness, loudness);
        }
        true
    }

    fn hears(&mut self, listener: Obj, source: Obj, maker: Obj, loudness: f32) -> bool {
        let is_player = |pawn| self.is(pawn, Kind::PAWN) && self.read(pawn, pawn::IS_PLAYER);
        let is_kin = |a, b| self.vm.is_a(a, self.vm.class_of(b));
        let cares = match is_player(maker) || is_player(self.read(maker, pawn::ENEMY)) {
            true => !self.is(listener, Kind::PLAYER_PAWN),
            false => is_kin(source, listener) || is_kin(listener, source),
        };
        let (spot, ear) = (self.location(source), self.location(listener));
        if !cares || spot.distance(ear) > 4000.0 * loudness {
            return false;
        }
        let nearness = (1_200_000.0 / spot.distance_squared(ear)).min(2.0);
        let stimulus = loudness * nearness + self.read(listener, pawn::ALERTNESS) * nearness.min(0.5);
        self.write(listener, pawn::STIMULUS, stimulus);
        stimulus >= self.read(listener, pawn::HEARING_THRESHOLD) && self.is_line_clear(spot, ear)
    }
}
