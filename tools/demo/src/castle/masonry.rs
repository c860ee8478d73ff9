//! Arches, windows, pillars and balustrades.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use wandwork_builder::Brush;
use wandwork_world::stored::PolyFlags;

use super::furniture::hazy;
use super::site::{Site, block, drum, extruded, fitted, pane, rectangle, strut};
use crate::art::paint;

pub(super) const TRIM: &str = "DressedStone";
/// How wide the pale stone round an opening is, and how far it stands out from the wall.
const SURROUND: f32 = 12.0;
const RELIEF: f32 = 4.0;
const SEGMENTS: u8 = 5;

/// A pointed arch that stands on Z = 0.
#[derive(Clone, Copy)]
pub(super) struct Arch {
    pub half_width: f32,
    /// The height at which the curve starts.
    pub spring: f32,
}

impl Arch {
    /// Each side is an arc whose centre lies this far past the middle.
    fn overshoot(self) -> f32 {
        self.half_width * 0.35
    }

    /// The outline, `margin` wider all round but at the foot.
    pub(super) fn outline(self, margin: f32) -> Vec<Vec2> {
        let (overshoot, radius) = (self.overshoot(), self.overshoot() + self.half_width + margin);
        let rise = (radius * radius - overshoot * overshoot).sqrt();
        let sweep = vec2(overshoot, rise).to_angle();
        let curve = (0..SEGMENTS).map(|step| {
            Vec2::from_angle(sweep * f32::from(step) / f32::from(SEGMENTS)) * radius
                + vec2(-overshoot, self.spring)
        });
        let side: Vec<_> = [vec2(self.half_width + margin, 0.0)].into_iter().chain(curve).collect();
        let other = side.iter().rev().map(|point| vec2(-point.x, point.y));
        side.iter().copied().chain([vec2(0.0, self.spring + rise)]).chain(other).collect()
    }

    fn height(self) -> f32 {
        self.outline(0.0).iter().map(|point| point.y).fold(0.0, f32::max)
    }
}

impl Site<'_> {
    /// A way through a wall that is `depth` thick.
    pub(super) fn archway(&mut self, arch: Arch, depth: f32) {
        let through = [-depth - RELIEF, RELIEF];
        self.add(extruded(&arch.outline(SURROUND), through, TRIM));
        self.subtract(
            extruded(&arch.outline(0.0), through, TRIM).painted_toward(Vec3::NEG_Z, &paint("Flagstones")),
        );
    }

    /// An archway between two zones.
    pub(super) fn doorway(&mut self, arch: Arch, depth: f32) {
        self.archway(arch, depth);
        self.portal(pane(&rectangle(arch.half_width, [0.0, arch.height()]), -depth / 2.0, &paint(TRIM)));
    }

    fn embrasure(&mut self, arch: Arch) {
        self.add(extruded(&arch.outline(SURROUND * 0.75), [-1.0, RELIEF], TRIM));
        self.subtract(extruded(&arch.outline(0.0), [-32.0, RELIEF], TRIM));
        self.add_semisolid(block(
            [0.0, -arch.half_width - SURROUND, -8.0],
            [10.0, arch.half_width + SURROUND, 0.0],
            TRIM,
        ));
    }

    /// A window whose sill is at the origin. The glass glows, and lets through any light behind it.
    pub(super) fn stained_window(&mut self, arch: Arch) {
        self.embrasure(arch);
        let glass = fitted("Lancet", [128.0, 256.0], arch.half_width, [0.0, arch.height()]);
        self.add_semisolid(
            extruded(&arch.outline(0.0), [-22.0, -20.0], TRIM)
                .painted(&glass)
                .flagged(PolyFlags::UNLIT | PolyFlags::MASKED),
        );
        self.light([30.0, 0.0, arch.spring * 0.7], [160, 100, 75], arch.height() * 1.3);
    }

    /// A window seen from outside, with a lamp within. It stands out from a wall that need not be flat.
    pub(super) fn lit_window(&mut self, half_width: f32, sill: f32) {
        let (arch, mut site) = (Arch { half_width, spring: 3.0 * half_width }, self.at(Vec3::Z * sill, 0));
        let glass = fitted("LampGlass", [64.0, 128.0], half_width, [0.0, arch.height()]);
        site.add_non_solid(extruded(&arch.outline(SURROUND * 0.75), [-32.0, RELIEF], TRIM));
        site.add_non_solid(pane(&arch.outline(0.0), RELIEF + 1.0, &glass.flagged(PolyFlags::UNLIT)));
    }

    pub(super) fn clear_window(&mut self, arch: Arch) {
        self.embrasure(arch);
        let leads = paint("Lattice").scaled(0.22).flagged(PolyFlags::UNLIT | PolyFlags::MASKED);
        self.add_non_solid(pane(&arch.outline(0.0), -20.0, &leads));
        self.add_semisolid(extruded(&arch.outline(0.0), [-26.0, -24.0], TRIM).flagged(PolyFlags::INVISIBLE));
        self.add_semisolid(block([-23.0, -3.0, 0.0], [-14.0, 3.0, arch.height()], TRIM));
        self.add_semisolid(block(
            [-23.0, -arch.half_width, arch.spring - 3.0],
            [-14.0, arch.half_width, arch.spring + 3.0],
            TRIM,
        ));
    }

    /// A round window about the origin.
    pub(super) fn rose_window(&mut self, radius: f32) {
        let circle = |radius: f32| {
            (0..20_u8).map(|step| Vec2::from_angle(TAU * f32::from(step) / 20.0) * radius).collect::<Vec<_>>()
        };
        let glass = fitted("Rose", [256.0; 2], radius, [-radius, radius]).flagged(PolyFlags::UNLIT);
        self.add(extruded(&circle(radius + SURROUND), [-1.0, 2.0 * RELIEF], TRIM));
        self.subtract(
            extruded(&circle(radius), [-8.0, 2.0 * RELIEF], TRIM).painted_toward(Vec3::NEG_X, &glass),
        );
        hazy(self.light([70.0, 0.0, 0.0], [172, 110, 85], radius * 4.0), radius * 2.6, 9);
    }

    pub(super) fn pillar(&mut self, radius: f32, height: f32) {
        let wide = radius + 7.0;
        self.add_semisolid(block([-wide, -wide, 0.0], [wide, wide, 14.0], TRIM));
        self.add_semisolid(drum([0.0, 0.0, 14.0], [wide - 1.0, radius], 10.0, TRIM));
        self.add_semisolid(drum([0.0, 0.0, 24.0], [radius; 2], height - 48.0, TRIM));
        self.add_semisolid(drum([0.0, 0.0, height - 24.0], [radius, wide - 1.0], 14.0, TRIM));
        self.add_semisolid(block([-wide, -wide, height - 10.0], [wide, wide, height], TRIM));
    }

    /// A rail on balusters, level or sloping, with a post at each end.
    pub(super) fn balustrade(&mut self, from: Vec3, to: Vec3) {
        let (up, count) = (Vec3::Z * 44.0, (from.distance(to) / 24.0) as u8);
        self.add_non_solid(strut(from + up, to + up, 8.0, "Oak"));
        for step in 1..count {
            self.add_non_solid(drum(
                from.lerp(to, f32::from(step) / f32::from(count)) - Vec3::Z * 4.0,
                [2.5; 2],
                up.z + 2.0,
                "Oak",
            ));
        }
        for end in [from, to] {
            self.add_semisolid(block(end - Vec3::new(8.0, 8.0, 12.0), end + Vec3::new(8.0, 8.0, 56.0), TRIM));
        }
        // One smooth slab stands in for the balusters, so that nobody catches on them.
        let across = (to - from).cross(Vec3::Z).normalize() * 4.0;
        let slab = [from - up, to - up, to + up, from + up].map(|corner| corner - across);
        self.add_semisolid(Brush::prism(slab, across * 2.0).flagged(PolyFlags::INVISIBLE));
    }
}
