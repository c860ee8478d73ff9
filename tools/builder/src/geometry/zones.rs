//! Groups the leaves that can be seen from each other without looking through a portal.

use glam::DVec3;
use rayon::prelude::*;
use wandwork_world::stored::{MAX_ZONES, PolyFlags};

use super::cells::Cells;
use super::csg::{Face, Role, Shapes, Side};
use super::tree::{Child, Tree};
use crate::polygon::{BACK, FRONT, Plane, Polygon};

/// An opening of fewer square units than this does not join two leaves.
const MIN_OPENING_AREA: f64 = 0.01;

pub(super) struct Zones {
    /// The zone of each leaf. Zone 0 is everything opaque.
    pub of_leaf: Vec<u8>,
    /// For each zone, a mask of itself and the zones that a portal joins it to.
    pub connected: Vec<u64>,
    /// For each node, a mask of the zones under it.
    pub masks: Vec<u64>,
}

/// Two leaves that touch, and whether a portal seals them from each other.
type Contact = ([usize; 2], bool);

impl Zones {
    /// Finds the zones. Those that hold the `marked` points are numbered first, and those past the limit
    /// share the last number.
    pub(super) fn new(tree: &Tree, cells: &Cells, shapes: &Shapes, sides: &[Side], marked: &[DVec3]) -> Self {
        let filling = |(&open, &(centre, _)): (&bool, &(DVec3, _))| match open {
            true => None,
            false if centre.is_finite() => shapes.opaque_at(centre),
            false => Some(Role::Structure { solid: true }),
        };
        let fillings: Vec<_> = tree.open.par_iter().zip(&cells.leaves).map(filling).collect();
        // A zone reaches through a detail brush, though the inside of the detail is in no zone.
        let clear: Vec<bool> = fillings.iter().map(|filling| !filling.is_some_and(Role::seals)).collect();
        let nodes = (0..tree.nodes.len()).into_par_iter();
        let contacts: Vec<Contact> =
            nodes.flat_map_iter(|node| contacts(tree, node, cells, sides, &clear)).collect();

        let mut parents: Vec<usize> = (0..clear.len()).collect();
        for (leaves, _) in contacts.iter().filter(|(_, sealed)| !sealed) {
            let [a, b] = leaves.map(|leaf| find_root(&mut parents, leaf));
            parents[a.max(b)] = a.min(b);
        }
        let (mut zone_of_root, mut last) = (vec![0_u8; clear.len()], 0);
        let order = marked.iter().map(|&point| tree.leaf_at(point)).chain(0..clear.len());
        for leaf in order.filter(|&leaf| fillings[leaf].is_none()) {
            let root = find_root(&mut parents, leaf);
            if zone_of_root[root] == 0 {
                last = (last + 1).min(MAX_ZONES as u8 - 1);
                zone_of_root[root] = last;
            }
        }
        let zone = |leaf: usize| {
            if fillings[leaf].is_none() { zone_of_root[find_root(&mut parents, leaf)] } else { 0 }
        };
        let of_leaf: Vec<u8> = (0..clear.len()).map(zone).collect();

        let mut connected: Vec<u64> = (0..=last).map(|zone| 1 << zone).collect();
        let pairs = contacts.iter().map(|(leaves, _)| leaves.map(|leaf| usize::from(of_leaf[leaf])));
        for [a, b] in pairs.filter(|pair| !pair.contains(&0)) {
            connected[a] |= 1 << b;
            connected[b] |= 1 << a;
        }
        let mut zones = Self { of_leaf, connected, masks: vec![0; tree.nodes.len()] };
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            zones.masks[index] = zones.mask(node.children[BACK]) | zones.mask(node.children[FRONT]);
        }
        zones
    }

    fn mask(&self, child: Child) -> u64 {
        match child {
            Child::Node(node) => self.masks[node],
            Child::Leaf(leaf) => 1 << self.of_leaf[leaf],
        }
    }

    /// Cuts a polygon that lies against the subtree `from` wherever the zone there changes.
    pub(super) fn pieces(&self, tree: &Tree, from: Child, polygon: Polygon) -> Vec<(u8, Polygon)> {
        let pieces = tree.pieces(from, polygon.clone(), |node| (self.masks[node] >> 1).count_ones() <= 1);
        let pieces: Vec<_> =
            pieces.into_iter().map(|(child, piece)| ((self.mask(child) | 1).ilog2() as u8, piece)).collect();
        match pieces.first() {
            Some(&(zone, _)) if pieces.iter().all(|piece| piece.0 == zone) => vec![(zone, polygon)],
            _ => pieces,
        }
    }
}

/// The representative of a leaf's set in the union-find forest, with path halving.
fn find_root(parents: &mut [usize], mut leaf: usize) -> usize {
    while parents[leaf] != leaf {
        parents[leaf] = parents[parents[leaf]];
        leaf = parents[leaf];
    }
    leaf
}

/// The pairs of leaves that touch across one node's plane, among those that a zone can reach through.
fn contacts(tree: &Tree, index: usize, cells: &Cells, sides: &[Side], clear: &[bool]) -> Vec<Contact> {
    let node = &tree.nodes[index];
    let is_portal = |face: &&Face| sides[face.side].paint.flags.contains(PolyFlags::PORTAL);
    let portals: Vec<_> = node.faces.iter().filter(is_portal).collect();
    let against = |side: usize, polygon| {
        tree.pieces(node.children[side], polygon, |_| false).into_iter().filter_map(|(child, piece)| {
            match child {
                Child::Leaf(leaf) if clear[leaf] => Some((leaf, piece)),
                _ => None,
            }
        })
    };
    let mut contacts = Vec::new();
    for (back, piece) in cells.sections[index].iter().flat_map(|section| against(BACK, section.clone())) {
        for (front, opening) in against(FRONT, piece) {
            let covered: f64 = portals.iter().map(|portal| overlap(&opening, portal, sides)).sum();
            let is_narrow = opening.area().length() - covered < MIN_OPENING_AREA;
            contacts.push(([back, front], covered > 0.0 && is_narrow));
        }
    }
    contacts
}

/// The area that a face shares with a polygon in its plane.
fn overlap(polygon: &Polygon, face: &Face, sides: &[Side]) -> f64 {
    let normal = sides[face.side].plane.normal;
    let edges = face.polygon.edges().filter(|(a, b)| a.distance(*b) > 1e-4);
    let shared = edges
        .map(|(a, b)| Plane::through(a, (b - a).cross(normal)))
        .try_fold(polygon.clone(), Polygon::behind);
    shared.map_or(0.0, |shared| shared.area().length())
}
