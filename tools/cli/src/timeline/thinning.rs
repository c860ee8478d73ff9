//! Deleting old moments, so that those which stay lie further apart the older they are.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use wandwork_package::Draft;

use super::file::MAPS;
use super::{Entry, Head, Kind, Line, Timeline, picture_of};

/// No write takes this long, so an older draft is that of a process which was killed.
const OLDEST_DRAFT: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// Of those that may be thinned, in one line.
    pub moments: usize,
    /// Of one game's moments, pictures and maps.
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

/// Each line's moments that may go, by their places among `entries`, oldest first.
fn dispensable(entries: &[Entry]) -> BTreeMap<Line, Vec<usize>> {
    let (mut lines, mut seen) = (BTreeMap::<Line, Vec<usize>>::new(), HashSet::new());
    for (place, entry) in entries.iter().enumerate().rev() {
        let Some(head) = entry.whole() else { continue };
        let Head { kind, slot, is_trial, mods, .. } = head;
        // With other mods it is another world. The latest save stays too, since a slot holds only two.
        let world = (slot, is_trial, head.is_progress(), mods);
        let is_latest = seen.insert((world, false)) | (*kind == Kind::Save && seen.insert((world, true)));
        if !(is_latest || *kind == Kind::Quick || *kind == Kind::Entry && head.is_progress()) {
            lines.entry(head.line()).or_default().push(place);
        }
    }
    lines.values_mut().for_each(|places| places.reverse());
    lines
}

/// Removes and returns the place of the moment whose neighbours are closest for its age.
fn take_least_missed(places: &mut Vec<usize>, entries: &[Entry]) -> Option<usize> {
    let number = |index: usize| entries[places[index.min(places.len() - 1)]].number as f64;
    let gap = |index: usize| {
        let before = index.checked_sub(1).map_or(0.0, number);
        (number(index + 1) - before) / (number(places.len()) - number(index) + 1.0)
    };
    let index = (0..places.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
    Some(places.remove(index))
}

impl Timeline {
    /// The folder must be locked. A file that is damaged, or of a later release, is left for its owner to judge.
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
        let mut users = BTreeMap::<&str, usize>::new();
        entries
            .iter()
            .flat_map(|entry| &entry.head)
            .for_each(|head| *users.entry(&head.map_part).or_default() += 1);
        let are_users_known = entries.iter().all(|entry| entry.whole().is_some());
        let mut lines = dispensable(&entries);
        loop {
            // Over the budget, trials go first, and then whoever has the most.
            let is_due = |places: &Vec<usize>| {
                places.len() > if bytes > self.budget.bytes { 0 } else { self.budget.moments }
            };
            let due = lines.iter_mut().filter(|(_, places)| is_due(places));
            let fullest = due.max_by_key(|(line, places)| (**line == Line::Trials, places.len()));
            let Some(place) = fullest.and_then(|(_, places)| take_least_missed(places, &entries)) else {
                break;
            };
            let Entry { file, head, .. } = &entries[place];
            bytes = bytes.saturating_sub(size_of_moment(file));
            _ = std::fs::remove_file(picture_of(file));
            if std::fs::remove_file(file).is_ok()
                && let Some(name) = head.as_ref().map(|head| head.map_part.as_str())
                && let Some(count) = users.get_mut(name)
            {
                *count -= 1;
                if let Some(path) = paths_in(&maps)
                    .find(|path| path.ends_with(name))
                    .filter(|_| *count == 0 && are_users_known)
                {
                    bytes = bytes.saturating_sub(size(&path));
                    _ = std::fs::remove_file(path);
                }
            }
        }
    }

    fn sweep_drafts(&self) {
        let age = |path: &PathBuf| path.metadata().ok()?.modified().ok()?.elapsed().ok();
        let paths = ["", MAPS, "Save"].into_iter().flat_map(|inner| paths_in(&self.folder.join(inner)));
        for draft in paths.filter(|path| path.extension().is_some_and(|end| end == Draft::EXTENSION)) {
            if age(&draft).is_some_and(|age| age > OLDEST_DRAFT) {
                _ = std::fs::remove_file(draft);
            }
        }
    }
}
