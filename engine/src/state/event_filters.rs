//! The console's `dropevent`, by which a game's profile works around a fault in the game's own scripts.

use wandwork_script::{Arguments, Event, Obj};

use crate::level::LevelState;

const USAGE: &str =
    "expected CLASS.EVENT or CLASS.STATE.EVENT, and perhaps a condition such as HitNormal.Z <= 0.7";
/// Script can run console commands too, and every event is compared with each filter, so their count is limited.
const MAX_FILTERS: usize = 64;

/// The events that the engine does not raise. Filters hold names as text, since they outlast levels and each level has
/// its own VM.
#[derive(Clone, Default)]
pub(crate) struct EventFilters(Vec<EventFilter>);

#[derive(Clone)]
struct EventFilter {
    /// The command's text, which is what a snapshot stores.
    line: String,
    class: String,
    state: Option<String>,
    event: String,
    condition: Option<Condition>,
}

#[derive(Clone)]
struct Condition {
    /// The path of one of the event's parameters, or of a member of a parameter.
    path: String,
    compare: fn(&f32, &f32) -> bool,
    limit: f32,
}

impl EventFilter {
    fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let (class, state, event) = match words.first()?.split('.').collect::<Vec<_>>()[..] {
            [class, event] => (class, None, event),
            [class, state, event] => (class, Some(state.to_owned()), event),
            _ => return None,
        };
        let condition = match words[1..] {
            [] => None,
            [path, operator, limit] => {
                let compare = match operator {
                    "<" => f32::lt,
                    "<=" => f32::le,
                    ">" => f32::gt,
                    ">=" => f32::ge,
                    "==" => f32::eq,
                    "!=" => f32::ne,
                    _ => return None,
                };
                Some(Condition { path: path.to_owned(), compare, limit: limit.parse().ok()? })
            }
            _ => return None,
        };
        Some(Self {
            line: words.join(" "),
            class: class.to_owned(),
            state,
            event: event.to_owned(),
            condition,
        })
    }
}

impl EventFilters {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Parses a filter and adds it, unless the same filter is there already.
    pub(crate) fn add(&mut self, line: &str) -> Result<(), String> {
        let filter = EventFilter::parse(line).ok_or(USAGE)?;
        if self.lines().any(|known| known.eq_ignore_ascii_case(&filter.line)) {
            return Ok(());
        }
        if self.0.len() >= MAX_FILTERS {
            return Err(format!("{MAX_FILTERS} events are dropped already"));
        }
        self.0.push(filter);
        Ok(())
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|filter| filter.line.as_str())
    }

    /// Adds filters from their [lines](Self::lines). A malformed line, as in a damaged snapshot, is left out.
    pub(crate) fn extend<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) {
        for line in lines {
            _ = self.add(line);
        }
    }

    /// Whether a filter keeps this event from its object.
    #[inline(never)]
    pub(crate) fn drops(
        &self,
        level: &mut LevelState,
        object: Obj,
        event: Event,
        arguments: impl Arguments,
    ) -> bool {
        for filter in &self.0 {
            let vm = &mut level.vm;
            let is_meant = vm.event_name(event).eq_ignore_ascii_case(&filter.event)
                && vm.known_name(&filter.class).is_some_and(|class| vm.is_named_class(object, class))
                && filter.state.as_ref().is_none_or(|wanted| {
                    vm.state_name(object)
                        .is_some_and(|state| vm.name_text(state).eq_ignore_ascii_case(wanted))
                });
            if !is_meant || !vm.handles(object, event) {
                continue;
            }
            let Some(Condition { path, compare, limit }) = &filter.condition else { return true };
            match vm.number_in_arguments(object, event, path, arguments) {
                Some(value) if compare(&value, limit) => return true,
                Some(_) => {}
                None => level.notice(format!("dropevent {}: the event has no number {path}", filter.line)),
            }
        }
        false
    }
}
