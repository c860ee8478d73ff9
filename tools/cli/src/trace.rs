//! `wandwork trace`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::Vec3;
use serde_json::{Value, json};
use wandwork_package::{Install, Package};
use wandwork_world::stored::Model;
use wandwork_world::{Bsp, Hit, HullPlane, NodeMask, TraceStep};

use crate::output::{self, float, floats};
use crate::{game, inspect};

/// The limit on a coordinate, which is thirty times the edge of the world. Beyond it, an `f32` no longer holds the
/// margins of a trace.
const MAX_COORDINATE: f32 = 1e6;

/// Explains one sweep through a level's BSP, node by node
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
    game: PathBuf,
    /// A map's name or path [default: the game's first map]
    #[arg(long)]
    map: Option<String>,
    /// Where the box's centre starts
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    from: Vec3,
    /// Where it would end
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    to: Vec3,
    /// Half the box's size; zero traces a line
    #[arg(long, value_name = "X,Y,Z", value_parser = extent, allow_hyphen_values = true)]
    #[arg(default_value = "0,0,0")]
    extent: Vec3,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn point(text: &str) -> Result<Vec3, String> {
    let number = |part: &str| part.trim().parse::<f32>().ok().filter(|number| number.abs() <= MAX_COORDINATE);
    match text.split(',').map(number).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(Vec3::new(x, y, z)),
        _ => Err(format!("expected three numbers within {MAX_COORDINATE} of zero, such as 100,-20.5,0")),
    }
}

fn extent(text: &str) -> Result<Vec3, String> {
    Some(point(text)?).filter(|size| size.min_element() >= 0.0).ok_or("a size cannot be negative".into())
}

pub(crate) fn run(args: Args) -> Result<()> {
    let map = open_map(&game::open(&args.game)?, args.map.as_deref())?;
    let level = inspect::level_of(&map).with_context(|| format!("{}: not a map", map.file()))??;
    let bsp = Bsp::new(Model::load(&map, level.model)?).context(map.file().to_owned())?;

    let mut steps = Vec::new();
    let hit = bsp.explain(args.from, args.to, args.extent, NodeMask::MOVEMENT, |step| steps.push(step));
    let report = json!({
        "map": map.name(),
        "starts_in_solid": bsp.is_solid(args.from) || bsp.overlaps(args.from, args.extent),
        "steps": steps.iter().map(|step| describe_step(&bsp, step)).collect::<Vec<_>>(),
        "hit": hit.map(|hit| describe_hit(&args, &map, &bsp, &hit, &steps)),
    });
    output::report(&report, args.json)
}

/// `url` may have options and a portal after the map, which do not change its geometry.
fn open_map(install: &Install, url: Option<&str>) -> Result<Arc<Package>> {
    let url = url.or_else(|| install.defaults().get("URL", "LocalMap"));
    let url = url.context("the game's Default.ini names no first map; name one with --map")?;
    let map = url.split(['?', '#']).next().unwrap_or(url);
    if let Some(file) = [url, map].map(Path::new).into_iter().find(|path| path.is_file()) {
        return Ok(Arc::new(Package::open(file)?));
    }
    let is_extension =
        |end: &str| ["unr", game::map_extension(install)].iter().any(|it| it.eq_ignore_ascii_case(end));
    let name = map.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(map, |(stem, _)| stem);
    Ok(install.package(name)?)
}

fn describe_step(bsp: &Bsp, step: &TraceStep) -> Value {
    match *step {
        TraceStep::Node { node, distances, support, outside } => json!({
            "node": node,
            "flags": inspect::flag_names(bsp.model().nodes[node as usize].flags.iter_names()),
            "distances": distances.map(float),
            "support": float(support),
            "outside": outside,
        }),
        TraceStep::Hull { owner, entry } => {
            json!({ "hull_owner": owner, "entry_time": entry.map(|entry| float(entry.time)) })
        }
        _ => json!({}),
    }
}

fn describe_hit(args: &Args, map: &Package, bsp: &Bsp, hit: &Hit, steps: &[TraceStep]) -> Value {
    let location = args.from.lerp(args.to, hit.time);
    let mut report = json!({
        "time": float(hit.time),
        "normal": floats(hit.normal),
        "location": floats(location),
        "node": hit.node,
    });
    // Each entry is sooner than those before it, so the last one is the hit.
    let soonest = steps.iter().rev().find_map(|step| match *step {
        TraceStep::Hull { owner, entry } => Some((owner, entry?)),
        _ => None,
    });
    if let Some((owner, entry)) = soonest {
        report["hull_owner"] = owner.into();
        report["entry_time"] = float(entry.time);
        report["plane"] = json!({
            "kind": match entry.kind {
                HullPlane::Node(_) => "node",
                HullPlane::Bounds => "bounds",
                HullPlane::Bevel => "bevel",
            },
            "w": float(entry.plane.w),
            "distances": ([args.from, args.to].map(|point| float(entry.plane.distance(point)))),
            "support": float(entry.plane.support(args.extent)),
        });
    }
    let surface = bsp.surface_at(hit, location, args.extent.length() + 1.0).map(|found| found.index as usize);
    report["surface"] = surface.map(|index| inspect::surface_row(map, bsp.model(), index)).into();
    report
}
