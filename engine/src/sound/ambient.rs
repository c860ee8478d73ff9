//! The sounds that actors loop for as long as the camera is near.

use smallvec::SmallVec;
use wandwork_script::Obj;

use super::voices::{Channel, SLOT_AMBIENT, finite};
use crate::actors::{Ambience, Roster};
use crate::engine::Engine;
use crate::variables::{level, source};

impl Engine {
    pub(super) fn update_ambient_sounds(&mut self) {
        let is_paused = !self.read(self.map.info, level::PAUSER).is_none();
        let ear = self.camera().location;
        let is_near = |actor: Obj| {
            self.location(actor).distance_squared(ear) <= self.ambient_radius(actor).powi(2)
                && self.is_alive(actor)
        };
        let sources = self.actors.listed(Roster::Ambient);
        let mut heard: SmallVec<[Obj; 32]> = sources.filter(|&actor| !is_paused && is_near(actor)).collect();
        for index in (0..self.sound.voices.len()).rev() {
            let voice = &self.sound.voices[index];
            if !voice.channel.is_ambient {
                continue;
            }
            let is_current =
                |actor: &Obj| *actor == voice.actor && self.get::<Ambience>(*actor).0 == voice.sound;
            match heard.iter().position(is_current) {
                Some(place) => {
                    self.sound.voices[index].channel = self.tuned(heard.remove(place), voice.channel)
                }
                None => self.sound.end(index),
            }
        }
        for actor in heard {
            // What script plays in this slot is left to finish.
            if self.sound.in_slot(actor, SLOT_AMBIENT).is_none() {
                let new =
                    Channel { slot: SLOT_AMBIENT, is_ambient: true, has_started: true, ..Channel::default() };
                self.start_voice(actor, self.get::<Ambience>(actor).0, self.tuned(actor, new));
            }
        }
    }

    fn ambient_radius(&self, actor: Obj) -> f32 {
        25.0 * (f32::from(self.read(actor, source::RADIUS)) + 1.0)
    }

    /// A channel with the actor's present place, volume, radius and pitch.
    fn tuned(&self, actor: Obj, mut channel: Channel) -> Channel {
        let (location, settings) = (self.location(actor), &self.sound.settings);
        let away = (location - self.camera().location).normalize_or_zero();
        let doppler = (1.0 - finite(self.velocity(actor).dot(away)) / settings.doppler_speed).clamp(0.5, 2.0);
        channel.place(location);
        channel.volume = 2.0 * settings.ambient_factor * f32::from(self.read(actor, source::VOLUME)) / 255.0;
        channel.set_radius(self.ambient_radius(actor));
        channel.set_pitch(f32::from(self.read(actor, source::PITCH)) / 64.0 * doppler);
        channel
    }
}
