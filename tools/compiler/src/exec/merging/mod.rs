//! Copies another package's assets and classes into this one, renumbering the names and references in them.

mod definitions;

use std::sync::Arc;

use wandwork_package::{
    Malformed, NameIndex, ObjectFlags, ObjectRef, Package, Reader, Tag, TagValue, Writer,
};
use wandwork_script_format::DefinitionKind;
use wandwork_world::stored::{NativeData, Sequence};

use super::meshes::base_mesh;
use super::objects::{Data, write_body};
use super::{CLASS, Importer, Outcome};
use crate::formats::{FIRST_HP1_VERSION, Psa, convert_root};
use crate::link::Linker;
use crate::symbols::{Kind, SymbolId};
use crate::types::Type;

/// The limit on a value's nesting, which is needed because a struct may hold a dynamic array of itself.
const MAX_VALUE_DEPTH: usize = 64;

/// The first package version whose bytecode means what it does in the packages that we write.
const FIRST_VERSION_WITH_OUR_CODE: u16 = 68;

pub(super) struct Merge {
    source: Arc<Package>,
    group: ObjectRef,
    /// The copy of each export, by its index.
    copies: Vec<ObjectRef>,
}

impl Merge {
    pub(super) fn is_of(&self, name: &str, group: ObjectRef) -> bool {
        self.source.name().eq_ignore_ascii_case(name) && self.group == group
    }
}

/// Reserves an export in `group` for each of the source's.
pub(super) fn reserve(importer: &mut Importer, source: Arc<Package>, group: ObjectRef) -> Outcome<()> {
    let exports = source.exports();
    if exports.iter().any(|export| export.is_class()) {
        if source.version() < FIRST_VERSION_WITH_OUR_CODE {
            return Err(format!("the code of a version-{} package cannot be merged", source.version()).into());
        }
        let renamed = Package::parse(source.file(), source.bytes().to_vec())?.named(importer.package);
        importer.imported.merged_classes.push(Arc::new(renamed));
    }
    let mut order: Vec<usize> = (0..exports.len()).filter(|&index| !exports[index].is_vacant()).collect();
    order.sort_by_key(|&index| source.enclosing(ObjectRef::from_export(index)).count());
    let mut copies = vec![ObjectRef::NONE; exports.len()];
    for index in order {
        let (export, object) = (exports[index], ObjectRef::from_export(index));
        if export.flags.contains(ObjectFlags::HAS_FRAME) {
            return Err("it holds actors, which cannot be merged".into());
        }
        let outer = export.outer.export().map_or(group, |outer| copies[outer]);
        let home = match export.class.import() {
            Some(_) => source.object_name(source.outer(export.class)),
            None => importer.package,
        };
        let class = if export.is_class() { CLASS } else { (home, source.class_name(object)) };
        let data = Data::Merged(importer.imported.merges.len(), index);
        copies[index] = importer.add(class, outer, source.object_name(object), export.flags, data).export;
    }
    importer.imported.merges.push(Merge { source, group, copies });
    Ok(())
}

/// Writes the copy of one export of one merge.
pub(super) fn copy(
    linker: &mut Linker,
    scope: SymbolId,
    merges: &[Merge],
    merge: usize,
    index: usize,
) -> Outcome<()> {
    let (symbols, merge) = (linker.symbols, &merges[merge]);
    let (source, object) = (&*merge.source, ObjectRef::from_export(index));
    let mut copier = Copier { linker, merges, merge };
    let copied = match DefinitionKind::of(source.class_name(object)) {
        Some(kind) => {
            copier.copy_definition(index, kind, symbols.find_class(scope, source.object_name(object)))
        }
        None => copier.copy_asset(index, symbols.find_class(scope, source.class_name(object))),
    };
    copied.map_err(|cause| format!("{} cannot be merged: {cause}", source.path(object)).into())
}

struct Copier<'a, 'l> {
    linker: &'a mut Linker<'l>,
    merges: &'a [Merge],
    merge: &'a Merge,
}

impl Copier<'_, '_> {
    fn copy_asset(&mut self, index: usize, class: Option<SymbolId>) -> Outcome<()> {
        let (symbols, source) = (self.linker.symbols, &*self.merge.source);
        let mut ancestry = vec![source.class_name(ObjectRef::from_export(index))];
        ancestry
            .extend(class.into_iter().flat_map(|class| symbols.lineage(class)).map(|id| &*symbols[id].name));
        let (tags, data) = source.decode(index, |reader| {
            let tags = reader.tags()?;
            let data = NativeData::read(&ancestry, &tags, reader)?;
            reader.expect_end().map(|()| (tags, data))
        })?;
        let tags = tags.into_iter().map(|tag| self.tag(class, tag)).collect::<Outcome<Vec<_>>>()?;
        let data = data.map(|data| self.native(data)).transpose()?;
        write_body(self.linker, self.merge.copies[index], &tags, data.as_ref());
        Ok(())
    }

    fn name(&mut self, name: NameIndex) -> NameIndex {
        self.linker.writer.name(self.merge.source.text(name))
    }

    /// Renumbers a reference. One that leads into another merged package leads to the copy.
    fn reference(&mut self, object: ObjectRef) -> ObjectRef {
        let source = &self.merge.source;
        if let Some(index) = object.export() {
            return self.merge.copies[index];
        }
        let mut path: Vec<&str> = source.enclosing(object).map(|part| source.object_name(part)).collect();
        let package = path.pop().unwrap_or_default();
        path.reverse();
        let in_merge = |merge: &Merge| {
            let class = |index| merge.source.class_name(ObjectRef::from_export(index));
            let found = merge
                .source
                .find(&path, |index| class(index).eq_ignore_ascii_case(source.class_name(object)));
            found.map(|index| merge.copies[index])
        };
        let merged = self
            .merges
            .iter()
            .filter(|merge| merge.source.name().eq_ignore_ascii_case(package))
            .find_map(in_merge);
        merged.unwrap_or_else(|| self.linker.writer.import_from(source, object))
    }

    fn tag(&mut self, class: Option<SymbolId>, tag: Tag) -> Outcome<Tag> {
        let (symbols, source) = (self.linker.symbols, &*self.merge.source);
        let name = source.text(tag.name);
        let declared =
            class.and_then(|class| symbols.find_field(class, name)).map(|(_, field)| field.ty.clone());
        let mut payload = |ty: Option<Type>, bytes: &[u8]| -> Outcome<Vec<u8>> {
            let ty = ty.ok_or_else(|| format!("the type of its `{name}` is unknown"))?;
            let (mut reader, mut copy) = (source.reader_over(bytes), self.linker.writer.body());
            self.value(&ty, &mut reader, &mut copy, 0).and_then(|()| reader.expect_end())?;
            Ok(copy.into_bytes())
        };
        let value = match tag.value {
            TagValue::Struct(kind, bytes) => {
                let is_struct = |kind: &Kind| matches!(kind, Kind::Struct(_));
                let named = class.and_then(|class| symbols.find_type(class, source.text(kind), is_struct));
                let bytes = payload(named.map(Type::Struct).or(declared), &bytes)?;
                TagValue::Struct(self.name(kind), bytes)
            }
            TagValue::Array(bytes) => TagValue::Array(payload(declared, &bytes)?),
            TagValue::Object(object) => TagValue::Object(self.reference(object)),
            TagValue::Name(name) => TagValue::Name(self.name(name)),
            plain => plain,
        };
        Ok(Tag { name: self.name(tag.name), index: tag.index, value })
    }

    /// Copies an untagged value.
    fn value(
        &mut self,
        ty: &Type,
        from: &mut Reader,
        to: &mut Writer,
        depth: usize,
    ) -> Result<(), Malformed> {
        let symbols = self.linker.symbols;
        match ty {
            _ if depth > MAX_VALUE_DEPTH || symbols.layout(ty).is_none() => {
                return Err(from.malformed("a value is nested too deeply"));
            }
            Type::Byte(_) | Type::Bool => to.bytes(from.bytes(1)?),
            Type::Int | Type::Float | Type::Pointer | Type::None | Type::Nothing => to.bytes(from.bytes(4)?),
            Type::String => to.write(&from.read::<String>()?),
            Type::Name => to.write(&self.name(from.read()?)),
            Type::Object(_) | Type::Class(_) => to.write(&self.reference(from.read()?)),
            Type::Struct(id) => {
                for (_, member) in symbols.struct_members(*id) {
                    (0..member.length).try_for_each(|_| self.value(&member.ty, from, to, depth + 1))?;
                }
            }
            Type::Array(element) => {
                let count = from.count()?;
                to.compact(count as i32);
                (0..count).try_for_each(|_| self.value(element, from, to, depth + 1))?;
            }
        }
        Ok(())
    }

    /// Renumbers native data, and converts it to HP1's form if it is older.
    fn native(&mut self, mut data: NativeData) -> Outcome<NativeData> {
        let source = &*self.merge.source;
        if let Some(mesh) = base_mesh(&mut data) {
            mesh.textures.iter_mut().for_each(|texture| *texture = self.reference(*texture));
            self.sequences(&mut mesh.sequences);
        }
        match &mut data {
            NativeData::Palette(_) | NativeData::Texture(_) | NativeData::FireTexture(..) => {}
            NativeData::Mesh(_) | NativeData::LodMesh(_) => {}
            NativeData::Font(font) => {
                font.pages.iter_mut().for_each(|page| page.texture = self.reference(page.texture));
            }
            NativeData::Sound(sound) => {
                sound.format = self.name(sound.format);
                sound.words[0] = sound.loops(source.version()).into();
            }
            NativeData::Music(music) => music.format = self.name(music.format),
            NativeData::SkeletalMesh(mesh) => {
                mesh.bones.iter_mut().for_each(|bone| bone.name = self.name(bone.name));
                mesh.default_animation = self.reference(mesh.default_animation);
                if source.version() < FIRST_HP1_VERSION {
                    convert_root(mesh);
                }
            }
            NativeData::Animation(animation) => {
                **animation =
                    Psa::from_stored(source, animation, None)?.to_stored(&mut self.linker.writer)?;
            }
            _ => return Err("only textures, fonts, sounds, music, meshes and animations can".into()),
        }
        Ok(data)
    }

    fn sequences(&mut self, sequences: &mut [Sequence]) {
        for sequence in sequences {
            sequence.name = self.name(sequence.name);
            sequence.group = self.name(sequence.group);
            sequence.notifies.iter_mut().for_each(|notify| notify.function = self.name(notify.function));
        }
    }
}
