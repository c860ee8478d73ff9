//! A game that a person is playing: its log, its moments, and its bug reports.

mod beginning;
mod moments;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wandwork_engine::{Game, InputEvent, MessageKind};
use wandwork_package::Install;
use wandwork_platform::{Errand, Home, Playable, Started, Step};
use wandwork_world::sound::Soundscape;
use wandwork_world::{EmitterSource, Frame};

pub(super) use self::beginning::Start;
use super::log;
use crate::bug_report::BugReport;
use crate::flags::{Flags, Rate};
use crate::output;
use crate::session::Session;
use crate::tape::Tape;
use crate::timeline::{self, Keeper, Timeline};
use crate::user_folder::UserFolder;

pub(super) fn start(
    install: Install,
    game: &Path,
    flags: Flags,
    home: &Home,
    start: Start,
) -> Result<Started> {
    let sitting = Sitting::start(install.into(), game, flags, home, start, true)?;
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
    /// `None` while a replay is recorded or played, which is nobody's progress.
    keeper: Option<Keeper>,
    /// The session's time at the last moment that was kept.
    kept_at: f64,
    /// The same, with those that are only held in memory.
    last_resort_at: f64,
    /// Held back until its tick, since a replay that is playing must get none.
    input: Vec<InputEvent>,
    /// That of the last tick.
    map: String,
    for_console: Vec<String>,
    for_player: Vec<String>,
}

impl Sitting {
    fn start(
        install: Arc<Install>,
        game: &Path,
        mut flags: Flags,
        home: &Home,
        start: Start,
        draws_pictures: bool,
    ) -> Result<Self> {
        let (documents, mut notes) = (flags.profile().documents(), Vec::new());
        // A replay must hold all that its game depends on, and someone else's report must not touch our saves.
        let is_report = flags.resume.as_deref().is_some_and(BugReport::is_one);
        let is_own = flags.record.is_none() && flags.replay.is_none() && !is_report;
        let found =
            (is_own && flags.user_folder.is_none()).then(|| UserFolder::find(home, game, flags.profile()));
        let found = found.transpose()?;
        flags.user_folder = flags.user_folder.or(found.as_ref().map(|folder| folder.path.clone()));
        flags.retail_saves.extend(documents.iter().filter(|_| is_own).map(|folder| folder.join("Save")));
        let is_new = flags.user_folder.as_ref().is_some_and(|folder| !folder.exists());
        log::write(&format!("playing {} in language {}", game.display(), install.language()));

        let timeline = flags.user_folder.clone().filter(|_| is_own).map(Timeline::new);
        let mut session = beginning::begin(&install, &flags, timeline.as_ref(), start, &mut notes)?;
        notes.extend(found.and_then(|folder| folder.remember().err()).map(|error| format!("{error:#}")));
        notes.extend(flags.record.as_ref().map(|_| {
            "A recording starts from the game's shipped settings, and its saves last only as long as it does".to_owned()
        }));
        for command in documents.filter(|_| is_new).iter().flat_map(|folder| flags.profile().imports(folder))
        {
            _ = session.game.command(&command);
        }
        match timeline {
            Some(_) => session.game.watch_for_moments(),
            None => session.game.keep_history(),
        }
        let keeper = timeline.map(|timeline| Keeper::start(timeline, draws_pictures));
        let (map, game, home) = (session.game.map().to_owned(), game.to_owned(), home.clone());
        let (kept_at, last_resort_at, input, for_console, for_player) = Default::default();
        let mut sitting = Self {
            session,
            install,
            flags,
            game,
            home,
            keeper,
            kept_at,
            last_resort_at,
            input,
            map,
            for_console,
            for_player,
        };
        sitting.let_go_of_keys();
        sitting.show_messages();
        notes.into_iter().for_each(|note| sitting.tell(note));
        Ok(sitting)
    }

    /// Those that were down when a moment was taken are no longer.
    fn let_go_of_keys(&mut self) {
        self.input.extend(self.session.game.held_keys().iter().map(|&key| InputEvent::Release(key)));
    }

    fn tell(&mut self, text: String) {
        log::write(&text);
        output::note(format!("note: {text}"));
        self.for_console.push(text.clone());
        self.for_player.push(text);
    }

    fn show_messages(&mut self) {
        for message in self.session.game.take_messages() {
            if message.kind != MessageKind::Event {
                log::write(&message.to_string());
                self.for_console.push(message.to_string());
            }
            match message.kind {
                MessageKind::Log if !self.flags.log => {}
                MessageKind::Log | MessageKind::Event => _ = output::print_line(&message.text),
                _ => output::note_lines(message),
            }
        }
    }

    /// Going back, which a replay that is playing does only as it was recorded.
    fn go_back(&mut self, go: impl FnOnce(&mut Game) -> Result<String>) -> Result<String> {
        ensure!(self.session.tape.next_step().is_none(), "a replay goes only as it was recorded");
        let outcome = go(&mut self.session.game);
        self.keep_moments_taken();
        outcome
    }

    /// After a crash, the game is in mid-tick and is asked for nothing but its history.
    fn report(&mut self, crash: Option<&str>) -> Result<String> {
        let game = &mut self.session.game;
        let (snapshot, replay) = game.recent_play().context("the game has no snapshot")?;
        let state_hash = crash.is_none().then(|| game.state_hash());
        let report = BugReport {
            snapshot: snapshot.to_bytes(),
            replay,
            language: self.install.language().to_owned(),
            mods: timeline::mods_of(&self.install).into_iter().map(PathBuf::from).collect(),
            saves: None,
        };
        let about = serde_json::json!({
            "game": self.game.display().to_string(),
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

    fn leave(&mut self) -> Result<()> {
        let kept = self.keep_last_moment();
        self.session.finish().and(kept)
    }
}

impl Playable for Sitting {
    fn input(&mut self, event: InputEvent) {
        self.input.push(event);
    }

    fn tick(&mut self, seconds: f32) -> ControlFlow<()> {
        if self.session.tape.next_step().is_none() {
            self.input.drain(..).for_each(|event| self.session.game.input(event));
        }
        self.input.retain(|event| matches!(event, InputEvent::Screen { .. }));
        self.session.tick(seconds.into());
        self.show_messages();

        // The player takes over at the moment of a report.
        if self.flags.resume.is_some() && matches!(self.session.tape, Tape::Ended) {
            self.session.tape = Tape::None;
            self.let_go_of_keys();
        }
        self.keep_moments_taken();
        self.keep_timed_moment(moments::SECONDS_BETWEEN_MOMENTS);
        self.renew_last_resort();
        if self.session.game.map() != self.map {
            self.session.game.map().clone_into(&mut self.map);
            log::write(&format!("entered {}", self.map));
        }
        let is_over = self.session.is_over(self.flags.seconds.unwrap_or(f64::INFINITY));
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn frame(&mut self) -> Frame {
        self.session.game.frame()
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

    fn serve(&mut self, errand: Errand) -> Option<String> {
        let outcome = match errand {
            Errand::QuickSave => {
                return self.quick_save().context("Not saved").err().map(|it| format!("{it:#}"));
            }
            Errand::QuickLoad => self.quick_load().context("Not loaded"),
            Errand::Rewind(ticks) => self
                .go_back(|game| {
                    let seconds = game.seconds_in_last(ticks);
                    game.rewind(ticks)?;
                    Ok(format!("Went back {seconds:.1} s"))
                })
                .context("Not rewound"),
            Errand::Undo => {
                self.go_back(|game| Ok(game.undo().map(|()| "Undone".to_owned())?)).context("Not undone")
            }
            Errand::Pause => {
                self.keep_timed_moment(moments::SECONDS_WORTH_KEEPING);
                return None;
            }
            Errand::Report => self.report(None).context("No bug report was written"),
            Errand::Crash(message) => {
                self.keep_moment_before_crash();
                self.report(Some(message)).context("No bug report was written")
            }
            Errand::Note(text) => {
                log::write(text);
                self.for_console.push(text.to_owned());
                return None;
            }
            Errand::Leave => {
                return self.leave().err().map(|error| format!("{error:#}")).inspect(|it| log::write(it));
            }
            _ => return None,
        };
        Some(outcome.unwrap_or_else(|error| format!("{error:#}")))
    }

    fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.for_console)
    }

    fn take_notices(&mut self) -> Vec<String> {
        self.tell_of_moments(false);
        std::mem::take(&mut self.for_player)
    }
}
