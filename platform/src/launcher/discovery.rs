//! Searches the usual places for installed games and disc images.

use std::path::{Path, PathBuf};

/// Only this many entries of a folder are looked at, so that a huge folder does not hold up the search.
const MAX_ENTRIES: usize = 400;

const MOUNTS: [&str; 5] = ["/media/*", "/media/*/*", "/run/media/*/*", "/mnt/*", "/Volumes/*"];

/// The user's folders in which a copy is likely to be. The system is asked, since it may have moved or translated them.
fn own_folders() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let in_home = |name| Some(dirs::home_dir()?.join(name));
    let folders = [
        ("Downloads", dirs::download_dir().or_else(|| in_home("Downloads"))),
        ("Desktop", dirs::desktop_dir().or_else(|| in_home("Desktop"))),
        ("Games", in_home("Games")),
    ];
    folders.into_iter().filter_map(|(name, folder)| Some((name, folder?)))
}

/// The folders from which a player can browse, with their names.
pub(super) fn places() -> Vec<(String, PathBuf)> {
    let own = own_folders().chain(dirs::document_dir().map(|folder| ("Documents", folder)));
    let own = own.chain(dirs::home_dir().map(|folder| ("your home folder", folder)));
    let drives: Vec<PathBuf> = match cfg!(windows) {
        true => ('C'..='Z').map(|letter| format!("{letter}:\\").into()).collect(),
        false => MOUNTS.iter().flat_map(|pattern| expand(Path::new(pattern))).chain(["/".into()]).collect(),
    };
    let named = own.map(|(name, folder)| (name.to_owned(), folder));
    named
        .chain(drives.into_iter().map(|drive| (super::name_of(&drive), drive)))
        .filter(|(_, folder)| folder.is_dir())
        .collect()
}

/// The places to search. A `*` stands for any one name.
fn patterns() -> Vec<PathBuf> {
    let home = dirs::home_dir().unwrap_or_default();
    let mut drives: Vec<PathBuf> =
        ["Games/*/drive_c", ".wine/drive_c", ".local/share/Steam/steamapps/compatdata/*/pfx/drive_c"]
            .map(|prefix| home.join(prefix))
            .into();
    // The second pattern is for a download that has been unpacked into a folder of its own.
    let mut patterns: Vec<PathBuf> =
        own_folders().flat_map(|(_, folder)| [folder.join("*"), folder.join("*/*")]).collect();
    if cfg!(windows) {
        drives = ('C'..='Z').map(|letter| format!("{letter}:\\").into()).collect();
        patterns.extend(drives.iter().flat_map(|drive| [drive.clone(), drive.join("Games/*")]));
    } else {
        patterns.extend(MOUNTS.map(PathBuf::from));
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

/// What a file is called in a list, if it may be a game or lead to one.
pub(super) fn file_kind(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "iso" | "bin" | "img" | "mdf" | "cue" | "ccd" | "mds" => Some("disc image"),
        "zip" => Some("zip"),
        "exe" => Some("program"),
        _ => None,
    }
}

pub(super) fn may_be_game(path: &Path) -> bool {
    let is_system = |path: PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("system"));
    if path.is_dir() {
        entries(path).take(MAX_ENTRIES).any(is_system)
    } else {
        file_kind(path).is_some_and(|kind| kind != "program") && path.is_file()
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
