//! The apprentice, the tutor and the caretaker.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};
use wandwork_builder::Sequence;

use super::body::{Body, Weights, across, on};
use super::moves;
use super::skeleton::{JOINTS, Joint, LEFT, RIGHT, Side};
use super::skins::{Colours, Material};

pub(super) struct Person {
    pub name: &'static str,
    pub scale: f32,
    pub colours: Colours,
    pub is_old: bool,
    pub moves: fn() -> Vec<Sequence>,
    /// The width of the waist, as a multiple of the apprentice's.
    girth: f32,
    /// The height of the coat's hem.
    hem: f32,
    belongings: fn(&mut Body),
}

pub(super) const ALL: [Person; 3] = [
    Person {
        name: "Apprentice",
        scale: 1.0,
        colours: Colours {
            coat: 0x24808a,
            trim: 0xe8b440,
            legs: 0x4a4058,
            hat: 0x1e6670,
            hair: 0x8a4420,
            skin: 0xe2ac84,
            eyes: 0x6a4424,
        },
        is_old: false,
        moves: moves::apprentice,
        girth: 1.0,
        hem: 25.0,
        belongings: apprentice,
    },
    Person {
        name: "Tutor",
        scale: 1.24,
        colours: Colours {
            coat: 0x783470,
            trim: 0xe4d4b0,
            legs: 0x302838,
            hat: 0x4c2450,
            hair: 0xc8c8d0,
            skin: 0xa8704c,
            eyes: 0x4a3020,
        },
        is_old: true,
        moves: moves::adult,
        girth: 0.95,
        hem: 5.0,
        belongings: tutor,
    },
    Person {
        name: "Caretaker",
        scale: 1.16,
        colours: Colours {
            coat: 0x6a7440,
            trim: 0xb0482c,
            legs: 0x54483c,
            hat: 0x5c5048,
            hair: 0xe0d8c8,
            skin: 0xe0a080,
            eyes: 0x487090,
        },
        is_old: true,
        moves: moves::adult,
        girth: 1.3,
        hem: 28.0,
        belongings: caretaker,
    },
];

impl Person {
    pub(super) fn body(&self) -> Body {
        let mut body = Body::default();
        let (depth, width, hem) = (5.8 * self.girth, 6.6 + self.girth, self.hem);
        let trunk = [
            [39.0, depth, width, 0.0],
            [46.0, depth + 0.3, width + 0.2, 0.3],
            [53.0, 5.8, 9.0, 0.0],
            [57.0, 4.4, 8.2, 0.0],
            [59.5, 2.6, 3.0, 0.0],
        ];
        body.upright(Material::Bodice, 0.0, &trunk, across(Joint::Chest, Joint::Hips, 45.0));
        let flare = |height: f32| {
            [height, depth + 1.2 * (41.0 - height).sqrt(), width + 0.8 * (41.0 - height).sqrt(), 0.0]
        };
        let coat =
            [[hem + 3.0, 0.0, 0.0, 0.0], flare(hem), flare(hem.midpoint(38.0)), flare(38.0), flare(41.0)];
        body.upright(Material::Skirt, 0.0, &coat, draped);
        let belt = [
            [38.6, depth + 1.0, width + 0.8, 0.0],
            [40.2, depth + 1.5, width + 1.2, 0.0],
            [42.4, depth, width, 0.0],
        ];
        body.upright(Material::Leather, 0.0, &belt, on(Joint::Hips));
        body.ball(Material::Trim, [depth + 1.3, 0.0, 40.4], [0.8, 1.8, 1.6], Joint::Hips);
        body.upright(
            Material::Trim,
            0.0,
            &[[55.5, 5.0, 6.0, 0.2], [58.2, 6.0, 6.4, 0.0], [61.0, 3.6, 4.0, 0.0]],
            on(Joint::Chest),
        );

        let head = if self.is_old { 0.82 } else { 1.0 };
        let middle = 59.5 + 9.0 * head;
        body.ball(
            Material::Face,
            [0.5, 0.0, middle],
            [8.6, 8.4, 9.2].map(|radius| radius * head),
            Joint::Head,
        );
        body.ball(
            Material::Skin,
            [0.5 + 8.3 * head, 0.0, middle - 2.4 * head],
            [1.3 / head, 1.2, 1.2 / head],
            Joint::Head,
        );
        for side in [LEFT, RIGHT] {
            body.ball(
                Material::Skin,
                [0.5, side.sign * 8.3 * head, middle - 1.2],
                [1.3, 1.0, 2.0],
                Joint::Head,
            );
            limbs(&mut body, &side);
        }
        (self.belongings)(&mut body);
        body
    }
}

/// A coat's tails follow the nearer thigh, more so toward the hem.
fn draped(point: Vec3) -> Weights {
    let (pull, right) = (((39.0 - point.z) / 12.0).clamp(0.0, 0.8), (point.y / 10.0 + 0.5).clamp(0.0, 1.0));
    vec![
        (Joint::Hips as usize, 1.0 - pull),
        (Joint::RightThigh as usize, pull * right),
        (Joint::LeftThigh as usize, pull * (1.0 - right)),
    ]
}

fn limbs(body: &mut Body, &Side { sign, arm: [arm, forearm, hand], leg: [thigh, shin, foot] }: &Side) {
    let sleeve = [
        [36.0, 0.0, 0.0, 0.0],
        [35.5, 3.4, 3.1, 0.0],
        [42.0, 2.8, 2.7, 0.0],
        [45.0, 2.8, 2.7, 0.0],
        [48.5, 2.9, 2.8, 0.0],
        [55.0, 3.3, 3.2, 0.0],
        [57.2, 2.2, 2.2, 0.0],
        [58.0, 0.0, 0.0, 0.0],
    ];
    let slanted = Affine3A::from_cols(
        Vec3::X.into(),
        Vec3::Y.into(),
        [0.0, -0.09 * sign, 1.0].into(),
        [0.0, 14.3 * sign, 0.0].into(),
    );
    body.revolve(Material::Sleeve, slanted, &sleeve, across(arm, forearm, 45.0));
    body.ball(Material::Skin, [0.3, 11.0 * sign, 33.0], [2.3, 1.9, 3.0], hand);
    body.ball(Material::Skin, [2.1, 10.2 * sign, 33.8], [1.1, 0.9, 1.4], hand);
    let leg = [
        [10.0, 2.3, 2.3, 0.0],
        [15.5, 2.7, 2.6, 0.0],
        [19.0, 2.9, 2.7, 0.2],
        [22.5, 3.1, 2.9, 0.0],
        [35.0, 3.4, 3.2, 0.0],
    ];
    body.upright(Material::Legs, 4.0 * sign, &leg, across(thigh, shin, 19.0));
    let boot = [[2.0, 2.8, 2.6, 0.0], [7.0, 2.6, 2.5, 0.0], [11.5, 3.4, 3.2, 0.0], [12.5, 2.2, 2.2, 0.0]];
    body.upright(Material::Leather, 4.0 * sign, &boot, across(shin, foot, 4.0));
    let shoe = [
        [0.0, 0.0, 0.0, 2.0],
        [0.0, 5.2, 2.9, 2.0],
        [2.2, 5.4, 3.0, 2.1],
        [4.2, 3.6, 2.3, 1.2],
        [5.0, 0.0, 0.0, 0.0],
    ];
    body.upright(Material::Leather, 4.0 * sign, &shoe, on(foot));
}

fn wand(body: &mut Body) {
    let place =
        Affine3A::from_rotation_translation(Quat::from_rotation_y(FRAC_PI_2), JOINTS[Joint::Wand as usize].2);
    let rings = [[-4.0, 0.0, 0.0, 0.0], [-3.5, 0.9, 0.9, 0.0], [3.0, 0.8, 0.8, 0.0], [16.5, 0.4, 0.4, 0.0]];
    body.revolve(Material::Wood, place, &rings, on(Joint::Wand));
    body.ball(Material::Glow, JOINTS[Joint::WandTip as usize].2.into(), [0.9; 3], Joint::Wand);
}

fn apprentice(body: &mut Body) {
    let cap = [
        [74.5, 8.0, 7.8, -0.3],
        [78.0, 7.2, 7.0, -1.0],
        [81.5, 4.8, 4.8, -2.8],
        [84.0, 2.4, 2.6, -6.5],
        [84.5, 0.0, 0.0, -12.0],
    ];
    body.upright(Material::Hat, 0.0, &cap, on(Joint::Head));
    body.upright(
        Material::Trim,
        0.0,
        &[[73.0, 7.4, 7.2, 0.0], [74.2, 8.8, 8.6, -0.1], [75.8, 7.6, 7.4, -0.4]],
        on(Joint::Head),
    );
    body.ball(Material::Trim, [-12.5, 0.0, 83.6], [1.8; 3], Joint::Head);
    body.ball(Material::Hair, [-3.2, 0.0, 67.5], [6.6, 8.0, 7.2], Joint::Head);
    body.ball(Material::Leather, [-7.2, 0.0, 49.0], [3.2, 5.4, 5.8], Joint::Chest);
    body.ball(Material::Trim, [-10.3, 0.0, 49.5], [0.6, 1.2, 1.2], Joint::Chest);
}

fn tutor(body: &mut Body) {
    body.ball(Material::Hair, [-7.5, 0.0, 66.5], [3.6, 3.8, 3.6], Joint::Head);
    let cap = [
        [71.5, 5.8, 5.6, 0.2],
        [73.5, 6.2, 6.2, 0.0],
        [75.5, 9.0, 9.0, -0.8],
        [77.5, 7.0, 7.0, -1.0],
        [78.5, 0.0, 0.0, -1.0],
    ];
    body.upright(Material::Hat, 0.0, &cap, on(Joint::Head));
    body.upright(
        Material::Sleeve,
        0.0,
        &[[49.5, 7.4, 13.6, 0.0], [55.5, 6.4, 12.8, 0.0], [58.6, 4.2, 8.0, 0.0]],
        on(Joint::Chest),
    );
    wand(body);
}

fn caretaker(body: &mut Body) {
    let cap = [[71.0, 6.0, 5.8, 0.5], [72.6, 8.2, 7.6, 0.8], [75.0, 6.0, 5.8, 0.0], [76.0, 0.0, 0.0, 0.0]];
    body.upright(Material::Legs, 0.0, &cap, on(Joint::Head));
    body.ball(Material::Legs, [6.5, 0.0, 71.6], [4.6, 4.8, 0.7], Joint::Head);
    for sign in [-1.0, 1.0] {
        body.ball(Material::Hair, [6.8, 2.0 * sign, 63.3], [1.2, 2.6, 1.1], Joint::Head);
    }
    let lid = [[27.5, 3.2, 3.2, 0.0], [29.5, 0.6, 0.6, 0.0], [32.0, 0.4, 0.4, 0.0]];
    body.upright(Material::Leather, -12.5, &lid, on(Joint::LeftHand));
    body.upright(Material::Glow, -12.5, &[[22.0, 2.0, 2.0, 0.0], [27.6, 2.6, 2.6, 0.0]], on(Joint::LeftHand));
    body.ball(Material::Leather, [0.0, -12.5, 22.0], [2.6, 2.6, 0.9], Joint::LeftHand);
}
