//! Bug reports: one zip file from which a moment, or a crash, can be had again. `docs/playing.md` lists its files.

use std::io::{Cursor, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use wandwork_package::{Install, write_file};
use wandwork_platform::Home;

use crate::doctor;
use crate::files::{read_file, starts_with};
use crate::game_profile::GameProfile;
use crate::output::Progress;

const VERSION: u64 = 1;
const ABOUT: &str = "report.json";
const SNAPSHOT: &str = "moment.snapshot";
const REPLAY: &str = "since.replay";
const SAVES: &str = "Save/";
/// Of all that is unpacked from one.
const LARGEST: u64 = 1 << 30;

/// The part of a report from which its moment is had again.
pub(crate) struct BugReport {
    pub snapshot: Vec<u8>,
    /// Empty if the snapshot is of the moment itself.
    pub replay: String,
    pub language: String,
    pub mods: Vec<PathBuf>,
    /// Where its saved games have been unpacked, for whoever takes over.
    pub saves: Option<TempDir>,
}

impl BugReport {
    pub(crate) fn is_one(file: &Path) -> bool {
        starts_with(file, b"PK")
    }

    /// Of two saves with one name, that of the earlier folder is taken.
    pub(crate) fn write(
        self,
        home: &Home,
        mut about: Value,
        log: &str,
        install: &Arc<Install>,
        profile: &GameProfile,
        save_folders: &[PathBuf],
    ) -> Result<PathBuf> {
        (about["version"], about["language"]) = (json!(VERSION), json!(self.language));
        about["mods"] = self.mods.iter().map(|folder| folder.display().to_string()).collect();
        // What crashed the game may crash this too.
        let findings =
            catch_unwind(AssertUnwindSafe(|| doctor::report(install, profile, &Progress::unseen())));
        let findings =
            findings.unwrap_or(Ok(json!("it crashed"))).unwrap_or_else(|error| json!(format!("{error:#}")));
        let mut files = vec![
            (ABOUT.to_owned(), format!("{about:#}\n").into_bytes()),
            ("wandwork.log".to_owned(), log.into()),
            ("doctor.json".to_owned(), format!("{findings:#}\n").into_bytes()),
            (SNAPSHOT.to_owned(), self.snapshot),
            (REPLAY.to_owned(), self.replay.into_bytes()),
        ];
        files.extend(
            read_file(&home.join("settings.toml")).ok().map(|bytes| ("settings.toml".to_owned(), bytes)),
        );
        for entry in save_folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten() {
            let name = format!("{SAVES}{}", entry.file_name().display());
            if is_save(&name)
                && entry.path().is_file()
                && !files.iter().any(|(other, _)| other.eq_ignore_ascii_case(&name))
            {
                files.extend(read_file(&entry.path()).ok().map(|bytes| (name, bytes)));
            }
        }

        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            zip.start_file(name, zip::write::SimpleFileOptions::default())?;
            zip.write_all(&bytes)?;
        }
        let (bytes, path) = (zip.finish()?.into_inner(), home.new_file("reports", "report", "zip")?);
        write_file(&path, &bytes).inspect_err(|_| _ = std::fs::remove_file(&path))?;
        Ok(path)
    }

    pub(crate) fn read(file: &Path) -> Result<Self> {
        Self::unpack(file).with_context(|| format!("{}: not a whole bug report", file.display()))
    }

    fn unpack(file: &Path) -> Result<Self> {
        let (mut zip, mut room) = (zip::ZipArchive::new(std::fs::File::open(file)?)?, LARGEST);
        let saved: Vec<String> = zip.file_names().filter(|name| is_save(name)).map(str::to_owned).collect();
        let mut take = |name: &str| -> Result<Vec<u8>> {
            let mut bytes = Vec::new();
            zip.by_name(name).with_context(|| name.to_owned())?.take(room).read_to_end(&mut bytes)?;
            room -= bytes.len() as u64;
            ensure!(room > 0, "it unpacks to more than 1 GiB");
            Ok(bytes)
        };
        let about: Value = serde_json::from_slice(&take(ABOUT)?).context(ABOUT)?;
        ensure!(
            about["version"] == VERSION,
            "it is of version {}, and this program reads {VERSION}",
            about["version"]
        );
        let saves = tempfile::tempdir()?;
        saved.iter().try_for_each(|name| {
            anyhow::Ok(std::fs::write(saves.path().join(&name[SAVES.len()..]), take(name)?)?)
        })?;
        Ok(Self {
            snapshot: take(SNAPSHOT)?,
            replay: String::from_utf8(take(REPLAY)?).context(REPLAY)?,
            language: about["language"].as_str().context("it names no language")?.to_owned(),
            mods: about["mods"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .map(PathBuf::from)
                .collect(),
            saves: Some(saves),
        })
    }
}

/// A slot's save or its description, and so no path that could lead elsewhere.
fn is_save(name: &str) -> bool {
    let name = name.strip_prefix(SAVES).unwrap_or_default().to_ascii_lowercase();
    let slot = name.strip_prefix("gamesaveinfo").or_else(|| name.strip_prefix("save")?.strip_suffix(".usa"));
    slot.is_some_and(|slot| slot.parse::<u16>().is_ok())
}
