//! The last few minutes of a game, to any tick of which it can go back.
//!
//! A run is deterministic, so its past is kept as a snapshot every second or two, with all that entered the game in
//! between. A tick between two snapshots is reached by playing on from the earlier snapshot.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use wandwork_package::Install;

use crate::input::{EarlierFiles, Entry, FileEvent, Replaced};
use crate::level::{LevelState, Scenery};
use crate::persistence::Snapshot;

pub(crate) const SECONDS_KEPT: f64 = 300.0;
/// The history's limit on memory. Only a script that saves without pause, or a map of many thousand actors, comes near
/// it.
const MAX_BYTES: usize = 512 << 20;
/// Going back plays up to this many ticks again. A snapshot costs about as much as ten ticks.
const TICKS_BETWEEN_KEYFRAMES: usize = 60;
/// Keyframes are at least a tick apart for every so many actors, so that five minutes of a large level still fit.
const ACTORS_KEPT_IN_A_TICK: usize = 32;
/// How many of the levels last played keep their lightmaps and meshes.
const SCENERIES_KEPT: usize = 3;
/// How many rewinds and quick loads can be undone in turn.
const MAX_UNDOS: usize = 8;

/// A snapshot from which later ticks can be played again.
#[derive(Clone)]
pub(crate) struct Keyframe {
    /// The game's count of ticks.
    pub(crate) tick: u64,
    pub(crate) snapshot: Snapshot,
    /// The files that the game ran on then. After a reload, only these play the later ticks as they went.
    pub(crate) install: Arc<Install>,
    /// The level's lightmaps and meshes. The keyframes of one stay in a level share this cell, which is emptied when
    /// that stay is long past.
    pub(crate) scenery: Rc<RefCell<Option<Rc<Scenery>>>>,
}

/// How the game came to a keyframe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The ticks before the keyframe led to it.
    Play,
    /// The ticks before the keyframe led to it, and the last of them travelled to the map of this name.
    Travel(String),
    /// Nothing that could be played again led to the keyframe, as after a quick load.
    Jump,
}

/// All that entered the game from the end of one tick to the end of the next.
#[derive(Clone, Default)]
pub(crate) struct Tick {
    /// The commands that ran before the tick, and then its input.
    pub(crate) entries: Vec<Entry>,
    pub(crate) files: Vec<FileEvent>,
    /// The tick's real seconds, or `None` until it has begun.
    pub(crate) seconds: Option<f32>,
    /// Whether no change of level was under way before the tick.
    pub(crate) was_settled: bool,
    /// The slot that script saved in during the tick.
    pub(crate) saved_slot: Option<u32>,
}

/// A keyframe and the ticks up to the next.
#[derive(Clone)]
pub(crate) struct Segment {
    pub(crate) keyframe: Keyframe,
    pub(crate) origin: Origin,
    pub(crate) ticks: Vec<Tick>,
    /// The files that were written, each with the count of ticks before the write.
    pub(crate) replaced: Vec<(u64, Replaced)>,
}

/// The game as it was before a rewind or a quick load.
pub(crate) struct Undo {
    pub(crate) keyframe: Keyframe,
    /// The history that led to the keyframe. Only the latest undo keeps this, since each could hold five minutes of its
    /// own.
    pub(crate) segments: VecDeque<Rc<Segment>>,
    /// The slots' files as the game saw them then.
    pub(crate) files: EarlierFiles,
    /// What each file that has been written since really held.
    pub(crate) overwritten: EarlierFiles,
    pub(crate) seconds_played_since: f64,
}

#[derive(Default)]
pub(crate) struct History {
    /// The segments, oldest first.
    pub(crate) segments: VecDeque<Rc<Segment>>,
    /// The tick that is to come, or is running.
    pub(crate) next: Tick,
    pub(crate) undo: Vec<Undo>,
}

impl Keyframe {
    /// The same moment on these files. The scenery holds the assets of one install, so another builds its own.
    pub(crate) fn on(self, install: &Arc<Install>) -> Self {
        if Arc::ptr_eq(&self.install, install) {
            return self;
        }
        Self { install: install.clone(), scenery: Rc::default(), ..self }
    }
}

impl Segment {
    /// The game's count of ticks after the segment's last tick.
    pub(crate) fn end(&self) -> u64 {
        self.keyframe.tick + self.ticks.len() as u64
    }

    fn seconds(&self) -> f64 {
        self.ticks.iter().map(Tick::length).sum()
    }

    fn bytes(&self) -> usize {
        let snapshot = &self.keyframe.snapshot;
        let map = if self.origin == Origin::Play { 0 } else { snapshot.map_size() };
        let read = self.ticks.iter().flat_map(|tick| &tick.files).map(FileEvent::bytes);
        let replaced =
            self.replaced.iter().filter_map(|(_, (_, before))| before.as_ref().map(|bytes| bytes.len()));
        snapshot.own_part().0.len() + map + read.chain(replaced).sum::<usize>()
    }
}

impl Tick {
    /// The tick's real seconds, which are zero until it has begun.
    pub(crate) fn length(&self) -> f64 {
        self.seconds.map_or(0.0, f64::from)
    }
}

impl History {
    /// Notes a command as it is run, or an event as it is delivered.
    pub(crate) fn log(&mut self, entry: Entry) {
        self.next.entries.push(entry);
    }

    pub(crate) fn begin_tick(&mut self, seconds: f32) {
        self.next.seconds = Some(seconds);
    }

    pub(crate) fn last_mut(&mut self) -> Option<&mut Segment> {
        self.segments.back_mut().map(Rc::make_mut)
    }

    /// Gives every kept tick, with the count of ticks before it.
    pub(crate) fn ticks_newest_first(&self) -> impl Iterator<Item = (u64, &Tick)> {
        self.segments.iter().rev().flat_map(|segment| {
            segment
                .ticks
                .iter()
                .enumerate()
                .rev()
                .map(|(index, tick)| (segment.keyframe.tick + index as u64, tick))
        })
    }

    /// The index of the segment to play from in order to reach this count of ticks.
    pub(crate) fn segment_at(&self, tick: u64) -> Option<usize> {
        self.segments.iter().rposition(|segment| segment.keyframe.tick <= tick)
    }

    pub(crate) fn wants_keyframe(&self, actors: usize) -> bool {
        let interval = TICKS_BETWEEN_KEYFRAMES.max(actors / ACTORS_KEPT_IN_A_TICK);
        self.segments.back().is_none_or(|last| last.ticks.len() >= interval)
    }

    /// Makes a keyframe, which shares the last keyframe's cell if the scenery is the same.
    pub(crate) fn keyframe(&self, tick: u64, snapshot: Snapshot, level: &LevelState) -> Keyframe {
        let (install, scenery) = (level.vm.install().clone(), level.map.scenery.clone());
        let is_same = |cell: &&Rc<RefCell<Option<Rc<Scenery>>>>| {
            cell.borrow().as_ref().map(Rc::as_ptr) == scenery.as_ref().map(Rc::as_ptr)
        };
        let shared = self.segments.back().map(|last| &last.keyframe.scenery).filter(is_same).cloned();
        Keyframe {
            tick,
            snapshot,
            install,
            scenery: shared.unwrap_or_else(|| Rc::new(RefCell::new(scenery))),
        }
    }

    /// Starts a segment, and forgets what is too old.
    pub(crate) fn push(&mut self, keyframe: Keyframe, origin: Origin) {
        self.segments.push_back(Rc::new(Segment {
            keyframe,
            origin,
            ticks: Vec::new(),
            replaced: Vec::new(),
        }));
        let mut seconds = 0.0;
        let mut bytes = 0;
        let mut kept = 0;
        let mut sceneries = Vec::new();
        for segment in self.segments.iter().rev() {
            if seconds >= SECONDS_KEPT || bytes > MAX_BYTES {
                break;
            }
            seconds += segment.seconds();
            bytes += segment.bytes();
            kept += 1;
            let scenery = &segment.keyframe.scenery;
            if !sceneries.contains(&Rc::as_ptr(scenery)) {
                sceneries.push(Rc::as_ptr(scenery));
                if sceneries.len() > SCENERIES_KEPT {
                    scenery.take();
                }
            }
        }
        self.segments.drain(..self.segments.len() - kept);
    }

    /// Forgets all that came after so many ticks, and gives the slots' files back what they held then.
    pub(crate) fn cut(&mut self, tick: u64, files: &mut EarlierFiles) {
        let Some(place) = self.segment_at(tick) else { return };
        let later = self.segments.split_off(place + 1);
        let Some(last) = self.last_mut() else { return };
        last.ticks.truncate((tick - last.keyframe.tick) as usize);
        let undone = last.replaced.split_off(last.replaced.partition_point(|(at, _)| *at < tick));
        let writes = undone.iter().chain(later.iter().flat_map(|segment| &segment.replaced));
        // The oldest write to a file knows what the file held then, so that write goes last and wins.
        files.extend(writes.rev().map(|(_, replaced)| replaced.clone()));
    }

    pub(crate) fn push_undo(&mut self, keyframe: Keyframe, files: EarlierFiles) {
        if let Some(older) = self.undo.last_mut() {
            older.segments.clear();
            older.keyframe.scenery = Rc::default();
        }
        self.undo.push(Undo {
            keyframe,
            segments: self.segments.clone(),
            files,
            overwritten: EarlierFiles::new(),
            seconds_played_since: 0.0,
        });
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDOS));
    }
}
