//! A tree of timed calls, which script and its host both add to. Script never sees this clock.

use rustc_hash::FxHashMap;

use crate::native::{NativeId, native_ids};
use crate::{ClassId, Host, Vm};

/// What a span of time is spent on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Host(&'static str, ClassId),
    /// By the code's number.
    Script(u32),
    Native(NativeId),
}

impl Work {
    /// The same for the same work, and cheap to compare. A host's name counts by its address.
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
    /// Calls come in the same order tick after tick, so what came next last time is the first guess.
    first_child: u32,
    next_sibling: u32,
    calls: u64,
    time: u64,
}

/// The time spent in each call, by its chain of callers. Times are in the clock's own units.
pub(crate) struct CallTree {
    clock: quanta::Clock,
    began: u64,
    /// The first is the root.
    nodes: Vec<Node>,
    children: FxHashMap<(u32, (usize, u32)), u32>,
    current: u32,
    /// The child of `current` that ended last, or else 0.
    previous: u32,
    /// Each with its node, start and end, as far as there is room.
    spans: Vec<(u32, u64, u64)>,
    most_spans: usize,
}

/// One place in the tree of calls.
#[derive(Clone, Debug)]
pub struct TimedCall {
    /// The host's name for it, or a function's path.
    pub name: String,
    /// What kind of work it is.
    pub kind: TimedKind,
    /// An earlier entry of the list.
    pub parent: Option<usize>,
    /// How often it ran.
    pub calls: u64,
    /// With all that it called.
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
        if self.spans.len() < self.most_spans {
            self.spans.push((self.current, start, end));
        }
        (self.previous, self.current) = (self.current, node.parent);
        end
    }
}

/// Runs `run`, as a span that began at `start` or else now. Also returns when it ended.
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
    /// Times every call of script and of the host's natives from now on, and keeps so many as spans.
    /// Script must not be running.
    pub fn start_timing(&mut self, most_spans: usize) {
        let (clock, work) = (quanta::Clock::new(), Work::Script(u32::MAX));
        let root =
            Node { work, key: work.key(), parent: 0, first_child: 0, next_sibling: 0, calls: 0, time: 0 };
        let (began, nodes, children, spans) = (clock.raw(), vec![root], FxHashMap::default(), Vec::new());
        let tree = CallTree { clock, began, nodes, children, current: 0, previous: 0, spans, most_spans };
        self.thread.calls = Some(Box::new(tree));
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

    /// So many of the timing clock's units, in seconds.
    pub fn timing_seconds(&self, time: u64) -> f64 {
        self.thread.calls.as_ref().map_or(0.0, |tree| tree.clock.delta_as_nanos(0, time) as f64 / 1e9)
    }

    /// The first spans, in the order of their ends. Each is a place in the list that
    /// [`finish_timing`](Self::finish_timing) gives, with its start and length in seconds.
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
            TimedCall { name, kind, parent, calls: node.calls, seconds: self.timing_seconds(node.time) }
        });
        let calls = calls.collect();
        self.thread.calls = None;
        calls
    }
}
