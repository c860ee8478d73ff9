//! Noting what the slots' files gave a game, and giving it the same again in a replay or a rewind.

use crate::input::{EarlierFiles, FileEvent, Journal};
use crate::state::UserFiles;

impl UserFiles {
    /// Removes and returns what has happened since the last call. Nothing is noted before the first.
    pub(crate) fn take_journal(&self) -> Journal {
        self.shared.borrow_mut().journal.replace(Journal::default()).unwrap_or_default()
    }

    pub(crate) fn stop_journal(&self) {
        self.shared.borrow_mut().journal = None;
    }

    /// Queues the recorded outcome of a read or a write that is about to be made again.
    pub(crate) fn expect(&self, event: FileEvent) {
        self.shared.borrow_mut().expected.push_back(event);
    }

    pub(crate) fn earlier(&self) -> EarlierFiles {
        self.shared.borrow().earlier.clone()
    }

    pub(crate) fn set_earlier(&self, earlier: EarlierFiles) {
        self.shared.borrow_mut().earlier = earlier;
    }

    pub(super) fn take_expected(&self, is_meant: impl Fn(&FileEvent) -> bool) -> Option<FileEvent> {
        let expected = &mut self.shared.borrow_mut().expected;
        expected.remove(expected.iter().position(is_meant)?)
    }

    pub(super) fn note(&self, event: FileEvent) {
        if let Some(journal) = &mut self.shared.borrow_mut().journal {
            journal.events.push(event);
        }
    }
}
