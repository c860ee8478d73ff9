//! A comparison as JSON, and as text for people.

use serde_json::{Map, Value, json};

use super::drift::{Drift, Stray};
use super::milestones::{Kind, Pair, Standing, When};
use super::run::Run;
use super::verdict::{Finding, Judgement};
use super::{Comparison, Entry};
use crate::output;
use crate::timing::percentiles;

/// How many of a run's differing milestones JSON lists, and how many the text does.
const MAX_DIFFERENCES: usize = 200;
const PRINTED_DIFFERENCES: usize = 8;

fn hundredths(number: impl Into<f64>) -> f64 {
    (number.into() * 100.0).round() / 100.0
}

fn when_json(when: When) -> Value {
    json!({ "tick": when.tick, "seconds": hundredths(when.seconds) })
}

fn pair_json(pair: &Pair) -> Value {
    json!({
        "difference": pair.standing.name(),
        "tick": pair.first.tick,
        "reference_seconds": pair.times[0].map(|when| hundredths(when.seconds)),
        "seconds": pair.times[1].map(|when| hundredths(when.seconds)),
        "map": pair.event.map,
        "what": pair.to_string(),
    })
}

fn stray_json(Stray { map, actor, when, units }: &Stray) -> Value {
    let (units, seconds) = (hundredths(*units), hundredths(when.seconds));
    json!({ "actor": actor, "units": units, "tick": when.tick, "seconds": seconds, "map": map })
}

fn drift_json(drift: &Drift) -> Value {
    let last = drift.spreads.iter().flatten().next_back();
    let player = drift.spreads.iter().flatten().filter_map(|spread| spread.player).fold(0.0, f32::max);
    json!({
        "moving_actors": drift.moving,
        "strayed_actors": drift.strayed,
        "max": hundredths(drift.farthest.first().map_or(0.0, |stray| stray.units)),
        "last_median": hundredths(last.map_or(0.0, |spread| spread.median)),
        "player_max": hundredths(player),
        "player_strays": drift.player.as_ref().map(|stray| when_json(stray.when)),
        "farthest": drift.farthest.iter().map(stray_json).collect::<Value>(),
    })
}

impl Finding<'_> {
    fn to_json(&self) -> Value {
        match self {
            Self::Milestone(pair) => pair_json(pair),
            Self::Stray(Stray { map, actor, when, units }) => json!({
                "difference": "strayed",
                "tick": when.tick,
                "reference_seconds": hundredths(when.seconds),
                "seconds": hundredths(when.seconds),
                "map": map,
                "what": format!("{actor} is {units:.0} units off"),
            }),
        }
    }

    /// One sentence, without its full stop.
    pub(super) fn describe(&self, [reference, other]: [&str; 2]) -> String {
        let pair = match self {
            Self::Milestone(pair) => pair,
            Self::Stray(Stray { map, actor, when, units }) => {
                return format!("in {map}, {actor} is {units:.0} units off at {:.2} s", when.seconds);
            }
        };
        let at = |when: When, scheduler| format!("at {:.2} s under {scheduler}", when.seconds);
        let times = match pair.times {
            [Some(ours), Some(theirs)] => format!("{}, and {}", at(ours, reference), at(theirs, other)),
            [Some(ours), None] => format!("{}, and never under {other}", at(ours, reference)),
            _ => format!("{}, and never under {reference}", at(pair.first, other)),
        };
        format!("in {}, {pair} {times}", pair.event.map)
    }
}

impl Judgement {
    /// For each kind of milestone, how many have each standing.
    pub(super) fn tally(&self) -> Value {
        let rows = Kind::ALL.map(|(kind, name)| {
            let mut row = json!({ "kind": name });
            for standing in Standing::ALL {
                row[standing.name()] =
                    self.with_standing(standing).filter(|pair| pair.event.kind == kind).count().into();
            }
            row
        });
        rows.into()
    }

    /// The milestones that are not on time. Those of only one run come first.
    fn differences(&self) -> impl Iterator<Item = &Pair> {
        let unshared = self.pairs.iter().filter(|pair| pair.times.contains(&None));
        unshared.chain(self.with_standing(Standing::Shifted))
    }

    pub(super) fn differences_for_people(&self, limit: usize) -> Value {
        let row = |pair: &Pair| {
            let [theirs, ours] =
                pair.times.map(|when| when.map_or("never".to_owned(), |it| format!("{:.2} s", it.seconds)));
            let (difference, map, what) = (pair.standing.name(), &pair.event.map, pair.to_string());
            json!({ "difference": difference, "reference": theirs, "this_run": ours, "map": map, "what": what })
        };
        self.differences().take(limit).map(row).collect()
    }

    fn divergence_json(&self) -> Value {
        self.divergence.as_ref().map_or(Value::Null, |found| {
            json!({ "tick": found.tick, "actor": found.actor, "field": found.field, "values": found.values })
        })
    }
}

impl Run {
    fn cost_json(&self) -> Value {
        let hash = format!("{:016x}", self.state_hash);
        json!({ "scheduler": self.scheduler, "state_hash": hash, "tick_ms": percentiles(self.tick_ms.clone()) })
    }

    /// The mean of all ticks but the slowest twentieth, in which a level was loaded or the system ran something else.
    /// A median would flatter a scheduler that does its work in only some ticks.
    fn usual_tick_ms(&self) -> f64 {
        let mut tick_ms = self.tick_ms.clone();
        tick_ms.sort_by(f64::total_cmp);
        tick_ms.truncate(tick_ms.len() - tick_ms.len() / 20);
        tick_ms.iter().sum::<f64>() / tick_ms.len() as f64
    }

    /// The scheduler's name, with the seed if one was asked for.
    pub(super) fn title(&self) -> String {
        self.flags
            .seed
            .map_or_else(|| self.scheduler.clone(), |seed| format!("{}, seed {seed}", self.scheduler))
    }

    pub(super) fn counters_json(&self) -> Value {
        self.counters.iter().map(|(name, count)| (name.clone(), json!(count))).collect::<Map<_, _>>().into()
    }
}

impl Entry {
    pub(super) fn verdict(&self) -> &'static str {
        self.judgement.as_ref().map_or("reference", |judgement| judgement.verdict.name())
    }

    /// The usual tick's time as a share of the reference's.
    pub(super) fn cost(&self, reference: &Run) -> Option<f64> {
        Some(self.run.usual_tick_ms() / reference.usual_tick_ms())
            .filter(|cost| cost.is_finite())
            .map(hundredths)
    }

    fn to_json(&self, reference: &Run) -> Value {
        let run = &self.run;
        let levels = run
            .levels
            .iter()
            .map(|(map, when)| json!({ "map": map, "tick": when.tick, "seconds": hundredths(when.seconds) }));
        let mut report = run.cost_json();
        report["seed"] = json!(run.flags.seed);
        report["verdict"] = self.verdict().into();
        report["ticks"] = run.end.tick.into();
        report["cost"] = json!(self.cost(reference));
        report["counters"] = run.counters_json();
        report["levels"] = levels.collect();
        if let Some(judgement) = &self.judgement {
            report["summary"] = judgement.summary(&reference.scheduler).join(" ").into();
            report["first_that_matters"] =
                judgement.first_that_matters().map_or(Value::Null, |it| it.to_json());
            report["first_divergence"] = judgement.divergence_json();
            report["milestones"] = judgement.tally();
            report["differences"] = judgement.differences().take(MAX_DIFFERENCES).map(pair_json).collect();
            report["drift"] = drift_json(&judgement.drift);
        }
        if !run.flags.events.is_empty() {
            report["traced"] = json!(run.traced);
        }
        report
    }

    /// The entry's row in the table of verdicts.
    pub(super) fn overview(&self, reference: &Run) -> Value {
        let mut row = json!({ "scheduler": self.run.scheduler });
        if let Some(seed) = self.run.flags.seed {
            row["seed"] = seed.into();
        }
        row["verdict"] = self.verdict().into();
        row["median_ms"] = percentiles(self.run.tick_ms.clone())["median"].take();
        row["cost"] = json!(self.cost(reference));
        if let Some(judgement) = &self.judgement {
            for standing in Standing::ALL {
                row[standing.name()] = judgement.with_standing(standing).count().into();
            }
            row["strayed"] = format!("{} of {}", judgement.drift.strayed, judgement.drift.moving).into();
        }
        row
    }

    fn to_text(&self, reference: &Run) -> String {
        let mut details = json!({});
        let mut text = String::new();
        if let Some(judgement) = &self.judgement {
            let names = [reference, &self.run].map(|run| run.scheduler.as_str());
            let mut lines = judgement.summary(names[0]);
            let finding = judgement.first_that_matters();
            lines.extend(
                finding.map(|it| format!("The first difference that matters: {}.", it.describe(names))),
            );
            text.extend(lines.iter().map(|line| output::printable(line) + "\n"));
            details["differences"] = judgement.differences_for_people(PRINTED_DIFFERENCES);
        }
        details["counters"] = self.run.counters_json();
        details["traced"] = json!(self.run.traced);
        if let Some(details) = details.as_object_mut() {
            details.retain(|_, value| *value != json!([]) && *value != json!({}));
        }
        text += &output::to_text(&details);
        if text.is_empty() {
            return text;
        }
        let body: String = text.lines().map(|line| format!("  {line}\n")).collect();
        format!("\n{}: {}\n{body}", output::printable(&self.run.title()), self.verdict())
    }
}

impl Comparison {
    /// The keys that tell of the first two schedulers under the first seed.
    fn first_pair(&self) -> Value {
        let round = &self.rounds[0];
        let judgement = round[1].judgement.as_ref();
        let mut report = json!({
            "ticks": round[0].run.end.tick.min(round[1].run.end.tick),
            "first_divergence": judgement.map(Judgement::divergence_json),
            "costs": round.iter().map(|entry| entry.run.cost_json()).collect::<Value>(),
        });
        if let Some(found) = judgement.and_then(|judgement| judgement.divergence.as_ref()) {
            let sides = round.iter().zip(&found.events);
            let events = sides.flat_map(|(entry, events)| {
                events.iter().map(|event| json!({ "scheduler": entry.run.scheduler, "event": event }))
            });
            report["events"] = events.collect();
        }
        report
    }

    /// Each entry, with the reference of its seed.
    pub(super) fn with_references(&self) -> impl Iterator<Item = (&Entry, &Run)> {
        self.rounds.iter().flat_map(|round| round.iter().map(|entry| (entry, &round[0].run)))
    }

    pub(crate) fn to_json(&self) -> Value {
        let mut report = self.first_pair();
        report["tolerance"] =
            json!({ "seconds": self.tolerance.seconds, "units": output::float(self.tolerance.units) });
        report["runs"] = self.with_references().map(|(entry, reference)| entry.to_json(reference)).collect();
        report
    }

    /// The verdicts come last, since that is what a terminal still shows.
    pub(super) fn to_text(&self) -> String {
        let mut text = output::to_text(&self.first_pair());
        text.extend(self.with_references().map(|(entry, reference)| entry.to_text(reference)));
        let rows: Value =
            self.with_references().map(|(entry, reference)| entry.overview(reference)).collect();
        text + "\n" + &output::to_text(&json!({ "verdicts": rows }))
    }
}
