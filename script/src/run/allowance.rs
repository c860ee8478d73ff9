//! The runaway limit: how long one event from the host may run.
//!
//! A clock would make runs differ, so time is counted in two ways. A *step* is a backward jump or a call of script.
//! *Work* is what natives and the costlier instructions do, in units that take about a nanosecond each.

use std::cell::Cell;

use super::thread::Unwind;
use crate::{Str, Vm};

/// The limit on steps in one event. Retail allows a tenth of this.
const MAX_STEPS: u32 = 10_000_000;
/// The limit on work in one event, which takes a few seconds.
const MAX_WORK: u64 = 3_000_000_000;
/// The work of trying one character in a search.
const WORK_PER_COMPARISON: usize = 4;
/// The most characters that one event can try in searches.
pub(crate) const MAX_SEARCH_WORK: usize = MAX_WORK as usize / WORK_PER_COMPARISON;

/// What the running event has used. Its counts are cells, so that a query which only reads can still charge its work.
#[derive(Clone, Default)]
pub(super) struct Allowance {
    steps_left: Cell<u32>,
    work: Cell<u64>,
    /// How much of [`Host::work_done`](crate::Host::work_done) has been charged.
    host_work_charged: u64,
}

impl Allowance {
    #[inline(always)]
    pub(super) fn renew(&mut self) {
        self.steps_left.set(MAX_STEPS);
        self.work.set(0);
    }

    /// The part of the host's count that has not been charged. A native owes what this grows by during its call,
    /// which leaves out the work between events, and that of the natives which it called in turn.
    #[inline(always)]
    pub(super) fn uncharged(&self, host_work: u64) -> u64 {
        host_work.wrapping_sub(self.host_work_charged)
    }
}

impl Vm {
    #[inline(always)]
    pub(super) fn step(&mut self) -> Result<(), Unwind> {
        let steps_left = self.thread.allowance.steps_left.get_mut();
        match steps_left.checked_sub(1) {
            Some(left) => *steps_left = left,
            None => return Err(self.runaway()),
        }
        Ok(())
    }

    /// Counts work toward the running event's limit, in units of about a nanosecond. Once the limit is passed, the
    /// next loop or call is a script error. Outside an event, this has no effect.
    #[inline(always)]
    pub fn charge(&self, work: usize) {
        let allowance = &self.thread.allowance;
        allowance.work.set(allowance.work.get().wrapping_add(work as u64));
        if allowance.work.get() > MAX_WORK {
            std::hint::cold_path();
            allowance.steps_left.set(0);
        }
    }

    /// [Charges](Self::charge) this much work for each character of a string.
    pub fn charge_for_text(&self, text: Str, work: usize) {
        self.charge(work * self.strings.get(text).len());
    }

    /// Like [`charge`](Self::charge), for a string search. A search gives up past [`MAX_SEARCH_WORK`] and then has
    /// no true result, so that is an error at once.
    #[inline]
    pub(crate) fn charge_search(&mut self, characters: usize) {
        self.charge(characters.saturating_mul(WORK_PER_COMPARISON));
        if characters > MAX_SEARCH_WORK {
            self.runaway();
        }
    }

    /// Charges what the host has counted since [`Allowance::uncharged`] gave `before`.
    #[inline(always)]
    pub(super) fn charge_host_work(&mut self, before: u64, host_work: u64) {
        let allowance = &mut self.thread.allowance;
        let owed = allowance.uncharged(host_work).wrapping_sub(before);
        allowance.host_work_charged = allowance.host_work_charged.wrapping_add(owed);
        self.charge(owed as usize);
    }

    #[cold]
    fn runaway(&mut self) -> Unwind {
        self.unwind(match self.thread.allowance.work.get() {
            ..=MAX_WORK => format!("runaway loop: more than {MAX_STEPS} loops and calls in one event"),
            _ => {
                format!("runaway loop: more than {MAX_WORK} units of work, such as in natives, in one event")
            }
        })
    }
}
