//! Works out the shape of the space that each part of a tree stands for.

use glam::DVec3;

use super::tree::{Child, Tree};
use crate::polygon::{Aabb, BACK, FRONT, Plane, Polygon};

/// A convex solid cell.
pub(super) struct Hull {
    /// Each node that bounds the hull, with the side of that node on which the hull lies.
    pub nodes: Vec<(usize, usize)>,
    pub bounds: Aabb,
}

pub(super) struct Cells {
    pub hulls: Vec<Hull>,
    /// For each node with a solid leaf, the hull that holds that leaf.
    pub hull_of_node: Vec<Option<usize>>,
    /// The part of each node's plane that lies in its cell.
    pub sections: Vec<Option<Polygon>>,
    /// A point within each leaf, and its bounds.
    pub leaves: Vec<(DVec3, Aabb)>,
}

/// A side of a cell. A wall at the edge of the world comes from no node.
struct Wall {
    outward: Plane,
    polygon: Polygon,
    source: Option<(usize, usize)>,
}

impl Cells {
    pub(super) fn new(tree: &Tree) -> Self {
        let mut cells = Self {
            hulls: Vec::new(),
            hull_of_node: vec![None; tree.nodes.len()],
            sections: vec![None; tree.nodes.len()],
            leaves: vec![(DVec3::ZERO, Aabb::EMPTY); tree.open.len()],
        };
        let edge = |outward| {
            Some(Wall { outward, polygon: Polygon::of_plane(outward, Plane::world())?, source: None })
        };
        let mut pending =
            vec![(tree.root, Plane::world().into_iter().filter_map(edge).collect::<Vec<_>>(), None)];
        while let Some((child, walls, hull)) = pending.pop() {
            let index = match child {
                Child::Node(index) => index,
                Child::Leaf(leaf) => {
                    let centre =
                        walls.iter().map(|wall| wall.polygon.centre()).sum::<DVec3>() / walls.len() as f64;
                    cells.leaves[leaf] = (centre, bounds(&walls));
                    continue;
                }
            };
            let node = &tree.nodes[index];
            cells.sections[index] = Polygon::of_plane(node.plane, walls.iter().map(|wall| wall.outward));
            let halves = divide(walls, index, node.plane, cells.sections[index].as_ref());
            let is_whole = match node.children[BACK] {
                Child::Leaf(_) => true,
                Child::Node(next) => !tree.nodes[next].faces[0].blocks,
            };
            let mut hulls = [hull; 2];
            // A cell with no volume may have lost the walls that would close it.
            if node.faces[0].blocks && is_whole && halves[BACK].len() >= 4 {
                let nodes = halves[BACK].iter().filter_map(|wall| wall.source).collect();
                hulls[BACK] = Some(cells.hulls.len());
                cells.hulls.push(Hull { nodes, bounds: bounds(&halves[BACK]) });
            }
            cells.hull_of_node[index] = hulls[BACK];
            pending.extend(
                halves.into_iter().enumerate().map(|(side, walls)| (node.children[side], walls, hulls[side])),
            );
        }
        cells
    }
}

fn bounds(walls: &[Wall]) -> Aabb {
    walls.iter().map(|wall| wall.polygon.bounds()).fold(Aabb::EMPTY, Aabb::union)
}

fn divide(walls: Vec<Wall>, node: usize, plane: Plane, section: Option<&Polygon>) -> [Vec<Wall>; 2] {
    let mut halves = [BACK, FRONT].map(|side| {
        let outward = if side == BACK { plane } else { plane.flipped() };
        Vec::from_iter(section.map(|section| Wall {
            outward,
            polygon: section.clone(),
            source: Some((node, side)),
        }))
    });
    for wall in walls {
        for (half, polygon) in halves.iter_mut().zip(wall.polygon.split(plane)) {
            if let Some(polygon) = polygon {
                half.push(Wall { polygon, ..wall });
            }
        }
    }
    halves
}
