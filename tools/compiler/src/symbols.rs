//! Everything that has a name, whether it is being compiled or comes from another package.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{Package, Tag};
use wandwork_script_format::{ClassFlags, FunctionFlags, PropertyFlags, StateFlags};

use crate::types::{Layout, Type};

/// Far above any real hierarchy. It bounds the walk up a damaged package's.
pub(crate) const DEEPEST_ANCESTRY: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(usize);

pub(crate) struct Symbol {
    /// For an operator, the name of its export, such as `Add_IntInt`.
    pub name: String,
    /// An operator's symbol, if it is being compiled.
    pub operator: Option<String>,
    /// None for a package.
    pub outer: Option<Id>,
    /// What it extends or overrides.
    pub parent: Option<Id>,
    /// Whether it becomes an export of the package being written.
    pub is_own: bool,
    /// In the order of declaration.
    pub children: Vec<Id>,
    pub kind: Kind,
    /// The children by lower-case name; operators by their symbol.
    members: FxHashMap<String, Vec<Id>>,
}

pub(crate) enum Kind {
    Package,
    Class(Box<Class>),
    State(State),
    /// No layout until it is worked out, or if it contains itself.
    Struct(Option<Layout>),
    Enum(Vec<String>),
    /// The literal's text.
    Const(String),
    Variable(Variable),
    Function(Function),
}

#[derive(Default)]
pub(crate) struct Class {
    pub flags: ClassFlags,
    pub is_native: bool,
    pub config_name: Option<String>,
    pub within: Option<Id>,
    pub probe_mask: u64,
    pub guid: [u8; 16],
    /// The defaults of a class of another package.
    pub stored_defaults: Option<(Arc<Package>, Vec<Tag>)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    pub flags: StateFlags,
    pub probe_mask: u64,
    pub ignored: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Variable {
    pub ty: Type,
    /// 1 unless it is a static array.
    pub length: usize,
    pub flags: PropertyFlags,
    pub category: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Function {
    pub flags: FunctionFlags,
    pub native_index: u16,
    pub precedence: u8,
}

#[derive(Default)]
pub(crate) struct Symbols {
    all: Vec<Symbol>,
    packages: FxHashMap<String, Id>,
    /// Classes, structs and enums by lower-case name, in the order in which they were added.
    types: FxHashMap<String, Vec<Id>>,
}

impl Index<Id> for Symbols {
    type Output = Symbol;

    fn index(&self, id: Id) -> &Symbol {
        &self.all[id.0]
    }
}

impl IndexMut<Id> for Symbols {
    fn index_mut(&mut self, id: Id) -> &mut Symbol {
        &mut self.all[id.0]
    }
}

impl Symbols {
    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.all.len()).map(Id)
    }

    fn push(&mut self, name: &str, outer: Option<Id>, is_own: bool, kind: Kind) -> Id {
        let (name, members) = (name.to_owned(), FxHashMap::default());
        self.all.push(Symbol {
            name,
            operator: None,
            outer,
            parent: None,
            is_own,
            children: Vec::new(),
            kind,
            members,
        });
        Id(self.all.len() - 1)
    }

    /// The package with this name, which is added if it is new.
    pub(crate) fn package(&mut self, name: &str) -> Id {
        self.find_package(name).unwrap_or_else(|| {
            let id = self.push(name, None, false, Kind::Package);
            self.packages.insert(name.to_ascii_lowercase(), id);
            id
        })
    }

    pub(crate) fn find_package(&self, name: &str) -> Option<Id> {
        self.packages.get(&name.to_ascii_lowercase()).copied()
    }

    pub(crate) fn add(&mut self, outer: Id, name: &str, is_own: bool, kind: Kind) -> Id {
        let is_type = matches!(kind, Kind::Class(_) | Kind::Struct(_) | Kind::Enum(_));
        let (id, key) = (self.push(name, Some(outer), is_own, kind), name.to_ascii_lowercase());
        if is_type {
            self.types.entry(key.clone()).or_default().push(id);
        }
        self[outer].children.push(id);
        self[outer].members.entry(key).or_default().push(id);
        id
    }

    /// What `scope` itself declares under this name.
    pub(crate) fn declared(&self, scope: Id, name: &str) -> &[Id] {
        self[scope].members.get(&name.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// The symbol, then what it extends, and so on.
    pub(crate) fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].parent).take(DEEPEST_ANCESTRY)
    }

    /// The symbol, then what encloses it, through its package.
    pub(crate) fn enclosing(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].outer)
    }

    pub(crate) fn extends(&self, id: Id, ancestor: Id) -> bool {
        self.lineage(id).any(|id| id == ancestor)
    }

    /// The scopes that code in `scope` sees, innermost first.
    pub(crate) fn scopes(&self, scope: Id) -> impl Iterator<Item = Id> {
        self.enclosing(scope).flat_map(|level| {
            let count = match self[level].kind {
                Kind::Package => 0,
                Kind::Function(_) => 1,
                _ => DEEPEST_ANCESTRY,
            };
            self.lineage(level).take(count)
        })
    }

    /// Everything of this name that code in `scope` sees, innermost first.
    pub(crate) fn visible(&self, scope: Id, name: &str) -> impl Iterator<Item = Id> + use<'_> {
        let key = name.to_ascii_lowercase();
        self.scopes(scope).filter_map(move |level| self[level].members.get(&key)).flatten().copied()
    }

    /// A function that is called by name, as operators are not.
    pub(crate) fn find_function(&self, scope: Id, name: &str) -> Option<Id> {
        let is_plain = |function: Function| !function.flags.contains(FunctionFlags::OPERATOR);
        self.visible(scope, name).find(|&id| self.function(id).is_some_and(is_plain))
    }

    /// A variable that a class or struct declares or inherits.
    pub(crate) fn find_field(&self, owner: Id, name: &str) -> Option<(Id, &Variable)> {
        let mut named = self.lineage(owner).flat_map(|level| self.declared(level, name));
        named.find_map(|&id| Some((id, self.variable(id)?)))
    }

    /// A class, struct or enum by `Name` or `Outer.Name`: one in scope, else any package's.
    pub(crate) fn find_type(&self, scope: Id, path: &str, accept: fn(&Kind) -> bool) -> Option<Id> {
        let mut parts = path.rsplit('.');
        let name = parts.next()?;
        let fits = |&id: &Id| {
            let mut outers = self.enclosing(id).skip(1);
            let mut agrees =
                |part: &str| outers.next().is_some_and(|id| self[id].name.eq_ignore_ascii_case(part));
            accept(&self[id].kind) && parts.clone().all(&mut agrees)
        };
        let anywhere = self.types.get(&name.to_ascii_lowercase())?;
        // Where packages share a name, prefer one that this class already builds on.
        let is_near = |id: Id| self.scopes(scope).any(|level| self.package_of(level) == self.package_of(id));
        let best =
            || anywhere.iter().copied().filter(fits).min_by_key(|&id| (!self[id].is_own, !is_near(id)));
        self.visible(scope, name).find(fits).or_else(best)
    }

    pub(crate) fn find_class(&self, scope: Id, path: &str) -> Option<Id> {
        self.find_type(scope, path, |kind| matches!(kind, Kind::Class(_)))
    }

    pub(crate) fn core_class(&self, name: &str) -> Option<Id> {
        self.declared(self.find_package("Core")?, name).first().copied()
    }

    pub(crate) fn package_of(&self, id: Id) -> Id {
        self.enclosing(id).last().unwrap_or(id)
    }

    pub(crate) fn class(&self, id: Id) -> Option<&Class> {
        if let Kind::Class(class) = &self[id].kind { Some(class) } else { None }
    }

    pub(crate) fn state(&self, id: Id) -> Option<State> {
        if let Kind::State(state) = self[id].kind { Some(state) } else { None }
    }

    pub(crate) fn function(&self, id: Id) -> Option<Function> {
        if let Kind::Function(function) = self[id].kind { Some(function) } else { None }
    }

    pub(crate) fn variable(&self, id: Id) -> Option<&Variable> {
        if let Kind::Variable(variable) = &self[id].kind { Some(variable) } else { None }
    }

    /// The variables that `scope` itself declares.
    pub(crate) fn variables(&self, scope: Id) -> impl Iterator<Item = (Id, &Variable)> {
        self[scope].children.iter().filter_map(|&id| Some((id, self.variable(id)?)))
    }

    /// A struct's members in stored order: inherited ones first.
    pub(crate) fn struct_members(&self, id: Id) -> Vec<(Id, &Variable)> {
        let lineage: Vec<Id> = self.lineage(id).collect();
        lineage.into_iter().rev().flat_map(|level| self.variables(level)).collect()
    }

    pub(crate) fn parameters(&self, function: Id) -> impl Iterator<Item = (Id, &Variable)> {
        let kinds = PropertyFlags::PARAMETER | PropertyFlags::RETURN_VALUE;
        self.variables(function)
            .filter(move |(_, variable)| variable.flags & kinds == PropertyFlags::PARAMETER)
    }

    pub(crate) fn result(&self, function: Id) -> &Type {
        let result = self.variables(function).find(|(_, v)| v.flags.contains(PropertyFlags::RETURN_VALUE));
        result.map_or(&Type::Nothing, |(_, variable)| &variable.ty)
    }

    /// The number of a value of an enum.
    pub(crate) fn enum_value(&self, id: Id, name: &str) -> Option<u8> {
        let Kind::Enum(values) = &self[id].kind else { return None };
        values.iter().position(|value| value.eq_ignore_ascii_case(name)).map(|number| number as u8)
    }
}
