//! Pruned copies of a level's BSP, which keep only the nodes that one kind of query needs within one box.
//!
//! A node is dropped when the whole box lies on one side of its plane. A query that stays in the box would always
//! take that side, so the pruned tree gives the whole tree's answer, to the bit.

use glam::{Vec3, Vec3A};

use super::{NONE, NodeMask, Region, TreeNode};
use crate::geometry::Plane;
use crate::stored::{MAX_ZONES, Node};

/// This bit marks a child as a leaf. The other bits hold the leaf's hull index or region.
pub(super) const LEAF: u32 = 1 << 31;
/// A leaf that holds nothing.
pub(super) const EMPTY: u32 = u32::MAX;
/// Pruning gives up beyond this depth. No real level has so many planes through one small box on one path.
const MAX_DEPTH: u32 = 200;
/// A leaf's number shares a word with its zone's, so a leaf numbered this high or higher is treated as absent.
const MOST_LEAVES: u32 = 1 << 24;

/// A splitting plane with its back and front children. A child is a node's index, or a leaf marked by [`LEAF`].
#[derive(Clone, Copy, Debug)]
pub(super) struct PrunedNode {
    pub plane: Plane,
    pub children: [u32; 2],
}

#[derive(Debug)]
pub(super) struct PrunedTree {
    pub nodes: Vec<PrunedNode>,
    pub root: u32,
}

/// A box as its least and greatest corners, each in a SIMD register. It stays apart from [`Bounds`](crate::Bounds),
/// whose packed `Vec3`s every sweep would have to load part by part.
pub(super) type SimdBounds = [Vec3A; 2];

#[inline]
pub(super) fn contains([min, max]: SimdBounds, [low, high]: SimdBounds) -> bool {
    (low.cmpge(min) & high.cmple(max)).all()
}

/// Builds the tree whose leaves hold the hulls that stop movement.
pub(super) fn solids(bsp_nodes: &[TreeNode], root_outside: bool) -> PrunedTree {
    // `order` lists parents before their children, each with whether the space around it is open.
    let mut order = Vec::new();
    let mut pending = if bsp_nodes.is_empty() { Vec::new() } else { vec![(0, root_outside)] };
    while let Some((index, outside)) = pending.pop() {
        order.push((index, outside));
        let bsp_node = &bsp_nodes[index as usize];
        let sides = (0..2).filter(|&side| bsp_node.children[side] != NONE);
        pending.extend(
            sides.map(|side| (bsp_node.children[side], bsp_node.outside(side, outside, NodeMask::MOVEMENT))),
        );
    }
    let (mut nodes, mut made) = (Vec::new(), vec![EMPTY; bsp_nodes.len()]);
    for (index, outside) in order.into_iter().rev() {
        let bsp_node = &bsp_nodes[index as usize];
        let children = [0, 1].map(|side| match bsp_node.children[side] {
            NONE if bsp_node.outside(side, outside, NodeMask::MOVEMENT) => EMPTY,
            NONE => LEAF | bsp_node.hull,
            child => made[child as usize],
        });
        made[index as usize] = join(&mut nodes, bsp_node.plane, children);
    }
    PrunedTree { nodes, root: made.first().copied().unwrap_or(EMPTY) }
}

/// Builds the tree whose leaves hold regions. It has one node for each node of the BSP.
pub(super) fn regions(bsp_nodes: &[Node]) -> PrunedTree {
    let node = |bsp_node: &Node| {
        let child = |side: usize| {
            let leaf = u32::try_from(bsp_node.leaves[side]).ok().filter(|&leaf| leaf < MOST_LEAVES - 1);
            let region = leaf.map_or(0, |leaf| leaf + 1) * MAX_ZONES as u32 + u32::from(bsp_node.zones[side]);
            u32::try_from(bsp_node.children[side]).unwrap_or(LEAF | region)
        };
        PrunedNode { plane: bsp_node.plane, children: [0, 1].map(child) }
    };
    PrunedTree {
        nodes: bsp_nodes.iter().map(node).collect(),
        root: if bsp_nodes.is_empty() { LEAF } else { 0 },
    }
}

/// The leaves of a tree that has these nodes and this root. A leaf may come more than once.
pub(super) fn leaves(nodes: &[PrunedNode], root: u32) -> impl Iterator<Item = u32> {
    nodes.iter().flat_map(|node| node.children).chain([root]).filter(|child| child & LEAF != 0)
}

fn join(nodes: &mut Vec<PrunedNode>, plane: Plane, children: [u32; 2]) -> u32 {
    if children[0] == children[1] {
        return children[0];
    }
    nodes.push(PrunedNode { plane, children });
    nodes.len() as u32 - 1
}

/// Copies the part of a tree that matters within a box.
pub(super) struct Pruner<'a, F> {
    from: &'a [PrunedNode],
    centre: Vec3,
    extent: Vec3,
    keeps: F,
}

impl<'a, F: Fn(u32) -> bool> Pruner<'a, F> {
    /// Prepares to prune to a box. A leaf for which `keeps` returns false becomes empty.
    pub(super) fn new(from: &'a [PrunedNode], [min, max]: SimdBounds, keeps: F) -> Self {
        let rounding = 0.1 + 2e-6 * min.abs().max(max.abs()).max_element();
        Self { from, centre: min.midpoint(max).into(), extent: ((max - min) / 2.0 + rounding).into(), keeps }
    }

    /// Appends the pruned tree to `into` and returns its root, or `None` if it would be too deep.
    pub(super) fn copy(&self, root: u32, into: &mut Vec<PrunedNode>) -> Option<u32> {
        self.copy_below(root, into, MAX_DEPTH)
    }

    fn copy_below(&self, mut at: u32, into: &mut Vec<PrunedNode>, depth: u32) -> Option<u32> {
        while let Some(&PrunedNode { plane, children: [back, front] }) = self.from.get(at as usize) {
            let (distance, support) = (plane.distance(self.centre), plane.support(self.extent));
            at = if distance > support {
                front
            } else if distance < -support {
                back
            } else {
                let depth = depth.checked_sub(1)?;
                let children = [self.copy_below(back, into, depth)?, self.copy_below(front, into, depth)?];
                return Some(join(into, plane, children));
            };
        }
        Some(if at != EMPTY && (self.keeps)(at & !LEAF) { at } else { EMPTY })
    }
}

/// Finds the region of a point in a tree of [`regions`], or in a pruned copy of one, starting from the node `at`.
#[inline]
pub(super) fn region_at(nodes: &[PrunedNode], mut at: u32, point: Vec3) -> Region {
    while let Some(node) = nodes.get(at as usize) {
        at = node.children[usize::from(node.plane.distance(point) >= 0.0)];
    }
    region_of_leaf(at)
}

#[inline]
pub(super) fn region_of_leaf(leaf: u32) -> Region {
    let region = leaf & !LEAF;
    Region { zone: (region % MAX_ZONES as u32) as u8, leaf: (region / MAX_ZONES as u32).checked_sub(1) }
}
