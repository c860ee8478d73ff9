//! Groups the level's polygons into charts, each a rectangle of texels in a page.
//!
//! A chart holds only polygons that touch, so that light cannot seep from one room to another that shares its floor.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::polygons::{Albedos, Polygon, touching};
use super::sources::{Role, Source};
use super::{CLEAR, TracedVertex};
use crate::scene::Scene;
use crate::scene::batches::Batch;
use crate::stored::Image;

/// Texels to a lumel, along each side. Every so many texels is a lattice point, at which the dearer rays are traced.
pub(super) const FINENESS: usize = 4;
const PAGE_SIDE: usize = 2048;
/// The texels' spacing in world units lies within these bounds, and is the usual one where there is no lightmap to go by.
const SPACINGS: [f32; 2] = [3.0, 48.0];
const USUAL_SPACING: f32 = 8.0;
/// A level that would need more texels than this gets coarser ones, which bounds the time and the memory.
const MOST_TEXELS: f32 = 8e6;
const MOST_PAGES: usize = 8;

pub(super) struct Chart {
    pub tile: usize,
    /// Each polygon's corners, in world units along `axes` from `origin`.
    pub polygons: Vec<Vec<Vec2>>,
    pub origin: Vec3,
    pub axes: [Vec3; 2],
    pub normal: Vec3,
    /// The world units between texels. The first texel is half of that before `origin`.
    pub spacing: f32,
    pub is_mover: bool,
    /// The mean colour of the surface's texture.
    pub albedo: Vec3,
    /// The lights that have a channel of their own.
    pub changing: SmallVec<[usize; 4]>,
    /// The index of the chart's first lattice point, among those of all charts.
    pub first_point: usize,
    extent: Vec2,
    vertices: Vec<Range<usize>>,
    page: usize,
    corner: [usize; 2],
}

pub(super) struct Charts {
    pub all: Vec<Chart>,
    pub vertices: Vec<TracedVertex>,
    /// The polygons that a ray may have hit when it stops at a BSP node, each by its chart and its index there.
    pub at_node: FxHashMap<u32, SmallVec<[[u32; 2]; 2]>>,
    /// The rows in use on each page.
    pub heights: Vec<usize>,
    /// The same for the charts with changing lights, which come first.
    pub changing_heights: Vec<usize>,
    pub point_count: usize,
}

impl Chart {
    /// The lattice points across and down.
    pub(super) fn lattice(&self) -> [usize; 2] {
        self.extent.to_array().map(|side| ((side / self.spacing + 1.0) / FINENESS as f32).ceil() as usize + 1)
    }

    /// The texels across and down.
    pub(super) fn size(&self) -> [usize; 2] {
        self.lattice().map(|points| (points - 1) * FINENESS + 1)
    }

    pub(super) fn to_world(&self, place: Vec2) -> Vec3 {
        self.origin + self.axes[0] * place.x + self.axes[1] * place.y
    }

    pub(super) fn to_texels(&self, place: Vec2) -> Vec2 {
        place / self.spacing + 0.5
    }

    pub(super) fn place_of(&self, point: Vec3) -> Vec2 {
        Vec2::from_array(self.axes.map(|axis| axis.dot(point - self.origin)))
    }

    /// Whether a place is on one of the polygons, or within a world unit of it.
    pub(super) fn holds(&self, polygon: usize, place: Vec2) -> bool {
        let corners = &self.polygons[polygon];
        corners.iter().zip(corners.iter().cycle().skip(1)).all(|(&from, &to)| {
            let inside = (to - from).perp_dot(place - from);
            inside >= 0.0 || inside * inside <= from.distance_squared(to)
        })
    }

    pub(super) fn store(&self, texels: &[[u8; 4]], pages: &mut [Image]) {
        let (width, [left, top]) = (self.size()[0], self.corner);
        for (row, line) in texels.chunks_exact(width).enumerate() {
            pages[self.page].pixels[(top + row) * PAGE_SIDE + left..][..width].copy_from_slice(line);
        }
    }

    /// Returns `None` for polygons that must keep their lightmap.
    fn new(scene: &Scene, sources: &[Source], tile: usize, polygons: Vec<Polygon>) -> Option<Self> {
        let (plan, normal) = (&scene.light, polygons[0].normal);
        let own = &plan.tiles[tile];
        let corners = || polygons.iter().flat_map(|polygon| &polygon.corners);
        // The longest edge is most often along the shape's length, which leaves the least of the rectangle empty.
        let edges =
            polygons.iter().flat_map(|polygon| polygon.corners.windows(2)).map(|ends| ends[1] - ends[0]);
        let across =
            edges.max_by(|a, b| a.length().total_cmp(&b.length()))?.reject_from(normal).try_normalize()?;
        let (axes, first) = ([across, normal.cross(across)], *corners().next()?);
        let flatten = |point: Vec3| Vec2::from_array(axes.map(|axis| axis.dot(point - first)));
        let least = corners().fold(Vec2::INFINITY, |least, &corner| least.min(flatten(corner)));
        let extent = corners().fold(Vec2::ZERO, |most, &corner| most.max(flatten(corner) - least));
        let lumel = if own.lights.is_empty() {
            USUAL_SPACING.max(extent.element_product().sqrt() / 128.0) * FINENESS as f32
        } else {
            own.grid.across.cross(own.grid.down).length().sqrt()
        };
        let spacing = (lumel / FINENESS as f32).clamp(SPACINGS[0], SPACINGS[1]);

        let centre = corners().sum::<Vec3>() / corners().count() as f32;
        let mut changing: Vec<usize> = plan.listed(own).map(|(light, _)| light).collect();
        changing.retain(|&light| sources[light].role != Role::Steady);
        let farness =
            |light: usize| plan.lights[light].location.distance(centre) / plan.lights[light].world_radius();
        changing
            .sort_by(|&a, &b| sources[a].role.cmp(&sources[b].role).then(farness(a).total_cmp(&farness(b))));
        // An animated light with no channel left stays at its mean, but a switched one would be plainly wrong.
        let sweeps = changing.iter().any(|&light| sources[light].role == Role::Sweeping);
        let has_too_many = changing.get(4).is_some_and(|&light| sources[light].role == Role::Switched);
        (!sweeps && !has_too_many && extent.is_finite() && spacing.is_finite()).then(|| Self {
            tile,
            polygons: polygons
                .iter()
                .map(|it| it.corners.iter().map(|&corner| flatten(corner) - least).collect())
                .collect(),
            origin: first + axes[0] * least.x + axes[1] * least.y,
            axes,
            normal,
            spacing: spacing.max(extent.max_element() / (PAGE_SIDE - 4 * FINENESS) as f32),
            is_mover: own.mover.is_some(),
            albedo: polygons[0].albedo,
            changing: changing.into_iter().take(4).collect(),
            first_point: 0,
            extent,
            vertices: polygons.iter().map(|polygon| polygon.vertices.clone()).collect(),
            page: 0,
            corner: [0; 2],
        })
    }
}

impl Charts {
    pub(super) fn new(scene: &Scene, sources: &[Source], albedos: &Albedos) -> Self {
        let sides: Vec<_> = polygons_by_side(scene, albedos).into_iter().collect();
        let of_side =
            |((tile, _), all)| touching(all).filter_map(move |group| Chart::new(scene, sources, tile, group));
        let mut all: Vec<Chart> = sides.into_par_iter().flat_map_iter(of_side).collect();
        let texels: usize = all.iter().map(|chart| chart.size().iter().product::<usize>()).sum();
        let coarsening = (texels as f32 / MOST_TEXELS).sqrt().max(1.0);
        all.iter_mut().for_each(|chart| chart.spacing *= coarsening);
        all.sort_by_cached_key(|chart| (chart.changing.is_empty(), std::cmp::Reverse(chart.size()[1])));

        let unlit = TracedVertex {
            texels: Vec2::ZERO,
            page: -1,
            has_changing: 0,
            lights: [0; 4],
            limits: [Vec2::ZERO; 2],
        };
        let mut charts = Self {
            all,
            vertices: vec![unlit; scene.vertices().len()],
            at_node: FxHashMap::default(),
            heights: Vec::new(),
            changing_heights: Vec::new(),
            point_count: 0,
        };
        charts.pack();
        for number in 0..charts.all.len() {
            charts.link(scene, number);
        }
        charts
    }

    /// Lays the charts on shelves, and drops those for which there is no room.
    fn pack(&mut self) {
        let (mut page, mut left, mut top, mut bottom) = (0, 0, 0, 0);
        self.all.retain_mut(|chart| {
            let [width, height] = chart.size();
            if left + width > PAGE_SIDE {
                (left, top) = (0, bottom);
            }
            if top + height > PAGE_SIDE {
                (page, left, top, bottom) = (page + 1, 0, 0, 0);
            }
            if page >= MOST_PAGES {
                return false;
            }
            (chart.page, chart.corner, chart.first_point) = (page, [left, top], self.point_count);
            (left, bottom) = (left + width, bottom.max(top + height));
            self.point_count += chart.lattice().iter().product::<usize>();
            let kinds = [&mut self.heights, &mut self.changing_heights];
            for heights in kinds.into_iter().take(if chart.changing.is_empty() { 1 } else { 2 }) {
                heights.resize(page + 1, 0);
                heights[page] = bottom;
            }
            true
        });
    }

    /// Points a chart's vertices at it, and notes the nodes that its polygons lie on.
    fn link(&mut self, scene: &Scene, number: usize) {
        let chart = &self.all[number];
        let corner = Vec2::from_array(chart.corner.map(|side| side as f32 + 0.5));
        let lights =
            std::array::from_fn(|channel| chart.changing.get(channel).map_or(0, |&light| light as u32));
        let (page, has_changing) = (chart.page as i32, (!chart.changing.is_empty()).into());
        let limits = [corner, corner + Vec2::from(chart.size().map(|side| (side - 1) as f32))];
        for ((polygon, vertices), index) in chart.polygons.iter().zip(&chart.vertices).zip(0..) {
            for (&place, vertex) in polygon.iter().zip(&mut self.vertices[vertices.clone()]) {
                *vertex = TracedVertex {
                    texels: corner + chart.to_texels(place),
                    page,
                    has_changing,
                    lights,
                    limits,
                };
            }
            let centre = chart.to_world(polygon.iter().sum::<Vec2>() / polygon.len() as f32);
            let hit = scene.bsp.trace(centre + chart.normal, centre - chart.normal, Vec3::ZERO, CLEAR);
            if let Some(node) = hit.and_then(|hit| hit.node).filter(|_| !chart.is_mover) {
                self.at_node.entry(node).or_default().push([number as u32, index]);
            }
        }
    }
}

pub(super) fn blank_page(&height: &usize) -> Image {
    Image { width: PAGE_SIDE as u32, height: height as u32, pixels: bytemuck::zeroed_vec(PAGE_SIDE * height) }
}

/// The lit polygons, by their lightmap's tile and by whether they face the way of its first.
fn polygons_by_side(scene: &Scene, albedos: &Albedos) -> BTreeMap<(usize, bool), Vec<Polygon>> {
    let plan = &scene.light;
    let slots = plan.layout.slots.iter().enumerate();
    let tiles: BTreeMap<_, _> =
        slots.map(|(tile, slot)| ((slot.page, slot.row, slot.column), tile)).collect();
    let tile_at = |page: u16, lumels: Vec2| {
        let (&(_, shelf, _), _) =
            tiles.range((page, 0, 0)..=(page, lumels.y as u16, u16::MAX)).next_back()?;
        tiles.range((page, shelf, 0)..=(page, shelf, lumels.x as u16)).next_back().map(|(_, &tile)| tile)
    };
    let mut sides = BTreeMap::<_, Vec<Polygon>>::new();
    let is_relit = |batch: &Batch| batch.mover.is_some_and(|mover| plan.movers[mover as usize].source.relit);
    let batches = scene.geometry.solid.iter().chain(&scene.geometry.blended);
    for batch in batches.filter(|batch| batch.state.opening.is_none() && !is_relit(batch)) {
        for polygon in Polygon::all_in(scene, batch, albedos).filter(|polygon| !polygon.is_unlit) {
            let own = &scene.vertices()[polygon.vertices.clone()];
            let lumels = own.iter().map(|vertex| vertex.lumels).sum::<Vec2>() / own.len() as f32;
            if let Some(tile) = tile_at(own[0].page, lumels) {
                let is_back =
                    sides.get(&(tile, false)).is_some_and(|front| front[0].normal.dot(polygon.normal) < 0.0);
                sides.entry((tile, is_back)).or_default().push(polygon);
            }
        }
    }
    sides
}
