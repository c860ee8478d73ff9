//! Which files there are, and where the bytes of each lie.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::iso::{self, Image};
use crate::file::read_file;
use crate::{Error, Package};

/// By lower-case path from the root, with forward slashes: `folder/file`, or `folder/number/file`.
pub(super) type Listing = BTreeMap<String, Source>;

#[derive(Debug)]
pub(super) struct Source {
    /// Its path, for people.
    label: String,
    place: Place,
    /// 0 for the game's own, and counting up through the mods.
    pub(super) layer: usize,
}

#[derive(Clone, Debug)]
enum Place {
    Disk(PathBuf),
    Disc(Arc<Image>, iso::Entry),
    Memory(Vec<u8>),
}

impl Source {
    pub(super) fn read(&self) -> Result<Vec<u8>, Error> {
        match &self.place {
            Place::Disk(path) => read_file(path),
            Place::Disc(image, entry) => image.read(entry).map_err(|cause| Error::file(&self.label, cause)),
            Place::Memory(bytes) => Ok(bytes.clone()),
        }
    }

    pub(super) fn package(&self) -> Result<Arc<Package>, Error> {
        Package::parse(&self.label, self.read()?).map(Arc::new)
    }

    pub(super) fn stem(&self) -> String {
        Path::new(&self.label).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn on_disk(path: &Path) -> Self {
        Self { label: path.display().to_string(), place: Place::Disk(path.to_owned()), layer: 0 }
    }

    fn is_folder(&self) -> bool {
        match &self.place {
            Place::Disk(path) => path.is_dir(),
            Place::Disc(_, entry) => entry.is_folder,
            Place::Memory(_) => false,
        }
    }

    /// A folder's entries with their lower-case names, sorted so that clashes resolve the same everywhere.
    fn entries(&self) -> Result<Vec<(String, Self)>, Error> {
        let failed = |cause| Error::file(&self.label, cause);
        let mut entries: Vec<(String, Self)> = match &self.place {
            Place::Disk(path) => {
                let entries = path.read_dir().map_err(failed)?.flatten();
                entries
                    .map(|it| (it.file_name().to_string_lossy().to_lowercase(), Self::on_disk(&it.path())))
                    .collect()
            }
            Place::Disc(image, folder) => {
                let entries = image.entries(folder).map_err(failed)?.into_iter().map(|(name, entry)| {
                    let (label, place) =
                        (format!("{}/{name}", self.label), Place::Disc(image.clone(), entry));
                    (name.to_lowercase(), Self { label, place, layer: 0 })
                });
                entries.collect()
            }
            Place::Memory(_) => Vec::new(),
        };
        entries.sort_by(|a, b| (&a.0, &a.1.label).cmp(&(&b.0, &b.1.label)));
        Ok(entries)
    }

    fn has_system(&self) -> bool {
        self.entries()
            .is_ok_and(|entries| entries.iter().any(|(name, it)| name == "system" && it.is_folder()))
    }

    /// The files of its folders, and of their numbered folders.
    fn listing(&self) -> Result<Listing, Error> {
        /// A damaged disc's folders may all hold each other.
        const MOST_FILES: usize = 200_000;
        const MOST_FOLDERS: usize = 2000;
        let (mut files, mut seen, mut listed) = (Listing::new(), 0, 0);
        let mut folders = self.entries()?;
        folders.retain(|(_, folder)| folder.is_folder());
        folders.reverse();
        while let Some((path, folder)) = folders.pop() {
            // A folder that cannot be listed, such as a disc's `lost+found`, holds nothing of the game.
            let entries = folder
                .entries()
                .or_else(|error| if path == "system" { Err(error) } else { Ok(Vec::new()) })?;
            (seen, listed) = (seen + entries.len(), listed + 1);
            if seen > MOST_FILES || listed > MOST_FOLDERS {
                let cause =
                    format!("it has over {MOST_FILES} files or {MOST_FOLDERS} folders, which no game has");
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

/// A game's folder, its `System` folder, or a disc image.
pub(super) fn of_game(path: &Path) -> Result<Listing, Error> {
    let whole = path.canonicalize().map_err(|cause| Error::file(path.display(), cause))?;
    let (mut root, is_image) = (Source::on_disk(path), whole.is_file());
    if is_image {
        let (image, entry) = Image::open(path).map_err(|cause| Error::file(path.display(), cause))?;
        root.place = Place::Disc(Arc::new(image), entry);
    }
    let entries = root.entries()?;
    if root.has_system() {
        return root.listing();
    }
    if let Some(parent) =
        whole.parent().filter(|_| whole.file_name().is_some_and(|it| it.eq_ignore_ascii_case("system")))
    {
        return Source::on_disk(parent).listing();
    }
    let inner = entries.iter().take(100).map(|entry| &entry.1).find(|it| it.is_folder() && it.has_system());
    let found = match inner {
        // Nobody can name a folder inside an image.
        Some(inner) if is_image => return inner.listing(),
        Some(inner) => format!("{} has one", inner.label),
        None => what_is_there(&entries),
    };
    let kind = if is_image { "disc" } else { "folder" };
    Err(Error::file(path.display(), format!("not a game's {kind} (it has no System folder); {found}")))
}

fn what_is_there(entries: &[(String, Source)]) -> String {
    const SHOWN: usize = 6;
    let name =
        |source: &Source| Path::new(&source.label).file_name().unwrap_or_default().display().to_string();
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
        (normalize(&label), Source { label, place: Place::Memory(bytes), layer: 0 })
    });
    sources.collect()
}

/// Loose files go to the folder of their kind.
pub(super) fn of_mod(folder: &Path, layer: usize) -> Result<Listing, Error> {
    let root = Source::on_disk(folder);
    let (mut files, entries) = (flatten(root.listing()?, None), root.entries()?);
    let found = what_is_there(&entries);
    for (name, source) in entries.into_iter().filter(|(_, source)| !source.is_folder()) {
        let home = match name.rsplit(['.', '_']).next() {
            Some("unr") => "maps",
            Some("utx" | "png") => "textures",
            Some("uax") => "sounds",
            Some("umx") => "music",
            _ => "system",
        };
        files.entry(format!("{home}/{name}")).or_insert(source);
    }
    let homes = ["system/", "maps/", "textures/", "sounds/", "music/"];
    if !files.keys().any(|path| homes.iter().any(|home| path.starts_with(home))) {
        return Err(Error::file(folder.display(), format!("not a mod; {found}, and a mod's some of those")));
    }
    files.values_mut().for_each(|source| source.layer = layer);
    Ok(files)
}

/// Does what the installer does: the files of one language's folders hide their parents', and the others go.
pub(super) fn flatten(all: Listing, number: Option<&str>) -> Listing {
    let (mut files, mut chosen) = (Listing::new(), Listing::new());
    for (path, source) in all {
        match path.split('/').collect::<Vec<_>>()[..] {
            [folder, inner, name] if Some(inner) == number => {
                _ = chosen.insert(format!("{folder}/{name}"), source)
            }
            [_, _, _] => {}
            _ => _ = files.insert(path, source),
        }
    }
    files.extend(chosen);
    files
}
