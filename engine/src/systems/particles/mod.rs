//! HP1's `ParticleFX`: when an emitter is simulated, and when it ends.
//!
//! A tick only ages it. Its particles catch up at the end of a tick in which it is in sight or has moved.
//! Each emitter has random numbers of its own, so the view never changes the game's.

mod emission;
mod motion;
mod params;

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use self::motion::LONGEST_STEP;
pub(crate) use self::params::ParticleParams;
use super::camera;
use crate::actions;
use crate::components::{Display, Particle, ParticleSystem};
use crate::engine::Engine;
use crate::level::variables::particle_fx;
use crate::level::{ActorSet, LevelState};

/// In a whole level. A real one has some thousands.
const MOST_PARTICLES: usize = 1 << 20;
/// An emitter this far behind the camera counts as in sight, since its particles may fly into view.
const LEAST_REACH: f32 = 256.0;

pub(super) fn age_emitter(engine: &mut Engine, emitter: Obj, delta_time: f32) {
    let of_script = engine.level.read(emitter, particle_fx::AGE);
    let Some(system) = engine.level.actors.extra_mut::<ParticleSystem>(emitter) else { return };
    if of_script != system.age as f32 && of_script.is_finite() {
        system.age = of_script.into();
        system.simulated_age = system.simulated_age.min(system.age);
    }
    system.age += f64::from(delta_time);
    let (age, is_empty) = (system.age as f32, system.particles.is_empty());
    engine.level.write(emitter, particle_fx::AGE, age);
    let most @ 1.. = engine.level.read(emitter, particle_fx::PARTICLES_MAX) else { return };
    let ([rate, _], longest) =
        (engine.level.read(emitter, particle_fx::RATE), actions::longest_life(&mut engine.level, emitter));
    let is_overdue = rate > 0.0 && longest > 0.0 && age > most as f32 / rate + longest;
    if is_overdue || is_empty && engine.level.read(emitter, particle_fx::PARTICLES_EMITTED) >= most {
        actions::destroy(engine, emitter);
    }
}

/// The end of a tick. Runs no script.
pub(crate) fn update_emitters(engine: &mut Engine) {
    let mut room = MOST_PARTICLES;
    for emitter in engine.level.actors.members(ActorSet::Emitters) {
        let (place, display) = (
            (engine.level.location(emitter), engine.level.rotation(emitter)),
            engine.level.get::<Display>(emitter),
        );
        let mut system = engine.level.actors.take_extra::<ParticleSystem>(emitter);
        system.blend_seconds =
            if system.is_in_sight { (system.age - system.simulated_age) as f32 } else { 0.0 };
        system.is_in_sight = !display.hidden
            && display.draw_type == Display::PARTICLES
            && engine.level.is_zone_seen(emitter)
            && engine.level.is_ahead(place.0, system.bounding_radius.max(LEAST_REACH))
            && camera::is_shown(engine, emitter);
        let has_moved = system.last_transform.is_some_and(|last| last.0 != place.0);
        if system.is_in_sight || has_moved {
            catch_up(&mut engine.level, emitter, &mut system, has_moved, room);
            system.last_transform = Some((place.0, place.1.to_array()));
        }
        system.particles.drain(..system.particles.len().saturating_sub(room));
        room -= system.particles.len();
        engine.level.actors.set_extra(emitter, system);
    }
}

fn catch_up(level: &mut LevelState, emitter: Obj, system: &mut ParticleSystem, has_moved: bool, room: usize) {
    let (mut seconds, longest) =
        ((system.age - system.simulated_age) as f32, actions::longest_life(level, emitter));
    system.simulated_age = system.age;
    level.write(emitter, particle_fx::ELAPSED, system.age as f32);
    if system.last_transform.is_none() {
        level.write(emitter, particle_fx::LAST_EMIT_LOCATION, level.location(emitter));
    }
    if longest > 0.0 && seconds > longest {
        system.particles.retain(|particle| particle.lifetime == 0.0);
        if !has_moved && level.read(emitter, particle_fx::IS_STEADY) {
            seconds = seconds.min(longest.max(LONGEST_STEP));
        }
    }
    let forces = motion::forces_on(level, emitter);
    system.particles.iter_mut().for_each(|particle| particle.old_location = particle.location);
    if let Some(last) = system.last_transform.filter(|_| level.read(emitter, particle_fx::CARRIES_PARTICLES))
    {
        if last.0.distance(forces.centre) > wandwork_world::TELEPORT_DISTANCE {
            system.blend_seconds = 0.0;
        }
        system.carry((last.0, Rotator::from_array(last.1)), (forces.centre, level.rotation(emitter)));
    }
    if seconds > 0.0 {
        let (flight, random) = (forces.over(seconds), &mut system.random);
        system.particles.retain_mut(|particle| flight.apply(level, particle, random));
        emission::emit(level, emitter, system, &forces, seconds, room);
    }
    let farthest = system.particles.iter().map(|particle| particle.location.distance_squared(forces.centre));
    system.bounding_radius = farthest.fold(0.0, f32::max).sqrt();
}

pub(crate) fn count_particles(level: &LevelState, emitter: Obj) -> i32 {
    level.actors.extra::<ParticleSystem>(emitter).map_or(0, |system| system.particles.len() as i32)
}

fn find_particle(level: &mut LevelState, emitter: Obj, id: i32) -> Option<&mut Particle> {
    level
        .actors
        .extra_mut::<ParticleSystem>(emitter)?
        .particles
        .iter_mut()
        .rfind(|particle| particle.id == Some(id))
}

pub(crate) fn has_particle(level: &mut LevelState, emitter: Obj, id: i32) -> bool {
    find_particle(level, emitter, id).is_some()
}

/// What retail does here is not known. This bears a particle at rest, and fails if the id is taken.
pub(crate) fn add_particle(level: &mut LevelState, emitter: Obj, id: i32, location: Vec3) -> bool {
    /// Each search for an id goes through them all.
    const MOST_ADDED: i32 = 16_384;
    if count_particles(level, emitter) >= MOST_ADDED || has_particle(level, emitter, id) {
        return false;
    }
    let traits = emission::traits_of(level, emitter);
    let Some(system) = level.actors.extra_mut::<ParticleSystem>(emitter) else { return false };
    let particle = Particle { location, old_location: location, id: Some(id), ..traits.draw(system) };
    system.particles.push(particle);
    true
}

/// The particle starts a new life with these values, and goes on from them toward its emitter's final ones.
pub(crate) fn set_particle_params(
    level: &mut LevelState,
    emitter: Obj,
    id: i32,
    params: ParticleParams,
) -> bool {
    let Some(particle) = find_particle(level, emitter, id) else { return false };
    let ParticleParams { position, velocity, lifetime, alpha, colour, size, drip_timer, spin_rate } = params;
    *particle = Particle {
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
