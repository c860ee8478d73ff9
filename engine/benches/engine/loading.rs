//! From nothing to a running level, each time in a process of its own.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use wandwork_engine::{Game, Options};
use wandwork_package::Install;
use wandwork_world::stored::{self, Level, Model};

use crate::{RUNS, STEP, has_corpus, median, seconds_of, show, support};

/// The argument that makes the benchmark load once and print what that took.
pub(crate) const CHILD: &str = "load-once";
/// Enough for 50,000 nodes, and a tenth of that.
const ROOMS: [u32; 2] = [47, 470];

/// Prints the seconds to the end of the first tick, the peak megabytes by then, and a later tick's seconds.
pub(crate) fn load_once(folder: &str, map: &str) {
    let mut options = Options::default();
    options.map = Some(map.into());
    // By the wall clock, since loading has several threads.
    let began = std::time::Instant::now();
    let mut game = Game::start(Install::open(Path::new(folder)).unwrap(), &options).unwrap();
    game.tick(STEP);
    let seconds = began.elapsed().as_secs_f64();
    // Only Linux tells.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    let megabytes = peak.map_or(f64::NAN, |peak| peak.parse::<f64>().unwrap() * 1024.0 / 1e6);
    let tick = median((0..120).map(|_| seconds_of(|| game.tick(STEP))));
    println!("{seconds} {megabytes} {tick}");
}

fn in_child(folder: &Path, map: &str) -> [f64; 3] {
    let child = Command::new(std::env::current_exe().unwrap()).arg(CHILD).arg(folder).arg(map).output();
    let printed = String::from_utf8(child.unwrap().stdout).unwrap();
    printed.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
}

fn stress(actors: u32, rooms: u32) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in wandwork_demo::stress(actors, rooms).unwrap() {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, bytes)).unwrap();
    }
    folder
}

fn nodes(folder: &Path) -> usize {
    let map = Install::open(folder).unwrap().package("Stress").unwrap();
    let level = wandwork_package::ObjectRef::from_export(map.exports_named("MyLevel")[0]);
    Model::load(&map, stored::load::<Level>(&map, level, "Level").unwrap().model).unwrap().nodes.len()
}

pub(crate) fn large_map() {
    let stand_in = (!has_corpus()).then(|| stress(1500, 100));
    let (folder, map) = match &stand_in {
        Some(folder) => (folder.path().to_owned(), "Stress"),
        None => (support::corpus_folder(), "AS-LavaFort]["),
    };
    let runs: Vec<_> = (0..RUNS).map(|_| in_child(&folder, map)).collect();
    let remark = format!("({:.1} MB at most)", median(runs.iter().map(|run| run[1])));
    show("W10 loading a large map, to its first tick", runs.iter().map(|run| run[0]).collect(), &remark);
}

pub(crate) fn scaling() {
    let folders = [stress(2000, ROOMS[0]), stress(20_000, ROOMS[1])];
    let [few, many] = folders.each_ref().map(|folder| nodes(folder.path()));
    println!("W12 20,000 actors and {many} nodes, against 2,000 and {few}");
    let runs: Vec<_> =
        (0..RUNS).map(|_| folders.each_ref().map(|folder| in_child(folder.path(), "Stress"))).collect();
    for (figure, (name, scale, unit)) in
        [("load", 1e3, "ms"), ("memory", 1.0, "MB"), ("tick", 1e3, "ms")].into_iter().enumerate()
    {
        let [small, large] = [0, 1].map(|size| median(runs.iter().map(|run| run[size][figure])) * scale);
        println!("W12 {name:<40} {:7.2}×  ({large:.2} {unit} against {small:.2})", large / small);
    }
}
