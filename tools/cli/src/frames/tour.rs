//! `--tour`: views from all over a map, as `wandwork view` shows them.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::json;
use wandwork_engine::Viewer;
use wandwork_package::Install;
use wandwork_world::Camera;

use super::report::{Findings, Row, Subject, Totals};
use super::sample::{Bench, Sample};
use crate::output::Progress;
use crate::view::{SETTLING_TICKS, STEP};

/// A view is drawn this many times and its quickest frame is kept. The first also uploads what has come into sight.
const FRAMES_PER_VIEW: usize = 3;
/// Lights are animated at 30 Hz, so each frame pays for them only if it is two ticks after the last.
const TICKS_PER_FRAME: u32 = 2;

pub(super) fn tour(
    bench: &mut Bench,
    install: Arc<Install>,
    map: &str,
    places: usize,
    pictures: usize,
) -> Result<Findings> {
    let mut viewer = Viewer::open(install, Some(map))?;
    let viewpoints = viewer.viewpoints(places);
    ensure!(
        !viewpoints.is_empty(),
        "{map} has nowhere to tour: no navigation point or floor lies in open space"
    );
    let (mut totals, mut rows, progress) = (Totals::default(), Vec::new(), Progress::new("places"));
    for (done, viewpoint) in viewpoints.iter().enumerate() {
        progress.show(done, viewpoints.len());
        for camera in viewpoint.cameras() {
            let sample = measure_view(bench, &mut viewer, camera)?;
            totals.add(&sample);
            let label = json!({ "at": viewpoint.actor, "zone": viewpoint.zone });
            rows.push(Row { label, map: map.to_owned(), sample, picture: None });
        }
    }
    progress.clear();
    rows.sort_by_key(|row| Reverse(bench.rank.badness(&row.sample)));
    for row in rows.iter_mut().take(pictures) {
        advance(&mut viewer, row.sample.camera, SETTLING_TICKS);
        row.picture = Some(bench.picture(&viewer.frame(), viewer.particles(1.0))?);
    }
    Ok(Findings::new(Subject::Tour, bench, totals, rows))
}

/// Measures a view. Its counts are those of its last frame, so that they do not depend on which was quickest.
fn measure_view(bench: &mut Bench, viewer: &mut Viewer, camera: Camera) -> Result<Sample> {
    advance(viewer, camera, SETTLING_TICKS);
    let mut draw = || {
        advance(viewer, camera, TICKS_PER_FRAME);
        bench.measure(|| viewer.frame(), viewer.particles(1.0)).map(|(sample, _)| sample)
    };
    let mut quickest = draw()?;
    for _ in 1..FRAMES_PER_VIEW {
        let next = draw()?;
        if next.total < quickest.total {
            quickest = next;
        }
        quickest.cost.counts = next.cost.counts;
    }
    Ok(quickest)
}

fn advance(viewer: &mut Viewer, camera: Camera, ticks: u32) {
    for _ in 0..ticks {
        viewer.tick(STEP, camera);
    }
}
