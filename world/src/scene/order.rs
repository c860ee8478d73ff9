//! Orders blended polygons from back to front, with a copy of the BSP that keeps only the nodes that separate them.

use std::ops::Range;

use glam::Vec3;

use crate::geometry::Plane;
use crate::stored::Model;

struct OrderNode {
    plane: Plane,
    children: [Option<u32>; 2],
    polygons: Range<u32>,
}

/// The reduced tree, whose last node is the root.
pub(super) struct BlendOrder {
    nodes: Vec<OrderNode>,
}

impl BlendOrder {
    /// `polygon_nodes` gives each polygon's BSP node, in the order of `tree_order`, which has parents first.
    pub(super) fn new(model: &Model, tree_order: &[u32], polygon_nodes: impl Iterator<Item = u32>) -> Self {
        let mut polygon_nodes: Vec<u32> = polygon_nodes.collect();
        let mut nodes = Vec::new();
        let mut kept_for_bsp_node = vec![None; model.nodes.len()];
        for &index in tree_order.iter().rev() {
            let bsp_node = &model.nodes[index as usize];
            let end = polygon_nodes.len() as u32;
            while polygon_nodes.pop_if(|last| *last == index).is_some() {}
            let polygons = polygon_nodes.len() as u32..end;
            let children =
                bsp_node.children.map(|child| kept_for_bsp_node.get(child as usize).copied().flatten());
            kept_for_bsp_node[index as usize] = match children {
                [only, None] | [None, only] if polygons.is_empty() => only,
                _ => {
                    nodes.push(OrderNode { plane: bsp_node.plane, children, polygons });
                    Some(nodes.len() as u32 - 1)
                }
            };
        }
        Self { nodes }
    }

    /// Calls `visit` with the number of each polygon, the farthest from `eye` first.
    pub(super) fn back_to_front(&self, eye: Vec3, mut visit: impl FnMut(usize)) {
        let mut pending = Vec::new();
        let mut next = self.nodes.last();
        let child = |node: &OrderNode, side: bool| {
            node.children[usize::from(side)].map(|child| &self.nodes[child as usize])
        };
        loop {
            while let Some(node) = next {
                let near = node.plane.distance(eye) >= 0.0;
                pending.push((node, near));
                next = child(node, !near);
            }
            let Some((node, near)) = pending.pop() else { return };
            // Within a plane the first polygon of the chain lies on top, so it is drawn last.
            for polygon in node.polygons.clone().rev() {
                visit(polygon as usize);
            }
            next = child(node, near);
        }
    }
}
