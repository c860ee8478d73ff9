//! The profiler's tree of timed calls, which script and its host both add to. Script never sees this clock.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::native::{NativeId, native_ids};
use crate::{ClassId, Host, Obj, Vm};

/// What a span of time is spent on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Host(&'static str, ClassId),
    /// Script, identified by `Code::number`, on an object of this class.
    Script(u32, ClassId),
    Native(NativeId),
}

impl Work {
    /// An identity for the work that is cheap to compare. A host's name is compared by its address, which the
    /// numbers that stand in for it are too high to be.
    #[inline(always)]
    fn key(self) -> (usize, u32) {
        match self {
            Self::Host(name, class) => (name.as_ptr().addr(), class.0),
            Self::Script(code, class) => (!(class.0 as usize), code),
            Self::Native(native) => (usize::MAX / 2, native.number()),
        }
    }
}

/// What one node has used.
#[derive(Clone, Copy, Default)]
struct Tally {
    calls: u64,
    time: u64,
    instructions: u64,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            calls: self.calls + other.calls,
            time: self.time + other.time,
            instructions: self.instructions + other.instructions,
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
    /// The use since [`Vm::take_recent_calls`] was last called, and the use before that.
    recent: Tally,
    earlier: Tally,
}

impl Node {
    fn new(work: Work, parent: u32) -> Self {
        let (recent, earlier) = Default::default();
        Self { work, key: work.key(), parent, first_child: 0, next_sibling: 0, recent, earlier }
    }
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
    /// The nodes that have recent calls.
    recent: Vec<u32>,
    /// The node, object, start and end of each of the first `max_spans` calls.
    spans: Vec<(u32, Obj, u64, u64)>,
    /// The names of the spans' objects, as far as they have been looked up.
    span_objects: Vec<Option<Arc<str>>>,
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
    /// What the work has used.
    pub cost: TimedCost,
}

/// What a [`TimedCall`] has used.
#[derive(Clone, Copy, Debug)]
pub struct TimedCost {
    /// How many times the work ran.
    pub calls: u64,
    /// The total time, including that of callees.
    pub seconds: f64,
    /// The VM's instructions that the work ran itself.
    pub instructions: u64,
}

/// One run of a [`TimedCall`].
#[derive(Clone, Debug)]
pub struct TimedSpan {
    /// An index into the list that [`Vm::finish_timing`] returns.
    pub call: usize,
    /// The name of the object that the work was for.
    pub object: Option<Arc<str>>,
    /// The seconds from the start of timing to the start of the run.
    pub start: f64,
    /// The length of the run.
    pub seconds: f64,
}

/// What a [`TimedCall`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimedKind {
    /// The host's own work, for objects of this class or for none.
    Host(ClassId),
    /// A script function, or a state's code, on objects of this class.
    Script(ClassId),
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
            self.nodes.push(Node::new(work, parent));
            self.nodes.len() as u32 - 1
        });
        match self.previous {
            0 => self.nodes[parent as usize].first_child = node,
            previous => self.nodes[previous as usize].next_sibling = node,
        }
        node
    }

    #[inline(always)]
    fn close(&mut self, object: Obj, start: u64) -> u64 {
        let (end, node) = (self.clock.raw(), &mut self.nodes[self.current as usize]);
        if node.recent.calls == 0 {
            self.recent.push(self.current);
        }
        node.recent.calls += 1;
        node.recent.time += end.saturating_sub(start);
        if self.spans.len() < self.max_spans {
            self.spans.push((self.current, object, start, end));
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
    object: Obj,
    start: Option<u64>,
    run: impl FnOnce(&mut H) -> T,
) -> (T, u64) {
    let start = host.vm_mut().thread.calls.as_mut().map_or(0, |tree| {
        tree.open(work);
        start.unwrap_or_else(|| tree.clock.raw())
    });
    let result = run(host);
    (result, host.vm_mut().thread.calls.as_mut().map_or(0, |tree| tree.close(object, start)))
}

/// Times a frame of script, and credits it with the instructions that it runs itself.
#[inline(always)]
pub(super) fn script_span<H: Host, T>(
    host: &mut H,
    code: u32,
    this: Obj,
    run: impl FnOnce(&mut H) -> T,
) -> T {
    let counted = |host: &mut H| {
        let of_caller = std::mem::take(&mut host.vm_mut().thread.instructions);
        let result = run(host);
        let thread = &mut host.vm_mut().thread;
        let own = std::mem::replace(&mut thread.instructions, of_caller);
        if let Some(tree) = &mut thread.calls {
            tree.nodes[tree.current as usize].recent.instructions += own;
        }
        result
    };
    span(host, Work::Script(code, host.vm().class_of(this)), this, None, counted).0
}

/// Times the host's own work for an object of a class, or for none. It began at `start`, which is [`Vm::timing_now`] or
/// what the last lap returned.
#[inline(always)]
pub fn lap<H: Host>(
    host: &mut H,
    name: &'static str,
    (object, class): (Obj, ClassId),
    start: u64,
    run: impl FnOnce(&mut H),
) -> u64 {
    span(host, Work::Host(name, class), object, Some(start), run).1
}

impl Vm {
    /// Starts to time every call of script and of the host's natives, and keeps the first `max_spans` calls
    /// as spans. Script must not be running.
    pub fn start_timing(&mut self, max_spans: usize) {
        let clock = quanta::Clock::new();
        let tree = CallTree {
            began: clock.raw(),
            clock,
            nodes: vec![Node::new(Work::Script(u32::MAX, ClassId::NONE), 0)],
            children: FxHashMap::default(),
            current: 0,
            previous: 0,
            recent: Vec::new(),
            spans: Vec::new(),
            span_objects: Vec::new(),
            max_spans,
        };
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

    fn cost_of(&self, Tally { calls, time, instructions }: Tally) -> TimedCost {
        TimedCost { calls, seconds: self.timing_seconds(time), instructions }
    }

    /// What has run since the last call of this, each with its index into the list that
    /// [`finish_timing`](Self::finish_timing) returns. Nothing timed must be running.
    pub fn take_recent_calls(&mut self) -> Vec<(usize, TimedCost)> {
        let Some(tree) = &mut self.thread.calls else { return Vec::new() };
        let settle = |index: u32| {
            let node = &mut tree.nodes[index as usize];
            node.earlier = node.earlier.plus(node.recent);
            (index as usize - 1, std::mem::take(&mut node.recent))
        };
        let tallies: Vec<_> = tree.recent.drain(..).map(settle).collect();
        tallies.into_iter().map(|(index, tally)| (index, self.cost_of(tally))).collect()
    }

    /// How many spans have been recorded.
    pub fn timed_span_count(&self) -> usize {
        self.thread.calls.as_ref().map_or(0, |tree| tree.spans.len())
    }

    /// Looks up the names of the spans' objects. This must happen before a collection gives their handles away.
    pub(crate) fn name_timed_spans(&mut self) {
        let Some(mut tree) = self.thread.calls.take() else { return };
        let mut names = FxHashMap::<Obj, Arc<str>>::default();
        for &(_, object, ..) in &tree.spans[tree.span_objects.len()..] {
            let name = || names.entry(object).or_insert_with(|| self.object_name(object).into()).clone();
            tree.span_objects.push((!object.is_none()).then(name));
        }
        self.thread.calls = Some(tree);
    }

    /// The recorded spans, in the order in which they ended.
    pub fn timed_spans(&mut self) -> Vec<TimedSpan> {
        self.name_timed_spans();
        let Some(tree) = &self.thread.calls else { return Vec::new() };
        let seconds = |from: u64, to: u64| self.timing_seconds(to.saturating_sub(from));
        let spans =
            tree.spans.iter().zip(&tree.span_objects).map(|(&(node, _, start, end), object)| TimedSpan {
                call: node as usize - 1,
                object: object.clone(),
                start: seconds(tree.began, start),
                seconds: seconds(start, end),
            });
        spans.collect()
    }

    /// Stops timing, and gives the tree of calls. Script must not be running.
    pub fn finish_timing<H: Host>(&mut self) -> Vec<TimedCall> {
        let nodes = self.thread.calls.iter().flat_map(|tree| &tree.nodes[1..]);
        let calls = nodes.map(|node| {
            let (name, kind) = match node.work {
                Work::Host(name, class) => (name.to_owned(), TimedKind::Host(class)),
                Work::Script(code, class) => {
                    (self.key_path(self.codes[code as usize].source), TimedKind::Script(class))
                }
                Work::Native(native) => {
                    let name =
                        native_ids::<H>().find(|(_, id)| *id == native).map(|(name, _)| name.join("."));
                    (name.unwrap_or_default(), TimedKind::Native)
                }
            };
            let parent = (node.parent as usize).checked_sub(1);
            let line = match node.work {
                Work::Script(code, _) => {
                    self.lines(&self.codes[code as usize]).first().map(|line| line.number)
                }
                _ => None,
            };
            TimedCall { name, line, kind, parent, cost: self.cost_of(node.earlier.plus(node.recent)) }
        });
        let calls = calls.collect();
        self.thread.calls = None;
        self.thread.is_observed = self.is_debugged();
        calls
    }
}
