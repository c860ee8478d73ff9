//! `#exec` lines, which bring assets into the package or name packages that hold them.
//!
//! The lines run before the classes are declared, and reserve an export for each asset, so that code can refer to
//! it. The assets are written last, when what they refer to can be found.

mod animations;
mod audio;
mod fonts;
mod line;
mod loading;
mod merging;
mod meshes;
mod objects;
mod picture;
mod textures;

use std::error::Error;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{Install, ObjectFlags, ObjectRef, Package, PackageWriter};

use self::line::{Line, checked_name};
use self::merging::Merge;
use self::objects::{Data, Object};
use crate::ReadFile;
use crate::diagnostic::{Problem, Span};

type Outcome<T> = Result<T, Box<dyn Error>>;
type Action = fn(&mut Importer, &Line) -> Outcome<()>;

/// The class of a class, for which its export has no reference.
const CLASS: (&str, &str) = ("Core", "Class");
const SHARED: ObjectFlags = ObjectFlags::LOADED.union(ObjectFlags::PUBLIC);
const ASSET: ObjectFlags = SHARED.union(ObjectFlags::STANDALONE);

/// Each command with its options. Those after a line break choose how the original saves memory or time, and have
/// no effect: everything is stored whole and drawn at full detail.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str, Action)] = &[
    ("TEXTURE IMPORT", "FILE NAME GROUP MIPS FLAGS PALETTE PALETTEALPHA MASKEDOVERRIDE CLASS TEXELS SPARKS \
        LODSET COMPRESSION UPSCALE", textures::import),
    ("PALETTE IMPORT", "FILE NAME GROUP PALETTEALPHA", textures::import_palette),
    ("FONT IMPORT", "FILE NAME GROUP PALETTEALPHA REMAP", fonts::import),
    ("NEW TRUETYPEFONTFACTORY", "NAME GROUP FONTNAME HEIGHT \
        ANTIALIAS CHARACTERSPERPAGE RENDERNATIVE XPAD YPAD USIZE VSIZE COUNT GAMMA", fonts::name_system_font),
    ("AUDIO IMPORT", "FILE NAME GROUP LOOP LENGTH", audio::import_sound),
    ("MUSIC IMPORT", "FILE NAME GROUP LENGTH", audio::import_music),
    ("MESH IMPORT", "MESH GROUP ANIVFILE DATAFILE MLOD UNMIRROR ZEROTEX \
        MIRROR X Y Z LODSTYLE LODFRAME LODNOTEX LODOLD REORDER", meshes::import_frames),
    ("MESH MODELIMPORT", "MESH GROUP MODELFILE \
        X Y Z LODSTYLE LODFRAME LODNOTEX", meshes::import_skeleton),
    ("MESH ORIGIN", "MESH X Y Z PITCH YAW ROLL", meshes::set_origin),
    ("MESH SEQUENCE", "MESH SEQ STARTFRAME NUMFRAMES RATE GROUP", meshes::add_sequence),
    ("MESH NOTIFY", "MESH SEQ TIME FUNCTION", meshes::add_notify),
    ("MESH DROPFRAMES", "MESH STARTFRAME NUMFRAMES", meshes::drop_frames),
    ("MESH LODPARAMS", "MESH HYSTERESIS STRENGTH MINVERTS MORPH ZDISP", meshes::set_detail),
    ("MESH DEFAULTANIM", "MESH ANIM", meshes::set_animation),
    ("MESH WEAPONATTACH", "MESH BONE", meshes::set_weapon_bone),
    ("MESH WEAPONPOSITION", "MESH X Y Z PITCH YAW ROLL", meshes::set_weapon_position),
    ("MESHMAP NEW", "MESHMAP MESH", meshes::add_map),
    ("MESHMAP SCALE", "MESHMAP X Y Z", meshes::set_scale),
    ("MESHMAP SETTEXTURE", "MESHMAP NUM TEXTURE \
        TLOD", meshes::set_texture),
    ("ANIM IMPORT", "ANIM GROUP ANIMFILE IMPORTSEQS \
        COMPRESS MAXKEYS", animations::import),
    ("ANIM SEQUENCE", "ANIM SEQ STARTFRAME NUMFRAMES RATE GROUP \
        COMPRESS", animations::add_sequence),
    ("ANIM NOTIFY", "ANIM SEQ TIME FUNCTION", animations::add_notify),
    ("ANIM OMIT", "ANIM SEQ TRACKS ROTATIONS POSITIONS", animations::omit),
    ("ANIM DIGEST", "ANIM", animations::digest),
    ("OBJ LOAD", "FILE PACKAGE", loading::load),
    ("OBJ NEW", "CLASS NAME GROUP", objects::add_plain),
];

/// A span of one of the sources.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub file: usize,
    pub span: Span,
}

/// What the lines have brought in.
#[derive(Default)]
pub(crate) struct Imported {
    objects: Vec<Object>,
    merges: Vec<Merge>,
    /// The packages that `OBJ LOAD` named and did not merge.
    pub loaded: Vec<Arc<Package>>,
    /// The merged packages that hold classes, each under the name of the package being compiled.
    pub merged_classes: Vec<Arc<Package>>,
}

pub(crate) struct Importer<'a> {
    package: &'a str,
    writer: &'a mut PackageWriter,
    install: &'a Install,
    read_file: &'a ReadFile<'a>,
    imported: Imported,
    /// The line that is running.
    place: Place,
    /// The properties of that line, until an object takes them.
    properties: Option<Span>,
    /// Each object's index, by its outer and by its class and name in lower case.
    indices: FxHashMap<(ObjectRef, String, String), usize>,
    /// The index of the last mesh of each lower-case name, or of the mesh that a mesh map of that name stands for.
    meshes: FxHashMap<String, usize>,
    animations: FxHashMap<String, usize>,
}

impl<'a> Importer<'a> {
    pub(crate) fn new(
        package: &'a str,
        writer: &'a mut PackageWriter,
        install: &'a Install,
        read_file: &'a ReadFile<'a>,
    ) -> Self {
        let (imported, place, properties, indices, meshes, animations) = Default::default();
        Self { package, writer, install, read_file, imported, place, properties, indices, meshes, animations }
    }

    /// Carries out the lines, each of which comes with its source's text. `problems` has a list for each source.
    pub(crate) fn run<'s>(
        mut self,
        lines: impl Iterator<Item = (Place, &'s str)>,
        problems: &mut [Vec<Problem>],
    ) -> Imported {
        // Files run in no order that their author chose, so a line that comes before its asset's import waits.
        let mut attempt = |(place, text): (Place, &'s str), may_wait: bool| {
            self.place = place;
            match Line::parse(place.span.of(text)).and_then(|line| self.execute(&line)) {
                Err(cause) if may_wait && cause.is::<NotImported>() => return Some((place, text)),
                Err(cause) if !cause.is::<FailedEarlier>() => {
                    problems[place.file].push(Problem::new(place.span, cause.to_string()));
                }
                _ => {}
            }
            None
        };
        let waiting: Vec<_> = lines.filter_map(|line| attempt(line, true)).collect();
        for line in waiting {
            attempt(line, false);
        }
        self.imported
    }

    fn execute(&mut self, line: &Line) -> Outcome<()> {
        let Some((_, options, action)) = COMMANDS.iter().find(|(command, ..)| *command == line.command)
        else {
            return Err(format!("`#exec {:.40}` is not supported", line.command).into());
        };
        line.allow_only(options)?;
        let span = self.place.span;
        self.properties = line.properties.map(|at| Span::new(span.start + at, span.end));
        action(self, line)?;
        self.properties.map_or(Ok(()), |_| Err("this command makes no object to have properties".into()))
    }

    /// Reads a file and decodes it. An error names the file.
    fn read<T>(&mut self, file: &str, decode: impl FnOnce(&mut Self, Vec<u8>) -> Outcome<T>) -> Outcome<T> {
        let decoded = (self.read_file)(file).map_err(Into::into).and_then(|bytes| decode(self, bytes));
        decoded.map_err(|cause| format!("{file}: {cause}").into())
    }

    /// The group with a dotted path, which is added if it is new.
    fn group(&mut self, path: Option<&str>) -> Outcome<ObjectRef> {
        let mut group = ObjectRef::NONE;
        for name in path.into_iter().flat_map(|path| path.split('.')) {
            group = self.add(("Core", "Package"), group, checked_name(name)?, SHARED, Data::None).export;
        }
        Ok(group)
    }

    /// The index of the object of this class, outer and name, if there is one.
    fn find(&self, class: &str, outer: ObjectRef, name: &str) -> Option<usize> {
        self.indices.get(&(outer, class.to_ascii_lowercase(), name.to_ascii_lowercase())).copied()
    }

    /// Adds an object. As in the original, it replaces an earlier one of the same class, outer and name.
    fn add(
        &mut self,
        (package, class): (&str, &str),
        outer: ObjectRef,
        name: &str,
        flags: ObjectFlags,
        data: Data,
    ) -> &mut Object {
        let objects = &mut self.imported.objects;
        let key = (outer, class.to_ascii_lowercase(), name.to_ascii_lowercase());
        let index = *self.indices.entry(key).or_insert(objects.len());
        let export = objects.get(index).map(|earlier| earlier.export).unwrap_or_else(|| {
            let is_class = (package, class) == CLASS;
            let class = if is_class { ObjectRef::NONE } else { self.writer.import_class(package, class) };
            self.writer.export(class, outer, name, flags)
        });
        let object = Object::new(export, format!("{package}.{class}"), self.place, data);
        match objects.get_mut(index) {
            Some(earlier) => *earlier = object,
            None => objects.push(object),
        }
        &mut objects[index]
    }

    /// Adds the asset that the line is about, with the line's group and properties. Returns its index.
    fn add_asset(&mut self, line: &Line, class: (&str, &str), name: &str, data: Data) -> Outcome<usize> {
        let (group, properties) = (self.group(line.option("GROUP"))?, self.properties.take());
        self.add(class, group, name, ASSET, data).properties = properties;
        Ok(self.find(class.1, group, name).expect("it has just been added"))
    }
}

/// The index of a mesh or an animation whose import failed.
const FAILED: usize = usize::MAX;

/// The error of a line about an asset that could not be imported. It is not shown, since the import's error is.
#[derive(Debug, thiserror::Error)]
#[error("an earlier line failed")]
struct FailedEarlier;

/// The error of a line about a mesh or an animation that no line has imported.
#[derive(Debug, thiserror::Error)]
#[error("no line imports the {0} `{1:.70}`")]
struct NotImported(&'static str, String);

/// Looks up the mesh or animation that an option names.
fn imported(known: &FxHashMap<String, usize>, line: &Line, key: &str, what: &'static str) -> Outcome<usize> {
    let name = line.required(key)?;
    match known.get(&name.to_ascii_lowercase()) {
        Some(&FAILED) => Err(FailedEarlier.into()),
        Some(&index) => Ok(index),
        None => Err(NotImported(what, name.to_owned()).into()),
    }
}

fn stem(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The line's `NAME`, or else the name of its file.
fn name_or_stem<'l>(line: &'l Line, file: &'l str) -> Outcome<&'l str> {
    match line.option("NAME") {
        None if stem(file).contains(' ') => {
            Err(format!("`{:.70}` cannot be a name unless `NAME=` gives it", stem(file)).into())
        }
        name => checked_name(name.unwrap_or(stem(file))),
    }
}

/// The package and the name of the line's `CLASS`, if it has one.
fn class_option(line: &Line) -> Outcome<Option<(&str, &str)>> {
    let Some(path) = line.option("CLASS") else { return Ok(None) };
    let (package, class) =
        path.split_once('.').ok_or("`CLASS` takes a class's path, such as Fire.FireTexture")?;
    Ok(Some((checked_name(package)?, checked_name(class)?)))
}
