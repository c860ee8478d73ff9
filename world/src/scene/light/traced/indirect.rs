//! Ambient occlusion, and one bounce of the direct light.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};

use super::super::intensity::noise;
use super::charts::{Chart, Charts, FINENESS};
use super::exposure::Exposure;
use super::samples::Grid;
use super::sources::{on_sphere, spiral};
use super::{CLEAR, ChartLight, level, pack, samples, to_byte, unpack};
use crate::Bsp;

const RAYS: usize = 40;
const RAYS_IN_THE_OPEN: usize = 24;
const RAY_LENGTH: f32 = 1024.0;
/// A surface occludes ambient light fully from no distance, and not at all from this one, in world units.
const OCCLUSION_REACH: f32 = 128.0;
const BOUNCE_GAIN: f32 = 0.6;
/// Authors placed weak lights to stand for ambient light, so occlusion takes this share of all other light too.
const OCCLUDED_SHARE: f32 = 0.6;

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

/// What a chart's lattice points see around them.
pub(super) struct Gathered {
    points: Grid<Vec3>,
    /// The bounced light, and in W how open the point is.
    around: Grid<Vec4>,
    pub tally: Exposure,
}

impl Gathered {
    pub(super) fn add_to(self, chart: &Chart, light: &mut ChartLight, exposure: &Exposure) {
        let gains = self.points.map(|_, point| exposure.gain_at(point)).filled();
        let (around, width) = (self.around.filled(), chart.size()[0]);
        for (index, texel) in light.steady.iter_mut().enumerate() {
            let place = [index % width, index / width];
            let Some((around, gain)) = around.at_texel(place).zip(gains.at_texel(place)) else { continue };
            let gain = gain * unoccluded(around.w);
            *texel = pack((unpack(*texel) + around.truncate()) * gain, around.w);
            if let Some(shares) = light.changing.get_mut(index) {
                *shares = shares.map(|share| to_byte(f32::from(share) / 255.0 * gain));
            }
        }
    }
}

fn unoccluded(openness: f32) -> f32 {
    1.0 - OCCLUDED_SHARE * (1.0 - openness)
}

impl Surroundings<'_> {
    pub(super) fn gather(&self, chart: &Chart, light: &ChartLight) -> Gathered {
        let points = samples::lattice(chart, self.bsp);
        let gathered = points.map(|[x, y], point| {
            // Each point turns the pattern, so that its error is a fine noise, which the blur removes.
            let turn = Vec2::from_angle(noise((y << 16 | x) as u32).x * std::f32::consts::TAU);
            let rays = HEMISPHERE.iter().map(|ray| {
                let flat = turn.rotate(ray.truncate());
                self.follow(point, chart.axes[0] * flat.x + chart.axes[1] * flat.y + chart.normal * ray.z)
            });
            rays.sum::<Vec4>() / RAYS as f32
        });
        let fine = gathered.blurred();
        let (smooth, mut tally) = (fine.blurred(), Exposure::default());
        let around = gathered.map(|[x, y], own| {
            // A mover's surroundings change as it moves.
            let openness = if chart.is_mover { 1.0 } else { own.w.midpoint(fine.get(x, y).unwrap_or(own).w) };
            let bounce = smooth.get(x, y).unwrap_or(own).truncate() * BOUNCE_GAIN;
            if let Some((point, levels)) = points.get(x, y).zip(light.levels.get(x, y)) {
                let traced = (levels.y + level(bounce)) * unoccluded(openness);
                tally.add(point, Vec2::new(levels.x, traced) * level(chart.albedo) * chart.spacing.powi(2));
            }
            bounce.extend(openness)
        });
        Gathered { points, around, tally }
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
        let Some((hit, polygons)) = hit.and_then(|hit| Some((hit, self.charts.at_node.get(&hit.node?)?)))
        else {
            return Vec4::W;
        };
        let distance = hit.time * RAY_LENGTH;
        let glow_of = |&[chart, polygon]: &[u32; 2]| {
            let chart =
                Some(&self.charts.all[chart as usize]).filter(|chart| chart.normal.dot(direction) < 0.0)?;
            let place = Some(chart.place_of(point + direction * distance))
                .filter(|&place| chart.holds(polygon as usize, place))?;
            let ([width, height], at) = (chart.lattice(), (chart.to_texels(place) / FINENESS as f32).round());
            Some(unpack(
                self.glow[chart.first_point
                    + (at.y as usize).min(height - 1) * width
                    + (at.x as usize).min(width - 1)],
            ))
        };
        polygons
            .iter()
            .find_map(glow_of)
            .map_or(Vec4::W, |glow| glow.extend((distance / OCCLUSION_REACH).min(1.0)))
    }
}
