//! The profiler's tree of timed calls, which script and its host both add to. Script never sees this clock.

use rustc_hash::FxHashMap;

use crate::native::{NativeId, native_ids};
use crate::{ClassId, Host, Vm};

/// What a span of time is spent on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Host(&'static str, ClassId),
    /// Script, identified by `Code::number`.
    Script(u32),
    Native(NativeId),
}

impl Work {
    /// An identity for the work that is cheap to compare. A host's name is compared by its address.
    #[inline(always)]
    fn key(self) -> (usize, u32) {
        match self {
            Self::Host(name, class) => (name.as_ptr().addr(), class.0),
            Self::Script(code) => (0, code),
            Self::Native(native) => (1, native.number()),
        }
    }
}

struct Node {
    work: Work,
    key: (usize, u32),
    parent: u32,
    /// With `next_sibling`, a guess at the next call. Calls come in the same order tick after tick, so the
    /// one that came next last time usually does again.
    first_child: u32,
    next_sibling: u32,
    calls: u64,
    time: u64,
}

/// The time spent in each call, by its chain of callers. Times are in the clock's own units.
pub(crate) struct CallTree {
    clock: quanta::Clock,
    began: u64,
    /// The tree's nodes. Node 0 is the root.
    nodes: Vec<Node>,
    children: FxHashMap<(u32, (usize, u32)), u32>,
    current: u32,
    /// The child of `current` that ended last, or else 0.
    previous: u32,
    /// The node, start and end of each of the first `max_spans` calls.
    spans: Vec<(u32, u64, u64)>,
    max_spans: usize,
}

/// One node of the tree of calls.
#[derive(Clone, Debug)]
pub struct TimedCall {
    /// The host's name for the work, or a function's path.
    pub name: String,
    /// The source line of a function's first statement, if its class has its text.
    pub line: Option<u32>,
    /// The kind of work.
    pub kind: TimedKind,
    /// The index of the caller, which comes earlier in the list.
    pub parent: Option<usize>,
    /// How many times the work ran.
    pub calls: u64,
    /// The total time, including that of callees.
    pub seconds: f64,
}

/// What a [`TimedCall`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimedKind {
    /// The host's own work, for objects of this class or for none.
    Host(ClassId),
    /// A script function, or a state's code.
    Script,
    /// One of the host's natives.
    Native,
}

impl CallTree {
    #[inline(always)]
    fn open(&mut self, work: Work) {
        let (key, parent) = (work.key(), self.current);
        let guess = match self.previous {
            0 => self.nodes[parent as usize].first_child,
            previous => self.nodes[previous as usize].next_sibling,
        };
        self.current = if self.nodes[guess as usize].key == key { guess } else { self.look_up(work) };
        self.previous = 0;
    }

    #[cold]
    fn look_up(&mut self, work: Work) -> u32 {
        let (key, parent) = (work.key(), self.current);
        let node = *self.children.entry((parent, key)).or_insert_with(|| {
            self.nodes.push(Node { work, key, parent, first_child: 0, next_sibling: 0, calls: 0, time: 0 });
            self.nodes.len() as u32 - 1
        });
        match self.previous {
            0 => self.nodes[parent as usize].first_child = node,
            previous => self.nodes[previous as usize].next_sibling = node,
        }
        node
    }

    #[inline(always)]
    fn close(&mut self, start: u64) -> u64 {
        let (end, node) = (self.clock.raw(), &mut self.nodes[self.current as usize]);
        node.calls += 1;
        node.time += end.saturating_sub(start);
        if self.spans.len() < self.max_spans {
            self.spans.push((self.current, start, end));
        }
        (self.previous, self.current) = (self.current, node.parent);
        end
    }
}

/// Times `run` as a span that began at `start`, or else now. Returns its result and the time at which it
/// ended.
#[inline(always)]
pub(super) fn span<H: Host, T>(
    host: &mut H,
    work: Work,
    start: Option<u64>,
    run: impl FnOnce(&mut H) -> T,
) -> (T, u64) {
    let start = host.vm_mut().thread.calls.as_mut().map_or(0, |tree| {
        tree.open(work);
        start.unwrap_or_else(|| tree.clock.raw())
    });
    let result = run(host);
    (result, host.vm_mut().thread.calls.as_mut().map_or(0, |tree| tree.close(start)))
}

/// Times the host's own work from `start`, which is [`Vm::timing_now`] or what the last lap returned.
#[inline(always)]
pub fn lap<H: Host>(
    host: &mut H,
    name: &'static str,
    class: ClassId,
    start: u64,
    run: impl FnOnce(&mut H),
) -> u64 {
    span(host, Work::Host(name, class), Some(start), run).1
}

impl Vm {
    /// Starts to time every call of script and of the host's natives, and keeps the first `max_spans` calls
    /// as spans. Script must not be running.
    pub fn start_timing(&mut self, max_spans: usize) {
        let (clock, work) = (quanta::Clock::new(), Work::Script(u32::MAX));
        let root =
            Node { work, key: work.key(), parent: 0, first_child: 0, next_sibling: 0, calls: 0, time: 0 };
        let (began, nodes, children, spans) = (clock.raw(), vec![root], FxHashMap::default(), Vec::new());
        let tree = CallTree { clock, began, nodes, children, current: 0, previous: 0, spans, max_spans };
        self.thread.calls = Some(Box::new(tree));
        self.thread.is_observed = true;
    }

    /// Whether calls are being timed.
    #[inline(always)]
    pub fn is_timing(&self) -> bool {
        self.thread.calls.is_some()
    }

    /// The timing clock, in its own units.
    #[inline(always)]
    pub fn timing_now(&self) -> u64 {
        self.thread.calls.as_ref().map_or(0, |tree| tree.clock.raw())
    }

    /// Converts a time from the timing clock's units to seconds.
    pub fn timing_seconds(&self, time: u64) -> f64 {
        self.thread.calls.as_ref().map_or(0.0, |tree| tree.clock.delta_as_nanos(0, time) as f64 / 1e9)
    }

    /// The recorded spans, in the order in which they ended. Each is an index into the list that
    /// [`finish_timing`](Self::finish_timing) returns, with a start and a length in seconds.
    pub fn timed_spans(&self) -> impl Iterator<Item = (usize, f64, f64)> {
        let seconds = |from: u64, to: u64| self.timing_seconds(to.saturating_sub(from));
        self.thread.calls.iter().flat_map(move |tree| {
            let spans = tree.spans.iter();
            spans.map(move |&(node, start, end)| {
                (node as usize - 1, seconds(tree.began, start), seconds(start, end))
            })
        })
    }

    /// Stops timing, and gives the tree of calls. Script must not be running.
    pub fn finish_timing<H: Host>(&mut self) -> Vec<TimedCall> {
        let nodes = self.thread.calls.iter().flat_map(|tree| &tree.nodes[1..]);
        let calls = nodes.map(|node| {
            let (name, kind) = match node.work {
                Work::Host(name, class) => (name.to_owned(), TimedKind::Host(class)),
                Work::Script(code) => (self.key_path(self.codes[code as usize].source), TimedKind::Script),
                Work::Native(native) => {
                    let name =
                        native_ids::<H>().find(|(_, id)| *id == native).map(|(name, _)| name.join("."));
                    (name.unwrap_or_default(), TimedKind::Native)
                }
            };
            let parent = (node.parent as usize).checked_sub(1);
            let line = match node.work {
                Work::Script(code) => self.lines(&self.codes[code as usize]).first().map(|line| line.number),
                _ => None,
            };
            TimedCall { name, line, kind, parent, calls: node.calls, seconds: self.timing_seconds(node.time) }
        });
        let calls = calls.collect();
        self.thread.calls = None;
        self.thread.is_observed = self.is_debugged();
        calls
    }
}
