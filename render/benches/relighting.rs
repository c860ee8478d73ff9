//! W16: relighting a large real map for the enhanced look.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use wandwork_engine::Viewer;
use wandwork_package::Install;
use wandwork_render::{Look, Renderer};
use wandwork_world::scene::{LightCache, TracedLight};
use wandwork_world::{Frame, NO_PARTICLES};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const MAP: &str = "AS-LavaFort][";
const TRACING_ROUNDS: usize = 3;
const LOADING_ROUNDS: usize = 11;
/// The image is small, so that a software driver's filling of pixels does not count.
const SIZE: (u32, u32) = (64, 36);

fn main() -> Outcome<()> {
    let cached = || std::env::home_dir().unwrap_or_default().join(".cache/wandwork-corpus");
    let corpus = std::env::var_os("WANDWORK_CORPUS").map_or_else(cached, PathBuf::from);
    let open = || -> Outcome<Frame> {
        let mut viewer = Viewer::open(Install::open(&corpus)?, Some(MAP))?;
        Ok(Frame { camera: viewer.starts()[0], ..viewer.frame() })
    };
    let (frame, renderers) = match open().and_then(|frame| Ok((frame, [Renderer::new()?, Renderer::new()?])))
    {
        Ok(both) => both,
        Err(error) => {
            println!("skipped: {error}");
            return Ok(());
        }
    };
    threads(&frame)?;

    // Each look has a renderer of its own, which keeps its pipelines from round to round.
    let ([mut original, mut enhanced], folder) = (renderers, tempfile::tempdir()?);
    let mut settings = enhanced.settings();
    settings.look = Look::Enhanced;
    enhanced.set_settings(settings);
    let load = |renderer: &mut Renderer, cache: Option<LightCache>| -> Outcome<f64> {
        renderer.set_waiting_for_light(cache.is_some());
        renderer.set_light_cache(cache);
        let start = Instant::now();
        let frame = open()?;
        // The time ends when the frame is handed over, since a software driver's drawing is no part of loading.
        renderer.stage(&frame, NO_PARTICLES, SIZE.0, SIZE.1)?;
        renderer.submit();
        let seconds = start.elapsed().as_secs_f64();
        // A frame with no level frees this one, so that the next round does not pay for that.
        renderer.image(&Frame::default(), NO_PARTICLES, SIZE.0, SIZE.1)?;
        Ok(seconds)
    };
    let cache = LightCache::new(folder.path().into());
    let round = |_| {
        Ok([
            load(&mut original, None)?,
            load(&mut enhanced, None)?,
            load(&mut enhanced, Some(cache.clone()))?,
        ])
    };
    let rounds = (0..=LOADING_ROUNDS).map(round).collect::<Outcome<Vec<_>>>()?;
    let rounds = || rounds[1..].iter();
    println!(
        "{:<52} {:6.1} ms",
        "    from opening the map to its first frame",
        1e3 * median(rounds().map(|round| round[0]))
    );
    for (column, name) in [
        (1, "W16 the same in the enhanced look, against that"),
        (2, "W16 the same, relit from the cache, against that"),
    ] {
        println!("{name:<52} {:6.2} x", median(rounds().map(|round| round[column] / round[0])));
    }
    Ok(())
}

fn threads(frame: &Frame) -> Outcome<()> {
    let scene = frame.scene.as_ref().ok_or("the map has no scene")?;
    let trace = |threads| -> Outcome<_> {
        let (pool, start) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, Instant::now());
        let light = pool.install(|| TracedLight::new(scene, &[], None, &AtomicBool::new(false)));
        Ok((start.elapsed().as_secs_f64(), light.ok_or("the tracing was cancelled")?))
    };
    let round = |_| {
        let ((one, light), (two, other)) = (trace(1)?, trace(2)?);
        assert!(light.steady() == other.steady() && light.changing() == other.changing());
        Ok([two, one / two])
    };
    let rounds = (0..TRACING_ROUNDS).map(round).collect::<Outcome<Vec<_>>>()?;
    let [two, gain] = [0, 1].map(|column| median(rounds.iter().map(|round| round[column])));
    println!("{:<52} {two:6.2} s", format!("    relighting {MAP} on 2 threads"));
    println!("{:<52} {gain:6.2} x   (identical output)", "W16 2 threads against 1");
    Ok(())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
