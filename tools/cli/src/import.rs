//! `wandwork import`

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;
use wandwork_builder::Progress;

use crate::overwriting::{self, FileKind};
use crate::{files, game, output};

/// A build prints its progress at most this often.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

/// Builds a map from the editor's text format
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A level, or some of its actors, as the editor exports or copies them
    #[arg(value_name = "FILE.t3d")]
    file: PathBuf,
    /// The install folder whose classes and textures the level uses, or `demo`
    #[arg(long, default_value = game::DEMO)]
    game: PathBuf,
    /// A mod to lay over the game first, for what the level uses of it (repeatable)
    #[arg(long = "mod", value_name = "PATH")]
    mods: Vec<PathBuf>,
    /// The map to write [default: FILE's name with .unr]
    #[arg(short, long, value_name = "MAP.unr")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let text = files::read_file(&args.file)?;
    let beside = || Path::new(args.file.file_name().unwrap_or_default()).with_extension("unr");
    let map = args.output.unwrap_or_else(beside);
    overwriting::check(&[(Some(&map), FileKind::Map)], &[&args.file])?;
    let install = game::open_with_mods(&args.game, &args.mods)?;

    let last_shown = Mutex::new(Instant::now());
    let show = |Progress { stage, done, all }| {
        if let Some(mut last) = last_shown.lock().ok().filter(|last| last.elapsed() >= PROGRESS_INTERVAL) {
            output::note(format!("{stage}: {done} of {all}"));
            *last = Instant::now();
        }
    };
    let name = map.file_stem().unwrap_or_default().to_string_lossy();
    let imported = wandwork_builder::import(&args.file.display().to_string(), &text, &name, &install, &show)?;
    wandwork_package::write_file(&map, &imported.bytes)?;

    for note in imported.notes.iter() {
        output::note(format!("note: {note}"));
    }
    if !args.json {
        let map = map.display();
        let brushes = imported.brushes;
        let actors = imported.actors;
        return output::print_line(&format!("Wrote {map} (brushes: {brushes}, actors: {actors})"));
    }
    let report = json!({
        "map": map.display().to_string(),
        "brushes": imported.brushes,
        "actors": imported.actors,
        "absent_classes": imported.absent_classes,
        "notes": imported.notes,
    });
    output::report(&report, true)
}
