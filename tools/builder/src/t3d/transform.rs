//! Where a brush stands.

use glam::{DAffine3, DMat3, DVec3};
use wandwork_package::Rotator;

use super::Fault;
use super::literal::{Literal, excerpt};
use super::text::{ActorText, coordinate};

/// The elements of `ESheerAxis` after `SHEER_None`. In `SHEER_ZX`, X grows with Z.
const SHEER_AXES: [(&str, [usize; 2]); 6] = [
    ("SHEER_XY", [0, 1]),
    ("SHEER_XZ", [0, 2]),
    ("SHEER_YX", [1, 0]),
    ("SHEER_YZ", [1, 2]),
    ("SHEER_ZX", [2, 0]),
    ("SHEER_ZY", [2, 1]),
];

impl ActorText<'_> {
    /// Reads one element of a property, or gives `absent`.
    pub(super) fn read<T>(
        &self,
        (name, index): (&str, usize),
        absent: T,
        read: impl FnOnce(&Literal) -> Result<T, String>,
    ) -> Result<T, Fault> {
        let Some((line, literal)) = self.get(name, index) else { return Ok(absent) };
        read(literal).map_err(|why| Fault { line, cause: format!("{name}: {why}") })
    }

    pub(super) fn vector(&self, name: &str, index: usize) -> Result<DVec3, Fault> {
        self.read((name, index), DVec3::ZERO, |literal| vector(literal, 0.0))
    }

    pub(super) fn rotator(&self, name: &str, index: usize) -> Result<Rotator, Fault> {
        let angles =
            self.read((name, index), [0.0; 3], |literal| parts(literal, ["Pitch", "Yaw", "Roll"], 0.0))?;
        Ok(Rotator::from_array(angles.map(|angle| angle as i32)))
    }

    /// From its brush's space to the world, if it stood at `location` with `rotation`.
    pub(super) fn brush_to_world(&self, location: DVec3, rotation: Rotator) -> Result<DAffine3, Fault> {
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

/// A `Scale` struct: it scales, and then shears.
fn scale(literal: &Literal) -> Result<DMat3, String> {
    if literal.text().is_some() {
        return Err("expected (Scale=...)".into());
    }
    let factors = literal.member("Scale").map_or(Ok(DVec3::ONE), |factors| vector(factors, 1.0))?;
    let rate = coordinate(literal.member("SheerRate").map_or(Ok(0.0), Literal::number)?)?;
    let mut shear = DMat3::IDENTITY;
    let axis = literal.member("SheerAxis").and_then(Literal::text).unwrap_or("SHEER_None");
    match SHEER_AXES.iter().find(|(name, _)| name.eq_ignore_ascii_case(axis)) {
        Some(&(_, [from, to])) => shear.col_mut(from)[to] = slope(rate),
        None if axis.eq_ignore_ascii_case("SHEER_None") => {}
        None => return Err(format!("{} is not a SheerAxis", excerpt(axis))),
    }
    Ok(shear * DMat3::from_diagonal(factors))
}

/// The editor lets a dragged `SheerRate` rest at slopes of 0 and a half, for 0.1 of its range at each.
fn slope(rate: f64) -> f64 {
    let size = (rate.abs() - 0.05).max(0.0);
    size.min((size - 0.1).max(0.5)).copysign(rate)
}
