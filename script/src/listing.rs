//! The names that an object answers to, for help and completion.

use wandwork_script_format::PropertyFlags;

use crate::model::{LazyRef, StaticClass, Type};
use crate::{ClassId, Obj, Vm};

/// A function's parameter, as a declaration spells it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeclaredParameter {
    /// The parameter's name.
    pub name: String,
    /// Its type, such as `float`, `Pawn` or `class<Actor>`.
    pub type_name: String,
    /// Whether a call may leave it out.
    pub is_optional: bool,
    /// Whether it refers to an object that is not a class.
    pub is_object: bool,
    /// Whether it refers to a class.
    pub is_class: bool,
}

impl Vm {
    /// The names of an object's functions in its current state, in no order. An overridden one comes more than once.
    /// Nothing is linked to find them.
    pub fn function_names(&self, object: Obj) -> impl Iterator<Item = &str> {
        let object = self.objects.get(object);
        let of_states = self.state_lineage(object.frame.state).map(|state| &self.states[state].functions);
        let of_classes =
            self.classes[object.class].lineage.iter().map(|&class| &self.classes[class].functions);
        of_states.chain(of_classes).flat_map(|functions| functions.keys()).map(|&name| self.name_text(name))
    }

    /// The parameters of an object's function in its current state, or `None` if it has no such function.
    pub fn parameters_of(&mut self, object: Obj, function: &str) -> Option<Vec<DeclaredParameter>> {
        let object = self.objects.get(object);
        let function = self.find_function(object.class, object.frame.state, self.names.find(function)?)?;
        let parameters =
            self.functions[function].parameters.iter().map(|&parameter| &self.properties[parameter]);
        let declared = parameters.map(|parameter| DeclaredParameter {
            name: self.name_text(parameter.name).to_owned(),
            type_name: self.declared_type(parameter.ty),
            is_optional: parameter.flags.contains(PropertyFlags::OPTIONAL),
            is_object: matches!(parameter.ty, Type::Object(_)),
            is_class: matches!(parameter.ty, Type::Class(_)),
        });
        Some(declared.collect())
    }

    /// The names of a class's variables if `path` is empty, and otherwise of the members of the struct that it leads
    /// to, as in [`property_text`](crate::property_text).
    pub fn variable_names(&self, class: ClassId, path: &str) -> Vec<&str> {
        match self.find_part(class, path) {
            _ if path.is_empty() => {
                self.all_properties(class).map(|found| self.name_text(found.name)).collect()
            }
            Some((_, Type::Struct(id), _)) => {
                self.members(id).map(|member| self.name_text(member.name)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn declared_type(&self, ty: Type) -> String {
        let stored_name = |LazyRef(package, reference)| self.package(package).object_name(reference);
        let class_name = |class| match class {
            StaticClass::Unknown => "Object",
            StaticClass::Stored(link) => stored_name(link),
            StaticClass::Linked(class) => self.name_text(self.class_name(class)),
        };
        match ty {
            Type::Byte(link) if link.1 != wandwork_package::ObjectRef::NONE => stored_name(link).into(),
            Type::Byte(_) => "byte".into(),
            Type::Int => "int".into(),
            Type::Bool => "bool".into(),
            Type::Float => "float".into(),
            Type::Name => "name".into(),
            Type::String => "string".into(),
            Type::Object(class) => class_name(class).into(),
            Type::Class(class) => format!("class<{}>", class_name(class)),
            Type::Struct(id) => self.name_text(self.structs[id].name).into(),
            Type::Array(id) => format!("array<{}>", self.declared_type(self.array_types[id].element)),
            Type::Opaque => "pointer".into(),
        }
    }
}
