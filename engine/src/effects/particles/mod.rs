//! HP1's `ParticleFX`: when an emitter is simulated, and when it ends.
//!
//! A tick only ages it. Its particles catch up at the end of a tick in which it is in sight or has moved.
//! Each emitter has random numbers of its own, so the view never changes the game's.

mod birth;
mod look;
mod motion;
mod params;

use std::hash::Hasher;

use glam::{Vec2, Vec3};
use wandwork_package::Rotator;
use wandwork_script::{Obj, Random};

use self::birth::UNIFORM;
pub(crate) use self::look::Emitters;
use self::params::ParticleParams;
use crate::actors::{Kind, Look, Roster};
use crate::engine::Engine;
use crate::tools::StableHasher;
use crate::variables::particles;

/// In a whole level. A real one has some thousands.
const MOST_PARTICLES: usize = 1 << 20;
/// An emitter this far behind the camera counts as in sight, since its particles may fly into view.
const LEAST_REACH: f32 = 256.0;
/// An emitter that goes further than this in one tick was teleported, with any particles that it carries.
const TELEPORT_DISTANCE: f32 = 128.0;

/// One particle. Its alpha, colour and size follow from its age when it is drawn.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
#[repr(C)]
struct Mote {
    location: Vec3,
    velocity: Vec3,
    /// Where it was before the last tick, or was born in it.
    #[serde(skip)]
    came_from: Vec3,
    age: f32,
    /// Zero for no end.
    lifetime: f32,
    drip_time: f32,
    chaos_timer: f32,
    spin_rate: f32,
    size: Vec2,
    end_scale: f32,
    /// At birth and at death.
    alpha: [f32; 2],
    colour: [[u8; 3]; 2],
    serial: u32,
    /// What script knows it by, if script added it.
    id: Option<i32>,
}

/// The state of one emitter.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Swarm {
    /// Oldest first.
    motes: Vec<Mote>,
    random: Random,
    serial: u32,
    /// `Age`, of which maps store values so large that a float would lose a tick.
    age: f64,
    /// The age up to which it has been simulated.
    elapsed: f64,
    /// Seconds simulated since the last birth.
    barren: f32,
    /// The emitter's place at the last update.
    last: Option<(Vec3, [i32; 3])>,
    /// How far from the emitter a particle lies.
    reach: f32,
    is_in_sight: bool,
    /// The seconds of the last tick, if its particles were seen to fly through it, or else zero.
    #[serde(skip)]
    glide: f32,
}

impl Engine {
    /// Retail's own code sets these, so no package stores them.
    pub(crate) fn set_native_particle_defaults(&mut self) {
        if particles::EVOLVES(&self.variables).exists() {
            let defaults = self.vm.defaults(self.variables.particles.class);
            self.write(defaults, particles::EVOLVES, true);
            self.write(defaults, particles::DETAIL, 1.0);
        }
    }

    /// At its spawn, or its map's start. A steady emitter that is there from the start is already alight.
    pub(crate) fn start_emitter(&mut self, emitter: Obj) {
        if self.is(emitter, Kind::EMITTER) {
            let is_steady = self.read(emitter, particles::MOST_BORN) == 0
                && self.read(emitter, particles::DISTRIBUTION) != UNIFORM;
            self.write(emitter, particles::IS_STEADY, is_steady);
            self.fill_emitter(emitter, self.read(emitter, particles::IS_PRIMED) || self.clock.seconds == 0.0);
        }
    }

    /// Gives an emitter its state, with no particles yet.
    pub(crate) fn fill_emitter(&mut self, emitter: Obj, is_primed: bool) {
        let mut seed = StableHasher::default();
        seed.write(self.vm.object_name(emitter).to_ascii_lowercase().as_bytes());
        let finite = |seconds: f32| if seconds.is_finite() { f64::from(seconds) } else { 0.0 };
        let [mut age, mut elapsed] =
            [particles::AGE, particles::ELAPSED].map(|time| finite(self.read(emitter, time)));
        if is_primed && self.read(emitter, particles::IS_STEADY) {
            let longest = finite(self.longest_life(emitter));
            age = age.max(longest);
            elapsed = age - longest;
        }
        self.write(emitter, particles::AGE, age as f32);
        let random = Random::new((seed.finish() >> 32) as u32);
        self.actors.set_extra(emitter, Swarm { random, age, elapsed: elapsed.min(age), ..Swarm::default() });
    }

    /// Zero if its particles are immortal.
    fn longest_life(&mut self, emitter: Obj) -> f32 {
        let [base, spread] = self.blend_of(emitter).pair(self, particles::LIFETIME);
        (base + spread.max(0.0)).max(0.0)
    }

    pub(super) fn age_emitter(&mut self, emitter: Obj, step: f32) {
        let of_script = self.read(emitter, particles::AGE);
        let Some(swarm) = self.actors.extra::<Swarm>(emitter) else { return };
        if of_script != swarm.age as f32 && of_script.is_finite() {
            swarm.age = of_script.into();
            swarm.elapsed = swarm.elapsed.min(swarm.age);
        }
        swarm.age += f64::from(step);
        let (age, is_empty) = (swarm.age as f32, swarm.motes.is_empty());
        self.write(emitter, particles::AGE, age);
        let most @ 1.. = self.read(emitter, particles::MOST_BORN) else { return };
        let ([rate, _], longest) = (self.read(emitter, particles::RATE), self.longest_life(emitter));
        let is_overdue = rate > 0.0 && longest > 0.0 && age > most as f32 / rate + longest;
        if is_overdue || is_empty && self.read(emitter, particles::BORN) >= most {
            self.destroy(emitter);
        }
    }

    /// The end of a tick. Runs no script.
    pub(crate) fn update_emitters(&mut self) {
        let mut room = MOST_PARTICLES;
        for emitter in self.actors.roster(Roster::Emitters) {
            let (place, look) = ((self.location(emitter), self.rotation(emitter)), self.get::<Look>(emitter));
            let mut swarm = self.actors.take_extra::<Swarm>(emitter);
            swarm.glide = if swarm.is_in_sight { (swarm.age - swarm.elapsed) as f32 } else { 0.0 };
            swarm.is_in_sight = !look.is_hidden
                && look.draw_type == Look::PARTICLES
                && self.is_zone_seen(emitter)
                && self.is_ahead(place.0, swarm.reach.max(LEAST_REACH))
                && self.is_shown(emitter);
            let has_moved = swarm.last.is_some_and(|last| last.0 != place.0);
            if swarm.is_in_sight || has_moved {
                self.catch_up(emitter, &mut swarm, has_moved, room);
                swarm.last = Some((place.0, place.1.to_array()));
            }
            swarm.motes.drain(..swarm.motes.len().saturating_sub(room));
            room -= swarm.motes.len();
            self.actors.set_extra(emitter, swarm);
        }
    }

    fn catch_up(&mut self, emitter: Obj, swarm: &mut Swarm, has_moved: bool, room: usize) {
        let (mut seconds, longest) = ((swarm.age - swarm.elapsed) as f32, self.longest_life(emitter));
        swarm.elapsed = swarm.age;
        self.write(emitter, particles::ELAPSED, swarm.age as f32);
        if swarm.last.is_none() {
            self.write(emitter, particles::LAST_EMIT_LOCATION, self.location(emitter));
        }
        if longest > 0.0 && seconds > longest {
            swarm.motes.retain(|mote| mote.lifetime == 0.0);
            if !has_moved && self.read(emitter, particles::IS_STEADY) {
                seconds = seconds.min(longest.max(motion::LONGEST_STEP));
            }
        }
        let forces = self.forces(emitter);
        swarm.motes.iter_mut().for_each(|mote| mote.came_from = mote.location);
        if let Some(last) = swarm.last.filter(|_| self.read(emitter, particles::CARRIES_PARTICLES)) {
            if last.0.distance(forces.centre) > TELEPORT_DISTANCE {
                swarm.glide = 0.0;
            }
            swarm.carry((last.0, Rotator::from_array(last.1)), (forces.centre, self.rotation(emitter)));
        }
        if seconds > 0.0 {
            let (step, random) = (forces.over(seconds), &mut swarm.random);
            swarm.motes.retain_mut(|mote| step.apply(self, mote, random));
            self.emit(emitter, swarm, &forces, seconds, room);
        }
        let farthest = swarm.motes.iter().map(|mote| mote.location.distance_squared(forces.centre));
        swarm.reach = farthest.fold(0.0, f32::max).sqrt();
    }

    pub(crate) fn count_particles(&mut self, emitter: Obj) -> i32 {
        self.actors.extra::<Swarm>(emitter).map_or(0, |swarm| swarm.motes.len() as i32)
    }

    fn particle(&mut self, emitter: Obj, id: i32) -> Option<&mut Mote> {
        self.actors.extra::<Swarm>(emitter)?.motes.iter_mut().rfind(|mote| mote.id == Some(id))
    }

    pub(crate) fn has_particle(&mut self, emitter: Obj, id: i32) -> bool {
        self.particle(emitter, id).is_some()
    }

    /// What retail does here is not known. This bears a particle at rest, and fails if the id is taken.
    pub(crate) fn add_particle(&mut self, emitter: Obj, id: i32, location: Vec3) -> bool {
        /// Each search for an id goes through them all.
        const MOST_ADDED: i32 = 16_384;
        if self.count_particles(emitter) >= MOST_ADDED || self.has_particle(emitter, id) {
            return false;
        }
        let traits = self.traits(emitter);
        let Some(swarm) = self.actors.extra::<Swarm>(emitter) else { return false };
        let mote = Mote { location, came_from: location, id: Some(id), ..traits.draw(swarm) };
        swarm.motes.push(mote);
        true
    }

    /// The particle starts a new life with these values, and goes on from them toward its emitter's final ones.
    pub(crate) fn set_particle_params(&mut self, emitter: Obj, id: i32, params: ParticleParams) -> bool {
        let Some(particle) = self.particle(emitter, id) else { return false };
        let ParticleParams { position, velocity, lifetime, alpha, colour, size, drip_timer, spin_rate } =
            params;
        *particle = Mote {
            location: position,
            velocity,
            age: 0.0,
            lifetime,
            drip_time: drip_timer,
            spin_rate,
            size,
            alpha: [alpha, particle.alpha[1]],
            colour: [[colour[0], colour[1], colour[2]], particle.colour[1]],
            ..*particle
        };
        true
    }
}
