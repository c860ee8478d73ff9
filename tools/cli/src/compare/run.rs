//! One scheduler's run by itself: what it reached, where its actors were, and what it cost.

use anyhow::{Result, ensure};
use wandwork_engine::{Game, MessageKind};

use super::Plan;
use super::cast::{Cast, Casting};
use super::divergence::Checkpoints;
use super::drift::Tracks;
use super::milestones::{Kind, Milestones, When};
use crate::flags::Flags;
use crate::output;
use crate::session::Session;

/// A run whose ticks take less than this many milliseconds on average is played again, only to be timed. A short tick
/// runs from the processor's caches, which recording disturbs. A long one has outgrown them anyway.
const SHORT_TICK_MS: f64 = 1.0;
/// Bounds the memory of a run's actors and milestones together, at about a gigabyte.
const MAX_RECORDS: usize = 2_000_000;
/// Bounds the lines of `--events` that a run keeps.
const MAX_TRACED: usize = 1_000_000;

pub(super) struct Run {
    pub scheduler: String,
    pub flags: Flags,
    pub end: When,
    /// Whether the game ended itself before the time was up.
    pub has_quit: bool,
    pub state_hash: u64,
    pub tick_ms: Vec<f64>,
    pub counters: Vec<(String, u64)>,
    /// The maps that were played, each with the time at which it was entered.
    pub levels: Vec<(String, When)>,
    /// The lines of `--events`, and those of its names that gave none.
    pub traced: Vec<String>,
    pub untraced: Vec<String>,
    pub milestones: Milestones,
    pub tracks: Tracks,
    pub checkpoints: Checkpoints,
}

impl Run {
    pub(super) fn record(plan: &Plan, flags: Flags, cast: &mut Cast, shows_messages: bool) -> Result<Self> {
        let mut session = (plan.start)(&flags)?;
        let seconds = session.length(&flags);
        let mut run = Self {
            scheduler: flags.scheduler.clone().unwrap_or_default(),
            flags,
            end: When::default(),
            has_quit: false,
            state_hash: 0,
            tick_ms: Vec::new(),
            counters: Vec::new(),
            levels: Vec::new(),
            traced: Vec::new(),
            untraced: Vec::new(),
            milestones: Milestones::default(),
            tracks: Tracks::default(),
            checkpoints: Checkpoints::default(),
        };
        let mut casting = Casting::default();
        session.game.record_outcomes();
        run.enter_level(&session.game);
        loop {
            let is_over = session.is_over(seconds);
            run.take_messages(&mut session.game, shows_messages);
            run.take_outcomes(&mut session.game, &mut casting, cast);
            if is_over || run.tracks.is_due(run.end.tick) {
                run.take_places(&mut session.game, &mut casting, cast);
            }
            run.checkpoints.offer(run.end.tick, &session.game);
            ensure!(
                casting.ids.len() + run.milestones.len() <= MAX_RECORDS && run.traced.len() <= MAX_TRACED,
                "too much has happened by tick {} to keep: compare fewer seconds, or follow fewer actors",
                run.end.tick
            );
            if is_over {
                break;
            }
            run.tick(&mut session);
        }
        run.has_quit = session.game.wants_exit();
        if run.has_quit {
            run.milestones.reach(Kind::Level, session.game.map(), "the game", "quits", run.end);
        }
        session.finish()?;
        run.state_hash = session.game.state_hash();
        run.counters = session.game.scheduler_counters();
        run.untraced = session.game.untraced_names();
        drop(session);
        let is_short = run.tick_ms.iter().sum::<f64>() < SHORT_TICK_MS * run.end.tick as f64;
        if is_short || !run.flags.events.is_empty() {
            run.time_alone(plan)?;
        }
        Ok(run)
    }

    /// Frees what only a comparison with another run needs.
    pub(super) fn forget_details(&mut self) {
        (self.milestones, self.tracks, self.checkpoints) = Default::default();
    }

    fn tick(&mut self, session: &mut Session) {
        let (ticks_in_level, jumps) = (session.game.ticks_in_level(), session.game.jumps());
        self.tick_ms.push(session.tick(self.flags.step(self.end.tick)));
        self.end = When { tick: self.end.tick + 1, seconds: session.time };
        let game = &session.game;
        let has_restarted = game.ticks_in_level() < ticks_in_level && game.jumps() == jumps;
        if has_restarted || self.levels.last().is_some_and(|(map, _)| map != game.map()) {
            self.enter_level(game);
        }
    }

    fn enter_level(&mut self, game: &Game) {
        self.levels.push((game.map().to_owned(), self.end));
        self.milestones.reach(
            Kind::Level,
            game.map(),
            "the game",
            &format!("enters {}", game.map()),
            self.end,
        );
    }

    fn take_messages(&mut self, game: &mut Game, are_shown: bool) {
        for message in game.take_messages() {
            if message.kind == MessageKind::Error {
                let cause = message.text.lines().next().unwrap_or_default();
                self.milestones.reach(
                    Kind::Error,
                    game.map(),
                    "script",
                    &format!("fails: {cause}"),
                    self.end,
                );
            }
            match message.kind {
                MessageKind::Event => self.traced.push(message.text),
                MessageKind::Log if !self.flags.log => {}
                _ if are_shown => output::note_lines(message),
                _ => {}
            }
        }
    }

    fn take_outcomes(&mut self, game: &mut Game, casting: &mut Casting, cast: &mut Cast) {
        casting.catch_up(game.participants(), cast);
        for (participant, happening) in game.take_outcomes() {
            let id = casting.ids[participant];
            self.milestones.note(&cast.member(id).map, &cast.describe(id), &happening, self.end);
        }
    }

    fn take_places(&mut self, game: &mut Game, casting: &mut Casting, cast: &mut Cast) {
        let (places, player) = game.places();
        casting.catch_up(game.participants(), cast);
        let places = places.into_iter().map(|(participant, place)| (casting.ids[participant], place));
        self.tracks.add(self.end, places.collect(), player.map(|player| casting.ids[player]));
    }

    /// Plays the run again as `simulate` would, with nothing recorded, and keeps those times.
    fn time_alone(&mut self, plan: &Plan) -> Result<()> {
        let mut session = (plan.start)(&Flags { events: Vec::new(), ..self.flags.clone() })?;
        for (tick, ms) in self.tick_ms.iter_mut().enumerate() {
            *ms = session.tick(self.flags.step(tick));
            session.game.take_messages();
        }
        if session.game.state_hash() != self.state_hash {
            output::note(format!("note: {} is not deterministic, so its results vary", self.scheduler));
        }
        Ok(())
    }
}
