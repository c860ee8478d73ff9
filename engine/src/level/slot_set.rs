//! A bitset of slots, which yields its members in slot order with no sorting.

/// A set of slots, with a bit for each.
#[derive(Clone, Default)]
pub(crate) struct SlotSet(Vec<u64>);

impl SlotSet {
    #[inline]
    pub(crate) fn set(&mut self, slot: usize, is_in: bool) {
        if is_in && self.0.len() <= slot / 64 {
            self.0.resize(slot / 64 + 1, 0);
        }
        if let Some(word) = self.0.get_mut(slot / 64) {
            *word = *word & !(1 << (slot % 64)) | u64::from(is_in) << (slot % 64);
        }
    }

    #[inline]
    pub(crate) fn contains(&self, slot: usize) -> bool {
        self.word(slot / 64) >> (slot % 64) & 1 != 0
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        for (word, theirs) in self.0.iter_mut().zip(&other.0) {
            *word |= theirs;
        }
    }

    pub(crate) fn keep_only(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        for (word, theirs) in self.0.iter_mut().zip(&other.0) {
            *word &= theirs;
        }
    }

    /// The first member from this slot on that is not in `skipped`.
    #[inline]
    pub(crate) fn next_except(&self, skipped: &Self, slot: usize) -> Option<usize> {
        let mut index = slot / 64;
        let mut word = self.0.get(index)? & !skipped.word(index) & !0 << (slot % 64);
        while word == 0 {
            index += 1;
            word = self.0.get(index)? & !skipped.word(index);
        }
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> + use<'_> {
        static NONE: SlotSet = SlotSet(Vec::new());
        std::iter::successors(self.next_except(&NONE, 0), |slot| self.next_except(&NONE, slot + 1))
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}
