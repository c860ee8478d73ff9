//! Spending a step's velocity against the world: sliding along it, and stepping up and down.

use glam::Vec3;
use smallvec::SmallVec;

use super::{Contact, Step};
use crate::math::{flat, is_negligible, unit};

/// A step meets at most this many surfaces.
const MOST_CONTACTS: usize = 4;
/// A slide leaves its surface by this share of its length, so that rounding cannot catch it there.
const PARTING: f32 = 0.002;
/// How far below its feet ground is looked for.
const GROUND_REACH: f32 = 0.25;

/// The part of a vector that lies in a plane.
pub(super) fn along(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * vector.dot(normal)
}

/// The nearest velocity that goes into none of the surfaces: it lies along one, or along the crease of two.
fn deflected(velocity: Vec3, normals: &[Vec3]) -> Vec3 {
    let faces = normals.iter().map(|&normal| along(velocity, normal));
    let creases = normals.iter().enumerate().flat_map(|(index, first)| {
        let crease = move |second: &Vec3| unit(first.cross(*second));
        normals[..index].iter().map(crease).map(|crease| crease * velocity.dot(crease))
    });
    let is_free = |delta: &Vec3| normals.iter().all(|normal| delta.dot(*normal) >= -1e-4 * delta.length());
    let free = std::iter::once(velocity).chain(faces).chain(creases).filter(is_free);
    free.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}

impl Step<'_> {
    /// Goes as far as it can, and returns what stopped it.
    fn advance(&mut self, delta: Vec3) -> Option<Contact> {
        if is_negligible(delta) {
            return None;
        }
        let contact = self.world.sweep(self.state.position, delta);
        self.state.position += delta * contact.map_or(1.0, |contact| contact.time);
        self.outcome.moves.push(delta);
        contact
    }

    /// Returns whether anything too steep to walk on was in the way.
    pub(super) fn slide(&mut self) -> bool {
        let (wanted, mut seconds) = (self.state.velocity, self.seconds());
        let (mut met, mut has_met_wall) = (SmallVec::<[Vec3; MOST_CONTACTS]>::new(), false);
        while met.len() < MOST_CONTACTS {
            let delta = self.state.velocity * seconds;
            let parting = met.iter().sum::<Vec3>() * (PARTING * delta.length());
            let Some(contact) = self.advance(delta + parting) else { break };
            seconds *= 1.0 - contact.time;
            has_met_wall |= !contact.is_walkable();
            // A steep slope is a wall to a walker, who could otherwise run up it.
            let is_barrier = self.state.is_walking && !contact.is_walkable() && contact.normal.z > 0.0;
            met.push(if is_barrier { unit(flat(contact.normal)) } else { contact.normal });
            self.state.velocity = deflected(wanted, &met);
        }
        has_met_wall
    }

    /// Tries a blocked move again from a step higher, and keeps that if it gets further onto a floor.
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
        let progress = |step: &Self| flat(step.state.position - start).length();
        if let Some(floor) = floor.filter(|_| progress(&raised) > progress(self) + 0.01) {
            // A swimmer goes on rising over a step.
            if raised.state.is_walking || raised.state.velocity.dot(floor.normal) < 0.0 {
                raised.state.velocity = along(raised.state.velocity, floor.normal);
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
            let level = flat(self.state.velocity);
            let onward = level.with_z(-level.dot(floor.normal) / floor.normal.z);
            self.state.velocity = unit(onward) * self.state.velocity.length();
        }
    }

    pub(super) fn underfoot(&self) -> Option<Contact> {
        self.world.sweep(self.state.position, Vec3::NEG_Z * GROUND_REACH)
    }
}
