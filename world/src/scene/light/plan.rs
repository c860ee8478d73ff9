//! Works out each lightmap's place in the world, and which lights fall on it.

use glam::{Mat3, Vec2};
use smallvec::SmallVec;

use super::atlas::{LARGEST_TILE, Layout};
use super::bake::Grid;
use super::lamp::Lamp;
use super::source::Moment;
use super::{Hsv, LightPlan, LitMover, Tile, leaf_lights, light_list};
use crate::collision::{BACK, FRONT};
use crate::scene::faces::{Faces, Sheet};
use crate::scene::{MoverSource, Problem, SceneSource};
use crate::stored::{Lightmap, MAX_ZONES, Model, PolyFlags};

/// Limits on one scene, over twenty times what large maps need, so that a bad file cannot exhaust time or memory.
const MOST_LUMELS: usize = 1 << 26;
const MOST_LUMEL_LIGHTS: usize = 1 << 31;
/// What it costs to consider a light, counted in lumels.
const LIGHT_OVERHEAD: usize = 64;
const TOO_MUCH: &str = "there is too much light to bake, and some surfaces show only ambient light";

impl LightPlan {
    pub(in crate::scene) fn new(
        source: &SceneSource,
        faces: &Faces,
        mover_models: Vec<Model>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let lit_mover =
            |&source: &MoverSource| LitMover { source, shadow_bits: Vec::new(), tiles: Vec::new() };
        let mut plan = Self {
            lights: source.lights.clone(),
            brightness: source.brightness.max(0.0),
            lamps: Vec::new(),
            is_listed: vec![false; source.lights.len()],
            number_of_export: vec![None; source.map.exports().len()],
            shining: Vec::with_capacity(source.bsp.model().lights.len()),
            movers: source.movers.iter().map(lit_mover).collect(),
            tiles: Vec::with_capacity(faces.sheets.len()),
            tiles_of_sheet: vec![SmallVec::new(); faces.sheets.len()],
            layout: Layout::new(&[]),
        };
        for (light, number) in source.lights.iter().zip(0..) {
            if let Some(slot) = light.actor.export().and_then(|export| plan.number_of_export.get_mut(export))
            {
                *slot = Some(number);
            }
        }
        let mut planner = Planner {
            source,
            faces,
            mover_models: &mover_models,
            plan,
            lumels_left: MOST_LUMELS,
            work_left: MOST_LUMEL_LIGHTS,
            trouble: None,
        };
        for face in &faces.faces {
            let is_two_sided = faces.sheet(face).flags.contains(PolyFlags::TWO_SIDED);
            planner.add_side(face.sheet as usize, face.zones[FRONT]);
            if is_two_sided {
                planner.add_side(face.sheet as usize, face.zones[BACK]);
            }
        }
        let Planner { mut plan, trouble, .. } = planner;
        plan.movers
            .iter_mut()
            .zip(mover_models)
            .for_each(|(mover, model)| mover.shadow_bits = model.shadow_bits);
        let problem = |cause: &str| Problem { object: source.map.name().to_owned(), cause: cause.to_owned() };
        problems.extend(trouble.map(problem));
        let lamp = |(number, light)| {
            Lamp::new(light, Moment::START, plan.brightness).filter(|_| plan.is_baked(number, light))
        };
        plan.lamps = source.lights.iter().enumerate().map(lamp).collect();
        plan.layout = Layout::new(&plan.tiles);
        plan
    }
}

struct Planner<'a> {
    source: &'a SceneSource,
    faces: &'a Faces,
    mover_models: &'a [Model],
    plan: LightPlan,
    lumels_left: usize,
    work_left: usize,
    trouble: Option<&'static str>,
}

impl Planner<'_> {
    fn add_side(&mut self, sheet: usize, zone: u8) {
        let (ambient, tiles) = (self.source.zone(zone).ambient, &self.plan.tiles);
        let known = self.plan.tiles_of_sheet[sheet]
            .iter()
            .copied()
            .find(|&tile| tiles[tile as usize].ambient == ambient);
        let number = known.or_else(|| {
            let (tile, number) =
                (self.tile(&self.faces.sheets[sheet], ambient)?, self.plan.tiles.len() as u32);
            tile.mover.inspect(|&mover| self.plan.movers[mover as usize].tiles.push(number));
            self.plan.tiles.push(tile);
            self.plan.tiles_of_sheet[sheet].push(number);
            Some(number)
        });
        number.inspect(|&number| {
            self.plan.tiles[number as usize].zones |= 1 << (usize::from(zone) % MAX_ZONES)
        });
    }

    fn tile(&mut self, sheet: &Sheet, ambient: Hsv) -> Option<Tile> {
        let model = sheet.mover.map_or(self.source.bsp.model(), |mover| &self.mover_models[mover as usize]);
        let lightmap = model.lightmaps.get(usize::try_from(sheet.lightmap).ok()?)?;
        if sheet.flags.intersects(PolyFlags::UNLIT | PolyFlags::INVISIBLE) {
            return None;
        }
        let (first, special) = (self.plan.shining.len(), sheet.flags.contains(PolyFlags::SPECIAL_LIT));
        // With only ambient light, one lumel says it all.
        let plain = Tile {
            grid: Grid::POINT,
            mapping: [Vec2::ZERO; 2],
            ambient,
            lights: 0..0,
            zones: 0,
            mover: sheet.mover,
            special,
        };
        let grid = self.lit_grid(sheet, model, lightmap).inspect_err(|&cause| self.trouble = Some(cause));
        let Ok(Some(grid)) = grid else {
            self.plan.shining.truncate(first);
            return Some(plain);
        };
        let mapping = [lightmap.pan.truncate(), Vec2::from_array(lightmap.scale).recip()];
        Some(Tile { grid, mapping, lights: first as u32..self.plan.shining.len() as u32, ..plain })
    }

    /// Lists its lights too. None if no light can ever fall on it.
    fn lit_grid(
        &mut self,
        sheet: &Sheet,
        model: &Model,
        lightmap: &Lightmap,
    ) -> Result<Option<Grid>, &'static str> {
        let grid = grid_of(sheet, lightmap)?;
        let (first, lumels) = (self.plan.shining.len(), (grid.width + 2) * (grid.height + 2));
        let mover = sheet.mover.map(|mover| self.source.movers[mover as usize]);
        let grid = match mover {
            Some(mover) if mover.relit => {
                leaf_lights(&self.source.bsp, mover.lit_at.location).try_for_each(|_| self.spend(lumels))?;
                grid
            }
            _ => {
                self.list_lights(model, lightmap, grid.mask_len(), lumels)?;
                if self.plan.shining.len() == first {
                    return Ok(None);
                }
                mover.map_or(grid, |mover| grid.placed(mover.lit_at))
            }
        };
        self.lumels_left = self.lumels_left.checked_sub(lumels).ok_or(TOO_MUCH)?;
        Ok(Some(grid))
    }

    fn list_lights(
        &mut self,
        model: &Model,
        lightmap: &Lightmap,
        mask_len: usize,
        lumels: usize,
    ) -> Result<(), &'static str> {
        let mut mask = lightmap.first_byte as u32 as usize;
        for actor in light_list(model, lightmap.first_light) {
            self.spend(lumels)?;
            if mask + mask_len > model.shadow_bits.len() {
                return Err("a lightmap lacks its shadows, and shows only ambient light");
            }
            if let Some(light) = self.plan.number_of(actor) {
                self.plan.shining.push((light, mask as u32));
                self.plan.is_listed[light as usize] = true;
            }
            mask += mask_len;
        }
        Ok(())
    }

    fn spend(&mut self, lumels: usize) -> Result<(), &'static str> {
        self.work_left = self.work_left.saturating_sub(lumels + LIGHT_OVERHEAD);
        if self.work_left == 0 { Err(TOO_MUCH) } else { Ok(()) }
    }
}

/// In its own model's space.
fn grid_of(sheet: &Sheet, lightmap: &Lightmap) -> Result<Grid, &'static str> {
    if !lightmap.size.iter().all(|side| (1..=LARGEST_TILE).contains(side)) {
        return Err("a lightmap is empty or too large, and shows only ambient light");
    }
    // The axes need not lie in the plane, so stepping along them would leave it.
    let from_texels = Mat3::from_cols(sheet.axes[0], sheet.axes[1], sheet.normal).transpose().inverse();
    Ok(Grid {
        origin: sheet.base + from_texels * lightmap.pan.with_z(0.0),
        across: from_texels.x_axis * lightmap.scale[0],
        down: from_texels.y_axis * lightmap.scale[1],
        normal: sheet.normal,
        width: lightmap.size[0] as usize,
        height: lightmap.size[1] as usize,
    })
}
