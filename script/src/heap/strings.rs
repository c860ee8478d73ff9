//! Strings are spans of one UTF-16 arena. So a substring copies nothing, and appending to the newest string
//! copies only what is appended. So does appending to a long string that was given room to grow.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::Str;

/// A string this long gets room to grow when it has to be copied for appending. Strings that are built by turns would
/// otherwise be copied at every turn.
const MIN_LENGTH_FOR_ROOM: usize = 256;

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    /// The length is zero only for the empty string and for free entries.
    length: u32,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

pub(crate) struct Strings {
    units: Vec<u16>,
    spans: Vec<Span>,
    free: Vec<u32>,
    /// The end of each unused run of units that follows a string, by its start.
    rooms: FxHashMap<usize, usize>,
    /// The literals of lowered code, which are never collected.
    pub(super) pinned: Vec<Str>,
    /// Roughly the bytes allocated since the last sweep, including those of arrays and objects.
    pub(crate) debt: usize,
}

impl Strings {
    /// The longest string, in UTF-16 units.
    pub(crate) const MAX_LENGTH: usize = 1 << 20;

    pub(crate) fn new() -> Self {
        Self {
            units: Vec::new(),
            spans: vec![Span::default()],
            free: Vec::new(),
            rooms: FxHashMap::default(),
            pinned: Vec::new(),
            debt: 0,
        }
    }

    #[inline]
    fn span(&self, string: Str) -> Span {
        self.spans.get(string.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn get(&self, string: Str) -> &[u16] {
        &self.units[self.span(string).range()]
    }

    #[inline]
    fn handle(&mut self, range: Range<usize>) -> Str {
        if range.is_empty() {
            return Str::NONE;
        }
        let span = Span { start: range.start as u32, length: range.len() as u32 };
        self.debt += 16;
        match self.free.pop() {
            Some(index) => {
                self.spans[index as usize] = span;
                Str(index)
            }
            None => {
                self.spans.push(span);
                Str(self.spans.len() as u32 - 1)
            }
        }
    }

    /// Adds a string, cut to the longest allowed.
    #[inline]
    pub(crate) fn add(&mut self, units: impl IntoIterator<Item = u16>) -> Str {
        let start = self.units.len();
        self.units.extend(units.into_iter().take(Self::MAX_LENGTH));
        self.newest(start)
    }

    /// A handle for the units that have just been added, from `start` on.
    #[inline]
    fn newest(&mut self, start: usize) -> Str {
        self.debt += self.units.len() - start;
        self.handle(start..self.units.len())
    }

    pub(crate) fn literal(&mut self, text: &str) -> Str {
        let string = self.add(text.encode_utf16());
        self.pinned.push(string);
        string
    }

    pub(crate) fn map(&mut self, string: Str, change: impl Fn(u16) -> u16) -> Str {
        let start = self.units.len();
        for index in self.span(string).range() {
            self.units.push(change(self.units[index]));
        }
        self.newest(start)
    }

    /// A substring. The range is clamped to the string.
    #[inline]
    pub(crate) fn part(&mut self, string: Str, range: Range<usize>) -> Str {
        let whole = self.span(string).range();
        self.handle(whole.start + range.start.min(whole.len())..whole.start + range.end.min(whole.len()))
    }

    /// Concatenates two strings with `between` between them. Returns `None` if the result would be too long.
    #[inline]
    pub(crate) fn join(&mut self, left: Str, between: &[u16], right: Str) -> Option<Str> {
        let (mut left, right) = (self.span(left).range(), self.span(right).range());
        if left.len() + between.len() + right.len() > Self::MAX_LENGTH {
            return None;
        }
        if between.is_empty() && left.end == right.start {
            return Some(self.handle(left.start..right.end));
        }
        let old_end = self.units.len();
        if left.end != old_end {
            if left.len() >= MIN_LENGTH_FOR_ROOM {
                return Some(self.join_in_room(left, between, right));
            }
            self.units.extend_from_within(left);
            left = old_end..self.units.len();
        }
        self.units.extend(between.iter().copied());
        self.units.extend_from_within(right);
        self.debt += self.units.len() - old_end;
        Some(self.handle(left.start..self.units.len()))
    }

    /// Appends in the room after `left`. If that is too small, `left` is first copied to a place with more.
    #[cold]
    fn join_in_room(&mut self, mut left: Range<usize>, between: &[u16], right: Range<usize>) -> Str {
        let added = between.len() + right.len();
        let room = self.rooms.remove(&left.end).filter(|&end| left.end + added <= end);
        let room_end = room.unwrap_or_else(|| {
            let (start, capacity) = (self.units.len(), (left.len() + added) * 3 / 2);
            self.units.extend_from_within(left.clone());
            left = start..self.units.len();
            self.units.resize(start + capacity, 0);
            self.debt += capacity;
            start + capacity
        });
        self.units[left.end..][..between.len()].copy_from_slice(between);
        self.units.copy_within(right, left.end + between.len());
        if left.end + added < room_end {
            self.rooms.insert(left.end + added, room_end);
        }
        self.handle(left.start..left.end + added)
    }

    pub(super) fn count(&self) -> usize {
        self.spans.len()
    }

    /// Frees the strings that are not `live`, compacts the rest, and returns the bytes that those take.
    pub(super) fn sweep(&mut self, live: &[bool]) -> usize {
        self.free.clear();
        self.rooms.clear();
        let mut kept = Vec::new();
        for index in (1..self.spans.len()).rev() {
            if live[index] && self.spans[index].length > 0 {
                kept.push(index);
            } else {
                self.spans[index] = Span::default();
                self.free.push(index as u32);
            }
        }
        // Strings are moved in the order of their positions, so that overlapping ones go on sharing their
        // units.
        kept.sort_unstable_by_key(|&index| self.spans[index].start);
        let (mut read, mut written) = (0, 0);
        for &index in &kept {
            let range = self.spans[index].range();
            read = read.max(range.start);
            self.spans[index].start = (written - (read - range.start)) as u32;
            if range.end > read {
                self.units.copy_within(read..range.end, written);
                written += range.end - read;
                read = range.end;
            }
        }
        self.units.truncate(written);
        self.debt = 0;
        2 * written + 8 * kept.len()
    }
}

#[test]
fn a_sweep_keeps_overlapping_strings_and_frees_the_rest() {
    let mut strings = Strings::new();
    let text = |strings: &Strings, string| String::from_utf16_lossy(strings.get(string));
    let [dead, whole, tail] = ["dead", "wandwork", "!"].map(|text| strings.add(text.encode_utf16()));
    let [front, back] = [0..5, 3..99].map(|range| strings.part(whole, range));
    let joined = strings.join(front, &[32], tail).unwrap();
    let live: Vec<_> =
        (0..strings.count() as u32).map(|at| [front, back, joined].contains(&Str(at))).collect();
    strings.sweep(&live);
    assert_eq!(
        [front, back, joined, dead].map(|string| text(&strings, string)),
        ["wandw", "dwork", "wandw !", ""]
    );
    assert_eq!(strings.units.len(), "wandwork".len() + "wandw !".len());
}

#[test]
fn strings_that_grow_by_turns_are_seldom_copied_and_leave_their_earlier_values_alone() {
    let mut strings = Strings::new();
    let [a, b, c] = ["a", "b", "c"].map(|text| strings.add(text.encode_utf16()));
    let (mut first, mut second) = (Str::NONE, Str::NONE);
    for _ in 0..10_000 {
        first = strings.join(first, &[], a).unwrap();
        second = strings.join(second, &[32], b).unwrap();
    }
    let [with_b, with_c] = [b, c].map(|end| strings.join(first, &[], end).unwrap());
    let all_a = "a".repeat(10_000);
    assert_eq!(
        [first, second, with_b, with_c].map(|string| String::from_utf16_lossy(strings.get(string))),
        [all_a.clone(), " b".repeat(10_000), format!("{all_a}b"), format!("{all_a}c")]
    );
    // Copying at every turn would take 150 million units.
    assert!(strings.units.len() < 250_000, "{}", strings.units.len());
}
