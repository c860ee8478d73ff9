//! Which folder holds a game's saves, moments and settings. It goes by what the game is, and not by where it lies.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wandwork_package::{read_file, write_file};
use wandwork_platform::Home;

use crate::game;
use crate::game_profile::GameProfile;
use crate::overwriting::holds;

const RECORD: &str = "game.json";
const VERSION: u32 = 1;

/// How a game that has no profile is known again: by its place if its files have changed, and by those if it has moved.
#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    place: String,
    fingerprint: String,
}

pub(crate) struct UserFolder {
    pub path: PathBuf,
    record: Option<Record>,
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Of its packages' names and its first map, without any mod.
fn fingerprint(game: &Path) -> Result<String> {
    let install = game::open(game)?;
    let first_map =
        install.defaults().get("URL", "LocalMap").and_then(|url| url.trim().split(['.', '?']).next());
    let checksum = |name: &str| install.package(name).map_or(0, |package| package.checksum());
    let checksums = ["Core", "Engine", first_map.unwrap_or_default()].map(checksum);
    Ok(digest(format!("{} {checksums:?}", install.package_names().join(" ").to_lowercase()).as_bytes()))
}

impl UserFolder {
    /// It need not exist yet.
    pub(crate) fn find(home: &Home, game: &Path, profile: &GameProfile) -> Result<Self> {
        let games = home.join("games");
        if let Some(name) = &profile.folder {
            return Ok(Self { path: games.join(name), record: None });
        }
        let whole = game.canonicalize().unwrap_or_else(|_| game.to_owned());
        let is_system = whole.file_name().is_some_and(|name| name.eq_ignore_ascii_case("system"));
        let root = whole.parent().filter(|_| is_system).unwrap_or(&whole);
        let stem = format!("{}-", root.file_stem().unwrap_or_default().display());
        let own = games.join(format!("{stem}{}", &digest(root.as_os_str().as_encoded_bytes())[..8]));
        let record =
            Record { version: VERSION, place: root.display().to_string(), fingerprint: fingerprint(game)? };

        let mut folders: Vec<PathBuf> =
            games.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        folders.sort();
        let read =
            |folder: &PathBuf| serde_json::from_slice::<Record>(&read_file(&folder.join(RECORD)).ok()?).ok();
        let known: Vec<(Option<Record>, &PathBuf)> =
            folders.iter().map(|folder| (read(folder), folder)).collect();
        let recorded = |fits: &dyn Fn(&Record) -> bool| {
            known.iter().find(|(found, _)| found.as_ref().is_some_and(fits)).map(|(_, folder)| *folder)
        };
        // The first release kept no record, so a game that has moved since is known only by its folder's name.
        let unrecorded = || {
            let is_namesake = |folder: &PathBuf| {
                let name = folder.file_name().unwrap_or_default().to_string_lossy();
                name.strip_prefix(&stem).is_some_and(|rest| rest.len() == 8)
            };
            let mut namesakes = known.iter().filter(|(found, folder)| found.is_none() && is_namesake(folder));
            namesakes.next().filter(|_| namesakes.next().is_none()).map(|(_, folder)| *folder)
        };
        let found = recorded(&|found| found.place == record.place)
            .or(Some(&own).filter(|own| own.is_dir()))
            .or_else(|| recorded(&|found| found.fingerprint == record.fingerprint))
            .or_else(unrecorded);
        Ok(Self { path: found.unwrap_or(&own).clone(), record: Some(record) })
    }

    /// Notes where the game lies now and what it holds, as it is played.
    pub(crate) fn remember(&self) -> Result<()> {
        let Some(record) = &self.record else { return Ok(()) };
        let (path, bytes) = (self.path.join(RECORD), serde_json::to_vec_pretty(record)?);
        if !holds(&path, &bytes) {
            write_file(&path, &bytes)?;
        }
        Ok(())
    }
}
