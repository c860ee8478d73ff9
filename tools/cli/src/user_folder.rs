//! Finds the folder that holds a game's saves, moments and settings, even after the game has been moved or patched.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wandwork_package::{Install, read_file, write_file};
use wandwork_platform::Home;

use crate::game;
use crate::game_profile::GameProfile;
use crate::overwriting::has_contents;

const RECORD_FILE: &str = "game.json";
const VERSION: u32 = 1;

/// The contents of `game.json`, which identify a game that has no profile: by its path if its files have changed, and
/// by its fingerprint if it has moved. The names of the fields are stored.
#[derive(Serialize, Deserialize)]
struct GameRecord {
    version: u32,
    place: String,
    fingerprint: String,
}

pub(crate) struct UserFolder {
    pub path: PathBuf,
    record: Option<GameRecord>,
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// A hash of the game's package names and of the checksums of `Core`, `Engine` and its first map. Mods are left out.
fn fingerprint(game: &Path) -> Result<String> {
    let install = game::open(game)?;
    let first_map =
        install.defaults().get("URL", "LocalMap").and_then(|url| url.trim().split(['.', '?']).next());
    let checksum = |name: &str| install.package(name).map_or(0, |package| package.checksum());
    let checksums = ["Core", "Engine", first_map.unwrap_or_default()].map(checksum);
    Ok(digest(format!("{} {checksums:?}", install.package_names().join(" ").to_lowercase()).as_bytes()))
}

impl UserFolder {
    /// Finds the game's folder, which need not exist yet. A profile names the folder. For a game without one, it is the
    /// first of these: the folder that records the game's path, the folder named after that path, the folder that
    /// records its fingerprint, and a folder of the first release with its name.
    pub(crate) fn find(home: &Home, game: &Path, profile: &GameProfile) -> Result<Self> {
        let games = home.join("games");
        if let Some(name) = &profile.folder {
            return Ok(Self { path: games.join(name), record: None });
        }
        let root = Install::locate(game).unwrap_or_else(|_| game.to_owned());
        let stem = format!("{}-", root.file_stem().unwrap_or_default().display());
        let by_path = games.join(format!("{stem}{}", &digest(root.as_os_str().as_encoded_bytes())[..8]));
        let record = GameRecord {
            version: VERSION,
            place: root.display().to_string(),
            fingerprint: fingerprint(game)?,
        };

        let mut folders: Vec<PathBuf> =
            games.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        folders.sort();
        let read = |folder: &PathBuf| {
            serde_json::from_slice::<GameRecord>(&read_file(&folder.join(RECORD_FILE)).ok()?).ok()
        };
        let known: Vec<(Option<GameRecord>, &PathBuf)> =
            folders.iter().map(|folder| (read(folder), folder)).collect();
        let recorded = |fits: &dyn Fn(&GameRecord) -> bool| {
            known.iter().find(|(found, _)| found.as_ref().is_some_and(fits)).map(|(_, folder)| *folder)
        };
        // The first release kept no record, so a game that has moved since is known only by its folder's name. That is
        // trusted only if just one folder has the name.
        let unrecorded = || {
            let is_namesake = |folder: &PathBuf| {
                let name = folder.file_name().unwrap_or_default().to_string_lossy();
                name.strip_prefix(&stem).is_some_and(|rest| rest.len() == 8)
            };
            let mut namesakes = known.iter().filter(|(found, folder)| found.is_none() && is_namesake(folder));
            let (_, folder) = namesakes.next()?;
            namesakes.next().is_none().then_some(*folder)
        };
        let found = recorded(&|found| found.place == record.place)
            .or(Some(&by_path).filter(|by_path| by_path.is_dir()))
            .or_else(|| recorded(&|found| found.fingerprint == record.fingerprint))
            .or_else(unrecorded);
        Ok(Self { path: found.unwrap_or(&by_path).clone(), record: Some(record) })
    }

    /// Records the game's present path and fingerprint in `game.json`. This is called each time that the game is
    /// played.
    pub(crate) fn remember(&self) -> Result<()> {
        let Some(record) = &self.record else { return Ok(()) };
        let path = self.path.join(RECORD_FILE);
        let bytes = serde_json::to_vec_pretty(record)?;
        if !has_contents(&path, &bytes) {
            write_file(&path, &bytes)?;
        }
        Ok(())
    }
}

#[test]
fn every_spelling_of_a_copy_has_the_same_folder() {
    use std::io::Write;

    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name);
    let core = wandwork_package::PackageWriter::new().finish();
    write_file(&path("Games/One/System/Core.u"), &core).unwrap();
    write_file(&path("Games/One/Help/Read me.txt"), b"").unwrap();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(path("Download.zip")).unwrap());
    zip.start_file("One/System/Core.u", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&core).unwrap();
    zip.finish().unwrap();

    let home = Home::at(&path("home"));
    let find = |name: &str| UserFolder::find(&home, &path(name), &GameProfile::default()).unwrap();
    let first = find("Games/One");
    for name in ["Games", "Games/One/System/Core.u", "Games/One/Help", "Games/One/Help/../System"] {
        assert_eq!(find(name).path, first.path, "{name}");
    }
    first.remember().unwrap();
    assert_eq!(find("Download.zip").path, first.path);
}
