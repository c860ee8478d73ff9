//! What classes, structs and functions declare, across packages.

use std::collections::HashSet;

use wandwork_package::{Asset, Install, ObjectRef, Package};
use wandwork_script_format::{Definition, Function, FunctionFlags, Property, PropertyFlags, PropertyType};

use super::contents::definition;
use super::flag_names;

/// A class, state or struct and then its ancestors, as far as they can be found.
pub(super) fn lineage(install: &Install, first: &Asset) -> Vec<Asset> {
    let mut seen = HashSet::new();
    let parent = |asset: &Asset| install.resolve(asset.package(), asset.export().parent).ok();
    std::iter::successors(Some(first.clone()), parent).take_while(|asset| seen.insert(asset.path())).collect()
}

/// What a scope declares itself, in stored order.
pub(super) fn children(scope: &Asset) -> Vec<(Asset, Definition)> {
    let mut next = definition(scope).and_then(|scope| Some(scope.body()?.children)).unwrap_or_default();
    let mut children = Vec::new();
    let mut seen = HashSet::new();
    while let Some(child) = next.export().and_then(|index| Asset::new(scope.package(), index))
        && seen.insert(child.index())
        && let Some(definition) = definition(&child)
    {
        next = match &definition {
            Definition::Const(constant) => constant.links.next,
            Definition::Enum(values) => values.links.next,
            Definition::Property(property) => property.links.next,
            other => other.body().map_or(ObjectRef::NONE, |body| body.links.next),
        };
        children.push((child, definition));
    }
    children
}

pub(super) fn properties(scope: &Asset) -> impl Iterator<Item = (Asset, Property)> + use<> {
    children(scope).into_iter().filter_map(|(asset, definition)| match definition {
        Definition::Property(property) => Some((asset, property)),
        _ => None,
    })
}

/// The property that an export holds, such as a dynamic array's element.
pub(super) fn property(beside: &Asset, object: ObjectRef) -> Option<(Asset, Property)> {
    let asset = Asset::new(beside.package(), object.export()?)?;
    let Definition::Property(property) = definition(&asset)? else { return None };
    Some((asset, property))
}

/// A definition on one line, much as source would have it.
pub(super) fn format_definition(asset: &Asset, definition: &Definition) -> String {
    let package = asset.package();
    let name = asset.name();
    let extends = |keyword: &str| match asset.export().parent {
        ObjectRef::NONE => format!("{keyword} {name}"),
        parent => format!("{keyword} {name} extends {}", package.path(parent)),
    };
    match definition {
        Definition::TextBuffer(_) => format!("text {name}"),
        Definition::Const(constant) => format!("const {name} = {}", constant.text.trim()),
        Definition::Enum(values) => {
            let names: Vec<_> = values.names.iter().map(|&name| package.text(name)).collect();
            format!("enum {name} {{ {} }}", names.join(", "))
        }
        Definition::Property(property) => format_property(asset, property),
        Definition::Struct(_) => extends("struct"),
        Definition::Function(function) => format_function(asset, function),
        Definition::State(state) => words([flag_names(state.flags.iter_names()), extends("state")]),
        Definition::Class(class) => words([extends("class"), flag_names(class.flags.iter_names())]),
    }
}

fn words<const N: usize>(words: [String; N]) -> String {
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn format_property(asset: &Asset, property: &Property) -> String {
    let flags = property.flags - (PropertyFlags::PARAMETER | PropertyFlags::HEAP_DATA);
    let length = if property.length == 1 { String::new() } else { format!("[{}]", property.length) };
    words([flag_names(flags.iter_names()), format_type(asset, property), format!("{}{length}", asset.name())])
}

fn format_type(asset: &Asset, declared: &Property) -> String {
    let package = asset.package();
    match declared.kind {
        PropertyType::Array(element) => match property(asset, element) {
            Some((_, element)) => format!("array<{}>", format_plain_type(package, element.kind)),
            None => "array".into(),
        },
        kind => format_plain_type(package, kind),
    }
}

fn format_plain_type(package: &Package, kind: PropertyType) -> String {
    match kind {
        PropertyType::Byte(named) | PropertyType::Object(named) | PropertyType::Struct(named)
            if !named.is_none() =>
        {
            package.object_name(named).to_owned()
        }
        PropertyType::Class(_, ancestor) => format!("class<{}>", package.object_name(ancestor)),
        PropertyType::String => "string".into(),
        PropertyType::FixedString(capacity) => format!("string[{capacity}]"),
        kind => kind.class_name().trim_end_matches("Property").to_lowercase(),
    }
}

fn format_function(asset: &Asset, function: &Function) -> String {
    let (result, parameters): (Vec<_>, Vec<_>) = properties(asset)
        .filter(|(_, property)| property.flags.contains(PropertyFlags::PARAMETER))
        .partition(|(_, property)| property.flags.contains(PropertyFlags::RETURN_VALUE));
    let parameters: Vec<_> =
        parameters.iter().map(|(asset, property)| format_property(asset, property)).collect();
    let (index, flags) = match function.native_index {
        0 => (String::new(), function.flags),
        index => (format!("native({index})"), function.flags - FunctionFlags::NATIVE),
    };
    let keywords = FunctionFlags::EVENT | FunctionFlags::OPERATOR;
    words([
        index,
        flag_names((flags - FunctionFlags::HAS_BODY).iter_names()),
        if flags.intersects(keywords) { "" } else { "function" }.to_owned(),
        result.iter().map(|(asset, property)| format_type(asset, property)).collect(),
        format!("{}({})", asset.package().text(function.body.friendly_name), parameters.join(", ")),
    ])
}
