//! Keeps the slowest ticks of a detailed profile, each with its own tree of calls.

use wandwork_package::portable::Float;
use wandwork_script::TimedCost;

use super::shares::{function_shares, merged, system_shares};
use crate::engine::Engine;
use crate::profiler;
use crate::state::{Call, Profile, Share, SlowTick, TickLog, TickRecord};

/// This many ticks are kept, however long the run.
const KEPT_TICKS: usize = 100;

/// Ends a tick of a detailed profile, and does the work that the profiler has put off during it.
pub(crate) fn end_profiled_tick(engine: &mut Engine, tick: u64, ms: f64) {
    let Some(timer) = &engine.level.queries.timer else { return };
    timer.settle();
    if profiler::is_placing_due(engine) {
        profiler::place_time(engine);
    }
    take_recent_calls(engine);
    let profiler = &mut engine.session.profiler;
    let Some(log) = &mut profiler.tick_log else { return };
    let calls = std::mem::take(&mut log.calls);
    log.worst.insert(log.worst.partition_point(|worse| worse.ms >= ms), TickRecord { tick, ms, calls });
    log.worst.truncate(KEPT_TICKS);
    let spans = profiler.earlier.as_ref().map_or(0, |earlier| earlier.spans.len())
        + engine.level.vm.timed_span_count();
    if spans > log.span_ends.last().map_or(0, |&(_, end)| end) {
        log.span_ends.push((tick, spans));
    }
}

/// Moves the present tick's calls from the VM to the log. A tick that changes the level has calls in two VMs.
pub(super) fn take_recent_calls(engine: &mut Engine) {
    let profiler = &mut engine.session.profiler;
    let first = profiler.earlier.as_ref().map_or(0, |earlier| earlier.calls.len());
    if let Some(log) = &mut profiler.tick_log {
        log.calls.extend(
            engine.level.vm.take_recent_calls().into_iter().map(|(index, cost)| (first + index, cost)),
        );
    }
}

/// Gives a finished profile its worst ticks, and its spans their ticks.
pub(super) fn add_to(profile: &mut Profile, log: TickLog) {
    profile.worst_ticks = log.worst.into_iter().map(|record| slow_tick(record, &profile.calls)).collect();
    let mut start = 0;
    for (tick, end) in log.span_ends {
        for span in &mut profile.spans[start..end] {
            span.tick = Some(tick);
        }
        start = end;
    }
}

fn slow_tick(TickRecord { tick, ms, calls: mut costs }: TickRecord, all: &[Call]) -> SlowTick {
    costs.sort_by_key(|&(index, _)| index);
    let position = |wanted: usize| costs.binary_search_by_key(&wanted, |&(index, _)| index).ok();
    let call = |&(index, TimedCost { calls, seconds, instructions }): &(usize, _)| Call {
        parent: all[index].parent.and_then(position),
        calls,
        total_ms: seconds * 1e3,
        instructions,
        ..all[index].clone()
    };
    let calls: Vec<Call> = costs.iter().map(call).collect();
    let mut systems = system_shares(&calls);
    let other_ms = ms - systems.iter().map(|system| system.self_ms).sum::<f64>();
    systems.push(Share::whole("other", other_ms.at_least(0.0), 1));
    SlowTick { tick, ms, systems: merged(systems), functions: function_shares(&calls), calls }
}
