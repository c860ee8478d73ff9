//! The transform from a brush's own space to the world.

use glam::{DAffine3, DMat3, DVec3};
use wandwork_package::Rotator;
use wandwork_world::Scale;

use super::LineError;
use super::literal::{Literal, excerpt};
use super::text::{ActorText, coordinate};

/// The elements of `ESheerAxis`.
const SHEER_AXES: [&str; 7] =
    ["SHEER_None", "SHEER_XY", "SHEER_XZ", "SHEER_YX", "SHEER_YZ", "SHEER_ZX", "SHEER_ZY"];

impl ActorText<'_> {
    /// Reads one element of a property, or gives `absent`.
    pub(super) fn read<T>(
        &self,
        (name, index): (&str, usize),
        absent: T,
        read: impl FnOnce(&Literal) -> Result<T, String>,
    ) -> Result<T, LineError> {
        let Some((line, literal)) = self.get(name, index) else { return Ok(absent) };
        read(literal).map_err(|why| LineError { line, cause: format!("{name}: {why}") })
    }

    pub(super) fn vector(&self, name: &str, index: usize) -> Result<DVec3, LineError> {
        self.read((name, index), DVec3::ZERO, |literal| vector(literal, 0.0))
    }

    pub(super) fn rotator(&self, name: &str, index: usize) -> Result<Rotator, LineError> {
        let angles =
            self.read((name, index), [0.0; 3], |literal| parts(literal, ["Pitch", "Yaw", "Roll"], 0.0))?;
        Ok(Rotator::from_array(angles.map(|angle| angle as i32)))
    }

    /// The transform from the actor's brush to the world, if the actor stood at `location` with `rotation`.
    pub(super) fn brush_to_world(&self, location: DVec3, rotation: Rotator) -> Result<DAffine3, LineError> {
        let [main, post] =
            ["MainScale", "PostScale"].map(|name| self.read((name, 0), DMat3::IDENTITY, scale));
        let linear = post? * rotation.exact_axes() * main?;
        Ok(DAffine3::from_mat3_translation(linear, location - linear * self.vector("PrePivot", 0)?))
    }
}

fn parts(literal: &Literal, names: [&str; 3], absent: f64) -> Result<[f64; 3], String> {
    let Literal::Members(members) = literal else { return Err(format!("expected ({}=...)", names[0])) };
    let mut parts = [absent; 3];
    for member in members {
        let part = names.iter().position(|name| member.is(name));
        parts[part.ok_or_else(|| format!("it has no member {}", excerpt(member.name)))?] =
            member.value.number()?;
    }
    Ok(parts)
}

fn vector(literal: &Literal, absent: f64) -> Result<DVec3, String> {
    let [x, y, z] = parts(literal, ["X", "Y", "Z"], absent)?.map(coordinate);
    Ok(DVec3::new(x?, y?, z?))
}

fn scale(literal: &Literal) -> Result<DMat3, String> {
    if literal.text().is_some() {
        return Err("expected (Scale=...)".into());
    }
    let factors = literal.member("Scale").map_or(Ok(DVec3::ONE), |factors| vector(factors, 1.0))?;
    let rate = coordinate(literal.member("SheerRate").map_or(Ok(0.0), Literal::number)?)?;
    let axis = literal.member("SheerAxis").and_then(Literal::text).unwrap_or("SHEER_None");
    let sheer_axis = (SHEER_AXES.iter().position(|name| name.eq_ignore_ascii_case(axis)))
        .ok_or_else(|| format!("{} is not a SheerAxis", excerpt(axis)))?;
    Ok(Scale { scale: factors.as_vec3(), sheer_rate: rate as f32, sheer_axis: sheer_axis as u8 }
        .exact_matrix())
}
