//! The objects that `#exec` lines make, and the writing of them once the classes are known.

use wandwork_package::{ObjectRef, Tag};
use wandwork_world::stored::{NativeData, Spark, Texture};

use super::line::Line;
use super::meshes::base_mesh;
use super::{Imported, Importer, Outcome, Place, class_option, merging};
use crate::Source;
use crate::declare::require_class;
use crate::defaults::Defaults;
use crate::diagnostic::{Checked, Problem, Span, fail};
use crate::formats::Psa;
use crate::link::Linker;
use crate::symbols::SymbolId;
use crate::syntax::tree::Word;

pub(super) struct Object {
    pub export: ObjectRef,
    /// The path of the object's class.
    class: String,
    /// The line that made the object.
    place: Place,
    pub tags: Vec<Tag>,
    /// The properties that the line gives, which override `tags`.
    pub properties: Option<Span>,
    pub data: Data,
    pub references: Vec<Reference>,
}

/// What follows an object's tags.
pub(super) enum Data {
    /// Nothing does, because the object is a group.
    None,
    /// Nothing does, and the object's class must be one of which that is true.
    Plain,
    Native(NativeData),
    /// A texture of a class that the line chose, with the sparks that it has if it is a fire.
    Subclassed(Texture, Vec<Spark>),
    Animation(Psa),
    /// A copy of an export, by the index of its merge and its own index there.
    Merged(usize, usize),
}

/// An asset that a mesh refers to by its path.
pub(super) struct Reference {
    pub role: Role,
    pub path: String,
    pub place: Place,
}

pub(super) enum Role {
    Texture(usize),
    DefaultAnimation,
}

/// `OBJ NEW`
pub(super) fn add_plain(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let class = class_option(line)?.ok_or("expected `CLASS=`")?;
    importer.add_asset(line, class, line.name("NAME")?, Data::Plain).map(drop)
}

impl Imported {
    /// Gives every object its body. `scope` is the package's symbol, and `problems` has a list for each source.
    pub(crate) fn write(
        self,
        linker: &mut Linker,
        scope: SymbolId,
        defaults: &Defaults,
        sources: &[Source],
        problems: &mut [Vec<Problem>],
    ) {
        for mut object in self.objects {
            for reference in std::mem::take(&mut object.references) {
                problems[reference.place.file].extend(object.resolve(linker, scope, &reference).err());
            }
            let Place { file, span } = object.place;
            if let Some(properties) = object.properties {
                let tags = object.class(linker, scope).and_then(|class| {
                    defaults.compile_object(linker, class, &sources[file].text, properties)
                });
                match tags {
                    Ok(tags) => object.override_tags(tags),
                    Err(problem) => problems[file].push(problem),
                }
            }
            let written = match object.data {
                Data::Merged(merge, index) => {
                    let copied = merging::copy(linker, scope, &self.merges, merge, index);
                    copied.map_err(|cause| Problem::new(span, cause.to_string()))
                }
                _ => object.write(linker, scope),
            };
            problems[file].extend(written.err());
        }
    }
}

impl Object {
    pub(super) fn new(export: ObjectRef, class: String, place: Place, data: Data) -> Self {
        Self { export, class, place, tags: Vec::new(), properties: None, data, references: Vec::new() }
    }

    fn class(&self, linker: &Linker, scope: SymbolId) -> Checked<SymbolId> {
        require_class(linker.symbols, scope, Word { text: &self.class, span: self.place.span })
    }

    fn override_tags(&mut self, tags: Vec<Tag>) {
        self.tags.retain(|old| !tags.iter().any(|new| (new.name, new.index) == (old.name, old.index)));
        self.tags.extend(tags);
    }

    fn resolve(&mut self, linker: &mut Linker, scope: SymbolId, reference: &Reference) -> Checked<()> {
        let Reference { role, path, place: Place { span, .. } } = reference;
        let class = if matches!(role, Role::Texture(_)) { "Engine.Texture" } else { "Engine.Animation" };
        let class = require_class(linker.symbols, scope, Word { text: class, span: *span })?;
        let (found, _) = linker.object(scope, class, path, *span)?;
        match (role, &mut self.data) {
            (Role::DefaultAnimation, Data::Native(NativeData::SkeletalMesh(mesh))) => {
                mesh.default_animation = found;
            }
            (&Role::Texture(slot), Data::Native(data)) => {
                let Some(mesh) = base_mesh(data) else { return Ok(()) };
                mesh.textures.resize(mesh.textures.len().max(slot + 1), ObjectRef::NONE);
                mesh.textures[slot] = found;
            }
            _ => {}
        }
        Ok(())
    }

    /// The names of the object's class and of its ancestors.
    fn ancestry<'l>(&self, linker: &Linker<'l>, scope: SymbolId) -> Checked<Vec<&'l str>> {
        let symbols = linker.symbols;
        Ok(symbols.lineage(self.class(linker, scope)?).map(|id| symbols[id].name.as_str()).collect())
    }

    fn write(self, linker: &mut Linker, scope: SymbolId) -> Checked<()> {
        let span = self.place.span;
        let is_chosen = matches!(self.data, Data::Plain | Data::Subclassed(..));
        let ancestry = if is_chosen { self.ancestry(linker, scope)? } else { Vec::new() };
        let is_a = |class: &str| ancestry.iter().any(|name| name.eq_ignore_ascii_case(class));
        let special = [
            "Actor",
            "Field",
            "TextBuffer",
            "Bitmap",
            "Texture",
            "Palette",
            "Primitive",
            "Animation",
            "Font",
        ];
        let data = match self.data {
            Data::Plain if special.into_iter().chain(["Sound", "Music", "Level", "Polys"]).any(is_a) => {
                return fail(span, format!("`OBJ NEW` cannot make a {}", self.class));
            }
            Data::None | Data::Plain | Data::Merged(..) => None,
            Data::Native(data) => Some(data),
            Data::Subclassed(texture, sparks) if is_a("FireTexture") => {
                Some(NativeData::FireTexture(texture, sparks))
            }
            Data::Subclassed(texture, sparks) if is_a("Texture") && sparks.is_empty() => {
                Some(NativeData::Texture(texture))
            }
            Data::Subclassed(..) => {
                let wanted = if is_a("Texture") { "FireTexture, so it has no sparks" } else { "Texture" };
                return fail(span, format!("{} is no {wanted}", self.class));
            }
            Data::Animation(psa) => match psa.to_stored(&mut linker.writer) {
                Ok(animation) => Some(NativeData::Animation(Box::new(animation))),
                Err(cause) => return fail(span, cause.to_string()),
            },
        };
        write_body(linker, self.export, &self.tags, data.as_ref());
        Ok(())
    }
}

pub(super) fn write_body(linker: &mut Linker, export: ObjectRef, tags: &[Tag], data: Option<&NativeData>) {
    let mut body = linker.writer.body();
    body.tags(tags);
    if let Some(data) = data {
        data.write(&mut body);
    }
    linker.writer.set_body(export, body);
}
