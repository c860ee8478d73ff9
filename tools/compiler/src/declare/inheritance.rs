//! Links each class, state and function to the one that it extends or overrides, and passes down flags and
//! probe masks.

use wandwork_script_format::{ClassFlags, FunctionFlags, PropertyFlags, probe_bit};

use super::{Unit, modifiers, require_class};
use crate::diagnostic::{Checked, fail};
use crate::symbols::{Function, Kind, MAX_ANCESTRY, SymbolId, Symbols, Variable};
use crate::syntax::tree::{self, Word};
use crate::types::Type;

const REPLICATION: FunctionFlags = FunctionFlags::REPLICATED.union(FunctionFlags::RELIABLE);

pub(super) fn set_parent(
    symbols: &mut Symbols,
    id: SymbolId,
    found: Option<SymbolId>,
    name: Word,
    what: &str,
) -> Checked<()> {
    let Some(parent) = found else { return fail(name.span, format!("there is no {what} `{}`", name.text)) };
    if symbols.extends(parent, id) {
        return fail(name.span, format!("{} would extend itself", symbols[id].name));
    }
    if symbols.lineage(parent).count() == MAX_ANCESTRY {
        return fail(name.span, format!("{} has too many ancestors", symbols[id].name));
    }
    symbols[id].parent = Some(parent);
    Ok(())
}

impl Unit<'_> {
    pub(super) fn link_class(&mut self, symbols: &mut Symbols) {
        let linked = match self.tree.parent {
            Some(name) => require_class(symbols, self.class, name).and_then(|parent| {
                // A class of this package gets the error itself, and its children need not repeat it.
                match symbols.absent_ancestor(parent).filter(|_| !symbols[parent].is_own) {
                    Some(cause) => fail(name.span, cause),
                    None => set_parent(symbols, self.class, Some(parent), name, "class"),
                }
            }),
            None if symbols.core_class("Object") == Some(self.class) => Ok(()),
            None => fail(self.tree.name.span, "every class but Core's `Object` extends another"),
        };
        self.note(linked);
    }

    /// Links overrides, and computes the flags and probe masks. The parent class must have been through this
    /// first.
    pub(super) fn inherit(&mut self, symbols: &mut Symbols) {
        for (id, name, _) in self.structs.clone() {
            if symbols.layout(&Type::Struct(id)).is_none() {
                self.note::<()>(fail(name.span, format!("{} contains itself, or is too large", name.text)));
            }
        }
        for rule in &self.tree.replication {
            for &name in &rule.names {
                self.note(replicate(symbols, self.class, name, rule.reliable));
            }
        }
        for (id, tree) in self.states.clone() {
            self.note(link_state(symbols, self.class, id, tree));
        }
        for (id, tree) in self.functions.clone() {
            self.note(link_function(symbols, id, tree.name));
        }
        for (id, tree) in self.states.clone() {
            for &name in &tree.ignores {
                self.note(add_ignored(symbols, self.class, id, name));
            }
            // The functions made by `ignores` move to the front, since `ignores` comes first in a state's
            // source.
            symbols[id].children.rotate_left(tree.functions.len());
            let probe_mask = probe_mask(symbols, id);
            if let Kind::State(state) = &mut symbols[id].kind {
                state.probe_mask = probe_mask;
            }
        }
        let mut class = self.note(modifiers::class(symbols, self.class, self.tree)).unwrap_or_default();
        class.probe_mask = probe_mask(symbols, self.class);
        for (_, variable) in symbols.variables(self.class) {
            if variable.flags.contains(PropertyFlags::CONFIG) {
                class.flags |= ClassFlags::HAS_CONFIG;
            }
            if variable.flags.contains(PropertyFlags::LOCALIZED) {
                class.flags |= ClassFlags::HAS_LOCALIZED;
            }
        }
        symbols[self.class].kind = Kind::Class(Box::new(class));
    }
}

fn replicate(symbols: &mut Symbols, class: SymbolId, name: Word, reliable: bool) -> Checked<()> {
    match symbols.declared(class, name.text).first().copied().map(|id| &mut symbols[id].kind) {
        Some(Kind::Variable(variable)) => variable.flags |= PropertyFlags::REPLICATED,
        Some(Kind::Function(function)) => {
            function.flags |= if reliable { REPLICATION } else { FunctionFlags::REPLICATED };
        }
        _ => return fail(name.span, format!("this class declares no variable or function `{}`", name.text)),
    }
    Ok(())
}

fn link_state(symbols: &mut Symbols, class: SymbolId, id: SymbolId, tree: &tree::State) -> Checked<()> {
    let name = tree.parent.unwrap_or(tree.name);
    let found =
        symbols.visible(class, name.text).find(|&other| other != id && symbols.state(other).is_some());
    if found.is_none() && tree.parent.is_none() {
        Ok(())
    } else {
        set_parent(symbols, id, found, name, "state")
    }
}

/// The functions of the same name that `id` hides, nearest first.
fn overridden(symbols: &Symbols, id: SymbolId) -> impl Iterator<Item = (SymbolId, Function)> {
    let others = symbols.visible(id, &symbols[id].name).filter(move |&other| other != id);
    others.filter_map(|other| Some((other, symbols.function(other)?)))
}

fn link_function(symbols: &mut Symbols, id: SymbolId, name: Word) -> Checked<()> {
    let Some((parent, hidden)) = overridden(symbols, id).next() else { return Ok(()) };

    let inherited = overridden(symbols, id).fold(FunctionFlags::empty(), |all, (_, other)| all | other.flags);
    symbols[id].parent = Some(parent);
    let Kind::Function(function) = &mut symbols[id].kind else { return Ok(()) };
    function.flags |= inherited & REPLICATION;
    let differs_in_static = (function.flags ^ hidden.flags).contains(FunctionFlags::STATIC);

    let shape = |function| {
        let parameters = symbols.parameters(function).map(|(_, parameter)| parameter);
        parameters.map(|p| (&p.ty, p.length, p.flags.contains(PropertyFlags::OUT))).collect::<Vec<_>>()
    };
    let mistake = if hidden.flags.contains(FunctionFlags::FINAL) {
        "is final in"
    } else if differs_in_static {
        "must agree about `static` with its declaration in"
    } else if shape(id) != shape(parent) || symbols.result(id) != symbols.result(parent) {
        "has other parameters or another result in"
    } else {
        return Ok(());
    };
    let owner = symbols[parent].outer.map_or("", |owner| &symbols[owner].name);
    fail(name.span, format!("`{}` {mistake} {owner}", name.text))
}

/// Handles one name after `ignores`. A probe function is ignored through the state's `IgnoreMask`. Any other
/// function is overridden by one that does nothing.
fn add_ignored(symbols: &mut Symbols, class: SymbolId, state: SymbolId, name: Word) -> Checked<()> {
    if probe_bit(name.text) != 0 || !symbols.declared(state, name.text).is_empty() {
        return Ok(());
    }
    let found = [class, state].into_iter().find_map(|scope| symbols.find_function(scope, name.text));
    let found = found.and_then(|id| Some((id, symbols.function(id)?.flags)));
    let Some((parent, flags)) = found.filter(|(_, flags)| !flags.contains(FunctionFlags::FINAL)) else {
        return fail(name.span, format!("there is no function `{}` that can be ignored", name.text));
    };
    let flags = flags & (REPLICATION | FunctionFlags::EXEC | FunctionFlags::STATIC);
    let id = symbols.add(state, name.text, true, Kind::Function(Function { flags, ..Function::default() }));
    symbols[id].parent = Some(parent);
    let parameters = symbols.variables(parent).filter(|(_, v)| v.flags.contains(PropertyFlags::PARAMETER));
    let copies: Vec<(String, Variable)> =
        parameters.map(|(id, v)| (symbols[id].name.clone(), v.clone())).collect();
    for (name, variable) in copies {
        symbols.add(id, &name, true, Kind::Variable(variable));
    }
    Ok(())
}

/// The `ProbeMask` of a class or state: the probe functions that have a body in it or in an ancestor.
fn probe_mask(symbols: &Symbols, scope: SymbolId) -> u64 {
    let has_body =
        |&&id: &&SymbolId| symbols.function(id).is_some_and(|f| f.flags.contains(FunctionFlags::HAS_BODY));
    let of_level = |level: SymbolId| match &symbols[level].kind {
        _ if symbols[level].is_own => symbols[level]
            .children
            .iter()
            .filter(has_body)
            .fold(0, |mask, &id| mask | probe_bit(&symbols[id].name)),
        Kind::Class(class) => class.probe_mask,
        Kind::State(state) => state.probe_mask,
        _ => 0,
    };
    symbols.lineage(scope).fold(0, |mask, level| mask | of_level(level))
}
