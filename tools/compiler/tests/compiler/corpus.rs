//! Recompiles the source text that real packages carry, and compares the result with what they ship.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use wandwork_compiler::{Compiler, Source};
use wandwork_package::{Install, ObjectRef, Package, PackageWriter};
use wandwork_script_format::{Definition, DefinitionKind};

use crate::support::{definition, spelled};

pub(crate) fn corpus() -> Install {
    let usual = || std::env::home_dir().unwrap().join(".cache/wandwork-corpus");
    Install::open(&std::env::var_os("WANDWORK_CORPUS").map_or_else(usual, PathBuf::from)).unwrap()
}

/// Gives the new package a stand-in for each asset of the shipped one.
fn copy_assets(shipped: &Package, writer: &mut PackageWriter) {
    fn copy(shipped: &Package, asset: ObjectRef, writer: &mut PackageWriter) -> ObjectRef {
        let Some(export) = asset.export().map(|index| shipped.exports()[index]) else { return asset };
        let (outer, class) = (copy(shipped, export.outer, writer), shipped.path(export.class));
        let (package, class) = class.split_once('.').unwrap();
        let class = writer.import_class(package, class);
        writer.export(class, outer, shipped.text(export.name), export.flags)
    }
    for asset in (0..shipped.exports().len()).map(ObjectRef::from_export) {
        let class = shipped.class_name(asset);
        if DefinitionKind::of(class).is_none() && !["None", "Package"].contains(&class) {
            copy(shipped, asset, writer);
        }
    }
}

fn recompile(install: &Install, shipped: &Package) -> Result<Package, wandwork_compiler::Errors> {
    let source = |index| {
        let Definition::TextBuffer(buffer) = definition(shipped, index)? else { return None };
        Some(Source::new(
            shipped.path(shipped.exports()[index].outer),
            format!("\u{feff}{}", buffer.text).as_bytes(),
        ))
    };
    let sources: Vec<Source> = (0..shipped.exports().len()).filter_map(source).collect();
    let mut compiler = Compiler::new(shipped.name(), install);
    copy_assets(shipped, compiler.writer());
    Ok(Package::parse(shipped.file(), compiler.compile(&sources)?.finish()).unwrap())
}

#[derive(Default)]
struct Summary {
    /// A line for each statement, by the path of the function, state or class.
    code: BTreeMap<String, Vec<String>>,
    /// Types, flags, masks and links, by path.
    declarations: BTreeMap<String, Vec<String>>,
}

fn summarize(package: &Package) -> Summary {
    let mut summary = Summary::default();
    for (index, export) in package.exports().iter().enumerate() {
        let Some(definition) = definition(package, index) else { continue };
        let path = package.path(ObjectRef::from_export(index)).to_lowercase();
        let script = definition.body().map(|body| &body.script);
        if let Some(script) = script.filter(|script| script.size() > 0) {
            let lines = script.statements().iter().map(|statement| spelled(package, &statement.expr));
            summary.code.insert(path.clone(), lines.collect());
        }
        let facts: &dyn std::fmt::Debug = match &definition {
            Definition::TextBuffer(_) => continue,
            Definition::Const(stored) => stored,
            Definition::Enum(stored) => stored,
            Definition::Property(stored) => stored,
            Definition::Struct(stored) => &(stored.links, stored.children),
            Definition::Function(f) => {
                &(f.body.links, f.body.children, f.flags, f.native_index, f.precedence)
            }
            Definition::State(s) => &(s.body.links, s.body.children, s.flags, s.probe_mask, s.ignore_mask),
            Definition::Class(c) => {
                &(c.state.body.children, c.flags, c.state.probe_mask, c.within, c.config_name)
            }
        };
        summary.declarations.insert(path, vec![spelled(package, &export.parent), spelled(package, facts)]);
    }
    summary
}

/// The paths that only one side has, or whose lines differ.
fn differences(
    shipped: &BTreeMap<String, Vec<String>>,
    ours: &BTreeMap<String, Vec<String>>,
) -> BTreeSet<String> {
    shipped.keys().chain(ours.keys()).filter(|&path| shipped.get(path) != ours.get(path)).cloned().collect()
}

#[test]
#[ignore = "needs the corpus"]
fn shipped_source_gives_the_shipped_tokens() {
    let install = corpus();
    let (mut total, mut code, mut declarations) = (0, Vec::new(), Vec::new());
    for name in ["Core", "Engine", "UWindow", "UBrowser"] {
        let shipped = install.package(name).unwrap();
        let (ours, shipped) = (summarize(&recompile(&install, &shipped).unwrap()), summarize(&shipped));
        total += shipped.code.len();
        code.extend(differences(&shipped.code, &ours.code));
        declarations.extend(differences(&shipped.declarations, &ours.declarations));
    }
    println!("{} of {total} functions, states and classes differ", code.len());
    assert!(total > 2500);
    // Two classes declare an `EInputKey`. For `Enum'EInputKey'` the original takes the first that was
    // loaded, and we take the one in scope.
    assert_eq!(code, ["engine.console.keymenuing.keyevent"]);
    // The class declares `PutDown` below these states, too late for the original to record that they
    // override it. Calls find it by name either way.
    assert_eq!(
        declarations,
        ["active", "downweapon", "idle"].map(|state| format!("engine.weapon.{state}.putdown"))
    );
}
