//! How a game is started.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use crate::arena::Movement;

const DEFAULT_SCHEDULER: &str = "retail";

/// How to start a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// A map's name, the path of its file, or a URL such as `Map?Game=Engine.GameInfo`. By default it
    /// is the one that the game's ini starts with.
    pub map: Option<String>,
    /// The seed of script's random stream.
    pub seed: u32,
    /// Makes a missing native or asset, or a script error, end the game: see [`Game::failure`](crate::Game::failure).
    pub strict: bool,
    /// The scheduler's name: `retail`, `exhaustive`, `phased`, `shuffled`, `budgeted`, `batched`, or a
    /// [registered](crate::register_scheduler) name. Its [parameters](crate::Parameters) may follow.
    pub scheduler: String,
    /// How the player moves.
    pub movement: Movement,
    /// Gives the first three ticks of each level 0.1 s each, as retail's slow first frames do. It is on by default.
    pub long_first_ticks: bool,
    /// Where this game's saves and settings are kept. With none they last only as long as the [`Game`](crate::Game).
    pub user_folder: Option<PathBuf>,
    /// Folders of the original game's saves. A slot that is empty in the user's folder is read from these, or from
    /// the install's `Save` folder. They are never written.
    pub retail_saves: Vec<PathBuf>,
    /// A [debugger](crate::debug::Debugger), which sees the game from its start-up events on.
    pub debugger: Option<AttachedDebugger>,
}

/// A [`Debugger`](crate::debug::Debugger) as [`Options`] hold it. Make one with `into`.
#[derive(Clone, Debug)]
pub struct AttachedDebugger(pub(crate) Arc<dyn Any + Send + Sync>);

impl AttachedDebugger {
    /// The debugger itself, whose type belongs to a higher layer.
    pub(crate) fn downcast<T: Any>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }
}

impl PartialEq for AttachedDebugger {
    /// A debugger changes nothing that a game does, so it makes no difference which one is attached.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            map: None,
            seed: 0,
            strict: false,
            scheduler: DEFAULT_SCHEDULER.to_owned(),
            movement: Movement::default(),
            long_first_ticks: true,
            user_folder: None,
            retail_saves: Vec::new(),
            debugger: None,
        }
    }
}
