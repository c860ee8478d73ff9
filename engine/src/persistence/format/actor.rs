//! The stored state of one actor that is in none of its script variables.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use wandwork_script::Random;

use crate::components::{Decal, Particle, ParticleSystem, RootMotion};
use crate::systems::poses::ObservedPose;

/// What one actor has that script cannot see. An actor with none of it has no entry.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Extras {
    pub(crate) actor: i32,
    /// The decal, if it is attached.
    pub(crate) mark: Option<StoredDecal>,
    pub(crate) root_motion: Option<StoredRootMotion>,
    /// The particles. Only a snapshot has them.
    pub(crate) swarm: Option<StoredParticleSystem>,
    /// The pose, if the game has asked about it. Only a snapshot has it.
    pub(crate) pose: Option<StoredPose>,
    /// Seconds of level time that a scheduler owes the actor. Only a snapshot has them.
    pub(crate) postponed: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredDecal {
    location: Vec3,
    normal: Vec3,
    direction: Vec3,
    size: f32,
}

convert_fields!(Decal, StoredDecal { location, normal, direction, size });

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRootMotion {
    frame: f32,
    owed: Vec3,
}

convert_fields!(RootMotion, StoredRootMotion { frame, blocked as owed });

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredPose {
    joints: Vec<(Quat, Vec3)>,
    is_current: bool,
}

convert_fields!(ObservedPose, StoredPose { joints, is_current });

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredParticleSystem {
    motes: Vec<StoredParticle>,
    random: Random,
    serial: u32,
    age: f64,
    elapsed: f64,
    barren: f32,
    last: Option<(Vec3, [i32; 3])>,
    reach: f32,
    is_in_sight: bool,
}

impl From<&ParticleSystem> for StoredParticleSystem {
    fn from(system: &ParticleSystem) -> Self {
        let ParticleSystem {
            ref particles,
            random,
            serial,
            age,
            simulated_age,
            since_last_birth,
            last_transform,
            bounding_radius,
            is_in_sight,
            // Only drawing between two ticks uses this.
            blend_seconds: _,
        } = *system;
        Self {
            motes: particles.iter().map(StoredParticle::from).collect(),
            random,
            serial,
            age,
            elapsed: simulated_age,
            barren: since_last_birth,
            last: last_transform,
            reach: bounding_radius,
            is_in_sight,
        }
    }
}

impl From<StoredParticleSystem> for ParticleSystem {
    fn from(stored: StoredParticleSystem) -> Self {
        let StoredParticleSystem { motes, random, serial, age, elapsed, barren, last, reach, is_in_sight } =
            stored;
        Self {
            particles: motes.into_iter().map(Particle::from).collect(),
            random,
            serial,
            age,
            simulated_age: elapsed,
            since_last_birth: barren,
            last_transform: last,
            bounding_radius: reach,
            is_in_sight,
            blend_seconds: 0.0,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredParticle {
    location: Vec3,
    velocity: Vec3,
    age: f32,
    lifetime: f32,
    drip_time: f32,
    chaos_timer: f32,
    spin_rate: f32,
    size: Vec2,
    end_scale: f32,
    alpha: [f32; 2],
    colour: [[u8; 3]; 2],
    serial: u32,
    id: Option<i32>,
}

impl From<&Particle> for StoredParticle {
    fn from(particle: &Particle) -> Self {
        let Particle {
            location,
            velocity,
            // Only drawing between two ticks uses this.
            old_location: _,
            age,
            lifetime,
            drip_time,
            chaos_timer,
            spin_rate,
            size,
            end_scale,
            alpha,
            colour,
            serial,
            id,
        } = *particle;
        Self {
            location,
            velocity,
            age,
            lifetime,
            drip_time,
            chaos_timer,
            spin_rate,
            size,
            end_scale,
            alpha,
            colour,
            serial,
            id,
        }
    }
}

impl From<StoredParticle> for Particle {
    fn from(stored: StoredParticle) -> Self {
        let StoredParticle {
            location,
            velocity,
            age,
            lifetime,
            drip_time,
            chaos_timer,
            spin_rate,
            size,
            end_scale,
            alpha,
            colour,
            serial,
            id,
        } = stored;
        Self {
            location,
            velocity,
            old_location: Vec3::ZERO,
            age,
            lifetime,
            drip_time,
            chaos_timer,
            spin_rate,
            size,
            end_scale,
            alpha,
            colour,
            serial,
            id,
        }
    }
}
