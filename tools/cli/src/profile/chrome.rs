//! The Trace Event Format of Chrome and Perfetto.

use serde_json::json;
use wandwork_engine::debug::{CallKind, Profile, Span};

/// Writes the profile's spans as JSON. The last tick is left out if the limit on spans was reached before it ended.
pub(super) fn trace(profile: &Profile) -> String {
    let is_tick = |span: &Span| profile.calls[span.call].parent.is_none();
    let whole = profile.spans.iter().rposition(is_tick);
    let mut spans = profile.spans[..whole.map_or(profile.spans.len(), |last| last + 1)].to_vec();
    // Viewers want a caller before what it calls.
    spans.reverse();
    spans.sort_by(|a, b| a.start_ms.total_cmp(&b.start_ms));
    let events = spans.iter().map(|span| {
        let call = &profile.calls[span.call];
        let class = call.class.as_ref().filter(|_| call.kind == CallKind::System);
        let name = class.map_or_else(|| call.name.clone(), |class| format!("{} {class}", call.name));
        let mut args = json!({ "tick": span.tick });
        if let Some(actor) = &span.actor {
            args["actor"] = json!(**actor);
        }
        let [ts, dur] = [span.start_ms, span.ms].map(|milliseconds| (milliseconds * 1e6).round() / 1e3);
        json!({ "name": name, "cat": call.kind, "ph": "X", "ts": ts, "dur": dur, "pid": 1, "tid": 1, "args": args })
            .to_string()
    });
    format!(
        "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n",
        events.collect::<Vec<_>>().join(",\n")
    )
}
