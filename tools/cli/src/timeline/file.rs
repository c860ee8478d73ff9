//! A moment's file, and that of the map which it shares with others.
//!
//! A moment is a line with the format's version, a line of JSON, its snapshot's own part in zlib, and a CRC-32 of all
//! that. A map's part is in zlib too, and is named after its length and its CRC-32.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use wandwork_engine::Snapshot;
use wandwork_package::{Addition, Install, write_file};

use super::{Entry, Head};
use crate::files::read_file;

const TITLE: &str = "Wandwork moment ";
const VERSION: u32 = 1;
pub(super) const MAPS: &str = "maps";
/// Of either part, unpacked.
const LARGEST_PART: u64 = 1 << 30;

fn packed(start: Vec<u8>, bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(start, Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn unpacked(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut whole = Vec::new();
    ZlibDecoder::new(bytes).take(LARGEST_PART).read_to_end(&mut whole)?;
    Ok(whole)
}

pub(super) fn encode(head: &Head, own_part: &Addition) -> Result<Vec<u8>> {
    let mut file =
        packed(format!("{TITLE}{VERSION}\n{}\n", serde_json::to_string(head)?).into_bytes(), &own_part.0)?;
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Ok(file)
}

/// The head's text, and the packed part.
fn split(file: &[u8]) -> Result<(&[u8], &[u8])> {
    let mut parts = file.splitn(3, |&byte| byte == b'\n');
    let version =
        parts.next().and_then(|line| str::from_utf8(line).ok()?.strip_prefix(TITLE)?.parse::<u32>().ok());
    match (version, parts.next(), parts.next()) {
        (Some(later @ 2..), ..) if is_whole(file) => {
            bail!("it is of version {later}, and this program reads {VERSION}")
        }
        (Some(VERSION), Some(head), Some(rest)) => Ok((head, rest)),
        _ => bail!("it is damaged: it does not start as a moment does"),
    }
}

fn is_whole(file: &[u8]) -> bool {
    file.split_last_chunk().is_some_and(|(rest, sum)| crc32fast::hash(rest) == u32::from_le_bytes(*sum))
}

fn decode(file: &[u8]) -> Result<(Head, &[u8])> {
    let (head, rest) = split(file)?;
    ensure!(is_whole(file), "it is damaged: its checksum is wrong");
    Ok((serde_json::from_slice(head)?, rest))
}

pub(super) fn examine(number: u64, file: PathBuf) -> Entry {
    let (head, damage) = match wandwork_package::read_file(&file) {
        Err(error) => (None, Some(error.to_string())),
        Ok(bytes) => match decode(&bytes) {
            Ok((head, _)) => (Some(head), None),
            Err(error) => {
                let head = split(&bytes).ok().and_then(|(head, _)| serde_json::from_slice(head).ok());
                (head, Some(format!("{}: {error:#}", file.display())))
            }
        },
    };
    Entry { number, file, head, damage }
}

fn name_of_map_part(map: &str, part: &[u8]) -> String {
    let plain: String = map.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    format!("{}-{}-{:08x}.zlib", plain.to_ascii_lowercase(), part.len(), crc32fast::hash(part))
}

fn read_map_part(path: &Path, map: &str) -> Result<Vec<u8>> {
    let part = unpacked(&wandwork_package::read_file(path)?).ok();
    let is_named =
        |part: &Vec<u8>| path.file_name().is_some_and(|name| name == &*name_of_map_part(map, part));
    part.filter(is_named).with_context(|| format!("{}: it is damaged", path.display()))
}

/// The game's own map will not do, since a later release or a patch may change it. Returns the file's name.
pub(super) fn store_map_part(folder: &Path, map: &str, part: &[u8]) -> Result<String> {
    let name = name_of_map_part(map, part);
    let path = folder.join(MAPS).join(&name);
    if read_map_part(&path, map).is_err() {
        write_file(&path, &packed(Vec::new(), part)?)?;
    }
    Ok(name)
}

/// The snapshot in a moment's file or in a plain one, and a note if the moment was played with mods that are absent.
pub(crate) fn read_snapshot(path: &Path, install: &Install) -> Result<(Vec<u8>, Option<String>)> {
    let (file, name) = (read_file(path)?, path.display());
    if !file.starts_with(TITLE.as_bytes()) {
        return Ok((file, None));
    }
    let (head, own_part) = decode(&file).with_context(|| name.to_string())?;
    let own_part = Addition(unpacked(own_part).with_context(|| name.to_string())?);
    // A moment that has been copied away from its timeline still opens while the game's map is unchanged.
    let installed = || {
        let part = install.package(&head.map).ok().map(|map| map.bare_base(map.size()));
        part.filter(|part| name_of_map_part(&head.map, part) == head.map_part)
    };
    let stored = path.with_file_name(MAPS).join(Path::new(&head.map_part).file_name().unwrap_or_default());
    let map_part = installed().map_or_else(|| read_map_part(&stored, &head.map), Ok);
    let map_part = map_part.with_context(|| format!("{name}: its map cannot be had"))?;
    let absent = head.absent_mods(install);
    let note = (!absent.is_empty())
        .then(|| format!("{name} was played with the mod {}, which is off", absent.join(", ")));
    Ok((Snapshot::join(&map_part, &own_part), note))
}
