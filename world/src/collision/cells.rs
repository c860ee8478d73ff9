//! A grid of lean trees, by which a short sweep skips most of a level's BSP.

use std::cmp::Reverse;

use glam::{UVec3, Vec3, Vec3A};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::hull::Hull;
use super::lean::{Corners, Cut, Fork, LEAF, Tree, holds};
use crate::geometry::Bounds;

/// A cell's tree serves sweeps that reach this far out of the cell.
const CELL_MARGIN: f32 = 128.0;
const LEAST_CELL: f32 = 256.0;
const CELLS_FOR_A_NODE: f32 = 4.0;
/// Cutting stops once there are this many forks for each node of the level.
const FORKS_FOR_A_NODE: usize = 16;
/// A tree of so few forks is not cut further.
const FEW_FORKS: usize = 6;
/// Of a cell's tree, so many are brought into the processor's cache at once.
const PREFETCHED_FORKS: usize = 18;
const MOST_BLOCKS: u32 = 64;
/// A block is at least 2 to this power cells a side, so that a brush has just one.
const LEAST_BLOCK_SHIFT: u32 = 2;

/// The first cell of a box of them, and the one past its last.
type Span = [UVec3; 2];

#[derive(Debug)]
pub(super) struct Cells {
    layout: Layout,
    whole: Tree,
    blocks: Vec<Block>,
}

#[derive(Debug)]
struct Layout {
    corner: Vec3A,
    cell_size: f32,
    cells_in_a_unit: f32,
    counts: UVec3,
    block_shift: u32,
    block_counts: UVec3,
}

/// A cube of cells, which one rayon task prepares.
#[derive(Debug, Default)]
struct Block {
    /// Those of the whole block's tree, and then of every cell's.
    forks: Vec<Fork>,
    /// Empty if the block's tree would be too deep.
    roots: Vec<u32>,
    size: UVec3,
}

#[inline]
fn index(at: UVec3, size: UVec3) -> usize {
    ((at.z * size.y + at.y) * size.x + at.x) as usize
}

impl Layout {
    fn new(bounds: Bounds, nodes: usize) -> Self {
        let size = (bounds.max - bounds.min).max(Vec3::ONE).min(Vec3::splat(1e6));
        let mut cell_size = LEAST_CELL;
        while (size / cell_size).ceil().element_product() > CELLS_FOR_A_NODE * nodes as f32 + 1.0 {
            cell_size *= 1.25;
        }
        let (counts, mut block_shift) = ((size / cell_size).ceil().as_uvec3(), LEAST_BLOCK_SHIFT);
        let blocks = |shift: u32| counts.map(|count| count.div_ceil(1 << shift));
        while blocks(block_shift).element_product() > MOST_BLOCKS {
            block_shift += 1;
        }
        let (corner, cells_in_a_unit) = (bounds.min.into(), cell_size.recip());
        Self { corner, cell_size, cells_in_a_unit, counts, block_shift, block_counts: blocks(block_shift) }
    }

    #[inline]
    fn corners(&self, [first, end]: Span) -> Corners {
        let at = |cell: UVec3| self.corner + cell.as_vec3a() * self.cell_size;
        [at(first) - CELL_MARGIN, at(end) + CELL_MARGIN]
    }

    fn span(&self, block: u32) -> Span {
        let UVec3 { x, y, .. } = self.block_counts;
        let place = UVec3::new(block % x, block / x % y, block / x / y);
        [place << self.block_shift, ((place + 1) << self.block_shift).min(self.counts)]
    }

    /// The new tree takes over the memory of `forks`.
    fn cut(&self, hulls: &[Hull], tree: &Tree, cells: Span, mut forks: Vec<Fork>) -> Option<Tree> {
        let corners = self.corners(cells);
        let cut = Cut::new(&tree.forks, corners, |hull| hulls[hull as usize].meets(corners));
        forks.clear();
        cut.copy(tree.root, &mut forks).map(|root| Tree { forks, root })
    }
}

impl Cells {
    /// `whole` is the tree of solids of a model with so many nodes.
    pub(super) fn new(whole: Tree, hulls: &[Hull], bounds: Bounds, nodes: usize) -> Self {
        let layout = Layout::new(bounds, nodes);
        let numbers = (0..layout.block_counts.element_product()).into_par_iter().with_max_len(1);
        let trees: Vec<_> =
            numbers.map(|block| layout.cut(hulls, &whole, layout.span(block), Vec::new())).collect();
        // Each block has its own share of the limit, so that the order of the work changes nothing.
        let total = trees.iter().flatten().map(|tree| tree.forks.len()).sum::<usize>().max(1);
        let fill = |(number, tree): (u32, Option<Tree>)| {
            let (Some(tree), cells @ [first, end]) = (tree, layout.span(number)) else {
                return Block::default();
            };
            let (size, most_forks) = (end - first, FORKS_FOR_A_NODE * nodes * tree.forks.len() / total);
            let block = Block {
                forks: tree.forks.clone(),
                roots: vec![tree.root; size.element_product() as usize],
                size,
            };
            let mut divider =
                Divider { layout: &layout, hulls, origin: first, most_forks, block, spares: Vec::new() };
            if tree.forks.len() > FEW_FORKS {
                divider.halve(&tree, cells);
            }
            divider.block.forks.shrink_to_fit();
            divider.block
        };
        // The largest go first, so that no thread is left alone with one at the end.
        let mut tasks: Vec<_> = (0..).zip(trees).collect();
        tasks.sort_by_key(|(_, tree)| Reverse(tree.as_ref().map(|tree| tree.forks.len())));
        let mut blocks: Vec<_> =
            tasks.into_par_iter().with_max_len(1).map(|task| (task.0, fill(task))).collect();
        blocks.sort_by_key(|&(number, _)| number);
        Self { layout, whole, blocks: blocks.into_iter().map(|(_, block)| block).collect() }
    }

    /// The forks and the root of the smallest tree that serves a box.
    #[inline]
    pub(super) fn solids_for(&self, needed: Corners) -> (&[Fork], u32) {
        let layout = &self.layout;
        let place = (needed[0].midpoint(needed[1]) - layout.corner) * layout.cells_in_a_unit;
        let cell = place.as_uvec3().min(layout.counts - 1);
        let block = &self.blocks[index(cell >> layout.block_shift, layout.block_counts)];
        match block.roots.get(index(cell & ((1 << layout.block_shift) - 1), block.size)) {
            Some(&root) if holds(layout.corners([cell, cell + 1]), needed) => {
                // They lie just before the root, nearly three to a cache line.
                let end = (root as usize).min(block.forks.len());
                for back in (3..=PREFETCHED_FORKS).step_by(3) {
                    prefetch_index(&block.forks, end.saturating_sub(back));
                }
                (&block.forks, root)
            }
            _ => (&self.whole.forks, self.whole.root),
        }
    }
}

/// Gives each cell of a block its tree, by halves. A cell that gets none keeps the block's.
struct Divider<'a> {
    layout: &'a Layout,
    hulls: &'a [Hull],
    origin: UVec3,
    most_forks: usize,
    block: Block,
    /// Lists to use again. Threads that allocate for every cut spend their time waiting on the allocator.
    spares: Vec<Vec<Fork>>,
}

impl Divider<'_> {
    fn halve(&mut self, tree: &Tree, [first, end]: Span) {
        let (size, axis) = (end - first, (end - first).max_position());
        if size[axis] == 1 {
            return;
        }
        let [mut middle_end, mut middle_first] = [end, first];
        middle_end[axis] = first[axis] + size[axis] / 2;
        middle_first[axis] = middle_end[axis];
        for half @ [first, end] in [[first, middle_end], [middle_first, end]] {
            if self.block.forks.len() > self.most_forks {
                return;
            }
            let spare = self.spares.pop().unwrap_or_else(|| Vec::with_capacity(tree.forks.len()));
            let Some(tree) = self.layout.cut(self.hulls, tree, half, spare) else { continue };
            match end - first != UVec3::ONE && tree.forks.len() > FEW_FORKS {
                true => self.halve(&tree, half),
                false => self.assign(&tree, half),
            }
            self.spares.push(tree.forks);
        }
    }

    fn assign(&mut self, tree: &Tree, cells: Span) {
        let (Block { forks, roots, size }, [first, end]) =
            (&mut self.block, cells.map(|cell| cell - self.origin));
        let base = forks.len() as u32;
        let moved = |child: u32| if child & LEAF == 0 { child + base } else { child };
        forks.extend(tree.forks.iter().map(|fork| Fork { children: fork.children.map(moved), ..*fork }));
        for (y, z) in (first.z..end.z).flat_map(|z| (first.y..end.y).map(move |y| (y, z))) {
            roots[index(UVec3::new(first.x, y, z), *size)..][..(end.x - first.x) as usize]
                .fill(moved(tree.root));
        }
    }
}
