//! The order in which a mod's packages are compiled. No file states it, so it is worked out from what they name.

use std::collections::BTreeSet;
use std::path::Path;

use wandwork_package::decode_text;

use super::Job;

/// The indices of the jobs that may be compiled next, best first.
///
/// That is one job if it needs none of the others. A word in a comment can look like a need, so where every job seems to
/// need another, the caller tries them in turn.
pub(super) fn candidates(jobs: &[Job]) -> Vec<usize> {
    if jobs.len() == 1 {
        return vec![0];
    }
    let others =
        |index: usize| jobs.iter().enumerate().filter(move |(other, _)| *other != index).map(|(_, job)| job);
    let is_free = |&index: &usize| {
        let words = words_of(&jobs[index]);
        !others(index).any(|other| {
            imports(&jobs[index], other)
                || !imports(other, &jobs[index]) && names_of(other).any(|it| words.contains(&it))
        })
    };
    if let Some(free) = (0..jobs.len()).find(is_free) {
        return vec![free];
    }
    let mut all: Vec<usize> = (0..jobs.len()).collect();
    all.retain(|&index| !others(index).any(|other| imports(&jobs[index], other)));
    all.sort_by_key(|&index| jobs[index].base.is_none());
    all
}

/// Whether the package that a job revises already builds on the other job's.
fn imports(job: &Job, other: &Job) -> bool {
    job.base.as_ref().is_some_and(|base| {
        let mut packages = base.imports().iter().filter(|import| import.outer.is_none());
        packages.any(|import| base.text(import.name).eq_ignore_ascii_case(other.folder.name()))
    })
}

/// The lower-case names of a job's package and classes.
fn names_of(job: &Job) -> impl Iterator<Item = String> {
    let classes = job.classes.iter().filter_map(|(path, _)| Path::new(path).file_stem()?.to_str());
    classes.chain([job.folder.name()]).map(str::to_lowercase)
}

fn words_of(job: &Job) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for (_, bytes) in &job.classes {
        let text = decode_text(bytes).to_lowercase();
        words
            .extend(text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_owned));
    }
    words
}
