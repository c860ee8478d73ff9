//! Ambient occlusion, and one bounce of the direct light.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};

use super::super::intensity::noise;
use super::charts::{Chart, Charts, FINENESS};
use super::sources::{on_sphere, spiral};
use super::{CLEAR, ChartLight, pack, samples, to_byte, unpack};
use crate::Bsp;

const RAYS: usize = 40;
const RAYS_IN_THE_OPEN: usize = 24;
const RAY_LENGTH: f32 = 1024.0;
/// A surface occludes ambient light fully from no distance, and not at all from this one, in world units.
const OCCLUSION_REACH: f32 = 96.0;
/// Levels were lit to look right with no bounce, so the direct light gives up about as much as the bounce adds.
const DIRECT_GAIN: f32 = 0.92;
const BOUNCE_GAIN: f32 = 0.6;
/// Authors placed weak lights to stand for ambient light, so occlusion takes this share of direct light too.
const OCCLUDED_DIRECT: f32 = 0.45;

/// Directions round +Z, as dense as light from each counts.
static HEMISPHERE: LazyLock<[Vec3; RAYS]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let flat = (index as f32 + 0.5) / RAYS as f32;
        (spiral(index) * flat.sqrt()).extend((1.0 - flat).sqrt())
    })
});

/// The level, with the light that leaves each part of it.
pub(super) struct Surroundings<'a> {
    pub bsp: &'a Bsp,
    pub charts: &'a Charts,
    pub glow: &'a [[u8; 4]],
}

impl Surroundings<'_> {
    pub(super) fn add_to(&self, chart: &Chart, light: &mut ChartLight) {
        let gathered = samples::lattice(chart, self.bsp).map(|[x, y], point| {
            // Each point turns the pattern, so that its error is a fine noise, which the blur removes.
            let turn = Vec2::from_angle(noise((y << 16 | x) as u32).x * std::f32::consts::TAU);
            let rays = HEMISPHERE.iter().map(|ray| {
                let flat = turn.rotate(ray.truncate());
                self.follow(point, chart.axes[0] * flat.x + chart.axes[1] * flat.y + chart.normal * ray.z)
            });
            rays.sum::<Vec4>() / RAYS as f32
        });
        let (fine, smooth) = (gathered.blurred(), gathered.blurred().blurred());
        let gathered = gathered.map(|[x, y], own| {
            let openness = (own.w + fine.get(x, y).unwrap_or(own).w) / 2.0;
            smooth.get(x, y).unwrap_or(own).truncate().extend(openness)
        });
        let (gathered, width) = (gathered.dilated(), chart.size()[0]);
        for (index, texel) in light.steady.iter_mut().enumerate() {
            let Some(around) = gathered.at_texel([index % width, index / width]) else { continue };
            // A mover's surroundings change as it moves.
            let openness = if chart.is_mover { 1.0 } else { around.w };
            let gain = DIRECT_GAIN * (1.0 - OCCLUDED_DIRECT * (1.0 - openness));
            *texel = pack(unpack(*texel) * gain + around.truncate() * BOUNCE_GAIN, openness);
            if let Some(shares) = light.changing.get_mut(index) {
                *shares = shares.map(|share| to_byte(f32::from(share) / 255.0 * gain));
            }
        }
    }

    pub(super) fn bounce_at(&self, point: Vec3) -> Vec3 {
        let rays = (0..RAYS_IN_THE_OPEN).map(|index| self.follow(point, on_sphere(index, RAYS_IN_THE_OPEN)));
        rays.sum::<Vec4>().truncate() * (BOUNCE_GAIN / RAYS_IN_THE_OPEN as f32)
    }

    /// Whether a ray ends on a lit surface, and not in the sky.
    pub(super) fn is_closed(&self, point: Vec3, direction: Vec3) -> bool {
        let hit = self.bsp.trace(point, point + direction * 2.0 * RAY_LENGTH, Vec3::ZERO, CLEAR);
        hit.and_then(|hit| hit.node).is_some_and(|node| self.charts.at_node.contains_key(&node))
    }

    /// The light that comes from a direction, and in W how open that direction is.
    fn follow(&self, point: Vec3, direction: Vec3) -> Vec4 {
        let hit = self.bsp.trace(point, point + direction * RAY_LENGTH, Vec3::ZERO, CLEAR);
        // What has no chart, such as the sky, neither glows nor occludes.
        let Some((hit, charts)) = hit.and_then(|hit| Some((hit, self.charts.at_node.get(&hit.node?)?)))
        else {
            return Vec4::W;
        };
        let distance = hit.time * RAY_LENGTH;
        let glow_of = |chart: &Chart| {
            let place =
                Some(chart.place_of(point + direction * distance)).filter(|&place| chart.spans(place))?;
            let [width, height] = chart.lattice();
            let at = (chart.to_texels(place) / FINENESS as f32).round();
            let glow = self.glow[chart.first_point
                + (at.y as usize).min(height - 1) * width
                + (at.x as usize).min(width - 1)];
            (glow[3] != 0).then(|| unpack(glow))
        };
        let mut facing = charts
            .iter()
            .map(|&chart| &self.charts.all[chart])
            .filter(|chart| chart.normal.dot(direction) < 0.0);
        facing.find_map(glow_of).map_or(Vec4::W, |glow| glow.extend((distance / OCCLUSION_REACH).min(1.0)))
    }
}
