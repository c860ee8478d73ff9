//! The skeleton that everyone shares, at the apprentice's size, with its feet at a height of 0.

use glam::{Vec3, vec3};
use wandwork_builder::Bone;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Joint {
    Root,
    Hips,
    Chest,
    Head,
    LeftArm,
    LeftForearm,
    LeftHand,
    RightArm,
    RightForearm,
    RightHand,
    Wand,
    WandTip,
    LeftThigh,
    LeftShin,
    LeftFoot,
    RightThigh,
    RightShin,
    RightFoot,
}

use Joint::*;

/// Each joint with its parent and its rest position, in the enum's order. A joint's descendants follow it.
pub(super) const JOINTS: [(Joint, Joint, Vec3); 18] = [
    (Root, Root, Vec3::ZERO),
    (Hips, Root, vec3(0.0, 0.0, 36.0)),
    (Chest, Hips, vec3(0.0, 0.0, 44.0)),
    (Head, Chest, vec3(0.0, 0.0, 60.0)),
    (LeftArm, Chest, vec3(0.0, -9.5, 55.0)),
    (LeftForearm, LeftArm, vec3(0.0, -10.5, 45.0)),
    (LeftHand, LeftForearm, vec3(0.0, -11.0, 35.5)),
    (RightArm, Chest, vec3(0.0, 9.5, 55.0)),
    (RightForearm, RightArm, vec3(0.0, 10.5, 45.0)),
    (RightHand, RightForearm, vec3(0.0, 11.0, 35.5)),
    (Wand, RightHand, vec3(0.5, 11.0, 32.5)),
    (WandTip, Wand, vec3(17.0, 11.0, 32.5)),
    (LeftThigh, Hips, vec3(0.0, -4.0, 35.0)),
    (LeftShin, LeftThigh, vec3(0.0, -4.0, 19.0)),
    (LeftFoot, LeftShin, vec3(0.0, -4.0, 4.0)),
    (RightThigh, Hips, vec3(0.0, 4.0, 35.0)),
    (RightShin, RightThigh, vec3(0.0, 4.0, 19.0)),
    (RightFoot, RightShin, vec3(0.0, 4.0, 4.0)),
];

/// An arm and a leg, each from the top down.
pub(super) struct Side {
    /// The sign of Y on this side of the body.
    pub sign: f32,
    pub arm: [Joint; 3],
    pub leg: [Joint; 3],
}

pub(super) const LEFT: Side =
    Side { sign: -1.0, arm: [LeftArm, LeftForearm, LeftHand], leg: [LeftThigh, LeftShin, LeftFoot] };
pub(super) const RIGHT: Side =
    Side { sign: 1.0, arm: [RightArm, RightForearm, RightHand], leg: [RightThigh, RightShin, RightFoot] };

pub(super) fn bones(scale: f32) -> Vec<Bone> {
    let bone = |(joint, parent, position): (Joint, Joint, Vec3)| Bone {
        name: format!("{joint:?}"),
        parent: parent as usize,
        position: position * scale,
    };
    JOINTS.map(bone).to_vec()
}
