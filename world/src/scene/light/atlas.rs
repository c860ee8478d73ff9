//! Packs lightmaps onto shelves. A shelf is a run of whole rows, so threads can fill shelves in place.

use std::ops::Range;

use rayon::prelude::*;

use super::LightmapTile;
use super::bake::{LightAccumulator, LumelGrid};
use crate::stored::Image;

pub(super) const PAGE_WIDTH: usize = 1024;
const PAGE_HEIGHT: usize = 4096;
/// The longest side that a lightmap may have, in lumels and without its border. The editor stops at 256.
pub(super) const LARGEST_TILE: i32 = PAGE_WIDTH as i32 - 2;

/// Where a lightmap lies in the atlas: the top left corner of its border.
#[derive(Clone, Copy, Default)]
pub(super) struct AtlasSlot {
    pub page: u16,
    pub column: u16,
    pub row: u16,
}

struct Shelf {
    height: usize,
    /// The shelf's range of [`AtlasLayout::order`].
    tiles: Range<usize>,
}

pub(super) struct AtlasLayout {
    pub slots: Vec<AtlasSlot>,
    /// The tiles, tallest first.
    order: Vec<u32>,
    pages: Vec<Vec<Shelf>>,
}

impl AtlasLayout {
    pub(super) fn new(tiles: &[LightmapTile]) -> Self {
        let mut by_height =
            vec![Vec::new(); tiles.iter().map(|tile| tile.grid.height + 1).max().unwrap_or(0)];
        for (tile, index) in tiles.iter().zip(0..) {
            by_height[tile.grid.height].push(index);
        }
        let order: Vec<u32> = by_height.into_iter().rev().flatten().collect();

        let mut slots = vec![AtlasSlot::default(); tiles.len()];
        let (mut pages, mut shelves) = (Vec::new(), Vec::new());
        let (mut row, mut next) = (0, 0);
        while next < order.len() {
            let size = |place: usize| order.get(place).map(|&tile| &tiles[tile as usize].grid);
            let (first, height) = (next, tiles[order[next] as usize].grid.height + 2);
            if row + height > PAGE_HEIGHT {
                pages.push(std::mem::take(&mut shelves));
                row = 0;
            }
            let mut column = 0;
            while let Some(grid) = size(next).filter(|grid| column + grid.width + 2 <= PAGE_WIDTH) {
                slots[order[next] as usize] =
                    AtlasSlot { page: pages.len() as u16, column: column as u16, row: row as u16 };
                column += grid.width + 2;
                next += 1;
            }
            shelves.push(Shelf { height, tiles: first..next });
            row += height;
        }
        if !shelves.is_empty() {
            pages.push(shelves);
        }
        Self { slots, order, pages }
    }

    /// Makes the pages. `bake_tile` sums the lights of the tile with the given index, and returns its grid.
    pub(super) fn fill<'a>(
        &self,
        bake_tile: impl Fn(&mut LightAccumulator, usize) -> &'a LumelGrid + Sync,
    ) -> Vec<Image> {
        let blank = |shelves: &Vec<Shelf>| {
            let height: usize = shelves.iter().map(|shelf| shelf.height).sum();
            Image {
                width: PAGE_WIDTH as u32,
                height: height as u32,
                pixels: vec![[0; 4]; PAGE_WIDTH * height],
            }
        };
        let mut pages: Vec<Image> = self.pages.iter().map(blank).collect();
        let mut bands = Vec::new();
        for (page, shelves) in pages.iter_mut().zip(&self.pages) {
            let mut rest = &mut page.pixels[..];
            bands.extend(
                shelves
                    .iter()
                    .map_while(|shelf| Some((shelf, rest.split_off_mut(..shelf.height * PAGE_WIDTH)?))),
            );
        }
        // Shelves are handed out tallest first, so that no thread is left with a long job at the end.
        bands.into_iter().par_bridge().for_each_init(
            LightAccumulator::default,
            |accumulator, (shelf, rows)| {
                for &tile in &self.order[shelf.tiles.clone()] {
                    let grid = bake_tile(accumulator, tile as usize);
                    accumulator.store(grid, rows, PAGE_WIDTH, self.slots[tile as usize].column.into());
                }
            },
        );
        pages
    }
}
