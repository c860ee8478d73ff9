//! Describes one export in full.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};
use wandwork_package::{Asset, Install};
use wandwork_script_format::{Definition, PROBES, State};

use super::code::Disassembler;
use super::contents::{Contents, definition};
use super::declarations::{children, format_definition, lineage};
use super::values::{Values, reference};
use super::{geometry, native};

pub(super) fn describe(install: &Install, asset: &Asset) -> Result<Value> {
    let package = asset.package();
    let export = asset.export();
    let Contents { header, definition, native } = Contents::read(install, asset)?;
    let mut report = json!({
        "export": asset.index(),
        "name": asset.path(),
        "class": if export.is_class() { "Core.Class".into() } else { package.path(export.class) },
        "offset": export.offset,
        "size": export.size,
        "flags": format!("{:#010x}", export.flags.bits()),
    });
    if let Some(definition) = definition {
        add_definition(install, asset, &definition, &mut report);
        return Ok(report);
    }
    let level = geometry::level_of(package).and_then(Result::ok).unwrap_or_default();
    if let Some(slot) = level.actors.iter().position(|&actor| actor == asset.reference()) {
        report["slot"] = slot.into();
    }
    if let Some(frame) = header.frame.filter(|frame| frame.state != export.class) {
        report["state"] = reference(package, frame.state);
    }
    let class = install.resolve(package, export.class).ok();
    let values = Values::of(install, class.as_ref());
    report["properties"] = header.tags.iter().map(|tag| values.entry(package, tag)).map(row).collect();
    if let Some(native) = native {
        report["data"] = native::describe(package, &native);
    }
    Ok(report)
}

fn row((name, value): (String, Value)) -> Value {
    json!({ "name": name, "value": value })
}

fn add_definition(install: &Install, asset: &Asset, definition: &Definition, report: &mut Value) {
    report["declaration"] = format_definition(asset, definition).into();
    let Some(body) = definition.body() else { return };
    report["parent"] = reference(asset.package(), body.links.parent);
    match definition {
        Definition::Function(_) => report["line"] = body.line.into(),
        Definition::State(state) => add_probes(state, report),
        Definition::Class(class) => add_probes(&class.state, report),
        _ => {}
    }
    let member = |(member, definition): &(Asset, Definition)| {
        let declaration = format_definition(member, definition);
        json!({ "export": member.index(), "declaration": declaration })
    };
    report["members"] = children(asset).iter().map(member).collect();
    if matches!(definition, Definition::Class(_)) {
        report["defaults"] = defaults(install, asset);
    }
    let code = Disassembler::new(install, asset.package());
    let statements = body.script.statements().iter();
    report["code"] =
        statements.map(|s| json!({ "offset": s.offset, "statement": code.text(&s.expr) })).collect();
}

fn add_probes(state: &State, report: &mut Value) {
    let names = |mask: u64| {
        let set = PROBES.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 != 0);
        set.map(|(_, &name)| name).collect::<Value>()
    };
    report["probes"] = names(state.probe_mask);
    report["ignores"] = names(!state.ignore_mask);
}

/// Every default that the class or an ancestor sets, each with the most derived class that sets it.
fn defaults(install: &Install, class: &Asset) -> Value {
    let mut rows = BTreeMap::new();
    for class in lineage(install, class) {
        let Some(Definition::Class(declared)) = definition(&class) else { continue };
        let package = class.package();
        let values = Values::of(install, Some(&class));
        for tag in declared.defaults.iter().rev() {
            rows.entry((package.text(tag.name).to_lowercase(), tag.index)).or_insert_with(|| {
                let (name, value) = values.entry(package, tag);
                json!({ "name": name, "from": class.path(), "value": value })
            });
        }
    }
    rows.into_values().collect()
}
