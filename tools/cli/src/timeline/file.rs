//! The file of a moment, and the file of the map's part that several moments share.
//!
//! A moment's file is a line with the format's version, a line of JSON, the snapshot's own part in zlib, and a CRC-32
//! of all that. A map's part is in zlib too, and its file is named after its length and its CRC-32.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use wandwork_engine::Snapshot;
use wandwork_package::{Addition, Install, write_file};

use super::{Entry, MomentHeader};
use crate::files::read_file;

const MAGIC: &str = "Wandwork moment ";
const VERSION: u32 = 1;
pub(super) const MAPS: &str = "maps";
/// The limit on the unpacked size of either part, in bytes.
const MAX_PART_BYTES: u64 = 1 << 30;

/// Appends `bytes` to `start`, compressed.
fn compress(start: Vec<u8>, bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(start, Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn decompress(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut whole = Vec::new();
    ZlibDecoder::new(bytes).take(MAX_PART_BYTES).read_to_end(&mut whole)?;
    Ok(whole)
}

pub(super) fn encode(header: &MomentHeader, own_part: &Addition) -> Result<Vec<u8>> {
    let mut file = compress(
        format!("{MAGIC}{VERSION}\n{}\n", serde_json::to_string(header)?).into_bytes(),
        &own_part.0,
    )?;
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Ok(file)
}

/// Splits a moment's file into the header's JSON and the rest, without checking the checksum.
fn split(file: &[u8]) -> Result<(&[u8], &[u8])> {
    let mut parts = file.splitn(3, |&byte| byte == b'\n');
    let version =
        parts.next().and_then(|line| str::from_utf8(line).ok()?.strip_prefix(MAGIC)?.parse::<u32>().ok());
    match (version, parts.next(), parts.next()) {
        (Some(later @ 2..), ..) if has_valid_checksum(file) => {
            bail!("it is of version {later}, and this program reads {VERSION}")
        }
        (Some(VERSION), Some(header), Some(rest)) => Ok((header, rest)),
        _ => bail!("it is damaged: it does not start as a moment does"),
    }
}

fn has_valid_checksum(file: &[u8]) -> bool {
    file.split_last_chunk().is_some_and(|(rest, sum)| crc32fast::hash(rest) == u32::from_le_bytes(*sum))
}

fn decode(file: &[u8]) -> Result<(MomentHeader, &[u8])> {
    let (header, rest) = split(file)?;
    ensure!(has_valid_checksum(file), "it is damaged: its checksum is wrong");
    Ok((serde_json::from_slice(header)?, rest))
}

/// Reads and checks a moment's file. A damaged file keeps its header if that can still be parsed.
pub(super) fn examine(number: u64, file: PathBuf) -> Entry {
    let (header, damage) = match wandwork_package::read_file(&file) {
        Err(error) => (None, Some(error.to_string())),
        Ok(bytes) => match decode(&bytes) {
            Ok((header, _)) => (Some(header), None),
            Err(error) => {
                let header = split(&bytes).ok().and_then(|(header, _)| serde_json::from_slice(header).ok());
                (header, Some(format!("{}: {error:#}", file.display())))
            }
        },
    };
    Entry { number, file, header, damage }
}

fn name_of_map_part(map: &str, part: &[u8]) -> String {
    let plain: String = map.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    format!("{}-{}-{:08x}.zlib", plain.to_ascii_lowercase(), part.len(), crc32fast::hash(part))
}

fn read_map_part(path: &Path, map: &str) -> Result<Vec<u8>> {
    let part = decompress(&wandwork_package::read_file(path)?).ok();
    let is_named =
        |part: &Vec<u8>| path.file_name().is_some_and(|name| name == &*name_of_map_part(map, part));
    part.filter(is_named).with_context(|| format!("{}: it is damaged", path.display()))
}

/// Stores a map's part in the timeline unless it is there already, and returns its file's name. The game's own copy of
/// the map will not do, since a later release or a patch may change it.
pub(super) fn store_map_part(folder: &Path, map: &str, part: &[u8]) -> Result<String> {
    let name = name_of_map_part(map, part);
    let path = folder.join(MAPS).join(&name);
    if read_map_part(&path, map).is_err() {
        write_file(&path, &compress(Vec::new(), part)?)?;
    }
    Ok(name)
}

/// Reads the snapshot from a moment's file or from a plain snapshot file. Also returns a note if the moment was played
/// with mods that are absent.
pub(crate) fn read_snapshot(path: &Path, install: &Install) -> Result<(Vec<u8>, Option<String>)> {
    let file = read_file(path)?;
    let name = path.display();
    if !file.starts_with(MAGIC.as_bytes()) {
        return Ok((file, None));
    }
    let (header, own_part) = decode(&file).with_context(|| name.to_string())?;
    let own_part = Addition(decompress(own_part).with_context(|| name.to_string())?);
    // A moment that has been copied away from its timeline still opens while the game's map is unchanged.
    let installed = || {
        let part = install.package(&header.map).ok().map(|map| map.bare_base(map.size()));
        part.filter(|part| name_of_map_part(&header.map, part) == header.map_part)
    };
    let stored = path.with_file_name(MAPS).join(Path::new(&header.map_part).file_name().unwrap_or_default());
    let map_part = installed().map_or_else(|| read_map_part(&stored, &header.map), Ok);
    let map_part = map_part.with_context(|| format!("{name}: its map cannot be had"))?;
    let absent = header.absent_mods(install);
    let note = (!absent.is_empty())
        .then(|| format!("{name} was played with the mod {}, which is off", absent.join(", ")));
    Ok((Snapshot::join(&map_part, &own_part), note))
}
