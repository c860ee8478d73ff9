//! The games, as the launcher sees them.

use std::path::PathBuf;

use anyhow::Result;
use wandwork_package::Install;
use wandwork_platform::{Description, GameChoice, Home, Library, Started};

use super::moments::Moments;
use super::sitting;
use crate::flags::Flags;
use crate::output::{self, Progress};
use crate::{doctor, game};

pub(super) struct Shelf(pub Home);

/// Gives those flags that were not given what was chosen in the launcher. Returns the game.
pub(super) fn fill_in(flags: &mut Flags, choice: &GameChoice) -> PathBuf {
    flags.choice.language = flags.choice.language.take().or(choice.language.clone());
    flags.choice.mods.splice(..0, choice.mods.iter().cloned());
    if flags.replay.is_none() {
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
            about.can_continue =
                !Moments(flags.profile().user_folder(&self.0, &game)).latest_first().is_empty();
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

    fn start(&self, choice: &GameChoice, continues: bool) -> Result<Started, String> {
        with(choice, |install, game, flags| sitting::start(install, &game, flags, &self.0, continues))
    }
}
