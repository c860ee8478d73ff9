//! Why a window cannot be opened, or has closed in failure.

use winit::error::EventLoopError;

/// An error from the program that supplies the games, with its chain of sources.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a game cannot be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop to open a window on.
    #[error("there is no display: {}", winit_message(.0))]
    NoDisplay(EventLoopError),
    /// The desktop refused the window, or went away.
    #[error("the window failed: {}", winit_message(.0))]
    Window(EventLoopError),
    /// A file cannot be written.
    #[error(transparent)]
    File(#[from] wandwork_package::Error),
    /// The game or the window panicked.
    #[error("Wandwork crashed: {panic}. {report}")]
    Crashed {
        /// The panic's message.
        panic: String,
        /// What the player is told about the bug report. This is empty if the game writes none.
        report: String,
    },
    /// [`Playable::leave`](crate::Playable::leave) failed.
    #[error(transparent)]
    Game(Cause),
    /// Drawing failed.
    #[error(transparent)]
    Render(#[from] wandwork_render::Error),
}

/// An error's message followed by those of its sources, on one line for the player.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// A message of winit's, without the place in winit's own source that it starts with.
fn winit_message(error: &EventLoopError) -> String {
    let text = error.to_string();
    let plain = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    plain.map_or(&*text, |(_, cause)| cause).trim_end_matches('.').to_owned()
}
