//! A grid over a level, with a pruned tree for each cell, so that a short sweep skips most of the BSP.

use std::cmp::Reverse;

use glam::{UVec3, Vec3, Vec3A};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::hull::Hull;
use super::pruned::{LEAF, PrunedNode, PrunedTree, Pruner, SimdBounds, contains};
use crate::geometry::Bounds;

/// A cell's tree serves sweeps that reach up to this many units out of the cell.
const CELL_MARGIN: f32 = 128.0;
const SMALLEST_CELL: f32 = 256.0;
const CELLS_PER_BSP_NODE: f32 = 4.0;
/// Subdivision stops once the pruned trees hold this many nodes for each node of the BSP, which bounds their
/// memory.
const PRUNED_NODES_PER_BSP_NODE: usize = 16;
/// A tree with no more nodes than this is not pruned further.
const FEW_NODES: usize = 6;
/// This many nodes of a cell's tree are prefetched before a sweep descends it.
const PREFETCHED_NODES: usize = 18;
const MOST_BLOCKS: u32 = 64;
/// A block's side is at least 2 to this power cells, so that a small model such as a brush needs only one block.
const LEAST_BLOCK_SHIFT: u32 = 2;

/// A box of cells, given as its first cell and the cell one past its last on every axis.
type CellRange = [UVec3; 2];

/// The grid of pruned trees. `whole` serves the sweeps that are too long for any cell's tree.
#[derive(Debug)]
pub(super) struct Cells {
    layout: GridLayout,
    whole: PrunedTree,
    blocks: Vec<Block>,
}

#[derive(Debug)]
struct GridLayout {
    corner: Vec3A,
    cell_size: f32,
    cells_per_unit: f32,
    counts: UVec3,
    block_shift: u32,
    block_counts: UVec3,
}

/// A cube of cells, which one rayon task prepares.
#[derive(Debug, Default)]
struct Block {
    /// The nodes of the whole block's tree, followed by those of each cell's tree.
    nodes: Vec<PrunedNode>,
    /// Each cell's root in `nodes`. The list is empty if the block's tree would be too deep.
    roots: Vec<u32>,
    size: UVec3,
}

#[inline]
fn index(at: UVec3, size: UVec3) -> usize {
    ((at.z * size.y + at.y) * size.x + at.x) as usize
}

impl GridLayout {
    fn new(bounds: Bounds, bsp_node_count: usize) -> Self {
        let size = (bounds.max - bounds.min).max(Vec3::ONE).min(Vec3::splat(1e6));
        let mut cell_size = SMALLEST_CELL;
        while (size / cell_size).ceil().element_product() > CELLS_PER_BSP_NODE * bsp_node_count as f32 + 1.0 {
            cell_size *= 1.25;
        }
        let (counts, mut block_shift) = ((size / cell_size).ceil().as_uvec3(), LEAST_BLOCK_SHIFT);
        let blocks = |shift: u32| counts.map(|count| count.div_ceil(1 << shift));
        while blocks(block_shift).element_product() > MOST_BLOCKS {
            block_shift += 1;
        }
        let (corner, cells_per_unit) = (bounds.min.into(), cell_size.recip());
        Self { corner, cell_size, cells_per_unit, counts, block_shift, block_counts: blocks(block_shift) }
    }

    #[inline]
    fn corners(&self, [first, end]: CellRange) -> SimdBounds {
        let at = |cell: UVec3| self.corner + cell.as_vec3a() * self.cell_size;
        [at(first) - CELL_MARGIN, at(end) + CELL_MARGIN]
    }

    fn span(&self, block: u32) -> CellRange {
        let UVec3 { x, y, .. } = self.block_counts;
        let place = UVec3::new(block % x, block / x % y, block / x / y);
        [place << self.block_shift, ((place + 1) << self.block_shift).min(self.counts)]
    }

    /// Prunes `tree` to a range of cells, reusing the memory of `nodes`. Returns `None` if the result would be too
    /// deep.
    fn prune(
        &self,
        hulls: &[Hull],
        tree: &PrunedTree,
        cells: CellRange,
        mut nodes: Vec<PrunedNode>,
    ) -> Option<PrunedTree> {
        let corners = self.corners(cells);
        let prune = Pruner::new(&tree.nodes, corners, |hull| hulls[hull as usize].intersects(corners));
        nodes.clear();
        prune.copy(tree.root, &mut nodes).map(|root| PrunedTree { nodes, root })
    }
}

impl Cells {
    /// Builds the grid. `whole` is the model's full tree of [`solids`](super::pruned::solids).
    pub(super) fn new(whole: PrunedTree, hulls: &[Hull], bounds: Bounds, bsp_node_count: usize) -> Self {
        let layout = GridLayout::new(bounds, bsp_node_count);
        let numbers = (0..layout.block_counts.element_product()).into_par_iter().with_max_len(1);
        let trees: Vec<_> =
            numbers.map(|block| layout.prune(hulls, &whole, layout.span(block), Vec::new())).collect();
        // Each block gets a fixed share of the node limit, so the result does not depend on the order of the tasks.
        let total = trees.iter().flatten().map(|tree| tree.nodes.len()).sum::<usize>().max(1);
        let fill = |(number, tree): (u32, Option<PrunedTree>)| {
            let Some(tree) = tree else { return Block::default() };
            let cells @ [first, end] = layout.span(number);
            let (size, most_nodes) =
                (end - first, PRUNED_NODES_PER_BSP_NODE * bsp_node_count * tree.nodes.len() / total);
            let block = Block {
                nodes: tree.nodes.clone(),
                roots: vec![tree.root; size.element_product() as usize],
                size,
            };
            let mut divider =
                Subdivider { layout: &layout, hulls, origin: first, most_nodes, block, spares: Vec::new() };
            if tree.nodes.len() > FEW_NODES {
                divider.subdivide(&tree, cells);
            }
            divider.block.nodes.shrink_to_fit();
            divider.block
        };
        // The largest blocks go first, so that no thread is left working alone at the end.
        let mut tasks: Vec<_> = (0..).zip(trees).collect();
        tasks.sort_by_key(|(_, tree)| Reverse(tree.as_ref().map(|tree| tree.nodes.len())));
        let mut blocks: Vec<_> =
            tasks.into_par_iter().with_max_len(1).map(|task| (task.0, fill(task))).collect();
        blocks.sort_by_key(|&(number, _)| number);
        Self { layout, whole, blocks: blocks.into_iter().map(|(_, block)| block).collect() }
    }

    /// Returns the nodes and the root of the smallest tree that is valid throughout the box `needed`.
    #[inline]
    pub(super) fn solids_for(&self, needed: SimdBounds) -> (&[PrunedNode], u32) {
        let layout = &self.layout;
        let place = (needed[0].midpoint(needed[1]) - layout.corner) * layout.cells_per_unit;
        let cell = place.as_uvec3().min(layout.counts - 1);
        let block = &self.blocks[index(cell >> layout.block_shift, layout.block_counts)];
        match block.roots.get(index(cell & ((1 << layout.block_shift) - 1), block.size)) {
            Some(&root) if contains(layout.corners([cell, cell + 1]), needed) => {
                // A tree's nodes lie just before its root, nearly three to a cache line.
                let end = (root as usize).min(block.nodes.len());
                for back in (3..=PREFETCHED_NODES).step_by(3) {
                    prefetch_index(&block.nodes, end.saturating_sub(back));
                }
                (&block.nodes, root)
            }
            _ => (&self.whole.nodes, self.whole.root),
        }
    }
}

/// Gives each cell of a block its own tree by halving the block again and again. A cell that gets no tree keeps the
/// block's.
struct Subdivider<'a> {
    layout: &'a GridLayout,
    hulls: &'a [Hull],
    origin: UVec3,
    most_nodes: usize,
    block: Block,
    /// Node lists kept for reuse. If every pruning allocated, the threads would spend their time waiting on the
    /// allocator.
    spares: Vec<Vec<PrunedNode>>,
}

impl Subdivider<'_> {
    fn subdivide(&mut self, tree: &PrunedTree, [first, end]: CellRange) {
        let (size, axis) = (end - first, (end - first).max_position());
        if size[axis] == 1 {
            return;
        }
        let [mut middle_end, mut middle_first] = [end, first];
        middle_end[axis] = first[axis] + size[axis] / 2;
        middle_first[axis] = middle_end[axis];
        for half @ [first, end] in [[first, middle_end], [middle_first, end]] {
            if self.block.nodes.len() > self.most_nodes {
                return;
            }
            let spare = self.spares.pop().unwrap_or_else(|| Vec::with_capacity(tree.nodes.len()));
            let Some(tree) = self.layout.prune(self.hulls, tree, half, spare) else { continue };
            if end - first != UVec3::ONE && tree.nodes.len() > FEW_NODES {
                self.subdivide(&tree, half);
            } else {
                self.assign(&tree, half);
            }
            self.spares.push(tree.nodes);
        }
    }

    fn assign(&mut self, tree: &PrunedTree, cells: CellRange) {
        let Block { nodes, roots, size } = &mut self.block;
        let [first, end] = cells.map(|cell| cell - self.origin);
        let base = nodes.len() as u32;
        let moved = |child: u32| if child & LEAF == 0 { child + base } else { child };
        nodes
            .extend(tree.nodes.iter().map(|node| PrunedNode { children: node.children.map(moved), ..*node }));
        for z in first.z..end.z {
            for y in first.y..end.y {
                let row_start = index(UVec3::new(first.x, y, z), *size);
                roots[row_start..][..(end.x - first.x) as usize].fill(moved(tree.root));
            }
        }
    }
}
