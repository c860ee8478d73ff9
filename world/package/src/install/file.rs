//! A file or folder of a copy, wherever it is stored: on disk, in a disc image, in a zip or in memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Archive};
use super::iso::{self, Image};
use super::span::Span;
use crate::file::read_file;
use crate::{Error, Package};

/// Whether a file or folder of this name is one that an operating system leaves beside the user's own.
pub fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 6] =
        ["__MACOSX", ".DS_Store", ".AppleDouble", "Thumbs.db", "desktop.ini", "$RECYCLE.BIN"];
    name.starts_with("._") || NAMES.iter().any(|litter| name.eq_ignore_ascii_case(litter))
}

#[derive(Clone, Debug)]
pub(super) struct InstallFile {
    /// The path to show in messages.
    pub(super) label: String,
    backing: Backing,
    /// The file's layer: 0 for the game's own, and counting up through the mods.
    pub(super) layer: usize,
}

#[derive(Clone, Debug)]
enum Backing {
    Disk(PathBuf),
    Disc(Arc<Image>, iso::Entry),
    Zip(Arc<Archive>, archive::Entry),
    Memory(Arc<[u8]>),
}

/// A folder's entries, each with its lower-case name.
pub(super) type Entries = Vec<(String, InstallFile)>;

impl InstallFile {
    pub(super) fn on_disk(path: &Path) -> Self {
        Self { label: path.display().to_string(), backing: Backing::Disk(path.to_owned()), layer: 0 }
    }

    pub(super) fn in_memory(label: String, bytes: Vec<u8>) -> Self {
        Self { label, backing: Backing::Memory(bytes.into()), layer: 0 }
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::io(&self.label, cause)
    }

    pub(super) fn read(&self) -> Result<Vec<u8>, Error> {
        match &self.backing {
            Backing::Disk(path) => read_file(path),
            Backing::Disc(image, entry) => image.read(entry).map_err(|cause| self.failure(cause)),
            Backing::Zip(zip, archive::Entry::File(index)) => {
                zip.read(*index).map_err(|cause| self.failure(cause))
            }
            Backing::Zip(..) => Err(Error::file(&self.label, "not a file")),
            Backing::Memory(bytes) => Ok(bytes.to_vec()),
        }
    }

    /// Fails if the file is in a zip and cannot be unpacked. It is not read.
    pub(super) fn check_packing(&self) -> Result<(), Error> {
        match &self.backing {
            Backing::Zip(zip, archive::Entry::File(index)) => {
                zip.check(*index).map_err(|cause| self.failure(cause))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn package(&self) -> Result<Arc<Package>, Error> {
        Package::parse(&self.label, self.read()?).map(Arc::new)
    }

    pub(super) fn name(&self) -> String {
        Path::new(&self.label).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn stem(&self) -> String {
        Path::new(&self.label).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The lower-case extension, without its dot.
    pub(super) fn extension(&self) -> String {
        Path::new(&self.label).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The file's path, if it is on disk.
    pub(super) fn path(&self) -> Option<&Path> {
        if let Backing::Disk(path) = &self.backing { Some(path) } else { None }
    }

    pub(super) fn is_folder(&self) -> bool {
        match &self.backing {
            Backing::Disk(path) => path.is_dir(),
            Backing::Disc(_, entry) => entry.is_folder(),
            Backing::Zip(_, entry) => matches!(entry, archive::Entry::Folder(_)),
            Backing::Memory(_) => false,
        }
    }

    /// The root folder of the zip or the disc image that this file is. Its contents decide, and not its name. Returns
    /// `None` for any other file, and for a zip that is not on disk.
    pub(super) fn open_container(&self) -> Result<Option<Self>, Error> {
        let disc = |span| Image::open(span).map(|(image, root)| Backing::Disc(image.into(), root));
        let backing = || -> io::Result<_> {
            Ok(match &self.backing {
                // Opening a pipe would wait for its writer.
                Backing::Disk(path) if !path.is_file() => None,
                Backing::Disk(path) if is_zip(path)? => {
                    Some(Backing::Zip(Archive::open(path)?.into(), Archive::ROOT))
                }
                Backing::Disk(path) => disc(Span::whole(path)?),
                Backing::Zip(zip, archive::Entry::File(index)) => disc(zip.span(*index)?),
                _ => None,
            })
        };
        let backing = backing().map_err(|cause| self.failure(cause))?;
        Ok(backing.map(|backing| Self { label: self.label.clone(), backing, layer: 0 }))
    }

    /// A folder's entries without the litter, sorted so that clashes resolve the same everywhere.
    pub(super) fn entries(&self) -> Result<Entries, Error> {
        let inner = |name: String, backing| {
            (name.to_lowercase(), Self { label: format!("{}/{name}", self.label), backing, layer: 0 })
        };
        let mut entries: Entries = match &self.backing {
            Backing::Disk(path) => {
                let entries = path.read_dir().map_err(|cause| self.failure(cause))?.flatten();
                entries
                    .map(|it| (it.file_name().to_string_lossy().to_lowercase(), Self::on_disk(&it.path())))
                    .collect()
            }
            Backing::Disc(image, folder) => {
                let entries = image.entries(folder).map_err(|cause| self.failure(cause))?.into_iter();
                entries.map(|(name, entry)| inner(name, Backing::Disc(image.clone(), entry))).collect()
            }
            Backing::Zip(zip, archive::Entry::Folder(folder)) => zip
                .entries(*folder)
                .map(|(name, entry)| inner(name, Backing::Zip(zip.clone(), entry)))
                .collect(),
            Backing::Zip(..) | Backing::Memory(_) => Vec::new(),
        };
        entries.retain(|(name, _)| !is_litter(name));
        entries.sort_by(|a, b| (&a.0, &a.1.label).cmp(&(&b.0, &b.1.label)));
        Ok(entries)
    }
}

/// Whether the file starts with the header of a zip's first file, or with the last record of an empty zip.
fn is_zip(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut start)?;
    Ok(start == b"PK\x03\x04" || start == b"PK\x05\x06")
}
