//! `--uses`: the statements that mention something.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use wandwork_package::{Install, Package};
use wandwork_script_format::{DefinitionKind, Expr};

use super::code::Disassembler;
use super::contents::Contents;
use super::{ends_with, exports, inner_path};

/// `wanted` is a native's index, an operator's symbol, or a name with as much of its path as is known.
pub(super) fn find(install: &Install, package: &Arc<Package>, wanted: &str) -> Result<Value> {
    let code = Disassembler::new(install, package);
    let is_wanted = |path: String| ends_with(&path, wanted);
    let natives = code.natives.iter().filter(|(_, n)| n.symbol == wanted || is_wanted(n.function.path()));
    let indices: Vec<u16> = natives.map(|(&index, _)| index).chain(wanted.parse().ok()).collect();
    // A call by name does not say which class will answer it.
    let bare_name = wanted.rsplit('.').next().unwrap_or(wanted);
    let mut mentions = |expr: &Expr| match *expr {
        Expr::NativeCall(index, _) => indices.contains(&index),
        Expr::VirtualCall(name, _) | Expr::GlobalCall(name, _) | Expr::Name(name) => {
            package.text(name).eq_ignore_ascii_case(bare_name)
        }
        Expr::FinalCall(object, _)
        | Expr::Instance(object)
        | Expr::Default(object)
        | Expr::StructMember(object, _)
        | Expr::Object(object)
        | Expr::DynamicCast(object, _)
        | Expr::MetaCast(object, _) => is_wanted(package.path(object)),
        _ => false,
    };

    let mut uses = Vec::new();
    for asset in exports(package).filter(|asset| DefinitionKind::of(asset.class_name()).is_some()) {
        let definition = Contents::read(install, &asset)?.definition;
        let statements = definition.iter().flat_map(|d| d.body()).flat_map(|body| body.script.statements());
        uses.extend(statements.filter(|statement| statement.expr.any(&mut mentions)).map(|statement| {
            json!({
                "export": asset.index(),
                "name": inner_path(package, asset.reference()),
                "offset": statement.offset,
                "statement": code.text(&statement.expr),
            })
        }));
    }
    Ok(json!({ "uses": uses }))
}
