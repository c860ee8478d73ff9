//! Sums up how a run differs from the reference, and picks the first difference that matters.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;

use super::Plan;
use super::cast::Cast;
use super::divergence::Divergence;
use super::drift::{Drift, Stray};
use super::milestones::{Kind, Pair, Standing, pair_up};
use super::run::Run;

/// The differences that do not matter.
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    pub(super) seconds: f64,
    pub(super) units: f32,
}

impl Default for Tolerance {
    /// About a player's time to react, and the width of a character.
    fn default() -> Self {
        Self { seconds: 0.25, units: 32.0 }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{},{}", self.seconds, self.units)
    }
}

impl FromStr for Tolerance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            let number = text.trim().parse().ok().filter(|number| (0.0..=1e9).contains(number));
            number.ok_or("expected seconds, or seconds and units of distance, as in 0.25,32")
        };
        Ok(match text.split_once(',') {
            Some((seconds, units)) => Self { seconds: number(seconds)?, units: number(units)? as f32 },
            None => Self { seconds: number(text)?, ..Self::default() },
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// No value differs.
    Identical,
    /// Values differ, but nothing does beyond the tolerance.
    Equivalent,
    /// The same milestones are reached, but times or places are beyond the tolerance.
    Drifted,
    /// A milestone is reached in only one of the runs.
    Different,
}

impl Verdict {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Identical => "identical",
            Self::Equivalent => "equivalent",
            Self::Drifted => "drifted",
            Self::Different => "different",
        }
    }
}

/// A difference beyond the tolerance.
pub(super) enum Finding<'a> {
    Milestone(&'a Pair),
    Stray(&'a Stray),
}

/// How one run stands to the reference.
pub(super) struct Judgement {
    pub verdict: Verdict,
    /// The milestones of both runs, in order of time.
    pub pairs: Vec<Pair>,
    pub drift: Drift,
    pub divergence: Option<Divergence>,
    /// Whether any value differs, of those that were asked about.
    pub has_diverged: bool,
}

impl Judgement {
    pub(super) fn of(plan: &Plan, runs: [&Run; 2], cast: &Cast) -> Result<Self> {
        let Tolerance { seconds, units } = plan.tolerance;
        let cut_off = runs[0].end.seconds.max(runs[1].end.seconds);
        // A run that quits has not been cut off, so its last milestones count too.
        let cut_off = if runs.iter().any(|run| run.has_quit) { cut_off + seconds } else { cut_off };
        let pairs = pair_up(runs.map(|run| &run.milestones), seconds, cut_off);
        let drift = Drift::between(runs.map(|run| &run.tracks), units, cast);
        let suspect = pairs.iter().find(|pair| pair.times[0] != pair.times[1]).map(|pair| pair.first.tick);
        let divergence = Divergence::find(plan, runs, suspect)?;
        // With `--only`, most values are not compared, so none of the runs can be called identical.
        let is_narrowed = !plan.only.is_empty();
        let has_diverged = divergence.is_some() || !is_narrowed && runs[0].state_hash != runs[1].state_hash;
        let verdict = match pairs.iter().map(|pair| pair.standing).max() {
            Some(Standing::Missed | Standing::Extra) => Verdict::Different,
            Some(Standing::Shifted) => Verdict::Drifted,
            _ if drift.strayed > 0 => Verdict::Drifted,
            _ if has_diverged || is_narrowed || suspect.is_some() => Verdict::Equivalent,
            _ => Verdict::Identical,
        };
        Ok(Self { verdict, pairs, drift, divergence, has_diverged })
    }

    pub(super) fn with_standing(&self, standing: Standing) -> impl DoubleEndedIterator<Item = &Pair> {
        self.pairs.iter().filter(move |pair| pair.standing == standing)
    }

    /// The earliest difference of the gravest sort: a milestone of only one run, or else one that is shifted, or else
    /// the player's straying, or else any actor's.
    pub(super) fn first_that_matters(&self) -> Option<Finding<'_>> {
        let unshared = self.pairs.iter().find(|pair| pair.times.contains(&None));
        let milestone = unshared.or_else(|| self.with_standing(Standing::Shifted).next());
        let stray = self.drift.player.as_ref().or(self.drift.first.as_ref());
        milestone.map(Finding::Milestone).or(stray.map(Finding::Stray))
    }

    /// Says so if the run misses the reference's last milestones, or else names the last that it misses.
    fn ending(&self, reference: &str) -> Option<String> {
        let last = self.with_standing(Standing::Missed).next_back()?;
        let shared = self.pairs.iter().filter_map(|pair| pair.times[1].and(pair.times[0]));
        let since = shared.max_by_key(|when| when.tick).unwrap_or_default();
        let last_one = format!("\"{last}\", at {:.2} s", last.first.seconds);
        Some(if last.first.tick > since.tick {
            format!(
                "It never finishes: it reaches nothing that {reference} does after {:.2} s, which ends with {last_one}.",
                since.seconds
            )
        } else {
            format!("The last that it misses is {last_one}.")
        })
    }

    /// The verdict in a few sentences.
    pub(super) fn summary(&self, reference: &str) -> Vec<String> {
        let [on_time, shifted, missed, extra] =
            Standing::ALL.map(|standing| self.with_standing(standing).count());
        let all = on_time + shifted + missed;
        let mut first = match (self.verdict, missed, shifted) {
            (Verdict::Identical, ..) => return vec![format!("It plays exactly as {reference} does.")],
            (_, 0, 0) => format!("It reaches all of {reference}'s milestones in time"),
            (_, 0, _) => {
                format!("It reaches all of {reference}'s milestones, {shifted} of {all} early or late")
            }
            _ => format!("It misses {missed} of {reference}'s {all} milestones"),
        };
        if extra > 0 {
            first += &format!(", and reaches {extra} of its own");
        }
        let mut lines = vec![first + "."];
        lines.extend(self.ending(reference));
        if let Some(level) = self.with_standing(Standing::Missed).find(|pair| pair.event.kind == Kind::Level)
        {
            lines.push(format!(
                "The first change of level that it misses is \"{level}\", at {:.2} s.",
                level.first.seconds
            ));
        }
        if let Some(first) = &self.drift.first {
            let Drift { strayed, moving, .. } = self.drift;
            let player = self.drift.player.as_ref().map_or_else(
                || "The player does not stray.".to_owned(),
                |player| format!("The player strays from {:.2} s.", player.when.seconds),
            );
            lines.push(format!(
                "From {:.2} s, {strayed} of {moving} moving actors go astray. {player}",
                first.when.seconds
            ));
        }
        lines
    }
}
