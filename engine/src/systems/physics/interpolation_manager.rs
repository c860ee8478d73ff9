//! HP1's `InterpolationManager`, an actor that flies its owner along a path. See "Paths" in `docs/movement.md`.
//!
//! A segment is the Bézier curve from `Dest.Prev` to `Dest`, and the manager's `PhysAlpha` runs from 0 to 1 along it.
//! At the end, the point's script picks the next `Dest` or asks for a pause.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::interpolating::{MAX_SEGMENTS_PER_TICK, as_interpolation_point, rotation_between};
use crate::actions;
use crate::components::{Acceleration, Kind, Owner, Velocity};
use crate::engine::Engine;
use crate::level::variables::{actor, interpolation_manager, interpolation_point};
use crate::level::{LevelState, events};
use crate::math::{clamp_length, is_nearly_zero};

/// A step is corrected if it is more than this share off speed × time, and no move is longer by more. (Retail)
const SPEED_TOLERANCE: f32 = 0.05;
/// This many halvings find a corrected step to the precision of a float. (Our choice)
const BISECTIONS: usize = 24;
/// A flight of no more than this share of a tick is too short to measure a velocity from. (Our choice)
const MIN_MEASURED_SHARE: f32 = 0.01;

/// A cubic Bézier curve, by its four control points.
#[derive(Clone, Copy)]
struct Curve([Vec3; 4]);

impl Curve {
    fn at(self, alpha: f32) -> Vec3 {
        let [a, b, c, d] = self.0;
        let [ab, bc, cd] = [a.lerp(b, alpha), b.lerp(c, alpha), c.lerp(d, alpha)];
        ab.lerp(bc, alpha).lerp(bc.lerp(cd, alpha), alpha)
    }

    /// The length of the control polygon, which the curve's own never exceeds.
    fn longest_length(self) -> f32 {
        self.0.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// The alpha that lies `distance` from `start`, toward `end`, which is 0 or 1. `None` if the end is nearer.
    ///
    /// `path_dist` is the curve's length as the map gives it, or 0.
    fn advance(self, start: f32, end: f32, distance: f32, path_dist: f32) -> Option<f32> {
        let (origin, gap) = (self.at(start), (end - start).abs());
        let alpha = |change: f32| if change < gap { start + change.copysign(end - start) } else { end };
        let covered = |change: f32| self.at(alpha(change)).distance(origin);
        // The first guess takes alpha to be proportional to distance.
        let mut far = distance / if path_dist > 0.0 { path_dist } else { self.longest_length() };
        if far < gap && (covered(far) - distance).abs() <= SPEED_TOLERANCE * distance {
            return Some(alpha(far));
        }
        // The guess is too far off, so the right change is bracketed and then found by bisection.
        far = far.at_least(f32::EPSILON).at_most(gap);
        while covered(far) < distance {
            if far >= gap {
                return None;
            }
            far = (2.0 * far).at_most(gap);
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
    owner: Obj,
    start: Vec3,
    velocity: Vec3,
    delta_time: f32,
}

/// Where one step along a segment leads.
struct Step {
    alpha: f32,
    goal: Vec3,
    /// The share of the step's time that is left at the segment's end, if that is reached.
    unused: Option<f32>,
}

/// Flies the manager's owner while that has `bInterpolating`, whatever the `Physics` of either is.
///
/// Destroys a manager that has no owner. Otherwise raises the events of [`fly_segment`].
pub(crate) fn tick_interpolation_manager(engine: &mut Engine, manager: Obj, delta_time: f32) {
    let level = &engine.level;
    if !level.is(manager, Kind::PATH_MANAGER) {
        return;
    }
    let Owner(owner) = level.get(manager);
    if !level.is_alive(owner) {
        actions::destroy(engine, manager);
        return;
    }
    let flight = Flight { owner, start: level.location(owner), velocity: level.velocity(owner), delta_time };
    let mut time_left = delta_time;
    for _ in 0..MAX_SEGMENTS_PER_TICK {
        let level = &engine.level;
        let is_flying =
            level.is_alive(manager) && level.is_alive(owner) && level.read(owner, actor::INTERPOLATING);
        if time_left <= 0.0 || !is_flying {
            break;
        }
        time_left = fly_segment(engine, manager, flight, time_left);
    }
}

/// Sets the owner's `Velocity` and `Acceleration` from how far it has flown in this tick.
fn measure_flight(level: &mut LevelState, flight: Flight, time_left: f32) {
    let seconds = flight.delta_time - time_left;
    if seconds > MIN_MEASURED_SHARE * flight.delta_time {
        let velocity = (level.location(flight.owner) - flight.start) / seconds;
        level.set(flight.owner, Velocity(velocity));
        level.set(flight.owner, Acceleration((velocity - flight.velocity) / flight.delta_time));
    }
}

/// Spends `seconds` on a pause or on one segment. Returns the seconds left for the next, which may be zero or less.
///
/// Raises `FinishedInterpolation` if there is no `Dest`. Otherwise raises `UpdateCamera`, the events of the owner's
/// move, and at the segment's end `InterpolateEnd`.
fn fly_segment(engine: &mut Engine, manager: Obj, flight: Flight, seconds: f32) -> f32 {
    let (level, owner) = (&mut engine.level, flight.owner);
    let Some(dest) = as_interpolation_point(level, level.read(manager, interpolation_manager::DEST)) else {
        engine.call_event(manager, events::FINISHED_INTERPOLATION, (Obj::NONE,));
        return 0.0;
    };
    let pause = level.read(manager, interpolation_manager::REMAINING_PAUSE);
    if pause > 0.0 {
        level.write(manager, interpolation_manager::REMAINING_PAUSE, (pause - seconds).at_least(0.0));
        measure_flight(level, flight, 0.0);
        return seconds - pause;
    }
    let rate = level.read(manager, interpolation_manager::PHYS_RATE);
    let old_alpha = level.read(manager, interpolation_manager::PHYS_ALPHA).clamp(0.0, 1.0);
    if rate == 0.0 || !(rate * old_alpha).is_finite() {
        return 0.0;
    }
    let is_forward = rate > 0.0;
    let distance = rate.abs() * path_speed(level, flight, dest, old_alpha) * seconds;
    let prev = as_interpolation_point(level, level.read(dest, interpolation_point::PREV));
    let location = level.location(owner);
    let Step { alpha, goal, unused } = match prev {
        Some(prev) if distance > 0.0 => {
            step_on_curve(level, location, [prev, dest], old_alpha, distance, is_forward)
        }
        Some(prev) => step_by_time(curve_between(level, prev, dest), old_alpha, rate * seconds),
        None => step_straight(location, level.location(dest), old_alpha, distance, is_forward),
    };
    level.write(manager, interpolation_manager::PHYS_ALPHA, alpha);
    engine.call_event(manager, events::UPDATE_CAMERA, (alpha,));

    let level = &engine.level;
    let max_distance = (1.0 + SPEED_TOLERANCE) * distance;
    let to_goal = goal - level.location(owner);
    let delta = if distance > 0.0 { clamp_length(to_goal, max_distance) } else { to_goal };
    let rotation = if !level.read(dest, interpolation_point::FACE_MOVE_DIRECTION) {
        rotation_between(level, prev.unwrap_or(owner), dest, alpha)
    } else if is_nearly_zero(delta) {
        level.rotation(owner)
    } else {
        Rotator::facing(delta)
    };
    actions::move_actor(engine, owner, delta, Some(rotation));

    // An owner that is catching up has spent the time of its own move, which is longer than the curve's.
    let unused_by_owner =
        if distance > 0.0 { (1.0 - delta.length() / max_distance).at_least(0.0) } else { 1.0 };
    let time_left = unused.map_or(0.0, |unused| unused.at_most(unused_by_owner) * seconds);
    // The velocity is set before `InterpolateEnd`, so that script has the last word on a path that ends.
    measure_flight(&mut engine.level, flight, time_left);
    if unused.is_none() {
        return 0.0;
    }
    let path_goes_on = end_segment(engine, manager, dest, is_forward);
    if path_goes_on { time_left } else { 0.0 }
}

/// The owner's `IPSpeed`, or else a blend from `dest`'s `DesiredSpeed` to the next point's, or else its own speed.
fn path_speed(level: &LevelState, flight: Flight, dest: Obj, alpha: f32) -> f32 {
    let ip_speed = level.read(flight.owner, actor::IP_SPEED);
    if ip_speed > 0.0 {
        return ip_speed;
    }
    let desired_speed =
        |point| Some(level.read(point, interpolation_point::DESIRED_SPEED)).filter(|&speed| speed > 0.0);
    let Some(speed) = desired_speed(dest) else { return flight.velocity.length() };
    let next_speed =
        as_interpolation_point(level, level.read(dest, interpolation_point::NEXT)).and_then(desired_speed);
    speed + (next_speed.unwrap_or(speed) - speed) * alpha
}

fn curve_between(level: &LevelState, prev: Obj, dest: Obj) -> Curve {
    let (start, end) = (level.location(prev), level.location(dest));
    Curve([
        start,
        start + level.read(prev, interpolation_point::START_CONTROL_POINT),
        end + level.read(dest, interpolation_point::END_CONTROL_POINT),
        end,
    ])
}

/// The step that covers `distance` along the curve, for an owner that is at `from`.
fn step_on_curve(
    level: &LevelState,
    from: Vec3,
    [prev, dest]: [Obj; 2],
    old_alpha: f32,
    distance: f32,
    is_forward: bool,
) -> Step {
    let (curve, end) = (curve_between(level, prev, dest), if is_forward { 1.0 } else { 0.0 });
    // The curve's point slows down for an owner that is off the curve, so that the owner can catch up.
    let lag = curve.at(old_alpha).distance(from);
    let distance = if lag > distance { distance * distance / lag } else { distance };
    match curve.advance(old_alpha, end, distance, level.read(dest, interpolation_point::PATH_DIST)) {
        Some(alpha) => Step { alpha, goal: curve.at(alpha), unused: (alpha == end).then_some(0.0) },
        None => {
            let unused = 1.0 - curve.at(end).distance(curve.at(old_alpha)) / distance;
            Step { alpha: end, goal: curve.at(end), unused: Some(unused) }
        }
    }
}

/// Raises `InterpolateEnd` on the point. Returns whether its script picked another `Dest` or asked for a pause.
fn end_segment(engine: &mut Engine, manager: Obj, point: Obj, is_forward: bool) -> bool {
    let (start, end) = if is_forward { (0.0, 1.0) } else { (1.0, 0.0) };
    engine.level.write(manager, interpolation_manager::PHYS_ALPHA, start);
    engine.call_event(point, events::INTERPOLATE_END, (manager, is_forward));
    let has_moved_on = engine.level.read(manager, interpolation_manager::DEST) != point;
    let pauses = engine.level.read(manager, interpolation_manager::REMAINING_PAUSE) > 0.0;
    if pauses && !has_moved_on {
        // The manager waits at the segment's end, and so arrives again when the pause is over.
        engine.level.write(manager, interpolation_manager::PHYS_ALPHA, end);
    }
    has_moved_on || pauses
}

/// The step where nothing gives a speed. `PhysRate` then counts segments a second.
fn step_by_time(curve: Curve, old_alpha: f32, change: f32) -> Step {
    let alpha = (old_alpha + change).clamp(0.0, 1.0);
    let has_arrived = alpha == if change > 0.0 { 1.0 } else { 0.0 };
    Step { alpha, goal: curve.at(alpha), unused: has_arrived.then(|| 1.0 - (alpha - old_alpha) / change) }
}

/// The step where `Dest` has no `Prev`. The owner flies straight from where it is, and cannot go backward.
fn step_straight(from: Vec3, to: Vec3, old_alpha: f32, distance: f32, is_forward: bool) -> Step {
    let remaining = from.distance(to);
    if !is_forward {
        Step { alpha: 0.0, goal: from, unused: Some(1.0) }
    } else if distance > 0.0 && distance < remaining {
        let share = distance / remaining;
        Step { alpha: old_alpha + (1.0 - old_alpha) * share, goal: from.lerp(to, share), unused: None }
    } else {
        Step {
            alpha: 1.0,
            goal: to,
            unused: Some(if distance > 0.0 { 1.0 - remaining / distance } else { 0.0 }),
        }
    }
}
