//! Deletes old moments, so that those which stay lie further apart the older they are.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use wandwork_package::Draft;

use super::file::MAPS;
use super::{Entry, Line, MomentHeader, MomentKind, Timeline, picture_of};

/// No write takes this long, so an older draft was left by a process that was killed.
const MAX_DRAFT_AGE: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// How many deletable moments each line keeps.
    pub moments: usize,
    /// The limit on the size of one game's moments, pictures and maps together.
    pub bytes: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { moments: 100, bytes: 200 << 20 }
    }
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// The moments that may be deleted, by line, as indices into `entries`, oldest first.
fn deletable(entries: &[Entry]) -> BTreeMap<Line, Vec<usize>> {
    let mut lines = BTreeMap::<Line, Vec<usize>>::new();
    let mut seen = HashSet::new();
    let mut seen_saves = HashSet::new();
    for (index, entry) in entries.iter().enumerate().rev() {
        let Some(header) = entry.intact_header() else { continue };
        let MomentHeader { kind, slot, is_trial, mods, .. } = header;
        // The latest moment is kept for each slot and set of mods. So is the latest save, since a slot itself holds
        // only two saves.
        let world = (slot, is_trial, header.is_progress(), mods);
        let is_latest = seen.insert(world);
        let is_latest_save = *kind == MomentKind::Save && seen_saves.insert(world);
        let is_real_entry = *kind == MomentKind::Entry && header.is_progress();
        if !(is_latest || is_latest_save || is_real_entry || *kind == MomentKind::Quick) {
            lines.entry(header.line()).or_default().push(index);
        }
    }
    for indices in lines.values_mut() {
        indices.reverse();
    }
    lines
}

/// Removes and returns the index of the moment that will be missed least: the one whose neighbours are closest together
/// for its age.
fn take_least_missed(indices: &mut Vec<usize>, entries: &[Entry]) -> Option<usize> {
    let number = |at: usize| entries[indices[at.min(indices.len() - 1)]].number as f64;
    let gap = |at: usize| {
        let before = at.checked_sub(1).map_or(0.0, number);
        (number(at + 1) - before) / (number(indices.len()) - number(at) + 1.0)
    };
    let at = (0..indices.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
    Some(indices.remove(at))
}

impl Timeline {
    /// Deletes moments until the budget is met. The folder must be locked. A file that is damaged, or of a later
    /// release, is never deleted.
    pub(super) fn thin(&self) {
        let maps = self.folder.join(MAPS);
        let size_of_moment = |file: &Path| size(file) + size(&picture_of(file));
        let files = self.files();
        let mut bytes = files
            .iter()
            .map(|(_, file)| size_of_moment(file))
            .chain(paths_in(&maps).map(|it| size(&it)))
            .sum::<u64>();
        self.sweep_drafts();
        if files.len() <= self.budget.moments && bytes <= self.budget.bytes {
            return;
        }
        let entries = self.numbered();
        // A map's part is deleted with the last moment that uses it, unless a damaged moment might use it too.
        let mut users = BTreeMap::<&str, usize>::new();
        for header in entries.iter().flat_map(|entry| &entry.header) {
            *users.entry(&header.map_part).or_default() += 1;
        }
        let are_users_known = entries.iter().all(|entry| entry.intact_header().is_some());
        let mut lines = deletable(&entries);
        loop {
            // Trials are thinned first, and then the line with the most moments. Over the limit on bytes, every line
            // may be thinned down to nothing deletable.
            let limit = if bytes > self.budget.bytes { 0 } else { self.budget.moments };
            let due = lines.iter_mut().filter(|(_, indices)| indices.len() > limit);
            let fullest = due.max_by_key(|(line, indices)| (**line == Line::Trials, indices.len()));
            let Some(index) = fullest.and_then(|(_, indices)| take_least_missed(indices, &entries)) else {
                break;
            };
            let Entry { file, header, .. } = &entries[index];
            bytes = bytes.saturating_sub(size_of_moment(file));
            _ = std::fs::remove_file(picture_of(file));
            if std::fs::remove_file(file).is_ok()
                && let Some(name) = header.as_ref().map(|header| header.map_part.as_str())
                && let Some(count) = users.get_mut(name)
            {
                *count -= 1;
                if *count == 0
                    && are_users_known
                    && let Some(path) = paths_in(&maps).find(|path| path.ends_with(name))
                {
                    bytes = bytes.saturating_sub(size(&path));
                    _ = std::fs::remove_file(path);
                }
            }
        }
    }

    /// Deletes the half-written files that killed processes have left.
    fn sweep_drafts(&self) {
        let age = |path: &PathBuf| path.metadata().ok()?.modified().ok()?.elapsed().ok();
        let paths = ["", MAPS, "Save"].into_iter().flat_map(|inner| paths_in(&self.folder.join(inner)));
        for draft in paths.filter(|path| path.extension().is_some_and(|end| end == Draft::EXTENSION)) {
            if age(&draft).is_some_and(|age| age > MAX_DRAFT_AGE) {
                _ = std::fs::remove_file(draft);
            }
        }
    }
}
