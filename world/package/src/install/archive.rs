//! Zip files, read in place as a tree of folders.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use zip::read::ZipFile;
use zip::{CompressionMethod, ZipArchive};

use super::span::Span;

pub(super) const DAMAGED: &str = "the zip is cut off or damaged; download or copy it again";
pub(super) const BOMB: &str = "the zip unpacks to far more than a game's files would; if you trust it, unpack it and \
    choose the folder";
const MAX_ENTRIES: usize = 200_000;
const MAX_DEPTH: usize = 16;
/// The files that are read from one zip may come to this many bytes, and [`MAX_RATIO`] times the zip's own size
/// besides. Packages deflate to about a third, and a zip bomb to a thousandth.
const FREE_BYTES: u64 = 128 << 20;
const MAX_RATIO: u64 = 20;
const MAX_FILE_BYTES: u64 = 1 << 30;
/// No image of a DVD is longer. The limit bounds the time that a seek can take.
const MAX_IMAGE_BYTES: u64 = 10 << 30;

#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    /// An index into [`Archive::folders`].
    Folder(usize),
    /// The file's index in the zip.
    File(usize),
}

#[derive(Debug)]
pub(super) struct Archive {
    path: PathBuf,
    zip: Mutex<ZipArchive<BufReader<File>>>,
    folders: Vec<BTreeMap<String, Entry>>,
    max_unpacked: u64,
    /// The files that have been read, and the sum of their sizes. A file that is read again counts once.
    unpacked: Mutex<(BTreeSet<usize>, u64)>,
}

impl Archive {
    pub(super) const ROOT: Entry = Entry::Folder(0);

    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let max_unpacked = FREE_BYTES + MAX_RATIO * file.metadata()?.len();
        let zip = ZipArchive::new(BufReader::new(file)).map_err(|error| match error {
            zip::result::ZipError::UnsupportedArchive(why) => io::Error::other(format!(
                "this kind of zip is not read ({why}); unpack it, and choose the folder"
            )),
            _ => io::Error::other(DAMAGED),
        })?;
        let mut folders = vec![BTreeMap::new()];
        for index in 0..zip.len() {
            add_file(&mut folders, zip.name_for_index(index).unwrap_or_default(), index);
            if index + folders.len() > MAX_ENTRIES {
                return Err(io::Error::other(BOMB));
            }
        }
        Ok(Self { path: path.to_owned(), zip: zip.into(), folders, max_unpacked, unpacked: Mutex::default() })
    }

    pub(super) fn entries(&self, folder: usize) -> impl Iterator<Item = (String, Entry)> {
        self.folders[folder].iter().map(|(name, &entry)| (name.clone(), entry))
    }

    /// Fails if the file is packed in a way that cannot be read.
    pub(super) fn check(&self, index: usize) -> io::Result<()> {
        readable(&mut self.zip.lock(), index).map(drop)
    }

    pub(super) fn read(&self, index: usize) -> io::Result<Vec<u8>> {
        let mut zip = self.zip.lock();
        let size = readable(&mut zip, index)?.size();
        let (seen, total) = &mut *self.unpacked.lock();
        if !seen.contains(&index) {
            if size > MAX_FILE_BYTES || *total + size > self.max_unpacked {
                return Err(io::Error::other(BOMB));
            }
            seen.insert(index);
            *total += size;
        }
        let mut bytes = Vec::with_capacity(size as usize);
        // Asking for one byte more makes the reader reach the end, where it checks the CRC.
        let file = zip.by_index(index).map_err(io::Error::from);
        match file.and_then(|file| file.take(size + 1).read_to_end(&mut bytes)) {
            Ok(count) if count as u64 == size => Ok(bytes),
            _ => Err(io::Error::other(DAMAGED)),
        }
    }

    /// Random access to a file that is too large to hold in memory, such as a disc image.
    pub(super) fn span(&self, index: usize) -> io::Result<Span> {
        let mut zip = self.zip.lock();
        let entry = readable(&mut zip, index)?;
        let (start, size, packed) = (entry.data_start(), entry.size(), entry.compressed_size());
        let file = File::open(&self.path)?;
        if start.saturating_add(packed) > file.metadata()?.len() {
            return Err(io::Error::other(DAMAGED));
        }
        match entry.compression() {
            CompressionMethod::Stored => Ok(Span::stored(file, start, size.min(packed))),
            _ if size > MAX_IMAGE_BYTES => Err(io::Error::other(BOMB)),
            _ => Ok(Span::stored(file, start, size).deflated(packed, self.max_unpacked.min(MAX_FILE_BYTES))),
        }
    }
}

/// The file's header, if the file is neither encrypted nor packed by a rare method.
fn readable(zip: &mut ZipArchive<BufReader<File>>, index: usize) -> io::Result<ZipFile<'_, BufReader<File>>> {
    let file = zip.by_index_raw(index).map_err(|_| io::Error::other(DAMAGED))?;
    let obstacle = match file.compression() {
        _ if file.encrypted() => "the zip has a password",
        CompressionMethod::Stored | CompressionMethod::Deflated => return Ok(file),
        _ => "the zip is packed by another method than deflate",
    };
    Err(io::Error::other(format!("{obstacle}; unpack it, and choose the folder")))
}

/// Puts one name of the zip in the tree. Folders need no entries of their own, and some programs on Windows write
/// backslashes.
fn add_file(folders: &mut Vec<BTreeMap<String, Entry>>, name: &str, index: usize) {
    let mut parts: Vec<&str> = name.split(['/', '\\']).collect();
    let file = parts.pop().unwrap_or_default();
    parts.retain(|part| !["", "."].contains(part));
    if parts.len() > MAX_DEPTH || parts.contains(&"..") {
        return;
    }
    let mut folder = 0;
    for part in parts {
        folder = match folders[folder].get(part) {
            Some(&Entry::Folder(inner)) => inner,
            _ => {
                let inner = folders.len();
                folders[folder].insert(part.to_owned(), Entry::Folder(inner));
                folders.push(BTreeMap::new());
                inner
            }
        };
    }
    if !file.is_empty() {
        folders[folder].entry(file.to_owned()).or_insert(Entry::File(index));
    }
}
