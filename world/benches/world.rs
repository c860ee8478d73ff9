//! Times collision queries and precomputation on a large real map.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use common::Random;
use cpu_time::ThreadTime;
use glam::Vec3;
use wandwork_package::{Install, Package};
use wandwork_world::scene::{Culling, DrawList, Scene};
use wandwork_world::stored::Model;
use wandwork_world::{Bsp, NodeMask};

const MAP: &str = "AS-LavaFort][";
const PAWN: Vec3 = Vec3::new(15.0, 15.0, 42.0);
/// Each run makes this many queries, which is far more than a branch predictor can learn.
const QUERIES: usize = 100_000;
const RUNS: usize = 21;

fn main() {
    let opened = common::corpus().and_then(|install| Ok((install.package(MAP)?, install)));
    let (map, install) = opened.unwrap_or_else(|error| {
        println!("a generated map stands in, since the corpus is not there: {error}");
        let install = Install::from_files(wandwork_demo::stress(1500, 100).unwrap());
        (install.package("Stress").unwrap(), install)
    });
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen =
        |name: &str| chosen.is_empty() || chosen.iter().any(|word| word.eq_ignore_ascii_case(name));
    let bsp = Arc::new(common::world(&map));
    println!("{}, {} nodes; the median of {RUNS} runs", map.name(), bsp.model().nodes.len());
    if is_chosen("W8") || is_chosen("W9") {
        queries(&bsp);
    }
    if is_chosen("W11") {
        precomputation(&install, &map, &bsp);
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed(), result)
}

fn median(times: impl IntoIterator<Item = Duration>) -> f64 {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

/// Makes segments in random directions, up to `longest` long, that start where a pawn fits.
fn segments(bsp: &Bsp, longest: f32) -> Vec<(Vec3, Vec3)> {
    let mut random = Random(1);
    let segments = std::iter::repeat_with(|| {
        let start = random.near(bsp.model());
        (start, start + random.offset(1.0).normalize_or(Vec3::X) * random.unit() * longest)
    });
    segments.filter(|&(start, _)| !bsp.is_solid(start) && !bsp.overlaps(start, PAWN)).take(QUERIES).collect()
}

fn rate(name: &str, segments: &[(Vec3, Vec3)], hits: impl Fn(Vec3, Vec3) -> bool) {
    let count = || segments.iter().filter(|&&(start, end)| hits(start, end)).count();
    // The thread's own clock is used, because other programs disturb it less than the wall clock.
    let once = |_| {
        let start = ThreadTime::now();
        black_box(count());
        start.elapsed()
    };
    let times: Vec<_> = (0..RUNS).map(once).collect();
    let [usual, best] = [median(times.clone()), median(times.into_iter().min())]
        .map(|seconds| QUERIES as f64 / seconds / 1e6);
    let share = 100 * count() / QUERIES;
    println!("{name:<44} {usual:6.2} M/s  best {best:6.2} M/s  ({share}% hit)");
}

fn queries(bsp: &Bsp) {
    let (short, long) = (segments(bsp, 64.0), segments(bsp, 2048.0));
    let trace =
        |extent| move |start, end| black_box(bsp.trace(start, end, extent, NodeMask::MOVEMENT)).is_some();
    rate("W8  box sweeps, up to 64 long", &short, trace(PAWN));
    rate("W9  line traces, up to 2,048 long", &long, trace(Vec3::ZERO));
    rate("    sight lines, up to 2,048 long", &long, |start, end| {
        !bsp.is_line_clear(start, end, NodeMask::SIGHT)
    });
    rate("    box overlaps", &short, |_, end| bsp.overlaps(end, PAWN));
    rate("    points", &short, |_, end| bsp.is_solid(end));
}

fn precomputation(install: &Install, map: &Arc<Package>, bsp: &Arc<Bsp>) {
    let model = common::level(map).model;
    let decoding = median((0..RUNS).map(|_| timed(|| Model::load(map, model)).0));
    println!("{:<44} {:6.2} ms", "    decoding the model", decoding * 1e3);

    let (source, frame, starts) = common::describe(map, bsp.clone());
    let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let run = |pool: &rayon::ThreadPool| {
        let model = bsp.model().clone();
        pool.install(|| (timed(|| Bsp::new(model)).0, timed(|| Scene::build(&source, install))))
    };
    // The two pools alternate, so that both see the same machine.
    let runs: Vec<_> =
        (0..RUNS).map(|_| pools.each_ref().map(run).map(|(hulls, (scene, _))| (hulls, scene))).collect();
    let [one, two] = [0, 1].map(|pool| {
        let (hulls, scene) =
            (median(runs.iter().map(|run| run[pool].0)), median(runs.iter().map(|run| run[pool].1)));
        let name = format!("    precomputation on {} thread(s)", pool + 1);
        println!(
            "{name:<44} {:6.2} ms  (collision {:.2}, scene {:.2})",
            (hulls + scene) * 1e3,
            hulls * 1e3,
            scene * 1e3
        );
        hulls + scene
    });
    let [scene, other] = pools.each_ref().map(|pool| run(pool).1.1);
    assert!(
        scene.lightmaps() == other.lightmaps()
            && scene.vertices() == other.vertices()
            && scene.indices() == other.indices()
    );
    println!("{:<44} {:6.2} x   (identical output)", "W11 2 threads against 1", one / two);

    let (mut list, mut draws) = (DrawList::default(), 0);
    let select = median(starts.iter().map(|start| {
        let (time, ()) =
            timed(|| scene.select(&start.view(16.0 / 9.0), &frame.movers, Culling::On, &mut list));
        draws += list.solid.len() + list.blended.len();
        time
    }));
    println!(
        "{:<44} {:6.2} us  ({} draws)",
        "    choosing what a start's view draws",
        select * 1e6,
        draws / starts.len()
    );
}
