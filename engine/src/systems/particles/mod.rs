//! HP1's `ParticleFX`: when an emitter is simulated, and when it ends.
//!
//! An emitter's own tick only adds to its age. Its particles catch up at the end of any tick in which the emitter is
//! in sight or has moved. Each emitter has its own random stream, so the view never changes the game's random numbers.

mod emission;
mod motion;
mod params;

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use self::motion::MAX_STEP_SECONDS;
pub(crate) use self::params::ParticleParams;
use super::camera;
use crate::actions;
use crate::components::{Display, Particle, ParticleSystem};
use crate::engine::Engine;
use crate::level::variables::particle_fx;
use crate::level::{ActorSet, LevelState};

/// Our limit on the particles of a whole level. A real level has some thousands.
const MAX_PARTICLES: usize = 1 << 20;
/// An emitter this far behind the camera counts as in sight, since its particles may fly into view.
const MIN_BOUNDING_RADIUS: f32 = 256.0;

/// Advances an emitter's `Age`. An emitter with a `ParticlesMax` is destroyed once all its particles have been born
/// and have died, or should have by that age. Destroying it runs script.
pub(super) fn age_emitter(engine: &mut Engine, emitter: Obj, delta_time: f32) {
    let script_age = engine.level.read(emitter, particle_fx::AGE);
    let Some(system) = engine.level.actors.extra_mut::<ParticleSystem>(emitter) else { return };
    // Script may have written `Age` since the last tick.
    if script_age != system.age as f32 && script_age.is_finite() {
        system.age = script_age.into();
        system.simulated_age = system.simulated_age.at_most(system.age);
    }
    system.age += f64::from(delta_time);
    let (age, is_empty) = (system.age as f32, system.particles.is_empty());
    engine.level.write(emitter, particle_fx::AGE, age);
    let particles_max @ 1.. = engine.level.read(emitter, particle_fx::PARTICLES_MAX) else { return };
    let [rate, _] = engine.level.read(emitter, particle_fx::PARTICLES_PER_SEC);
    let longest = actions::longest_life(&mut engine.level, emitter);
    let is_overdue = rate > 0.0 && longest > 0.0 && age > particles_max as f32 / rate + longest;
    if is_overdue || is_empty && engine.level.read(emitter, particle_fx::PARTICLES_EMITTED) >= particles_max {
        actions::destroy(engine, emitter);
    }
}

/// Simulates the emitters that are in sight or have moved, at the end of a tick. Runs no script.
pub(crate) fn update_emitters(engine: &mut Engine) {
    let mut room = MAX_PARTICLES;
    for emitter in engine.level.actors.members(ActorSet::Emitters) {
        let (location, rotation) = (engine.level.location(emitter), engine.level.rotation(emitter));
        let display = engine.level.get::<Display>(emitter);
        let mut system = engine.level.actors.take_extra::<ParticleSystem>(emitter);
        system.blend_seconds =
            if system.is_in_sight { (system.age - system.simulated_age) as f32 } else { 0.0 };
        system.is_in_sight = !display.hidden
            && display.draw_type == Display::PARTICLES
            && engine.level.is_zone_seen(emitter)
            && engine.level.is_ahead(location, system.bounding_radius.at_least(MIN_BOUNDING_RADIUS))
            && camera::is_shown(engine, emitter);
        let has_moved = system.last_transform.is_some_and(|(last_location, _)| last_location != location);
        if system.is_in_sight || has_moved {
            catch_up(&mut engine.level, emitter, &mut system, has_moved, room);
            system.last_transform = Some((location, rotation.to_array()));
        }
        system.particles.drain(..system.particles.len().saturating_sub(room));
        room -= system.particles.len();
        engine.level.actors.set_extra(emitter, system);
    }
}

/// Simulates a system up to its present age: first the existing particles move, and then new ones are born. `room` is
/// how many more particles the level may hold.
fn catch_up(level: &mut LevelState, emitter: Obj, system: &mut ParticleSystem, has_moved: bool, room: usize) {
    let mut seconds = (system.age - system.simulated_age) as f32;
    let longest = actions::longest_life(level, emitter);
    system.simulated_age = system.age;
    level.write(emitter, particle_fx::ELAPSED_TIME, system.age as f32);
    if system.last_transform.is_none() {
        level.write(emitter, particle_fx::LAST_EMIT_LOCATION, level.location(emitter));
    }
    // After a gap longer than any lifetime, only immortal particles are left, and a still, steady emitter looks the
    // same however long the gap was.
    if longest > 0.0 && seconds > longest {
        system.particles.retain(|particle| particle.lifetime == 0.0);
        if !has_moved && level.read(emitter, particle_fx::STEADY_STATE) {
            seconds = seconds.at_most(longest.at_least(MAX_STEP_SECONDS));
        }
    }
    let forces = motion::forces_on(level, emitter);
    for particle in &mut system.particles {
        particle.old_location = particle.location;
    }
    if let Some((last_location, last_rotation)) = system.last_transform
        && level.read(emitter, particle_fx::SYSTEM_RELATIVE)
    {
        if last_location.distance(forces.centre) > wandwork_world::TELEPORT_DISTANCE {
            system.blend_seconds = 0.0;
        }
        system.carry(
            (last_location, Rotator::from_array(last_rotation)),
            (forces.centre, level.rotation(emitter)),
        );
    }
    if seconds > 0.0 {
        let (flight, random) = (forces.over(seconds), &mut system.random);
        system.particles.retain_mut(|particle| flight.apply(level, particle, random));
        emission::emit(level, emitter, system, &forces, seconds, room);
    }
    let farthest = system.particles.iter().map(|particle| particle.location.distance_squared(forces.centre));
    system.bounding_radius = farthest.fold(0.0, f32::at_least).sqrt();
}

/// Script's `ParticleFX.NumParticles`.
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

/// Script's `ParticleFX.AddParticle`. What retail does is not known, so our choice is to add a particle at rest.
/// Returns false if the id is taken.
pub(crate) fn add_particle(level: &mut LevelState, emitter: Obj, id: i32, location: Vec3) -> bool {
    /// Our limit, which is low because each search for an id goes through all the particles.
    const MAX_ADDED: i32 = 16_384;
    if count_particles(level, emitter) >= MAX_ADDED || has_particle(level, emitter, id) {
        return false;
    }
    let birth_params = emission::birth_params_of(level, emitter);
    let Some(system) = level.actors.extra_mut::<ParticleSystem>(emitter) else { return false };
    let particle = Particle { location, old_location: location, id: Some(id), ..birth_params.draw(system) };
    system.particles.push(particle);
    true
}

/// Script's `ParticleFX.SetParticleParams`. Our choice is that the particle starts a new life with these values, and
/// goes on from them toward the final values that it was born with. Returns whether the particle exists.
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
