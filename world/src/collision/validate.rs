//! The checks, made once, that let queries and drawing follow a model's indices blindly.

use crate::stored::{MAX_ZONES, Model, Node, Surface};

/// Why a model cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadModel {
    /// The model has this many zones, more than [`MAX_ZONES`].
    #[error("there are {0} zones, but {MAX_ZONES} is the limit")]
    TooManyZones(usize),
    /// A node or a surface holds an index that is out of range.
    #[error("{owner} {owner_index} uses {table} {index}, but there are {count}")]
    Index {
        /// The kind of item that holds the index: `node` or `surface`.
        owner: &'static str,
        /// That item's own index.
        owner_index: usize,
        /// The kind of item that the index refers to.
        table: &'static str,
        /// The index as it is stored.
        index: i32,
        /// How many items of that kind the model has.
        count: usize,
    },
    /// A node is linked to twice, or the root is linked to, so a walk of the tree might never end.
    #[error("node {node} links to node {link}, which is in the tree already")]
    Loop {
        /// The node that holds the link.
        node: usize,
        /// The node that it links to.
        link: i32,
    },
    /// A collision hull cannot be read.
    #[error("the hull of node {node} {cause}")]
    Hull {
        /// The node that owns the hull.
        node: usize,
        /// What is wrong with the hull.
        cause: BadHull,
    },
}

/// Why a collision hull cannot be read. Each message completes the one of [`BadModel::Hull`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadHull {
    /// The hull's offset lies outside the model's hull words.
    #[error("starts past the end of the hull words")]
    StartsPastEnd,
    /// No -1 ends the hull's list of nodes.
    #[error("has no end")]
    NoEnd,
    /// The hull's list holds a node index that is out of range.
    #[error("names a node that does not exist")]
    UnknownNode,
    /// The hull words end before the hull's bounding box.
    #[error("has no bounds")]
    NoBounds,
    /// The model's hulls have so many planes that making their bevels would take too long.
    #[error("has too many planes")]
    TooManyPlanes,
}

/// An item whose indices are being checked.
struct IndexOwner {
    kind: &'static str,
    index: usize,
}

impl IndexOwner {
    #[inline]
    fn requires(&self, table: &'static str, index: i32, count: usize) -> Result<(), BadModel> {
        if usize::try_from(index).is_ok_and(|index| index < count) {
            Ok(())
        } else {
            Err(self.bad(table, index, count))
        }
    }

    #[inline]
    fn may_have(&self, table: &'static str, index: i32, count: usize) -> Result<(), BadModel> {
        if index == -1 { Ok(()) } else { self.requires(table, index, count) }
    }

    #[cold]
    fn bad(&self, table: &'static str, index: i32, count: usize) -> BadModel {
        BadModel::Index { owner: self.kind, owner_index: self.index, table, index, count }
    }
}

pub(super) fn validate(model: &Model) -> Result<(), BadModel> {
    if model.zones.len() > MAX_ZONES {
        return Err(BadModel::TooManyZones(model.zones.len()));
    }
    // With one link at most to each node, and none to the root, no walk from the root can loop.
    let mut linked = vec![false; model.nodes.len()];
    for (index, node) in model.nodes.iter().enumerate() {
        validate_node(model, node, &IndexOwner { kind: "node", index })?;
        for link in [node.children[0], node.children[1], node.coplanar] {
            if link == 0 || link > 0 && std::mem::replace(&mut linked[link as usize], true) {
                return Err(BadModel::Loop { node: index, link });
            }
        }
    }
    Ok(())
}

fn validate_node(model: &Model, node: &Node, owner: &IndexOwner) -> Result<(), BadModel> {
    owner.may_have("coplanar node", node.coplanar, model.nodes.len())?;
    for side in 0..2 {
        owner.may_have("child", node.children[side], model.nodes.len())?;
        owner.requires("zone", node.zones[side].into(), MAX_ZONES)?;
    }
    if node.vertex_count == 0 {
        return Ok(());
    }
    owner.requires("vertex", node.first_vertex, model.vertices.len())?;
    let last = node.first_vertex.saturating_add(i32::from(node.vertex_count) - 1);
    owner.requires("vertex", last, model.vertices.len())?;
    for vertex in &model.vertices[node.first_vertex as usize..=last as usize] {
        owner.requires("point", vertex.point, model.points.len())?;
    }
    owner.requires("surface", node.surface, model.surfaces.len())?;
    validate_surface(
        model,
        &model.surfaces[node.surface as usize],
        &IndexOwner { kind: "surface", index: node.surface as usize },
    )
}

fn validate_surface(model: &Model, surface: &Surface, owner: &IndexOwner) -> Result<(), BadModel> {
    owner.requires("point", surface.base, model.points.len())?;
    [surface.normal, surface.u_axis, surface.v_axis]
        .into_iter()
        .try_for_each(|vector| owner.requires("vector", vector, model.vectors.len()))
}
