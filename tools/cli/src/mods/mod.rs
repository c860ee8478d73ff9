//! Mods that are folders of sources: compiling them when a game is opened, and again when they change.

mod cache;
mod order;
mod watcher;

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, ensure};
use wandwork_compiler::{Compiler, Errors, Source};
use wandwork_package::{Error, Install, Package, SourceFolder};

use self::cache::CacheEntry;
pub(crate) use self::watcher::{Rebuilt, Watcher};
use crate::{game, output};

/// The sources of a package do not compile. It prints as one line, with the first mistake.
#[derive(Debug)]
pub(crate) struct CompileError {
    folder: String,
    pub errors: Errors,
}

impl std::error::Error for CompileError {}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: not compiled (errors: {})", self.folder, self.errors.diagnostics().len())?;
        let Some(first) = self.errors.diagnostics().first() else { return Ok(()) };
        write!(formatter, "; the first is {}:{}: {}", first.file, first.line, first.message)
    }
}

/// What is done with sources that do not compile, if their mod holds their package as well.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fallback {
    /// The mod's own package is used. Released mods often come with sources that lack their pictures.
    ShippedPackage,
    None,
}

/// One package that is to be compiled.
struct Job {
    folder: SourceFolder,
    /// The path and the contents of each source.
    classes: Vec<(String, Vec<u8>)>,
    /// The package of that name which the game or a mod already has.
    base: Option<Arc<Package>>,
}

/// Gives a newly opened install the packages of its mods' sources. Mistakes and notes go to standard error.
pub(crate) fn prepare(install: Install) -> Result<Install> {
    let install = compile_all(install, Fallback::ShippedPackage).inspect_err(|error| {
        if let Some(CompileError { errors, .. }) = error.downcast_ref() {
            output::note_lines(errors);
        }
    })?;
    for note in install.idle_mods() {
        output::note(format!("note: {note}"));
    }
    Ok(install)
}

/// The same game with its mods as they are now.
fn rebuild(install: &Install) -> Result<Install> {
    compile_all(install.with_mods_listed_again()?, Fallback::None)
}

fn compile_all(mut install: Install, fallback: Fallback) -> Result<Install> {
    let folders = install.source_folders();
    for folders in folders.chunk_by(|a, b| a.mod_index() == b.mod_index()) {
        let below = install.up_to(&folders[0])?;
        let mut jobs = folders.iter().map(|folder| Job::read(folder, &below)).collect::<Result<Vec<_>>>()?;
        jobs.retain(|job| !job.classes.is_empty());
        while !jobs.is_empty() {
            let (index, outcome) = compile_next(&jobs, &install);
            let folder = jobs.remove(index).folder;
            let is_shipped = below.mod_of(folder.name()) == Some(&below.mods()[folder.mod_index()]);
            match outcome {
                Ok(package) => install = install.supply(&folder, package)?,
                Err(error) if is_shipped && fallback == Fallback::ShippedPackage => {
                    output::note(format!("note: {error:#}. The mod's own {}.u is used", folder.name()));
                }
                Err(error) => return Err(error),
            }
        }
    }
    Ok(install)
}

/// Compiles one of the jobs that may come next. If none compiles, it returns the first with its error.
fn compile_next(jobs: &[Job], install: &Install) -> (usize, Result<Vec<u8>>) {
    let mut outcomes = order::candidates(jobs).into_iter().map(|index| (index, jobs[index].compile(install)));
    match outcomes.next().unwrap_or_else(|| (0, jobs[0].compile(install))) {
        failed @ (_, Err(_)) => outcomes.find(|(_, outcome)| outcome.is_ok()).unwrap_or(failed),
        compiled => compiled,
    }
}

impl Job {
    fn read(folder: &SourceFolder, below: &Install) -> Result<Self> {
        let (name, label) = (folder.name(), folder.label());
        let advice = "put Classes in a folder that is named for its package";
        ensure!(!name.contains('.'), "{label}: a package's name has no dot in it; {advice}");
        let is_map = game::maps(below).iter().any(|map| map.eq_ignore_ascii_case(name));
        ensure!(!is_map, "{label}: a map is called {name} too; {advice}");
        let base = match below.package(name) {
            Err(Error::AbsentPackage(_)) => None,
            found => Some(found?),
        };
        Ok(Self { folder: folder.clone(), classes: folder.classes()?, base })
    }

    fn compile(&self, install: &Install) -> Result<Vec<u8>> {
        // The compiler gets an install of its own, so that a replay does not list the packages that only it has read.
        let below = install.up_to(&self.folder)?;
        let entry = CacheEntry::of(self, &below);
        if let Some(package) = entry.load(&self.folder, &below) {
            return Ok(package);
        }
        let compiler = match &self.base {
            Some(base) => Compiler::revising(base, &below),
            None => Compiler::new(self.folder.name(), &below),
        };
        let sources: Vec<Source> = self.classes.iter().map(|(path, text)| Source::new(path, text)).collect();
        let compiled = compiler.with_files(|path| entry.read_asset(&self.folder, path)).compile(&sources);
        let package = compiled
            .map_err(|errors| CompileError { folder: self.folder.label().to_owned(), errors })?
            .finish();
        entry.store(&below, &package);
        Ok(package)
    }
}
