//! Ambient occlusion, and one bounce of the direct light.

use std::sync::LazyLock;

use glam::{FloatExt, Vec2, Vec3, Vec4};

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
const BOUNCE_GAIN: f32 = 0.45;
/// Authors placed weak lights to stand for ambient light, so occlusion dims direct light too: wholly below the first
/// of these levels, and not at all above the second.
const WEAK_AND_STRONG: [f32; 2] = [0.6, 1.8];
/// The least that occlusion leaves of direct light.
const DEEPEST_OCCLUSION: f32 = 0.35;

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
    /// Each point, and the share of its light that occlusion leaves.
    points: Grid<(Vec3, f32)>,
    /// The bounced light, and in W how open the point is.
    around: Grid<Vec4>,
    pub tally: Exposure,
}

impl Gathered {
    pub(super) fn add_to(self, chart: &Chart, light: &mut ChartLight, exposure: &Exposure) {
        let gains = self.points.map(|_, (point, share)| share * exposure.gain_at(point)).filled();
        let (around, width) = (self.around.filled(), chart.size()[0]);
        for (index, texel) in light.steady.iter_mut().enumerate() {
            let place = [index % width, index / width];
            let Some((around, gain)) = around.at_texel(place).zip(gains.at_texel(place)) else { continue };
            *texel = pack((unpack(*texel) + around.truncate()) * gain, around.w);
            if let Some(shares) = light.changing.get_mut(index) {
                *shares = shares.map(|share| to_byte(f32::from(share) / 255.0 * gain));
            }
        }
    }
}

/// The share of its light that a point keeps, given how open it is and the level of its direct light.
fn unoccluded(openness: f32, level: f32) -> f32 {
    let strength = f32::inverse_lerp(WEAK_AND_STRONG[0], WEAK_AND_STRONG[1], level).clamp(0.0, 1.0);
    DEEPEST_OCCLUSION.lerp(1.0, (openness * openness).lerp(1.0, strength))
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
            (smooth.get(x, y).unwrap_or(own).truncate() * BOUNCE_GAIN).extend(openness)
        });
        let points = points.map(|[x, y], point| {
            let (levels, around) = light.levels.get(x, y).zip(around.get(x, y)).unwrap_or_default();
            let share = unoccluded(around.w, levels.y);
            let traced = (levels.y + level(around.truncate())) * share;
            tally.add(point, Vec2::new(levels.x, traced) * level(chart.albedo) * chart.spacing.powi(2));
            (point, share)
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
