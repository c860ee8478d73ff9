use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{Error, Ini, Package};

/// Searched when the ini names no paths.
const USUAL_PATHS: [&str; 5] = ["system/*.u", "maps/*.unr", "textures/*.utx", "sounds/*.uax", "music/*.umx"];
/// Offsets in a package are signed 32-bit numbers, so a longer file cannot be one.
const LARGEST_FILE: u64 = i32::MAX as u64;

#[derive(Debug)]
enum Source {
    Disk(PathBuf),
    Memory { label: String, bytes: Vec<u8> },
}

/// A game's files, found by name in any letter case. It never writes.
///
/// Names are looked up in a listing made when it is opened, so no name reaches outside the install.
#[derive(Debug, Default)]
pub struct Install {
    /// By lower-case path from the root, with forward slashes.
    files: BTreeMap<String, Source>,
    /// Patterns such as `maps/*.unr`, in search order.
    paths: Vec<String>,
    defaults: Ini,
    /// By lower-case name. Failures are kept too, so that a bad file is read once.
    packages: Mutex<BTreeMap<String, Result<Arc<Package>, Error>>>,
}

impl Install {
    /// Opens a game's folder, or its `System` folder.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let has_system =
            |folder: &Path| Ok(list(folder)?.iter().any(|(name, path)| name == "system" && path.is_dir()));
        let whole = folder.canonicalize().map_err(|cause| Error::file(folder.display(), cause))?;
        let is_system = whole.file_name().is_some_and(|name| name.eq_ignore_ascii_case("system"));
        let root = match whole.parent() {
            _ if has_system(folder)? => folder,
            Some(parent) if is_system => parent,
            _ => return Err(Error::file(folder.display(), "not a game's folder (it has no System folder)")),
        };
        let mut files = BTreeMap::new();
        for (folder_name, folder) in list(root)?.into_iter().filter(|(_, path)| path.is_dir()) {
            // A folder that cannot be listed, such as a disc's `lost+found`, holds nothing of the game.
            for (name, path) in list(&folder).unwrap_or_default() {
                files.entry(format!("{folder_name}/{name}")).or_insert(Source::Disk(path));
            }
        }
        Self::with_files(files)
    }

    /// An install held in memory, from paths such as `System/Core.u` and their contents.
    pub fn from_files(files: impl IntoIterator<Item = (impl Into<String>, Vec<u8>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| {
            let label: String = path.into();
            (normalize(&label), Source::Memory { label, bytes })
        });
        Self::with_files(files.collect()).expect("reading from memory cannot fail")
    }

    /// Opens one package with the install that it lies in, or with an empty one if it lies in none.
    pub fn around(file: &Path) -> Result<(Self, Arc<Package>), Error> {
        let package = Package::open(file)?;
        let root = file.canonicalize().ok().and_then(|file| Some(file.parent()?.parent()?.to_owned()));
        let install = root.and_then(|root| Self::open(&root).ok()).unwrap_or_default();
        let package = install.add(package);
        Ok((install, package))
    }

    fn with_files(files: BTreeMap<String, Source>) -> Result<Self, Error> {
        let mut install = Self { files, ..Self::default() };
        install.defaults = install.ini("Default.ini")?;
        let named = install.defaults.all("Core.System", "Paths").map(|path| {
            let path = normalize(path.trim());
            path.strip_prefix("../").map_or_else(|| format!("system/{path}"), str::to_owned)
        });
        install.paths = named.chain(USUAL_PATHS.map(str::to_owned)).collect();
        Ok(install)
    }

    /// Adds a package from elsewhere. It hides any other of its name from then on.
    pub fn add(&self, package: Package) -> Arc<Package> {
        let package = Arc::new(package);
        self.packages.lock().insert(package.name().to_lowercase(), Ok(package.clone()));
        package
    }

    /// The package with this name, read on first use.
    pub fn package(&self, name: &str) -> Result<Arc<Package>, Error> {
        let key = name.to_lowercase();
        if let Some(known) = self.packages.lock().get(&key) {
            return known.clone();
        }
        let source = self.paths.iter().find_map(|pattern| self.files.get(&pattern.replacen('*', &key, 1)));
        let package = match source.ok_or_else(|| Error::AbsentPackage(name.to_owned()))? {
            Source::Disk(path) => Package::open(path),
            Source::Memory { label, bytes } => Package::parse(label, bytes.clone()),
        };
        self.packages.lock().entry(key).or_insert(package.map(Arc::new)).clone()
    }

    /// The packages that have been read or added so far, in alphabetical order.
    pub fn names_in_use(&self) -> Vec<String> {
        self.packages.lock().values().flatten().map(|package| package.name().to_owned()).collect()
    }

    /// The names of the files with an extension such as `unr`, without it, in alphabetical order.
    pub fn names_with_extension(&self, extension: &str) -> Vec<String> {
        let suffix = format!(".{}", extension.to_lowercase());
        let sources = self.files.iter().filter(|(path, _)| path.ends_with(&suffix));
        let stems = sources.filter_map(|(_, source)| match source {
            Source::Disk(path) => path.file_stem(),
            Source::Memory { label, .. } => Path::new(label).file_stem(),
        });
        stems.map(|stem| stem.to_string_lossy().into_owned()).collect()
    }

    /// An ini or localisation file of the `System` folder, such as `Engine.int`. An absent one is empty.
    pub fn ini(&self, file_name: &str) -> Result<Ini, Error> {
        Ok(match self.files.get(&format!("system/{}", normalize(file_name))) {
            Some(Source::Disk(path)) => Ini::parse(&read_file(path)?),
            Some(Source::Memory { bytes, .. }) => Ini::parse(bytes),
            None => Ini::default(),
        })
    }

    /// A file by its path from the root, such as `Save/Picture.bmp`.
    pub fn read(&self, path: &str) -> Option<Result<Vec<u8>, Error>> {
        Some(match self.files.get(&normalize(path))? {
            Source::Disk(path) => read_file(path),
            Source::Memory { bytes, .. } => Ok(bytes.clone()),
        })
    }

    /// The game's `Default.ini`.
    pub fn defaults(&self) -> &Ini {
        &self.defaults
    }
}

fn normalize(path: &str) -> String {
    path.replace('\\', "/").to_lowercase()
}

/// A folder's entries with their lower-case names, sorted so that clashes resolve the same everywhere.
fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let entries = folder.read_dir().map_err(|cause| Error::file(folder.display(), cause))?;
    let mut entries: Vec<_> = entries
        .flatten()
        .map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path()))
        .collect();
    entries.sort();
    Ok(entries)
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let failed = |cause: std::io::Error| Error::file(path.display(), cause);
    let metadata = path.metadata().map_err(failed)?;
    if !metadata.is_file() {
        return Err(Error::file(path.display(), "not a file"));
    }
    if metadata.len() > LARGEST_FILE {
        return Err(Error::file(path.display(), "larger than 2 GiB, which no game file is"));
    }
    std::fs::read(path).map_err(failed)
}

#[test]
fn files_are_found_in_any_case_and_in_the_ini_s_order() {
    let root = tempfile::tempdir().unwrap();
    let empty = crate::PackageWriter::new().finish();
    let ini = b"[core.system]\nPaths=..\\Extra\\*.u\nPaths=../../*.u".to_vec();
    for (path, bytes) in [("sYstem/DEFAULT.INI", &ini), ("sYstem/Core.U", &empty), ("extra/CORE.u", &empty)] {
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    for folder in [root.path().to_owned(), root.path().join("sYstem")] {
        let install = Install::open(&folder).unwrap();
        assert_eq!(install.package("core").unwrap().name(), "CORE");
        assert_eq!(
            install.package("../extra/core").unwrap_err(),
            Error::AbsentPackage("../extra/core".into())
        );
    }
    let error = Install::open(&root.path().join("extra")).unwrap_err();
    assert!(error.to_string().ends_with("extra: not a game's folder (it has no System folder)"), "{error}");
}
