//! Keeps the built game on disk between runs, as an install folder with a manifest.
//!
//! Files are checked after they are read, and the checked bytes are the ones used. So a process that meets
//! another's half-written cache just builds the game itself.

use std::path::Path;

use wandwork_package::{Error, write_file};

use crate::Files;

const MANIFEST: &str = "manifest.txt";
/// The limit on a cached file, which bounds what a damaged cache can make us read. It is far above any file
/// of the game.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Returns the files in `folder` if they were built from sources with this digest. Otherwise builds and
/// stores them.
pub(crate) fn load_or_build(folder: &Path, digest: &str, build: impl FnOnce() -> Files) -> Files {
    load(folder, digest).unwrap_or_else(|| {
        let files = build();
        // A cache that cannot be written costs only time.
        _ = store(folder, digest, &files);
        files
    })
}

/// The manifest's text. It holds the count of files, so that a manifest cut off at the end of a line is
/// noticed too.
fn manifest(digest: &str, files: &Files) -> String {
    let lines = files.iter().map(|(path, bytes)| format!("{:08x} {path}\n", crc32fast::hash(bytes)));
    format!("{digest} {}\n{}", files.len(), lines.collect::<String>())
}

fn load(folder: &Path, digest: &str) -> Option<Files> {
    let stored =
        String::from_utf8(read(&folder.join(MANIFEST))?).ok().filter(|text| text.starts_with(digest))?;
    let file = |line: &str| {
        let (_checksum, path) = line.split_once(' ')?;
        Some((path.to_owned(), read(&folder.join(path))?))
    };
    let files = stored.lines().skip(1).map(file).collect::<Option<_>>()?;
    (manifest(digest, &files) == stored).then_some(files)
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let metadata = path.metadata().ok()?;
    (metadata.is_file() && metadata.len() <= MAX_FILE_BYTES).then(|| std::fs::read(path).ok())?
}

fn store(folder: &Path, digest: &str, files: &Files) -> Result<(), Error> {
    files.iter().try_for_each(|(path, bytes)| write_file(&folder.join(path), bytes))?;
    write_file(&folder.join(MANIFEST), manifest(digest, files).as_bytes())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn game(version: &str) -> Files {
        vec![("System/A.u".into(), version.repeat(9999).into()), ("Maps/B b.unr".into(), vec![1, 2, 3])]
    }

    /// Checks what the cache gives, and returns whether it had to build.
    fn builds(folder: &Path, version: &str) -> bool {
        let mut built = false;
        let files = load_or_build(folder, version, || {
            built = true;
            game(version)
        });
        assert_eq!(files, game(version));
        built
    }

    #[test]
    fn it_builds_again_only_when_the_sources_change() {
        let folder = tempfile::tempdir().unwrap();
        let built = ["a", "a", "b", "b"].map(|version| builds(&folder.path().join("new/demo"), version));
        assert_eq!(built, [true, false, true, false]);
    }

    #[test]
    fn damage_is_repaired() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, map) = (folder.path(), folder.path().join("Maps/B b.unr"));
        builds(folder, "a");
        let repairs = || builds(folder, "a") && !builds(folder, "a");
        fs::write(&map, [1, 2, 4]).unwrap();
        assert!(repairs());
        fs::remove_file(&map).unwrap();
        assert!(repairs());
        let whole = fs::read(folder.join(MANIFEST)).unwrap();
        for length in 0..whole.len() {
            fs::write(folder.join(MANIFEST), &whole[..length]).unwrap();
            assert!(repairs(), "cut at {length}");
        }
    }

    #[test]
    fn a_folder_that_cannot_be_written_is_no_obstacle() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(builds(file.path(), "a") && builds(file.path(), "a"));
    }

    #[test]
    fn two_versions_racing_for_one_folder_each_get_their_own_files() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for version in ["a", "a", "b", "b"] {
                scope.spawn(|| {
                    for _ in 0..50 {
                        builds(folder.path(), version);
                    }
                });
            }
        });
    }
}
