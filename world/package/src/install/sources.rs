//! The folders of UnrealScript in a mod. This crate only finds and reads them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::file::{Entries, InstallFile};
use super::locate;
use crate::Error;

const CLASSES: &str = "classes";

/// One package's sources in a mod: a folder that has `Classes` in it, on disk or in a zip.
#[derive(Clone, Debug)]
pub struct SourceFolder {
    name: String,
    /// The mod's root, and then the package's folder if that is not the root itself.
    folders: Vec<InstallFile>,
    pub(super) layer: usize,
    /// The folders that have been listed, by label. A package may import thousands of files from one.
    listed: Arc<Mutex<BTreeMap<String, Arc<Entries>>>>,
}

pub(super) fn has_classes(folder: &InstallFile) -> bool {
    let is_classes = |(name, entry): &(String, InstallFile)| name == CLASSES && entry.is_folder();
    folder.is_folder() && folder.entries().is_ok_and(|entries| entries.iter().any(is_classes))
}

impl SourceFolder {
    /// Finds `Classes` in a mod's root, and in each of the folders there.
    pub(super) fn find(root: &InstallFile, layer: usize) -> Result<Vec<Self>, Error> {
        let new = |name: String, folders| Self { name, folders, layer, listed: Arc::default() };
        let mut found = Vec::new();
        if has_classes(root) {
            let name = match root.path() {
                // The path may end in a dot.
                Some(path) => InstallFile::on_disk(&locate::canonical(path)?).name(),
                None if Path::new(&root.label).is_file() => root.stem(),
                None => root.name(),
            };
            found.push(new(name, vec![root.clone()]));
        }
        for (name, folder) in root.entries()? {
            if !name.starts_with('.') && has_classes(&folder) {
                found.push(new(folder.name(), vec![root.clone(), folder]));
            }
        }
        Ok(found)
    }

    /// The name of the package, which is that of the folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The folder's path, for messages.
    pub fn label(&self) -> &str {
        &self.folder().label
    }

    /// The index of its mod in [`Install::mods`](super::Install::mods).
    pub fn mod_index(&self) -> usize {
        self.layer - 1
    }

    pub(super) fn folder(&self) -> &InstallFile {
        &self.folders[self.folders.len() - 1]
    }

    /// The path and the contents of each `.uc` file in `Classes`, in the order of their names.
    pub fn classes(&self) -> Result<Vec<(String, Vec<u8>)>, Error> {
        self.class_files()?.iter().map(|file| Ok((file.label.clone(), file.read()?))).collect()
    }

    pub(super) fn class_files(&self) -> Result<Vec<InstallFile>, Error> {
        let classes = self.child(self.folder(), CLASSES).map(|classes| classes.entries()).transpose()?;
        // Editors keep locks and backups under such names, as in `.#Lamp.uc`.
        let is_source = |(name, file): &(String, InstallFile)| {
            name.ends_with(".uc") && !name.starts_with(['.', '#', '~']) && !file.is_folder()
        };
        Ok(classes.into_iter().flatten().filter(is_source).map(|(_, file)| file).collect())
    }

    /// Reads a file by its path from the package's folder, in any letter case. No path leads out of the mod.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut trail = self.folders.clone();
        for part in path.split(['/', '\\']).filter(|part| !["", "."].contains(part)) {
            match (part, &trail[..]) {
                ("..", [_, _, ..]) => _ = trail.pop(),
                (_, [.., folder]) if part != ".." => {
                    let child = self.child(folder, &part.to_lowercase());
                    trail.push(child.ok_or_else(|| {
                        io::Error::new(io::ErrorKind::NotFound, "the mod has no such file")
                    })?);
                }
                _ => return Err(io::Error::new(io::ErrorKind::NotFound, "it lies outside the mod")),
            }
        }
        trail[trail.len() - 1].read().map_err(io::Error::other)
    }

    fn child(&self, folder: &InstallFile, name: &str) -> Option<InstallFile> {
        let list = || folder.entries().unwrap_or_default().into();
        let entries = self.listed.lock().entry(folder.label.clone()).or_insert_with(list).clone();
        let place = entries.partition_point(|(own, _)| own.as_str() < name);
        entries.get(place).filter(|(own, _)| own == name).map(|(_, entry)| entry.clone())
    }
}
