//! The seam between the window and whatever it plays.

use std::ops::ControlFlow;
use std::path::PathBuf;

use wandwork_engine::{Game, InputEvent};
use wandwork_world::sound::Soundscape;
use wandwork_world::{EmitterSource, Frame, NO_PARTICLES};

use crate::Cause;

/// Something that a window can play: a whole game, or only a camera in a level.
///
/// Input, ticks and frames are all that it must supply. The window calls every method on its own thread.
pub trait Playable {
    /// Takes an input event for the next tick.
    fn input(&mut self, event: InputEvent);

    /// Advances the game by `seconds`. A break closes the window.
    fn tick(&mut self, seconds: f32) -> ControlFlow<()>;

    /// What the game looks like after the last tick.
    fn frame(&mut self) -> Frame;

    /// The particles to draw with the [`frame`](Self::frame), `alpha` of the way through the last tick.
    fn particles(&mut self, _alpha: f32) -> Box<dyn EmitterSource + '_> {
        Box::new(NO_PARTICLES)
    }

    /// What the game sounds like after the last tick.
    fn sound(&self) -> Soundscape {
        Soundscape::default()
    }

    /// The engine's game, which the window needs for menus, bindings, the console, rewinding and the overlay. A
    /// playable must return one always or never.
    fn game(&mut self) -> Option<&mut Game> {
        None
    }

    /// Carries out a player's command between two ticks, and returns a message for the player if there is one yet. A
    /// command that finishes later reports through [`take_notices`](Self::take_notices).
    fn execute(&mut self, _command: HostCommand) -> Result<Option<String>, Cause> {
        Ok(None)
    }

    /// Called once a frame, between ticks, even while the game is paused. A playable whose files have changed goes on
    /// with the new ones here, and returns true.
    fn follow_files(&mut self) -> bool {
        false
    }

    /// Why the files that have changed are not in use, such as a compile error. It is shown for as long as it lasts.
    fn reload_error(&self) -> Option<&str> {
        None
    }

    /// Whether a cutscene is being skipped, for which the window runs ticks as fast as it can.
    fn skipping(&self) -> Skipping {
        Skipping::No
    }

    /// The last bug report that has been written. This may be asked after a crash too.
    fn last_report(&self) -> Option<PathBuf> {
        None
    }

    /// Called when the player turns to the launcher or to another window, from which they may never come back.
    fn pause(&mut self) {}

    /// Called once when the game ends, unless it has crashed. An error makes the program fail when the window closes.
    fn leave(&mut self) -> Result<(), Cause> {
        Ok(())
    }

    /// Called after a panic with its message, perhaps in mid-tick. The game is not played on. Returns a message that tells
    /// the player where the bug report is, if one was written.
    fn report_crash(&mut self, _panic: &str) -> Result<Option<String>, Cause> {
        Ok(None)
    }

    /// Adds a line from the window to the game's log.
    fn log(&mut self, _line: &str) {}

    /// Removes and returns lines for the console.
    fn take_log(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// Removes and returns messages for the player, such as that a quick save has reached the disk.
    fn take_notices(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// Where a game stands with the skipping of cutscenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipping {
    /// There is nothing to skip.
    No,
    /// The key for jumping would skip what is being shown.
    Possible,
    /// It is being skipped.
    Now,
}

/// A player's command for the program that hosts the game. The game's own script never sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostCommand {
    /// Save the present moment.
    QuickSave,
    /// Go back to the last quick save.
    QuickLoad,
    /// Go back by this many ticks.
    Rewind(u64),
    /// Take back the last rewind or quick load.
    Undo,
    /// Write a bug report.
    Report,
    /// Compile the mods again, and go on from the present moment.
    Reload,
}

/// Lets a window play a game that its caller keeps.
impl<P: Playable + ?Sized> Playable for &mut P {
    fn input(&mut self, event: InputEvent) {
        P::input(self, event);
    }

    fn tick(&mut self, seconds: f32) -> ControlFlow<()> {
        P::tick(self, seconds)
    }

    fn frame(&mut self) -> Frame {
        P::frame(self)
    }

    fn particles(&mut self, alpha: f32) -> Box<dyn EmitterSource + '_> {
        P::particles(self, alpha)
    }

    fn sound(&self) -> Soundscape {
        P::sound(self)
    }

    fn game(&mut self) -> Option<&mut Game> {
        P::game(self)
    }

    fn execute(&mut self, command: HostCommand) -> Result<Option<String>, Cause> {
        P::execute(self, command)
    }

    fn follow_files(&mut self) -> bool {
        P::follow_files(self)
    }

    fn reload_error(&self) -> Option<&str> {
        P::reload_error(self)
    }

    fn skipping(&self) -> Skipping {
        P::skipping(self)
    }

    fn last_report(&self) -> Option<PathBuf> {
        P::last_report(self)
    }

    fn pause(&mut self) {
        P::pause(self);
    }

    fn leave(&mut self) -> Result<(), Cause> {
        P::leave(self)
    }

    fn report_crash(&mut self, panic: &str) -> Result<Option<String>, Cause> {
        P::report_crash(self, panic)
    }

    fn log(&mut self, line: &str) {
        P::log(self, line);
    }

    fn take_log(&mut self) -> Vec<String> {
        P::take_log(self)
    }

    fn take_notices(&mut self) -> Vec<String> {
        P::take_notices(self)
    }
}
