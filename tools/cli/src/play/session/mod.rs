//! A game that a person is playing: its log, its moments, and its bug reports.

mod moments;
mod reload;
mod report;
mod start;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wandwork_engine::{Game, GameSetting, GameSettings, InputEvent, MessageKind};
use wandwork_package::Install;
use wandwork_platform::{Cause, Home, HostCommand, Playable, Skipping, StartedGame, TimeStep};
use wandwork_world::sound::Soundscape;
use wandwork_world::{EmitterSource, Frame};

pub(super) use self::start::StartMode;
use super::log;
use crate::bug_report::BugReport;
use crate::flags::{Flags, Rate};
use crate::mods::Watcher;
use crate::output;
use crate::replay::ReplayState;
use crate::session::Session;
use crate::timeline::{MomentWriter, Timeline, Wait};
use crate::user_folder::UserFolder;

const RECORDING_NOTE: &str =
    "A recording starts from the game's shipped settings, and its saves last only as long as it does";

pub(super) fn start(
    install: Install,
    game: &Path,
    flags: Flags,
    home: &Home,
    start: StartMode,
    first_brightness: Option<f64>,
) -> Result<StartedGame> {
    let mut play = PlaySession::start(install.into(), game, flags, home, start, true)?;
    if let Some(brightness) = first_brightness.filter(|_| play.writer.is_some())
        && !GameSettings::open(play.install.clone(), play.flags.user_folder.as_deref())?
            .is_changed(GameSetting::Brightness)
    {
        _ = play.session.game.command(&GameSetting::Brightness.command(brightness));
    }
    let step = match (play.session.replay.next_step(), play.flags.rate()) {
        (Some(seconds), _) => TimeStep::Fixed(seconds as f32),
        (None, Rate::Fixed(hz)) => TimeStep::Fixed(hz.recip() as f32),
        (None, Rate::Variable) => TimeStep::Variable,
    };
    Ok(StartedGame::new(play, step))
}

/// Whether a user folder holds no sign of play.
fn is_unplayed(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    !entries.any(|path| path.is_dir() || path.extension().is_some_and(|end| end == "snapshot"))
}

struct PlaySession {
    session: Session,
    install: Arc<Install>,
    flags: Flags,
    game: PathBuf,
    home: Home,
    /// Writes the moments. It is `None` while a replay is recorded or played, since a replay is nobody's progress.
    writer: Option<MomentWriter>,
    /// The session's time at the last moment that was kept.
    kept_at: f64,
    /// The same time, but counting the fallback moments that are only held in memory.
    fallback_at: f64,
    /// Input that waits for the next tick. It is held back because a replay that is playing must get none.
    input: Vec<InputEvent>,
    /// The map at the end of the last tick, for the log and for a report after a crash.
    map: String,
    /// Whether moments and bug reports get pictures, which takes a GPU or a software driver.
    draws_pictures: bool,
    last_report: Option<PathBuf>,
    /// Builds the mods again when they change. It is `None` if there are no mods.
    watcher: Option<Watcher>,
    /// Why the mods as they are now are not the ones being played.
    reload_error: Option<String>,
    console_lines: Vec<String>,
    notices: Vec<String>,
}

impl PlaySession {
    fn start(
        install: Arc<Install>,
        game: &Path,
        mut flags: Flags,
        home: &Home,
        start: StartMode,
        draws_pictures: bool,
    ) -> Result<Self> {
        let documents = flags.profile().documents();
        let mut notes = Vec::new();
        // A replay must hold all that its game depends on, and someone else's report must not touch our saves.
        let is_report = flags.resume.as_deref().is_some_and(BugReport::is_report_file);
        let is_own = flags.record.is_none() && flags.replay.is_none() && !is_report;
        let mut found = None;
        if is_own && flags.user_folder.is_none() {
            let folder = UserFolder::find(home, game, flags.profile())?;
            flags.user_folder = Some(folder.path.clone());
            found = Some(folder);
        }
        if is_own && let Some(documents) = &documents {
            flags.retail_saves.push(documents.join("Save"));
        }
        // The launcher may have made the folder already, for the game's settings.
        let is_new = flags.user_folder.as_ref().is_some_and(|folder| is_unplayed(folder));
        log::write(&format!("playing {} in language {}", game.display(), install.language()));

        let timeline = flags.user_folder.clone().filter(|_| is_own).map(Timeline::new);
        let mut session = start::start_session(&install, &flags, timeline.as_ref(), start, &mut notes)?;
        if let Some(folder) = found
            && let Err(error) = folder.remember()
        {
            notes.push(format!("{error:#}"));
        }
        if flags.record.is_some() {
            notes.push(RECORDING_NOTE.to_owned());
        }
        // The first time that a game is played, it takes over the progress in the original's settings.
        if is_new && let Some(documents) = &documents {
            for command in flags.profile().imports(documents) {
                _ = session.game.command(&command);
            }
        }
        match timeline {
            Some(_) => session.game.watch_for_moments(),
            None => session.game.keep_history(),
        }
        let writer = timeline.map(|timeline| MomentWriter::start(timeline, draws_pictures));
        let mut play = Self {
            map: session.game.map().to_owned(),
            session,
            install,
            flags,
            game: game.to_owned(),
            home: home.clone(),
            writer,
            kept_at: 0.0,
            fallback_at: 0.0,
            input: Vec::new(),
            draws_pictures,
            last_report: None,
            watcher: None,
            reload_error: None,
            console_lines: Vec::new(),
            notices: Vec::new(),
        };
        play.watch_mods()?;
        play.release_held_keys();
        play.show_messages();
        for note in notes {
            play.notify(note);
        }
        Ok(play)
    }

    /// Releases the keys that were down when the moment was taken, since the player is not holding them any more.
    fn release_held_keys(&mut self) {
        self.input.extend(self.session.game.held_keys().iter().map(|&key| InputEvent::Release(key)));
    }

    /// Logs a message, and shows it on the terminal, in the console and on screen.
    fn notify(&mut self, text: String) {
        log::write(&text);
        output::note(format!("note: {text}"));
        self.console_lines.push(text.clone());
        self.notices.push(text);
    }

    fn show_messages(&mut self) {
        for message in self.session.game.take_messages() {
            if message.kind != MessageKind::Event {
                log::write(&message.to_string());
                self.console_lines.push(message.to_string());
            }
            match message.kind {
                MessageKind::Log if !self.flags.log => {}
                MessageKind::Log | MessageKind::Event => _ = output::print_line(&message.text),
                _ => output::note_lines(message),
            }
        }
    }

    /// Runs a rewind, an undo or a quick load, and keeps the moment that it leaves. This is refused while a replay is
    /// playing.
    fn go_back(&mut self, go: impl FnOnce(&mut Game) -> Result<String>) -> Result<String> {
        ensure!(self.session.replay.next_step().is_none(), "a replay goes only as it was recorded");
        let outcome = go(&mut self.session.game);
        self.keep_moments_taken();
        outcome
    }

    fn rewind(&mut self, ticks: u64) -> Result<String> {
        self.go_back(|game| {
            let seconds = game.seconds_in_last(ticks);
            game.rewind(ticks)?;
            Ok(format!("Went back {seconds:.1} s"))
        })
    }

    fn undo(&mut self) -> Result<String> {
        self.go_back(|game| {
            game.undo()?;
            Ok("Undone".to_owned())
        })
    }
}

impl Playable for PlaySession {
    fn input(&mut self, event: InputEvent) {
        self.input.push(event);
    }

    fn tick(&mut self, seconds: f32) -> ControlFlow<()> {
        if self.session.replay.next_step().is_none() {
            for event in self.input.drain(..) {
                self.session.input(event);
            }
        }
        // A replay drops the player's input, but a new window size is kept for when the player takes over.
        self.input.retain(|event| matches!(event, InputEvent::Screen { .. }));
        self.session.tick(seconds.into());
        self.show_messages();

        // When a bug report's replay reaches the reported moment, the player takes over.
        if self.flags.resume.is_some() && matches!(self.session.replay, ReplayState::Ended) {
            self.session.replay = ReplayState::None;
            self.release_held_keys();
        }
        self.keep_moments_taken();
        self.keep_timed_moment(moments::SECONDS_BETWEEN_MOMENTS);
        self.renew_fallback();
        if self.session.game.map() != self.map {
            self.session.game.map().clone_into(&mut self.map);
            log::write(&format!("entered {}", self.map));
        }
        let is_over = self.session.is_over(self.flags.seconds.unwrap_or(f64::INFINITY));
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn frame(&mut self) -> Frame {
        self.session.frame()
    }

    fn particles(&mut self, alpha: f32) -> Box<dyn EmitterSource + '_> {
        Box::new(self.session.game.particles(alpha))
    }

    fn sound(&self) -> Soundscape {
        self.session.game.sound()
    }

    fn game(&mut self) -> Option<&mut Game> {
        Some(&mut self.session.game)
    }

    fn execute(&mut self, command: HostCommand) -> Result<Option<String>, Cause> {
        Ok(match command {
            HostCommand::QuickSave => {
                self.quick_save().context("Not saved")?;
                // The player is told once the moment has reached the disk.
                None
            }
            HostCommand::QuickLoad => Some(self.quick_load().context("Not loaded")?),
            HostCommand::Rewind(ticks) => Some(self.rewind(ticks).context("Not rewound")?),
            HostCommand::Undo => Some(self.undo().context("Not undone")?),
            HostCommand::Report => Some(self.report(None).context("No bug report was written")?),
            HostCommand::Reload => {
                self.ask_for_reload().context("Not reloaded")?;
                None
            }
            _ => None,
        })
    }

    fn follow_files(&mut self) -> bool {
        self.watcher.as_ref().and_then(Watcher::take).is_some_and(|rebuilt| self.take_up(rebuilt))
    }

    fn reload_error(&self) -> Option<&str> {
        self.reload_error.as_deref()
    }

    fn skipping(&self) -> Skipping {
        match () {
            _ if self.session.is_skipping() => Skipping::Now,
            _ if self.session.can_skip() => Skipping::Possible,
            _ => Skipping::No,
        }
    }

    fn last_report(&self) -> Option<PathBuf> {
        self.last_report.clone()
    }

    fn pause(&mut self) {
        self.keep_timed_moment(moments::MIN_SECONDS_FOR_PAUSE_MOMENT);
    }

    fn leave(&mut self) -> Result<(), Cause> {
        // A recording is closed even if the last moment could not be saved.
        let kept = self.keep_last_moment();
        let outcome = self.session.finish().and(kept);
        if let Err(error) = &outcome {
            log::write(&format!("{error:#}"));
        }
        Ok(outcome?)
    }

    fn report_crash(&mut self, panic: &str) -> Result<Option<String>, Cause> {
        self.keep_moment_before_crash();
        Ok(Some(self.report(Some(panic)).context("No bug report was written")?))
    }

    fn log(&mut self, line: &str) {
        log::write(line);
        self.console_lines.push(line.to_owned());
    }

    fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.console_lines)
    }

    fn take_notices(&mut self) -> Vec<String> {
        self.report_written_moments(Wait::No);
        std::mem::take(&mut self.notices)
    }
}
