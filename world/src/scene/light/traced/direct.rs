//! The light that falls on a chart straight from its lights, with soft shadows.

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::super::bake::LumelGrid;
use super::charts::{Chart, FINENESS};
use super::samples::{self, Grid};
use super::sources::{BALL_POINTS, RIM_POINTS, Role, Source};
use super::{BRIGHTEST, CLEAR, ChartLight, pack, to_byte};
use crate::Bsp;
use crate::scene::Scene;

/// If rays find less than this share of the light that the map stores on a chart, something that we take for solid
/// is not meant to cast a shadow, or the light is inside a wall. The stored shadow is then used, as the author saw it.
const LEAST_AGREEMENT: f32 = 0.5;

/// One light's shadow on one surface, as the editor stored it.
struct StoredShadow<'a> {
    bits: &'a [u8],
    grid: &'a LumelGrid,
    to_lumels: Mat3,
}

impl StoredShadow<'_> {
    /// How much of the light reaches a point, from the lumels round it.
    fn at(&self, point: Vec3) -> f32 {
        let (grid, lumels) = (self.grid, (self.to_lumels * (point - self.grid.origin)).truncate());
        let lumels = lumels.clamp(Vec2::ZERO, Vec2::new((grid.width - 1) as f32, (grid.height - 1) as f32));
        // These weights are a blur of 1, 2, 1 followed by a linear filter, as the original look has it.
        let taps = |at: f32, count: usize| {
            let (first, share) = (at as usize, at.fract());
            let weights = [1.0 - share, 2.0 - share, 1.0 + share, share];
            [0, 1, 2, 3].map(|tap| ((first + tap).saturating_sub(1).min(count - 1), weights[tap] / 4.0))
        };
        let (across, mut sum) = (taps(lumels.x, grid.width), 0.0);
        for (y, wy) in taps(lumels.y, grid.height) {
            let row = &self.bits[y * grid.width.div_ceil(8)..];
            sum += wy * across.iter().map(|&(x, wx)| wx * f32::from(row[x / 8] >> (x % 8) & 1)).sum::<f32>();
        }
        sum
    }

    /// The most light that may reach a point. The editor knew of shadows that rays do not, such as a shut door's.
    fn limit(&self, point: Vec3) -> f32 {
        (self.at(point) * 4.0).min(1.0)
    }
}

pub(super) fn light(scene: &Scene, sources: &[Source], chart: &Chart) -> ChartLight {
    let (plan, bsp) = (&scene.light, &*scene.bsp);
    let tile = &plan.tiles[chart.tile];
    let bits = tile.mover.map_or(&bsp.model().shadow_bits, |mover| &plan.movers[mover as usize].shadow_bits);
    let to_lumels = Mat3::from_cols(tile.grid.across, tile.grid.down, tile.grid.normal).inverse();
    let (texels, lattice) = (samples::texels(chart, bsp), samples::lattice(chart, bsp));
    let (mut steady, mut changing) = (texels.map(|_, _| Vec3::ZERO), texels.map(|_, _| Vec4::ZERO));
    let mut bouncing = lattice.map(|_, _| Vec3::ZERO);
    for (number, mask) in plan.listed(tile).filter(|_| to_lumels.is_finite()) {
        let source = &sources[number];
        let Some(shape) = &source.shape else { continue };
        let stored =
            StoredShadow { bits: &bits[mask..][..tile.grid.mask_len()], grid: &tile.grid, to_lumels };
        let [on_lattice, on_texels] = visibility(bsp, source, &stored, chart, [&lattice, &texels]);
        let channel = chart.changing.iter().position(|&light| light == number);
        let arriving = |point: Option<Vec3>, seen: Option<f32>| {
            Some(seen.filter(|&seen| seen > 0.0)? * shape.intensity_at(point?, chart.normal))
        };
        let add = |sum: &mut Option<Vec3>, share: f32| {
            // As in the lightmaps, a dark light takes away only what is there.
            *sum = sum.map(|sum| (sum + source.colour * share).clamp(Vec3::ZERO, Vec3::splat(BRIGHTEST)));
        };
        for (index, &point) in texels.values.iter().enumerate() {
            match (arriving(point, on_texels.values[index]), channel.zip(changing.values[index].as_mut())) {
                (Some(share), Some((channel, shares))) => shares[channel] = share,
                (Some(share), None) => add(&mut steady.values[index], share),
                (None, _) => {}
            }
        }
        for (index, &point) in lattice.values.iter().enumerate().filter(|_| source.role != Role::Switched) {
            add(&mut bouncing.values[index], arriving(point, on_lattice.values[index]).unwrap_or(0.0));
        }
    }
    let changing = if chart.changing.is_empty() { Vec::new() } else { changing.dilated().values };
    ChartLight {
        steady: steady.dilated().values.iter().map(|light| pack(light.unwrap_or_default(), 1.0)).collect(),
        changing: changing.iter().map(|shares| shares.unwrap_or_default().to_array().map(to_byte)).collect(),
        glow: bouncing
            .dilated()
            .values
            .iter()
            .map(|light| light.map_or([0; 4], |light| pack(light * chart.albedo, 1.0)))
            .collect(),
    }
}

/// The share of a light's ball that each lattice point and each texel sees.
fn visibility(
    bsp: &Bsp,
    source: &Source,
    stored: &StoredShadow,
    chart: &Chart,
    [lattice, texels]: [&Grid<Vec3>; 2],
) -> [Grid<f32>; 2] {
    let reaches =
        |point: Vec3| source.shape.is_some_and(|shape| shape.intensity_at(point, chart.normal) > 0.0);
    let traced = |point: Vec3| {
        let limit = if reaches(point) { stored.limit(point) } else { 0.0 };
        if limit == 0.0 { 0.0 } else { seen_from(bsp, source, point).min(limit) }
    };
    let as_stored = || [lattice, texels].map(|points| points.map(|_, point| stored.at(point)));
    if chart.is_mover {
        return as_stored();
    }
    let on_lattice = lattice.map(|_, point| traced(point));
    let expected: f32 =
        lattice.values.iter().flatten().filter(|&&point| reaches(point)).map(|&point| stored.at(point)).sum();
    if on_lattice.values.iter().flatten().sum::<f32>() < LEAST_AGREEMENT * (expected - 1.0) {
        return as_stored();
    }
    // A cell whose corners all see the whole light, or all see none, is the same throughout.
    let on_texels = texels.map(|[x, y], point| {
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
            let [x, y] = [(x + dx * (FINENESS - 1)) / FINENESS, (y + dy * (FINENESS - 1)) / FINENESS];
            on_lattice.get(x, y).filter(|&seen| {
                seen == 1.0 || seen == 0.0 && lattice.get(x, y).is_some_and(|at| stored.at(at) < 0.5)
            })
        });
        corners[0]
            .filter(|_| corners.iter().all(|&corner| corner == corners[0]))
            .unwrap_or_else(|| traced(point))
    });
    [on_lattice, on_texels.blurred()]
}

fn seen_from(bsp: &Bsp, source: &Source, point: Vec3) -> f32 {
    let count = |ball: &[Vec3]| ball.iter().filter(|&&end| bsp.is_line_clear(point, end, CLEAR)).count();
    match count(&source.ball[..RIM_POINTS]) {
        0 => 0.0,
        RIM_POINTS => 1.0,
        on_rim => (on_rim + count(&source.ball[RIM_POINTS..])) as f32 / BALL_POINTS as f32,
    }
}
