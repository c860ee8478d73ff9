//! A model's nodes and surfaces.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wandwork_package::{Asset, Error, Package};
use wandwork_world::stored::{self, Level, Model};

use super::values::reference;
use super::{exports, flag_names};
use crate::output::{float, floats};

/// A map's `Level` object, or `None` if the package is no map.
pub(crate) fn level_of(package: &Arc<Package>) -> Option<Result<Level, Error>> {
    let level = exports(package).find(|asset| asset.class_name().eq_ignore_ascii_case("Level"))?;
    Some(stored::load(package, level.reference(), "Level"))
}

fn model(package: &Arc<Package>, object: Option<&Asset>) -> Result<Model> {
    let model = match object {
        Some(object) => object.reference(),
        None => level_of(package).with_context(|| format!("{}: not a map", package.file()))??.model,
    };
    Ok(Model::load(package, model)?)
}

fn within(package: &Package, range: &RangeInclusive<usize>, count: usize) -> Result<Range<usize>> {
    let first = *range.start();
    let last = *range.end();
    ensure!(first < count.max(1), "{}: the model has {count}, so there is no number {first}", package.file());
    Ok(first..count.min(last.saturating_add(1)))
}

pub(super) fn nodes(
    package: &Arc<Package>,
    object: Option<&Asset>,
    range: &RangeInclusive<usize>,
) -> Result<Value> {
    let model = model(package, object)?;
    let present = |index: i32| (index >= 0).then_some(index);
    let row = |index: usize| {
        let node = &model.nodes[index];
        json!({
            "node": index,
            "normal": floats(node.plane.normal),
            "w": float(node.plane.w),
            "flags": node.flags.bits(),
            "vertices": node.vertex_count,
            "surface": node.surface,
            "back": present(node.children[0]),
            "front": present(node.children[1]),
            "coplanar": present(node.coplanar),
            "hull": present(node.hull),
            "zones": node.zones,
            "leaves": node.leaves.map(present),
        })
    };
    Ok(json!({ "nodes": within(package, range, model.nodes.len())?.map(row).collect::<Value>() }))
}

pub(super) fn surfaces(
    package: &Arc<Package>,
    object: Option<&Asset>,
    range: &RangeInclusive<usize>,
) -> Result<Value> {
    let model = model(package, object)?;
    let rows = within(package, range, model.surfaces.len())?.map(|index| surface_row(package, &model, index));
    Ok(json!({ "surfaces": rows.collect::<Value>() }))
}

pub(crate) fn surface_row(package: &Package, model: &Model, index: usize) -> Value {
    let surface = &model.surfaces[index];
    json!({
        "surface": index,
        "normal": model.vectors.get(surface.normal as usize).copied().map(floats),
        "brush": reference(package, surface.brush),
        "brush_polygon": surface.brush_polygon,
        "texture": reference(package, surface.texture),
        "flags": surface.flags.bits(),
        "flag_names": flag_names(surface.flags.iter_names()),
    })
}
