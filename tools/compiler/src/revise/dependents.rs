//! Finds the kept classes whose stored bytecode or defaults rely on something that a replaced class has changed.

use std::collections::{BTreeMap, BTreeSet};

use wandwork_package::{ObjectRef, Package};
use wandwork_script_format::{Definition, DefinitionKind, Expr, PropertyFlags, PropertyType, class_of};

use crate::symbols::MAX_ANCESTRY;

/// A message names at most this many classes.
const MOST_NAMED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Gone,
    Altered,
}

/// Returns a message for each harmful change, with the replaced class that has made it.
pub(super) fn broken(old: &Package, new: &Package, replaced: &[ObjectRef]) -> Vec<(ObjectRef, String)> {
    let exports = (0..old.exports().len()).map(ObjectRef::from_export);
    let in_classes = exports.filter_map(|export| Some((export, class_of(old, export)?)));
    let (inside, kept): (Vec<_>, Vec<_>) = in_classes.partition(|(_, class)| replaced.contains(class));
    let inside: Vec<ObjectRef> = inside.into_iter().map(|(export, _)| export).collect();
    let changes = changes(old, new, &inside);
    if changes.is_empty() {
        return Vec::new();
    }
    let mut users: BTreeMap<ObjectRef, BTreeSet<&str>> = BTreeMap::new();
    for (export, class) in kept {
        for used in uses(old, export, &changes) {
            users.entry(used).or_default().insert(old.object_name(class));
        }
    }
    let describe = |(used, users): (ObjectRef, BTreeSet<&str>)| {
        let what = if changes[&used] == Change::Gone { "is gone or has another type" } else { "has changed" };
        let more = users.len().checked_sub(MOST_NAMED + 1).map(|more| format!(" and {} more", more + 1));
        let users =
            users.into_iter().take(MOST_NAMED).collect::<Vec<_>>().join(", ") + &more.unwrap_or_default();
        let name = old.object_name(used);
        let advice = "keep it as it was, or put their sources in the mod too";
        Some((
            class_of(old, used)?,
            format!("`{name}` {what}, and compiled classes rely on it ({users}): {advice}"),
        ))
    };
    users.into_iter().filter_map(describe).collect()
}

fn definition(package: &Package, export: ObjectRef) -> Option<Definition> {
    let (index, kind) = (export.export()?, DefinitionKind::of(package.class_name(export))?);
    let flags = package.exports().get(index)?.flags;
    package.decode(index, |reader| Definition::read_export(kind, flags, reader)).ok()
}

/// The definitions among `inside` that old code can no longer use.
fn changes(old: &Package, new: &Package, inside: &[ObjectRef]) -> BTreeMap<ObjectRef, Change> {
    let mut changes = BTreeMap::new();
    for &export in inside {
        let Some(before) = shape(old, export) else { continue };
        let still_fits = |after: &[Part]| {
            after.len() >= before.len()
                && after.iter().zip(&before).all(|(after, before)| after.text == before.text)
                && after[before.len()..].iter().all(|added| added.is_optional)
        };
        match shape(new, export) {
            None => _ = changes.insert(export, Change::Gone),
            Some(after) if !still_fits(&after) => _ = changes.insert(export, Change::Altered),
            Some(_) => {}
        }
    }
    // Code holds an enum's values as bare numbers, so the change shows only in what is of that type.
    let typed = inside.iter().filter_map(|&export| match definition(old, export)? {
        Definition::Property(property) => Some((export, named_type(property.kind)?, property.flags)),
        _ => None,
    });
    let typed: Vec<_> = typed.collect();
    loop {
        let count = changes.len();
        for &(export, ty, flags) in &typed {
            if changes.contains_key(&ty) {
                changes.entry(export).or_insert(Change::Altered);
                let outer = old.outer(export);
                if flags.contains(PropertyFlags::PARAMETER) || old.class_name(outer) == "Struct" {
                    changes.entry(outer).or_insert(Change::Altered);
                }
            }
        }
        if changes.len() == count {
            return changes;
        }
    }
}

/// The enum, the struct or the array's element that decides how a variable's value is stored.
fn named_type(kind: PropertyType) -> Option<ObjectRef> {
    match kind {
        PropertyType::Byte(named) | PropertyType::Struct(named) | PropertyType::Array(named) => Some(named),
        _ => None,
    }
}

/// One of the things that other code knows by position: an enum's value, a struct's member or a parameter.
struct Part {
    text: String,
    /// Whether old code still works if this is added at the end.
    is_optional: bool,
}

/// What other code relies on in a definition, or `None` if the export holds none.
fn shape(package: &Package, export: ObjectRef) -> Option<Vec<Part>> {
    let part = |kind: PropertyType, length: i32, flags: PropertyFlags| {
        let named = if let PropertyType::Struct(named) = kind { package.object_name(named) } else { "" };
        let is_out = flags.contains(PropertyFlags::OUT);
        let text = format!("{} {named} {length} {is_out}", kind.class_name()).to_ascii_lowercase();
        Part { text, is_optional: flags.contains(PropertyFlags::OPTIONAL) }
    };
    let found = definition(package, export)?;
    let mut variables = Vec::new();
    let mut next = found.body().filter(|_| !matches!(found, Definition::Class(_))).map(|body| body.children);
    // A scope's variables are chained one after another, among its other definitions.
    for _ in 0..package.exports().len() {
        let Some(child) = next.and_then(|next| definition(package, next)) else { break };
        next = match &child {
            Definition::Property(property) => Some(property.links.next),
            Definition::Enum(inner) => Some(inner.links.next),
            Definition::Const(inner) => Some(inner.links.next),
            other => other.body().map(|body| body.links.next),
        };
        if let Definition::Property(property) = child {
            variables.push(property);
        }
    }
    if let Definition::Function(_) = found {
        variables.retain(|variable| variable.flags.contains(PropertyFlags::PARAMETER));
        variables.sort_by_key(|variable| !variable.flags.contains(PropertyFlags::RETURN_VALUE));
    }
    Some(match found {
        Definition::Property(property) => vec![part(property.kind, 1, PropertyFlags::empty())],
        Definition::Enum(values) => {
            let value = |&name| Part { text: package.text(name).to_ascii_lowercase(), is_optional: true };
            values.names.iter().map(value).collect()
        }
        _ => variables.iter().map(|variable| part(variable.kind, variable.length, variable.flags)).collect(),
    })
}

/// The changed definitions that a kept export relies on.
fn uses(package: &Package, export: ObjectRef, changes: &BTreeMap<ObjectRef, Change>) -> Vec<ObjectRef> {
    let Some(found) = definition(package, export) else { return Vec::new() };
    let named =
        |name| package.exports_named(package.text(name)).iter().map(|&index| ObjectRef::from_export(index));
    let is_altered = |export: &ObjectRef| changes.get(export) == Some(&Change::Altered);
    let mut used = Vec::new();
    match &found {
        Definition::Property(property) => used.extend(named_type(property.kind)),
        // An override outlives the function that it overrode.
        Definition::Function(function) => used.extend(Some(function.body.links.parent).filter(is_altered)),
        Definition::Class(class) => {
            let parent = |class: &ObjectRef| Some(package.exports().get(class.export()?)?.parent);
            let ancestors: Vec<_> = std::iter::successors(Some(export), parent).take(MAX_ANCESTRY).collect();
            let variables = class.defaults.iter().flat_map(|tag| named(tag.name));
            used.extend(variables.filter(|it| is_altered(it) && ancestors.contains(&package.outer(*it))));
        }
        other => used.extend(other.body().map(|body| body.links.parent)),
    }
    for statement in found.body().into_iter().flat_map(|body| body.script.statements()) {
        statement.expr.any(&mut |expr| {
            match *expr {
                Expr::Instance(target)
                | Expr::Default(target)
                | Expr::Object(target)
                | Expr::FinalCall(target, _)
                | Expr::StructMember(target, _)
                | Expr::StructEqual(target, ..)
                | Expr::StructNotEqual(target, ..) => used.push(target),
                // A call by name does not say which class it is for. It counts if every function of that name has
                // changed, unless an inherited one takes the place of one that is gone.
                Expr::VirtualCall(name, _) | Expr::GlobalCall(name, _) => {
                    let functions = || named(name).filter(|&it| package.class_name(it) == "Function");
                    let overrides =
                        |it: ObjectRef| it.export().is_some_and(|at| !package.exports()[at].parent.is_none());
                    if functions().all(|it| changes.contains_key(&it) && (is_altered(&it) || !overrides(it)))
                    {
                        used.extend(functions());
                    }
                }
                _ => {}
            }
            false
        });
    }
    used.retain(|target| changes.contains_key(target));
    used
}
