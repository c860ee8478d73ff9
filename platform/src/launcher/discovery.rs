//! Searches the usual places for installed games and disc images.

use std::path::{Path, PathBuf};

/// Only this many entries of a folder are looked at, so that a huge folder does not hold up the search.
const MAX_ENTRIES: usize = 400;

/// The places to search. A `*` stands for any one name.
fn patterns() -> Vec<PathBuf> {
    let home = dirs::home_dir().unwrap_or_default();
    let mut drives: Vec<PathBuf> =
        ["Games/*/drive_c", ".wine/drive_c", ".local/share/Steam/steamapps/compatdata/*/pfx/drive_c"]
            .map(|prefix| home.join(prefix))
            .into();
    let mut patterns = vec![home.join("Games/*"), home.join("Downloads/*"), home.join("Desktop/*")];
    if cfg!(windows) {
        drives = ('C'..='Z').map(|letter| format!("{letter}:\\").into()).collect();
        patterns.extend(drives.iter().flat_map(|drive| [drive.clone(), drive.join("Games/*")]));
    } else {
        patterns
            .extend(["/media/*", "/media/*/*", "/run/media/*/*", "/mnt/*", "/Volumes/*"].map(PathBuf::from));
    }
    for programs in ["Program Files", "Program Files (x86)"] {
        patterns.extend(drives.iter().map(|drive| drive.join(programs).join("EA Games/*")));
    }
    if let Ok(program) = std::env::current_exe()
        && let Some(folder) = program.parent()
    {
        patterns.push(folder.join("*"));
    }
    patterns
}

/// Folders and disc images that may be games.
pub(super) fn candidates() -> Vec<PathBuf> {
    patterns().iter().flat_map(|pattern| expand(pattern)).filter(|path| may_be_game(path)).collect()
}

fn expand(pattern: &Path) -> Vec<PathBuf> {
    pattern.components().fold(vec![PathBuf::new()], |paths, part| {
        if part.as_os_str() == "*" {
            paths.iter().flat_map(|folder| entries(folder).take(MAX_ENTRIES)).collect()
        } else {
            paths.into_iter().map(|path| path.join(part)).collect()
        }
    })
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(super) fn is_disc_image(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| ["iso", "bin", "img", "mdf"].iter().any(|it| end.eq_ignore_ascii_case(it)))
}

pub(super) fn may_be_game(path: &Path) -> bool {
    let is_system = |path: PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("system"));
    if path.is_dir() {
        entries(path).take(MAX_ENTRIES).any(is_system)
    } else {
        is_disc_image(path) && path.is_file()
    }
}

#[test]
fn a_pattern_finds_folders_with_a_system_folder_and_disc_images() {
    let root = tempfile::tempdir().unwrap();
    for folder in ["a/EA Games/One/system", "a/EA Games/Two/Maps", "b/EA Games"] {
        std::fs::create_dir_all(root.path().join(folder)).unwrap();
    }
    for name in ["Disc.ISO", "Notes.txt"].iter() {
        std::fs::write(root.path().join("b/EA Games").join(name), "").unwrap();
    }
    let mut found = expand(&root.path().join("*/EA Games/*"));
    found.retain(|path| may_be_game(path));
    found.sort();
    assert_eq!(found, ["a/EA Games/One", "b/EA Games/Disc.ISO"].map(|path| root.path().join(path)));
}
