//! `wandwork compare`. See docs/comparing.md.
//!
//! Each scheduler plays by itself, which `run` records. `milestones` and `drift` set two records side by side, and
//! `verdict` sums them up. Only `divergence` plays two games in step, to find the first value that differs.

mod cast;
mod divergence;
mod drift;
mod milestones;
mod page;
mod report;
mod run;
#[cfg(test)]
mod tests;
mod verdict;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use self::cast::Cast;
use self::run::Run;
use self::verdict::{Judgement, Tolerance};
use crate::flags::Flags;
use crate::output;
use crate::overwriting::FileKind;
use crate::session::{Session, note_untraced};

const MAX_SEEDS: usize = 1000;

/// Runs several schedulers on the same input, and tells how each one's game differs from the first's
///
/// A scheduler that differs from itself is a fault, and the exit status is 1 then.
#[derive(clap::Args)]
#[command(mut_arg("scheduler", |flag| flag.hide(true).conflicts_with("schedulers")))]
#[command(mut_arg("record", |flag| flag.hide(true).conflicts_with("schedulers")))]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
    game: PathBuf,
    /// The reference and then the others, or one name to check against itself
    #[arg(long, value_name = "A,B,...", value_parser = schedulers)]
    schedulers: Box<[String]>,
    /// Compare once for each of these seeds, as in 1,2,7 or 1..5
    #[arg(long, value_parser = seeds, conflicts_with_all = ["seed", "resume"])]
    seeds: Option<Box<[u32]>>,
    /// How much earlier or later a thing may happen, and how far an actor may stray, without that mattering
    #[arg(long, value_name = "SECONDS[,UNITS]", default_value_t)]
    tolerance: Tolerance,
    /// Look for the first divergence only in this field; a class's name stands for all its actors (repeatable)
    #[arg(long, value_name = "ACTOR.FIELD")]
    only: Vec<String>,
    #[command(flatten)]
    flags: Flags,
    /// Write one page with the verdicts, a timeline, the drift and the costs
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn schedulers(text: &str) -> Result<Box<[String]>, String> {
    let mut names: Vec<_> = text.split(',').map(|name| name.trim().to_owned()).collect();
    if names.iter().any(String::is_empty) {
        return Err("expected names with commas between them".into());
    }
    if let [only] = &names[..] {
        names.push(only.clone());
    }
    Ok(names.into())
}

fn seeds(text: &str) -> Result<Box<[u32]>, String> {
    let mut seeds = Vec::new();
    for part in text.split(',') {
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        match [first, last].map(|seed| seed.trim().parse::<u32>()) {
            [Ok(first), Ok(last)] if first <= last => seeds.extend((first..=last).take(MAX_SEEDS + 1)),
            _ => return Err(format!("`{part}` is neither a seed nor a range such as 1..5")),
        }
        if seeds.len() > MAX_SEEDS {
            return Err(format!("expected at most {MAX_SEEDS} seeds"));
        }
    }
    Ok(seeds.into())
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.flags.check_outputs(&[(args.html.as_deref(), FileKind::Page)])?;
    let install = Arc::new(args.flags.open(&args.game)?);
    let plan = Plan {
        start: &|flags| Session::start_apart(install.clone(), flags),
        schedulers: &args.schedulers,
        seeds: args.seeds.as_deref().unwrap_or_default(),
        tolerance: args.tolerance,
        only: &args.only,
        flags: &args.flags,
    };
    let comparison = plan.compare()?;
    if let Some(path) = &args.html {
        wandwork_package::write_file(path, page::html(&comparison).as_bytes())?;
    }
    if args.json {
        output::report(&comparison.to_json(), true)?;
    } else {
        output::print(&comparison.to_text())?;
    }
    for name in &comparison.rounds[0][0].run.untraced {
        if comparison.entries().all(|entry| entry.run.untraced.contains(name)) {
            note_untraced(name);
        }
    }
    let reference = &args.schedulers[0];
    let is_unlike_itself = |entry: &Entry| {
        entry.run.scheduler.eq_ignore_ascii_case(reference)
            && entry.judgement.as_ref().is_some_and(|judgement| judgement.has_diverged)
    };
    if comparison.entries().any(is_unlike_itself) {
        bail!("two runs under {reference} differ, so something is not deterministic");
    }
    Ok(())
}

/// What to compare.
pub(crate) struct Plan<'a> {
    /// Starts a game under the flags' scheduler and seed. It is called several times for each.
    pub start: &'a dyn Fn(&Flags) -> Result<Session>,
    /// At least two names, of which the first is the reference.
    pub schedulers: &'a [String],
    /// If this is empty, the seed is that of the flags.
    pub seeds: &'a [u32],
    pub tolerance: Tolerance,
    pub only: &'a [String],
    pub flags: &'a Flags,
}

/// The results for every seed and scheduler.
pub(crate) struct Comparison {
    tolerance: Tolerance,
    /// For each seed, the reference's entry and then the others'.
    rounds: Vec<Vec<Entry>>,
}

/// One scheduler under one seed.
struct Entry {
    run: Run,
    /// The reference has none.
    judgement: Option<Judgement>,
}

impl Comparison {
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.rounds.iter().flatten()
    }
}

impl Plan<'_> {
    pub(crate) fn compare(&self) -> Result<Comparison> {
        // A misspelt scheduler or field fails before any time is spent.
        for scheduler in &self.schedulers[1..] {
            let mut session = (self.start)(&self.flags_for(scheduler, self.seeds.first().copied()))?;
            for field in self.only {
                session.game.watch(field)?;
            }
        }
        let mut seeds: Vec<_> = self.seeds.iter().copied().map(Some).collect();
        if seeds.is_empty() {
            seeds.push(self.flags.seed);
        }
        let rounds = seeds.iter().enumerate().map(|(index, &seed)| self.round(seed, index == 0));
        Ok(Comparison { tolerance: self.tolerance, rounds: rounds.collect::<Result<_>>()? })
    }

    fn flags_for(&self, scheduler: &str, seed: Option<u32>) -> Flags {
        Flags { scheduler: Some(scheduler.to_owned()), seed: seed.or(self.flags.seed), ..self.flags.clone() }
    }

    /// Compares every scheduler under one seed. The game's messages are shown only for the very first run.
    fn round(&self, seed: Option<u32>, is_first: bool) -> Result<Vec<Entry>> {
        let mut cast = Cast::default();
        let record = |scheduler: &str, cast: &mut Cast, shows_messages| {
            Run::record(self, self.flags_for(scheduler, seed), cast, shows_messages)
                .with_context(|| format!("under {scheduler}"))
        };
        let mut reference = record(&self.schedulers[0], &mut cast, is_first)?;
        let mut entries = Vec::new();
        for scheduler in &self.schedulers[1..] {
            let mut run = record(scheduler, &mut cast, false)?;
            let judgement = Judgement::of(self, [&reference, &run], &cast)?;
            run.forget_details();
            entries.push(Entry { run, judgement: Some(judgement) });
        }
        reference.forget_details();
        entries.insert(0, Entry { run: reference, judgement: None });
        Ok(entries)
    }
}
