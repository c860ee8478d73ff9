//! What the launcher knows about games. Slow work is done on threads, so that the window never waits for it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::{GameDescription, GameLibrary, Health};
use crate::GameChoice;
use crate::error::with_causes;

pub(super) struct KnownGame {
    choice: GameChoice,
    /// The description or why there is none, once it has come.
    pub(super) description: Option<Result<GameDescription, String>>,
    pub(super) health: Option<Health>,
}

enum News {
    Described(GameChoice, Result<Box<GameDescription>, String>),
    Examined(GameChoice, Health),
    Found(PathBuf, String),
    SearchEnded,
}

pub(super) struct Games {
    library: Arc<dyn GameLibrary>,
    known: Vec<KnownGame>,
    /// The copies that the search has found, with their names.
    pub(super) found: Vec<(PathBuf, String)>,
    pub(super) is_searching: bool,
    sender: Sender<News>,
    news: Receiver<News>,
}

/// The part of a choice that a game's files depend on.
fn files_of(choice: &GameChoice) -> GameChoice {
    let mods = choice.active_mods().cloned().collect();
    GameChoice { path: choice.path.clone(), language: choice.language.clone(), mods, ..GameChoice::default() }
}

impl Games {
    pub(super) fn new(library: Arc<dyn GameLibrary>) -> Self {
        let (sender, news) = mpsc::channel();
        Self { library, known: Vec::new(), found: Vec::new(), is_searching: false, sender, news }
    }

    pub(super) fn get(&self, path: &Option<PathBuf>) -> Option<&KnownGame> {
        self.known.iter().find(|known| known.choice.path == *path)
    }

    pub(super) fn description_mut(&mut self, path: &Option<PathBuf>) -> Option<&mut GameDescription> {
        self.known.iter_mut().find(|known| known.choice.path == *path)?.description.as_mut()?.as_mut().ok()
    }

    /// Drops the descriptions, since playing adds moments, and a disc may have been put in or taken out.
    pub(super) fn forget_descriptions(&mut self) {
        self.known.retain(|known| matches!(known.description, Some(Ok(_))));
        for known in &mut self.known {
            known.description = None;
        }
    }

    /// Describes a game now, unless that has been done for this very choice.
    pub(super) fn describe(&mut self, choice: &GameChoice) {
        let index = self.entry(choice).0;
        if self.known[index].description.is_none() {
            self.known[index].description =
                Some(self.library.describe(choice).map_err(|error| with_causes(&*error)));
        }
    }

    /// Describes a game on a thread.
    pub(super) fn describe_later(&mut self, choice: &GameChoice) {
        let (index, choice) = self.entry(choice);
        if self.known[index].description.is_none() {
            self.in_background(move |library, news| {
                let description =
                    library.describe(&choice).map(Box::new).map_err(|error| with_causes(&*error));
                _ = news.send(News::Described(choice, description));
            });
        }
    }

    /// Finds or makes a game's entry. A game that is new, or has other files than before, is examined.
    fn entry(&mut self, choice: &GameChoice) -> (usize, GameChoice) {
        let choice = files_of(choice);
        if let Some(index) = self.known.iter().position(|known| known.choice == choice) {
            return (index, choice);
        }
        self.known.retain(|known| known.choice.path != choice.path);
        self.known.push(KnownGame { choice: choice.clone(), description: None, health: None });
        let examined = choice.clone();
        self.in_background(move |library, news| {
            let health = library.examine(&examined).unwrap_or_else(|error| Health {
                is_sound: false,
                verdict: "Its files could not be checked.".to_owned(),
                details: with_causes(&*error),
            });
            _ = news.send(News::Examined(examined, health));
        });
        (self.known.len() - 1, choice)
    }

    /// Looks through the places that `candidates` lists for games.
    pub(super) fn search(&mut self, candidates: Arc<dyn Fn() -> Vec<PathBuf> + Send + Sync>) {
        if std::mem::replace(&mut self.is_searching, true) {
            return;
        }
        self.in_background(move |library, news| {
            for path in candidates() {
                let choice = GameChoice { path: Some(path), ..GameChoice::default() };
                if let Ok(GameDescription { path: Some(path), name, .. }) = library.describe(&choice) {
                    _ = news.send(News::Found(path, name));
                }
            }
            _ = news.send(News::SearchEnded);
        });
    }

    fn in_background(&self, work: impl FnOnce(&dyn GameLibrary, &Sender<News>) + Send + 'static) {
        let (library, sender) = (self.library.clone(), self.sender.clone());
        std::thread::spawn(move || work(&*library, &sender));
    }

    /// Collects what the threads have found, and returns whether there was anything.
    pub(super) fn poll(&mut self) -> bool {
        let news: Vec<News> = self.news.try_iter().collect();
        let has_news = !news.is_empty();
        for item in news {
            match item {
                News::Described(choice, description) => {
                    if let Some(known) = self.known.iter_mut().find(|known| known.choice == choice) {
                        known.description.get_or_insert(description.map(|description| *description));
                    }
                }
                News::Examined(choice, health) => {
                    if let Some(known) = self.known.iter_mut().find(|known| known.choice == choice) {
                        known.health = Some(health);
                    }
                }
                News::Found(path, _) if self.found.iter().any(|(known, _)| *known == path) => {}
                News::Found(path, name) => self.found.push((path, name)),
                News::SearchEnded => self.is_searching = false,
            }
        }
        has_news
    }
}
