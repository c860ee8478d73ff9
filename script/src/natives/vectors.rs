//! The natives for vectors and rotators.

use glam::{DMat3, Mat3, Vec3};
use wandwork_package::Rotator;

use crate::run::float_to_int;
use crate::{Host, Native, Obj, Out, native};

#[rustfmt::skip]
pub(super) const fn natives<H: Host>() -> &'static [Native<H>] {
    const { &[
        native!("Object", "Subtract_PreVector", |a: Vec3| -a),
        native!("Object", "Multiply_VectorVector", |a: Vec3, b: Vec3| a * b),
        native!("Object", "MultiplyEqual_VectorVector", |a: Out<Vec3>, b: Vec3| a.set(a.get() * b)),
        native!("Object", "EqualEqual_VectorVector", |a: Vec3, b: Vec3| a == b),
        native!("Object", "NotEqual_VectorVector", |a: Vec3, b: Vec3| a != b),
        native!("Object", "LessLess_VectorRotator", |a: Vec3, b: Rotator| turn(b.exact_axes().transpose(), a)),
        native!("Object", "GreaterGreater_VectorRotator", |a: Vec3, b: Rotator| turn(b.exact_axes(), a)),
        native!("Object", "MirrorVectorByNormal", mirror),
        native!("Object", "Invert", invert),
        native!("Object", "VRand", random_direction),

        native!("Object", "EqualEqual_RotatorRotator", |a: Rotator, b: Rotator| a == b),
        native!("Object", "NotEqual_RotatorRotator", |a: Rotator, b: Rotator| a != b),
        native!("Object", "Add_RotatorRotator", |a: Rotator, b: Rotator| a + b),
        native!("Object", "Subtract_RotatorRotator", |a: Rotator, b: Rotator| a - b),
        native!("Object", "AddEqual_RotatorRotator", |a: Out<Rotator>, b: Rotator| a.set(a.get() + b)),
        native!("Object", "SubtractEqual_RotatorRotator", |a: Out<Rotator>, b: Rotator| a.set(a.get() - b)),
        native!("Object", "Multiply_RotatorFloat", scale),
        native!("Object", "Multiply_FloatRotator", |a: f32, b: Rotator| scale(b, a)),
        native!("Object", "Divide_RotatorFloat", shrink),
        native!("Object", "MultiplyEqual_RotatorFloat", |a: Out<Rotator>, b: f32| a.set(scale(a.get(), b))),
        native!("Object", "DivideEqual_RotatorFloat", |a: Out<Rotator>, b: f32| a.set(shrink(a.get(), b))),
        native!("Object", "GetAxes", |a: Rotator, x: Out<Vec3>, y: Out<Vec3>, z: Out<Vec3>| store_axes(a.axes(), [x, y, z])),
        native!("Object", "GetUnAxes", un_axes),
        native!("Object", "OrthoRotation", |x: Vec3, y: Vec3, z: Vec3| Rotator::from_axes(Mat3::from_cols(x, y, z))),
        native!("Object", "Normalize", Rotator::normalized),
        native!("Object", "RotRand", random_rotator),
    ] }
}

#[inline(always)]
pub(crate) fn dot(a: Vec3, b: Vec3) -> f32 {
    a.as_dvec3().dot(b.as_dvec3()) as f32
}

#[inline(always)]
pub(crate) fn cross(a: Vec3, b: Vec3) -> Vec3 {
    a.as_dvec3().cross(b.as_dvec3()).as_vec3()
}

#[inline(always)]
pub(crate) fn size(a: Vec3) -> f32 {
    a.as_dvec3().length_squared().sqrt() as f32
}

/// Script's `Normal`. A zero vector must give zero, since HP1 normalises a zero acceleration and compares the
/// result with zero.
#[inline(always)]
pub(crate) fn normal(a: Vec3) -> Vec3 {
    let squared = a.as_dvec3().length_squared();
    if squared < 1e-8 { Vec3::ZERO } else { (a.as_dvec3() / squared.sqrt()).as_vec3() }
}

fn turn(axes: DMat3, vector: Vec3) -> Vec3 {
    (axes * vector.as_dvec3()).as_vec3()
}

fn mirror(vector: Vec3, surface: Vec3) -> Vec3 {
    let surface = normal(surface);
    vector - surface * (2.0 * dot(vector, surface))
}

fn store_axes(axes: Mat3, outs: [Out<Vec3>; 3]) {
    for (index, out) in outs.into_iter().enumerate() {
        out.set(axes.col(index));
    }
}

fn un_axes(rotator: Rotator, x: Out<Vec3>, y: Out<Vec3>, z: Out<Vec3>) {
    store_axes(rotator.axes().transpose(), [x, y, z]);
}

fn invert(x: Out<Vec3>, y: Out<Vec3>, z: Out<Vec3>) {
    store_axes(Mat3::from_cols(x.get(), y.get(), z.get()).as_dmat3().inverse().as_mat3(), [x, y, z]);
}

fn scale(rotator: Rotator, by: f32) -> Rotator {
    rotator.map(|angle| float_to_int((f64::from(angle) * f64::from(by)).trunc() as f32))
}

fn shrink(rotator: Rotator, by: f32) -> Rotator {
    rotator.map(|angle| float_to_int((f64::from(angle) / f64::from(by)).trunc() as f32))
}

fn random_direction<H: Host>(host: &mut H, _: Obj) -> Vec3 {
    let random = &mut host.vm_mut().random;
    loop {
        let inside = Vec3::from_array(std::array::from_fn(|_| 2.0 * random.fraction() - 1.0));
        if (1e-4..=1.0).contains(&inside.length_squared()) {
            return normal(inside);
        }
    }
}

fn random_rotator<H: Host>(host: &mut H, _: Obj, with_roll: bool) -> Rotator {
    let mut angle = || host.vm_mut().random.int() * 2;
    let (yaw, pitch) = (angle(), angle());
    Rotator::new(pitch, yaw, if with_roll { angle() } else { 0 })
}
