//! Reading a whole file within a size limit, and the atomic write that the whole workspace uses.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::Error;

/// Offsets in a package are signed 32-bit numbers, so a longer file cannot be one.
const MAX_FILE_BYTES: u64 = i32::MAX as u64;

/// Reads a regular file of at most 2 GiB. The error names the file.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let failed = |cause: io::Error| Error::io(path.display(), cause);
    let metadata = path.metadata().map_err(failed)?;
    if !metadata.is_file() {
        return Err(Error::file(path.display(), "not a file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Error::file(path.display(), "larger than 2 GiB, which no game file is"));
    }
    std::fs::read(path).map_err(failed)
}

/// Writes a file atomically, creating the folders above it. After a crash, a full disk or a race with another
/// writer, the file has the old contents or the new, and never a part of either. The error names the file.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut draft = Draft::create(path)?;
    draft.write_all(bytes).map_err(|cause| Error::io(path.display(), cause))?;
    draft.finish()
}

/// A file that is written atomically, under a temporary name. It replaces the old file when it is
/// [finished](Self::finish), and is deleted if it is dropped before that.
#[derive(Debug)]
pub struct Draft {
    file: File,
    /// The path as the caller gave it, for errors.
    path: PathBuf,
    /// The temporary path and the final one, or `None` if the file is written in place.
    renaming: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// The extension of the temporary file. Only a process that is killed leaves such a file behind.
    pub const EXTENSION: &str = "part";

    /// Starts a draft for `path`, creating the folders above it. A symbolic link is followed, and a device or
    /// a pipe is written to directly.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::open(path, false).map_err(|cause| Error::io(path.display(), cause))
    }

    /// Like [`create`](Self::create), for a recording, which is worth having even if it is cut short. If
    /// there is no old file to protect, the draft is written in place.
    pub fn create_growing(path: &Path) -> Result<Self, Error> {
        Self::open(path, true).map_err(|cause| Error::io(path.display(), cause))
    }

    fn open(path: &Path, may_grow_in_place: bool) -> io::Result<Self> {
        let old = path.metadata().ok();
        let in_place = |file| Self { file, path: path.to_owned(), renaming: None };
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return File::create(path).map(in_place);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        std::fs::create_dir_all(folder)?;
        if may_grow_in_place && old.as_ref().is_none_or(|old| old.len() == 0) {
            return File::create(path).map(in_place);
        }
        let suffix = format!(".{}", Self::EXTENSION);
        // `File` creates it, because `tempfile` would make it readable by its owner alone.
        let draft =
            tempfile::Builder::new().prefix(".").suffix(&suffix).make_in(folder, |it| File::create_new(it));
        let (file, name) = draft?.into_parts();
        if let Some(old) = old {
            // Some file systems have no permissions.
            _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, path: path.to_owned(), renaming: Some((name, target)) })
    }

    /// Another handle to the draft's file, for a writer that must own a `File`.
    pub fn handle(&self) -> Result<File, Error> {
        self.file.try_clone().map_err(|cause| Error::io(self.path.display(), cause))
    }

    /// The path that the finished file will have.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Flushes the draft to the disk, and then renames it over the old file.
    pub fn finish(self) -> Result<(), Error> {
        let Some((name, target)) = self.renaming else { return Ok(()) };
        let failed = |cause| Error::io(self.path.display(), cause);
        self.file.sync_all().map_err(failed)?;
        drop(self.file);
        name.persist(&target).map_err(|failure| failed(failure.error))?;
        if let Some(folder) = target.parent() {
            // Syncing the folder makes the rename durable. Not every system can open a folder, so a failure
            // is ignored.
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Draft {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

/// An advisory lock that keeps other processes waiting while a folder's files are read, changed and written
/// back.
#[derive(Debug)]
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Creates the folder, and waits for its lock. The operating system releases the lock of a process that
    /// dies.
    pub fn acquire(folder: &Path) -> Result<Self, Error> {
        let open = || File::options().create(true).append(true).read(true).open(folder.join(".lock"));
        let file = std::fs::create_dir_all(folder).and_then(|()| open());
        let file = file.map_err(|cause| Error::io(folder.display(), cause))?;
        // A network drive may have no locks, and that is no reason to lose a save.
        _ = file.lock();
        Ok(Self { _file: file })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().display().to_string()).collect()
    }

    #[test]
    fn a_failure_of_io_keeps_its_kind() {
        let folder = tempfile::tempdir().unwrap();
        let error = read_file(&folder.path().join("absent")).unwrap_err();
        assert!(matches!(error, Error::Io { kind: io::ErrorKind::NotFound, .. }), "{error:?}");
    }

    #[test]
    fn an_unfinished_draft_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a/b");
        write_file(&path, b"old").unwrap();
        for create in [Draft::create, Draft::create_growing] {
            create(&path).unwrap().write_all(b"new").unwrap();
            assert_eq!(
                (read_file(&path).unwrap(), names(&folder.path().join("a"))),
                (b"old".into(), vec!["b".into()])
            );
        }
    }

    #[test]
    fn a_new_recording_is_there_as_it_grows() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        Draft::create_growing(&path).unwrap().write_all(b"so far").unwrap();
        assert_eq!(read_file(&path).unwrap(), b"so far");
    }

    #[test]
    fn racing_writers_each_succeed_and_a_reader_sees_only_whole_files() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("file");
        std::thread::scope(|scope| {
            for byte in 1..=3 {
                scope.spawn(move || {
                    for _ in 0..20 {
                        write_file(path, &[byte; 50_000]).unwrap();
                        let found = read_file(path).unwrap();
                        assert!(found == [found[0]; 50_000]);
                    }
                });
            }
        });
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn links_and_permissions_stay_and_a_full_disk_is_an_error() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        write_file(&file, b"old").unwrap();
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write_file(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(
            (read_file(&file).unwrap(), file.metadata().unwrap().permissions().mode() & 0o777),
            (b"new".into(), 0o640)
        );

        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o444)).unwrap();
        assert!(write_file(&file, b"newer").unwrap_err().to_string().ends_with("it is read-only"));
        assert!(write_file("/dev/full".as_ref(), b"x").unwrap_err().to_string().contains("No space left"));
    }
}
