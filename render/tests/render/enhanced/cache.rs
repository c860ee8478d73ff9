//! Tracing apart from drawing: its cache, its threads and cancelling it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use wandwork_world::scene::{LightCache, Scene, TracedLight};

use super::*;

fn scene(height: f32) -> Arc<Scene> {
    let mut map = map_of(hall());
    map.add(Brush::cuboid([50.0, 50.0, 0.0], [90.0, 90.0, 200.0]).painted(&paint("Red")));
    lamp(&mut map, [0.0, 0.0, height]);
    frame_of(&map, Camera::default()).scene.unwrap()
}

fn traced(scene: &Scene, cache: &LightCache) -> TracedLight {
    TracedLight::new(scene, &[], Some(cache), &AtomicBool::new(false)).unwrap()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_damaged_or_stale_file_is_traced_again() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, level) = (LightCache::new(folder.path().join("light")), scene(300.0));
    let (first, second) = (traced(&level, &cache), traced(&level, &cache));
    assert!(!first.is_from_cache() && second.is_from_cache() && first.steady() == second.steady());
    assert_eq!(first.bounce_at(&level, Vec3::Z * 50.0), second.bounce_at(&level, Vec3::Z * 50.0));

    let [file] = &files(&cache.folder)[..] else { panic!("one level was traced") };
    let whole = std::fs::read(file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() - 1], &[]] {
        std::fs::write(file, damaged).unwrap();
        let again = traced(&level, &cache);
        assert!(!again.is_from_cache() && again.steady() == first.steady());
        assert!(std::fs::read(file).unwrap() == whole);
    }
    assert!(!traced(&scene(301.0), &cache).is_from_cache());
}

#[test]
fn the_cache_keeps_within_its_budget_by_dropping_what_was_used_longest_ago() {
    let folder = tempfile::tempdir().unwrap();
    let (mut cache, levels) = (LightCache::new(folder.path().into()), [100.0, 200.0, 300.0].map(scene));
    traced(&levels[0], &cache);
    cache.budget = files(folder.path())[0].metadata().unwrap().len() * 5 / 2;
    std::fs::write(folder.path().join("notes.txt"), "not ours").unwrap();
    let hits = [1, 0, 2, 0, 1].map(|level| traced(&levels[level], &cache).is_from_cache());
    assert_eq!(hits, [false, true, false, true, false]);
    assert_eq!(files(folder.path()).len(), 3);
}

#[test]
fn a_folder_that_cannot_be_written_only_costs_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(!traced(&scene(300.0), &LightCache::new(file.path().join("light"))).steady().is_empty());
}

#[test]
fn cancelled_tracing_gives_and_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let cache = LightCache::new(folder.path().into());
    assert!(TracedLight::new(&scene(300.0), &[], Some(&cache), &AtomicBool::new(true)).is_none());
    assert!(files(folder.path()).is_empty());
}
