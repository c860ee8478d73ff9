//! `--draw`: the frames of a run, as it plays.

use std::cmp::Reverse;

use anyhow::Result;
use serde_json::json;
use wandwork_engine::Game;
use wandwork_world::CapturedFrame;

use super::report::{Findings, Row, Subject, Totals};
use super::sample::Bench;

/// How many of the worst frames are kept. Each holds its level in memory until the run ends.
const MOST_KEPT: usize = 20;
/// Of each stretch of this many ticks only the worst frame is kept, since its neighbours show the same view.
const STRETCH_TICKS: u64 = 60;

#[derive(Default)]
pub(super) struct Run {
    totals: Totals,
    /// The worst frames so far, worst first, each with the number of its stretch.
    worst: Vec<(u64, Row, CapturedFrame)>,
}

impl Run {
    pub(super) fn add_frame(&mut self, bench: &mut Bench, game: &Game, map: &str, tick: u64) -> Result<()> {
        let (sample, frame) = bench.measure(|| game.frame(), game.particles(1.0))?;
        self.totals.add(&sample);
        let stretch = tick.saturating_sub(1) / STRETCH_TICKS;
        let rival = self.worst.iter().find(|kept| kept.0 == stretch).or(self.worst.get(MOST_KEPT - 1));
        if rival.is_none_or(|(_, row, _)| bench.rank.badness(&sample) > bench.rank.badness(&row.sample)) {
            let row = Row { label: json!({ "tick": tick }), map: map.to_owned(), sample, picture: None };
            self.worst.retain(|kept| kept.0 != stretch);
            self.worst.push((stretch, row, CapturedFrame::new(frame, game.particles(1.0))));
            self.worst.sort_by_key(|(_, row, _)| Reverse(bench.rank.badness(&row.sample)));
            self.worst.truncate(MOST_KEPT);
        }
        Ok(())
    }

    pub(super) fn finish(mut self, bench: &mut Bench, pictures: usize) -> Result<Findings> {
        for (_, row, captured) in self.worst.iter_mut().take(pictures) {
            row.picture = Some(bench.picture(&captured.frame, captured.particles())?);
        }
        let rows = self.worst.into_iter().map(|(_, row, _)| row).collect();
        Ok(Findings::new(Subject::Run, bench, self.totals, rows))
    }
}
