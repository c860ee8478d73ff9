//! The games, as the launcher sees them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use wandwork_package::Install;
use wandwork_platform::{
    Beginning, Description, GameChoice, Home, Library, LineOfMoments, MomentCard, Started,
};

use super::sitting::{self, Start};
use crate::flags::Flags;
use crate::output::{self, Progress};
use crate::timeline::{Entry, Line, Place, Timeline};
use crate::user_folder::UserFolder;
use crate::{doctor, game};

pub(super) struct Shelf(pub Home);

/// Gives those flags that were not given what was chosen in the launcher. Returns the game.
pub(super) fn fill_in(flags: &mut Flags, choice: &GameChoice) -> PathBuf {
    flags.choice.mods.splice(..0, choice.mods.iter().cloned());
    if flags.replay.is_none() {
        flags.choice.language = flags.choice.language.take().or(choice.language.clone());
        flags.map = flags.map.take().or(choice.map.clone());
    }
    choice.path.clone().unwrap_or(game::DEMO.into())
}

fn with<T>(
    choice: &GameChoice,
    work: impl FnOnce(Install, PathBuf, Flags) -> Result<T>,
) -> Result<T, String> {
    let mut flags = Flags::default();
    let game = fill_in(&mut flags, choice);
    flags.open(&game).and_then(|install| work(install, game, flags)).map_err(|error| format!("{error:#}"))
}

impl Library for Shelf {
    fn describe(&self, choice: &GameChoice) -> Result<Description, String> {
        with(choice, |install, game, flags| {
            let mut about = Description::default();
            let file_name = || game.file_name().unwrap_or(game.as_os_str()).display().to_string();
            about.name = flags.profile().name.clone().unwrap_or_else(file_name);
            (about.language, about.languages) = (install.language().to_owned(), install.languages());
            about.maps = game::maps(&install);
            let timeline = Timeline::new(UserFolder::find(&self.0, &game, flags.profile())?.path);
            let entries = timeline.entries();
            let is_whole = |place: &Place| !matches!(place, Place::Moment(Entry { damage: Some(_), .. }));
            about.latest =
                timeline.places_to_continue(&entries, None).find(is_whole).map(|place| place.to_string());
            about.lines = lines(&entries);
            Ok(about)
        })
    }

    fn examine(&self, choice: &GameChoice) -> Result<String, String> {
        with(choice, |install, _, flags| {
            let mut report = doctor::report(&install.into(), flags.profile(), &Progress::unseen())?;
            let faults = doctor::faults(&report);
            let verdict = match faults.is_empty() {
                true => "Nothing that it needs is missing.".to_owned(),
                false => format!("It may not play to its end: {}.", faults.join(", ")),
            };
            let is_of_note = |key: &str, value: &serde_json::Value| {
                ["packages", "objects"].contains(&key)
                    || doctor::FAULTS.contains(&key) && *value != serde_json::json!([])
            };
            report
                .as_object_mut()
                .into_iter()
                .for_each(|keys| keys.retain(|key, value| is_of_note(key, value)));
            Ok(format!("{verdict}\n\n{}", output::laid_out(&report)))
        })
    }

    fn start(&self, choice: &GameChoice, beginning: &Beginning) -> Result<Started, String> {
        with(choice, |install, game, mut flags| {
            let start = match beginning {
                Beginning::Latest => Start::Latest(None),
                Beginning::Slot(slot) => Start::Latest(Some(Line::Slot(Some(*slot)))),
                Beginning::Moment(file) => {
                    flags.resume = Some(file.clone());
                    Start::AsFlagged
                }
                _ => Start::AsFlagged,
            };
            sitting::start(install, &game, flags, &self.0, start)
        })
    }
}

/// The line that was played last comes first, and trials come last.
fn lines(entries: &[Entry]) -> Vec<LineOfMoments> {
    let mut lines: Vec<(Line, LineOfMoments)> = Vec::new();
    for (entry, head) in entries.iter().rev().filter_map(|entry| Some((entry, entry.whole()?))) {
        let place = lines.iter().position(|(line, _)| *line == head.line()).unwrap_or_else(|| {
            let slot = head.slot.filter(|_| !head.is_trial);
            lines.push((
                head.line(),
                LineOfMoments { name: head.line().to_string(), slot, moments: Vec::new() },
            ));
            lines.len() - 1
        });
        let mods = head.mods.iter().filter_map(|folder| Path::new(folder).file_name());
        let mut remarks = vec![head.kind.for_people().to_owned()];
        remarks.extend(mods.map(|name| format!("with {}", name.display())));
        remarks.extend((!head.losses.is_empty()).then(|| "a mod was missing".to_owned()));
        lines[place].1.moments.push(MomentCard {
            file: entry.file.clone(),
            level: head.level.clone(),
            details: format!("{}\n{}, after {} of play", remarks.join(", "), head.when(), head.time_played()),
            picture: entry.picture(),
        });
    }
    lines.sort_by_key(|(line, _)| *line == Line::Trials);
    lines.into_iter().map(|(_, line)| line).collect()
}
