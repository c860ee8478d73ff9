//! `wandwork saves`

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};
use wandwork_engine::SlotFile;
use wandwork_platform::Home;

use crate::timeline::{Entry, ResumePoint, Timeline};
use crate::user_folder::UserFolder;
use crate::{game, output};

/// Lists a game's moments and saved games; `play --resume FILE` goes on from any moment
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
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
        None => UserFolder::find(&Home::standard(), &args.game, &profile)?.path,
    };
    let timeline = Timeline::new(std::path::absolute(folder)?);
    let entries = timeline.entries();
    for damage in entries.iter().flat_map(|entry| &entry.damage) {
        output::note(format!("note: {damage}"));
    }
    let latest = timeline.resume_points(&entries, None).find_map(|point| match point {
        ResumePoint::Moment(entry) => entry.damage.is_none().then_some(entry.file),
        ResumePoint::Slot { file, .. } => Some(file.path),
    });
    // The report for people names the folder once, so its paths are relative.
    let show = |path: &Path| {
        if args.json {
            path.display().to_string()
        } else {
            path.strip_prefix(&timeline.folder).unwrap_or(path).display().to_string()
        }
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

fn row(entry: &Entry, show: &dyn Fn(&Path) -> String, as_json: bool) -> Value {
    let Some(header) = entry.intact_header() else {
        return json!({ "file": show(&entry.file), "damage": entry.damage });
    };
    let mut row = json!({ "file": show(&entry.file), "level": header.level, "slot": header.slot });
    let rest = if as_json {
        json!({
            "number": entry.number,
            "kind": header.kind,
            "map": header.map,
            "seconds_played": header.seconds_played,
            "date": header.local_date().to_rfc3339(),
            "mods": header.mods,
            "picture": entry.picture().as_deref().map(show),
            "progress": header.is_progress(),
        })
    } else {
        json!({ "played": header.time_played(), "date": header.formatted_date(), "progress": header.is_progress() })
    };
    for (key, value) in rest.as_object().into_iter().flatten() {
        row[key] = value.clone();
    }
    row
}
