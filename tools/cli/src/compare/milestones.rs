//! What a run reached and when, and how that differs between two runs.
//!
//! Every entry to a level and every trigger is a milestone. A state, a spawn, a destruction or a script error is one
//! only the first time, since how often a guard turns round or a torch sparks is no part of a game's progress.

use std::collections::HashMap;
use std::fmt;

use wandwork_engine::debug::Happening;

/// Times are sums of steps, so two that should be equal may differ by this many seconds.
const ROUNDING: f64 = 1e-5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct When {
    /// The count of ticks that have run.
    pub tick: usize,
    pub seconds: f64,
}

/// The kinds of milestone. Within one tick, an earlier kind is the likelier cause of a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Error,
    Level,
    Trigger,
    State,
    Spawn,
    Destroy,
}

impl Kind {
    /// Each kind with its name in a report.
    pub(super) const ALL: [(Self, &str); 6] = [
        (Self::Level, "levels"),
        (Self::State, "states"),
        (Self::Trigger, "triggers"),
        (Self::Spawn, "spawns"),
        (Self::Destroy, "destroys"),
        (Self::Error, "errors"),
    ];

    fn counts_every_time(self) -> bool {
        matches!(self, Self::Level | Self::Trigger)
    }
}

/// Something that can happen, such as a certain door being triggered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Event {
    pub kind: Kind,
    pub map: String,
    pub actor: String,
    /// The rest of a sentence that starts with the actor.
    pub action: String,
}

/// The times at which each event happened in one run.
#[derive(Default)]
pub(super) struct Milestones {
    times: HashMap<Event, Vec<When>>,
    count: usize,
}

impl Milestones {
    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn reach(&mut self, kind: Kind, map: &str, actor: &str, action: &str, when: When) {
        let event = Event { kind, map: map.to_owned(), actor: actor.to_owned(), action: action.to_owned() };
        let times = self.times.entry(event).or_default();
        // A `Trigger` that calls `Super.Trigger` is heard twice, so a tick counts once.
        if times.last().is_none_or(|last| kind.counts_every_time() && last.tick != when.tick) {
            times.push(when);
            self.count += 1;
        }
    }

    pub(super) fn note(&mut self, map: &str, actor: &str, happening: &Happening, when: When) {
        let (kind, action) = match happening {
            Happening::State(state) if state == "None" => (Kind::State, "leaves its state"),
            Happening::State(state) => (Kind::State, &*format!("enters state {state}")),
            Happening::Trigger => (Kind::Trigger, "is triggered"),
            Happening::UnTrigger => (Kind::Trigger, "is untriggered"),
            Happening::Spawn => (Kind::Spawn, "is spawned"),
            Happening::Destroy => (Kind::Destroy, "is destroyed"),
            _ => return,
        };
        self.reach(kind, map, actor, action, when);
    }
}

/// How a run's milestone stands to the reference's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    OnTime,
    /// Both reached it, further apart in time than the tolerance.
    Shifted,
    /// Only the other run reached it.
    Extra,
    /// Only the reference reached it.
    Missed,
}

impl Standing {
    pub(super) const ALL: [Self; 4] = [Self::OnTime, Self::Shifted, Self::Missed, Self::Extra];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::OnTime => "on_time",
            Self::Shifted => "shifted",
            Self::Missed => "missed",
            Self::Extra => "extra",
        }
    }
}

/// A milestone of either run.
pub(super) struct Pair {
    pub event: Event,
    /// Which occurrence of the event this is, from 1.
    pub occurrence: usize,
    /// When the reference and the other run reached it.
    pub times: [Option<When>; 2],
    /// The earlier of those.
    pub first: When,
    pub standing: Standing,
}

impl fmt::Display for Pair {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.event.actor, self.event.action)?;
        let suffix = match (self.occurrence % 100, self.occurrence % 10) {
            _ if self.occurrence == 1 => return Ok(()),
            (11..=13, _) | (_, 0 | 4..) => "th",
            (_, 1) => "st",
            (_, 2) => "nd",
            (_, 3) => "rd",
        };
        write!(formatter, " for the {}{suffix} time", self.occurrence)
    }
}

/// Pairs the milestones of the reference and of another run, in order of time. `cut_off` is the time at which the
/// runs were stopped.
pub(super) fn pair_up(runs: [&Milestones; 2], tolerance: f64, cut_off: f64) -> Vec<Pair> {
    let only_second = runs[1].times.keys().filter(|event| !runs[0].times.contains_key(event));
    let mut pairs = Vec::new();
    for event in runs[0].times.keys().chain(only_second) {
        let lists = runs.map(|run| run.times.get(event).map_or(&[][..], Vec::as_slice));
        for index in 0.. {
            let times = lists.map(|list| list.get(index).copied());
            let (first, standing) = match times {
                [None, None] => break,
                [Some(a), Some(b)] => {
                    let is_on_time = (a.seconds - b.seconds).abs() <= tolerance + ROUNDING;
                    (
                        if a.tick <= b.tick { a } else { b },
                        if is_on_time { Standing::OnTime } else { Standing::Shifted },
                    )
                }
                [Some(one), None] => (one, Standing::Missed),
                [None, Some(one)] => (one, Standing::Extra),
            };
            pairs.push(Pair { event: event.clone(), occurrence: index + 1, times, first, standing });
        }
    }
    pairs.sort_by(|a, b| (a.first.tick, &a.event, a.occurrence).cmp(&(b.first.tick, &b.event, b.occurrence)));
    // A milestone is not missed if the other run, at its latest pace, was stopped before it was due.
    let lag = latest_lag(&pairs);
    pairs.retain(|pair| {
        let delay = match pair.standing {
            Standing::Missed => lag.max(0.0),
            Standing::Extra => (-lag).max(0.0),
            Standing::OnTime | Standing::Shifted => return true,
        };
        pair.first.seconds + delay + tolerance <= cut_off + ROUNDING
    });
    pairs
}

/// By how many seconds the other run is behind the reference in the end. It is the median over the last few milestones
/// that both reached, since any one may be chance.
fn latest_lag(pairs: &[Pair]) -> f64 {
    let lags = pairs.iter().rev().filter_map(|pair| Some(pair.times[1]?.seconds - pair.times[0]?.seconds));
    let mut lags: Vec<f64> = lags.take(5).collect();
    lags.sort_by(f64::total_cmp);
    lags.get(lags.len() / 2).copied().unwrap_or(0.0)
}

#[test]
fn triggers_count_every_time_and_states_once() {
    let run = |triggers: &[usize], states: &[usize]| {
        let mut milestones = Milestones::default();
        for (ticks, happening) in [(triggers, Happening::Trigger), (states, Happening::State("Open".into()))]
        {
            for &tick in ticks {
                milestones.note("Hall", "Door", &happening, When { tick, seconds: tick as f64 / 10.0 });
            }
        }
        milestones
    };
    // The trigger at 9.9 s is too near the end to be missed.
    let runs = [run(&[10, 10, 20, 30, 99], &[11, 21]), run(&[12, 23], &[13, 50, 60])];
    let pairs = pair_up(runs.each_ref(), 0.2, 10.0);
    let found: Vec<_> = pairs.iter().map(|pair| format!("{pair}: {}", pair.standing.name())).collect();
    let expected = [
        "Door is triggered: on_time",
        "Door enters state Open: on_time",
        "Door is triggered for the 2nd time: shifted",
        "Door is triggered for the 3rd time: missed",
    ];
    assert_eq!(found, expected);
}
