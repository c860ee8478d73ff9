//! Mark-and-sweep garbage collection. Strings and arrays may be collected in the middle of a call, but
//! objects only while no script is running.

use crate::heap::{Object, Origin};
use crate::model::Shape;
use crate::{Obj, Vm};

/// The limit on the memory taken by the objects, strings, arrays, names and settings that script has made.
const MAX_LIVE_BYTES: usize = 512 << 20;
/// At least this many bytes are allocated between two collections of strings and arrays.
pub(super) const MIN_GC_THRESHOLD: usize = 1 << 18;

/// The marks of one table: the entries that have been reached, and the work list of those still to be
/// scanned.
struct Marks {
    live: Vec<bool>,
    unvisited: Vec<usize>,
}

impl Marks {
    fn new(count: usize) -> Self {
        Self { live: vec![false; count], unvisited: Vec::new() }
    }

    fn reach(&mut self, word: u32) {
        if let Some(live @ false) = self.live.get_mut(word as usize) {
            *live = true;
            self.unvisited.push(word as usize);
        }
    }

    fn reach_each(&mut self, words: &[u32], offsets: &[u32]) {
        for &offset in offsets {
            if let Some(&word) = words.get(offset as usize) {
                self.reach(word);
            }
        }
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn is_over_gc_threshold(&self) -> bool {
        self.strings.debt > self.objects.gc_threshold
    }

    /// Counts memory that is never freed toward the limit.
    pub(crate) fn count_permanent_bytes(&mut self, bytes: usize) {
        const OVERHEAD: usize = 64;
        self.objects.permanent_bytes += bytes + OVERHEAD;
        self.strings.debt += bytes + OVERHEAD;
    }

    /// Collects strings and arrays, and returns whether script may allocate more. While memory stays full, it
    /// collects only after 1, 2, 4, 8... refusals, since those collections would be wasted.
    #[cold]
    pub(crate) fn try_reclaim(&mut self) -> bool {
        let (refusals, made) = (self.objects.refusals, self.strings.debt);
        if refusals == 0 || refusals.is_power_of_two() {
            self.collect_values();
            self.charge(made);
        }
        self.objects.refusals = if self.is_over_gc_threshold() { refusals.saturating_add(1) } else { 0 };
        self.objects.refusals == 0
    }

    /// Frees the strings and arrays that nothing holds. If what is left exceeds the limit, the heap stays
    /// over its threshold.
    ///
    /// Registers have no types, so any word on the stack that could be a handle counts as one.
    fn collect_values(&mut self) {
        let mut strings = Marks::new(self.strings.count());
        let mut arrays = Marks::new(self.arrays.entries.len());
        for string in &self.strings.pinned {
            strings.reach(string.0);
        }
        for word in self.thread.live_words() {
            strings.reach(word);
            arrays.reach(word);
        }
        let mut bytes = self.objects.permanent_bytes;
        for object in &self.objects.all {
            if let Origin::Created { .. } = object.origin {
                bytes += object.bytes();
            }
            let shape = &self.classes[object.class].shape;
            strings.reach_each(&object.words, &shape.strings);
            arrays.reach_each(&object.words, &shape.arrays);
        }
        while let Some(index) = arrays.unvisited.pop() {
            let Some(elements) = &self.arrays.entries[index] else { continue };
            let shape = &self.array_types[elements.ty].shape;
            bytes += 32 + 4 * elements.words.len();
            for element in elements.words.chunks_exact(shape.words as usize) {
                strings.reach_each(element, &shape.strings);
                arrays.reach_each(element, &shape.arrays);
            }
        }
        for (index, entry) in self.arrays.entries.iter_mut().enumerate() {
            if !arrays.live[index] && entry.take().is_some() {
                self.arrays.free.push(index as u32);
            }
        }
        bytes += self.strings.sweep(&strings.live);
        // The threshold grows with the work just done, so that collecting takes a fixed share of the time.
        let gc_threshold = MIN_GC_THRESHOLD + bytes + 128 * self.objects.all.len();
        let room = MAX_LIVE_BYTES.saturating_sub(bytes).max(MAX_LIVE_BYTES / 8);
        self.objects.gc_threshold = gc_threshold.min(room);
        if bytes > MAX_LIVE_BYTES {
            self.strings.debt = self.objects.gc_threshold + 1;
        }
    }

    /// Marks an object as pending kill: the next [collection](Self::collect) sets every reference to it to
    /// None.
    pub fn mark_pending_kill(&mut self, object: Obj) {
        if let Some(object) = self.objects.get_mut(object) {
            object.pending_kill = true;
        }
    }

    /// Whether so many objects have been made that a collection is worth its cost.
    pub fn wants_collection(&self) -> bool {
        self.objects.created_since_collection > 4096.max(self.objects.all.len() / 2)
            || self.objects.new_bytes > MAX_LIVE_BYTES / 8
    }

    /// Clears the references to objects that are pending kill, and frees the objects that neither `roots` nor
    /// a stored object reaches. It must not be called from a native. The host clears the references in its
    /// own fields.
    pub fn collect(&mut self, roots: impl IntoIterator<Item = Obj>) {
        self.name_timed_spans();
        let pending_kill: Vec<bool> = self.objects.all.iter().map(|object| object.pending_kill).collect();
        let mut objects = Marks::new(pending_kill.len());
        let mut arrays = Marks::new(self.arrays.entries.len());
        for root in roots {
            objects.reach(root.0);
        }
        for (index, object) in self.objects.all.iter().enumerate() {
            if matches!(object.origin, Origin::Stored { .. } | Origin::Permanent) && !object.pending_kill {
                objects.reach(index as u32);
            }
        }
        let follow = |word: &mut u32, objects: &mut Marks| match pending_kill.get(*word as usize) {
            Some(false) => objects.reach(*word),
            _ => *word = 0,
        };
        let visit = |words: &mut [u32], shape: &Shape, objects: &mut Marks, arrays: &mut Marks| {
            for &offset in &shape.objects {
                if let Some(word) = words.get_mut(offset as usize) {
                    follow(word, objects);
                }
            }
            arrays.reach_each(words, &shape.arrays);
        };
        loop {
            if let Some(index) = objects.unvisited.pop() {
                let object = &mut self.objects.all[index];
                follow(&mut object.outer.0, &mut objects);
                let class = &self.classes[object.class];
                visit(&mut object.words, &class.shape, &mut objects, &mut arrays);
                // An object that the host has not taken over still holds its host fields.
                let staged = object.words.get_mut(class.shape.words as usize..).unwrap_or_default();
                for &offset in &class.staged_objects {
                    if let Some(word) = staged.get_mut(offset as usize) {
                        follow(word, &mut objects);
                    }
                }
            } else if let Some(index) = arrays.unvisited.pop() {
                let Some(elements) = &mut self.arrays.entries[index] else { continue };
                let shape = &self.array_types[elements.ty].shape;
                for element in elements.words.chunks_exact_mut(shape.words as usize) {
                    visit(element, shape, &mut objects, &mut arrays);
                }
            } else {
                break;
            }
        }
        for (index, object) in self.objects.all.iter_mut().enumerate() {
            match object.origin {
                Origin::Created { .. } if !objects.live[index] => {
                    *object = Object::default();
                    self.objects.free.push(Obj(index as u32));
                }
                // A stored object's package and the literals in code still hold its handle, so the handle is
                // never reused.
                Origin::Stored { .. } if object.pending_kill => {
                    *object = Object { pending_kill: true, ..Object::default() }
                }
                _ => {}
            }
        }
        self.watches.note_all();
        self.objects.created_since_collection = 0;
        self.objects.new_bytes = 0;
        self.collect_values();
    }

    /// How many objects there are, garbage included.
    pub fn object_count(&self) -> usize {
        self.objects.all.len() - self.objects.free.len()
    }
}
