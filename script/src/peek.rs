//! Typed copies of script's values, which a debugger can look into.

use crate::model::{Property, StaticClass, Type};
use crate::reflect::read;
use crate::{Array, ClassId, Host, Obj, ScriptCall, Vm};

/// A copy of a value or of a static array. The handles in it are good until script runs again.
#[derive(Clone, Debug)]
pub struct Peek {
    ty: Type,
    words: Vec<u32>,
}

/// A variable, or an element or a member of one, that has been looked up in a class.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    variable: Property,
    ty: Type,
    offset: usize,
    /// Whether the part is a whole static array.
    is_whole: bool,
}

impl Part {
    /// Looks up `Name`, `Name[2]` or `Name.Member`.
    pub fn find(vm: &Vm, class: ClassId, path: &str) -> Option<Self> {
        let (variable, ty, offset) = vm.find_part(class, path)?;
        Some(Self { variable, ty, offset, is_whole: !path.contains(['[', '.']) })
    }

    /// Reads the part of an object of the class that it was looked up in.
    pub fn read<H: Host>(&self, host: &mut H, object: Obj) -> Peek {
        let mut words = read(host, object, &self.variable);
        if !self.is_whole {
            words.drain(..self.offset);
            words.truncate(host.vm().words_of(self.ty) as usize);
        }
        Peek { ty: self.ty, words }
    }
}

impl Peek {
    /// A reference to an object.
    pub fn of_object(object: Obj) -> Self {
        Self { ty: Type::Object(StaticClass::Unknown), words: vec![object.0] }
    }

    /// A call's parameters and local variables, with their names.
    pub fn locals(vm: &Vm, call: &ScriptCall) -> Vec<(String, Self)> {
        let Some(function) = vm.codes[call.code as usize].function.map(|id| &vm.functions[id]) else {
            return Vec::new();
        };
        let variables = function.parameters.iter().chain(&function.locals).map(|&id| vm.properties[id]);
        let peek = |variable: Property| {
            let words = vm.thread.words(call.base + variable.range().start..call.base + variable.range().end);
            (vm.name_text(variable.name).to_owned(), Self { ty: variable.ty, words })
        };
        variables.map(peek).collect()
    }

    /// The object that this value refers to, which may be None.
    pub fn object(&self) -> Option<Obj> {
        match (self.ty, &self.words[..]) {
            (Type::Object(_) | Type::Class(_), &[word]) => Some(Obj(word)),
            _ => None,
        }
    }

    /// Whether this is surely the same value as an earlier copy of the same variable. If not, compare their texts, since
    /// a dynamic array changes under the same handle and a string may be the same under another.
    pub fn is_surely(&self, earlier: &Self, vm: &Vm) -> bool {
        let has_handles = match self.ty {
            Type::String | Type::Array(_) => true,
            Type::Struct(id) => {
                !(vm.structs[id].shape.arrays.is_empty() && vm.structs[id].shape.strings.is_empty())
            }
            _ => false,
        };
        !has_handles && self.words == earlier.words
    }

    /// The value as an ini file would write it.
    pub fn text(&self, vm: &mut Vm) -> String {
        if !self.is_static_array(vm) {
            return vm.value_text(self.ty, &self.words, false);
        }
        let elements = self.words.chunks_exact(vm.words_of(self.ty) as usize);
        format!("({})", elements.map(|one| vm.value_text(self.ty, one, true)).collect::<Vec<_>>().join(","))
    }

    /// Whether the value has [`children`](Self::children).
    pub fn is_compound(&self, vm: &Vm) -> bool {
        self.is_static_array(vm)
            || matches!(self.ty, Type::Struct(_) | Type::Array(_))
            || self.object().is_some_and(|object| !object.is_none())
    }

    /// An array's elements, named as `[0]`, or a struct's members, or an object's variables.
    pub fn children<H: Host>(&self, host: &mut H) -> Vec<(String, Self)> {
        let vm = host.vm();
        let elements = |ty, words: &[u32]| {
            let each = words.chunks_exact(vm.words_of(ty) as usize).enumerate();
            each.map(|(index, one)| (format!("[{index}]"), Self { ty, words: one.to_vec() })).collect()
        };
        let name = |vm: &Vm, variable: &Property| vm.name_text(variable.name).to_owned();
        match self.ty {
            ty if self.is_static_array(vm) => elements(ty, &self.words),
            Type::Array(id) => elements(vm.array_types[id].element, vm.arrays.words(Array(self.words[0]))),
            Type::Struct(id) => {
                let member = |it: &Property| {
                    (name(vm, it), Self { ty: it.ty, words: self.words[it.range()].to_vec() })
                };
                vm.members(id).map(member).collect()
            }
            _ => {
                let Some(object) = self.object() else { return Vec::new() };
                let variables: Vec<Property> = vm.all_properties(vm.class_of(object)).copied().collect();
                let field =
                    |it: Property| (name(host.vm(), &it), Self { ty: it.ty, words: read(host, object, &it) });
                variables.into_iter().map(field).collect()
            }
        }
    }

    /// The one of the [`children`](Self::children) that has this name, ignoring case.
    pub fn child<H: Host>(&self, host: &mut H, name: &str) -> Option<Self> {
        if let Some(object) = self.object() {
            return Part::find(host.vm(), host.vm().class_of(object), name)
                .map(|part| part.read(host, object));
        }
        self.children(host)
            .into_iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, child)| child)
    }

    fn is_static_array(&self, vm: &Vm) -> bool {
        self.words.len() != vm.words_of(self.ty) as usize
    }
}
