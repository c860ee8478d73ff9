//! Sums a lightmap again when one of its lights has changed, or its mover has moved.

use std::collections::HashMap;

use wandwork_package::ObjectRef;

use super::atlas::PAGE_WIDTH;
use super::bake::{LightAccumulator, Sums};
use super::intensity::EvaluatedLight;
use super::{LightPlan, LightmapTile, leaf_lights};
use crate::collision::Placement;
use crate::scene::{DrawList, Scene};

/// Relit lightmaps for the pages of [`Scene::lightmaps`], packed side by side in one image so that they upload at
/// once.
#[derive(Debug)]
pub struct LightmapUpdates {
    pixels: Vec<[u8; 4]>,
    updates: Vec<LightmapUpdate>,
    /// Where in the image the next lightmap goes.
    column: usize,
    row: usize,
    alignment: usize,
}

impl Default for LightmapUpdates {
    fn default() -> Self {
        Self::aligned_to(1)
    }
}

/// One relit lightmap with its border. Each pair of numbers is across, then down.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LightmapUpdate {
    /// The index of the lightmap's first pixel in [`LightmapUpdates::pixels`].
    pub start: usize,
    /// The size, in lumels.
    pub size: [u32; 2],
    /// The atlas page that the lightmap belongs in.
    pub page: u32,
    /// The lightmap's top left corner in that page.
    pub corner: [u32; 2],
}

impl LightmapUpdates {
    /// The width of the image, in pixels.
    pub const WIDTH: usize = PAGE_WIDTH;

    /// An empty image, in which each lightmap will start at a column that is a multiple of `columns`.
    pub fn aligned_to(columns: usize) -> Self {
        Self { pixels: Vec::new(), updates: Vec::new(), column: 0, row: 0, alignment: columns.max(1) }
    }

    /// The image, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Where each lightmap is in the image, and where it belongs in the atlas.
    pub fn updates(&self) -> &[LightmapUpdate] {
        &self.updates
    }

    /// Removes all the lightmaps, and keeps the memory.
    pub fn clear(&mut self) {
        self.pixels.clear();
        self.updates.clear();
        self.column = 0;
        self.row = 0;
    }

    fn add(&mut self, plan: &LightPlan, number: usize, accumulator: &LightAccumulator) {
        let (grid, slot) = (&plan.tiles[number].grid, plan.layout.slots[number]);
        let (width, height) = (grid.width + 2, grid.height + 2);
        if self.column + width > Self::WIDTH {
            self.column = 0;
            self.row = self.pixels.len() / Self::WIDTH;
        }
        self.pixels.resize(self.pixels.len().max((self.row + height) * Self::WIDTH), [0; 4]);
        accumulator.store(grid, &mut self.pixels[self.row * Self::WIDTH..], Self::WIDTH, self.column);
        self.updates.push(LightmapUpdate {
            start: self.row * Self::WIDTH + self.column,
            size: [width as u32, height as u32],
            page: slot.page.into(),
            corner: [slot.column.into(), slot.row.into()],
        });
        self.column = (self.column + width).next_multiple_of(self.alignment);
    }
}

/// Tracks which lightmaps are stale, and bakes them again when they come into sight.
pub(super) struct Relighter {
    evaluated_lights: Vec<Option<EvaluatedLight>>,
    /// For each light, whether it has ever changed. `changed` lists the lights that changed in this frame.
    is_live: Vec<bool>,
    changed: Vec<usize>,
    /// For each light, the tiles that list it. The table is built when a light first changes.
    tiles_of_light: Vec<Vec<u32>>,
    stale: Vec<u32>,
    is_stale: Vec<bool>,
    /// For each tile that has been relit, the sum of the lights that have never changed.
    steady_sums: HashMap<u32, Sums>,
    /// Where each mover was last lit.
    placements: Vec<Placement>,
    accumulator: LightAccumulator,
}

impl Relighter {
    pub(super) fn new(plan: &LightPlan) -> Self {
        Self {
            evaluated_lights: plan.evaluated_lights.clone(),
            is_live: vec![false; plan.evaluated_lights.len()],
            is_stale: vec![false; plan.tiles.len()],
            placements: plan.movers.iter().map(|mover| mover.source.lit_at).collect(),
            changed: Vec::new(),
            tiles_of_light: Vec::new(),
            stale: Vec::new(),
            steady_sums: HashMap::new(),
            accumulator: LightAccumulator::default(),
        }
    }

    /// Each of the scene's lights as lightmaps now take it.
    pub(super) fn lights(&self) -> &[Option<EvaluatedLight>] {
        &self.evaluated_lights
    }

    pub(super) fn set(&mut self, plan: &LightPlan, light: usize, evaluated: Option<EvaluatedLight>) {
        if std::mem::replace(&mut self.evaluated_lights[light], evaluated) == evaluated {
            return;
        }
        if self.tiles_of_light.is_empty() {
            self.tiles_of_light = vec![Vec::new(); self.evaluated_lights.len()];
            for (tile, number) in plan.tiles.iter().zip(0..) {
                for (light, _) in plan.listed(tile) {
                    self.tiles_of_light[light].push(number);
                }
            }
        }
        if !std::mem::replace(&mut self.is_live[light], true) {
            for tile in &self.tiles_of_light[light] {
                self.steady_sums.remove(tile);
            }
        }
        for index in 0..self.tiles_of_light[light].len() {
            self.mark_stale(self.tiles_of_light[light][index]);
        }
        self.changed.push(light);
    }

    /// Marks stale the tiles of each relit mover that has moved or whose lights have changed. Call it after a
    /// frame's lights are set.
    pub(super) fn follow_movers(
        &mut self,
        scene: &Scene,
        placements: &[Option<Placement>],
        numbers: &HashMap<ObjectRef, usize>,
    ) {
        for (index, (mover, placement)) in scene.light.movers.iter().zip(placements).enumerate() {
            let Some(placement) = placement.filter(|_| mover.source.relit) else { continue };
            let has_changed =
                |actor| numbers.get(&actor).is_some_and(|light| self.changed.binary_search(light).is_ok());
            if std::mem::replace(&mut self.placements[index], placement) != placement
                || !self.changed.is_empty() && leaf_lights(&scene.bsp, placement.location).any(has_changed)
            {
                for &tile in &mover.tiles {
                    self.mark_stale(tile);
                }
            }
        }
        self.changed.clear();
    }

    fn mark_stale(&mut self, tile: u32) {
        if !std::mem::replace(&mut self.is_stale[tile as usize], true) {
            self.stale.push(tile);
        }
    }

    pub(super) fn relight(
        &mut self,
        scene: &Scene,
        list: &DrawList,
        numbers: &HashMap<ObjectRef, usize>,
        updates: &mut LightmapUpdates,
    ) {
        let plan = &scene.light;
        let is_seen = |tile: &LightmapTile| match tile.mover {
            Some(mover) => list.sees_mover(mover),
            None => list.sees_in(tile.zones, tile.grid.bounds()),
        };
        let mut due: Vec<u32> =
            self.stale.extract_if(.., |&mut tile| is_seen(&plan.tiles[tile as usize])).collect();
        due.sort_unstable_by_key(|&tile| std::cmp::Reverse(plan.tiles[tile as usize].grid.height));
        for number in due {
            let tile = &plan.tiles[number as usize];
            match plan.relit_mover(tile) {
                Some(mover) => {
                    let placement = self.placements[mover];
                    let ambient = scene.zone(scene.bsp.region(placement.location).zone).ambient;
                    let lights = leaf_lights(&scene.bsp, placement.location)
                        .filter_map(|actor| self.evaluated_lights[*numbers.get(&actor)?]);
                    tile.bake_relit_mover(&mut self.accumulator, placement, ambient, lights);
                }
                None => self.bake_tile(scene, number),
            }
            self.is_stale[number as usize] = false;
            updates.add(plan, number as usize, &self.accumulator);
        }
    }

    fn bake_tile(&mut self, scene: &Scene, number: u32) {
        let plan = &scene.light;
        let Self { evaluated_lights, is_live, accumulator, steady_sums, .. } = self;
        let tile = &plan.tiles[number as usize];
        // A dark light clamps the sum at black, so the order of lights matters and the cached sums cannot be used.
        if plan
            .listed(tile)
            .any(|(light, _)| evaluated_lights[light].is_some_and(|evaluated| evaluated.is_dark()))
        {
            tile.start(accumulator);
            return plan.add_listed(&scene.bsp, tile, accumulator, |light| evaluated_lights[light].as_ref());
        }
        match steady_sums.get(&number) {
            Some(sums) => accumulator.resume(&tile.grid, sums),
            None => {
                tile.start(accumulator);
                plan.add_listed(&scene.bsp, tile, accumulator, |light| {
                    evaluated_lights[light].as_ref().filter(|_| !is_live[light])
                });
                steady_sums.insert(number, accumulator.sums().clone());
            }
        }
        plan.add_listed(&scene.bsp, tile, accumulator, |light| {
            evaluated_lights[light].as_ref().filter(|_| is_live[light])
        });
    }
}
