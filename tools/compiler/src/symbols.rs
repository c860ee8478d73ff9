//! The symbol table: everything that has a name, whether it is being compiled or comes from another package.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{Package, Tag};
use wandwork_script_format::{ClassFlags, FunctionFlags, PropertyFlags, StateFlags};

use crate::absent::Absent;
use crate::types::{Layout, Type};

/// The limit on a class's ancestors. It is far above any real hierarchy, and ends the walk up a damaged one.
pub(crate) const MAX_ANCESTRY: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SymbolId(usize);

pub(crate) struct Symbol {
    /// The name of the export. For an operator that is a word such as `Add_IntInt`.
    pub name: String,
    /// An operator's symbol, if it is being compiled.
    pub operator: Option<String>,
    /// The enclosing symbol, or `None` for a package.
    pub outer: Option<SymbolId>,
    /// The symbol that this one extends or overrides.
    pub parent: Option<SymbolId>,
    /// Whether the symbol becomes an export of the package being written.
    pub is_own: bool,
    /// The symbols inside this one, in the order of declaration.
    pub children: Vec<SymbolId>,
    pub kind: Kind,
    /// The children by lower-case name. Operators go by their sign, such as `+`.
    members: FxHashMap<String, Vec<SymbolId>>,
}

pub(crate) enum Kind {
    Package,
    Class(Box<Class>),
    State(State),
    /// A struct with its layout. That is `None` until it has been computed, and stays so if the struct
    /// contains itself.
    Struct(Option<Layout>),
    Enum(Vec<String>),
    /// A constant, with its literal's text.
    Const(String),
    Variable(Variable),
    Function(Function),
}

#[derive(Default)]
pub(crate) struct Class {
    pub flags: ClassFlags,
    pub is_native: bool,
    pub config_name: Option<String>,
    pub within: Option<SymbolId>,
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
    /// The number of elements, which is 1 except in a static array.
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
    packages: FxHashMap<String, SymbolId>,
    /// Classes, structs and enums by lower-case name, in the order in which they were added.
    types: FxHashMap<String, Vec<SymbolId>>,
    pub absent: Absent,
    /// The [retired](Self::retire) types and states, by their outer and lower-case name.
    retired: FxHashMap<(SymbolId, String), SymbolId>,
}

impl Index<SymbolId> for Symbols {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.all[id.0]
    }
}

impl IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.all[id.0]
    }
}

impl Symbols {
    pub(crate) fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.all.len()).map(SymbolId)
    }

    fn push(&mut self, name: &str, outer: Option<SymbolId>, is_own: bool, kind: Kind) -> SymbolId {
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
        SymbolId(self.all.len() - 1)
    }

    /// The package with this name, which is added if it is new.
    pub(crate) fn package(&mut self, name: &str) -> SymbolId {
        self.find_package(name).unwrap_or_else(|| {
            let id = self.push(name, None, false, Kind::Package);
            self.packages.insert(name.to_ascii_lowercase(), id);
            id
        })
    }

    pub(crate) fn find_package(&self, name: &str) -> Option<SymbolId> {
        self.packages.get(&name.to_ascii_lowercase()).copied()
    }

    pub(crate) fn add(&mut self, outer: SymbolId, name: &str, is_own: bool, kind: Kind) -> SymbolId {
        let is_type = matches!(kind, Kind::Class(_) | Kind::Struct(_) | Kind::Enum(_));
        let (mut id, key) = (self.push(name, Some(outer), is_own, kind), name.to_ascii_lowercase());
        if let Some(old) = self.retired.remove(&(outer, key.clone()))
            && std::mem::discriminant(&self[old].kind) == std::mem::discriminant(&self[id].kind)
        {
            self.all.swap_remove(old.0);
            id = old;
        }
        if is_type {
            self.types.entry(key.clone()).or_default().push(id);
        }
        self[outer].children.push(id);
        self[outer].members.entry(key).or_default().push(id);
        id
    }

    /// Takes a symbol and all that is in it out of sight. A type or a state that is then added in the same place gets
    /// the old one's id, so that other symbols' links lead to it.
    pub(crate) fn retire(&mut self, id: SymbolId) {
        for child in std::mem::take(&mut self[id].children) {
            self.retire(child);
        }
        self[id].members.clear();
        let (Some(outer), key) = (self[id].outer, self[id].name.to_ascii_lowercase()) else { return };
        self[outer].children.retain(|&other| other != id);
        self[outer].members.remove(&key);
        if let Some(namesakes) = self.types.get_mut(&key) {
            namesakes.retain(|&other| other != id);
        }
        if matches!(self[id].kind, Kind::Class(_) | Kind::Struct(_) | Kind::Enum(_) | Kind::State(_)) {
            self.retired.insert((outer, key), id);
        }
    }

    /// What `scope` itself declares under this name.
    pub(crate) fn declared(&self, scope: SymbolId, name: &str) -> &[SymbolId] {
        self[scope].members.get(&name.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// The symbol, followed by its ancestors, nearest first.
    pub(crate) fn lineage(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(id), |&id| self[id].parent).take(MAX_ANCESTRY)
    }

    /// The symbol, followed by those that enclose it, ending with its package.
    pub(crate) fn enclosing(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(id), |&id| self[id].outer)
    }

    pub(crate) fn extends(&self, id: SymbolId, ancestor: SymbolId) -> bool {
        self.lineage(id).any(|id| id == ancestor)
    }

    /// The scopes that code in `scope` sees, innermost first.
    pub(crate) fn scopes(&self, scope: SymbolId) -> impl Iterator<Item = SymbolId> {
        self.enclosing(scope).flat_map(|level| {
            let count = match self[level].kind {
                Kind::Package => 0,
                Kind::Function(_) => 1,
                _ => MAX_ANCESTRY,
            };
            self.lineage(level).take(count)
        })
    }

    /// Everything of this name that code in `scope` sees, innermost first.
    pub(crate) fn visible(&self, scope: SymbolId, name: &str) -> impl Iterator<Item = SymbolId> + use<'_> {
        let key = name.to_ascii_lowercase();
        self.scopes(scope).filter_map(move |level| self[level].members.get(&key)).flatten().copied()
    }

    /// Finds a function that is called by name, which excludes operators.
    pub(crate) fn find_function(&self, scope: SymbolId, name: &str) -> Option<SymbolId> {
        let is_plain = |function: Function| !function.flags.contains(FunctionFlags::OPERATOR);
        self.visible(scope, name).find(|&id| self.function(id).is_some_and(is_plain))
    }

    /// A variable that a class or struct declares or inherits.
    pub(crate) fn find_field(&self, owner: SymbolId, name: &str) -> Option<(SymbolId, &Variable)> {
        let mut named = self.lineage(owner).flat_map(|level| self.declared(level, name));
        named.find_map(|&id| Some((id, self.variable(id)?)))
    }

    /// Finds a class, struct or enum by `Name` or `Outer.Name`. One that is in scope wins over those of other
    /// classes and packages.
    pub(crate) fn find_type(
        &self,
        scope: SymbolId,
        path: &str,
        accept: fn(&Kind) -> bool,
    ) -> Option<SymbolId> {
        let mut parts = path.rsplit('.');
        let name = parts.next()?;
        let fits = |&id: &SymbolId| {
            let mut outers = self.enclosing(id).skip(1);
            let mut agrees =
                |part: &str| outers.next().is_some_and(|id| self[id].name.eq_ignore_ascii_case(part));
            accept(&self[id].kind) && parts.clone().all(&mut agrees)
        };
        let anywhere = self.types.get(&name.to_ascii_lowercase())?;
        // Where several packages have a type of this name, one that this class already builds on is
        // preferred.
        let is_near =
            |id: SymbolId| self.scopes(scope).any(|level| self.package_of(level) == self.package_of(id));
        let best =
            || anywhere.iter().copied().filter(fits).min_by_key(|&id| (!self[id].is_own, !is_near(id)));
        self.visible(scope, name).find(fits).or_else(best)
    }

    pub(crate) fn find_class(&self, scope: SymbolId, path: &str) -> Option<SymbolId> {
        self.find_type(scope, path, |kind| matches!(kind, Kind::Class(_)))
    }

    pub(crate) fn core_class(&self, name: &str) -> Option<SymbolId> {
        self.declared(self.find_package("Core")?, name).first().copied()
    }

    pub(crate) fn package_of(&self, id: SymbolId) -> SymbolId {
        self.enclosing(id).last().unwrap_or(id)
    }

    pub(crate) fn class(&self, id: SymbolId) -> Option<&Class> {
        if let Kind::Class(class) = &self[id].kind { Some(class) } else { None }
    }

    pub(crate) fn state(&self, id: SymbolId) -> Option<State> {
        if let Kind::State(state) = self[id].kind { Some(state) } else { None }
    }

    pub(crate) fn function(&self, id: SymbolId) -> Option<Function> {
        if let Kind::Function(function) = self[id].kind { Some(function) } else { None }
    }

    pub(crate) fn variable(&self, id: SymbolId) -> Option<&Variable> {
        if let Kind::Variable(variable) = &self[id].kind { Some(variable) } else { None }
    }

    /// The variables that `scope` itself declares.
    pub(crate) fn variables(&self, scope: SymbolId) -> impl Iterator<Item = (SymbolId, &Variable)> {
        self[scope].children.iter().filter_map(|&id| Some((id, self.variable(id)?)))
    }

    /// A struct's members in stored order: inherited ones first.
    pub(crate) fn struct_members(&self, id: SymbolId) -> Vec<(SymbolId, &Variable)> {
        let lineage: Vec<SymbolId> = self.lineage(id).collect();
        lineage.into_iter().rev().flat_map(|level| self.variables(level)).collect()
    }

    pub(crate) fn parameters(&self, function: SymbolId) -> impl Iterator<Item = (SymbolId, &Variable)> {
        let kinds = PropertyFlags::PARAMETER | PropertyFlags::RETURN_VALUE;
        self.variables(function)
            .filter(move |(_, variable)| variable.flags & kinds == PropertyFlags::PARAMETER)
    }

    pub(crate) fn result(&self, function: SymbolId) -> &Type {
        let result = self.variables(function).find(|(_, v)| v.flags.contains(PropertyFlags::RETURN_VALUE));
        result.map_or(&Type::Nothing, |(_, variable)| &variable.ty)
    }

    /// The number of a value of an enum.
    pub(crate) fn enum_value(&self, id: SymbolId, name: &str) -> Option<u8> {
        let Kind::Enum(values) = &self[id].kind else { return None };
        values.iter().position(|value| value.eq_ignore_ascii_case(name)).map(|number| number as u8)
    }
}
