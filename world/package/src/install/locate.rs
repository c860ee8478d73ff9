//! Finds the game or the mod that a path means, as a person would type or drop it.

use std::path::{Path, PathBuf};

use super::advice;
use super::file::{Entries, InstallFile};
use super::sheet::{self, IMAGE_EXTENSIONS, SHEET_EXTENSIONS};
use super::sources::has_classes;
use crate::Error;

pub(super) const GAME_FOLDERS: [&str; 5] = ["system", "maps", "textures", "sounds", "music"];
/// A game's deepest files, such as `System/0/Default.ini`, lie this far below it.
const MAX_LEVELS_UP: usize = 3;
/// How far below a folder on disk a game is looked for. Two levels reach it from `Program Files`.
const MAX_LEVELS_DOWN: usize = 2;
/// The user has no way to name a folder inside a zip or an image, so the search there goes deeper.
const MAX_LEVELS_INSIDE: usize = 6;
/// One search looks into this many folders, zips and images, so that it ends soon in a huge folder.
const MAX_VISITS: usize = 1000;

/// The path without the quotes that a file manager copies with it, and with the home folder in place of `~`. A path
/// that exists as it is written is left alone.
pub(super) fn expand(path: &Path) -> PathBuf {
    if path.exists() {
        return path.to_owned();
    }
    let path = path.to_str().map_or(path, |text| Path::new(text.trim().trim_matches(['"', '\''])));
    match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => path.to_owned(),
    }
}

/// The canonical form of a path that exists. Some virtual drives on Windows cannot give one, and the absolute path
/// serves there.
pub(super) fn canonical(path: &Path) -> Result<PathBuf, Error> {
    let found = path.canonicalize().or_else(|_| path.metadata().and_then(|_| std::path::absolute(path)));
    found.map_err(|cause| Error::io(path.display(), cause))
}

/// The canonical path of the game's folder, disc image or zip.
pub(super) fn locate(path: &Path) -> Result<PathBuf, Error> {
    let path = expand(path);
    let (whole, given) = (canonical(&path)?, InstallFile::on_disk(&path));
    if given.is_folder() {
        return locate_from_folder(&given, whole);
    }
    if SHEET_EXTENSIONS.contains(&given.extension().as_str()) {
        return sheet::image_of(&whole)
            .and_then(|image| canonical(&image))
            .or_else(|error| game_around(&whole).ok_or(error));
    }
    match (given.open_container(), game_around(&whole)) {
        (Ok(Some(_)), None) => Ok(whole),
        (Ok(Some(root)), Some(_)) if game_inside(&root).is_ok() => Ok(whole),
        (_, Some(game)) => Ok(game),
        (Ok(None), None) => Err(not_a_game(&given)),
        (Err(error), None) => Err(error),
    }
}

fn locate_from_folder(folder: &InstallFile, whole: PathBuf) -> Result<PathBuf, Error> {
    let entries = folder.entries()?;
    if system_of(&entries).is_some() {
        return Ok(whole);
    }
    if let Some(parent) = whole.parent()
        && whole.file_name().is_some_and(|name| name.eq_ignore_ascii_case("system"))
    {
        return Ok(parent.to_owned());
    }
    let holds_game = |file: &InstallFile| {
        (IMAGE_EXTENSIONS.contains(&file.extension().as_str()) || file.extension() == "zip")
            && file.open_container().is_ok_and(|root| root.is_some_and(|root| is_whole_game_inside(&root)))
    };
    let is_found = |entry: &InstallFile| if entry.is_folder() { is_game(entry) } else { holds_game(entry) };
    let found = search(folder, MAX_LEVELS_DOWN, is_found);
    let mut paths =
        found.iter().filter_map(InstallFile::path).map(canonical).collect::<Result<Vec<_>, _>>()?;
    paths.sort();
    paths.dedup();
    match (paths.len(), game_around(&whole)) {
        (1, _) => Ok(paths.remove(0)),
        (0, Some(game)) => Ok(game),
        (0, None) => Err(no_game_in(folder, "folder")),
        _ => Err(several(folder, &found, "games; choose one of them")),
    }
}

/// The root folder of the game that a path means.
pub(super) fn game_root(path: &Path) -> Result<InstallFile, Error> {
    let located = locate(path)?;
    // Messages keep the user's own spelling of the path where that names the game itself.
    let is_same = canonical(path).is_ok_and(|whole| whole == located);
    let found = InstallFile::on_disk(if is_same { path } else { &located });
    if found.is_folder() {
        return Ok(found);
    }
    game_inside(&found.open_container()?.ok_or_else(|| not_a_game(&found))?)
}

/// The one game in a zip or an image: at its root, in a folder, or in an image within the zip.
fn game_inside(root: &InstallFile) -> Result<InstallFile, Error> {
    let has_system =
        |folder: &InstallFile| folder.entries().is_ok_and(|entries| system_of(&entries).is_some());
    if system_of(&root.entries()?).is_some() {
        return Ok(root.clone());
    }
    let mut found = search(root, MAX_LEVELS_INSIDE, is_game);
    let mut failure = None;
    if found.is_empty() {
        let is_image =
            |file: &InstallFile| !file.is_folder() && IMAGE_EXTENSIONS.contains(&file.extension().as_str());
        for image in search(root, MAX_LEVELS_INSIDE, is_image) {
            match image.open_container().and_then(|disc| disc.as_ref().map(game_inside).transpose()) {
                Ok(game) => found.extend(game),
                Err(error) => _ = failure.get_or_insert(error),
            }
        }
    }
    // An incomplete game is opened too, so that the user is told what it lacks.
    if found.is_empty() && failure.is_none() {
        found = search(root, MAX_LEVELS_INSIDE, has_system);
    }
    match found.len() {
        0 => Err(failure.unwrap_or_else(|| no_game_in(&unwrapped(root), "zip or disc"))),
        1 => Ok(found.remove(0)),
        _ => Err(several(root, &found, "games; unpack or mount it, and choose one of them")),
    }
}

fn is_whole_game_inside(root: &InstallFile) -> bool {
    game_inside(root).is_ok_and(|game| is_game(&game))
}

/// The game in one of whose folders a canonical path lies.
pub(super) fn game_around(path: &Path) -> Option<PathBuf> {
    let mut folders = path.ancestors().skip(1).take(MAX_LEVELS_UP);
    folders.find(|folder| is_game(&InstallFile::on_disk(folder))).map(Path::to_owned)
}

pub(super) fn system_of(entries: &Entries) -> Option<&InstallFile> {
    entries.iter().find(|(name, entry)| name == "system" && entry.is_folder()).map(|(_, system)| system)
}

/// Whether a folder is a game's. A `System` folder is not enough, since mods have one, and so do Windows and macOS.
fn is_game(folder: &InstallFile) -> bool {
    let files = || system_of(&folder.entries().ok()?)?.entries().ok();
    folder.is_folder()
        && files().is_some_and(|files| files.iter().any(|(name, _)| name == "core.u" || name == "engine.u"))
}

/// Searches below a folder, level by level, and returns what is wanted of the first level that has any.
fn search(root: &InstallFile, levels: usize, is_wanted: impl Fn(&InstallFile) -> bool) -> Vec<InstallFile> {
    let (mut level, mut visits_left) = (vec![root.clone()], MAX_VISITS);
    for _ in 0..levels {
        let entries = level.iter().flat_map(|folder| folder.entries().unwrap_or_default());
        // Hidden folders hold such things as the wastebasket.
        let visible = entries.filter(|(name, _)| !name.starts_with('.')).map(|(_, entry)| entry);
        let may_hold_more = |entry: &InstallFile| {
            IMAGE_EXTENSIONS.contains(&entry.extension().as_str())
                || entry.extension() == "zip"
                || entry.is_folder()
        };
        let next: Vec<_> = visible.filter(may_hold_more).take(visits_left).collect();
        visits_left -= next.len();
        let (wanted, rest): (Vec<_>, Vec<_>) = next.into_iter().partition(&is_wanted);
        if !wanted.is_empty() {
            return wanted;
        }
        level = rest.into_iter().filter(InstallFile::is_folder).collect();
    }
    Vec::new()
}

/// The folder within any wrapper folders that hold nothing else.
fn unwrapped(root: &InstallFile) -> InstallFile {
    let only_folder = |folder: &InstallFile| match &folder.entries().ok()?[..] {
        [(_, inner)] if inner.is_folder() => Some(inner.clone()),
        _ => None,
    };
    let folders = std::iter::successors(Some(root.clone()), only_folder);
    folders.take(MAX_LEVELS_INSIDE).last().unwrap_or_else(|| root.clone())
}

/// The root folder of a mod, which may be a zip, and may lie in wrapper folders.
pub(super) fn mod_root(path: &Path) -> Result<InstallFile, Error> {
    canonical(path)?;
    let mut root = InstallFile::on_disk(path);
    if !root.is_folder() {
        let other = || "a mod is a folder or a zip; put this file in a folder, and choose that".to_owned();
        let failure = || Error::file(path.display(), advice::on_file(&root).unwrap_or_else(other));
        root = root.open_container()?.ok_or_else(failure)?;
    }
    let is_mod = |folder: &InstallFile| {
        folder.entries().unwrap_or_default().iter().any(|(name, entry)| match entry.is_folder() {
            true => GAME_FOLDERS.contains(&name.as_str()),
            false => {
                matches!(name.rsplit(['.', '_']).next(), Some("u" | "unr" | "utx" | "uax" | "umx" | "int"))
            }
        })
    };
    let has_sources = |folder: &InstallFile| {
        let entries = folder.entries().unwrap_or_default();
        has_classes(folder)
            || entries.iter().any(|(name, inner)| !name.starts_with('.') && has_classes(inner))
    };
    if is_mod(&root) || has_sources(&root) {
        return Ok(root);
    }
    let is_wanted = |entry: &InstallFile| entry.is_folder() && (is_mod(entry) || has_sources(entry));
    let mut found = search(&root, MAX_LEVELS_DOWN, is_wanted);
    // A download may have the sources in a folder beside the mod that was built from them.
    if found.iter().any(is_mod) {
        found.retain(is_mod);
    }
    if found.is_empty() && !has_pictures_or_settings(&root) {
        found =
            search(&root, MAX_LEVELS_INSIDE, |entry| entry.is_folder() && has_pictures_or_settings(entry));
        // Many folders of pictures are more likely someone's album than a choice of mods.
        found.truncate(usize::from(found.len() == 1));
    }
    match found.len() {
        0 => Ok(root),
        1 => Ok(found.remove(0)),
        _ => Err(several(&root, &found, "mods; choose one of those folders, after unpacking a zip")),
    }
}

/// Such files make a mod too. But they often lie beside a mod's folder as well, so they count last.
fn has_pictures_or_settings(folder: &InstallFile) -> bool {
    folder
        .entries()
        .unwrap_or_default()
        .iter()
        .any(|(_, file)| ["png", "ini"].contains(&file.extension().as_str()))
}

fn not_a_game(file: &InstallFile) -> Error {
    let other =
        "it is no zip, disc image or file of a game; choose the folder that holds System, Maps and Textures";
    Error::file(&file.label, advice::on_file(file).unwrap_or_else(|| other.to_owned()))
}

fn no_game_in(folder: &InstallFile, kind: &str) -> Error {
    let contents = advice::on_contents(&folder.entries().unwrap_or_default());
    Error::file(&folder.label, format!("not a game's {kind} (it has no System folder); {contents}"))
}

fn several(root: &InstallFile, found: &[InstallFile], what: &str) -> Error {
    let inner = |entry: &InstallFile| {
        entry
            .label
            .strip_prefix(&root.label)
            .unwrap_or(&entry.label)
            .trim_start_matches(['/', '\\'])
            .to_owned()
    };
    Error::file(&root.label, format!("it holds several {what}: {}", advice::list(found.iter().map(inner))))
}
