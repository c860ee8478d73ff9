//! Sums a lightmap again when one of its lights has changed, or its mover has moved.

use std::collections::HashMap;

use wandwork_package::ObjectRef;

use super::atlas::PAGE_WIDTH;
use super::bake::{Canvas, Sums};
use super::lamp::Lamp;
use super::{LightPlan, Tile, leaf_lights};
use crate::collision::Placement;
use crate::scene::{DrawList, Scene};

/// New pieces for the pages of [`Scene::lightmaps`], side by side in one picture.
#[derive(Debug, Default)]
pub struct Patches {
    pixels: Vec<[u8; 4]>,
    patches: Vec<Patch>,
    /// Where the next one goes.
    column: usize,
    row: usize,
}

/// One lightmap with its border. Pairs are across, then down.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Patch {
    /// The index of its first pixel in [`Patches::pixels`].
    pub start: usize,
    /// In lumels.
    pub size: [u32; 2],
    /// The page that it belongs in.
    pub page: u32,
    /// Its corner there.
    pub corner: [u32; 2],
}

impl Patches {
    /// The pixels in a row.
    pub const WIDTH: usize = PAGE_WIDTH;

    /// In rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Where each piece is, and where it belongs.
    pub fn patches(&self) -> &[Patch] {
        &self.patches
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.pixels.clear();
        self.patches.clear();
        (self.column, self.row) = (0, 0);
    }

    fn add(&mut self, plan: &LightPlan, number: usize, canvas: &Canvas) {
        let (grid, slot) = (&plan.tiles[number].grid, plan.layout.slots[number]);
        let (width, height) = (grid.width + 2, grid.height + 2);
        if self.column + width > Self::WIDTH {
            (self.column, self.row) = (0, self.pixels.len() / Self::WIDTH);
        }
        self.pixels.resize(self.pixels.len().max((self.row + height) * Self::WIDTH), [0; 4]);
        canvas.store(grid, &mut self.pixels[self.row * Self::WIDTH..], Self::WIDTH, self.column);
        self.patches.push(Patch {
            start: self.row * Self::WIDTH + self.column,
            size: [width as u32, height as u32],
            page: slot.page.into(),
            corner: [slot.column.into(), slot.row.into()],
        });
        self.column += width;
    }
}

pub(super) struct Relighter {
    lamps: Vec<Option<Lamp>>,
    /// For each light: whether it has ever changed, and whether it has in this frame.
    is_live: Vec<bool>,
    changed: Vec<usize>,
    /// For each light, found when the first one changes.
    tiles_of_light: Vec<Vec<u32>>,
    stale: Vec<u32>,
    is_stale: Vec<bool>,
    /// For a tile that has been relit, the sum of all but its live lights.
    steady_sums: HashMap<u32, Sums>,
    /// Where each mover was last lit.
    placements: Vec<Placement>,
    canvas: Canvas,
}

impl Relighter {
    pub(super) fn new(plan: &LightPlan) -> Self {
        let (changed, tiles_of_light, stale, steady_sums, canvas) = Default::default();
        Self {
            lamps: plan.lamps.clone(),
            is_live: vec![false; plan.lamps.len()],
            is_stale: vec![false; plan.tiles.len()],
            placements: plan.movers.iter().map(|mover| mover.source.lit_at).collect(),
            changed,
            tiles_of_light,
            stale,
            steady_sums,
            canvas,
        }
    }

    pub(super) fn set(&mut self, plan: &LightPlan, light: usize, lamp: Option<Lamp>) {
        if std::mem::replace(&mut self.lamps[light], lamp) == lamp {
            return;
        }
        if self.tiles_of_light.is_empty() {
            self.tiles_of_light = vec![Vec::new(); self.lamps.len()];
            for (tile, number) in plan.tiles.iter().zip(0..) {
                plan.listed(tile).for_each(|(light, _)| self.tiles_of_light[light].push(number));
            }
        }
        if !std::mem::replace(&mut self.is_live[light], true) {
            self.tiles_of_light[light].iter().for_each(|tile| _ = self.steady_sums.remove(tile));
        }
        (0..self.tiles_of_light[light].len()).for_each(|index| self.spoil(self.tiles_of_light[light][index]));
        self.changed.push(light);
    }

    /// Comes after a frame's lights are set.
    pub(super) fn follow(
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
                mover.tiles.iter().for_each(|&tile| self.spoil(tile));
            }
        }
        self.changed.clear();
    }

    fn spoil(&mut self, tile: u32) {
        if !std::mem::replace(&mut self.is_stale[tile as usize], true) {
            self.stale.push(tile);
        }
    }

    pub(super) fn relight(
        &mut self,
        scene: &Scene,
        list: &DrawList,
        numbers: &HashMap<ObjectRef, usize>,
        patches: &mut Patches,
    ) {
        let plan = &scene.light;
        let is_seen = |tile: &Tile| match tile.mover {
            Some(mover) => list.sees_mover(mover),
            None => list.sees_in(tile.zones, tile.grid.bounds()),
        };
        let mut due: Vec<u32> =
            self.stale.extract_if(.., |&mut tile| is_seen(&plan.tiles[tile as usize])).collect();
        due.sort_unstable_by_key(|&tile| std::cmp::Reverse(plan.tiles[tile as usize].grid.height));
        for number in due {
            let tile = &plan.tiles[number as usize];
            match plan.roaming(tile) {
                Some(mover) => {
                    let placement = self.placements[mover];
                    let ambient = scene.zone(scene.bsp.region(placement.location).zone).ambient;
                    let lights = leaf_lights(&scene.bsp, placement.location)
                        .filter_map(|actor| self.lamps[*numbers.get(&actor)?]);
                    tile.paint_roaming(&mut self.canvas, placement, ambient, lights);
                }
                None => self.paint(scene, number),
            }
            self.is_stale[number as usize] = false;
            patches.add(plan, number as usize, &self.canvas);
        }
    }

    fn paint(&mut self, scene: &Scene, number: u32) {
        let (plan, Self { lamps, is_live, canvas, steady_sums, .. }) = (&scene.light, self);
        let tile = &plan.tiles[number as usize];
        // Taking light away stops at black, so its place in the order matters.
        if plan.listed(tile).any(|(light, _)| lamps[light].is_some_and(|lamp| lamp.is_dark())) {
            tile.start(canvas);
            return plan.add_listed(&scene.bsp, tile, canvas, |light| lamps[light].as_ref());
        }
        match steady_sums.get(&number) {
            Some(sums) => canvas.resume(&tile.grid, sums),
            None => {
                tile.start(canvas);
                plan.add_listed(&scene.bsp, tile, canvas, |light| {
                    lamps[light].as_ref().filter(|_| !is_live[light])
                });
                steady_sums.insert(number, canvas.sums().clone());
            }
        }
        plan.add_listed(&scene.bsp, tile, canvas, |light| lamps[light].as_ref().filter(|_| is_live[light]));
    }
}
