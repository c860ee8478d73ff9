//! Links navigation points with reach specs.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use wandwork_package::portable::Float;
use wandwork_world::stored::ReachSpec;
use wandwork_world::{Bsp, NodeMask};

use crate::actors::{Encoder, Placed};
use crate::box_index::BoxIndex;
use crate::polygon::Aabb;
use crate::progress::{Observer, Stage};
use crate::{Error, Map};

/// The length of a `NavigationPoint`'s `Paths`, `upstreamPaths` and `PrunedPaths`.
const MAX_PATHS: usize = 16;
/// The radii and half heights that a walk is tried with, from the largest down.
const SIZES: [[i32; 2]; 4] = [[48, 64], [32, 52], [22, 44], [15, 22]];
/// The bit of a `ReachSpec`'s flags that means walking.
const WALK_FLAG: i32 = 1;
/// How high a step the simulated pawn can climb, in units.
const STEP_HEIGHT: f32 = 25.0;
/// How far the simulated pawn moves in one step, in units.
const STRIDE: f32 = 16.0;
/// The least Z of the normal of a floor that can be stood on.
const MIN_FLOOR_NORMAL_Z: f32 = 0.7;
/// A navigation point stands at most this far above its floor.
const MAX_POINT_HEIGHT: f32 = 128.0;
/// A path is pruned if the way through another point is at most this many times as long.
const MAX_DETOUR: f32 = 1.2;

#[derive(Clone, Copy)]
struct Path {
    /// The indices of the actors at the start and at the end.
    ends: [usize; 2],
    length: f32,
    size: [i32; 2],
    pruned: bool,
}

/// Fills the navigation points' lists of paths, and returns the `ReachSpec`s that those lists index.
pub(crate) fn link(
    map: &Map,
    bsp: &Bsp,
    actors: &mut [Placed],
    encoder: &mut Encoder,
    observer: Observer,
) -> Result<Vec<ReachSpec>, Error> {
    let points: Vec<usize> =
        (0..actors.len()).filter(|&index| actors[index].class.is("NavigationPoint")).collect();
    let named: FxHashMap<_, _> =
        points.iter().map(|&point| (map.actors[point].name.to_ascii_lowercase(), point)).collect();
    let find = |name: &String| {
        named
            .get(&name.to_ascii_lowercase())
            .copied()
            .ok_or_else(|| Error::new(&map.name, name, "it is linked, but is no navigation point"))
    };
    let mut paths = Vec::new();
    for [from, to] in &map.links {
        paths.push(Path::new(map, [find(from)?, find(to)?], SIZES[0]));
    }
    let given = paths.len();
    if let Some(longest) = map.longest_walk {
        let known: FxHashSet<_> = paths.iter().map(|path| path.ends).collect();
        paths.extend(
            walks(map, bsp, &points, longest, observer)
                .into_iter()
                .filter(|walk| !known.contains(&walk.ends)),
        );
    }

    let (mut specs, mut used) = (Vec::new(), FxHashMap::<(usize, &str), usize>::default());
    for (index, Path { ends: [from, to], length, size: [radius, height], pruned }) in
        paths.into_iter().enumerate()
    {
        let lists =
            if pruned { vec![(from, "PrunedPaths")] } else { vec![(from, "Paths"), (to, "upstreamPaths")] };
        if let Some(&(full, _)) = lists.iter().find(|list| used.get(list) == Some(&MAX_PATHS)) {
            if index < given {
                return Err(Error::new(
                    &map.name,
                    &map.actors[full].name,
                    format!("it has over {MAX_PATHS} paths one way"),
                ));
            }
            continue;
        }
        for (point, list) in lists {
            let count = used.entry((point, list)).or_default();
            let place = format!("{list}[{count}]");
            *count += 1;
            actors[point]
                .set(&place, &(specs.len() as i32).into(), encoder)
                .map_err(|cause| Error::new(&map.name, &map.actors[point].name, cause))?;
        }
        let (start, end) = (actors[from].object, actors[to].object);
        specs.push(ReachSpec {
            distance: length.round() as i32,
            start,
            end,
            radius,
            height,
            flags: WALK_FLAG,
            pruned: pruned.into(),
        });
    }
    chain(map, &points, actors, encoder)?;
    Ok(specs)
}

/// Links the points into `LevelInfo.NavigationPointList`, the last placed first, as the editor does.
fn chain(map: &Map, points: &[usize], actors: &mut [Placed], encoder: &mut Encoder) -> Result<(), Error> {
    let holders = points
        .iter()
        .skip(1)
        .map(|&point| (point, "nextNavigationPoint"))
        .chain([(0, "NavigationPointList")]);
    holders.zip(points).try_for_each(|((holder, property), &point)| {
        let result = actors[holder].set_if_unset(property, map.actors[point].name.as_str(), encoder);
        result.map_err(|cause| Error::new(&map.name, &map.actors[holder].name, cause))
    })
}

impl Path {
    fn new(map: &Map, ends: [usize; 2], size: [i32; 2]) -> Self {
        Self {
            ends,
            length: map.actors[ends[0]].location.distance(map.actors[ends[1]].location),
            size,
            pruned: false,
        }
    }
}

/// The straight walks from each point to its nearest neighbours, shortest first.
fn walks(map: &Map, bsp: &Bsp, points: &[usize], longest: f32, observer: Observer) -> Vec<Path> {
    let at = |point: usize| map.actors[point].location;
    let index = BoxIndex::new(points.iter().map(|&point| Aabb::around([at(point).as_dvec3()])));
    let mut paths = Vec::new();
    let stage = Stage::new("linking paths", points.len(), observer);
    for &from in points {
        let near = index.touching(Aabb::around([at(from).as_dvec3()]).grown(longest.into()));
        let mut near: Vec<_> =
            near.into_iter().map(|to| Path::new(map, [from, points[to]], SIZES[0])).collect();
        near.retain(|path| path.ends[1] != from && path.length <= longest);
        near.sort_by(|a, b| a.length.order(&b.length));
        let sized = |path: Path| {
            let fits = |&[radius, height]: &[i32; 2]| {
                can_walk(bsp, path.ends.map(at), Vec3::new(radius as f32, radius as f32, height as f32))
                    == Some(true)
            };
            Some(Path { size: SIZES.into_iter().find(fits)?, ..path })
        };
        paths.extend(near.into_iter().filter_map(sized).take(MAX_PATHS));
        stage.count(());
    }
    paths.sort_by(|a, b| a.length.order(&b.length));

    // Only shorter paths that have been kept can replace a path, so pruning never cuts a point off.
    let mut kept = vec![Vec::<Path>::new(); map.actors.len()];
    for path in &mut paths {
        let [from, to] = path.ends;
        let replaces = |first: &Path, second: &Path| {
            second.ends[1] == to
                && first.length + second.length <= MAX_DETOUR * path.length
                && first.size.min(second.size) >= path.size
        };
        path.pruned =
            kept[from].iter().any(|first| kept[first.ends[1]].iter().any(|second| replaces(first, second)));
        if !path.pruned {
            kept[from].push(*path);
        }
    }
    paths
}

/// Whether a box can walk from the floor under one point to the floor under the other, stepping up and down
/// as a pawn does. Returns `None` if the floor is missing somewhere.
fn can_walk(bsp: &Bsp, ends: [Vec3; 2], extent: Vec3) -> Option<bool> {
    let hit = |from: Vec3, by: Vec3, extent| bsp.trace(from, from + by, extent, NodeMask::MOVEMENT);
    let moved = |from: Vec3, by: Vec3| from + by * hit(from, by, extent).map_or(1.0, |hit| hit.time);
    let landed = |from: Vec3, depth: f32| {
        let floor = hit(from, Vec3::NEG_Z * depth, extent).filter(|hit| hit.normal.z > MIN_FLOOR_NORMAL_Z)?;
        Some(from + Vec3::NEG_Z * depth * floor.time)
    };
    let standing = |point: Vec3| {
        let floor = point.z - MAX_POINT_HEIGHT * hit(point, Vec3::NEG_Z * MAX_POINT_HEIGHT, Vec3::ZERO)?.time;
        // On a slope or a stair, a box stands higher than the floor under its middle.
        let lifts = [1.0, STEP_HEIGHT, 2.0 * STEP_HEIGHT].map(|lift| point.with_z(floor + extent.z + lift));
        landed(lifts.into_iter().find(|&centre| !bsp.overlaps(centre, extent))?, 3.0 * STEP_HEIGHT)
    };
    let (mut at, goal) = (standing(ends[0])?, standing(ends[1])?);
    let delta = (goal - at).with_z(0.0);
    let strides = (delta.length() / STRIDE).ceil();
    for _ in 0..strides as usize {
        let (raised, stride) = (moved(at, Vec3::Z * STEP_HEIGHT), delta / strides);
        if hit(raised, stride, extent).is_some() {
            return Some(false);
        }
        at = landed(raised + stride, raised.z - at.z + STEP_HEIGHT + 1.0)?;
    }
    Some((at.z - goal.z).abs() <= STEP_HEIGHT)
}
