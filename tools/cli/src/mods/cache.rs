//! Keeps what a mod's sources compile to, in `mods` in the cache folder.
//!
//! A file is a line of JSON, which says all that went into the package, and then the package. Each folder of sources has
//! one file for each game, so editing does not make the cache grow.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wandwork_package::{Install, SourceFolder, read_file, write_file};

use super::Job;
use crate::game;

/// The files that were written longest ago are deleted beyond this many bytes.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Header {
    /// A hash of the compiler, the sources and the package that they revise.
    inputs: String,
    /// The CRC-32 of each file that `#exec` lines have asked for, or `None` if it could not be read.
    assets: BTreeMap<String, Option<u32>>,
    /// The CRC-32 of each package that the compiler has read.
    packages: BTreeMap<String, u32>,
    checksum: u32,
}

pub(super) struct CacheEntry {
    /// The file, or `None` if there is no cache.
    path: Option<PathBuf>,
    inputs: String,
    assets: RefCell<BTreeMap<String, Option<u32>>>,
}

fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let add = |hasher: Sha256, part: &[u8]| hasher.chain_update(part.len().to_le_bytes()).chain_update(part);
    format!("{:x}", parts.into_iter().fold(Sha256::new(), add).finalize())
}

/// What tells this build of the compiler from any other.
fn compiler_identity() -> Option<String> {
    let program = std::env::current_exe().and_then(|path| path.metadata()).ok()?;
    Some(format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?))
}

impl CacheEntry {
    pub(super) fn of(job: &Job, install: &Install) -> Self {
        let (compiler, packages) = (compiler_identity(), install.package_names().join(" "));
        let place = std::path::absolute(job.folder.label()).unwrap_or_default();
        let name = digest([place.as_os_str().as_encoded_bytes(), packages.as_bytes()]);
        let path = game::cache_folder()
            .filter(|_| compiler.is_some())
            .map(|cache| cache.join("mods").join(&name[..32]));
        let setting =
            format!("{compiler:?} {} {:?}", job.folder.name(), job.base.as_ref().map(|base| base.checksum()));
        let inputs = digest(job.classes.iter().map(|(_, text)| &text[..]).chain([setting.as_bytes()]));
        Self { path, inputs, assets: RefCell::default() }
    }

    /// The cached package, if nothing that went into it has changed.
    pub(super) fn load(&self, folder: &SourceFolder, install: &Install) -> Option<Vec<u8>> {
        let mut bytes = read_file(self.path.as_ref()?).ok()?;
        let package = bytes.split_off(bytes.iter().position(|&byte| byte == b'\n')? + 1);
        let header: Header = serde_json::from_slice(&bytes).ok()?;
        let is_fresh = header.inputs == self.inputs
            && header.checksum == crc32fast::hash(&package)
            && header.assets.iter().all(|(path, checksum)| checksum_of(&folder.read(path)) == *checksum)
            && header
                .packages
                .iter()
                .all(|(name, &sum)| install.package(name).is_ok_and(|it| it.checksum() == sum));
        is_fresh.then_some(package)
    }

    /// Reads a file for an `#exec` line, and notes that the package depends on it.
    pub(super) fn read_asset(&self, folder: &SourceFolder, path: &str) -> io::Result<Vec<u8>> {
        let contents = folder.read(path);
        self.assets.borrow_mut().insert(path.to_owned(), checksum_of(&contents));
        contents
    }

    /// Stores the package that was compiled against `install`. A cache that cannot be written costs only time.
    pub(super) fn store(self, install: &Install, package: &[u8]) {
        let Some(path) = &self.path else { return };
        let read = install.names_in_use().into_iter().filter_map(|name| install.package(&name).ok());
        let header = Header {
            inputs: self.inputs,
            assets: self.assets.into_inner(),
            packages: read.map(|package| (package.name().to_owned(), package.checksum())).collect(),
            checksum: crc32fast::hash(package),
        };
        if let Ok(header) = serde_json::to_vec(&header)
            && write_file(path, &[&header[..], b"\n", package].concat()).is_ok()
            && let Some(folder) = path.parent()
        {
            prune(folder);
        }
    }
}

fn checksum_of(contents: &io::Result<Vec<u8>>) -> Option<u32> {
    contents.as_deref().ok().map(crc32fast::hash)
}

fn prune(folder: &Path) {
    let describe = |entry: std::fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let mut files: Vec<_> = folder.read_dir().into_iter().flatten().flatten().filter_map(describe).collect();
    files.sort();
    let mut total = 0;
    for (_, length, path) in files.into_iter().rev() {
        total += length;
        if total > MAX_BYTES {
            _ = std::fs::remove_file(path);
        }
    }
}
