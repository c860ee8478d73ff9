//! Reporting the progress of a long build.

use std::sync::atomic::{AtomicUsize, Ordering};

/// How far one stage of a build has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as `lighting surfaces`.
    pub stage: &'static str,
    /// How many of the stage's items are finished.
    pub done: usize,
    /// How many items the stage has.
    pub all: usize,
}

/// A callback that is called after every item, from any thread.
pub(crate) type Observer<'a> = &'a (dyn Fn(Progress) + Sync);

pub(crate) const UNOBSERVED: Observer = &|_| {};

/// Counts the items of one stage.
pub(crate) struct Stage<'a> {
    name: &'static str,
    done: AtomicUsize,
    all: usize,
    observer: Observer<'a>,
}

impl<'a> Stage<'a> {
    pub(crate) fn new(name: &'static str, all: usize, observer: Observer<'a>) -> Self {
        Self { name, done: AtomicUsize::new(0), all, observer }
    }

    /// Counts an item as finished, and passes its result on.
    pub(crate) fn count<T>(&self, result: T) -> T {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        (self.observer)(Progress { stage: self.name, done, all: self.all });
        result
    }
}
