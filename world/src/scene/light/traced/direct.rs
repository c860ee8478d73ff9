//! The light that falls on a chart straight from its lights, with soft shadows.

use glam::{FloatExt, Mat3, Vec2, Vec3, Vec4};

use super::super::bake::LumelGrid;
use super::super::intensity::EvaluatedLight;
use super::charts::{Chart, FINENESS};
use super::samples::{self, Grid};
use super::sources::{RIM_POINTS, Role, Source};
use super::{BRIGHTEST, CLEAR, ChartLight, level, pack, to_byte};
use crate::Bsp;
use crate::scene::Scene;

/// If rays find less than this share of the light that the map stores on a chart, something that we take for solid
/// is not meant to cast a shadow, or the light is inside a wall. The stored shadow is then used, as the author saw it.
const LEAST_AGREEMENT: f32 = 0.5;
/// The points on a ball's rim are few, so they count for little, or the penumbra would have steps.
const INNER_WEIGHT: f32 = 0.85;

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
    let (mut bouncing, mut levels) = (lattice.map(|_, _| Vec3::ZERO), lattice.map(|_, _| Vec2::ZERO));
    for (number, mask) in plan.listed(tile).filter(|_| to_lumels.is_finite()) {
        let source = &sources[number];
        let Some((shape, [first, last])) =
            source.shape.and_then(|shape| Some((shape, within_reach(chart, &shape)?)))
        else {
            continue;
        };
        let stored =
            StoredShadow { bits: &bits[mask..][..tile.grid.mask_len()], grid: &tile.grid, to_lumels };
        let [first_texel, last_texel] = [first, last].map(|corner| corner.map(|at| at * FINENESS));
        let sample = |_, point| Sample { point, intensity: shape.intensity_at(point, chart.normal) };
        let (lattice, texels) =
            (lattice.part(first, last).map(sample), texels.part(first_texel, last_texel).map(sample));
        let [on_lattice, on_texels] = visibility(bsp, source, &stored, chart, [&lattice, &texels]);
        let arriving = |samples: &Grid<Sample>, seen: &Grid<f32>| {
            samples.map(|[x, y], it| it.intensity * seen.get(x, y).unwrap_or(0.0))
        };
        let (on_lattice, on_texels) = (arriving(&lattice, &on_lattice), arriving(&texels, &on_texels));
        // As in the lightmaps, a dark light takes away only what is there.
        let add = |sum: &mut Vec3, share: f32| {
            *sum = (*sum + source.colour * share).clamp(Vec3::ZERO, Vec3::splat(BRIGHTEST))
        };
        match chart.changing.iter().position(|&light| light == number) {
            Some(channel) => {
                changing.combine(first_texel, &on_texels, |shares, share| shares[channel] = share)
            }
            None => steady.combine(first_texel, &on_texels, add),
        }
        if source.role != Role::Switched {
            bouncing.combine(first, &on_lattice, add);
        }
        let shares = lattice.map(|[x, y], it| {
            Vec2::new(it.intensity * stored.at(it.point), on_lattice.get(x, y).unwrap_or(0.0))
        });
        levels.combine(first, &shares, |sums, shares| {
            *sums = (*sums + shares * level(source.colour)).clamp(Vec2::ZERO, Vec2::splat(BRIGHTEST))
        });
    }
    let changing = if chart.changing.is_empty() { Vec::new() } else { changing.filled().values };
    ChartLight {
        steady: steady.filled().values.iter().map(|light| pack(light.unwrap_or_default(), 1.0)).collect(),
        changing: changing.iter().map(|shares| shares.unwrap_or_default().to_array().map(to_byte)).collect(),
        glow: bouncing
            .filled()
            .values
            .iter()
            .map(|light| pack(light.unwrap_or_default() * chart.albedo, 1.0))
            .collect(),
        levels,
    }
}

/// A point, and the share of one light that would fall on it if nothing were in the way.
#[derive(Clone, Copy)]
struct Sample {
    point: Vec3,
    intensity: f32,
}

/// The first and the last corner of the part of a chart's lattice that a light may reach.
fn within_reach(chart: &Chart, light: &EvaluatedLight) -> Option<[[usize; 2]; 2]> {
    let (reach, height) = (light.unshadowed().reach(), (light.location - chart.origin).dot(chart.normal));
    let (centre, radius) =
        (chart.place_of(light.location), (reach * reach - height * height).max(0.0).sqrt());
    let last = Vec2::from(chart.lattice().map(|points| (points - 1) as f32));
    // Points that hang over an edge take their light from nearer in, so there is some to spare.
    let least = (chart.to_texels(centre - radius) / FINENESS as f32 - 2.0).max(Vec2::ZERO);
    let most = (chart.to_texels(centre + radius) / FINENESS as f32 + 3.0).min(last);
    (radius > 0.0 && least.cmple(most).all())
        .then(|| [least, most].map(|corner| corner.to_array().map(|at| at as usize)))
}

/// The share of a light's ball that each lattice point and each texel sees.
fn visibility(
    bsp: &Bsp,
    source: &Source,
    stored: &StoredShadow,
    chart: &Chart,
    [lattice, texels]: [&Grid<Sample>; 2],
) -> [Grid<f32>; 2] {
    let traced = |Sample { point, intensity }| {
        let limit = if intensity > 0.0 { stored.limit(point) } else { 0.0 };
        if limit == 0.0 { 0.0 } else { seen_from(bsp, source, point).min(limit) }
    };
    let as_stored = || [lattice, texels].map(|samples| samples.map(|_, sample| stored.at(sample.point)));
    if chart.is_mover {
        return as_stored();
    }
    let on_lattice = lattice.map(|_, sample| traced(sample));
    let expected =
        lattice.map(|_, sample| if sample.intensity > 0.0 { stored.at(sample.point) } else { 0.0 });
    let [found_sum, expected_sum] =
        [&on_lattice, &expected].map(|shares| shares.values.iter().flatten().sum::<f32>());
    if found_sum < LEAST_AGREEMENT * (expected_sum - 1.0) {
        return as_stored();
    }
    // A cell whose corners all see the whole light, or are all in its shadow, is the same throughout.
    let settled = lattice.map(|[x, y], sample| {
        let is_shaded = |seen| seen == 0.0 && stored.at(sample.point) < 0.5;
        on_lattice.get(x, y).filter(|&seen| seen == 1.0 || is_shaded(seen))
    });
    let on_texels = texels.map(|[x, y], sample| {
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
            settled.get((x + dx * (FINENESS - 1)) / FINENESS, (y + dy * (FINENESS - 1)) / FINENESS).flatten()
        });
        corners[0]
            .filter(|_| corners.iter().all(|&corner| corner == corners[0]))
            .unwrap_or_else(|| traced(sample))
    });
    [on_lattice, on_texels.blurred()]
}

fn seen_from(bsp: &Bsp, source: &Source, point: Vec3) -> f32 {
    let share = |ball: &[Vec3]| {
        ball.iter().filter(|&&end| bsp.is_line_clear(point, end, CLEAR)).count() as f32 / ball.len() as f32
    };
    match share(&source.ball(bsp)[..RIM_POINTS]) {
        all_or_none @ (0.0 | 1.0) => all_or_none,
        on_rim => on_rim.lerp(share(&source.ball(bsp)[RIM_POINTS..]), INNER_WEIGHT),
    }
}
