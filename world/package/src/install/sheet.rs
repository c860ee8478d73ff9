//! Finds the disc image that a cue sheet, or a CloneCD or Alcohol descriptor, goes with.

use std::path::{Path, PathBuf};

use super::file::InstallFile;
use crate::{Error, decode_text};

pub(super) const SHEET_EXTENSIONS: [&str; 4] = ["cue", "ccd", "sub", "mds"];
pub(super) const IMAGE_EXTENSIONS: [&str; 4] = ["bin", "img", "mdf", "iso"];
const MAX_CUE_BYTES: u64 = 1 << 20;

/// The image of a sheet. That is the file that a cue sheet names, in any letter case. People rename images without
/// editing their sheets, so failing that it is the image with the sheet's own name, or the only one beside the only
/// sheet.
pub(super) fn image_of(path: &Path) -> Result<PathBuf, Error> {
    let (sheet, folder) = (InstallFile::on_disk(path), path.parent().unwrap_or(path));
    let is_cue = sheet.extension() == "cue" && path.metadata().is_ok_and(|file| file.len() <= MAX_CUE_BYTES);
    let named = if is_cue { data_file(&decode_text(&sheet.read()?)) } else { None };
    let named = named.map(|name| name.replace('\\', "/"));
    if let Some(exact) = named.as_ref().map(|name| folder.join(name)).filter(|exact| exact.is_file()) {
        return Ok(exact);
    }
    // The sheet may give the path that the image had on the computer that made it.
    let named = named.as_deref().and_then(|name| name.rsplit('/').next());
    let mut files = InstallFile::on_disk(folder).entries()?;
    files.retain(|(_, file)| !file.is_folder());
    let called = |wanted: &str| files.iter().find(|(name, _)| *name == wanted.to_lowercase());
    let usual = match sheet.extension().as_str() {
        "cue" => "bin",
        "mds" => "mdf",
        _ => "img",
    };
    let stem = sheet.stem();
    let namesake = || {
        let names = [usual].into_iter().chain(IMAGE_EXTENSIONS).map(|end| format!("{stem}.{end}"));
        names.chain([stem.clone()]).find_map(|name| called(&name))
    };
    let only = |end: &str| {
        let mut found = files.iter().filter(|(_, file)| file.extension() == end);
        found.next().filter(|_| found.next().is_none())
    };
    let found =
        named.and_then(called).or_else(namesake).or_else(|| only(&sheet.extension()).and(only(usual)));
    if let Some(image) = found.and_then(|(_, image)| image.path()) {
        return Ok(image.to_owned());
    }
    let wanted = named.map_or_else(|| format!("{stem}.{usual}"), str::to_owned);
    let step = match called(&format!("{wanted}.ecm")) {
        Some((_, packed)) => format!("unpack {} with unecm", packed.name()),
        None => "put that in the same folder, or choose it where it is".to_owned(),
    };
    Err(Error::file(
        path.display(),
        format!("it only describes a disc, whose image {wanted} is absent; {step}"),
    ))
}

/// The name of the file that holds a cue sheet's first data track.
fn data_file(text: &str) -> Option<String> {
    let mut file = None;
    for line in text.split(['\r', '\n']) {
        let Some((word, rest)) = line.trim().split_once(char::is_whitespace) else { continue };
        if word.eq_ignore_ascii_case("FILE") {
            file = Some(file_name(rest.trim()));
        } else if word.eq_ignore_ascii_case("TRACK") && !rest.to_uppercase().contains("AUDIO") {
            break;
        }
    }
    file.filter(|name| !name.is_empty()).map(str::to_owned)
}

/// Takes the name from `"A name" TYPE`. The quotes or the type may be absent.
fn file_name(text: &str) -> &str {
    const QUOTES: [char; 4] = ['"', '\'', '“', '”'];
    let is_type = |word: &str| word.chars().all(|letter| letter.is_ascii_alphanumeric());
    let name = text.rsplit_once(char::is_whitespace).filter(|(_, last)| is_type(last));
    name.map_or(text, |(name, _)| name).trim().trim_matches(QUOTES)
}
