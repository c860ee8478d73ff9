//! What stands in the rooms or hangs on their walls, and what lights them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};
use wandwork_builder::{Actor, Brush};
use wandwork_world::stored::PolyFlags;

use super::masonry::{Arch, TRIM};
use super::site::{
    EAST, NORTH, SOUTH, Site, Tint, WEST, block, dimmed, drum, extruded, fitted, pane, rectangle, strut,
};
use crate::art::{HEARTH_TEXELS, PACKAGE, TORCH_TEXELS, paint};
use crate::random::hash_random;

const FIRELIGHT: Tint = [25, 70, 215];
const CANDLELIGHT: Tint = [28, 95, 140];

fn haloed(light: &mut Actor, scale: f32) {
    light.set("bCorona", true).set("Skin", format!("{PACKAGE}.Halo")).set("DrawScale", scale);
}

/// Makes the air round a light glow.
pub(super) fn hazy(light: &mut Actor, reach: f32, brightness: u8) {
    light.set("VolumeRadius", (reach / 25.0) as u8).set("VolumeBrightness", brightness).set("VolumeFog", 24);
}

impl Site<'_> {
    /// Adds a flame as two crossed sheets. A small flame uses a still texture, since a candle hardly
    /// flickers.
    fn flame(&mut self, at: impl Into<Vec3> + Copy, height: f32) {
        let (texture, half_width) =
            if height < 20.0 { ("Flame", height / 3.0) } else { ("TorchFire", height / 3.5) };
        let texels = if height < 20.0 { [64, 128] } else { TORCH_TEXELS };
        for yaw in [EAST, SOUTH] {
            self.at(at, yaw).fire(texture, texels, half_width, height);
        }
    }

    fn fire(&mut self, texture: &str, texels: [u32; 2], half_width: f32, height: f32) {
        let heights = [-0.12 * height, 0.88 * height];
        let fire = fitted(texture, texels.map(|side| side as f32), half_width, heights);
        self.add_non_solid(pane(
            &rectangle(half_width, heights),
            0.0,
            &fire.flagged(PolyFlags::TRANSLUCENT | PolyFlags::UNLIT),
        ));
    }

    /// A tall glass in a gilt frame, whose foot is at the origin.
    pub(super) fn looking_glass(&mut self) {
        let arch = Arch { half_width: 44.0, spring: 104.0 };
        self.add_non_solid(extruded(&arch.outline(7.0), [0.0, 2.0], "Gilt"));
        self.add_non_solid(block([0.0, -56.0, -8.0], [5.0, 56.0, 0.0], "Gilt"));
        let glass = arch.outline(0.0).into_iter().map(|point| [2.5, point.x, point.y]);
        self.add_non_solid(
            Brush::sheet(glass).painted(&paint("Iron")).flagged(PolyFlags::MIRROR | PolyFlags::UNLIT),
        );
    }

    /// Adds ivy that climbs a wall from the origin.
    pub(super) fn ivy(&mut self, height: f32) {
        let leaves = fitted("Ivy", [128.0, 256.0], height / 4.0, [0.0, height]).flagged(PolyFlags::MASKED);
        self.add_non_solid(pane(&rectangle(height / 4.0, [0.0, 0.99 * height]), 1.5, &leaves));
    }

    pub(super) fn torch(&mut self) {
        self.add_non_solid(block([0.0, -4.0, -26.0], [2.0, 4.0, -6.0], "Iron"));
        self.add_non_solid(strut([1.0, 0.0, -22.0], [16.0, 0.0, -4.0], 3.0, "Iron"));
        self.add_non_solid(drum([16.0, 0.0, -8.0], [2.0, 6.0], 9.0, "Iron"));
        self.flame([16.0, 0.0, 1.0], 40.0);
        haloed(self.firelight([20.0, 0.0, 12.0], FIRELIGHT, 350.0), 0.2);
    }

    /// Adds a light that wavers, and swells at a pace of its own, so that no two flames keep time.
    pub(super) fn firelight(&mut self, at: impl Into<Vec3> + Copy, tint: Tint, reach: f32) -> &mut Actor {
        let place = self.point(at).as_ivec3();
        let random = |seed: i32| hash_random(place.x + seed, place.y + place.z);
        let light = self.light(at, tint, reach).set("LightEffect", "LE_TorchWaver");
        light.set("LightType", "LT_SubtlePulse").set("LightPeriod", 14 + (14.0 * random(0)) as u8);
        light.set("LightPhase", (255.0 * random(1)) as u8)
    }

    /// Adds a lantern that stands on the origin, and is `size` wide.
    pub(super) fn lantern(&mut self, size: f32, reach: f32) {
        let (half, top) = (size / 2.0, 1.5 * size);
        let glass = fitted("LampGlass", [64.0, 128.0], half, [0.0, top]).flagged(PolyFlags::UNLIT);
        for yaw in [EAST, SOUTH, WEST, NORTH] {
            self.at(Vec3::ZERO, yaw).add_non_solid(pane(&rectangle(half, [0.0, top]), half, &glass));
        }
        self.add_non_solid(drum(Vec3::Z * top, [0.85 * size, 0.0], 0.6 * size, "Iron"));
        self.add_non_solid(drum(Vec3::NEG_Z * 0.2 * size, [0.5 * size, 0.8 * size], 0.2 * size, "Iron"));
        haloed(self.firelight(Vec3::Z * size, dimmed(FIRELIGHT, 255), reach), 0.16);
    }

    pub(super) fn candle(&mut self, at: Vec3) {
        self.add_non_solid(drum(at, [3.0, 1.5], 2.0, "Iron"));
        self.add_non_solid(drum(at, [1.2; 2], 12.0, "Parchment").flagged(PolyFlags::UNLIT));
        self.flame(at + Vec3::Z * 12.0, 11.0);
    }

    /// A candle with a pool of light of its own.
    pub(super) fn table_candle(&mut self, at: Vec3) {
        self.candle(at);
        self.light(at + Vec3::Z * 26.0, dimmed(CANDLELIGHT, 170), 150.0);
    }

    /// A hoop of candles about the origin, which hangs from `drop` above.
    pub(super) fn chandelier(&mut self, drop: f32, reach: f32) {
        let on_hoop = |step: u8| (Vec2::from_angle(TAU * f32::from(step) / 8.0) * 44.0).extend(0.0);
        for step in 0..8 {
            self.add_non_solid(strut(on_hoop(step), on_hoop(step + 1), 3.0, "Iron"));
            self.candle(on_hoop(step) + Vec3::Z);
            if step % 2 == 0 {
                self.add_non_solid(strut(on_hoop(step), Vec3::Z * 56.0, 1.2, "Iron"));
            }
        }
        self.add_non_solid(drum(Vec3::Z * 54.0, [1.0; 2], drop - 54.0, "Iron"));
        hazy(self.light(Vec3::Z * 16.0, CANDLELIGHT, reach), 200.0, 3);
    }

    /// Adds a banner that hangs from a rod at the origin.
    pub(super) fn banner(&mut self, texture: &str, half_width: f32) {
        let heights = [-4.6 * half_width, 0.0];
        let cloth = fitted(texture, [128.0, 256.0], half_width, heights).flagged(PolyFlags::MASKED);
        self.add_non_solid(pane(&rectangle(half_width, [0.98 * heights[0], -1.0]), 9.0, &cloth));
        self.add_non_solid(block([0.0, -half_width - 6.0, -2.0], [11.0, half_width + 6.0, 2.0], "Oak"));
    }

    /// A runner along X, laid flush with the floor.
    pub(super) fn carpet(&mut self, [from, to]: [f32; 2], half_width: f32) {
        let texel = half_width / 128.0;
        let weave = paint("Carpet").pinned([from, -half_width, 0.0], Vec3::Y * texel, Vec3::X * texel);
        self.add(Brush::cuboid([from, -half_width, -1.0], [to, half_width, 0.0]).painted(&weave));
    }

    /// A table or a bench along Y, on two trestles.
    pub(super) fn trestle(&mut self, half: Vec2, height: f32) {
        self.add_semisolid(block((-half).extend(height - 4.0), half.extend(height), "Planks"));
        for y in [-half.y + 10.0, half.y - 10.0] {
            self.add_semisolid(block(
                [3.0 - half.x, y - 2.0, 0.0],
                [half.x - 3.0, y + 2.0, height - 4.0],
                "Oak",
            ));
        }
        self.add_non_solid(block(
            [-1.5, 10.0 - half.y, height * 0.35],
            [1.5, half.y - 10.0, height * 0.35 + 5.0],
            "Oak",
        ));
    }

    pub(super) fn dining_table(&mut self, half_length: f32) {
        self.trestle(vec2(26.0, half_length), 34.0);
        for side in [-1.0, 1.0] {
            self.at([side * 44.0, 0.0, 0.0], EAST).trestle(vec2(9.0, half_length - 8.0), 19.0);
            self.table_candle(vec3(0.0, side * half_length / 2.0, 34.0));
            for place in [-0.75, -0.25, 0.25, 0.75] {
                self.add_non_solid(drum(
                    [side * 15.0, place * half_length, 34.0],
                    [4.5, 7.0],
                    1.5,
                    "Parchment",
                ));
            }
        }
    }

    pub(super) fn barrel(&mut self) {
        self.add_semisolid(drum(Vec3::ZERO, [17.0, 21.0], 26.0, "Planks"));
        self.add_semisolid(drum(Vec3::Z * 26.0, [21.0, 17.0], 26.0, "Planks"));
        self.add_non_solid(drum(Vec3::Z * 10.0, [19.4, 20.0], 4.0, "Iron"));
        self.add_non_solid(drum(Vec3::Z * 38.0, [20.0, 19.4], 4.0, "Iron"));
    }

    /// A book that lies open.
    pub(super) fn open_book(&mut self) {
        self.add_non_solid(block([-7.0, -10.5, 0.0], [7.0, 10.5, 0.6], "Oak"));
        for side in [-1.0, 1.0] {
            let leaves =
                [vec2(0.0, 0.5), vec2(side * 9.5, 0.5), vec2(side * 9.5, 1.2), vec2(side * 2.5, 2.4)];
            self.add_non_solid(extruded(&leaves, [-6.2, 6.2], "Parchment"));
        }
    }

    pub(super) fn bookcase(&mut self, half_width: f32) {
        let (depth, heights) = (20.0, [10.0, 138.0]);
        let books =
            paint("Books").pinned([0.0, half_width, heights[1]], Vec3::NEG_Y * 0.5, Vec3::NEG_Z * 0.5);
        self.add(block([0.0, -half_width - 5.0, 0.0], [depth, half_width + 5.0, heights[1] + 4.0], "Oak"));
        self.subtract(
            extruded(&rectangle(half_width, heights), [depth - 4.0, depth], "Oak")
                .painted_toward(Vec3::NEG_X, &books),
        );
        self.add_semisolid(block(
            [0.0, -half_width - 8.0, heights[1] + 4.0],
            [depth + 4.0, half_width + 8.0, heights[1] + 10.0],
            "Oak",
        ));
    }

    pub(super) fn fireplace(&mut self, ceiling: f32) {
        let hood = [
            [0.0, -76.0, 112.0],
            [0.0, 76.0, 112.0],
            [20.0, -76.0, 112.0],
            [20.0, 76.0, 112.0],
            [0.0, -44.0, ceiling],
            [0.0, 44.0, ceiling],
            [8.0, -44.0, ceiling],
            [8.0, 44.0, ceiling],
        ];
        self.add(block([0.0, -76.0, 0.0], [20.0, 76.0, 104.0], TRIM));
        self.subtract(extruded(
            &Arch { half_width: 48.0, spring: 28.0 }.outline(0.0),
            [-36.0, 20.0],
            "Flagstones",
        ));
        self.add_semisolid(block([0.0, -84.0, 104.0], [28.0, 84.0, 112.0], "Oak"));
        self.add_semisolid(Brush::around(hood).painted(&paint(TRIM)));
        self.add_non_solid(strut([-16.0, -30.0, 4.0], [-2.0, 28.0, 4.0], 8.0, "Oak"));
        self.add_non_solid(strut([0.0, -26.0, 4.0], [-18.0, 26.0, 12.0], 8.0, "Oak"));
        for yaw in [-4000, WEST + 4000] {
            self.at([-8.0, 0.0, 9.0], yaw).fire("HearthFire", HEARTH_TEXELS, 40.0, 76.0);
        }
        hazy(self.light([6.0, 0.0, 40.0], [19, 35, 255], 600.0).set("LightEffect", "LE_FireWaver"), 130.0, 2);
    }
}
