//! A pool in the south of the terrace, deep enough to swim in, with a slipway at one side.

use glam::{Vec3, vec3};
use wandwork_builder::Brush;
use wandwork_world::stored::PolyFlags;

use super::masonry::TRIM;
use super::site::{EAST, Site, block};
use crate::art::paint;

/// The middle of the pool's rim.
const MIDDLE: Vec3 = vec3(-1072.0, 248.0, 0.0);
const HALF_SIDE: f32 = 136.0;
const DEPTH: f32 = 176.0;
const SURFACE: f32 = -12.0;
const SLIPWAY_WIDTH: f32 = 64.0;

pub(super) fn build(site: &mut Site) {
    let site = &mut site.at(MIDDLE, EAST);
    site.subtract(block([-HALF_SIDE, -HALF_SIDE, -DEPTH], [HALF_SIDE, HALF_SIDE, 0.0], TRIM));
    let slipway =
        Brush::ramp([-HALF_SIDE, HALF_SIDE - SLIPWAY_WIDTH, -DEPTH], [HALF_SIDE, HALF_SIDE, 0.0], Vec3::X);
    site.add(slipway.painted(&paint("Flagstones")));
    let sheet = |height: f32| {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Brush::sheet(corners.map(|[x, y]| [x * HALF_SIDE, y * HALF_SIDE, height]))
    };
    site.portal(sheet(SURFACE).painted(&paint(TRIM)));
    let ripples = PolyFlags::TRANSLUCENT | PolyFlags::TWO_SIDED | PolyFlags::UNLIT | PolyFlags::AUTO_PAN_U;
    site.add_non_solid(sheet(SURFACE + 1.0).painted(&paint("Water").scaled(1.0)).flagged(ripples));
    let water = site.place("ZoneInfo", [0.0, 0.0, -DEPTH / 2.0]).named("PoolZone").set("ZoneName", "Pool");
    water.set("bWaterZone", true).set("TexUPanSpeed", 0.2);
    water.set("AmbientHue", 140).set("AmbientSaturation", 90).set("AmbientBrightness", 70);
}
