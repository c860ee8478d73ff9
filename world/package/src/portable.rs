//! Arithmetic that gives the same bits on every processor.
//!
//! Replays and built packages are compared bit for bit. But glam orders some sums and fuses some products differently on
//! ARM than on x86-64, and the standard library leaves some signs open. `clippy.toml` lists those functions, and these
//! take their place. They use only operations that IEEE 754 defines exactly, in the order that glam has on x86-64.

use std::cmp::Ordering;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3A, Vec4, Vec4Swizzles};

/// Comparisons of floats that do not depend on the processor.
pub trait Float: Copy {
    /// As `max`, which may return either of 0 and -0. This returns `least` then.
    fn at_least(self, least: Self) -> Self;
    /// As `min`, which may return either of 0 and -0. This returns `most` then.
    fn at_most(self, most: Self) -> Self;
    /// As `total_cmp`, but every NaN comes last. The sign of a NaN depends on the processor that made it.
    fn order(&self, other: &Self) -> Ordering;
}

macro_rules! impl_float {
    ($($float:ty),*) => {$(
        impl Float for $float {
            #[inline(always)]
            fn at_least(self, least: Self) -> Self {
                if self > least || least.is_nan() { self } else { least }
            }

            #[inline(always)]
            fn at_most(self, most: Self) -> Self {
                // For ARM, LLVM turns `if x < 0.0 { x } else { 0.0 }` into an instruction that keeps the sign of -0.
                if most == 0.0 && self == 0.0 {
                    return most;
                }
                if self < most || most.is_nan() { self } else { most }
            }

            #[inline]
            #[allow(clippy::disallowed_methods, reason = "no NaN reaches it")]
            fn order(&self, other: &Self) -> Ordering {
                match (self.is_nan(), other.is_nan()) {
                    (false, false) => self.total_cmp(other),
                    (is_nan, other_is_nan) => is_nan.cmp(&other_is_nan),
                }
            }
        }
    )*};
}
impl_float!(f32, f64);

/// The dot product of four terms, in every lane.
#[inline(always)]
pub fn dot(a: Vec4, b: Vec4) -> Vec4 {
    let products = a * b;
    let pairs = products + products.zwxy();
    pairs + pairs.yxwz()
}

/// Scales a quaternion to a length of 1.
#[inline(always)]
pub fn normalize(turn: Quat) -> Quat {
    let parts = Vec4::from(turn);
    Quat::from_vec4(parts / dot(parts, parts).x.sqrt())
}

/// Scales a quaternion to a length of 1. One whose length is zero or not finite becomes the identity.
pub fn normalize_or_identity(turn: Quat) -> Quat {
    let scale = dot(turn.into(), turn.into()).x.sqrt().recip();
    if scale.is_finite() && scale > 0.0 { turn * scale } else { Quat::IDENTITY }
}

/// Turns at a steady rate from one rotation to another, the short way round.
#[inline]
pub fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    let cosine = dot(from.into(), to.into()).x;
    let (to, cosine) = if cosine < 0.0 { (-to, -cosine) } else { (to, cosine) };
    if cosine > 1.0 - f32::EPSILON {
        return normalize(from * (1.0 - share) + to * share);
    }
    let weights = sines(arc_cosine(cosine) * Vec4::new(1.0 - share, share, 1.0, 0.0));
    Quat::from_vec4((Vec4::from(to) * weights.yyyy() + Vec4::from(from) * weights.xxxx()) / weights.zzzz())
}

/// The angle of a cosine from 0 to 1, by formula 4.4.46 of Abramowitz and Stegun.
#[inline]
fn arc_cosine(cosine: f32) -> f32 {
    #[allow(clippy::approx_constant, reason = "the last term is fitted, and is a little less than π/2")]
    const TERMS: [f32; 7] =
        [0.006_670_09, -0.017_088_126, 0.030_891_88, -0.050_174_303, 0.088_978_99, -0.214_598_8, 1.570_796_3];
    TERMS.iter().fold(-0.001_262_491_1, |sum, term| sum * cosine + term) * (1.0 - cosine).sqrt()
}

/// The sines of four angles, by a polynomial of degree 11 that is fitted between -π/2 and π/2.
#[inline]
fn sines(angles: Vec4) -> Vec4 {
    const TERMS: [f32; 5] = [2.752_556_2e-6, -0.000_198_408_74, 0.008_333_331, -0.166_666_67, 1.0];
    // A float of this size has no fraction, so adding it rounds to a whole number.
    const ROUNDER: f32 = 12_582_912.0;
    let angles = angles - TAU * (angles * TAU.recip() + ROUNDER - ROUNDER);
    let is_near = angles.abs().cmple(Vec4::splat(FRAC_PI_2));
    let angles = Vec4::select(is_near, angles, Vec4::splat(PI).copysign(angles) - angles);
    let squares = angles * angles;
    TERMS.iter().fold(Vec4::splat(-2.388_985_9e-8), |sum, &term| sum * squares + term) * angles
}

/// The cross product.
#[inline]
pub fn cross(a: Vec3A, b: Vec3A) -> Vec3A {
    a.to_vec3().cross(b.to_vec3()).into()
}

/// Turns a vector. It stands in for `turn * vector`, which clippy cannot forbid since that is an operator.
#[inline]
pub fn rotate(turn: Quat, vector: Vec3A) -> Vec3A {
    let (axis, w) = (Vec3A::from(turn.xyz()), turn.w);
    vector * (w * w - axis.dot(axis)) + axis * (vector.dot(axis) * 2.0) + cross(axis, vector) * (w * 2.0)
}

/// The transform that undoes `transform`.
#[inline]
pub fn inverse(transform: Affine3A) -> Affine3A {
    let matrix3 = Mat3A::from(Mat3::from(transform.matrix3).inverse());
    Affine3A { matrix3, translation: -(matrix3 * transform.translation) }
}

/// The factor by which a transform scales volumes. It is negative for one that mirrors.
#[inline]
pub fn determinant(transform: Affine3A) -> f32 {
    Mat3::from(transform.matrix3).determinant()
}

#[test]
fn zeros_and_nans_compare_in_one_way() {
    let [zero, minus_zero, nan] = std::hint::black_box([0.0, -0.0, f32::NAN]);
    for limit in [f32::at_least, f32::at_most] {
        let found = [limit(zero, minus_zero), limit(minus_zero, zero), limit(nan, 1.0), limit(1.0, nan)];
        assert_eq!(found.map(f32::to_bits), [minus_zero, zero, 1.0, 1.0].map(f32::to_bits));
    }
    assert_eq!([minus_zero.at_least(0.0), minus_zero.at_most(0.0)].map(f32::to_bits), [0; 2]);
    assert_eq!([2.0.at_least(3.0), 2.0.at_most(3.0)], [3.0, 2.0]);
    assert!((-nan).order(&f32::INFINITY).is_gt() && nan.order(&-nan).is_eq() && 1.0.order(&2.0).is_lt());
}

#[test]
fn the_results_are_glams_to_the_bit_on_x86_64_and_nearly_elsewhere() {
    let agree = |ours: &[f32], glams: &[f32]| {
        let is_exact = cfg!(all(target_arch = "x86_64", not(target_feature = "fma")));
        let is_same =
            |(a, b): (&f32, &f32)| if is_exact { a.to_bits() == b.to_bits() } else { (a - b).abs() < 1e-3 };
        assert!(ours.iter().zip(glams).all(is_same), "{ours:?} is not {glams:?}");
    };
    let mut numbers =
        (1..).map(|step: u32| (step.wrapping_mul(0x9e37_79b1).wrapping_pow(3) >> 8) as f32 / 8e6 - 1.0);
    let mut vector = || Vec4::from_array([(); 4].map(|()| numbers.next().unwrap()));
    for round in 0..20_000 {
        let [a, b, c] = [vector(), vector(), vector()];
        let near = a + b * [1.0, 0.01, 0.0001][round % 3];
        let [from, to] = [a, near].map(|parts| Quat::from_vec4(parts).normalize());
        let (to, point) = (if c.w < 0.0 { -to } else { to }, Vec3A::from_vec4(c));
        agree(&dot(a, b).to_array(), &a.dot_into_vec(b).to_array());
        agree(&normalize(Quat::from_vec4(a)).to_array(), &from.to_array());
        agree(&normalize_or_identity(Quat::from_vec4(a)).to_array(), &a.normalize_or(Vec4::W).to_array());
        for share in [0.0, c.x.abs(), 1.0, 5.0 * c.y] {
            agree(&slerp(from, to, share).to_array(), &from.slerp(to, share).to_array());
        }
        agree(&rotate(from, point).to_array(), &(from * point).to_array());
        let transform = Affine3A::from_scale_rotation_translation(b.xyz() + 2.0, from, point.into());
        agree(&inverse(transform).to_cols_array(), &transform.inverse().to_cols_array());
        agree(&[determinant(transform)], &[transform.matrix3.determinant()]);
    }
    assert_eq!(normalize_or_identity(Quat::from_vec4(Vec4::ZERO)), Quat::IDENTITY);
}
