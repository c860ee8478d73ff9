//! The pages of one game's options.

use super::browsing::Wanted;
use super::row::{Control, Kind};
use super::{Launcher, Page, Row, StartPoint, cycle, name_of, toggle};

fn language_name(code: &str) -> String {
    const NAMES: [(&str, &str); 15] = [
        ("int", "English"),
        ("eng", "English"),
        ("spa", "Spanish"),
        ("fre", "French"),
        ("ger", "German"),
        ("rus", "Russian"),
        ("ita", "Italian"),
        ("por", "Portuguese"),
        ("hun", "Hungarian"),
        ("pol", "Polish"),
        ("jap", "Japanese"),
        ("kor", "Korean"),
        ("sim", "Simplified Chinese"),
        ("tra", "Traditional Chinese"),
        ("tha", "Thai"),
    ];
    match NAMES.iter().find(|(known, _)| *known == code) {
        Some((_, name)) => format!("{name} ({code})"),
        None => code.to_owned(),
    }
}

fn count_on(count: usize) -> String {
    if count == 0 { "None".to_owned() } else { format!("{count} on") }
}

impl Launcher {
    pub(super) fn game_rows(&self) -> Vec<Row> {
        let (choice, about) = (self.choice(), self.description().cloned().unwrap_or_default());
        let mut rows = Vec::new();
        if !about.lines.is_empty() {
            rows.push(Row::link("Go back to a moment", "", Page::Moments(0)));
        }
        if about.languages.len() > 1 || choice.language.is_some() {
            let language = choice.language.clone().unwrap_or(about.language);
            rows.push(Row::dial("Language", language_name(&language), move |launcher, by| {
                launcher.change_choice(|choice| choice.language = cycle(&about.languages, &language, by));
            }));
        }
        if !about.comforts.is_empty() {
            let row = Row::link("Comforts", count_on(choice.comforts.len()), Page::Comforts);
            rows.push(row.help("Skipping cutscenes, and other things that the original does not offer."));
        }
        rows.push(Row::link("Mods", count_on(choice.active_mods().count()), Page::Mods));
        if let Some(map) = &choice.map {
            let label = format!("Stop always starting at {map}");
            rows.push(Row::button(label, "", |launcher| launcher.change_choice(|choice| choice.map = None)));
        }
        if self.description().is_some() {
            rows.push(Row::link("Settings", "", Page::Settings));
            rows.push(
                Row::link("Try a level", "", Page::Maps)
                    .help("Starts there once. Your progress stays as it is."),
            );
            let health = self.games.get(&self.current).and_then(|known| known.health.as_ref());
            rows.push(Row::link(
                "Its files",
                health.map_or("Checking…", |health| &health.verdict),
                Page::Health,
            ));
        }
        if about.user_folder.is_dir() {
            let help = about.user_folder.display().to_string();
            rows.push(
                Row::button("Show the saves' folder", "", move |launcher| {
                    launcher.reveal(&about.user_folder)
                })
                .help(help),
            );
        }
        if self.current.is_some() && !self.is_current_suspended() {
            let forget = Row::button("Forget this game", "", |launcher| {
                launcher.settings.games.retain(|game| game.path != launcher.current);
                launcher.back();
            });
            rows.push(forget.help("Takes it off the list. Its files and your saves stay."));
        }
        rows
    }

    /// Whether the current game is the one that is waiting.
    pub(super) fn is_current_suspended(&self) -> bool {
        self.has_suspended_game && self.current == self.settings.chosen().path
    }

    pub(super) fn map_rows(&self) -> Vec<Row> {
        let maps = self.description().into_iter().flat_map(|about| about.maps.iter().cloned());
        maps.map(|map| Row::button(map.clone(), "", |launcher| launcher.play(StartPoint::Map(map)))).collect()
    }

    pub(super) fn mod_rows(&self) -> Vec<Row> {
        let choice = self.choice();
        let last = choice.mods.len().saturating_sub(1);
        let rows = choice.mods.iter().enumerate().map(|(index, folder)| {
            let switch =
                Control::new(if choice.mods_off.contains(folder) { "Off" } else { "On" }, move |launcher| {
                    launcher.change_choice(|choice| toggle(&mut choice.mods_off, choice.mods[index].clone()));
                });
            let move_to = |label, to: usize| {
                Control::new(label, move |launcher| {
                    launcher.change_choice(|choice| choice.mods.swap(index, to));
                    launcher.select(to, launcher.selected().1);
                })
            };
            let remove = Control::new("Remove", move |launcher| {
                launcher.change_choice(|choice| {
                    let removed = choice.mods.remove(index);
                    choice.mods_off.retain(|folder| *folder != removed);
                });
                launcher.select(index, 0);
            });
            let controls = vec![
                switch,
                move_to("Up", index.saturating_sub(1)),
                move_to("Down", last.min(index + 1)),
                remove,
            ];
            Row::with_buttons(name_of(folder), "", controls).help(folder.display().to_string())
        });
        rows.chain([Row::button("Add a mod…", "", |launcher| launcher.open_add_page(Wanted::Mod))]).collect()
    }

    pub(super) fn comfort_rows(&self) -> Vec<Row> {
        let (chosen, offered) =
            (self.choice().comforts, self.description().into_iter().flat_map(|about| &about.comforts));
        let rows = offered.map(|comfort| {
            let name = comfort.name.clone();
            let row = Row::switch(&comfort.label, chosen.contains(&name), |launcher| {
                launcher.change_choice(|choice| toggle(&mut choice.comforts, name));
            });
            row.help(&comfort.description)
        });
        rows.collect()
    }

    pub(super) fn health_rows(&self) -> Vec<Row> {
        let health = self.games.get(&self.current).and_then(|known| known.health.as_ref());
        let lines = health.into_iter().flat_map(|health| health.details.lines());
        lines
            .map(|line| Row { kind: Kind::Line, ..Row::button(line, "", |_| {}) }.help(line.trim()))
            .collect()
    }
}
