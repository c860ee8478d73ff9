//! The games that a scenario can run on, each compiled once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow, ensure};
use wandwork_compiler::{Compiler, Source};
use wandwork_package::{Install, Package};

use crate::{files_in, home, level, read, rig};

/// Starts a statement that is in the stored source text but was never compiled, as some are in HP1.
const STALE: &str = "//stale:";

type Files = Vec<(String, Vec<u8>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    /// Our own `Core` and `Engine`, which the engine takes for HP1's.
    Hp1,
    /// The corpus's `Core.u` and `Engine.u`.
    Ut,
    /// The built-in game's classes, in the scenario's map.
    School,
    /// The built-in game as it is, with its own map.
    Demo,
}

impl Setting {
    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Hp1, Self::Ut, Self::School, Self::Demo]
            .into_iter()
            .find(|known| format!("{known:?}").to_lowercase() == name)
    }

    /// Builds the game's install, with a scenario's own classes and map.
    pub(crate) fn install(self, folder: &Path) -> Result<Arc<Install>> {
        static HP1: LazyLock<Result<Files>> = LazyLock::new(|| with_stage(wandwork_demo::base()));
        static UT: LazyLock<Result<Files>> = LazyLock::new(|| with_stage(corpus_base()?));
        static SCHOOL: LazyLock<Result<Files>> = LazyLock::new(|| with_stage(demo_files()));
        let files = match self {
            Self::Hp1 => &*HP1,
            Self::Ut => &*UT,
            Self::School => &*SCHOOL,
            Self::Demo => return Ok(demo()),
        };
        let install = Install::from_files(files.as_ref().map_err(|error| anyhow!("{error:#}"))?.clone());
        install.add(Package::parse("Scenario.u", compile("Scenario", folder, &install)?)?);
        install.add(Package::parse("Room.unr", level::map(folder, &install)?.build(&install)?)?);
        Ok(install.into())
    }

    pub(crate) fn url(self) -> Option<String> {
        let url = match self {
            Self::Hp1 | Self::Ut => "Room?Game=Stage.Rules",
            Self::School => "Room",
            Self::Demo => "Castle",
        };
        Some(url.to_owned())
    }
}

pub(crate) fn demo_files() -> Files {
    static DEMO: LazyLock<Files> = LazyLock::new(wandwork_demo::files);
    DEMO.clone()
}

pub(crate) fn demo() -> Arc<Install> {
    Install::from_files(demo_files()).into()
}

/// Returns the corpus's script packages with our ini files, since the corpus's ini files name classes that it lacks.
fn corpus_base() -> Result<Files> {
    let usual = || std::env::home_dir().unwrap_or_default().join(".cache/wandwork-corpus");
    let corpus = std::env::var_os("WANDWORK_CORPUS").map_or_else(usual, PathBuf::from);
    let mut files = wandwork_demo::base();
    for (path, bytes) in files.iter_mut().filter(|(path, _)| path.ends_with(".u")) {
        let file = corpus.join(path);
        *bytes = std::fs::read(&file).with_context(|| file.display().to_string())?;
    }
    Ok(files)
}

fn with_stage(mut files: Files) -> Result<Files> {
    let stage = compile("Stage", &home().join("stage"), &Install::from_files(files.clone()))?;
    files.push(("System/Stage.u".to_owned(), stage));
    files.push(("System/Rig.u".to_owned(), rig::package()?));
    Ok(files)
}

fn compile(package: &str, folder: &Path, install: &Install) -> Result<Vec<u8>> {
    // Five unrelated classes report events in the same way, and UnrealScript has no mixins, so the text is pasted in.
    let reports = read(&home().join("stage/Reports.uci"))?;
    let (mut sources, mut stale_lines) = (Vec::new(), 0);
    for file in files_in(folder)?.iter().filter(|file| file.extension().is_some_and(|end| end == "uc")) {
        let text = read(file)?.replace("#include Reports.uci", &reports);
        stale_lines += text.matches(STALE).count();
        sources.push(Source::new(file.display().to_string(), text.as_bytes()));
    }
    let mut bytes =
        Compiler::new(package, install).compile(&sources).map_err(|errors| anyhow!("{errors}"))?.finish();
    let mut revived = 0;
    while let Some(at) = bytes.windows(STALE.len()).position(|window| window == STALE.as_bytes()) {
        bytes[at..][..STALE.len()].fill(b' ');
        revived += 1;
    }
    ensure!(revived == stale_lines, "{package} does not hold its source text");
    Ok(bytes)
}
