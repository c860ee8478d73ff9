//! Sums a tree of calls into ranked lists.

use std::collections::BTreeMap;

use wandwork_package::portable::Float;
use wandwork_script::TimedCost;

use crate::profiler::TICK;
use crate::state::{Call, CallKind, Share};

impl Call {
    /// A system with no caller and no class.
    pub(super) fn system(name: &str, TimedCost { calls, seconds, instructions }: TimedCost) -> Self {
        let (name, total_ms) = (name.to_owned(), seconds * 1e3);
        Self {
            name,
            kind: CallKind::System,
            class: None,
            line: None,
            parent: None,
            calls,
            total_ms,
            instructions,
        }
    }
}

impl Share {
    /// A share that calls no other of its list.
    pub(super) fn whole(name: &str, ms: f64, calls: u64) -> Self {
        Self { name: name.to_owned(), self_ms: ms, total_ms: ms, calls, ..Self::default() }
    }
}

pub(super) fn system_shares(calls: &[Call]) -> Vec<Share> {
    let systems = shares(calls, |call| match call.name.as_str() {
        _ if call.kind != CallKind::System => None,
        TICK => Some("scheduler"),
        name => Some(name),
    });
    systems.into_iter().map(|system| Share { total_ms: system.self_ms, ..system }).collect()
}

/// The time of each class. Its turns cannot be told from the tree, so they are left at zero.
pub(super) fn class_shares(calls: &[Call]) -> Vec<Share> {
    let classes = shares(calls, |call| call.class.as_deref()).into_iter();
    classes.map(|class| Share { calls: 0, instructions: 0, line: None, ..class }).collect()
}

pub(super) fn function_shares(calls: &[Call]) -> Vec<Share> {
    shares(calls, |call| (call.kind != CallKind::System).then_some(call.name.as_str()))
}

/// Sums the calls by the name that `name` gives each. A call within another of the same name adds nothing to the
/// total, so recursion counts once.
fn shares<'a>(calls: &'a [Call], name: impl Fn(&'a Call) -> Option<&'a str>) -> Vec<Share> {
    let mut shares = BTreeMap::<&str, Share>::new();
    for call in calls {
        let Some(own) = name(call) else { continue };
        let callers = std::iter::successors(call.parent, |&parent| calls[parent].parent);
        let mut callers = callers.filter_map(|parent| name(&calls[parent]));
        if let Some(caller) = callers.clone().next() {
            shares.entry(caller).or_default().self_ms -= call.total_ms;
        }
        let share = shares.entry(own).or_default();
        share.line = call.line;
        share.calls += call.calls;
        share.instructions += call.instructions;
        share.self_ms += call.total_ms;
        share.total_ms += if callers.any(|caller| caller == own) { 0.0 } else { call.total_ms };
    }
    merged(shares.into_iter().map(|(name, share)| Share {
        name: name.to_owned(),
        self_ms: share.self_ms.at_least(0.0),
        ..share
    }))
}

/// Sums the shares that have one name and one level, and puts the greatest `self_ms` first.
pub(super) fn merged(shares: impl IntoIterator<Item = Share>) -> Vec<Share> {
    let mut shares: Vec<_> = shares.into_iter().collect();
    shares.sort_by(|a, b| (&a.name, &a.map).cmp(&(&b.name, &b.map)));
    shares.dedup_by(|share, sum| {
        let is_same = (&share.name, &share.map) == (&sum.name, &sum.map);
        if is_same {
            sum.self_ms += share.self_ms;
            sum.total_ms += share.total_ms;
            sum.calls += share.calls;
            sum.instructions += share.instructions;
        }
        is_same
    });
    shares.sort_by(|a, b| b.self_ms.order(&a.self_ms));
    shares
}

#[test]
fn recursion_counts_once_toward_a_total() {
    let call = |(name, parent, total_ms): (&str, Option<usize>, f64)| Call {
        kind: CallKind::Script,
        parent,
        total_ms,
        ..Call::system(name, TimedCost { calls: 1, seconds: 0.0, instructions: 0 })
    };
    let calls = [("A", None, 10.0), ("B", Some(0), 7.0), ("A", Some(1), 5.0)].map(call);
    let found = function_shares(&calls)
        .into_iter()
        .map(|share| (share.name, share.self_ms, share.total_ms, share.calls));
    assert_eq!(found.collect::<Vec<_>>(), [("A".to_owned(), 8.0, 10.0, 2), ("B".to_owned(), 2.0, 7.0, 1)]);
}
