//! When a play session keeps a moment, and how it quick saves and quick loads.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, ensure};
use wandwork_engine::Moment;

use super::PlaySession;
use super::start::note_on_losses;
use crate::timeline::{MomentKind, Wait, read_snapshot};

pub(super) const SECONDS_BETWEEN_MOMENTS: f64 = 60.0;
/// A pause keeps a moment, since the computer may be shut down during it, if at least this many seconds have been
/// played since the last moment.
pub(super) const MIN_SECONDS_FOR_PAUSE_MOMENT: f64 = 3.0;
/// How often the fallback moment is renewed, and so how much play a logout with no warning can lose.
const SECONDS_BETWEEN_FALLBACKS: f64 = 2.0;
/// The moment that a crash keeps is this much earlier, so that the player has time to avoid the crash.
const SECONDS_BEFORE_CRASH: f64 = 3.0;
const NO_FOLDER: &str = "a replay has no quick saves";

impl PlaySession {
    /// Queues a moment for writing. A moment of the title screen is dropped, since that is no place to go on from.
    fn keep(&mut self, kind: MomentKind, moment: Moment) -> Result<()> {
        self.kept_at = self.session.time;
        self.fallback_at = self.session.time;
        let Some(writer) = self.writer.as_mut().filter(|_| !moment.is_at_title) else { return Ok(()) };
        writer.keep(writer.timeline.new_header(kind, &moment, &self.install), moment)
    }

    fn keep_now(&mut self, kind: MomentKind) -> Result<()> {
        if self.writer.is_none() {
            return Ok(());
        }
        let moment = self.session.game.moment()?;
        self.keep(kind, moment)
    }

    fn report_failure(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.notify(format!("Not saved: {error:#}"));
        }
    }

    /// Keeps the moments that the engine has taken by itself, at saves, loads and changes of level.
    pub(super) fn keep_moments_taken(&mut self) {
        for (occasion, moment) in self.session.game.take_moments() {
            let outcome = self.keep(MomentKind::of(occasion), moment);
            self.report_failure(outcome);
        }
    }

    /// Keeps a moment if `seconds` have been played since the last.
    pub(super) fn keep_timed_moment(&mut self, seconds: f64) {
        if self.session.time - self.kept_at >= seconds {
            self.kept_at = self.session.time;
            let outcome = self.keep_now(MomentKind::Timed);
            self.report_failure(outcome);
        }
    }

    /// Holds a recent moment in memory, to be written if the process exits without leaving the game.
    pub(super) fn renew_fallback(&mut self) {
        if self.session.time - self.fallback_at >= SECONDS_BETWEEN_FALLBACKS
            && let Some(writer) = &mut self.writer
            && self.session.game.is_settled()
        {
            self.fallback_at = self.session.time;
            if let Some(moment) = self.session.game.moment().ok().filter(|moment| !moment.is_at_title) {
                writer.hold_as_fallback(
                    writer.timeline.new_header(MomentKind::Left, &moment, &self.install),
                    moment,
                );
            }
        }
    }

    /// Keeps the moment of leaving, and waits for it. Fails if it has not reached the disk.
    pub(super) fn keep_last_moment(&mut self) -> Result<()> {
        self.report_written_moments(Wait::Yes);
        self.keep_now(MomentKind::Left)?;
        if let Some(writer) = &mut self.writer {
            for (_, outcome) in writer.take_outcomes(Wait::Yes) {
                outcome.context("the game was not saved on leaving")?;
            }
        }
        Ok(())
    }

    pub(super) fn keep_moment_before_crash(&mut self) {
        let game = &self.session.game;
        // Whatever crashed the game may also crash the replay that reaches the earlier moment.
        if let Ok(Ok(moment)) =
            catch_unwind(AssertUnwindSafe(|| game.earlier_moment(game.ticks_in_last(SECONDS_BEFORE_CRASH))))
        {
            let outcome = self.keep(MomentKind::Left, moment);
            self.report_failure(outcome);
        }
    }

    /// Tells the player of each quick save that has reached the disk, and of each moment that could not be written.
    pub(super) fn report_written_moments(&mut self, wait: Wait) {
        let Some(writer) = &mut self.writer else { return };
        for (kind, outcome) in writer.take_outcomes(wait) {
            if kind == MomentKind::Quick && outcome.is_ok() {
                self.notify("Quick saved".to_owned());
            }
            self.report_failure(outcome.map(drop));
        }
    }

    pub(super) fn quick_save(&mut self) -> Result<()> {
        ensure!(self.writer.is_some(), NO_FOLDER);
        let moment = self.session.game.moment()?;
        ensure!(!moment.is_at_title, "this is the title screen");
        self.keep(MomentKind::Quick, moment)
    }

    /// Loads the latest quick save that works, and returns a message for the player.
    pub(super) fn quick_load(&mut self) -> Result<String> {
        self.report_written_moments(Wait::Yes);
        let game = &self.session.game;
        let install = self.install.clone();
        let timeline = &self.writer.as_ref().context(NO_FOLDER)?.timeline;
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
                            note_on_losses(&game.losses()),
                        ];
                        return Ok(notes.into_iter().flatten().collect::<Vec<_>>().join(". "));
                    }
                }
            }
            Err(first_failure.unwrap_or_else(|| anyhow!("there is no quick save")))
        })
    }
}
