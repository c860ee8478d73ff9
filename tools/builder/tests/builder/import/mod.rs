//! Imports T3D texts, most of them written here.

mod actors;
mod corpus;
mod export;
mod shapes;
mod text;

use glam::{Vec3, vec3};
use wandwork_builder::{Error, Imported};
use wandwork_package::Install;

use crate::{Built, INSTALL, read_back};

const YARD: &str = include_str!("yard.t3d");

fn import_into(install: &Install, text: impl AsRef<[u8]>) -> Result<Imported, Error> {
    wandwork_builder::import("Test.t3d", text.as_ref(), "Test", install, &|_| {})
}

fn import(text: impl AsRef<[u8]>) -> Result<Imported, Error> {
    import_into(&INSTALL, text)
}

fn build(actors: &[&str]) -> Built {
    read_back(import(actors.concat()).unwrap().bytes)
}

/// Writes an actor as T3D. `settings` are separated by spaces.
fn actor(class: &str, name: &str, settings: &str) -> String {
    format!("Begin Actor Class={class} Name={name}\n{}\nEnd Actor\n", settings.replace(' ', "\n"))
}

fn with_brush(actor: &str, polygons: &[String]) -> String {
    let polygons = polygons.concat();
    actor.replace(
        "End Actor",
        &format!("Begin Brush\nBegin PolyList\n{polygons}End PolyList\nEnd Brush\nEnd Actor"),
    )
}

fn add(settings: &str, polygons: &[String]) -> String {
    with_brush(&actor("Brush", "", &format!("CsgOper=CSG_Add {settings}")), polygons)
}

fn subtract(settings: &str, polygons: &[String]) -> String {
    with_brush(&actor("Brush", "", &format!("CsgOper=CSG_Subtract {settings}")), polygons)
}

fn polygon(corners: impl IntoIterator<Item = Vec3>) -> String {
    let lines: String =
        corners.into_iter().map(|at| format!("Vertex {},{},{}\n", at.x, at.y, at.z)).collect();
    format!("Begin Polygon\n{lines}End Polygon\n")
}

/// Returns the polygon's text with more on its first line, or with more lines.
fn marked(polygon: &str, more: &str) -> String {
    polygon.replace("Begin Polygon", &format!("Begin Polygon {more}"))
}

/// An upright prism: the top and bottom of each convex part of its outline, and then a wall for each edge.
fn prism(outline: &[[f32; 2]], parts: &[&[[f32; 2]]], [bottom, top]: [f32; 2]) -> Vec<String> {
    let at = |z| move |&[x, y]: &[f32; 2]| vec3(x, y, z);
    let caps = parts
        .iter()
        .flat_map(|part| [polygon(part.iter().map(at(top))), polygon(part.iter().rev().map(at(bottom)))]);
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    caps.chain(edges.map(|(a, b)| polygon([at(bottom)(a), at(bottom)(b), at(top)(b), at(top)(a)]))).collect()
}

/// Returns a cuboid's polygons, which face +Z, -Z, -Y, +X, +Y and -X in that order.
fn cuboid(min: [f32; 3], max: [f32; 3]) -> Vec<String> {
    let outline = [[min[0], min[1]], [max[0], min[1]], [max[0], max[1]], [min[0], max[1]]];
    prism(&outline, &[&outline], [min[2], max[2]])
}

/// Returns a room that is 1,024 square and 256 high, with its floor at 0.
fn room() -> String {
    subtract("", &cuboid([-512., -512., 0.], [512., 512., 256.]))
}
