//! The pages that the launcher opens on: the first start's question, and the games' cards.

use super::browsing::Wanted;
use super::row::{Control, Kind};
use super::{Launcher, LauncherAction, Page, Row, StartPoint, name_of};
use crate::GameChoice;

pub(super) const BUILT_IN_LABEL: &str = "The built-in game";
/// The first page offers this many of the copies that were found, so that its other choices stay in sight.
const MAX_FOUND_AT_FIRST: usize = 2;

impl Launcher {
    pub(super) fn welcome_rows(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = self
            .games
            .found
            .iter()
            .take(MAX_FOUND_AT_FIRST)
            .cloned()
            .map(|(path, name)| {
                let place = format!("Found in {}", path.display());
                Row::button(format!("Play {name}"), place, move |launcher| {
                    launcher.use_path(&path, Wanted::Game)
                })
                .card(None)
            })
            .collect();
        let own = if rows.is_empty() { "Play your own copy" } else { "Play another copy" };
        let kinds = "Its folder, its disc, a disc image or a zip.\nYou can also drop it on this window.";
        rows.push(Row::button(own, kinds, |launcher| launcher.open_add_page(Wanted::Game)).card(None));
        let built_in = Row::button(
            "Play the built-in game",
            "A short adventure that comes with Wandwork.",
            |launcher| {
                launcher.set_current(None);
                launcher.play(StartPoint::NewGame);
            },
        );
        rows.push(built_in.card(None));
        let settings = Control::new("Settings", |launcher| {
            launcher.set_current(None);
            launcher.open_page(Page::Settings);
        });
        rows.push(Row::with_buttons("", "", vec![settings, quit()]));
        rows
    }

    /// Opens the games' cards over the pause menu, for a game whose own menu offers to play another.
    pub(crate) fn show_games(&mut self) {
        self.open_page(Page::Home);
    }

    /// The games that have a card: the one that was played last comes first, and the built-in game is always there.
    pub(super) fn listed_games(&self) -> Vec<GameChoice> {
        let mut games = self.settings.games.clone();
        if games.iter().all(|game| game.path.is_some()) {
            games.push(GameChoice::default());
        }
        games
    }

    pub(super) fn home_rows(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = self.listed_games().iter().map(|game| self.game_card(game)).collect();
        let add = Control::new("Add a game", |launcher| launcher.open_add_page(Wanted::Game));
        let settings = Control::new("Settings", |launcher| launcher.open_page(Page::Settings));
        rows.push(Row::with_buttons("", "", vec![add, settings, quit()]));
        rows
    }

    fn game_card(&self, game: &GameChoice) -> Row {
        let control = |label: &str, then: fn(&mut Self)| {
            let path = game.path.clone();
            Control::new(label, move |launcher| {
                launcher.set_current(path);
                then(launcher);
            })
        };
        let options = control("Options", |launcher| launcher.open_page(Page::Game));
        let play = game.map.as_ref().map_or("Play".to_owned(), |map| format!("Play from {map}"));
        let play = control(&play, |launcher| launcher.play(StartPoint::NewGame));
        let file_name = game.path.as_deref().map_or(BUILT_IN_LABEL.to_owned(), name_of);
        let known = self.games.get(&game.path);
        let about = match known.and_then(|known| known.description.as_ref()) {
            None => return Row::with_buttons(file_name, "Opening…", vec![play, options]).card(None),
            Some(Err(cause)) => {
                let has_gone = game.path.as_ref().is_some_and(|path| !path.exists());
                let state = if has_gone {
                    "It is no longer where it was. Is its disc in the drive?"
                } else {
                    "It cannot be opened."
                };
                let retry = control("Try again", |launcher| {
                    launcher.games.forget_descriptions();
                    launcher.prepare_page();
                });
                let kind = Kind::Card { picture: None, remark: cause.clone(), is_warning: true };
                return Row { kind, ..Row::with_buttons(file_name, state, vec![retry, options]) }.help(cause);
            }
            Some(Ok(about)) => about,
        };
        let continues =
            about.latest.as_ref().map(|_| control("Continue", |launcher| launcher.play(StartPoint::Latest)));
        let controls = continues.into_iter().chain([play, options]).collect();
        let (remark, is_warning) = match known.and_then(|known| known.health.as_ref()) {
            Some(health) => (health.verdict.clone(), !health.is_sound),
            None => ("Checking its files…".to_owned(), false),
        };
        let latest = about
            .latest
            .as_ref()
            .map_or("Not played yet".to_owned(), |latest| format!("Continues in {latest}"));
        let place = game.path.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let kind = Kind::Card { picture: about.picture.clone(), remark, is_warning };
        Row { kind, ..Row::with_buttons(&about.name, latest, controls) }.help(place)
    }
}

fn quit() -> Control {
    Control::new("Quit", |launcher| launcher.action = Some(LauncherAction::Quit))
}
