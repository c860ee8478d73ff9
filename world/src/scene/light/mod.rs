//! Lightmaps. Maps store only shadows, so the colours are summed here from the light actors.

mod actor;
mod atlas;
mod bake;
mod intensity;
mod live;
mod meshes;
mod plan;
mod relight;
mod traced;

use std::ops::Range;

use glam::{Vec2, Vec3};
use smallvec::SmallVec;
use wandwork_package::ObjectRef;

pub use self::actor::{Hsv, Light};
use self::atlas::{AtlasLayout, AtlasSlot};
use self::bake::{LightAccumulator, LumelGrid};
pub use self::intensity::DynamicLight;
use self::intensity::EvaluatedLight;
pub use self::live::{FogSphere, Lighting};
pub use self::meshes::{MeshLight, MeshLighting, MeshLights};
pub use self::relight::{LightmapUpdate, LightmapUpdates};
pub use self::traced::{LightCache, Shaft, TracedLight, TracedVertex, Tracing};
use super::MoverSource;
use crate::collision::{Bsp, Placement};
use crate::stored::{Image, Model};

/// Ambient light is multiplied by this. Retail's binary reads as 1, but a half matches a capture of the retail
/// game.
const AMBIENT_GAIN: f32 = 0.5;

/// One lightmap under one ambient light.
struct LightmapTile {
    /// The lumels in world space, or in the brush's space for a mover that is relit as it moves.
    grid: LumelGrid,
    /// The offset and then the scale that take texture coordinates, before the surface's pan, to lumels.
    mapping: [Vec2; 2],
    ambient: Hsv,
    /// The tile's range of [`LightPlan::listed_lights`].
    lights: Range<u32>,
    /// A bit for each zone that the tile faces.
    zones: u64,
    mover: Option<u32>,
    special: bool,
}

struct LitMover {
    source: MoverSource,
    shadow_bits: Vec<u8>,
    tiles: Vec<u32>,
}

/// Every lightmap's lights and its place in the atlas. The geometry needs only this plan, so it can be built while
/// the lightmaps are baked.
pub(super) struct LightPlan {
    lights: Vec<Light>,
    brightness: f32,
    /// Each light as the lightmaps are first baked with it, or `None` if it adds nothing to them.
    evaluated_lights: Vec<Option<EvaluatedLight>>,
    is_listed: Vec<bool>,
    number_of_export: Vec<Option<u32>>,
    /// The lights of all the tiles, each as its index and the offset of its shadow mask.
    listed_lights: Vec<(u32, u32)>,
    movers: Vec<LitMover>,
    tiles: Vec<LightmapTile>,
    tiles_of_surface: Vec<SmallVec<[u32; 2]>>,
    layout: AtlasLayout,
}

/// Where a face's light lies in the atlas.
#[derive(Clone, Copy)]
pub(super) struct LightMapping {
    pub page: u16,
    origin: Vec2,
    offset: Vec2,
    scale: Vec2,
}

impl LightMapping {
    /// Converts texture coordinates, before the surface's pan, to lumels of the page.
    pub(super) fn at(&self, texels: Vec2) -> Vec2 {
        (texels - self.offset) * self.scale + self.origin
    }
}

impl LightPlan {
    /// Finds a surface's lightmap under this ambient light. Returns `None` for a surface with no lightmap, which is
    /// drawn unlit.
    pub(super) fn mapping(&self, surface: u32, ambient: Hsv) -> Option<LightMapping> {
        let tiles = &self.tiles_of_surface[surface as usize];
        // A face that only its texture makes two-sided shows its front's light on both sides.
        let tile =
            *tiles.iter().find(|&&tile| self.tiles[tile as usize].ambient == ambient).or(tiles.first())?;
        let AtlasSlot { page, column, row } = self.layout.slots[tile as usize];
        let [offset, scale] = self.tiles[tile as usize].mapping;
        // Adding 1.5 skips the border and reaches the middle of the first lumel.
        Some(LightMapping { page, origin: Vec2::new(column.into(), row.into()) + 1.5, offset, scale })
    }

    pub(super) fn bake(&self, bsp: &Bsp) -> Vec<Image> {
        self.layout.fill(|accumulator, tile| {
            let tile = &self.tiles[tile];
            if let Some(mover) = self.relit_mover(tile) {
                let placement = self.movers[mover].source.lit_at;
                let lights = leaf_lights(bsp, placement.location)
                    .filter_map(|actor| self.evaluated_lights[self.number_of(actor)? as usize]);
                tile.bake_relit_mover(accumulator, placement, tile.ambient, lights);
            } else {
                tile.start(accumulator);
                self.add_listed(bsp, tile, accumulator, |light| self.evaluated_lights[light].as_ref());
            }
            &tile.grid
        })
    }

    /// Whether a light, in its state `now`, is baked into lightmaps. A dynamic light is baked only while it stands
    /// where its shadows were stored.
    fn is_baked(&self, number: usize, now: &Light) -> bool {
        !now.dynamic || self.is_listed[number] && now.location == self.lights[number].location
    }

    pub(super) fn mover_sources(&self) -> impl Iterator<Item = MoverSource> {
        self.movers.iter().map(|mover| mover.source)
    }

    fn number_of(&self, actor: ObjectRef) -> Option<u32> {
        *self.number_of_export.get(actor.export()?)?
    }

    /// The index of a tile's mover, if that mover is relit wherever it goes.
    fn relit_mover(&self, tile: &LightmapTile) -> Option<usize> {
        tile.mover.map(|mover| mover as usize).filter(|&mover| self.movers[mover].source.relit)
    }

    fn listed(&self, tile: &LightmapTile) -> impl Iterator<Item = (usize, usize)> {
        let listed = &self.listed_lights[tile.lights.start as usize..tile.lights.end as usize];
        listed.iter().map(|&(light, mask)| (light as usize, mask as usize))
    }

    fn add_listed<'a>(
        &self,
        bsp: &Bsp,
        tile: &LightmapTile,
        accumulator: &mut LightAccumulator,
        evaluated_of: impl Fn(usize) -> Option<&'a EvaluatedLight>,
    ) {
        let bits =
            tile.mover.map_or(&bsp.model().shadow_bits, |mover| &self.movers[mover as usize].shadow_bits);
        for (light, mask) in self.listed(tile) {
            if let Some(evaluated) = evaluated_of(light) {
                accumulator.add(&tile.grid, evaluated, Some(&bits[mask..][..tile.grid.mask_len()]));
            }
        }
    }
}

impl LightmapTile {
    fn start(&self, accumulator: &mut LightAccumulator) {
        accumulator.start(&self.grid, self.ambient.to_rgb() * AMBIENT_GAIN);
    }

    /// Sums the tile of a mover at `placement`, with no shadows, from those of `lights` that lie in front of it.
    fn bake_relit_mover(
        &self,
        accumulator: &mut LightAccumulator,
        placement: Placement,
        ambient: Hsv,
        lights: impl Iterator<Item = EvaluatedLight>,
    ) {
        let grid = self.grid.placed(placement);
        accumulator.start(&grid, ambient.to_rgb() * AMBIENT_GAIN);
        let falls = |evaluated: &EvaluatedLight| {
            evaluated.special == self.special && (evaluated.location - grid.origin).dot(grid.normal) > 0.0
        };
        for evaluated in lights.filter(falls) {
            accumulator.add(&grid, &evaluated, None);
        }
    }
}

/// A leaf's list of lights is cut off at this length, far beyond any real one, to bound the work that a bad file
/// can ask of a frame.
const LONGEST_LEAF_LIST: usize = 1024;

/// The lights that reach the leaf that holds a point. In solid space there are none.
pub(crate) fn leaf_lights(bsp: &Bsp, point: Vec3) -> impl Iterator<Item = ObjectRef> {
    let leaf = bsp.region(point).leaf.and_then(|leaf| bsp.model().leaves.get(leaf as usize));
    light_list(bsp.model(), leaf.map_or(-1, |leaf| leaf.permeating_lights)).take(LONGEST_LEAF_LIST)
}

fn light_list(model: &Model, first: i32) -> impl Iterator<Item = ObjectRef> {
    let list = usize::try_from(first).ok().and_then(|first| model.lights.get(first..)).unwrap_or_default();
    list.iter().copied().take_while(|actor| !actor.is_none())
}
