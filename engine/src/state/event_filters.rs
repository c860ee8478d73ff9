//! The console's `dropevent`, by which a game's profile cures a fault of the game's own scripts.

use wandwork_script::{Arguments, Event, Obj};

use crate::level::LevelState;

const USAGE: &str =
    "expected CLASS.EVENT or CLASS.STATE.EVENT, and perhaps a condition such as HitNormal.Z <= 0.7";
/// Script can run console commands too, and every event is compared with each filter.
const MOST_FILTERS: usize = 64;

/// The events that the engine does not send. They go by name, since they outlast levels and each level has its own VM.
#[derive(Clone, Default)]
pub(crate) struct EventFilters(Vec<EventFilter>);

#[derive(Clone)]
struct EventFilter {
    /// As it was given, which is how a snapshot keeps it.
    line: String,
    class: String,
    state: Option<String>,
    event: String,
    condition: Option<Condition>,
}

#[derive(Clone)]
struct Condition {
    /// One of the event's parameters, or a member of one.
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

    /// One that is there already is not added again.
    pub(crate) fn add(&mut self, line: &str) -> Result<(), String> {
        let filter = EventFilter::parse(line).ok_or(USAGE)?;
        if self.lines().any(|known| known.eq_ignore_ascii_case(&filter.line)) {
            return Ok(());
        }
        if self.0.len() >= MOST_FILTERS {
            return Err(format!("{MOST_FILTERS} events are dropped already"));
        }
        self.0.push(filter);
        Ok(())
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|filter| filter.line.as_str())
    }

    /// Adds the [lines](Self::lines) of others. Any that is malformed, as in a damaged snapshot, is left out.
    pub(crate) fn extend<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) {
        lines.into_iter().for_each(|line| _ = self.add(line));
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
