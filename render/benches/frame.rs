//! W13: a frame of 200 animated characters and 10,000 particles, from the end of a tick to submitting it.
//!
//! With the corpus, each frame is followed by a tick of W7's 300 walking pawns, as a yardstick from the same
//! run.

#[path = "../../engine/tests/engine/support.rs"]
mod support;

use std::time::Duration;

use cpu_time::ThreadTime;
use glam::{Vec3, vec3};
use wandwork_builder::{Brush, Map};
use wandwork_engine::{Game, Options};
use wandwork_package::{Install, Package};
use wandwork_render::Renderer;
use wandwork_world::Frame;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const CHARACTERS: u16 = 200;
const FRAMES: usize = 101;
const STEP: f32 = 1.0 / 60.0;
/// The image is small, so that a software driver's filling of pixels does not count.
const SIZE: (u32, u32) = (64, 36);
const FULL_SIZE: (u32, u32) = (1920, 1080);

fn main() -> Outcome<()> {
    let mut renderer = match Renderer::new() {
        Ok(renderer) => renderer,
        Err(error) => {
            println!("skipped: {error}");
            return Ok(());
        }
    };
    let (mut game, mut walkers) = (crowd()?, street()?);
    let (mut frames, mut rows, mut uploaded) = ([(); 2].map(|()| game.frame()), Vec::new(), 0);
    for _ in 0..FRAMES {
        let ticked = timed(|| game.tick(STEP)).0;
        // This follows the window's way of keeping two frames, so dropping the oldest is timed too.
        let (described, ()) = timed(|| {
            frames[0] = std::mem::take(&mut frames[1]);
            frames[1] = game.frame();
        });
        let (blended, frame) = timed(|| Frame::blend(&frames[0], &frames[1], 0.5));
        let before = renderer.uploaded_bytes();
        let (drawn, staged) = timed(|| renderer.stage(&frame, game.particles(0.5), SIZE.0, SIZE.1));
        let submitted = timed(|| renderer.submit()).0;
        staged.and_then(|()| renderer.wait())?;
        let walked = timed(|| {
            if let Some(game) = &mut walkers {
                game.tick(STEP);
            }
        })
        .0;
        rows.push([ticked, described, blended, drawn, described + blended + drawn, submitted, walked]);
        uploaded = renderer.uploaded_bytes() - before;
    }
    let last = game.capture_frame();
    let particles: usize = last.emitters.iter().map(|emitter| emitter.particles.len()).sum();
    println!(
        "{}; {} meshes and {particles} particles; the median of {FRAMES} frames",
        renderer.adapter(),
        last.frame.meshes.len()
    );
    let names = [
        "     its tick",
        "     describing",
        "     blending",
        "     recording",
        "W13  the last three",
        "     the submit call",
        "W7   a tick",
    ];
    for (column, name) in names.into_iter().enumerate().take(6 + usize::from(walkers.is_some())) {
        println!("{name:<24} {:.2?}", median(rows.iter().map(|row| row[column])));
    }
    if walkers.is_some() {
        let mut ratios: Vec<_> = rows.iter().map(|row| row[4].div_duration_f64(row[6])).collect();
        ratios.sort_by(f64::total_cmp);
        println!("{:<24} {:.2}×", "W13 against W7", ratios[FRAMES / 2]);
    }
    for _ in 0..3 {
        renderer.image(&last.frame, last.particles(), SIZE.0, SIZE.1)?;
    }
    let before = renderer.uploaded_bytes();
    renderer.image(&last.frame, last.particles(), SIZE.0, SIZE.1)?;
    println!(
        "uploaded: {uploaded} bytes while all moves, {} while still",
        renderer.uploaded_bytes() - before
    );
    println!(
        "at 1920 by 1080, until the GPU is done: {:.2?} a frame",
        renderer.time(&last.frame, last.particles(), FULL_SIZE.0, FULL_SIZE.1, 20)?
    );
    Ok(())
}

/// Times `work` by this thread's own clock, which leaves out the wait for the GPU and whatever else the machine
/// runs.
fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let (start, result) = (ThreadTime::now(), work());
    (start.elapsed(), result)
}

fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.collect();
    times.sort();
    times[times.len() / 2]
}

fn start(install: Install, map: &str) -> Outcome<Game> {
    let mut options = Options::default();
    options.map = Some(map.into());
    Ok(Game::start(install, &options)?)
}

/// Where a character stands. They stand in rows of 20, all in view.
fn spot(place: u16) -> Vec3 {
    vec3(600.0 + 80.0 * f32::from(place / 20), 50.0 * f32::from(place % 20) - 475.0, 44.0)
}

fn crowd() -> Outcome<Game> {
    let mut files = wandwork_demo::files();
    files.retain(|(path, _)| !path.ends_with(".ini"));
    let install = Install::from_files(files);
    support::add_scripts(
        &install,
        "Bench",
        &[include_str!("scripts/Extra.uc"), include_str!("scripts/Fountain.uc")],
    );
    let mut map = Map::new("Yard");
    map.subtract(Brush::cuboid([-100.0, -1000.0, 0.0], [2000.0, 1000.0, 600.0]));
    map.place("PlayerStart", Vec3::Z * 50.0);
    for place in 0..CHARACTERS {
        map.place("Bench.Extra", spot(place));
        if place % 2 == 0 {
            map.place("Bench.Fountain", spot(place) + Vec3::Z * 50.0);
        }
        if place % 25 == 0 {
            map.place("Light", spot(place).with_z(300.0));
        }
    }
    install.add(Package::parse("Yard.unr", map.build(&install)?)?);
    let mut game = start(install, "Yard")?;
    for _ in 0..120 {
        game.tick(STEP);
    }
    Ok(game)
}

fn street() -> Outcome<Option<Game>> {
    if !support::corpus_folder().is_dir() {
        return Ok(None);
    }
    let install = support::corpus();
    let scripts = [
        include_str!("../../engine/benches/engine/scripts/Workloads.uc"),
        include_str!("../../engine/benches/engine/scripts/Idler.uc"),
        include_str!("../../engine/benches/engine/scripts/Ticker.uc"),
        include_str!("../../engine/benches/engine/scripts/Walker.uc"),
    ];
    support::add_scripts(&install, "Bench", &scripts);
    let mut game = start(install, "SCR-CityStreet?Game=Bench.Workloads")?;
    for _ in 0..60 {
        game.tick(STEP);
    }
    game.command("call Workloads.Populate Bench.Walker 300")?;
    for _ in 0..120 {
        game.tick(STEP);
    }
    Ok(Some(game))
}
