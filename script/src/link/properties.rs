//! Linking variables and their types, and laying them out.

use wandwork_package::ObjectRef;
use wandwork_script_format::{Definition, DefinitionKind, PropertyType};

use super::Linked;
use crate::model::{
    ArrayType, ExportKey, LazyRef, PackageId, Property, PropertyId, Shape, StaticClass, Storage, StructId,
    StructType, Type,
};
use crate::{ClassId, Name, Vm};

/// The most words in an object or struct.
const MAX_VALUE_WORDS: u64 = 1 << 18;

impl Vm {
    /// Decodes a variable. The caller decides where it is stored.
    pub(super) fn read_property(&mut self, key: ExportKey) -> Option<Property> {
        let Definition::Property(stored) = self.definition(key)? else { return None };
        let ty = self.link_type(key, stored.kind).unwrap_or(Type::Opaque);
        let (words, length) = (self.words_of(ty), stored.length.max(1) as u32);
        if u64::from(words) * u64::from(length) > MAX_VALUE_WORDS {
            self.refuse(key, &format!("has {length} elements, which take more than 1 MiB"));
            return None;
        }
        let name = self.link_name(key.package, self.export(key).name);
        Some(Property {
            name,
            ty,
            words,
            length,
            flags: stored.flags,
            storage: Storage::Inline(0),
            owner: ClassId::NONE,
        })
    }

    fn link_type(&mut self, key: ExportKey, stored: PropertyType) -> Option<Type> {
        let link = |reference| LazyRef(key.package, reference);
        Some(match stored {
            PropertyType::Byte(names) => Type::Byte(link(names)),
            PropertyType::Int => Type::Int,
            PropertyType::Bool => Type::Bool,
            PropertyType::Float => Type::Float,
            PropertyType::Name => Type::Name,
            PropertyType::String | PropertyType::FixedString(_) => Type::String,
            PropertyType::Object(class) => Type::Object(StaticClass::Stored(link(class))),
            PropertyType::Class(_, ancestor) => Type::Class(StaticClass::Stored(link(ancestor))),
            PropertyType::Struct(reference) => Type::Struct(self.link_struct(key.package, reference)?),
            PropertyType::Array(inner) => {
                let inner = self.link_key(key.package, inner)?;
                let element = self.nested(key, |vm| vm.read_property(inner))?.ty;
                Type::Array(self.array_types.add(ArrayType { element, shape: self.shape_of(element) }))
            }
            PropertyType::FixedArray(..) | PropertyType::Map(..) | PropertyType::Pointer => Type::Opaque,
        })
    }

    pub(crate) fn words_of(&self, ty: Type) -> u32 {
        if let Type::Struct(id) = ty { self.structs[id].shape.words } else { 1 }
    }

    pub(crate) fn shape_of(&self, ty: Type) -> Shape {
        let mut shape = Shape::default();
        self.append(&mut shape, ty);
        shape
    }

    fn append(&self, shape: &mut Shape, ty: Type) {
        let offset = shape.words;
        shape.words += self.words_of(ty);
        match ty {
            Type::Object(_) | Type::Class(_) => shape.objects.push(offset),
            Type::String => shape.strings.push(offset),
            Type::Array(_) => shape.arrays.push(offset),
            Type::Struct(id) => {
                let inner = &self.structs[id].shape;
                shape.objects.extend(inner.objects.iter().map(|at| offset + at));
                shape.strings.extend(inner.strings.iter().map(|at| offset + at));
                shape.arrays.extend(inner.arrays.iter().map(|at| offset + at));
            }
            _ => {}
        }
    }

    /// Makes room for a variable at the end of an object or struct.
    pub(super) fn place_inline(
        &mut self,
        key: ExportKey,
        property: &Property,
        shape: &mut Shape,
    ) -> Option<Storage> {
        let offset = shape.words;
        if u64::from(offset + property.total_words()) > MAX_VALUE_WORDS {
            self.refuse(key, "makes its owner larger than 1 MiB");
            return None;
        }
        for _ in 0..property.length {
            self.append(shape, property.ty);
        }
        Some(Storage::Inline(offset))
    }

    pub(super) fn add_property(&mut self, key: ExportKey, property: Property) -> PropertyId {
        let id = self.properties.add(property);
        *self.linked(key) = Linked::Property(id);
        id
    }

    pub(crate) fn link_struct(&mut self, package: PackageId, reference: ObjectRef) -> Option<StructId> {
        let key = self.link_key(package, reference)?;
        let linked = self.link_once(key, |vm| {
            let Definition::Struct(stored) = vm.definition(key)? else { return None };
            let mut linked = match stored.links.parent {
                ObjectRef::NONE => StructType::default(),
                parent => vm.link_struct(key.package, parent).map(|parent| vm.structs[parent].clone())?,
            };
            linked.name = vm.link_name(key.package, vm.export(key).name);
            for (child, kind) in vm.children(key, stored.children) {
                if let DefinitionKind::Property(_) = kind {
                    let mut member = vm.read_property(child)?;
                    member.storage = vm.place_inline(child, &member, &mut linked.shape)?;
                    linked.members.push(vm.add_property(child, member));
                }
            }
            linked.shape.words = linked.shape.words.max(1);
            Some(Linked::Struct(vm.structs.add(linked)))
        });
        if let Linked::Struct(id) = linked { Some(id) } else { None }
    }

    /// Resolves a variable that bytecode refers to. Its class or struct is linked first, which gives it an
    /// offset.
    pub(crate) fn link_property(&mut self, package: PackageId, reference: ObjectRef) -> Option<Property> {
        let key = self.link_key(package, reference)?;
        if *self.linked(key) == Linked::Not {
            let scope = self.scope_of(key)?;
            let reference = scope.reference();
            match self.kind(scope)? {
                DefinitionKind::Class => {
                    self.link_class(scope.package, reference)?;
                }
                DefinitionKind::Struct => {
                    self.link_struct(scope.package, reference)?;
                }
                _ => return None,
            }
        }
        if let Linked::Property(id) = *self.linked(key) { Some(self.properties[id]) } else { None }
    }

    /// Finds a variable by name in a class, or in the nearest ancestor that declares the name.
    pub(crate) fn find_property(&self, class: ClassId, name: Name) -> Option<PropertyId> {
        let mut lineage = self.classes[class].lineage.iter().rev();
        lineage.find_map(|&class| self.classes[class].property_names.get(&name).copied())
    }

    /// Every variable of a class, inherited ones first.
    pub(crate) fn all_properties(&self, class: ClassId) -> impl Iterator<Item = &Property> {
        let own = |&class: &ClassId| self.classes[class].properties.iter().map(|&id| &self.properties[id]);
        self.classes[class].lineage.iter().flat_map(own)
    }

    /// Every member of a struct, inherited ones first.
    pub(crate) fn members(&self, id: StructId) -> impl Iterator<Item = &Property> {
        self.structs[id].members.iter().map(|&member| &self.properties[member])
    }

    /// The names of an enum's values.
    pub(crate) fn enum_names(&mut self, key: ExportKey) -> Vec<Name> {
        let Some(Definition::Enum(stored)) = self.definition(key) else { return Vec::new() };
        stored.names.into_iter().map(|name| self.link_name(key.package, name)).collect()
    }
}
