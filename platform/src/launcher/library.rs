//! What the launcher needs from the program that opens it: a way to describe, examine and start games.

use std::path::PathBuf;

use super::MomentLine;
use crate::{Cause, GameChoice, Playable, TimeStep};

/// Opens games for the launcher. The player is shown each error, with its causes.
pub trait GameLibrary: Send + Sync {
    /// Lists what can be chosen for a game. This must be quick, since the window waits for it.
    fn describe(&self, game: &GameChoice) -> Result<GameDescription, Cause>;

    /// Reports, as text for the player, what the game needs and lacks. This may be slow, so it runs on its own thread.
    fn examine(&self, game: &GameChoice) -> Result<String, Cause>;

    /// Loads the game, ready for its first tick.
    fn start(&self, game: &GameChoice, start_point: &StartPoint) -> Result<StartedGame, Cause>;
}

/// Where a game is to start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StartPoint {
    /// At the title screen, or at the map that was chosen.
    NewGame,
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
    /// The code of the language that the game would be played in.
    pub language: String,
    /// The codes of all the game's languages.
    pub languages: Vec<String>,
    /// The names of the game's maps.
    pub maps: Vec<String>,
    /// The level and the date that Continue would start from.
    pub latest: Option<String>,
    /// Every moment that the player can go back to, by line.
    pub lines: Vec<MomentLine>,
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
