//! When a sitting keeps a moment, and its quick saves.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, ensure};
use wandwork_engine::Moment;

use super::Sitting;
use super::beginning::note_of_losses;
use crate::timeline::{Kind, read_snapshot};

pub(super) const SECONDS_BETWEEN_MOMENTS: f64 = 60.0;
/// A pause keeps one too, since a computer may be shut down in it, unless hardly anything has been played.
pub(super) const SECONDS_WORTH_KEEPING: f64 = 3.0;
/// What a logout that gives no warning can lose.
const SECONDS_BETWEEN_LAST_RESORTS: f64 = 2.0;
/// How long before a crash its moment is, so that there is time to do something else.
const SECONDS_BEFORE_CRASH: f64 = 3.0;
const NO_FOLDER: &str = "a replay has no quick saves";

impl Sitting {
    /// A title screen is no place to go on from, so nothing is kept of it.
    fn keep(&mut self, kind: Kind, moment: Moment) -> Result<()> {
        (self.kept_at, self.last_resort_at) = (self.session.time, self.session.time);
        let Some(keeper) = self.keeper.as_mut().filter(|_| !moment.is_at_title) else { return Ok(()) };
        keeper.keep(keeper.timeline.head(kind, &moment, &self.install), moment)
    }

    fn keep_now(&mut self, kind: Kind) -> Result<()> {
        if self.keeper.is_none() {
            return Ok(());
        }
        let moment = self.session.game.moment()?;
        self.keep(kind, moment)
    }

    fn tell_of_failure(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.tell(format!("Not saved: {error:#}"));
        }
    }

    /// Those that the game has taken by itself.
    pub(super) fn keep_moments_taken(&mut self) {
        for (occasion, moment) in self.session.game.take_moments() {
            let outcome = self.keep(Kind::of(occasion), moment);
            self.tell_of_failure(outcome);
        }
    }

    /// If so many seconds have been played since the last.
    pub(super) fn keep_timed_moment(&mut self, seconds: f64) {
        if self.session.time - self.kept_at >= seconds {
            self.kept_at = self.session.time;
            let outcome = self.keep_now(Kind::Timed);
            self.tell_of_failure(outcome);
        }
    }

    pub(super) fn renew_last_resort(&mut self) {
        if self.session.time - self.last_resort_at >= SECONDS_BETWEEN_LAST_RESORTS
            && let Some(keeper) = &mut self.keeper
            && self.session.game.is_settled()
        {
            self.last_resort_at = self.session.time;
            if let Some(moment) = self.session.game.moment().ok().filter(|moment| !moment.is_at_title) {
                keeper.keep_as_last_resort(keeper.timeline.head(Kind::Left, &moment, &self.install), moment);
            }
        }
    }

    /// It fails if the moment has not reached the disk.
    pub(super) fn keep_last_moment(&mut self) -> Result<()> {
        self.tell_of_moments(true);
        self.keep_now(Kind::Left)?;
        let outcomes = self.keeper.iter_mut().flat_map(|keeper| keeper.take_outcomes(true));
        outcomes
            .into_iter()
            .try_for_each(|(_, outcome)| outcome.map(drop))
            .context("the game was not saved on leaving")
    }

    pub(super) fn keep_moment_before_crash(&mut self) {
        let game = &self.session.game;
        // What crashed the game may crash this too.
        if let Ok(Ok(moment)) =
            catch_unwind(AssertUnwindSafe(|| game.earlier_moment(game.ticks_in_last(SECONDS_BEFORE_CRASH))))
        {
            let outcome = self.keep(Kind::Left, moment);
            self.tell_of_failure(outcome);
        }
    }

    /// The player hears of a quick save only once it is on the disk.
    pub(super) fn tell_of_moments(&mut self, waits: bool) {
        for (kind, outcome) in
            self.keeper.as_mut().map(|keeper| keeper.take_outcomes(waits)).unwrap_or_default()
        {
            if kind == Kind::Quick && outcome.is_ok() {
                self.tell("Quick saved".to_owned());
            }
            self.tell_of_failure(outcome.map(drop));
        }
    }

    pub(super) fn quick_save(&mut self) -> Result<()> {
        ensure!(self.keeper.is_some(), NO_FOLDER);
        let moment = self.session.game.moment()?;
        ensure!(!moment.is_at_title, "this is the title screen");
        self.keep(Kind::Quick, moment)
    }

    pub(super) fn quick_load(&mut self) -> Result<String> {
        self.tell_of_moments(true);
        let (game, install) = (&self.session.game, self.install.clone());
        let timeline = &self.keeper.as_ref().context(NO_FOLDER)?.timeline;
        let saves = timeline.quick_saves((!game.is_at_title()).then(|| game.playthrough()));
        self.go_back(|game| {
            let mut first_failure = None;
            for entry in saves {
                let loaded = read_snapshot(&entry.file, &install).and_then(|(snapshot, note)| {
                    game.restore(&entry.file.display().to_string(), snapshot)?;
                    Ok(note)
                });
                match loaded {
                    Err(error) => _ = first_failure.get_or_insert(error),
                    Ok(note) => {
                        let passed_over =
                            first_failure.map(|why| format!("{why:#}. An earlier one was loaded"));
                        let notes = [
                            passed_over.or(Some("Quick save loaded".to_owned())),
                            note,
                            note_of_losses(&game.losses()),
                        ];
                        return Ok(notes.into_iter().flatten().collect::<Vec<_>>().join(". "));
                    }
                }
            }
            Err(first_failure.unwrap_or_else(|| anyhow!("there is no quick save")))
        })
    }
}
