//! What the launcher needs from the program that opens it: a way to describe, examine and start games.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use wandwork_engine::GameSetting;

use super::MomentLine;
use crate::{Cause, GameChoice, Playable, TimeStep};

/// Opens games for the launcher. The player is shown each error, with its causes.
pub trait GameLibrary: Send + Sync {
    /// The title of the game that players bring a copy of.
    fn wanted_game(&self) -> String;

    /// Lists what can be chosen for a game. This must be quick, since the window waits for it.
    fn describe(&self, game: &GameChoice) -> Result<GameDescription, Cause>;

    /// Finds what the game needs and lacks. This may be slow, so it runs on its own thread.
    fn examine(&self, game: &GameChoice) -> Result<Health, Cause>;

    /// Changes some of the game's own settings, for its next start.
    fn change_settings(&self, game: &GameChoice, changes: &[(GameSetting, String)]) -> Result<(), Cause>;

    /// Puts the player's words into a bug report, in place of any earlier ones.
    fn write_note(&self, report: &Path, note: &str) -> Result<(), Cause>;

    /// Loads the game, ready for its first tick.
    fn start(&self, game: &GameChoice, start_point: &StartPoint) -> Result<StartedGame, Cause>;
}

/// Where a game is to start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StartPoint {
    /// At the title screen, or at the map that was chosen.
    NewGame,
    /// At this map, for this once.
    Map(String),
    /// Where the game was last left.
    Latest,
    /// Where the game of this save slot was last left.
    Slot(u32),
    /// At the [moment](super::MomentCard) in this file.
    Moment(PathBuf),
}

/// What the launcher shows and offers for one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameDescription {
    /// The game's title.
    pub name: String,
    /// The folder or file that the chosen path has led to. `None` is the built-in game.
    pub path: Option<PathBuf>,
    /// The code of the language that the game would be played in.
    pub language: String,
    /// The codes of all the game's languages.
    pub languages: Vec<String>,
    /// The names of the game's maps.
    pub maps: Vec<String>,
    /// The level and the date that Continue would start from.
    pub latest: Option<String>,
    /// A picture of that place, as a [moment's](super::MomentCard::picture).
    pub picture: Option<PathBuf>,
    /// Every moment that the player can go back to, by line.
    pub lines: Vec<MomentLine>,
    /// The comforts that can be switched on.
    pub comforts: Vec<Comfort>,
    /// The game's own settings, as the player has them.
    pub settings: BTreeMap<GameSetting, String>,
    /// The same, as the game ships.
    pub shipped_settings: BTreeMap<GameSetting, String>,
    /// The folder of the game's saves, which need not exist yet.
    pub user_folder: PathBuf,
}

/// Something that makes a game easier to bear, such as skipping its cutscenes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comfort {
    /// Its name in [`GameChoice::comforts`].
    pub name: String,
    /// A few words for a list.
    pub label: String,
    /// A sentence on what it does.
    pub description: String,
}

/// Whether a copy has all that it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Health {
    /// Whether nothing is missing or damaged.
    pub is_sound: bool,
    /// One sentence for the player.
    pub verdict: String,
    /// The findings in full.
    pub details: String,
}

/// A game that is ready for a window.
pub struct StartedGame {
    pub(crate) game: Box<dyn Playable>,
    pub(crate) step: TimeStep,
}

impl StartedGame {
    /// Pairs a game with the step by which the window is to tick it.
    pub fn new(game: impl Playable + 'static, step: TimeStep) -> Self {
        Self { game: Box::new(game), step }
    }
}
