//! Bug reports: one zip file from which a moment, or a crash, can be reproduced. `docs/playing.md` lists its files.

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
const PICTURE: &str = "picture.png";
const NOTE: &str = "note.txt";
const SAVES: &str = "Save/";
/// The limit on all that is unpacked from one report, in bytes.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;

/// The parts of a report that reproduce its moment.
pub(crate) struct BugReport {
    pub snapshot: Vec<u8>,
    /// The input since the snapshot. This is empty if the snapshot is of the reported moment itself.
    pub replay: String,
    pub language: String,
    pub mods: Vec<PathBuf>,
    /// The folder that the report's saved games have been unpacked to, so that whoever plays on can load them.
    pub saves: Option<TempDir>,
    /// What the player saw, as a PNG. It is only written.
    pub picture: Option<Vec<u8>>,
}

impl BugReport {
    pub(crate) fn is_report_file(file: &Path) -> bool {
        starts_with(file, b"PK")
    }

    /// Writes the report, and returns its path. If two of `save_folders` hold a save of the same name, the earlier
    /// folder's is taken.
    pub(crate) fn write(
        self,
        home: &Home,
        mut about: Value,
        log: &str,
        install: &Arc<Install>,
        profile: &GameProfile,
        save_folders: &[PathBuf],
    ) -> Result<PathBuf> {
        about["version"] = json!(VERSION);
        about["language"] = json!(self.language);
        about["mods"] = self.mods.iter().map(|folder| folder.display().to_string()).collect();
        // Whatever crashed the game may crash `doctor` too.
        let findings =
            catch_unwind(AssertUnwindSafe(|| doctor::report(install, profile, &Progress::hidden())));
        let findings = match findings {
            Ok(Ok(findings)) => findings,
            Ok(Err(error)) => json!(format!("{error:#}")),
            Err(_) => json!("it crashed"),
        };
        let mut files = vec![
            (ABOUT.to_owned(), format!("{about:#}\n").into_bytes()),
            ("wandwork.log".to_owned(), log.into()),
            ("doctor.json".to_owned(), format!("{findings:#}\n").into_bytes()),
            (SNAPSHOT.to_owned(), self.snapshot),
            (REPLAY.to_owned(), self.replay.into_bytes()),
        ];
        files.extend(self.picture.map(|picture| (PICTURE.to_owned(), picture)));
        if let Ok(bytes) = read_file(&home.join("settings.toml")) {
            files.push(("settings.toml".to_owned(), bytes));
        }
        for entry in save_folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten() {
            let name = format!("{SAVES}{}", entry.file_name().display());
            if is_save(&name)
                && entry.path().is_file()
                && !files.iter().any(|(other, _)| other.eq_ignore_ascii_case(&name))
                && let Ok(bytes) = read_file(&entry.path())
            {
                files.push((name, bytes));
            }
        }

        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            zip.start_file(name, zip::write::SimpleFileOptions::default())?;
            zip.write_all(&bytes)?;
        }
        let bytes = zip.finish()?.into_inner();
        let path = home.new_file("reports", "report", "zip")?;
        write_file(&path, &bytes).inspect_err(|_| _ = std::fs::remove_file(&path))?;
        Ok(path)
    }

    /// Puts the player's note into a report, in place of any earlier one.
    pub(crate) fn write_note(file: &Path, note: &str) -> Result<()> {
        let mut old = zip::ZipArchive::new(Cursor::new(read_file(file)?))?;
        let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..old.len() {
            let entry = old.by_index_raw(index)?;
            if entry.name() != NOTE {
                new.raw_copy_file(entry)?;
            }
        }
        new.start_file(NOTE, zip::write::SimpleFileOptions::default())?;
        writeln!(new, "{note}")?;
        Ok(write_file(file, &new.finish()?.into_inner())?)
    }

    pub(crate) fn read(file: &Path) -> Result<Self> {
        Self::unpack(file).with_context(|| format!("{}: not a whole bug report", file.display()))
    }

    fn unpack(file: &Path) -> Result<Self> {
        let mut zip = zip::ZipArchive::new(std::fs::File::open(file)?)?;
        let mut bytes_left = MAX_UNPACKED_BYTES;
        let saved: Vec<String> = zip.file_names().filter(|name| is_save(name)).map(str::to_owned).collect();
        let mut take = |name: &str| -> Result<Vec<u8>> {
            let mut bytes = Vec::new();
            zip.by_name(name).with_context(|| name.to_owned())?.take(bytes_left).read_to_end(&mut bytes)?;
            bytes_left -= bytes.len() as u64;
            ensure!(bytes_left > 0, "it unpacks to more than 1 GiB");
            Ok(bytes)
        };
        let about: Value = serde_json::from_slice(&take(ABOUT)?).context(ABOUT)?;
        ensure!(
            about["version"] == VERSION,
            "it is of version {}, and this program reads {VERSION}",
            about["version"]
        );
        let saves = tempfile::tempdir()?;
        for name in &saved {
            std::fs::write(saves.path().join(&name[SAVES.len()..]), take(name)?)?;
        }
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
            picture: None,
        })
    }
}

/// Whether a name in the zip is that of a slot's save or description. No other name is unpacked, so none can lead out
/// of the folder.
fn is_save(name: &str) -> bool {
    let name = name.strip_prefix(SAVES).unwrap_or_default().to_ascii_lowercase();
    let slot = name.strip_prefix("gamesaveinfo").or_else(|| name.strip_prefix("save")?.strip_suffix(".usa"));
    slot.is_some_and(|slot| slot.parse::<u16>().is_ok())
}
