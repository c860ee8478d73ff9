//! Sorts faces into a BSP tree.

use glam::DVec3;

use super::csg::{Face, Role, Side};
use crate::polygon::{BACK, FRONT, Plane, PlaneSide, Polygon};

/// How many planes are tried at each node, and on how many faces each is tried.
const CANDIDATES: usize = 12;
const SAMPLE: usize = 128;
/// The cost of cutting one face, where one face of imbalance costs 1.
const CUT_COST: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Child {
    Node(usize),
    Leaf(usize),
}

pub(super) struct Node {
    pub plane: Plane,
    pub children: [Child; 2],
    /// The faces in the node's plane. The first faces the same way as the plane, and blocks if any of them
    /// does.
    pub faces: Vec<Face>,
}

/// A BSP tree. Faces that block are chosen as splitters before all others, so that the others never split a
/// hull.
pub(super) struct Tree {
    pub root: Child,
    /// The nodes, parents before their children.
    pub nodes: Vec<Node>,
    /// Whether each leaf is open.
    pub open: Vec<bool>,
}

impl Tree {
    pub(super) fn new(faces: Vec<Face>, sides: &[Side], starts_open: bool) -> Self {
        let mut tree = Self { root: Child::Leaf(0), nodes: Vec::new(), open: Vec::new() };
        let mut pending = vec![(faces, starts_open, None::<(usize, usize)>)];
        while let Some((mut faces, open, parent)) = pending.pop() {
            let child = if faces.is_empty() {
                tree.open.push(open);
                Child::Leaf(tree.open.len() - 1)
            } else {
                let first = faces.swap_remove(choose(&faces, sides));
                let (index, plane, blocks) = (tree.nodes.len(), sides[first.side].plane, first.blocks);
                let mut node = Node { plane, children: [Child::Leaf(0); 2], faces: vec![first] };
                let halves = divide(faces, sides, &mut node);
                for (side, faces) in halves.into_iter().enumerate() {
                    pending.push((faces, if blocks { side == FRONT } else { open }, Some((index, side))));
                }
                tree.nodes.push(node);
                Child::Node(index)
            };
            match parent {
                Some((node, side)) => tree.nodes[node].children[side] = child,
                None => tree.root = child,
            }
        }
        tree
    }

    pub(super) fn leaf_at(&self, point: DVec3) -> usize {
        let mut child = self.root;
        loop {
            match child {
                Child::Leaf(leaf) => return leaf,
                Child::Node(node) => {
                    let node = &self.nodes[node];
                    child = node.children[usize::from(node.plane.distance(point) >= 0.0)];
                }
            }
        }
    }

    /// Cuts a polygon into the parts that lie in each leaf under `from`. A subtree for which `stop` is true
    /// counts as a leaf.
    pub(super) fn pieces(
        &self,
        from: Child,
        polygon: Polygon,
        stop: impl Fn(usize) -> bool,
    ) -> Vec<(Child, Polygon)> {
        let (mut pieces, mut pending) = (Vec::new(), vec![(from, polygon)]);
        while let Some((child, polygon)) = pending.pop() {
            match child {
                Child::Node(node) if !stop(node) => {
                    let Node { plane, children, .. } = self.nodes[node];
                    let halves = children.into_iter().zip(polygon.split(plane));
                    pending.extend(halves.filter_map(|(child, half)| Some((child, half?))));
                }
                _ => pieces.push((child, polygon)),
            }
        }
        pieces
    }
}

/// The index of the face whose plane divides the others best.
fn choose(faces: &[Face], sides: &[Side]) -> usize {
    let rank = |face: &Face| (!face.blocks, matches!(sides[face.side].role, Role::Semisolid | Role::Detail));
    let first_rank = faces.iter().map(rank).min();
    let mut eligible: Vec<usize> =
        (0..faces.len()).filter(|&index| Some(rank(&faces[index])) == first_rank).collect();
    eligible.dedup_by_key(|index| faces[*index].side);
    let cost = |&index: &usize| {
        let plane = sides[faces[index].side].plane;
        let (mut beside, mut cuts) = ([0_usize; 2], 0);
        for face in spread(faces, SAMPLE) {
            match face.polygon.lies(plane) {
                PlaneSide::Beside(side) => beside[side] += 1,
                PlaneSide::Across => cuts += 1,
                PlaneSide::Within => {}
            }
        }
        // A slanted plane costs extra, because boxes are swept exactly against axial hulls and only
        // approximately against others.
        let slant = if plane.is_axial() { 0 } else { faces.len().min(SAMPLE) };
        2 * beside[BACK].max(beside[FRONT]) + CUT_COST * cuts + slant
    };
    spread(&eligible, CANDIDATES).copied().min_by_key(cost).unwrap_or(0)
}

/// Samples at most `count` items from all over a list. The steps are uneven, so that they do not fall in step
/// with repeated shapes.
fn spread<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    let count = count.min(items.len());
    (0..count).map(move |step| &items[step * items.len() / count + step * step % (items.len() / count)])
}

/// Gives a node the faces in its plane, and returns those behind and in front.
fn divide(faces: Vec<Face>, sides: &[Side], node: &mut Node) -> [Vec<Face>; 2] {
    let mut halves = [Vec::new(), Vec::new()];
    for face in faces {
        match face.polygon.lies(node.plane) {
            PlaneSide::Beside(side) => halves[side].push(face),
            PlaneSide::Within if sides[face.side].plane.normal.dot(node.plane.normal).abs() > 0.999 => {
                node.faces.push(face)
            }
            // The face is not parallel to the plane and yet lies in it, so it has no width and is dropped.
            PlaneSide::Within => {}
            PlaneSide::Across => {
                for (half, polygon) in halves.iter_mut().zip(face.polygon.split(node.plane)) {
                    if let Some(polygon) = polygon {
                        half.push(Face { polygon, ..face });
                    }
                }
            }
        }
    }
    halves
}
