//! `wandwork unpack`

mod assets;
mod classes;
mod folder;
mod fonts;
mod meshes;
mod textures;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wandwork_package::{Asset, Install, Package};

use self::folder::Folder;
use crate::inspect::{self, PropertyText, inner_path};
use crate::output;

/// The file that holds every `#exec` line. No class can have its name.
const IMPORTS_FILE: &str = "Classes/Imported-Assets.uc";

/// Writes a package out as a source folder that `compile` takes
///
/// It has the classes with their defaults, and the textures, sounds, fonts, meshes and animations. What cannot be
/// written is named, and the exit status is then 1.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A package file; with --game, a package's name will do
    package: PathBuf,
    /// The install folder that holds what PACKAGE imports, or `demo` [default: the one PACKAGE lies in]
    #[arg(long)]
    game: Option<PathBuf>,
    /// The folder to make, which must be new or empty [default: the package's name]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Unpacker<'a> {
    install: &'a Install,
    package: &'a Arc<Package>,
    text: PropertyText<'a>,
    folder: Folder,
    /// The `#exec` lines so far, each without that word.
    lines: Vec<String>,
    /// How many objects of each class have been written.
    written: BTreeMap<String, usize>,
    not_written: Vec<Value>,
    /// What was written, but will compile to something a little different.
    changed: Vec<Value>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (install, package) = inspect::open(&args.package, args.game.as_deref())?;
    let path = args.output.unwrap_or_else(|| package.name().into());
    let is_free = !path.exists() || path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_free,
        "{}: something is there already; it is left as it is, so name a new folder",
        path.display()
    );

    let (text, (folder, lines, written, not_written, changed)) =
        (PropertyText::new(&install), Default::default());
    let mut unpacker =
        Unpacker { install: &install, package: &package, text, folder, lines, written, not_written, changed };
    unpacker.add_classes();
    unpacker.add_assets();
    unpacker.add_imports_file();
    unpacker.folder.write(&path)?;

    let Unpacker { written, changed, not_written, .. } = unpacker;
    let (folder, missing) = (path.display().to_string(), not_written.len());
    let report =
        json!({ "folder": folder, "written": written, "changed": changed, "not_written": not_written });
    output::report(&report, args.json)?;
    ensure!(missing == 0, "{}: {folder} is incomplete (not written: {missing})", package.file());
    Ok(())
}

impl Unpacker<'_> {
    /// Counts an object as written, or lists it with the cause.
    fn record(&mut self, object: &Asset, outcome: Result<()>) {
        match outcome {
            Ok(()) => *self.written.entry(object.class_name().to_owned()).or_default() += 1,
            Err(cause) => self.note_missing(object, format!("{cause:#}")),
        }
    }

    fn note_missing(&mut self, object: &Asset, cause: String) {
        self.not_written.push(row(object, cause));
    }

    fn note_changed(&mut self, object: &Asset, cause: impl Into<String>) {
        self.changed.push(row(object, cause.into()));
    }

    fn add_imports_file(&mut self) {
        if self.lines.is_empty() {
            return;
        }
        let mut text =
            format!("// The assets of {}. This file declares no class.\r\n\r\n", self.package.name());
        text.extend(self.lines.iter().map(|line| format!("#exec {line}\r\n")));
        self.folder.put(IMPORTS_FILE.to_owned(), inspect::source_file(&text));
    }
}

fn row(object: &Asset, cause: String) -> Value {
    json!({ "name": inner_path(object.package(), object.reference()), "class": object.class_name(), "cause": cause })
}

/// `KEY=value`, with quotes if the value needs them.
fn option(key: &str, value: &str) -> Result<String> {
    let is_unwritable = |letter: char| letter == '"' || letter.is_control();
    ensure!(!value.contains(is_unwritable), "an `#exec` line cannot hold {value:?}");
    let quote = if value.contains(char::is_whitespace) { "\"" } else { "" };
    Ok(format!("{key}={quote}{value}{quote}"))
}

/// Numbers with commas between them.
fn list<T: ToString>(numbers: impl IntoIterator<Item = T>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}
