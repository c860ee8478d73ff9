//! HP1's `InterpolationManager`, which flies its owner along Bézier segments at the speed that the points ask for.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::interpolating::{self, MOST_SEGMENTS};
use crate::actions;
use crate::components::{Acceleration, Kind, Owner, Velocity};
use crate::engine::Engine;
use crate::level::variables::{actor, path_manager, path_point};
use crate::level::{LevelState, events};
use crate::math::{capped, is_negligible};

/// Retail corrects a step that covers a distance more than this share off speed × time, and never moves further.
const SPEED_TOLERANCE: f32 = 0.05;
/// Enough to find a corrected step to the precision of a float.
const BISECTIONS: usize = 24;

/// A cubic Bézier curve, by its four control points.
#[derive(Clone, Copy)]
struct Curve([Vec3; 4]);

impl Curve {
    fn at(self, alpha: f32) -> Vec3 {
        let [a, b, c, d] = self.0;
        let [ab, bc, cd] = [a.lerp(b, alpha), b.lerp(c, alpha), c.lerp(d, alpha)];
        ab.lerp(bc, alpha).lerp(bc.lerp(cd, alpha), alpha)
    }

    /// The length of its control polygon, which the curve's own never exceeds.
    fn longest_length(self) -> f32 {
        self.0.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// Goes `distance` from `start` toward `end`, which is 0 or 1, and returns the alpha there. `path_dist` is the
    /// curve's length as the map gives it, or 0. `None` if the end is nearer.
    fn advance(self, start: f32, end: f32, distance: f32, path_dist: f32) -> Option<f32> {
        let (origin, gap) = (self.at(start), (end - start).abs());
        let alpha = |change: f32| if change < gap { start + change.copysign(end - start) } else { end };
        let covered = |change: f32| self.at(alpha(change)).distance(origin);
        let mut far = distance / if path_dist > 0.0 { path_dist } else { self.longest_length() };
        if far < gap && (covered(far) - distance).abs() <= SPEED_TOLERANCE * distance {
            return Some(alpha(far));
        }
        far = far.max(f32::EPSILON).min(gap);
        while covered(far) < distance {
            if far >= gap {
                return None;
            }
            far = (2.0 * far).min(gap);
        }
        let mut near = 0.0_f32;
        for _ in 0..BISECTIONS {
            let middle = near.midpoint(far);
            if covered(middle) < distance { near = middle } else { far = middle }
        }
        Some(alpha(far))
    }
}

/// A manager's owner, as it was when the tick began.
#[derive(Clone, Copy)]
struct Flight {
    traveller: Obj,
    start: Vec3,
    velocity: Vec3,
    /// The tick's seconds.
    delta_time: f32,
}

/// Where one step along a segment leads.
struct Step {
    alpha: f32,
    goal: Vec3,
    /// The share of the step's time that is left at the segment's end, if that is reached.
    unused: Option<f32>,
}

/// A manager moves its owner, whatever its own physics is. Runs script.
pub(crate) fn tick_interpolation_manager(engine: &mut Engine, manager: Obj, delta_time: f32) {
    if !engine.level.is(manager, Kind::PATH_MANAGER) {
        return;
    }
    let Owner(traveller) = engine.level.get(manager);
    if !engine.level.is_alive(traveller) {
        actions::destroy(engine, manager);
        return;
    }
    let flight = Flight {
        traveller,
        start: engine.level.location(traveller),
        velocity: engine.level.velocity(traveller),
        delta_time,
    };
    let mut left = delta_time;
    for _ in 0..MOST_SEGMENTS {
        if left <= 0.0
            || !engine.level.is_alive(manager)
            || !engine.level.is_alive(traveller)
            || !engine.level.read(traveller, actor::IS_INTERPOLATING)
        {
            break;
        }
        left = advance_manager(engine, manager, flight, left).unwrap_or(0.0);
    }
}

/// Gives the traveller the velocity and acceleration of its flight so far, of which `left` seconds remain.
fn measure_flight(level: &mut LevelState, flight: Flight, left: f32) {
    /// A shorter part of a tick gives no speed that could be trusted.
    const LEAST_SHARE: f32 = 0.01;
    let flown = flight.delta_time - left;
    if flown > LEAST_SHARE * flight.delta_time {
        let velocity = (level.location(flight.traveller) - flight.start) / flown;
        level.set(flight.traveller, Velocity(velocity));
        level.set(flight.traveller, Acceleration((velocity - flight.velocity) / flight.delta_time));
    }
}

/// Returns the time left, if the path goes on in this tick.
fn advance_manager(engine: &mut Engine, manager: Obj, flight: Flight, seconds: f32) -> Option<f32> {
    let (traveller, own_speed) = (flight.traveller, flight.velocity.length());
    let Some(dest) = interpolating::path_point(&engine.level, engine.level.read(manager, path_manager::DEST))
    else {
        engine.call_event(manager, events::FINISHED_INTERPOLATION, (Obj::NONE,));
        return None;
    };
    let pause = engine.level.read(manager, path_manager::REMAINING_PAUSE);
    if pause > 0.0 {
        engine.level.write(manager, path_manager::REMAINING_PAUSE, (pause - seconds).max(0.0));
        measure_flight(&mut engine.level, flight, 0.0);
        return Some(seconds - pause);
    }
    let rate = engine.level.read(manager, path_manager::PHYS_RATE);
    let before = engine.level.read(manager, path_manager::PHYS_ALPHA).clamp(0.0, 1.0);
    if rate == 0.0 || !(rate * before).is_finite() {
        return None;
    }
    let distance = rate.abs() * asked_speed(&engine.level, traveller, dest, before, own_speed) * seconds;
    let (prev, from) = (
        interpolating::path_point(&engine.level, engine.level.read(dest, path_point::PREV)),
        engine.level.location(traveller),
    );
    let Step { alpha, goal, unused } = match prev {
        Some(prev) if distance > 0.0 => {
            step_on_curve(&engine.level, from, [prev, dest], before, distance, rate > 0.0)
        }
        Some(prev) => step_by_time(curve_between(&engine.level, prev, dest), before, rate * seconds),
        None => step_straight(from, engine.level.location(dest), before, distance, rate > 0.0),
    };
    engine.level.write(manager, path_manager::PHYS_ALPHA, alpha);
    engine.call_event(manager, events::UPDATE_CAMERA, (alpha,));

    let most = (1.0 + SPEED_TOLERANCE) * distance;
    let (from, facing) = (engine.level.location(traveller), engine.level.rotation(traveller));
    let delta = if distance > 0.0 { capped(goal - from, most) } else { goal - from };
    let rotation = match engine.level.read(dest, path_point::FACES_MOVE) {
        true if is_negligible(delta) => facing,
        true => Rotator::facing(delta),
        false => interpolating::blend_facing(&engine.level, prev.unwrap_or(traveller), dest, alpha),
    };
    actions::move_actor(engine, traveller, delta, Some(rotation));
    // An owner that is catching up has spent the time of its own move, which is longer than the curve's.
    let spare = if distance > 0.0 { (1.0 - delta.length() / most).max(0.0) } else { 1.0 };
    let left = unused.map(|unused| unused.min(spare) * seconds);
    // Before the point is told, so that script has the last word on a path that ends.
    measure_flight(&mut engine.level, flight, left.unwrap_or(0.0));
    left.filter(|_| end_segment(engine, manager, dest, rate > 0.0))
}

/// The owner's `IPSpeed`, or else a blend from `dest`'s `DesiredSpeed` to that of the point after it.
fn asked_speed(level: &LevelState, traveller: Obj, dest: Obj, alpha: f32, own_speed: f32) -> f32 {
    let desired = |point| Some(level.read(point, path_point::DESIRED_SPEED)).filter(|&speed| speed > 0.0);
    let next = interpolating::path_point(level, level.read(dest, path_point::NEXT)).and_then(desired);
    match (level.read(traveller, actor::PATH_SPEED), desired(dest)) {
        (fixed, _) if fixed > 0.0 => fixed,
        (_, Some(first)) => first + (next.unwrap_or(first) - first) * alpha,
        (_, None) => own_speed,
    }
}

fn curve_between(level: &LevelState, prev: Obj, dest: Obj) -> Curve {
    let (leaves, arrives) = (level.location(prev), level.location(dest));
    Curve([
        leaves,
        leaves + level.read(prev, path_point::START_CONTROL),
        arrives + level.read(dest, path_point::END_CONTROL),
        arrives,
    ])
}

fn step_on_curve(
    level: &LevelState,
    from: Vec3,
    [prev, dest]: [Obj; 2],
    before: f32,
    distance: f32,
    is_forward: bool,
) -> Step {
    let (curve, end) = (curve_between(level, prev, dest), if is_forward { 1.0 } else { 0.0 });
    // The curve's point slows down for an owner that is off the curve, so that it can catch up.
    let lag = curve.at(before).distance(from);
    let distance = if lag > distance { distance * distance / lag } else { distance };
    match curve.advance(before, end, distance, level.read(dest, path_point::PATH_DIST)) {
        Some(alpha) => Step { alpha, goal: curve.at(alpha), unused: (alpha == end).then_some(0.0) },
        None => {
            let unused = 1.0 - curve.at(end).distance(curve.at(before)) / distance;
            Step { alpha: end, goal: curve.at(end), unused: Some(unused) }
        }
    }
}

/// Tells the point, whose script picks the next one or a pause. Returns whether it did either.
fn end_segment(engine: &mut Engine, manager: Obj, point: Obj, is_forward: bool) -> bool {
    let (start, end) = if is_forward { (0.0, 1.0) } else { (1.0, 0.0) };
    engine.level.write(manager, path_manager::PHYS_ALPHA, start);
    engine.call_event(point, events::INTERPOLATE_END, (manager, is_forward));
    let has_moved_on = engine.level.read(manager, path_manager::DEST) != point;
    let pauses = engine.level.read(manager, path_manager::REMAINING_PAUSE) > 0.0;
    if pauses && !has_moved_on {
        // The manager waits at the segment's end, and so arrives again when the pause is over.
        engine.level.write(manager, path_manager::PHYS_ALPHA, end);
    }
    has_moved_on || pauses
}

/// Where nothing gives a speed, `PhysRate` counts segments a second.
fn step_by_time(curve: Curve, before: f32, change: f32) -> Step {
    let alpha = (before + change).clamp(0.0, 1.0);
    let has_arrived = alpha == if change > 0.0 { 1.0 } else { 0.0 };
    Step { alpha, goal: curve.at(alpha), unused: has_arrived.then(|| 1.0 - (alpha - before) / change) }
}

/// With no `Prev` there is no curve, and the owner flies from where it is. Backward, there is nowhere to go.
fn step_straight(from: Vec3, to: Vec3, before: f32, distance: f32, is_forward: bool) -> Step {
    let remaining = from.distance(to);
    if !is_forward {
        Step { alpha: 0.0, goal: from, unused: Some(1.0) }
    } else if distance > 0.0 && distance < remaining {
        let share = distance / remaining;
        Step { alpha: before + (1.0 - before) * share, goal: from.lerp(to, share), unused: None }
    } else {
        Step {
            alpha: 1.0,
            goal: to,
            unused: Some(if distance > 0.0 { 1.0 - remaining / distance } else { 0.0 }),
        }
    }
}
