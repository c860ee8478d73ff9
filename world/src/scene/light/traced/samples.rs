//! Where in the world a chart's texels take their light.
//!
//! A texel that hangs over its polygons' edge takes it from the nearest place on them, and never from inside a wall.

use glam::{Vec2, Vec3};

use super::charts::{Chart, FINENESS};
use crate::Bsp;

/// A sample is this many world units off its surface and in from its edges, clear of the BSP's rounding.
const CLEARANCE: f32 = 0.75;
/// Filtering reads texels up to this far outside the polygons.
const TEXEL_REACH: f32 = 1.5;

/// A rectangle of values in rows, some of which may be absent.
#[derive(Clone)]
pub(super) struct Grid<T> {
    pub width: usize,
    pub values: Vec<Option<T>>,
}

impl<T: Copy> Grid<T> {
    pub(super) fn get(&self, x: usize, y: usize) -> Option<T> {
        *self.values.get(y * self.width + x).filter(|_| x < self.width)?
    }

    /// Copies the rectangle between two corners, which are both within it.
    pub(super) fn part(&self, [left, top]: [usize; 2], [right, bottom]: [usize; 2]) -> Self {
        let rows = self.values.chunks_exact(self.width).take(bottom + 1).skip(top);
        Self { width: right + 1 - left, values: rows.flat_map(|row| &row[left..=right]).copied().collect() }
    }

    /// Changes each value that lies under one of `part`, whose corner is at `corner`.
    pub(super) fn combine<U: Copy>(
        &mut self,
        [left, top]: [usize; 2],
        part: &Grid<U>,
        mut change: impl FnMut(&mut T, U),
    ) {
        for (row, others) in
            self.values.chunks_exact_mut(self.width).skip(top).zip(part.values.chunks_exact(part.width))
        {
            for (value, other) in
                row[left..].iter_mut().zip(others).filter_map(|(value, other)| value.as_mut().zip(*other))
            {
                change(value, other);
            }
        }
    }

    /// Makes a value for each that is present, given its column and its row too.
    pub(super) fn map<U>(&self, mut change: impl FnMut([usize; 2], T) -> U) -> Grid<U> {
        let each = self.values.iter().enumerate();
        let values = each
            .map(|(index, value)| value.map(|value| change([index % self.width, index / self.width], value)));
        Grid { width: self.width, values: values.collect() }
    }
}

impl<T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>> Grid<T> {
    /// The weighted mean of those of some values that are present.
    pub(super) fn mean(&self, weighted: impl IntoIterator<Item = ([usize; 2], f32)>) -> Option<T> {
        let present =
            weighted.into_iter().filter_map(|([x, y], weight)| Some((self.get(x, y)? * weight, weight)));
        present.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).map(|(sum, weight)| sum * weight.recip())
    }

    /// The mean round a place, which is most of its own value if it has one.
    fn around(&self, [x, y]: [usize; 2]) -> Option<T> {
        let steps = [(usize::MAX, 1.0), (0, 2.0), (1, 1.0)];
        self.mean(steps.into_iter().flat_map(|(dy, wy)| {
            steps.map(|(dx, wx)| {
                ([x.wrapping_add(dx).min(self.width), y.wrapping_add(dy).min(self.values.len())], wx * wy)
            })
        }))
    }

    pub(super) fn blurred(&self) -> Self {
        self.map(|place, own| self.around(place).unwrap_or(own))
    }

    /// Fills every gap: those beside a value with the mean round them, and the rest from along their row or column.
    pub(super) fn filled(&self) -> Self {
        let each = self.values.iter().enumerate();
        let mut values: Vec<_> = each
            .map(|(index, value)| value.or_else(|| self.around([index % self.width, index / self.width])))
            .collect();
        for row in values.chunks_exact_mut(self.width) {
            spread(row, 1);
        }
        spread(&mut values, self.width);
        Self { width: self.width, values }
    }

    /// Reads a lattice at a texel.
    pub(super) fn at_texel(&self, texel: [usize; 2]) -> Option<T> {
        let [across, down] = texel.map(|at| {
            let share = (at % FINENESS) as f32 / FINENESS as f32;
            // No weight is quite 0, so that a texel beside an absent point takes its neighbour's value.
            [(at / FINENESS, 1.001 - share), (at / FINENESS + 1, 0.001 + share)]
        });
        self.mean(down.into_iter().flat_map(|(y, wy)| across.map(|(x, wx)| ([x, y], wx * wy))))
    }
}

/// Gives each gap the value that is `step` before it, or else the one that is `step` after it.
fn spread<T: Copy>(values: &mut [Option<T>], step: usize) {
    for index in step..values.len() {
        values[index] = values[index].or(values[index - step]);
    }
    for index in (step..values.len()).rev() {
        values[index - step] = values[index - step].or(values[index]);
    }
}

/// The points of a chart's texels.
pub(super) fn texels(chart: &Chart, bsp: &Bsp) -> Grid<Vec3> {
    points(chart, bsp, chart.size(), 1, TEXEL_REACH)
}

/// The points of a chart's lattice, which has all four corners of any cell with a texel in use.
pub(super) fn lattice(chart: &Chart, bsp: &Bsp) -> Grid<Vec3> {
    points(chart, bsp, chart.lattice(), FINENESS, TEXEL_REACH + 1.5 * FINENESS as f32)
}

/// Takes every `step` texels, if it is within `reach` texels of a polygon.
fn points(chart: &Chart, bsp: &Bsp, [width, height]: [usize; 2], step: usize, reach: f32) -> Grid<Vec3> {
    let mut nearest = vec![(reach * chart.spacing, None); width * height];
    for polygon in &chart.polygons {
        let centre = polygon.iter().sum::<Vec2>() / polygon.len() as f32;
        let (least, most) =
            polygon.iter().fold((centre, centre), |(least, most), &it| (least.min(it), most.max(it)));
        let [from, to] =
            [chart.to_texels(least) - reach, chart.to_texels(most) + reach].map(|it| it / step as f32);
        for y in from.y as usize..height.min(to.y as usize + 1) {
            for x in from.x as usize..width.min(to.x as usize + 1) {
                let (best, place) = (
                    &mut nearest[y * width + x],
                    (Vec2::new(x as f32, y as f32) * step as f32 - 0.5) * chart.spacing,
                );
                if best.0 > 0.0 {
                    let on = nearest_on(polygon, place);
                    if on.distance(place) < best.0 {
                        *best = (on.distance(place), Some(on + (centre - on).clamp_length_max(CLEARANCE)));
                    }
                }
            }
        }
    }
    let points =
        nearest.into_iter().map(|(_, place)| Some(chart.to_world(place?) + chart.normal * CLEARANCE));
    let all: Vec<Option<Vec3>> = points.collect();
    // A mover is often lit where it stands in a wall, and a faulty BSP may call a whole visible surface solid.
    let open: Vec<_> =
        all.iter().map(|point| point.filter(|&point| chart.is_mover || !bsp.is_solid(point))).collect();
    Grid { width, values: if open.iter().any(Option::is_some) { open } else { all } }
}

/// The nearest place on a convex polygon whose corners run anticlockwise.
fn nearest_on(polygon: &[Vec2], place: Vec2) -> Vec2 {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| (from, to - from));
    let facing = edges.filter(|&(from, along)| along.perp_dot(place - from) < 0.0);
    let on_edges = facing.map(|(from, along)| {
        from + along * ((place - from).dot(along) / along.length_squared()).clamp(0.0, 1.0)
    });
    on_edges.min_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place))).unwrap_or(place)
}
