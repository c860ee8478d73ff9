//! A game that a person is playing: its log, its quick saves and autosaves, and what a bug report will need.

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wandwork_engine::{Game, InputEvent, MessageKind};
use wandwork_package::Install;
use wandwork_platform::{Errand, Home, Playable, Started, Step};
use wandwork_world::Frame;

use super::log;
use super::moments::{Moment, Moments, first_usable};
use super::trail::Trail;
use crate::bug_report::BugReport;
use crate::files::read_file;
use crate::flags::{Flags, Rate};
use crate::output;
use crate::session::Session;
use crate::tape::Tape;

pub(super) fn start(
    install: Install,
    game: &Path,
    flags: Flags,
    home: &Home,
    continues: bool,
) -> Result<Started> {
    let sitting = Sitting::start(install.into(), game, flags, home, continues)?;
    let step = match sitting.flags.rate() {
        _ if let Some(seconds) = sitting.session.tape.next_step() => Step::Fixed(seconds as f32),
        Rate::Fixed(hz) => Step::Fixed(hz.recip() as f32),
        Rate::Variable => Step::Variable,
    };
    Ok(Started::new(sitting, step))
}

struct Sitting {
    session: Session,
    install: Arc<Install>,
    flags: Flags,
    game: PathBuf,
    home: Home,
    /// Held back until its tick, since a snapshot leaves out what is queued.
    input: Vec<InputEvent>,
    /// `None` while a replay is recorded or played, since a game has one recorder.
    trail: Option<Trail>,
    /// That of the last tick.
    map: String,
    for_console: Vec<String>,
}

impl Sitting {
    fn start(
        install: Arc<Install>,
        game: &Path,
        mut flags: Flags,
        home: &Home,
        continues: bool,
    ) -> Result<Self> {
        let (folder, documents) = (flags.profile().user_folder(home, game), flags.profile().documents());
        // A replay must hold all that its game depends on, and someone else's report must not touch our saves.
        let is_report = flags.resume.as_deref().is_some_and(BugReport::is_one);
        let is_own = flags.record.is_none() && flags.replay.is_none() && !is_report;
        flags.user_folder = flags.user_folder.or(is_own.then_some(folder));
        flags.retail_saves.extend(documents.iter().filter(|_| is_own).map(|folder| folder.join("Save")));
        let is_new = flags.user_folder.as_ref().is_some_and(|folder| !folder.exists());
        log::write(&format!("playing {} in language {}", game.display(), install.language()));

        let (mut session, passed_over) = match flags.user_folder.clone().filter(|_| continues) {
            Some(folder) => {
                first_usable(Moments(folder).latest_first(), "there is nothing to continue", |file| {
                    Session::start(install.clone(), &Flags { resume: Some(file), ..flags.clone() })
                })?
            }
            None => (Session::start(install.clone(), &flags)?, None),
        };
        let notes = passed_over.into_iter().chain(flags.record.as_ref().map(|_| {
            "a recording starts from the game's shipped settings, and its saves last only as long as it does".to_owned()
        }));
        for note in notes {
            log::write(&note);
            output::note(format!("note: {note}"));
        }
        for command in documents.filter(|_| is_new).iter().flat_map(|folder| flags.profile().imports(folder))
        {
            _ = session.game.command(&command);
        }
        let (map, game, home) = (session.game.map().to_owned(), game.to_owned(), home.clone());
        let (input, trail, for_console) = Default::default();
        let mut sitting = Self { session, install, flags, game, home, input, trail, map, for_console };
        sitting.show_messages();
        sitting.start_trail();
        Ok(sitting)
    }

    fn show_messages(&mut self) {
        for message in self.session.game.take_messages() {
            if message.kind != MessageKind::Event {
                log::write(&message.to_string());
                self.for_console.push(message.to_string());
            }
            match message.kind {
                MessageKind::Log if !self.flags.log => {}
                // A closed pipe is no reason to end a game that someone is playing.
                MessageKind::Log | MessageKind::Event => _ = output::print_line(&message.text),
                _ => output::note_lines(message),
            }
        }
    }

    fn start_trail(&mut self) {
        if matches!(self.session.tape, Tape::None) {
            let trail = Trail::start(&mut self.session.game);
            self.trail =
                trail.inspect_err(|error| log::write(&format!("no snapshot for reports: {error:#}"))).ok();
        }
    }

    fn moments(&self) -> Result<Moments> {
        self.flags.user_folder.clone().map(Moments).context("a replay has no quick saves")
    }

    /// The map that a game starts with is its title screen, which is no place to go on from.
    fn autosave(&mut self, moment: Moment) {
        let title = self
            .install
            .defaults()
            .get("URL", "LocalMap")
            .and_then(|url| url.trim().split(['.', '?']).next());
        if !title.is_some_and(|title| title.eq_ignore_ascii_case(&self.map))
            && let Ok(moments) = self.moments()
            && let Err(error) = moments.keep(moment, &mut self.session.game)
        {
            let text = format!("the autosave failed: {error:#}");
            log::write(&text);
            output::note(format!("note: {text}"));
            self.for_console.push(text);
        }
    }

    fn quick_load(&mut self) -> Result<String> {
        ensure!(matches!(self.session.tape, Tape::None), "a replay has no quick saves");
        let files = self.moments()?.of_kind(Moment::Quick);
        let ((), passed_over) = first_usable(files, "there is no quick save", |file| {
            Ok(self.session.game.restore(&file.display().to_string(), read_file(&file)?)?)
        })?;
        self.session.game.map().clone_into(&mut self.map);
        self.start_trail();
        Ok(passed_over.unwrap_or("Quick save loaded".to_owned()))
    }

    /// After a crash, the game is in mid-tick and is asked for nothing but its recording.
    fn report(&mut self, crash: Option<&str>) -> Result<String> {
        let game = &mut self.session.game;
        let (snapshot, replay) = match (self.trail.take(), crash) {
            (Some(trail), Some(_)) => trail.end_in_crash(game),
            (Some(trail), None) => trail.end(game),
            (None, Some(_)) => Default::default(),
            (None, None) => (game.snapshot()?, String::new()),
        };
        let state_hash = crash.is_none().then(|| game.state_hash());
        if crash.is_none() {
            self.start_trail();
        }
        let report =
            BugReport { snapshot, replay, language: self.install.language().to_owned(), saves: None };
        let about = serde_json::json!({
            "game": self.game.display().to_string(),
            "mods": self.flags.choice.mods.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>(),
            "map": self.map,
            "state_hash": state_hash.map(|hash| format!("{hash:016x}")),
            "crash": crash,
        });
        let own_saves = self.flags.user_folder.iter().map(|folder| folder.join("Save"));
        let saves: Vec<_> = own_saves.chain(self.flags.retail_saves.iter().cloned()).collect();
        let path =
            report.write(&self.home, about, &log::recent(), &self.install, self.flags.profile(), &saves)?;
        Ok(format!("A bug report is in {}", path.display()))
    }
}

impl Playable for Sitting {
    fn input(&mut self, event: InputEvent) {
        self.input.push(event);
    }

    fn tick(&mut self, seconds: f32) -> ControlFlow<()> {
        if self.session.tape.next_step().is_none() {
            self.input.iter().for_each(|event| self.session.game.input(event.clone()));
            self.input.clear();
        }
        self.input.retain(|event| matches!(event, InputEvent::Screen { .. }));
        self.trail.iter_mut().for_each(|trail| trail.before_tick(seconds));
        self.session.tick(seconds.into());
        self.trail.iter_mut().for_each(Trail::after_tick);
        self.show_messages();

        // The player takes over at the moment of a report.
        let has_taken_over = self.flags.resume.is_some() && matches!(self.session.tape, Tape::Ended);
        if has_taken_over {
            self.session.tape = Tape::None;
        }
        let has_entered = self.session.game.map() != self.map;
        if has_entered {
            self.session.game.map().clone_into(&mut self.map);
            log::write(&format!("entered {}", self.map));
            self.autosave(Moment::Auto);
        }
        if has_taken_over || has_entered || self.trail.as_ref().is_some_and(Trail::is_long) {
            self.start_trail();
        }
        let is_over = self.session.is_over(self.flags.seconds.unwrap_or(f64::INFINITY));
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn frame(&mut self) -> Frame {
        self.session.game.frame()
    }

    fn game(&mut self) -> Option<&mut Game> {
        Some(&mut self.session.game)
    }

    fn shows_its_game(&self) -> bool {
        true
    }

    fn serve(&mut self, errand: Errand) -> Option<String> {
        let outcome = match errand {
            Errand::QuickSave => {
                let kept =
                    self.moments().and_then(|moments| moments.keep(Moment::Quick, &mut self.session.game));
                kept.map(|()| "Quick saved".to_owned()).context("Not saved")
            }
            Errand::QuickLoad => self.quick_load().context("Not loaded"),
            Errand::Report => self.report(None).context("No bug report was written"),
            Errand::Crash(message) => self.report(Some(message)).context("No bug report was written"),
            Errand::Note(text) => {
                log::write(text);
                self.for_console.push(text.to_owned());
                return None;
            }
            Errand::Leave => {
                if self.flags.input.is_none() {
                    self.autosave(Moment::Left);
                }
                let finished = self.session.finish();
                return finished.err().map(|error| format!("{error:#}")).inspect(|error| log::write(error));
            }
            _ => return None,
        };
        Some(outcome.unwrap_or_else(|error| format!("{error:#}")))
    }

    fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.for_console)
    }
}
