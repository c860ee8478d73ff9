//! The checks, made once, that let queries and drawing follow a model's indices blindly.

use crate::stored::{MAX_ZONES, Model, Node, Surface};

/// Why a model cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadModel(String);

impl BadModel {
    pub(super) fn hull(node: usize, why: &str) -> Self {
        Self(format!("the hull of node {node} {why}"))
    }
}

/// An item whose indices are being checked.
struct Owner(&'static str, usize);

impl Owner {
    #[inline]
    fn requires(&self, what: &str, index: i32, count: usize) -> Result<(), BadModel> {
        if usize::try_from(index).is_ok_and(|index| index < count) {
            Ok(())
        } else {
            Err(self.bad(what, index, count))
        }
    }

    #[inline]
    fn may_have(&self, what: &str, index: i32, count: usize) -> Result<(), BadModel> {
        if index == -1 { Ok(()) } else { self.requires(what, index, count) }
    }

    #[cold]
    fn bad(&self, what: &str, index: i32, count: usize) -> BadModel {
        BadModel(format!("{} {} uses {what} {index}, but there are {count}", self.0, self.1))
    }
}

pub(super) fn validate(model: &Model) -> Result<(), BadModel> {
    if model.zones.len() > MAX_ZONES {
        return Err(BadModel(format!("there are {} zones, but {MAX_ZONES} is the limit", model.zones.len())));
    }
    // With one link at most to each node, and none to the root, no walk from the root can loop.
    let mut linked = vec![false; model.nodes.len()];
    for (index, node) in model.nodes.iter().enumerate() {
        validate_node(model, node, &Owner("node", index))?;
        for link in [node.children[0], node.children[1], node.coplanar] {
            if link == 0 || link > 0 && std::mem::replace(&mut linked[link as usize], true) {
                return Err(BadModel(format!(
                    "node {index} links to node {link}, which is in the tree already"
                )));
            }
        }
    }
    Ok(())
}

fn validate_node(model: &Model, node: &Node, owner: &Owner) -> Result<(), BadModel> {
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
    validate_surface(model, &model.surfaces[node.surface as usize], &Owner("surface", node.surface as usize))
}

fn validate_surface(model: &Model, surface: &Surface, owner: &Owner) -> Result<(), BadModel> {
    owner.requires("point", surface.base, model.points.len())?;
    [surface.normal, surface.u_axis, surface.v_axis]
        .into_iter()
        .try_for_each(|vector| owner.requires("vector", vector, model.vectors.len()))
}
