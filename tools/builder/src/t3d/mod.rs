//! Imports a level from T3D, the editor's text format. `docs/import.md` gives the rules.

mod actor_table;
mod brushes;
mod catalogue;
mod convex;
mod facets;
mod literal;
mod navigation;
mod notes;
mod portals;
mod properties;
mod text;
mod transform;

use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Install, decode_text};
use wandwork_world::stored::PolyFlags;

use self::actor_table::{ActorTable, Entry};
use self::brushes::{MAX_POLYGONS, Operation};
use self::catalogue::Catalogue;
use self::facets::Facet;
use self::literal::{Literal, excerpt};
use self::notes::Notes;
use self::text::ActorText;
use crate::actors::{Class, Classes};
use crate::geometry::Role;
use crate::progress::{Observer, Stage, UNOBSERVED};
use crate::{Actor, Brush, Error, Map, Paint, Progress};

/// A map that was built from text.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Imported {
    /// The `.unr` file.
    pub bytes: Vec<u8>,
    /// How many brushes were added or subtracted. Movers and the editor's builder brush are not among them.
    pub brushes: usize,
    /// How many actors the map has, with its `LevelInfo`.
    pub actors: usize,
    /// The classes that the game lacks, in alphabetical order. Their actors are left out.
    pub absent_classes: Vec<String>,
    /// A line for each thing that was left out or changed.
    pub notes: Vec<String>,
}

/// Builds the map `name` from the bytes of a T3D file, with the classes and assets of `install`.
///
/// An error names `file` and the line at fault. `progress` is called often, from the threads of the current
/// rayon pool.
pub fn import(
    file: &str,
    bytes: &[u8],
    name: &str,
    install: &Install,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Imported, Error> {
    let in_file = |LineError { line, cause }| Error::new(file, &format!("line {line}"), cause);
    let text = decode_text(bytes);
    let texts = text::parse(&text).map_err(in_file)?;
    let (catalogue, mut classes, mut notes) =
        (Catalogue::new(install), Classes::new(install), Notes::default());
    let actor_table = &ActorTable::new(&texts, &catalogue, &mut classes, &mut notes);
    let mut importer =
        Importer { install, catalogue, classes, actor_table, notes, assets: FxHashMap::default() };

    let mut map = Map::new(name);
    importer.place_actors(&mut map).map_err(in_file)?;
    let brushes = importer.shape_level(&mut map, progress).map_err(in_file)?;
    portals::close_leaks(actor_table, &mut map.brushes, &mut importer.notes, progress);
    navigation::link(actor_table, &mut map);
    let built = crate::level::build(&map, install, progress)
        .map_err(|error| Error { package: file.to_owned(), ..error })?;

    let mut notes = importer.notes;
    for flaw in &built.flaws {
        notes.add(format!("{}: {}", flaw.part, flaw.cause));
    }
    let (actors, absent_classes) = (map.actors.len(), notes.absent_classes());
    Ok(Imported { bytes: built.bytes, brushes, actors, absent_classes, notes: notes.into_lines() })
}

/// An error in a T3D file, with its line.
struct LineError {
    line: usize,
    cause: String,
}

struct Importer<'a> {
    install: &'a Install,
    catalogue: Catalogue<'a>,
    classes: Classes<'a>,
    actor_table: &'a ActorTable<'a>,
    notes: Notes,
    /// A cache of the assets looked for so far, by class and path.
    assets: FxHashMap<(Option<String>, String), Option<Asset>>,
}

/// One of the editor's brushes, in the space of the model that it is part of.
struct Shape {
    line: usize,
    operation: Operation,
    facets: Vec<Facet>,
}

impl Importer<'_> {
    /// Finds an asset, and notes it if it is absent.
    fn asset(&mut self, kind: Option<&str>, path: &str) -> Option<Asset> {
        let find = || {
            let found = self.catalogue.asset(kind, path);
            if found.is_none() {
                self.notes.absent_asset(path);
            }
            found
        };
        self.assets.entry((kind.map(str::to_owned), path.to_owned())).or_insert_with(find).clone()
    }

    fn place_actors(&mut self, map: &mut Map) -> Result<(), LineError> {
        map.info().named(&self.actor_table.level_info);
        for Entry { text, class, name } in &self.actor_table.entries {
            let location = text.vector("Location", 0)?.as_vec3();
            let Some(class) = class else { continue };
            let path = class.asset.path();
            let actor =
                if *name == self.actor_table.level_info { map.info() } else { map.place(&path, location) };
            actor.name = name.clone();
            actor.location = location;
            actor.properties = self.properties(text, class)?;
            for element in navigation::unmarked_elements(class) {
                actor.set(&element, -1);
            }
            if !text.polygons.is_empty() && class.property("Brush").is_some() {
                self.give_brush(text, class, actor)?;
            }
        }
        Ok(())
    }

    /// Gives a mover its brush. The model stays in its own space, since the pivot and the scales are
    /// properties that the engine applies.
    fn give_brush(&mut self, text: &ActorText, class: &Class, actor: &mut Actor) -> Result<(), LineError> {
        let flags = brush_flags(text)?;
        let operation =
            if flags.contains(PolyFlags::NOT_SOLID) { Operation::AddNonSolid } else { Operation::Add };
        actor.brushes = pieces(vec![self.shape(text, operation, flags, DAffine3::IDENTITY)?], UNOBSERVED)?;

        let key = |property| {
            let key = text.read((property, 0), 0.0, |key| key.number())? as usize;
            Ok((text.vector("KeyPos", key)?, text.rotator("KeyRot", key)?))
        };
        let (shown, lit) = (key("KeyNum")?, key("BrushRaytraceKey")?);
        let base = (text.vector("Location", 0)? - shown.0, text.rotator("Rotation", 0)? - shown.1);
        actor.lit_at = Some(text.brush_to_world(base.0 + lit.0, base.1 + lit.1)?);
        for (property, value) in
            [("BasePos", crate::Value::from(base.0.as_vec3())), ("BaseRot", base.1.into())]
        {
            if class.property(property).is_some() && text.get(property, 0).is_none() {
                actor.set(property, value);
            }
        }
        Ok(())
    }

    /// Gives the map its level geometry. Returns how many brushes took part.
    fn shape_level(&mut self, map: &mut Map, observer: Observer) -> Result<usize, LineError> {
        let mut shapes = Vec::new();
        let brushes =
            self.actor_table.entries.iter().map(|entry| entry.text).filter(|text| text.is_static_brush());
        for (number, text) in brushes.enumerate() {
            let flags = brush_flags(text)?;
            let Some(operation) = text.read(("CsgOper", 0), None, |oper| operation(oper, flags))? else {
                // The first such brush is the editor's builder brush, which needs no note.
                if number > 0 {
                    self.notes.at(text.line, "a brush that neither adds nor subtracts is left out".into());
                }
                continue;
            };
            let to_world = text.brush_to_world(text.vector("Location", 0)?, text.rotator("Rotation", 0)?)?;
            shapes.push(self.shape(text, operation, flags, to_world)?);
        }
        let count = shapes.len();
        map.brushes = pieces(shapes, observer)?;
        if count > 0 && !map.brushes.iter().any(|(_, role)| *role == Role::Structure { solid: false }) {
            self.notes.add("no brush hollows out a room".into());
        }
        Ok(count)
    }

    fn shape(
        &mut self,
        text: &ActorText,
        operation: Operation,
        flags: PolyFlags,
        to_world: DAffine3,
    ) -> Result<Shape, LineError> {
        if text.polygons.len() > MAX_POLYGONS {
            return Err(LineError {
                line: text.line,
                cause: format!("the brush has over {MAX_POLYGONS} polygons"),
            });
        }
        let facets = text.polygons.iter().enumerate().filter_map(|(number, polygon)| {
            let texture = polygon.texture.and_then(|path| self.asset(Some("Texture"), path));
            let paint = texture.map_or_else(Paint::default, |texture| Paint::new(&texture.path()));
            Facet::new(polygon, number, paint, flags, to_world)
        });
        Ok(Shape { line: text.line, operation, facets: facets.collect() })
    }
}

fn brush_flags(text: &ActorText) -> Result<PolyFlags, LineError> {
    let bits = text.read(("PolyFlags", 0), 0, |bits| text::flags(bits.text().unwrap_or_default()))?;
    Ok(PolyFlags::from_bits_retain(bits))
}

/// Reads a `CsgOper`. Returns `None` for a brush that leaves the level as it is.
fn operation(csg_oper: &Literal, flags: PolyFlags) -> Result<Option<Operation>, String> {
    let name = csg_oper.text().unwrap_or_default();
    match name.to_ascii_lowercase().as_str() {
        "csg_add" | "1" => Ok(Some(Operation::add(flags))),
        "csg_subtract" | "2" => Ok(Some(Operation::Subtract)),
        "csg_active" | "csg_intersect" | "csg_deintersect" | "0" | "3" | "4" => Ok(None),
        _ => Err(format!("{} is not an operation", excerpt(name))),
    }
}

/// Divides the shapes of one model into the builder's convex brushes.
fn pieces(mut shapes: Vec<Shape>, observer: Observer) -> Result<Vec<(Brush, Role)>, LineError> {
    facets::share_planes(&mut shapes.iter_mut().flat_map(|shape| &mut shape.facets).collect::<Vec<_>>());
    let stage = Stage::new("dividing brushes", shapes.len(), observer);
    let divide = |(number, mut shape): (usize, Shape)| {
        facets::number_surfaces(&mut shape.facets, number * MAX_POLYGONS);
        let pieces = stage.count(brushes::pieces(&shape.facets, shape.operation));
        pieces.ok_or_else(|| LineError {
            line: shape.line,
            cause: "the brush's polygons cross each other too often".into(),
        })
    };
    let divided: Vec<_> = shapes.into_par_iter().enumerate().map(divide).collect();
    Ok(divided.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}
