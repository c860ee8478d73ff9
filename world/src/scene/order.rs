//! Orders blended polygons from back to front, by a copy of the tree that keeps only the nodes that part them.

use std::ops::Range;

use glam::Vec3;

use crate::geometry::Plane;
use crate::stored::Model;

struct Fork {
    plane: Plane,
    children: [Option<u32>; 2],
    polygons: Range<u32>,
}

/// The last fork is the root.
pub(super) struct BlendOrder {
    forks: Vec<Fork>,
}

impl BlendOrder {
    /// `nodes` gives each polygon's node, in the order of `tree_order`, which has parents first.
    pub(super) fn new(model: &Model, tree_order: &[u32], nodes: impl Iterator<Item = u32>) -> Self {
        let mut nodes: Vec<u32> = nodes.collect();
        let mut forks = Vec::new();
        let mut fork_of_node = vec![None; model.nodes.len()];
        for &index in tree_order.iter().rev() {
            let node = &model.nodes[index as usize];
            let end = nodes.len() as u32;
            while nodes.pop_if(|last| *last == index).is_some() {}
            let polygons = nodes.len() as u32..end;
            let children = node.children.map(|child| fork_of_node.get(child as usize).copied().flatten());
            fork_of_node[index as usize] = match children {
                [only, None] | [None, only] if polygons.is_empty() => only,
                _ => {
                    forks.push(Fork { plane: node.plane, children, polygons });
                    Some(forks.len() as u32 - 1)
                }
            };
        }
        Self { forks }
    }

    /// Shows `visit` the number of each polygon, the farthest from `eye` first.
    pub(super) fn back_to_front(&self, eye: Vec3, mut visit: impl FnMut(usize)) {
        let mut pending = Vec::new();
        let mut next = self.forks.last();
        let child = |fork: &Fork, side: bool| {
            fork.children[usize::from(side)].map(|child| &self.forks[child as usize])
        };
        loop {
            while let Some(fork) = next {
                let near = fork.plane.distance(eye) >= 0.0;
                pending.push((fork, near));
                next = child(fork, !near);
            }
            let Some((fork, near)) = pending.pop() else { return };
            // Within a plane, the first of the chain lies on top.
            fork.polygons.clone().rev().for_each(|polygon| visit(polygon as usize));
            next = child(fork, near);
        }
    }
}
