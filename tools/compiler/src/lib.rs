//! The UnrealScript compiler: source files in, a version-76 package out.
//!
//! It emits the tokens that the original compiler does. Other packages come from an [`Install`], and
//! `Core` itself compiles from nothing.
//!
//! ```
//! use wandwork_compiler::{Compiler, Source};
//! use wandwork_package::{Install, Package};
//!
//! let root = Source::new("Object.uc", b"class Object; function int Three() { return 3; }");
//! let compiled = Compiler::new("Core", &Install::default()).compile(&[root])?;
//! let core = Package::parse("Core.u", compiled.finish())?;
//! assert!(core.find(&["Object", "Three"], |_| true).is_some());
//!
//! let install = Install::default();
//! install.add(core);
//! let lamp = Source::new("Lamp.uc", b"class Lamp extends Object;\nfunction F() { Four(); }");
//! let errors = Compiler::new("Hall", &install).compile(&[lamp]).unwrap_err();
//! assert!(errors.to_string().starts_with("Lamp.uc:2:16: Lamp has no function `Four`"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod absent;
mod code;
mod declare;
mod defaults;
mod diagnostic;
mod emit;
mod exec;
pub mod formats;
mod intrinsic;
mod link;
mod load;
mod revise;
mod symbols;
mod syntax;
mod types;

use std::sync::Arc;
use std::{fmt, io};

use rustc_hash::FxHashMap;
use wandwork_package::{Error, Install, ObjectRef, Package, PackageWriter, decode_text};

use declare::Unit;
pub use diagnostic::Diagnostic;
use diagnostic::Problem;
pub use intrinsic::is_intrinsic_class;
use link::Linker;
use symbols::Symbols;

/// The source text of one class, or of `#exec` lines alone.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Decodes a source from UTF-8, Latin-1, or UTF-16 with a byte order mark. `name` is used only in
    /// messages.
    pub fn new(name: impl Into<String>, bytes: &[u8]) -> Self {
        // Packages store source text with CRLF line ends, and stored positions count both characters.
        let text = decode_text(bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\n', "\r\n");
        Self { name: name.into(), text }
    }
}

type ReadFile<'a> = dyn Fn(&str) -> io::Result<Vec<u8>> + 'a;

/// Compiles one package.
pub struct Compiler<'a> {
    name: String,
    install: &'a Install,
    writer: PackageWriter,
    read_file: Option<Box<ReadFile<'a>>>,
    /// The package whose classes are replaced or added to, if this is not a new one.
    base: Option<Arc<Package>>,
}

impl<'a> Compiler<'a> {
    /// Starts the package `name`. Its classes may use any `.u` package of the install, except one of the same
    /// name and those that import it.
    pub fn new(name: &str, install: &'a Install) -> Self {
        Self { name: name.to_owned(), install, writer: PackageWriter::new(), read_file: None, base: None }
    }

    /// Enables `#exec` lines, which are otherwise skipped. `read` is given a file's path as the line spells
    /// it, but with forward slashes.
    pub fn with_files(self, read: impl Fn(&str) -> io::Result<Vec<u8>> + 'a) -> Self {
        Self { read_file: Some(Box::new(read)), ..self }
    }

    /// The package being written. Scripts can refer to assets that are added to it before compiling, as in
    /// `Texture'Walls.Brick'`.
    pub fn writer(&mut self) -> &mut PackageWriter {
        &mut self.writer
    }

    /// Compiles the classes, which may come in any order.
    ///
    /// If the declarations have errors, the code is not checked, since most of its errors would follow from
    /// those.
    pub fn compile(self, sources: &[Source]) -> Result<Compiled, Errors> {
        let mut problems: Vec<Vec<Problem>> = sources.iter().map(|_| Vec::new()).collect();
        let mut unreadable = Vec::new();
        let compiled = self.run(sources, &mut problems, &mut unreadable);
        let mut diagnostics = Vec::new();
        for (source, mut problems) in sources.iter().zip(problems) {
            problems.sort_by_key(|problem| problem.span.start);
            let shown = problems.into_iter().take(Errors::MAX_PER_FILE);
            diagnostics.extend(shown.map(|problem| Diagnostic::new(&source.name, &source.text, problem)));
        }
        compiled.filter(|_| diagnostics.is_empty()).ok_or(Errors { diagnostics, unreadable })
    }

    /// Runs the passes, and stops after the first that finds a problem. `problems` has a list for each
    /// source.
    fn run(
        mut self,
        sources: &[Source],
        problems: &mut [Vec<Problem>],
        unreadable: &mut Vec<Error>,
    ) -> Option<Compiled> {
        let texts = || sources.iter().map(|source| source.text.as_str()).enumerate();
        let tokens: Vec<_> =
            texts().map(|(file, text)| syntax::tokenize(text, &mut problems[file])).collect();
        let trees: Vec<_> = texts()
            .map(|(file, text)| syntax::parse_class(text, &tokens[file], &mut problems[file]))
            .collect();
        collect_problems(&mut [], problems)?;

        let mut imported = exec::Imported::default();
        if let Some(read_file) = &self.read_file {
            let lines = texts().flat_map(|(file, text)| {
                syntax::directives(&tokens[file]).map(move |span| (exec::Place { file, span }, text))
            });
            let importer = exec::Importer::new(&self.name, &mut self.writer, self.install, read_file);
            imported = importer.run(lines, problems);
        }
        let (mut symbols, mut searched) =
            (Symbols::default(), load::script_packages(self.install, &self.name, unreadable));
        searched.extend(self.base.clone());
        load::load(&mut symbols, &[&searched[..], &imported.merged_classes].concat(), unreadable);
        symbols.absent = absent::Absent::find(self.install, &self.name);
        searched.append(&mut imported.loaded);
        let package = symbols.package(&self.name);
        if self.base.is_some() {
            revise::retire_classes(&mut symbols, package, trees.iter().flatten());
        }
        let trees = texts().zip(&trees).filter_map(|((file, text), tree)| Some((file, text, tree.as_ref()?)));
        let mut units = declare::declare(&mut symbols, package, trees);
        collect_problems(&mut units, problems)?;

        let own_assets = Package::parse(&format!("{}.u", self.name), self.writer.clone().finish());
        let own_assets = match own_assets {
            Ok(package) => package,
            Err(error) => {
                unreadable.push(error);
                return None;
            }
        };
        let (writer, install, references) = (self.writer, self.install, FxHashMap::default());
        let mut linker = Linker { symbols: &symbols, writer, install, own_assets, searched, references };
        if let Some(base) = &self.base {
            revise::refer_to_kept(&mut linker, base, package, ObjectRef::NONE);
        }
        let (mut defaults, mut classes) = (defaults::Defaults::default(), FxHashMap::default());
        for unit in &mut units {
            classes.insert(unit.tree.name.text.to_ascii_lowercase(), linker.reference(unit.class));
            let tags = defaults.compile(&mut linker, unit);
            emit::emit_class(&mut linker, unit, tags);
        }
        imported.write(&mut linker, package, &defaults, sources, problems);
        collect_problems(&mut units, problems)?;
        if let Some(base) = &self.base {
            revise::finish(&mut linker, base, &mut units);
            collect_problems(&mut units, problems)?;
        }
        Some(Compiled { writer: linker.writer, classes })
    }
}

/// Moves the units' problems into `problems`. Returns `None` if there are any so far.
fn collect_problems(units: &mut [Unit], problems: &mut [Vec<Problem>]) -> Option<()> {
    for unit in units {
        problems[unit.file].append(&mut unit.problems);
    }
    problems.iter().all(Vec::is_empty).then_some(())
}

/// A compiled package, still open for more exports.
#[derive(Debug)]
pub struct Compiled {
    writer: PackageWriter,
    classes: FxHashMap<String, ObjectRef>,
}

impl Compiled {
    /// The export of a class that was compiled, by its name in any case.
    pub fn class(&self, name: &str) -> Option<ObjectRef> {
        self.classes.get(&name.to_ascii_lowercase()).copied()
    }

    /// The package being written, for adding exports that need the classes, such as a level's actors.
    pub fn writer(&mut self) -> &mut PackageWriter {
        &mut self.writer
    }

    /// The package file's bytes.
    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }
}

/// Why a package did not compile. It displays every diagnostic, then any package that could not be read.
#[derive(Clone, thiserror::Error)]
pub struct Errors {
    diagnostics: Vec<Diagnostic>,
    unreadable: Vec<Error>,
}

impl Errors {
    const MAX_PER_FILE: usize = 100;

    /// The diagnostics in the order of the sources and then of lines. Each file gives at most 100.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let notes = self.unreadable.iter().map(|error| format!("note: {error}"));
        let lines: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).chain(notes).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// Prints the same text as `Display`, so that a failed `unwrap` can be read.
impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
