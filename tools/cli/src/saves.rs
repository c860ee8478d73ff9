//! `wandwork saves`

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};
use wandwork_engine::SlotFile;
use wandwork_platform::Home;

use crate::timeline::{Entry, Place, Timeline};
use crate::user_folder::UserFolder;
use crate::{game, output};

/// Lists a game's moments and saved games; `play --resume FILE` goes on from any moment
#[derive(clap::Args)]
pub(crate) struct Args {
    /// An install folder, a disc image, or `demo`
    #[arg(default_value = game::DEMO)]
    game: PathBuf,
    #[command(flatten)]
    choice: game::Choice,
    /// Where the game's saves are kept [default: the player's own]
    #[arg(long, value_name = "DIR")]
    user_folder: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (_, profile) = args.choice.open(&args.game)?;
    let folder = match args.user_folder {
        Some(folder) => folder,
        None => UserFolder::find(&Home::usual(), &args.game, &profile)?.path,
    };
    let timeline = Timeline::new(std::path::absolute(folder)?);
    let entries = timeline.entries();
    entries.iter().flat_map(|entry| &entry.damage).for_each(|damage| output::note(format!("note: {damage}")));
    let latest = timeline.places_to_continue(&entries, None).find_map(|place| match place {
        Place::Moment(entry) => entry.damage.is_none().then_some(entry.file),
        Place::Slot { file, .. } => Some(file.path),
    });
    // People are shown the folder once, and short rows.
    let show = |path: &Path| match args.json {
        true => path.display().to_string(),
        false => path.strip_prefix(&timeline.folder).unwrap_or(path).display().to_string(),
    };
    let slots = SlotFile::all(&timeline.folder).into_iter().map(|file| match file.summary() {
        Ok(summary) => json!({ "slot": file.slot, "file": show(&file.path), "map": summary.map }),
        Err(error) => json!({ "slot": file.slot, "file": show(&file.path), "damage": error.to_string() }),
    });
    let report = json!({
        "folder": timeline.folder.display().to_string(),
        "continue": latest.as_deref().map(show),
        "slots": slots.collect::<Value>(),
        "moments": entries.iter().map(|entry| row(entry, &show, args.json)).collect::<Value>(),
    });
    output::report(&report, args.json)
}

fn row(entry: &Entry, show: &dyn Fn(&Path) -> String, is_whole_row: bool) -> Value {
    let Some(head) = entry.whole() else {
        return json!({ "file": show(&entry.file), "damage": entry.damage });
    };
    let mut row = json!({ "file": show(&entry.file), "level": head.level, "slot": head.slot });
    let rest = match is_whole_row {
        true => json!({
            "number": entry.number,
            "kind": head.kind,
            "map": head.map,
            "seconds_played": head.seconds_played,
            "date": head.local_date().to_rfc3339(),
            "mods": head.mods,
            "picture": entry.picture().as_deref().map(show),
            "progress": head.is_progress(),
        }),
        false => json!({ "played": head.time_played(), "date": head.when(), "progress": head.is_progress() }),
    };
    for (key, value) in rest.as_object().into_iter().flatten() {
        row[key] = value.clone();
    }
    row
}
