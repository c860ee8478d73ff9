//! The listing of an install's files, and where each file's bytes are stored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::iso::{self, Image};
use crate::file::read_file;
use crate::{Error, Package};

/// Files by their lower-case path from the root, with forward slashes: `folder/file`, or
/// `folder/number/file`.
pub(super) type Listing = BTreeMap<String, InstallFile>;

#[derive(Debug)]
pub(super) struct InstallFile {
    /// The path to show in messages.
    label: String,
    backing: Backing,
    /// The file's layer: 0 for the game's own, and counting up through the mods.
    pub(super) layer: usize,
}

#[derive(Clone, Debug)]
enum Backing {
    Disk(PathBuf),
    Disc(Arc<Image>, iso::Entry),
    Memory(Vec<u8>),
}

impl InstallFile {
    pub(super) fn read(&self) -> Result<Vec<u8>, Error> {
        match &self.backing {
            Backing::Disk(path) => read_file(path),
            Backing::Disc(image, entry) => image.read(entry).map_err(|cause| Error::io(&self.label, cause)),
            Backing::Memory(bytes) => Ok(bytes.clone()),
        }
    }

    pub(super) fn package(&self) -> Result<Arc<Package>, Error> {
        Package::parse(&self.label, self.read()?).map(Arc::new)
    }

    pub(super) fn stem(&self) -> String {
        Path::new(&self.label).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn on_disk(path: &Path) -> Self {
        Self { label: path.display().to_string(), backing: Backing::Disk(path.to_owned()), layer: 0 }
    }

    fn is_folder(&self) -> bool {
        match &self.backing {
            Backing::Disk(path) => path.is_dir(),
            Backing::Disc(_, entry) => entry.is_folder,
            Backing::Memory(_) => false,
        }
    }

    /// A folder's entries with their lower-case names, sorted so that clashes resolve the same everywhere.
    fn entries(&self) -> Result<Vec<(String, Self)>, Error> {
        let failed = |cause| Error::io(&self.label, cause);
        let mut entries: Vec<(String, Self)> = match &self.backing {
            Backing::Disk(path) => {
                let entries = path.read_dir().map_err(failed)?.flatten();
                entries
                    .map(|it| (it.file_name().to_string_lossy().to_lowercase(), Self::on_disk(&it.path())))
                    .collect()
            }
            Backing::Disc(image, folder) => {
                let entries = image.entries(folder).map_err(failed)?.into_iter().map(|(name, entry)| {
                    let (label, backing) =
                        (format!("{}/{name}", self.label), Backing::Disc(image.clone(), entry));
                    (name.to_lowercase(), Self { label, backing, layer: 0 })
                });
                entries.collect()
            }
            Backing::Memory(_) => Vec::new(),
        };
        entries.sort_by(|a, b| (&a.0, &a.1.label).cmp(&(&b.0, &b.1.label)));
        Ok(entries)
    }

    fn has_system(&self) -> bool {
        self.entries()
            .is_ok_and(|entries| entries.iter().any(|(name, it)| name == "system" && it.is_folder()))
    }

    /// Lists the files in this folder's subfolders, and in their numbered language folders.
    fn listing(&self) -> Result<Listing, Error> {
        /// The limits that end the walk of a damaged disc, whose folders may all contain each other.
        const MAX_FILES: usize = 200_000;
        const MAX_FOLDERS: usize = 2000;
        let (mut files, mut seen, mut listed) = (Listing::new(), 0, 0);
        let mut folders = self.entries()?;
        folders.retain(|(_, folder)| folder.is_folder());
        folders.reverse();
        while let Some((path, folder)) = folders.pop() {
            // A folder that cannot be listed, such as a disc's `lost+found`, holds nothing of the game.
            let entries = folder
                .entries()
                .or_else(|error| if path == "system" { Err(error) } else { Ok(Vec::new()) })?;
            seen += entries.len();
            listed += 1;
            if seen > MAX_FILES || listed > MAX_FOLDERS {
                let cause =
                    format!("it has over {MAX_FILES} files or {MAX_FOLDERS} folders, which no game has");
                return Err(Error::file(&self.label, cause));
            }
            for (name, source) in entries {
                let is_number = !path.contains('/') && name.bytes().all(|digit| digit.is_ascii_digit());
                if is_number && source.is_folder() {
                    folders.push((format!("{path}/{name}"), source));
                } else {
                    files.entry(format!("{path}/{name}")).or_insert(source);
                }
            }
        }
        Ok(files)
    }
}

pub(super) fn normalize(path: &str) -> String {
    path.replace('\\', "/").to_lowercase()
}

/// Lists a game, given its folder, its `System` folder, or a disc image.
pub(super) fn of_game(path: &Path) -> Result<Listing, Error> {
    let whole = path.canonicalize().map_err(|cause| Error::io(path.display(), cause))?;
    let (mut root, is_image) = (InstallFile::on_disk(path), whole.is_file());
    if is_image {
        let (image, entry) = Image::open(path).map_err(|cause| Error::io(path.display(), cause))?;
        root.backing = Backing::Disc(Arc::new(image), entry);
    }
    let entries = root.entries()?;
    if root.has_system() {
        return root.listing();
    }
    if let Some(parent) =
        whole.parent().filter(|_| whole.file_name().is_some_and(|it| it.eq_ignore_ascii_case("system")))
    {
        return InstallFile::on_disk(parent).listing();
    }
    let inner = entries.iter().take(100).map(|entry| &entry.1).find(|it| it.is_folder() && it.has_system());
    let found = match inner {
        // The user has no way to name a folder inside an image, so the game there is opened for them.
        Some(inner) if is_image => return inner.listing(),
        Some(inner) => format!("{} has one", inner.label),
        None => describe_contents(&entries),
    };
    let kind = if is_image { "disc" } else { "folder" };
    Err(Error::file(path.display(), format!("not a game's {kind} (it has no System folder); {found}")))
}

/// Describes a folder's contents, for the error that says it is not a game or a mod.
fn describe_contents(entries: &[(String, InstallFile)]) -> String {
    const SHOWN: usize = 6;
    let name =
        |source: &InstallFile| Path::new(&source.label).file_name().unwrap_or_default().display().to_string();
    let names = entries.iter().take(SHOWN).map(|(_, source)| name(source)).collect::<Vec<_>>().join(", ");
    let found = match entries.len() {
        0 => "it is empty".to_owned(),
        1..=SHOWN => format!("it holds {names}"),
        count => format!("it holds {names} and {} more", count - SHOWN),
    };
    format!("{found}. A game's folder holds System, Maps and Textures")
}

pub(super) fn of_memory(files: impl IntoIterator<Item = (impl Into<String>, Vec<u8>)>) -> Listing {
    let sources = files.into_iter().map(|(path, bytes)| {
        let label: String = path.into();
        (normalize(&label), InstallFile { label, backing: Backing::Memory(bytes), layer: 0 })
    });
    sources.collect()
}

/// Lists a mod. A loose file is listed under the folder that its extension belongs in.
pub(super) fn of_mod(folder: &Path, layer: usize) -> Result<Listing, Error> {
    let root = InstallFile::on_disk(folder);
    let (mut files, entries) = (flatten(root.listing()?, None), root.entries()?);
    let found = describe_contents(&entries);
    for (name, source) in entries.into_iter().filter(|(_, source)| !source.is_folder()) {
        let subfolder = match name.rsplit(['.', '_']).next() {
            Some("unr") => "maps",
            Some("utx" | "png") => "textures",
            Some("uax") => "sounds",
            Some("umx") => "music",
            _ => "system",
        };
        files.entry(format!("{subfolder}/{name}")).or_insert(source);
    }
    let folders = ["system/", "maps/", "textures/", "sounds/", "music/"];
    if !files.keys().any(|path| folders.iter().any(|subfolder| path.starts_with(subfolder))) {
        return Err(Error::file(folder.display(), format!("not a mod; {found}, and a mod's some of those")));
    }
    for source in files.values_mut() {
        source.layer = layer;
    }
    Ok(files)
}

/// Does what the disc's installer does: the files in the language folders named `number` override those of
/// the folder above, and the other language folders are dropped.
pub(super) fn flatten(all: Listing, number: Option<&str>) -> Listing {
    let (mut files, mut chosen) = (Listing::new(), Listing::new());
    for (path, source) in all {
        match path.split('/').collect::<Vec<_>>()[..] {
            [folder, inner, name] if Some(inner) == number => {
                chosen.insert(format!("{folder}/{name}"), source);
            }
            [_, _, _] => {}
            _ => {
                files.insert(path, source);
            }
        }
    }
    files.extend(chosen);
    files
}
