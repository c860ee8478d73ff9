//! The listing of an install's files.

use std::collections::BTreeMap;

use super::file::InstallFile;
use crate::Error;

/// Files by their lower-case path from the root, with forward slashes: `folder/file`, or
/// `folder/number/file`.
pub(super) type Listing = BTreeMap<String, InstallFile>;

/// Lists the files in a folder's subfolders, and in their numbered language folders.
pub(super) fn list(root: &InstallFile) -> Result<Listing, Error> {
    /// The limits that end the walk of a damaged disc, whose folders may all contain each other.
    const MAX_FILES: usize = 200_000;
    const MAX_FOLDERS: usize = 2000;
    let (mut files, mut seen, mut listed) = (Listing::new(), 0, 0);
    let mut folders = root.entries()?;
    folders.retain(|(_, folder)| folder.is_folder());
    folders.reverse();
    while let Some((path, folder)) = folders.pop() {
        // A folder that cannot be listed, such as a disc's `lost+found`, holds nothing of the game.
        let entries =
            folder.entries().or_else(|error| if path == "system" { Err(error) } else { Ok(Vec::new()) })?;
        seen += entries.len();
        listed += 1;
        if seen > MAX_FILES || listed > MAX_FOLDERS {
            let cause = format!("it has over {MAX_FILES} files or {MAX_FOLDERS} folders, which no game has");
            return Err(Error::file(&root.label, cause));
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
    // A zip whose files cannot be unpacked is refused as a whole, and not file by file.
    files.values().try_for_each(InstallFile::check_packing)?;
    Ok(files)
}

pub(super) fn normalize(path: &str) -> String {
    path.replace('\\', "/").to_lowercase()
}

pub(super) fn of_memory(files: impl IntoIterator<Item = (impl Into<String>, Vec<u8>)>) -> Listing {
    let sources = files.into_iter().map(|(path, bytes)| {
        let label: String = path.into();
        (normalize(&label), InstallFile::in_memory(label, bytes))
    });
    sources.collect()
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
