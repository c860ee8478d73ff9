//! A game's files as people have them: a folder, a disc or a zip, in one of its languages, with mods on top.

mod advice;
mod archive;
mod file;
mod iso;
mod languages;
mod listing;
mod locate;
mod merge;
mod mods;
mod sheet;
mod sources;
mod span;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use self::file::InstallFile;
pub use self::file::is_litter;
use self::languages::{ENGLISH, find_language, language_folders, language_of};
use self::listing::{Listing, normalize};
use self::mods::Mod;
pub use self::sources::SourceFolder;
use crate::{Error, Ini, Package};

/// The package paths that are searched after any that the ini names.
const DEFAULT_PATHS: [&str; 5] =
    ["system/*.u", "maps/*.unr", "textures/*.utx", "sounds/*.uax", "music/*.umx"];
const DEFAULTS: &str = "system/default.ini";
/// The limits on the cache of absent names, since script can ask for any number of names, of any length.
const MAX_ABSENT_NAMES: usize = 1024;
const MAX_ABSENT_NAME_BYTES: usize = 256;

/// The language and mods with which an install is opened.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choices {
    /// One of [`Install::languages`]. By default it is the installed one, or a disc's first.
    pub language: Option<String>,
    /// The folders or zips of mods, each of which overrides the game and the mods before it. A mod is laid
    /// out like an install, or holds its files loose. Its [sources](Install::source_folders) are only listed.
    pub mods: Vec<PathBuf>,
}

/// The game's own files, which every stack of mods over that game shares.
#[derive(Debug, Default)]
struct Unmodded {
    files: Listing,
    /// The packages that some install has in use, by their file's path.
    packages: Mutex<BTreeMap<String, Weak<Package>>>,
}

/// A game's files, found by name in any letter case. It never writes.
///
/// Names are looked up in a listing made when it is opened, so no name reaches outside the install and its mods.
#[derive(Debug, Default)]
pub struct Install {
    game: Arc<Unmodded>,
    /// The mods, from the lowest layer up.
    layers: Vec<Mod>,
    /// The topmost file of each path.
    files: Listing,
    /// The merged ini and localisation files that have been read. Once read, one stays as it was, so that a game's past
    /// can be played again after a modder has saved another version.
    merged_texts: Mutex<BTreeMap<String, Ini>>,
    /// Patterns such as `maps/*.unr`, in search order.
    paths: Vec<String>,
    defaults: Ini,
    /// The folders of the mods, from the lowest layer up.
    mods: Vec<PathBuf>,
    /// The codes of a disc's language folders.
    folder_languages: Vec<String>,
    /// The packages read so far, by lower-case name. An untranslated package behind a translated one goes by
    /// its file's path instead. Failures are kept too, so that a bad file is read only once.
    packages: Mutex<BTreeMap<String, Result<Arc<Package>, Error>>>,
    /// A cache of lower-case names that no file has. A map asks for an absent package again for each of its
    /// textures.
    absent: Mutex<BTreeSet<String>>,
    /// The language codes in the extensions of translated packages, such as `ger` in `Speech.ger_uax`.
    package_languages: BTreeSet<String>,
    /// The lower-case names of the packages given to [`add`](Self::add), which cannot be read again.
    added: Mutex<BTreeSet<String>>,
}

impl Install {
    /// The canonical path of the game's folder, disc image or zip that a typed or dropped path means.
    ///
    /// The path may also be that of a cue sheet, of a file or folder in the game, or of a folder that holds just one
    /// game, and may start with `~`. Little is read, so [`open`](Self::open) may still find that a zip or an image holds
    /// no game. The error says what the user can do next.
    pub fn locate(path: &Path) -> Result<PathBuf, Error> {
        locate::locate(path)
    }

    /// Opens the game that [`locate`](Self::locate) finds.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_with(path, &Choices::default())
    }

    /// Like [`open`](Self::open), in a language and with mods.
    pub fn open_with(path: &Path, choices: &Choices) -> Result<Self, Error> {
        Self::assemble(listing::list(&locate::game_root(path)?)?, choices, &path.display().to_string())
    }

    /// An install held in memory, from paths such as `System/Core.u` and their contents.
    pub fn from_files(files: impl IntoIterator<Item = (impl Into<String>, Vec<u8>)>) -> Self {
        Self::from_files_with(files, &Choices::default()).expect("reading from memory cannot fail")
    }

    /// Like [`from_files`](Self::from_files), in a language and with mods.
    pub fn from_files_with(
        files: impl IntoIterator<Item = (impl Into<String>, Vec<u8>)>,
        choices: &Choices,
    ) -> Result<Self, Error> {
        Self::assemble(listing::of_memory(files), choices, "the game")
    }

    /// Opens one package with the install that it lies in, or with an empty one if it lies in none.
    pub fn around(file: &Path) -> Result<(Self, Arc<Package>), Error> {
        let package = Package::open(file)?;
        let root = locate::canonical(file).ok().and_then(|file| {
            // A mod that is laid out like an install counts as one.
            let has_system = |root: &&Path| {
                InstallFile::on_disk(root)
                    .entries()
                    .is_ok_and(|entries| locate::system_of(&entries).is_some())
            };
            file.ancestors()
                .nth(2)
                .filter(has_system)
                .map(Path::to_owned)
                .or_else(|| locate::game_around(&file))
        });
        let install = root.and_then(|root| Self::open(&root).ok()).unwrap_or_default();
        let package = install.add(package);
        Ok((install, package))
    }

    fn assemble(all: Listing, choices: &Choices, label: &str) -> Result<Self, Error> {
        let folders = language_folders(&all)?;
        let wanted = choices.language.as_deref().map(|code| code.trim().to_lowercase());
        let folder = wanted.as_deref().and_then(|code| find_language(&folders, code, |(_, code)| code));
        // A language that only text files supply still needs the settings of one of a disc's folders.
        let laid_over = folder.or(folders.first().filter(|_| !all.contains_key(DEFAULTS)));
        let files = listing::flatten(all, laid_over.map(|folder| &*folder.0));
        let game = Arc::new(Unmodded { files, ..Unmodded::default() });
        let own = language_of(&Self::stack(&game, Vec::new())?.defaults);
        let mods = choices.mods.iter().zip(1..).map(|(path, layer)| Mod::list(locate::expand(path), layer));
        let mut install = Self::stack(&game, mods.collect::<Result<_, _>>()?)?;
        install.folder_languages = folders.iter().map(|(_, code)| code.clone()).collect();
        install.defaults.set("Engine.Engine", "Language", [own]);
        if let Some(code) = wanted.filter(|_| folder.is_none()) {
            let known = install.languages();
            let cause =
                || Error::file(label, format!("it has no language {code}; it has {}", known.join(", ")));
            let found = find_language(&known, &code, String::as_str).ok_or_else(cause)?;
            install.defaults.set("Engine.Engine", "Language", [found.clone()]);
        }
        Ok(install)
    }

    /// Lays mods over a game. The caller sets the language.
    fn stack(game: &Arc<Unmodded>, layers: Vec<Mod>) -> Result<Self, Error> {
        let mut files = game.files.clone();
        files.extend(layers.iter().flat_map(|layer| layer.files.clone()));
        let mods = layers.iter().map(|layer| layer.path.clone()).collect();
        let mut install = Self { game: game.clone(), layers, files, mods, ..Self::default() };
        install.defaults = install.read_ini(DEFAULTS)?;
        let named = install.defaults.all("Core.System", "Paths").map(|path| from_system(path.trim()));
        install.paths = named.chain(DEFAULT_PATHS.map(str::to_owned)).collect();
        let codes = install.files.keys().filter_map(|path| Some(path.rsplit_once('.')?.1.split_once('_')?.0));
        install.package_languages = codes.map(str::to_owned).collect();
        Ok(install)
    }

    /// Adds a package from outside the install. From then on it overrides any other package of that name.
    pub fn add(&self, package: Package) -> Arc<Package> {
        let package = Arc::new(package);
        self.added.lock().insert(package.name().to_lowercase());
        self.packages.lock().insert(package.name().to_lowercase(), Ok(package.clone()));
        package
    }

    /// Drops a package from the cache, such as a map that has been left. A package that was added is kept.
    pub fn release(&self, name: &str) {
        let key = name.to_lowercase();
        if !self.added.lock().contains(&key) {
            self.packages.lock().remove(&key);
        }
    }

    /// The package with this name, read on first use. A translation, such as `Name.ger_uax`, is preferred.
    pub fn package(&self, name: &str) -> Result<Arc<Package>, Error> {
        let key = name.to_lowercase();
        let absent = || Error::AbsentPackage(name.to_owned());
        if key.contains(['/', '\\']) {
            return Err(absent());
        }
        if let Some(known) = self.packages.lock().get(&key) {
            return known.clone();
        }
        if self.absent.lock().contains(&key) {
            return Err(absent());
        }
        let Some((path, source)) =
            self.best_file(&key, Some(self.language())).or_else(|| self.any_translation(&key))
        else {
            let mut names = self.absent.lock();
            if names.len() < MAX_ABSENT_NAMES && key.len() < MAX_ABSENT_NAME_BYTES {
                names.insert(key);
            }
            return Err(absent());
        };
        let package = self.read_package(path, source);
        self.packages.lock().entry(key).or_insert(package).clone()
    }

    /// Reads a package, unless it is the game's own and another stack of mods has it in memory.
    fn read_package(&self, path: &str, source: &InstallFile) -> Result<Arc<Package>, Error> {
        if source.layer > 0 {
            return source.package();
        }
        if let Some(shared) = self.game.packages.lock().get(path).and_then(Weak::upgrade) {
            return Ok(shared);
        }
        let package = source.package()?;
        self.game.packages.lock().insert(path.to_owned(), Arc::downgrade(&package));
        Ok(package)
    }

    /// The untranslated package that a translated one overrides. It holds the objects that were not
    /// translated.
    pub(crate) fn untranslated(&self, package: &Package) -> Option<Arc<Package>> {
        if !Path::new(package.file()).extension()?.to_string_lossy().contains('_') {
            return None;
        }
        let (path, source) = self.best_file(&package.name().to_lowercase(), None)?;
        self.packages
            .lock()
            .entry(path.clone())
            .or_insert_with(|| self.read_package(path, source))
            .clone()
            .ok()
    }

    /// The file to read a package from. The topmost mod wins, then the earliest search path, and then a
    /// translation over the untranslated file.
    fn best_file(&self, name: &str, language: Option<&str>) -> Option<(&String, &InstallFile)> {
        let paths = self.paths.iter().flat_map(|pattern| {
            let plain = pattern.replacen('*', name, 1);
            let translated = plain.rsplit_once('.').zip(language);
            translated.map(|((stem, end), code)| format!("{stem}.{code}_{end}")).into_iter().chain([plain])
        });
        let found = paths.filter_map(|path| self.files.get_key_value(&path));
        found.min_by_key(|(_, source)| std::cmp::Reverse(source.layer))
    }

    /// A translation of a package that exists only in other languages. English is preferred.
    fn any_translation(&self, name: &str) -> Option<(&String, &InstallFile)> {
        let codes = self.package_languages.iter().map(String::as_str);
        ENGLISH.into_iter().chain(codes).find_map(|code| self.best_file(name, Some(code)))
    }

    /// The folders or zips of the mods.
    pub fn mods(&self) -> &[PathBuf] {
        &self.mods
    }

    /// The folder of the mod that supplies a package, if one does.
    pub fn mod_of(&self, package: &str) -> Option<&Path> {
        let (_, source) = self.best_file(&package.to_lowercase(), Some(self.language()))?;
        self.mods.get(source.layer.checked_sub(1)?).map(PathBuf::as_path)
    }

    /// The errors of the mods' packages that have been asked for so far and could not be read.
    pub fn damaged_mod_packages(&self) -> Vec<Error> {
        let packages = self.packages.lock();
        let failures = packages.iter().filter_map(|(name, package)| Some((name, package.as_ref().err()?)));
        failures.filter(|(name, _)| self.mod_of(name).is_some()).map(|(_, error)| error.clone()).collect()
    }

    /// The packages that have been read or added so far, in alphabetical order.
    pub fn names_in_use(&self) -> Vec<String> {
        self.packages.lock().values().flatten().map(|package| package.name().to_owned()).collect()
    }

    /// The names of the files with an extension such as `unr`, without it, in alphabetical order.
    pub fn names_with_extension(&self, extension: &str) -> Vec<String> {
        let suffix = format!(".{}", extension.to_lowercase());
        let sources = self.files.iter().filter(|(path, _)| path.ends_with(&suffix));
        sources.map(|(_, source)| source.stem()).collect()
    }

    /// The lower-case names of the `.u` packages and of those that were added, each once, in alphabetical order.
    pub fn script_package_names(&self) -> Vec<String> {
        let mut names = self.added.lock().clone();
        names.extend(self.names_with_extension("u").iter().map(|name| name.to_lowercase()));
        names.into_iter().collect()
    }

    /// The names of the packages on the ini's paths, each once, in alphabetical order. Saved games are left out.
    pub fn package_names(&self) -> Vec<String> {
        let is_package = |path: &str| {
            let Some((stem, end)) = path.rsplit_once('.') else { return false };
            let end = end.split_once('_').map_or(end, |(_, end)| end);
            let folder = stem.rsplit_once('/').map_or("", |(folder, _)| folder);
            end != "usa" && self.paths.contains(&format!("{folder}/*.{end}"))
        };
        let stems = self.files.iter().filter(|(path, _)| is_package(path)).map(|(_, source)| source.stem());
        stems.map(|stem| (stem.to_lowercase(), stem)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Whether there is a file at this path from the install's root.
    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains_key(&normalize(path))
    }

    /// Reads a file by its path from the root, such as `Save/Picture.bmp`. Returns `None` if there is no such
    /// file.
    pub fn read(&self, path: &str) -> Option<Result<Vec<u8>, Error>> {
        self.files.get(&normalize(path)).map(InstallFile::read)
    }

    /// Reads an ini or localisation file of the `System` folder, such as `Engine.int`, with the mods' keys
    /// merged into it. An absent file reads as empty.
    pub fn ini(&self, file_name: &str) -> Result<Ini, Error> {
        match format!("system/{}", normalize(file_name)).as_str() {
            DEFAULTS => Ok(self.defaults.clone()),
            path => self.read_ini(path),
        }
    }

    fn read_ini(&self, path: &str) -> Result<Ini, Error> {
        if let Some(known) = self.merged_texts.lock().get(path) {
            return Ok(known.clone());
        }
        let ini = self.ini_under(path, self.layers.len())?;
        if self.files.get(path).is_some_and(|source| source.layer > 0) {
            self.merged_texts.lock().insert(path.to_owned(), ini.clone());
        }
        Ok(ini)
    }

    /// The game's file with those of the first `count` mods merged into it.
    fn ini_under(&self, path: &str, count: usize) -> Result<Ini, Error> {
        let parse = if path.to_ascii_lowercase().ends_with(".ini") { Ini::parse } else { Ini::parse_texts };
        let parse = |source: &InstallFile| source.read().map(|bytes| parse(&bytes));
        let mut ini = self.game.files.get(path).map(parse).transpose()?.unwrap_or_default();
        for source in self.layers[..count].iter().filter_map(|layer| layer.files.get(path)) {
            merge::merge(&mut ini, &parse(source)?);
        }
        Ok(ini)
    }

    /// The game's `Default.ini`, with the language in use.
    pub fn defaults(&self) -> &Ini {
        &self.defaults
    }
}

/// Turns a path relative to `System`, as the ini's `Paths` are, into a key of the listing.
fn from_system(path: &str) -> String {
    let path = normalize(path);
    let path = path.strip_prefix("./").unwrap_or(&path);
    path.strip_prefix("../").map_or_else(|| format!("system/{path}"), str::to_owned)
}
