//! `wandwork inspect`

mod code;
mod contents;
mod declarations;
mod defaults;
mod extract;
mod geometry;
mod gltf;
mod native;
mod object;
mod stale;
mod uses;
mod values;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use wandwork_compiler::is_intrinsic_class;
use wandwork_package::{Asset, Install, ObjectRef, Package};
use wandwork_world::Library;
use wandwork_world::mesh::Sequence;

pub(crate) use self::contents::Contents;
pub(crate) use self::defaults::{ClassSource, PropertyText};
pub(crate) use self::extract::source_file;
pub(crate) use self::geometry::{level_of, surface_row};
pub(crate) use self::stale::find as stale_calls;
use crate::{game, output};

/// Decodes a package, and shows, disassembles or extracts its objects
///
/// With only FILE, it decodes every export to its last byte and sums them up.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("view"))]
pub(crate) struct Args {
    /// A package file; with --game, a package's name will do
    file: PathBuf,
    /// An export's number, counted from 0, or its name, such as Pawn.Dying.Timer
    object: Option<String>,
    /// The install folder that holds what FILE imports, or `demo` [default: the one FILE lies in]
    #[arg(long)]
    game: Option<PathBuf>,
    /// List the exports, or those of a class and its subclasses
    #[arg(long, group = "view", value_name = "CLASS", conflicts_with = "object")]
    #[arg(num_args = 0..=1, default_missing_value = "")]
    list: Option<String>,
    /// List the imports, and whether each is found
    #[arg(long, group = "view", conflicts_with = "object")]
    imports: bool,
    /// List the code that uses a function, variable, object, name or native index
    #[arg(long, group = "view", value_name = "NAME", conflicts_with = "object")]
    uses: Option<String>,
    /// Print the stored source and the defaults of the class that OBJECT is or belongs to
    #[arg(long, group = "view", requires = "object")]
    source: bool,
    /// List the calls that functions' stored source makes and their bytecode does not, within OBJECT if given
    #[arg(long, group = "view")]
    stale: bool,
    /// List the notifies of the mesh or animation OBJECT
    #[arg(long, group = "view", requires = "object")]
    notifies: bool,
    /// List BSP nodes of the model OBJECT, or of the level
    #[arg(long, group = "view", value_name = "N|FIRST-LAST", value_parser = range)]
    #[arg(num_args = 0..=1, default_missing_value = "0-")]
    nodes: Option<RangeInclusive<usize>>,
    /// List BSP surfaces of the model OBJECT, or of the level
    #[arg(long, group = "view", value_name = "N|FIRST-LAST", value_parser = range)]
    #[arg(num_args = 0..=1, default_missing_value = "0-")]
    surfaces: Option<RangeInclusive<usize>>,
    /// Save OBJECT: a texture as PNG, a mesh as binary glTF, audio as the file it holds, a class as source, else its bytes
    #[arg(short, long, group = "view", value_name = "PATH", requires = "object")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.is_empty() { Some(usize::MAX) } else { last.parse().ok() };
    let range = first.parse().ok().zip(last).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("expected a number, or a range such as 10-20".into())
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (install, package) = open(&args.file, args.game.as_deref())?;
    let object = args.object.as_ref().map(|object| select(&package, object)).transpose()?;
    let report = match (&args, &object) {
        (Args { list: Some(class), .. }, _) => list(&install, &package, class),
        (Args { imports: true, .. }, _) => imports(&install, &package),
        (Args { uses: Some(name), .. }, _) => uses::find(&install, &package, name)?,
        (Args { stale: true, .. }, _) => stale::find(&install, &package, object.as_ref())?,
        (Args { notifies: true, .. }, Some(object)) => notifies(&install, object)?,
        (Args { nodes: Some(range), .. }, _) => geometry::nodes(&package, object.as_ref(), range)?,
        (Args { surfaces: Some(range), .. }, _) => geometry::surfaces(&package, object.as_ref(), range)?,
        (Args { output: Some(path), .. }, Some(object)) => extract::save(&install, object, path)?,
        (Args { source: true, .. }, Some(object)) => return show_source(&install, object, args.json),
        (_, Some(object)) => object::describe(&install, object)?,
        (_, None) => return summarize(&install, &package, args.json),
    };
    output::report(&report, args.json)
}

fn show_source(install: &Install, object: &Asset, as_json: bool) -> Result<()> {
    let source = PropertyText::new(install).class_source(object)?;
    if as_json {
        output::report(&json!({ "source": source.text }), true)?;
    } else {
        output::print(&source.text.lines().map(|line| output::printable(line) + "\n").collect::<String>())?;
    }
    source.require_whole(object).unwrap_or_else(output::note);
    Ok(())
}

/// Opens a package by its path, or by its name in a game, with the install that holds what it imports.
pub(crate) fn open(file: &Path, game: Option<&Path>) -> Result<(Install, Arc<Package>)> {
    let Some(game) = game else { return Ok(Install::around(file)?) };
    let install = game::open(game)?;
    let package = match file.file_stem() {
        Some(name) if !file.is_file() && file.components().count() == 1 => {
            install.package(&name.to_string_lossy())?
        }
        _ => install.add(Package::open(file)?),
    };
    Ok((install, package))
}

/// Every export but the vacant ones.
pub(crate) fn exports(package: &Arc<Package>) -> impl Iterator<Item = Asset> {
    let all = (0..package.exports().len()).filter_map(|index| Asset::new(package, index));
    all.filter(|asset| !asset.export().is_vacant())
}

/// Whether a dotted path is `tail` or ends with it, in any letter case.
fn ends_with(path: &str, tail: &str) -> bool {
    let mut parts = path.rsplit('.');
    tail.rsplit('.').all(|wanted| parts.next().is_some_and(|part| part.eq_ignore_ascii_case(wanted)))
}

/// An object's path without its package.
pub(crate) fn inner_path(package: &Package, object: ObjectRef) -> String {
    let path = package.path(object);
    path.strip_prefix(package.name()).and_then(|rest| rest.strip_prefix('.')).unwrap_or(&path).to_owned()
}

/// The names of the set flags, in lower case.
pub(crate) fn flag_names<T>(flags: impl Iterator<Item = (&'static str, T)>) -> String {
    flags.map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" ")
}

fn select(package: &Arc<Package>, wanted: &str) -> Result<Asset> {
    let file = package.file();
    let count = package.exports().len();
    if let Ok(index) = wanted.parse() {
        let asset = Asset::new(package, index).filter(|asset| !asset.export().is_vacant());
        return asset.with_context(|| format!("{file}: export {index} is vacant or not among its {count}"));
    }
    let mut found: Vec<Asset> = exports(package).filter(|asset| ends_with(&asset.path(), wanted)).collect();
    let is_exact = |asset: &Asset| inner_path(package, asset.reference()).eq_ignore_ascii_case(wanted);
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    match &found[..] {
        [] => bail!("{file}: no export is called {wanted}; --list shows them"),
        [only] => Ok(only.clone()),
        _ => {
            let label =
                |asset: &Asset| format!("{} {}", asset.index(), inner_path(package, asset.reference()));
            let first: Vec<_> = found.iter().take(10).map(label).collect();
            bail!("{file}: {} exports are called {wanted}, such as {}", found.len(), first.join(", "))
        }
    }
}

fn summarize(install: &Install, package: &Arc<Package>, as_json: bool) -> Result<()> {
    let mut classes = BTreeMap::<String, usize>::new();
    let mut failures = Vec::new();
    for asset in exports(package) {
        *classes.entry(asset.class_name().to_owned()).or_default() += 1;
        if let Err(error) = Contents::read(install, &asset) {
            failures.push((asset, error));
        }
    }
    let undecoded = failures.iter().map(
        |(asset, error)| json!({ "export": asset.index(), "name": asset.name(), "error": error.to_string() }),
    );
    let report = json!({
        "file": package.file(),
        "version": package.version(),
        "names": package.names().len(),
        "imports": package.imports().len(),
        "exports": package.exports().len(),
        "classes": classes,
        "undecoded": undecoded.collect::<Vec<_>>(),
    });
    let shown = output::report(&report, as_json);
    ensure!(failures.is_empty(), "{} (undecoded exports: {})", failures[0].1, failures.len());
    shown
}

fn list(install: &Install, package: &Arc<Package>, class: &str) -> Value {
    let is_wanted = |asset: &Asset| {
        class.is_empty() || install.ancestry(asset).iter().any(|name| name.eq_ignore_ascii_case(class))
    };
    let row = |asset: Asset| {
        json!({
            "export": asset.index(),
            "offset": asset.export().offset,
            "size": asset.export().size,
            "class": asset.class_name(),
            "name": inner_path(package, asset.reference()),
        })
    };
    json!({ "objects": exports(package).filter(is_wanted).map(row).collect::<Vec<_>>() })
}

fn notifies(install: &Install, object: &Asset) -> Result<Value> {
    let mut library = Library::default();
    let sequences = match object.class_name() {
        "Animation" => library.animation(object)?.sequences().to_vec(),
        _ => library.mesh(install, object)?.sequences(None).to_vec(),
    };
    for message in library.take_problems().iter() {
        output::note(message);
    }
    let mut rows = Vec::new();
    for Sequence { name, notifies, .. } in &sequences {
        for notify in notifies {
            let time = output::float(notify.time);
            rows.push(json!({ "sequence": name, "time": time, "function": notify.function }));
        }
    }
    Ok(json!({ "notifies": rows }))
}

fn imports(install: &Install, package: &Arc<Package>) -> Value {
    let row = |index| {
        let import = ObjectRef::from_import(index);
        let outer = package.outer(import);
        let name = package.object_name(import);
        let status = match outer {
            ObjectRef::NONE if install.package(name).is_ok() => "found",
            _ if install.resolve(package, import).is_ok() => "found",
            _ if is_intrinsic_class(&package.path(outer), name) => "intrinsic",
            _ => "absent",
        };
        json!({ "import": index, "status": status, "class": package.class_name(import), "name": package.path(import) })
    };
    json!({ "objects": (0..package.imports().len()).map(row).collect::<Vec<_>>() })
}
