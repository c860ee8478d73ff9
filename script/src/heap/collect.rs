//! Garbage collection. Strings and arrays may go in mid-call; objects only when no script is running.

use crate::heap::{Object, Origin};
use crate::model::Shape;
use crate::{Obj, Vm};

/// The most bytes that what script has made may take: objects, strings, arrays, names and settings.
const MOST_LIVE_BYTES: usize = 512 << 20;
/// At least this many bytes are made between two collections of strings and arrays.
pub(super) const LEAST_ALLOWANCE: usize = 1 << 18;

/// The entries of one table that have been reached, and those of them not yet looked into.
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
        offsets.iter().filter_map(|&offset| words.get(offset as usize)).for_each(|&word| self.reach(word));
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn has_much_garbage(&self) -> bool {
        self.strings.debt > self.objects.allowance
    }

    /// Counts memory that is never freed.
    pub(crate) fn keep_for_good(&mut self, bytes: usize) {
        const OVERHEAD: usize = 64;
        self.objects.lasting_bytes += bytes + OVERHEAD;
        self.strings.debt += bytes + OVERHEAD;
    }

    /// Returns whether script may make more. While it may not, it looks again ever more seldom.
    #[cold]
    pub(crate) fn finds_room(&mut self) -> bool {
        let (refusals, made) = (self.objects.refusals, self.strings.debt);
        if refusals == 0 || refusals.is_power_of_two() {
            self.collect_values();
            self.charge(made);
        }
        self.objects.refusals = if self.has_much_garbage() { refusals.saturating_add(1) } else { 0 };
        self.objects.refusals == 0
    }

    /// Frees the strings and arrays that nothing holds. If too much is left, there is still much garbage.
    ///
    /// Registers have no types, so any word on the stack that could be a handle counts as one.
    fn collect_values(&mut self) {
        let mut strings = Marks::new(self.strings.count());
        let mut arrays = Marks::new(self.arrays.entries.len());
        self.strings.pinned.iter().for_each(|string| strings.reach(string.0));
        for word in self.thread.live_words() {
            strings.reach(word);
            arrays.reach(word);
        }
        let mut bytes = self.objects.lasting_bytes;
        for object in &self.objects.all {
            if let Origin::Made { .. } = object.origin {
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
        // In step with the work just done, so that collecting takes a fixed share of the time.
        let allowance = LEAST_ALLOWANCE + bytes + 128 * self.objects.all.len();
        let room = MOST_LIVE_BYTES.saturating_sub(bytes).max(MOST_LIVE_BYTES / 8);
        self.objects.allowance = allowance.min(room);
        if bytes > MOST_LIVE_BYTES {
            self.strings.debt = self.objects.allowance + 1;
        }
    }

    /// Makes the next [collection](Self::collect) turn every reference to an object into None.
    pub fn doom(&mut self, object: Obj) {
        if let Some(object) = self.objects.get_mut(object) {
            object.doomed = true;
        }
    }

    /// Whether so many objects have been made that a collection is worth its cost.
    pub fn wants_collection(&self) -> bool {
        self.objects.made_since_collection > 4096.max(self.objects.all.len() / 2)
            || self.objects.new_bytes > MOST_LIVE_BYTES / 8
    }

    /// Clears references to doomed objects, and frees whatever neither `roots` nor a stored object reaches.
    /// It must not be called from a native. The host clears its own fields.
    pub fn collect(&mut self, roots: impl IntoIterator<Item = Obj>) {
        let doomed: Vec<bool> = self.objects.all.iter().map(|object| object.doomed).collect();
        let mut objects = Marks::new(doomed.len());
        let mut arrays = Marks::new(self.arrays.entries.len());
        roots.into_iter().for_each(|root| objects.reach(root.0));
        for (index, object) in self.objects.all.iter().enumerate() {
            if matches!(object.origin, Origin::Stored { .. } | Origin::Permanent) && !object.doomed {
                objects.reach(index as u32);
            }
        }
        let follow = |word: &mut u32, objects: &mut Marks| match doomed.get(*word as usize) {
            Some(false) => objects.reach(*word),
            _ => *word = 0,
        };
        let visit = |words: &mut [u32], shape: &Shape, objects: &mut Marks, arrays: &mut Marks| {
            for &offset in &shape.objects {
                words.get_mut(offset as usize).into_iter().for_each(|word| follow(word, objects));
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
                Origin::Made { .. } if !objects.live[index] => {
                    *object = Object::default();
                    self.objects.free.push(Obj(index as u32));
                }
                // Its package and its literals still name it, so its handle is never reused.
                Origin::Stored { .. } if object.doomed => {
                    *object = Object { doomed: true, ..Object::default() }
                }
                _ => {}
            }
        }
        (self.objects.made_since_collection, self.objects.new_bytes) = (0, 0);
        self.collect_values();
    }

    /// How many objects there are, garbage included.
    pub fn object_count(&self) -> usize {
        self.objects.all.len() - self.objects.free.len()
    }
}
