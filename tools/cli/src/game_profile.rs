//! What must be known about one game, as data. `docs/doctor.md` describes the files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use wandwork_engine::InputEvent;
use wandwork_package::{Ini, Install};

use crate::comforts::Comfort;

/// The profiles in the executable. An install gets the first that recognises it.
const SHIPPED: [(&str, &str); 3] = [
    ("hp2.toml", include_str!("../profiles/hp2.toml")),
    ("hp1.toml", include_str!("../profiles/hp1.toml")),
    ("demo.toml", include_str!("../profiles/demo.toml")),
];
const MAX_FILE_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GameProfile {
    pub name: Option<String>,
    /// The name of the game's folder among the user's saves.
    pub folder: Option<String>,
    /// An install is this game if its `System` folder has all these files.
    recognised_by: Vec<String>,
    /// Why the game cannot be played, if it is known not to work.
    refusal: Option<String>,
    pub hz: Option<f64>,
    /// The folder under Documents in which the original keeps its saves and settings.
    documents: Option<String>,
    /// The settings in that folder in which the original keeps progress.
    imports: Vec<Import>,
    /// Packages and objects whose absence is no fault: an intact copy lacks them, or play never needs them.
    harmless: Vec<String>,
    /// Packages whose classes play never loads, so that it is no fault if they cannot be read.
    pub unused_code: Vec<String>,
    comforts: Vec<Comfort>,
    #[serde(rename = "cures")]
    pub workarounds: Vec<Workaround>,
    pub audit: Audit,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Import {
    file: String,
    section: String,
    key: String,
}

/// Console commands that work round a fault of the game. They run whenever a level has been entered.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Workaround {
    /// The map that needs the commands. `None` means every map.
    pub map: Option<String>,
    pub commands: Vec<String>,
}

impl Workaround {
    pub(crate) fn events(&self) -> impl Iterator<Item = InputEvent> {
        self.commands.iter().cloned().map(InputEvent::Command)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Audit {
    pub maps: Option<usize>,
    /// The player's states in which script moves it.
    pub led_in: Vec<String>,
    pub most_seconds_astray: Option<f64>,
    pub scenes: Vec<Scene>,
    /// The expected answer to each question about a package, by the package's name.
    pub layout: BTreeMap<String, BTreeMap<String, toml::Value>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scene {
    pub name: String,
    pub map: String,
    pub hz: Option<f64>,
    pub steps: String,
}

impl GameProfile {
    /// Returns the profile in `file`, or else the shipped profile that fits, or else an empty one. Fails for a game
    /// that is known not to work, and for a folder that lacks the engine's own packages.
    pub(crate) fn of(install: &Install, game: &Path, file: Option<&Path>) -> Result<Self> {
        let shipped = SHIPPED.iter().map(|(name, text)| Self::parse(text).context(*name));
        let fits = |profile: &Self| {
            profile.recognised_by.iter().all(|file| install.has_file(&format!("System/{file}")))
        };
        let profile = match file {
            Some(file) => Self::read(file).with_context(|| file.display().to_string())?,
            None => shipped.collect::<Result<Vec<_>>>()?.into_iter().find(fits).unwrap_or_default(),
        };
        if let Some(refusal) = &profile.refusal {
            bail!("{}: this is {}, {refusal}", game.display(), profile.name.as_deref().unwrap_or("a game"));
        }
        for needed in ["Core", "Engine"] {
            if let Err(wandwork_package::Error::AbsentPackage(_)) = install.package(needed) {
                let names = install.package_names();
                let found = match names.len() {
                    0 => "no packages".to_owned(),
                    1..=6 => names.join(", "),
                    count => format!("{count} other packages"),
                };
                bail!(
                    "{}: not a whole game: it has {found}, and a game has System/{needed}.u",
                    game.display()
                );
            }
        }
        Ok(profile)
    }

    /// The name of the game that players bring a copy of, which is the first shipped one that can be played.
    pub(crate) fn wanted_name() -> String {
        let mut shipped = SHIPPED.iter().filter_map(|(_, text)| Self::parse(text).ok());
        shipped.find(|profile| profile.refusal.is_none()).and_then(|profile| profile.name).unwrap_or_default()
    }

    fn read(file: &Path) -> Result<Self> {
        ensure!(file.metadata()?.len() <= MAX_FILE_BYTES && file.is_file(), "not a file of at most 4 MiB");
        Self::parse(&wandwork_package::decode_text(&std::fs::read(file)?))
    }

    fn parse(text: &str) -> Result<Self> {
        let profile: Self = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].split('\n').count());
            anyhow::anyhow!("line {line}: {}", error.message())
        })?;
        let mut rates = profile.audit.scenes.iter().filter_map(|scene| scene.hz).chain(profile.hz);
        ensure!(rates.all(|hz| (10.0..=200.0).contains(&hz)), "hz must be from 10 to 200");
        let mut names = profile
            .imports
            .iter()
            .map(|import| &import.file)
            .chain(&profile.folder)
            .chain(&profile.documents);
        let is_plain =
            |name: &String| !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':']);
        ensure!(names.all(is_plain), "folder, documents and an import's file must be plain names");
        Ok(profile)
    }

    /// The comforts that the game offers. Each is off unless [`Flags`](crate::flags::Flags) name it.
    pub(crate) fn comforts(&self) -> &[Comfort] {
        &self.comforts
    }

    /// The original's own folder, on this system or under Wine, if it has been played here.
    pub(crate) fn documents(&self) -> Option<PathBuf> {
        let name = self.documents.as_ref()?;
        let home = dirs::home_dir()?;
        let wine = home.join(".wine/drive_c/users").join(home.file_name().unwrap_or_default());
        let usual = [home.join("Documents"), wine.join("Documents"), wine.join("My Documents")];
        dirs::document_dir()
            .into_iter()
            .chain(usual)
            .map(|folder| folder.join(name))
            .find(|folder| folder.is_dir())
    }

    /// The console commands that bring over the progress in the original's settings.
    pub(crate) fn imports(&self, documents: &Path) -> Vec<String> {
        let commands = self.imports.iter().filter_map(|Import { file, section, key }| {
            let entry = documents
                .read_dir()
                .ok()?
                .flatten()
                .find(|entry| entry.file_name().eq_ignore_ascii_case(file))?;
            let ini = Ini::parse(&crate::files::read_file(&entry.path()).ok()?);
            Some(format!("set {section} {key} {}", ini.get(section, key)?.trim()))
        });
        commands.collect()
    }

    /// Whether the absence of this package or object is no fault.
    pub(crate) fn is_harmless(&self, path: &str) -> bool {
        self.harmless.iter().any(|harmless| {
            let mut parts = path.split('.');
            harmless
                .split('.')
                .all(|wanted| parts.next().is_some_and(|part| part.eq_ignore_ascii_case(wanted)))
        })
    }
}

#[test]
fn the_shipped_profiles_are_well_formed() {
    for (name, text) in SHIPPED {
        let profile = GameProfile::parse(text).expect(name);
        assert!(!profile.recognised_by.is_empty(), "{name}");
        crate::audit::check_form(&profile.audit).expect(name);
    }
}

#[test]
fn progress_is_imported_from_the_originals_settings() {
    let documents = tempfile::tempdir().unwrap();
    let profile = GameProfile::parse(SHIPPED[1].1).unwrap();
    assert_eq!(profile.imports(documents.path()), [""; 0]);
    std::fs::write(documents.path().join("hp.INI"), "[HPMenu.FEQuidMatchPage]\r\nunlocked=2\r\n").unwrap();
    assert_eq!(profile.imports(documents.path()), ["set HPMenu.FEQuidMatchPage unlocked 2"]);
}
