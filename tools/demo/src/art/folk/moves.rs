//! The sequences, each a function from its phase to a pose. Angles are in degrees.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec3};
use wandwork_builder::{Sequence, Track};
use wandwork_package::portable;

use super::skeleton::{JOINTS, Joint, LEFT, RIGHT, Side};
use crate::art::canvas::ramp;

/// How far forward every climb carries the root.
const CLIMB_REACH: f32 = 30.0;

#[derive(Clone, Copy, Default)]
struct Pose {
    turns: [Quat; JOINTS.len()],
    root: Vec3,
    /// How far the hips rise.
    bob: f32,
}

impl Pose {
    /// Sets a joint's rotation. Positive pitch swings a hanging limb forward, and tips the head back.
    fn turn(mut self, joint: Joint, pitch: f32, yaw: f32, roll: f32) -> Self {
        let [pitch, yaw, roll] = [pitch, yaw, roll].map(f32::to_radians);
        self.turns[joint as usize] =
            Quat::from_rotation_z(yaw) * Quat::from_rotation_y(-pitch) * Quat::from_rotation_x(roll);
        self
    }

    fn arm(self, Side { sign, arm, .. }: Side, [forward, out, elbow, wrist]: [f32; 4]) -> Self {
        self.turn(arm[0], forward, 0.0, out * sign)
            .turn(arm[1], elbow, 0.0, 0.0)
            .turn(arm[2], wrist, 0.0, 0.0)
    }

    fn leg(self, Side { leg, .. }: Side, [forward, knee, ankle]: [f32; 3]) -> Self {
        self.turn(leg[0], forward, 0.0, 0.0).turn(leg[1], -knee, 0.0, 0.0).turn(leg[2], ankle, 0.0, 0.0)
    }

    fn mix(self, other: Self, share: f32) -> Self {
        let turns =
            std::array::from_fn(|joint| portable::slerp(self.turns[joint], other.turns[joint], share));
        Self {
            turns,
            root: self.root.lerp(other.root, share),
            bob: self.bob + (other.bob - self.bob) * share,
        }
    }
}

fn sine(turns: f32) -> f32 {
    Vec2::from_angle(TAU * turns).y
}

fn ease(from: f32, to: f32, phase: f32) -> f32 {
    let share = ramp(from, to, phase);
    share * share * (3.0 - 2.0 * share)
}

/// Eases from `start` through poses, each reached at its phase.
fn through(start: Pose, keys: &[(f32, Pose)], phase: f32) -> Pose {
    keys.iter().fold((0.0, start), |(from, pose), &(to, key)| (to, pose.mix(key, ease(from, to, phase)))).1
}

fn idle(phase: f32) -> Pose {
    let (breath, sway) = (sine(2.0 * phase), sine(phase));
    Pose::default()
        .turn(Joint::Chest, 1.2 * breath, 2.0 * sway, 0.0)
        .turn(Joint::Head, -1.5 * breath, 9.0 * sine(phase + 0.1), 0.0)
        .arm(LEFT, [-5.0 + 2.0 * sway, 9.0 + breath, 10.0, 0.0])
        .arm(RIGHT, [-3.0 - 2.0 * sway, 9.0 + breath, 20.0, -45.0])
}

/// A pose of walking or running. `effort` is 0 for a stroll and 1 for a run.
fn stride(phase: f32, effort: f32) -> Pose {
    let (swing, lean) = (24.0 + 22.0 * effort, 2.0 + 11.0 * effort);
    let leg = |phase: f32| {
        let knee = 6.0 + 14.0 * effort + (40.0 + 45.0 * effort) * sine(phase + 0.32).max(0.0);
        [swing * sine(phase) + 5.0 + 10.0 * effort, knee, 8.0 * sine(phase)]
    };
    let arm = |phase: f32, wrist: f32| [-0.9 * swing * sine(phase), 10.0, 14.0 + 60.0 * effort, wrist];
    let bob = (0.9 - 2.7 * effort) * sine(2.0 * phase + 0.25) - 1.0;
    Pose { bob, ..Pose::default() }
        .turn(Joint::Chest, -lean, -(4.0 + 6.0 * effort) * sine(phase), 0.0)
        .turn(Joint::Head, 0.7 * lean, (3.0 + 5.0 * effort) * sine(phase), 0.0)
        .leg(LEFT, leg(phase + 0.5))
        .leg(RIGHT, leg(phase))
        .arm(LEFT, arm(phase + 0.5, 0.0))
        .arm(RIGHT, arm(phase, -40.0))
}

fn crouch() -> Pose {
    let legs = [48.0, 85.0, 37.0];
    Pose { bob: -8.3, ..idle(0.0) }
        .turn(Joint::Chest, -22.0, 0.0, 0.0)
        .turn(Joint::Head, 15.0, 0.0, 0.0)
        .leg(LEFT, legs)
        .leg(RIGHT, legs)
}

fn jump(phase: f32) -> Pose {
    let leap = idle(0.0)
        .leg(LEFT, [62.0, 85.0, -10.0])
        .leg(RIGHT, [-18.0, 35.0, -30.0])
        .arm(LEFT, [-35.0, 35.0, 30.0, 0.0])
        .arm(RIGHT, [85.0, 25.0, 50.0, -40.0]);
    through(idle(0.0).mix(crouch(), 0.5), &[(0.35, leap), (1.0, fall(0.0))], phase)
}

fn fall(phase: f32) -> Pose {
    let flap = sine(phase);
    Pose::default()
        .turn(Joint::Head, -14.0, 0.0, 0.0)
        .leg(LEFT, [30.0 + 12.0 * flap, 48.0, -20.0])
        .leg(RIGHT, [10.0 - 12.0 * flap, 35.0, -25.0])
        .arm(LEFT, [15.0, 78.0 + 12.0 * flap, 30.0, 0.0])
        .arm(RIGHT, [15.0, 78.0 - 12.0 * flap, 30.0, -30.0])
}

/// A pose of climbing a ledge. The root rises before it goes far forward, so that it clears the edge.
fn climb(height: f32, phase: f32) -> Pose {
    let arms = |pose: Pose, arm| pose.arm(LEFT, arm).arm(RIGHT, arm);
    let reach = arms(idle(0.0), [height * 1.6, 12.0, 15.0, -20.0])
        .turn(Joint::Head, height / 2.0 - 22.0, 0.0, 0.0)
        .leg(LEFT, [35.0, 55.0, 0.0]);
    let haul = arms(idle(0.0), [40.0, 28.0, 75.0, -30.0])
        .turn(Joint::Chest, -18.0, 0.0, 0.0)
        .leg(RIGHT, [65.0, 90.0, 0.0])
        .leg(LEFT, [5.0, 30.0, -25.0]);
    let kneel = arms(Pose { bob: -14.0, ..idle(0.0) }, [55.0, 14.0, 5.0, -20.0])
        .turn(Joint::Chest, -42.0, 0.0, 0.0)
        .turn(Joint::Head, 30.0, 0.0, 0.0)
        .leg(LEFT, [95.0, 115.0, 20.0])
        .leg(RIGHT, [-5.0, 55.0, -25.0]);
    let pose = through(
        idle(0.0),
        &[(0.15, reach), (0.4, haul), (0.65, kneel), (0.82, crouch()), (1.0, idle(0.0))],
        phase,
    );
    Pose { root: vec3(CLIMB_REACH * ease(0.68, 1.0, phase), 0.0, height * ease(0.1, 0.68, phase)), ..pose }
}

fn aim(phase: f32) -> Pose {
    let circle = [sine(phase), sine(phase + 0.25)];
    idle(0.0)
        .turn(Joint::Chest, 2.0, -12.0, 0.0)
        .turn(Joint::Head, 0.0, 12.0, 0.0)
        .arm(LEFT, [-12.0, 20.0, 35.0, 0.0])
        .arm(RIGHT, [75.0 + 6.0 * circle[0], 26.0 + 7.0 * circle[1], 58.0, -85.0 + 10.0 * circle[0]])
}

fn point() -> Pose {
    idle(0.0)
        .turn(Joint::Chest, -7.0, -24.0, 0.0)
        .turn(Joint::Head, 5.0, 22.0, 0.0)
        .arm(LEFT, [-30.0, 22.0, 25.0, 0.0])
        .arm(RIGHT, [92.0, 22.0, 4.0, -82.0])
}

fn cast(phase: f32) -> Pose {
    let lunge = Pose { bob: -1.6, ..point() }.leg(RIGHT, [26.0, 22.0, -4.0]).leg(LEFT, [-14.0, 6.0, 20.0]);
    through(aim(0.0), &[(0.11, lunge), (0.5, lunge), (1.0, idle(0.0))], phase)
}

fn talk(phase: f32) -> Pose {
    idle(phase)
        .turn(Joint::Head, 4.0 * sine(3.0 * phase), 7.0 * sine(phase), 3.0 * sine(2.0 * phase))
        .arm(
            LEFT,
            [14.0 + 8.0 * sine(phase), 18.0, 62.0 + 20.0 * sine(2.0 * phase), 12.0 * sine(2.0 * phase)],
        )
        .arm(RIGHT, [10.0, 16.0, 55.0 + 14.0 * sine(2.0 * phase + 0.4), -40.0])
}

fn ride(phase: f32) -> Pose {
    let sway = 7.0 * sine(phase);
    crouch().arm(LEFT, [10.0, 65.0 + sway, 20.0, 0.0]).arm(RIGHT, [10.0, 65.0 - sway, 20.0, -30.0])
}

fn faint(phase: f32) -> Pose {
    let (legs, arms) = ([84.0, 6.0, 0.0], [-12.0, 24.0, 8.0, 0.0]);
    let seated = Pose { bob: -30.0, ..idle(0.0) }
        .turn(Joint::Chest, -16.0, 0.0, 0.0)
        .turn(Joint::Head, -32.0, 0.0, 12.0)
        .leg(LEFT, legs)
        .leg(RIGHT, legs)
        .arm(LEFT, arms)
        .arm(RIGHT, arms);
    through(idle(0.0), &[(0.4, crouch()), (1.0, seated)], phase)
}

/// A looping sequence, whose last frame leads back to its first.
fn looping(name: &str, frames: u16, rate: f32, pose: impl Fn(f32) -> Pose) -> Sequence {
    let poses: Vec<Pose> = (0..frames).map(|frame| pose(f32::from(frame) / f32::from(frames))).collect();
    let track = |(joint, ..): (Joint, Joint, Vec3)| {
        let offset = |pose: &Pose| match joint {
            Joint::Root => Some(pose.root),
            Joint::Hips => Some(Vec3::Z * pose.bob),
            _ => None,
        };
        let mut rotations: Vec<Quat> = poses.iter().map(|pose| pose.turns[joint as usize]).collect();
        if rotations.iter().all(|turn| *turn == rotations[0]) {
            rotations.truncate(1);
        }
        Track { bone: joint as usize, rotations, offsets: poses.iter().filter_map(offset).collect() }
    };
    Sequence {
        name: name.to_owned(),
        frames,
        rate,
        tracks: JOINTS.map(track).to_vec(),
        ..Sequence::default()
    }
}

/// A sequence that plays once. Its last frame, where the engine stops, has phase 1.
fn once(name: &str, frames: u16, rate: f32, pose: impl Fn(f32) -> Pose) -> Sequence {
    looping(name, frames, rate, |phase| pose(phase * f32::from(frames) / f32::from(frames - 1)))
}

fn with_steps(stride: Sequence) -> Sequence {
    Sequence { notifies: [0.3, 0.8].map(|time| (time, "Step".to_owned())).to_vec(), ..stride }
}

pub(super) fn apprentice() -> Vec<Sequence> {
    vec![
        looping("idle", 40, 10.0, idle),
        with_steps(looping("walk", 24, 26.0, |phase| stride(phase, 0.0))),
        with_steps(looping("run", 18, 30.0, |phase| stride(phase, 1.0))),
        once("jump", 16, 30.0, jump),
        looping("fall", 12, 20.0, fall),
        once("land", 10, 30.0, |phase| through(fall(0.0), &[(0.3, crouch()), (1.0, idle(0.0))], phase)),
        once("climb32", 20, 30.0, |phase| climb(32.0, phase)),
        once("climb64", 28, 30.0, |phase| climb(64.0, phase)),
        once("climb96", 36, 30.0, |phase| climb(96.0, phase)),
        looping("wave", 20, 24.0, aim),
        Sequence { notifies: vec![(0.1, "Cast".to_owned())], ..once("cast", 40, 40.0, cast) },
        looping("talk", 36, 12.0, talk),
        looping("ride", 20, 16.0, ride),
        once("faint", 24, 24.0, faint),
    ]
}

pub(super) fn adult() -> Vec<Sequence> {
    vec![
        looping("idle", 40, 8.0, idle),
        looping("walk", 24, 22.0, |phase| stride(phase, 0.0)),
        looping("run", 18, 24.0, |phase| stride(phase, 0.7)),
        looping("talk", 36, 12.0, talk),
        once("point", 30, 20.0, |phase| {
            through(idle(0.0), &[(0.25, point()), (0.75, point()), (1.0, idle(0.0))], phase)
        }),
    ]
}
