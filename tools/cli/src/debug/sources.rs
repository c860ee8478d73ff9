//! Matches classes with the texts that an editor shows: a file where there is a true one, and otherwise the text that
//! the class's package holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use wandwork_package::{Asset, Install, ObjectRef, decode_text};
use wandwork_script_format::{class_of, lines_of, source_text};

use crate::files::read_file;

/// A text, as an editor names it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Source {
    path: Option<PathBuf>,
    name: Option<PathBuf>,
    #[serde(default)]
    source_reference: usize,
}

pub(super) struct Sources {
    install: Install,
    /// The folders that hold `Package/Classes/Class.uc`.
    folders: Vec<PathBuf>,
    /// The files that the editor has set breakpoints in, by their class's name in lower case.
    files: HashMap<String, PathBuf>,
    /// The classes whose stored text has been offered. The editor asks for one by its place here, counted from 1.
    offered: Vec<Asset>,
}

impl Sources {
    pub(super) fn new(install: Install, mut folders: Vec<PathBuf>) -> Self {
        folders.extend(install.mods().iter().cloned().chain([".".into()]));
        Self { install, folders, files: HashMap::new(), offered: Vec::new() }
    }

    /// The name of the class that a text declares.
    pub(super) fn class_name(&self, source: &Source) -> Result<String> {
        if let Ok(class) = self.offered(source.source_reference) {
            return Ok(class.name().to_owned());
        }
        let stem = source.path.as_ref().or(source.name.as_ref()).and_then(|path| path.file_stem());
        Ok(stem.context("the source has no name")?.display().to_string())
    }

    /// The lines of a text at which a statement starts, in order. Fails if its class was compiled from another text.
    pub(super) fn lines(&mut self, source: &Source) -> Result<Vec<u32>> {
        let name = self.class_name(source)?;
        let mut packages =
            self.install.names_in_use().into_iter().chain(self.install.names_with_extension("u"));
        let class = packages.find_map(|package| self.class(&package, &name));
        let class = class.with_context(|| format!("the game has no class {name}"))?;
        let (package, text) = (class.package(), stored_text(&class)?);
        if let Some(path) = source.path.as_ref().filter(|path| source.source_reference == 0 && path.is_file())
        {
            ensure!(
                holds(path, &text),
                "{} was compiled from another text than this; compile it again",
                package.file()
            );
            self.files.insert(name.to_lowercase(), path.clone());
        }
        let exports = (0..package.exports().len()).map(ObjectRef::from_export);
        let scopes = exports.filter(|&scope| class_of(package, scope) == Some(class.reference()));
        let statements = scopes.filter_map(|scope| lines_of(package, scope, &text)).flatten();
        let mut lines: Vec<u32> = statements.filter(|line| line.is_written).map(|line| line.number).collect();
        lines.sort_unstable();
        Ok(lines)
    }

    /// Where the editor can find a class's text.
    pub(super) fn describe(&mut self, package: &str, name: &str) -> Option<Value> {
        let (class, file_name) = (self.class(package, name)?, format!("{name}.uc"));
        let text = stored_text(&class).ok()?;
        let usual = self.folders.iter().map(|folder| folder.join(package).join("Classes").join(&file_name));
        let mut files = self.files.get(&name.to_lowercase()).cloned().into_iter().chain(usual);
        if let Some(file) = files.find(|file| holds(file, &text)) {
            return Some(json!({ "name": file_name, "path": std::path::absolute(file).ok()? }));
        }
        let index =
            self.offered.iter().position(|offered| offered.path() == class.path()).unwrap_or_else(|| {
                self.offered.push(class);
                self.offered.len() - 1
            });
        Some(json!({ "name": file_name, "sourceReference": index + 1, "origin": format!("{package}.u") }))
    }

    pub(super) fn text(&self, reference: usize) -> Result<String> {
        stored_text(self.offered(reference)?)
    }

    fn offered(&self, reference: usize) -> Result<&Asset> {
        self.offered.get(reference.wrapping_sub(1)).context("there is no such source")
    }

    fn class(&self, package: &str, name: &str) -> Option<Asset> {
        let package = self.install.package(package).ok()?;
        let index = package.exports_named(name).iter().find(|&&index| package.exports()[index].is_class())?;
        Asset::new(&package, *index)
    }
}

fn stored_text(class: &Asset) -> Result<String> {
    source_text(class.package(), class.reference())
        .with_context(|| format!("{} holds no source text", class.path()))
}

/// Whether a file starts with a class's stored text, which lacks the `defaultproperties`. Only the lines' ends may differ.
fn holds(file: &Path, stored: &str) -> bool {
    read_file(file).is_ok_and(|bytes| {
        let text = decode_text(&bytes);
        let mut lines = text.lines();
        stored
            .trim_end()
            .lines()
            .all(|stored| lines.next().is_some_and(|line| line.starts_with(stored.trim_end())))
    })
}
