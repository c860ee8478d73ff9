//! Lightmaps. Maps store only shadows, so the colours are summed here from the light actors.

mod atlas;
mod bake;
mod lamp;
mod meshes;
mod source;

use std::ops::Range;

use glam::{Mat3, Vec2};
use smallvec::SmallVec;
use wandwork_package::ObjectRef;

use self::atlas::{Layout, Slot};
use self::bake::Grid;
use self::lamp::Lamp;
pub(super) use self::meshes::Candidates;
pub use self::meshes::{MeshLight, MeshLighting, MeshLights};
pub use self::source::{Hsv, Light};
use super::faces::{Faces, Sheet};
use super::{Problem, SceneSource};
use crate::collision::{BACK, FRONT};
use crate::stored::{Image, Lightmap, Model, PolyFlags};

/// Ambient light counts for this much. The binary reads as 1, but a half matches a retail capture.
const AMBIENT_GAIN: f32 = 0.5;
/// Limits on one scene, over twenty times what large maps need, so that a bad file cannot exhaust time or memory.
const MOST_LUMELS: usize = 1 << 26;
const MOST_LUMEL_LIGHTS: usize = 1 << 31;
/// What it costs to consider a light, counted in lumels.
const LIGHT_OVERHEAD: usize = 64;

/// One lightmap under one ambient light.
struct Tile {
    grid: Grid,
    /// From texture coordinates, before the surface's pan, to lumels: an offset and then a scale.
    mapping: [Vec2; 2],
    ambient: Hsv,
    /// Into [`LightPlan::shining`].
    lights: Range<u32>,
}

/// Every lightmap's lights and its place in the atlas. Geometry needs only this, so it is built during the baking.
pub(super) struct LightPlan<'a> {
    lamps: Vec<Lamp>,
    /// Lamps, each with its shadow mask if it has one.
    shining: Vec<(u32, Option<&'a [u8]>)>,
    tiles: Vec<Tile>,
    tiles_of_sheet: Vec<SmallVec<[u32; 2]>>,
    layout: Layout,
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
    /// From texture coordinates, before the surface's pan, to lumels of the page.
    pub(super) fn at(&self, texels: Vec2) -> Vec2 {
        (texels - self.offset) * self.scale + self.origin
    }
}

impl<'a> LightPlan<'a> {
    pub(super) fn new(source: &'a SceneSource, faces: &'a Faces, problems: &mut Vec<Problem>) -> Self {
        let mut planner = Planner::new(source, faces);
        let mut tiles: Vec<Tile> = Vec::with_capacity(faces.sheets.len());
        let mut tiles_of_sheet = vec![SmallVec::<[u32; 2]>::new(); faces.sheets.len()];
        for face in &faces.faces {
            let (sheet, known) = (faces.sheet(face), &mut tiles_of_sheet[face.sheet as usize]);
            let sides =
                if sheet.flags.contains(PolyFlags::TWO_SIDED) { &[FRONT, BACK][..] } else { &[FRONT] };
            for &side in sides {
                let ambient = source.zone(face.zones[side]).ambient;
                if known.iter().all(|&tile| tiles[tile as usize].ambient != ambient)
                    && let Some(tile) = planner.tile(sheet, ambient)
                {
                    known.push(tiles.len() as u32);
                    tiles.push(tile);
                }
            }
        }
        let problem = |cause: &str| Problem { object: source.map.name().to_owned(), cause: cause.to_owned() };
        problems.extend(planner.trouble.map(problem));
        let layout = Layout::new(&tiles);
        Self { lamps: planner.lamps, shining: planner.shining, tiles, tiles_of_sheet, layout }
    }

    /// None for a sheet with no lightmap, which is drawn unlit.
    pub(super) fn mapping(&self, sheet: u32, ambient: Hsv) -> Option<LightMapping> {
        let tiles = &self.tiles_of_sheet[sheet as usize];
        // A face that only its texture makes two-sided shows its front's light on both sides.
        let tile =
            *tiles.iter().find(|&&tile| self.tiles[tile as usize].ambient == ambient).or(tiles.first())?;
        let Slot { page, column, row } = self.layout.slots[tile as usize];
        let [offset, scale] = self.tiles[tile as usize].mapping;
        // Past the border, to the middle of the first lumel.
        Some(LightMapping { page, origin: Vec2::new(column.into(), row.into()) + 1.5, offset, scale })
    }

    pub(super) fn bake(&self) -> Vec<Image> {
        self.layout.fill(|canvas, tile| {
            let Tile { grid, ambient, lights, .. } = &self.tiles[tile];
            canvas.start(grid, ambient.to_rgb() * AMBIENT_GAIN);
            for &(lamp, mask) in &self.shining[lights.start as usize..lights.end as usize] {
                canvas.add(grid, &self.lamps[lamp as usize], mask);
            }
            grid
        })
    }
}

struct Planner<'a> {
    source: &'a SceneSource,
    faces: &'a Faces,
    lamps: Vec<Lamp>,
    lamp_of_export: Vec<Option<u32>>,
    dynamic_lamps: Vec<u32>,
    shining: Vec<(u32, Option<&'a [u8]>)>,
    lumels_left: usize,
    work_left: usize,
    trouble: Option<&'static str>,
}

impl<'a> Planner<'a> {
    fn new(source: &'a SceneSource, faces: &'a Faces) -> Self {
        let mut planner = Self {
            source,
            faces,
            lamps: Vec::new(),
            lamp_of_export: vec![None; source.map.exports().len()],
            dynamic_lamps: Vec::new(),
            shining: Vec::with_capacity(source.bsp.model().lights.len()),
            lumels_left: MOST_LUMELS,
            work_left: MOST_LUMEL_LIGHTS,
            trouble: None,
        };
        for light in &source.lights {
            let Some(lamp) = Lamp::new(light, source.brightness) else { continue };
            let index = planner.lamps.len() as u32;
            planner.lamps.push(lamp);
            if let Some(slot) = light.actor.export().and_then(|export| planner.lamp_of_export.get_mut(export))
            {
                *slot = Some(index);
            }
            if light.dynamic && light.radius != 0 {
                planner.dynamic_lamps.push(index);
            }
        }
        planner
    }

    fn tile(&mut self, sheet: &Sheet, ambient: Hsv) -> Option<Tile> {
        let model =
            sheet.mover.map_or(self.source.bsp.model(), |mover| &self.faces.mover_models[mover as usize]);
        let lightmap = model.lightmaps.get(usize::try_from(sheet.lightmap).ok()?)?;
        if sheet.flags.intersects(PolyFlags::UNLIT | PolyFlags::INVISIBLE) {
            return None;
        }
        let first = self.shining.len();
        let grid = self.grid(sheet, lightmap).and_then(|grid| self.add_lights(sheet, model, lightmap, grid));
        let grid = grid.inspect_err(|&cause| self.trouble = Some(cause)).ok();
        let Some(grid) = grid.filter(|_| self.shining.len() > first) else {
            // With only ambient light, one lumel says it all.
            self.shining.truncate(first);
            return Some(Tile { grid: Grid::POINT, mapping: [Vec2::ZERO; 2], ambient, lights: 0..0 });
        };
        let mapping = [lightmap.pan.truncate(), Vec2::from_array(lightmap.scale).recip()];
        Some(Tile { grid, mapping, ambient, lights: first as u32..self.shining.len() as u32 })
    }

    fn grid(&self, sheet: &Sheet, lightmap: &Lightmap) -> Result<Grid, &'static str> {
        if !lightmap.size.iter().all(|side| (1..=atlas::LARGEST_TILE).contains(side)) {
            return Err("a lightmap is empty or too large, and shows only ambient light");
        }
        // The axes need not lie in the plane, so stepping along them would leave it.
        let from_texels = Mat3::from_cols(sheet.axes[0], sheet.axes[1], sheet.normal).transpose().inverse();
        let mut grid = Grid {
            origin: sheet.base + from_texels * lightmap.pan.with_z(0.0),
            across: from_texels.x_axis * lightmap.scale[0],
            down: from_texels.y_axis * lightmap.scale[1],
            normal: sheet.normal,
            width: lightmap.size[0] as usize,
            height: lightmap.size[1] as usize,
        };
        if let Some(mover) = sheet.mover {
            let to_world = self.source.movers[mover as usize].lit_at.to_world();
            grid.origin = to_world.transform_point3(grid.origin);
            [grid.across, grid.down] = [grid.across, grid.down].map(|step| to_world.transform_vector3(step));
            grid.normal = (to_world.matrix3.inverse().transpose() * grid.normal).normalize_or_zero();
        }
        Ok(grid)
    }

    fn add_lights(
        &mut self,
        sheet: &Sheet,
        model: &'a Model,
        lightmap: &Lightmap,
        grid: Grid,
    ) -> Result<Grid, &'static str> {
        let (first, lumels) = (self.shining.len(), (grid.width + 2) * (grid.height + 2));
        let special = sheet.flags.contains(PolyFlags::SPECIAL_LIT);
        let relit = sheet.mover.map(|mover| &self.source.movers[mover as usize]).filter(|mover| mover.relit);
        if let Some(mover) = relit {
            let (level, leaf) = (self.source.bsp.model(), self.source.bsp.region(mover.lit_at.location).leaf);
            let list = leaf
                .and_then(|leaf| level.leaves.get(leaf as usize))
                .map_or(-1, |leaf| leaf.permeating_lights);
            for actor in light_list(level, list) {
                self.spend(lumels)?;
                let faces = |lamp: &Lamp| {
                    lamp.special == special && (lamp.location - grid.origin).dot(grid.normal) > 0.0
                };
                let lamp = self.lamp_of(actor).filter(|&lamp| faces(&self.lamps[lamp as usize]));
                self.shining.extend(lamp.map(|lamp| (lamp, None)));
            }
        } else {
            let bits =
                usize::try_from(lightmap.first_byte).ok().and_then(|first| model.shadow_bits.get(first..));
            let mut masks = bits.unwrap_or_default().chunks_exact(grid.mask_len());
            for actor in light_list(model, lightmap.first_light) {
                self.spend(lumels)?;
                let mask =
                    masks.next().ok_or("a lightmap lacks its shadows, and shows only ambient light")?;
                self.shining.extend(self.lamp_of(actor).map(|lamp| (lamp, Some(mask))));
            }
        }
        let listed = first..self.shining.len();
        for index in 0..self.dynamic_lamps.len() {
            let dynamic = self.dynamic_lamps[index];
            let lamp = &self.lamps[dynamic as usize];
            let is_listed = || self.shining[listed.clone()].iter().any(|&(lamp, _)| lamp == dynamic);
            if lamp.special == special && grid.is_near(lamp) && !is_listed() {
                self.spend(lumels)?;
                self.shining.push((dynamic, None));
            }
        }
        if self.shining.len() > first {
            self.lumels_left = self.lumels_left.checked_sub(lumels).ok_or(TOO_MUCH)?;
        }
        Ok(grid)
    }

    fn lamp_of(&self, actor: ObjectRef) -> Option<u32> {
        *self.lamp_of_export.get(actor.export()?)?
    }

    fn spend(&mut self, lumels: usize) -> Result<(), &'static str> {
        self.work_left = self.work_left.saturating_sub(lumels + LIGHT_OVERHEAD);
        if self.work_left == 0 { Err(TOO_MUCH) } else { Ok(()) }
    }
}

const TOO_MUCH: &str = "there is too much light to bake, and some surfaces show only ambient light";

fn light_list(model: &Model, first: i32) -> impl Iterator<Item = ObjectRef> {
    let list = usize::try_from(first).ok().and_then(|first| model.lights.get(first..)).unwrap_or_default();
    list.iter().copied().take_while(|actor| !actor.is_none())
}
