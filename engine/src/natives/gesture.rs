//! HP1's `Gesture`, which scores a shape drawn with the mouse. Only X and Y count.
//!
//! The formula and its numbers are those of retail's `CompareGesture`.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wandwork_package::portable::Float;
use wandwork_script::{Array, Native, Obj, native};

use crate::engine::Engine;
use crate::level::MAX_GESTURE_POINTS;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Gesture", "CompareGesture", compare_gesture).costing(1000),
    native!("Gesture", "CompareGesturePoint", |engine: &mut Engine, this: Obj, point: Vec3| distance(&engine.level.gesture_points(this), point)).costing(20_000),
];

/// The template has this many samples for each segment of the gesture's `Points`.
const SAMPLES_IN_A_SEGMENT: usize = 8;
/// A drawing with fewer points than this gets `PENALTY_FOR_FEW`.
const MIN_POINTS: usize = 10;
const PENALTY_FOR_FEW: f64 = 500.0;
/// What a sample of the template earns if a drawn point is within the accuracy of it.
const CREDIT_FOR_SAMPLE: f64 = 2.0;
/// A missed sample's penalty starts at 1, and grows by 1 for each distance of this many times the accuracy.
const MISS_SCALE: f64 = 5.0;
/// The greatest penalty for one missed sample of the template.
const MAX_MISS_PENALTY: f64 = 2.0;
/// The greatest penalty for one drawn point that is off the template.
const MAX_STRAY_PENALTY: f64 = 3.0;
/// What comparing a sample with a drawn point counts toward the runaway limit.
const WORK_PER_PAIR: usize = 4;
/// Scripts mark unused entries with this Z.
const UNUSED: f32 = -1.0;

fn template(shape: &[Vec3]) -> Vec<DVec2> {
    let between = |ends: &[Vec3], index| ends[0].lerp(ends[1], index as f32 / SAMPLES_IN_A_SEGMENT as f32);
    let samples =
        shape.windows(2).flat_map(|ends| (0..SAMPLES_IN_A_SEGMENT).map(move |index| between(ends, index)));
    samples.chain(shape.last().copied()).map(flat).collect()
}

fn flat(point: Vec3) -> DVec2 {
    point.xy().as_dvec2()
}

/// The distance from a point to the nearest of the others, capped at 1.
fn nearest(point: DVec2, others: &[DVec2]) -> f64 {
    others.iter().map(|other| other.distance_squared(point)).fold(1.0, f64::at_most).sqrt()
}

/// The distance from a point to the nearest sample of a shape, capped at 1.
fn distance(shape: &[Vec3], point: Vec3) -> f32 {
    nearest(flat(point), &template(shape)) as f32
}

/// Scores a drawing from 0 to 1. Missed samples of the shape and stray drawn points both cost, and cost more the
/// further off they are.
fn score(shape: &[Vec3], drawn: impl Iterator<Item = Vec3>, accuracy: f32) -> f32 {
    let drawn: Vec<DVec2> =
        drawn.take(MAX_GESTURE_POINTS).filter(|point| point.z != UNUSED).map(flat).collect();
    let (template, accuracy) = (template(shape), f64::from(accuracy));
    let weight =
        |ratio: f64, max_weight: f64| if accuracy == 0.0 { 0.0 } else { ratio.trunc().at_most(max_weight) };
    let mut penalty = if drawn.len() < MIN_POINTS { PENALTY_FOR_FEW } else { 0.0 };
    let mut credit = 0.0;
    for &sample in &template {
        match nearest(sample, &drawn) {
            near if near <= accuracy => credit += CREDIT_FOR_SAMPLE,
            far => penalty += weight(1.0 + far / (MISS_SCALE * accuracy), MAX_MISS_PENALTY),
        }
    }
    let strays = drawn.iter().map(|&point| nearest(point, &template)).filter(|&off| off > accuracy);
    penalty += strays.map(|off| weight(off / accuracy, MAX_STRAY_PENALTY)).sum::<f64>();
    if penalty + credit > 0.0 { (1.0 - penalty / (penalty + credit)).clamp(0.0, 1.0) as f32 } else { 0.0 }
}

fn compare_gesture(engine: &mut Engine, this: Obj, drawn: Array, accuracy: f32) -> f32 {
    let shape = engine.level.gesture_points(this);
    let points = engine.level.vm.elements::<Vec3>(drawn).len().min(MAX_GESTURE_POINTS);
    engine.level.vm.charge(WORK_PER_PAIR * SAMPLES_IN_A_SEGMENT * shape.len() * (points + 1));
    score(&shape, engine.level.vm.elements(drawn), accuracy)
}
