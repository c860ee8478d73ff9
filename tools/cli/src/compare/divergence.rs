//! Finds the first value that differs between two runs, however little it matters, by playing them again in step.

use anyhow::Result;
use wandwork_engine::{Game, MessageKind};

use super::Plan;
use super::run::Run;
use crate::flags::Flags;
use crate::session::Session;

/// Events are shown for this many ticks either side of a divergence.
const TICKS_AROUND: usize = 1;
const MAX_EVENTS: usize = 200;
/// A level with more actors than this is large. Looking at all of them takes many times as long as a tick does, so it
/// is done only at checkpoints, and then in every tick after the last checkpoint that agreed.
const LARGE_LEVEL: usize = 5000;
const TICKS_BETWEEN_CHECKPOINTS: usize = 60;

pub(super) struct Divergence {
    pub tick: usize,
    pub actor: String,
    pub field: String,
    pub values: [String; 2],
    /// What the actor and the player did around that tick, in each run.
    pub events: [Vec<String>; 2],
}

/// Fingerprints of a run's large levels.
#[derive(Default)]
pub(super) struct Checkpoints {
    /// Each with its tick.
    fingerprints: Vec<(usize, u64)>,
    has_small_level: bool,
}

fn is_large(game: &Game) -> bool {
    game.report().actors > LARGE_LEVEL
}

impl Checkpoints {
    pub(super) fn offer(&mut self, tick: usize, game: &Game) {
        if !tick.is_multiple_of(TICKS_BETWEEN_CHECKPOINTS) {
            return;
        }
        if !is_large(game) {
            self.has_small_level = true;
        } else if tick > 0 {
            self.fingerprints.push((tick, game.fingerprint()));
        }
    }
}

/// The tick up to which two runs are known to agree in their large levels.
fn agreed_until([first, second]: [&Run; 2]) -> usize {
    let [ours, theirs] = [first, second].map(|run| &run.checkpoints.fingerprints);
    let agreed = ours.iter().zip(theirs).take_while(|(ours, theirs)| ours == theirs).count();
    if agreed == ours.len() && first.end == second.end && first.state_hash == second.state_hash {
        return first.end.tick;
    }
    ours[..agreed].last().map_or(0, |&(tick, _)| tick)
}

impl Divergence {
    /// `suspect` is a tick in which the runs' milestones are known to differ.
    pub(super) fn find(plan: &Plan, runs: [&Run; 2], suspect: Option<usize>) -> Result<Option<Self>> {
        let ticks = runs[0].end.tick.min(runs[1].end.tick);
        let mut agreed = if plan.only.is_empty() { agreed_until(runs) } else { 0 };
        if let Some(tick) = suspect {
            agreed = agreed.min(tick.saturating_sub(TICKS_BETWEEN_CHECKPOINTS));
        }
        if agreed >= ticks && !runs[0].checkpoints.has_small_level {
            return Ok(None);
        }
        let start = |run: &Run| (plan.start)(&Flags { events: Vec::new(), ..run.flags.clone() });
        let mut sessions = [start(runs[0])?, start(runs[1])?];
        let found = (1..=ticks).find_map(|tick| {
            for session in &mut sessions {
                session.tick(runs[0].flags.step(tick - 1));
                session.game.take_messages();
            }
            let games = sessions.each_mut().map(|session| &mut session.game);
            (tick > agreed || !is_large(games[0])).then(|| in_tick(tick, games, plan.only))?
        });
        drop(sessions);
        let Some(mut found) = found else { return Ok(None) };
        for (events, run) in found.events.iter_mut().zip(runs) {
            *events = events_around(start(run)?, found.tick, &found.actor, &run.flags);
        }
        Ok(Some(found))
    }
}

fn in_tick(tick: usize, [first, second]: [&mut Game; 2], only: &[String]) -> Option<Divergence> {
    if only.is_empty() {
        if first.fingerprint() == second.fingerprint() {
            return None;
        }
        let found = first.first_difference(second)?;
        return Some(Divergence {
            tick,
            actor: found.actor,
            field: found.field,
            values: found.values,
            events: Default::default(),
        });
    }
    only.iter().find_map(|field| {
        // An actor that is gone from one game has no value there.
        let sides = [first.watch(field), second.watch(field)].map(Result::unwrap_or_default);
        let same = sides[0].iter().zip(&sides[1]).take_while(|(a, b)| a == b).count();
        let (name, _) = sides[0].get(same).or(sides[1].get(same))?;
        let value = |side: &Vec<(String, String)>| {
            side.iter().find(|(other, _)| other == name).map_or("(absent)", |(_, value)| value).to_owned()
        };
        let (actor, field) = name.split_once('.')?;
        Some(Divergence {
            tick,
            actor: actor.into(),
            field: field.into(),
            values: sides.each_ref().map(value),
            events: Default::default(),
        })
    })
}

/// Plays again to trace the player and the actor that differs, around `tick`. This works because a run is the same
/// every time.
fn events_around(mut run: Session, tick: usize, actor: &str, flags: &Flags) -> Vec<String> {
    let first = tick.saturating_sub(TICKS_AROUND + 1);
    let mut events = Vec::new();
    for index in 0..tick + TICKS_AROUND {
        if index == first {
            for name in [actor, "Player"] {
                run.game.trace_events(name);
            }
        }
        run.game.take_messages();
        run.tick(flags.step(index));
        let messages = run.game.take_messages().into_iter().filter(|_| index >= first);
        events.extend(messages.filter_map(|message| match message.kind {
            MessageKind::Event => Some(message.text),
            MessageKind::Log => Some(format!("tick {}: log: {}", index + 1, message.text)),
            _ => None,
        }));
    }
    events.truncate(MAX_EVENTS);
    events
}
