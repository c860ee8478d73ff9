//! How the arena model moves by its velocity: sliding along surfaces, and stepping up and down. All of it is our
//! choice.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_package::portable::Float;

use super::{Contact, Step};
use crate::math::{horizontal, is_nearly_zero, safe_normal};

/// A step meets at most this many surfaces.
const MAX_CONTACTS: usize = 4;
/// A slide leaves its surface by this share of its length, so that rounding cannot catch it there.
const SEPARATION: f32 = 0.002;
/// Another try from a step higher is kept if it gets this many units further.
const MIN_STEP_GAIN: f32 = 0.01;
/// A velocity may point into a surface by this share of its length, as rounding can make it do.
const ENTRY_TOLERANCE: f32 = 1e-4;
/// Ground is looked for this many units below the feet.
const GROUND_PROBE_DEPTH: f32 = 0.25;

/// The part of a vector that lies in a plane.
pub(super) fn project_on_plane(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * vector.dot(normal)
}

/// The nearest velocity that goes into none of the surfaces: it lies along one, or along the crease of two.
fn clip_velocity(velocity: Vec3, normals: &[Vec3]) -> Vec3 {
    let along_planes = normals.iter().map(|&normal| project_on_plane(velocity, normal));
    let creases = normals.iter().enumerate().flat_map(|(index, first)| {
        let crease = move |second: &Vec3| safe_normal(first.cross(*second));
        normals[..index].iter().map(crease).map(|crease| crease * velocity.dot(crease))
    });
    let is_free =
        |delta: &Vec3| normals.iter().all(|normal| delta.dot(*normal) >= -ENTRY_TOLERANCE * delta.length());
    let free = std::iter::once(velocity).chain(along_planes).chain(creases).filter(is_free);
    free.max_by(|a, b| a.length_squared().order(&b.length_squared())).unwrap_or_default()
}

impl Step<'_> {
    /// Moves by as much of `delta` as is free, and returns what blocked the move.
    fn advance(&mut self, delta: Vec3) -> Option<Contact> {
        if is_nearly_zero(delta) {
            return None;
        }
        let contact = self.world.sweep(self.state.position, delta);
        self.state.position += delta * contact.map_or(1.0, |contact| contact.time);
        self.outcome.moves.push(delta);
        contact
    }

    /// Moves for the whole step, sliding along what is hit. Returns whether it hit anything too steep to walk on.
    pub(super) fn slide(&mut self) -> bool {
        let (wanted, mut seconds) = (self.state.velocity, self.seconds());
        let mut normals = SmallVec::<[Vec3; MAX_CONTACTS]>::new();
        let mut hit_wall = false;
        while normals.len() < MAX_CONTACTS {
            let delta = self.state.velocity * seconds;
            let separation = normals.iter().sum::<Vec3>() * (SEPARATION * delta.length());
            let Some(contact) = self.advance(delta + separation) else { break };
            seconds *= 1.0 - contact.time;
            hit_wall |= !contact.is_walkable();
            // A steep slope is a wall to a walker, who could otherwise run up it.
            let is_barrier = self.state.is_walking && !contact.is_walkable() && contact.normal.z > 0.0;
            normals.push(if is_barrier { safe_normal(horizontal(contact.normal)) } else { contact.normal });
            self.state.velocity = clip_velocity(wanted, &normals);
        }
        hit_wall
    }

    /// Slides. If a wall is in the way, tries again from a step higher, and keeps that try if it gets further onto a
    /// floor.
    pub(super) fn slide_or_step(&mut self) {
        let mut raised = self.clone();
        let start = self.state.position;
        if !self.slide() {
            return;
        }
        raised.advance(Vec3::Z * self.body.step_height);
        let rise = raised.state.position.z - start.z;
        raised.slide();
        // A short move may only close the gap before the step, and come down on the same floor.
        let floor =
            raised.advance(Vec3::NEG_Z * rise).or_else(|| raised.underfoot()).filter(Contact::is_walkable);
        let progress = |step: &Self| horizontal(step.state.position - start).length();
        if let Some(floor) = floor.filter(|_| progress(&raised) > progress(self) + MIN_STEP_GAIN) {
            // A swimmer goes on rising over a step.
            if raised.state.is_walking || raised.state.velocity.dot(floor.normal) < 0.0 {
                raised.state.velocity = project_on_plane(raised.state.velocity, floor.normal);
            }
            *self = raised;
        }
    }

    /// Follows a floor that drops away by no more than a step, so that a run down stairs is no fall.
    pub(super) fn keep_to_ground(&mut self) {
        let down = Vec3::NEG_Z * self.body.step_height;
        if let Some(floor) = self.world.sweep(self.state.position, down).filter(Contact::is_walkable) {
            if floor.time > 0.0 {
                self.advance(down);
            }
            let level = horizontal(self.state.velocity);
            let onward = level.with_z(-level.dot(floor.normal) / floor.normal.z);
            self.state.velocity = safe_normal(onward) * self.state.velocity.length();
        }
    }

    /// The surface just under the feet, however steep it is.
    pub(super) fn underfoot(&self) -> Option<Contact> {
        self.world.sweep(self.state.position, Vec3::NEG_Z * GROUND_PROBE_DEPTH)
    }
}
