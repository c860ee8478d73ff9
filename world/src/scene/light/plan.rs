//! Works out each lightmap's place in the world, and which lights fall on it.

use glam::{Mat3, Vec2};
use smallvec::SmallVec;
use wandwork_package::portable::Float;

use super::actor::LightTime;
use super::atlas::{AtlasLayout, LARGEST_TILE};
use super::bake::LumelGrid;
use super::intensity::EvaluatedLight;
use super::{Hsv, LightPlan, LightmapTile, LitMover, leaf_lights, light_list};
use crate::collision::{BACK, FRONT};
use crate::scene::faces::{FaceSurface, Faces};
use crate::scene::{BadLightmap, MoverSource, Problem, SceneSource};
use crate::stored::{Lightmap, MAX_ZONES, Model, PolyFlags};

/// This limit and [`MOST_LUMEL_LIGHTS`] are over twenty times what large maps need. They keep a bad file from
/// exhausting time or memory.
const MOST_LUMELS: usize = 1 << 26;
const MOST_LUMEL_LIGHTS: usize = 1 << 31;
/// The fixed cost of adding a light to a lightmap, counted in lumels.
const LIGHT_OVERHEAD: usize = 64;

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
            brightness: source.brightness.at_least(0.0),
            evaluated_lights: Vec::new(),
            is_listed: vec![false; source.lights.len()],
            number_of_export: vec![None; source.map.exports().len()],
            listed_lights: Vec::with_capacity(source.bsp.model().lights.len()),
            movers: source.movers.iter().map(lit_mover).collect(),
            tiles: Vec::with_capacity(faces.surfaces.len()),
            tiles_of_surface: vec![SmallVec::new(); faces.surfaces.len()],
            layout: AtlasLayout::new(&[]),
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
            problem: None,
        };
        for face in &faces.faces {
            let is_two_sided = faces.surface(face).flags.contains(PolyFlags::TWO_SIDED);
            planner.add_side(face.surface as usize, face.zones[FRONT]);
            if is_two_sided {
                planner.add_side(face.surface as usize, face.zones[BACK]);
            }
        }
        let Planner { mut plan, problem, .. } = planner;
        for (mover, model) in plan.movers.iter_mut().zip(mover_models) {
            mover.shadow_bits = model.shadow_bits;
        }
        if let Some(cause) = problem {
            problems.push(Problem { object: source.map.name().to_owned(), cause: cause.into() });
        }
        let evaluated = |(number, light)| {
            EvaluatedLight::new(light, LightTime::START, plan.brightness)
                .filter(|_| plan.is_baked(number, light))
        };
        plan.evaluated_lights = source.lights.iter().enumerate().map(evaluated).collect();
        plan.layout = AtlasLayout::new(&plan.tiles);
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
    problem: Option<BadLightmap>,
}

impl Planner<'_> {
    fn add_side(&mut self, surface: usize, zone: u8) {
        let (ambient, tiles) = (self.source.zone(zone).ambient, &self.plan.tiles);
        let known = self.plan.tiles_of_surface[surface]
            .iter()
            .copied()
            .find(|&tile| tiles[tile as usize].ambient == ambient);
        let number = match known {
            Some(number) => number,
            None => {
                let Some(tile) = self.tile(&self.faces.surfaces[surface], ambient) else { return };
                let number = self.plan.tiles.len() as u32;
                if let Some(mover) = tile.mover {
                    self.plan.movers[mover as usize].tiles.push(number);
                }
                self.plan.tiles.push(tile);
                self.plan.tiles_of_surface[surface].push(number);
                number
            }
        };
        self.plan.tiles[number as usize].zones |= 1 << (usize::from(zone) % MAX_ZONES);
    }

    fn tile(&mut self, surface: &FaceSurface, ambient: Hsv) -> Option<LightmapTile> {
        let model = surface.mover.map_or(self.source.bsp.model(), |mover| &self.mover_models[mover as usize]);
        let lightmap = model.lightmaps.get(usize::try_from(surface.lightmap).ok()?)?;
        if surface.flags.intersects(PolyFlags::UNLIT | PolyFlags::INVISIBLE) {
            return None;
        }
        let (first, special) =
            (self.plan.listed_lights.len(), surface.flags.contains(PolyFlags::SPECIAL_LIT));
        // A surface with only ambient light needs just one lumel.
        let plain = LightmapTile {
            grid: LumelGrid::POINT,
            mapping: [Vec2::ZERO; 2],
            ambient,
            lights: 0..0,
            zones: 0,
            mover: surface.mover,
            special,
        };
        let grid = self.lit_grid(surface, model, lightmap);
        if let Err(cause) = grid {
            self.problem = Some(cause);
        }
        let Ok(Some(grid)) = grid else {
            self.plan.listed_lights.truncate(first);
            return Some(plain);
        };
        let mapping = [lightmap.pan.truncate(), Vec2::from_array(lightmap.scale).recip()];
        Some(LightmapTile {
            grid,
            mapping,
            lights: first as u32..self.plan.listed_lights.len() as u32,
            ..plain
        })
    }

    /// Makes a lightmap's grid and appends its lights to the plan. Returns `None` if no light can ever fall on it.
    fn lit_grid(
        &mut self,
        surface: &FaceSurface,
        model: &Model,
        lightmap: &Lightmap,
    ) -> Result<Option<LumelGrid>, BadLightmap> {
        let grid = grid_of(surface, lightmap)?;
        let (first, lumels) = (self.plan.listed_lights.len(), (grid.width + 2) * (grid.height + 2));
        let mover = surface.mover.map(|mover| self.source.movers[mover as usize]);
        let grid = match mover {
            Some(mover) if mover.relit => {
                for _ in leaf_lights(&self.source.bsp, mover.lit_at.location) {
                    self.spend(lumels)?;
                }
                grid
            }
            _ => {
                self.list_lights(model, lightmap, grid.mask_len(), lumels)?;
                if self.plan.listed_lights.len() == first {
                    return Ok(None);
                }
                mover.map_or(grid, |mover| grid.placed(mover.lit_at))
            }
        };
        self.lumels_left = self.lumels_left.checked_sub(lumels).ok_or(BadLightmap::TooMuchLight)?;
        Ok(Some(grid))
    }

    fn list_lights(
        &mut self,
        model: &Model,
        lightmap: &Lightmap,
        mask_len: usize,
        lumels: usize,
    ) -> Result<(), BadLightmap> {
        let mut mask = lightmap.first_byte as u32 as usize;
        for actor in light_list(model, lightmap.first_light) {
            self.spend(lumels)?;
            if mask + mask_len > model.shadow_bits.len() {
                return Err(BadLightmap::NoShadows);
            }
            if let Some(light) = self.plan.number_of(actor) {
                self.plan.listed_lights.push((light, mask as u32));
                self.plan.is_listed[light as usize] = true;
            }
            mask += mask_len;
        }
        Ok(())
    }

    fn spend(&mut self, lumels: usize) -> Result<(), BadLightmap> {
        self.work_left = self.work_left.saturating_sub(lumels + LIGHT_OVERHEAD);
        if self.work_left == 0 { Err(BadLightmap::TooMuchLight) } else { Ok(()) }
    }
}

/// Works out where a lightmap's lumels lie, in its own model's space.
fn grid_of(surface: &FaceSurface, lightmap: &Lightmap) -> Result<LumelGrid, BadLightmap> {
    if !lightmap.size.iter().all(|side| (1..=LARGEST_TILE).contains(side)) {
        return Err(BadLightmap::Size);
    }
    // The texture axes need not lie in the surface's plane, so stepping along them would leave it. The inverse
    // gives steps that stay in it.
    let from_texels = Mat3::from_cols(surface.axes[0], surface.axes[1], surface.normal).transpose().inverse();
    Ok(LumelGrid {
        origin: surface.base + from_texels * lightmap.pan.with_z(0.0),
        across: from_texels.x_axis * lightmap.scale[0],
        down: from_texels.y_axis * lightmap.scale[1],
        normal: surface.normal,
        width: lightmap.size[0] as usize,
        height: lightmap.size[1] as usize,
    })
}
