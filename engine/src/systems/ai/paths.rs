//! Routes over a map's `NavigationPoint`s, along the [`ReachSpec`]s that the editor stored between them.
//!
//! There are two searches. HP1's `FindPath`, for patrols, follows retail. `FindPathToward`, which is retail's
//! `APawn::findPathToward`, follows ports.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use wandwork_package::portable::Float;
use wandwork_script::{Name, Obj};

use super::reach::{self, MAX_REACH_DISTANCE};
use super::steering::{ARRIVAL_RADIUS, MIN_ARRIVAL_HEIGHT};
use crate::components::{Collision, Kind};
use crate::engine::Engine;
use crate::level::variables::{Variable, navigation_point, pawn};
use crate::level::{ActorSet, LevelState, LifeState, ReachSpec, events, work};

/// A route ends at a point within this many units of its destination, and this many of the nearest are tried. (Port)
const MAX_GOAL_DISTANCE: f32 = 500.0;
const MAX_GOAL_CANDIDATES: usize = 4;
/// A route starts at one of this many points that the pawn can reach directly. (Port)
const MAX_ENTRY_POINTS: usize = 8;
/// `FindPath` visits at most this many points. (Retail)
const MAX_PATROL_POINTS: usize = 100;
/// The `visitedWeight` of a point that no search has reached. (Inferred)
const UNVISITED_WEIGHT: i32 = 10_000_000;

/// The best known way from a point to the goal.
#[derive(Clone, Copy)]
struct WayToGoal {
    /// The sum of the reach specs' distances and the points' costs.
    weight: i64,
    /// The next point, or None at the goal.
    next: Obj,
}

/// The reach specs in one of a point's lists, leaving out those that are pruned or have lost an end.
fn reach_specs(
    level: &LevelState,
    point: Obj,
    list: Variable<[i32; 16]>,
) -> impl Iterator<Item = ReachSpec> + use<'_> {
    level.vm.charge(work::PATH_NODE);
    // A negative index ends the list.
    let listed = level
        .read(point, list)
        .into_iter()
        .map_while(|index| level.map.reach_specs.get(usize::try_from(index).ok()?));
    listed.copied().filter(|spec| {
        !spec.is_pruned
            && level.is(spec.start, Kind::NAVIGATION_POINT)
            && level.is(spec.end, Kind::NAVIGATION_POINT)
    })
}

fn navigation_points(level: &LevelState) -> impl Iterator<Item = Obj> + use<'_> {
    level.actors.listed(ActorSet::NavigationPoints).inspect(|_| level.vm.charge(work::LOOK))
}

/// HP1's `FindPath`: a depth-first search for the point whose object name is `goal`, whatever the pawn's size. Returns
/// the first point after `start`, or None if there is no route.
///
/// The search goes on only through points of exactly `start`'s class, which keeps patrols off a cutscene's marks.
pub(crate) fn find_path(level: &LevelState, _pawn: Obj, start: Obj, goal: Name) -> Obj {
    if !level.is(start, Kind::NAVIGATION_POINT) {
        return Obj::NONE;
    }
    let is_goal = |point: Obj| level.vm.object_name(point).eq_ignore_ascii_case(level.vm.name_text(goal));
    let is_same_class = |point: Obj| level.vm.class_of(point) == level.vm.class_of(start);
    let mut visited = FxHashSet::from_iter([start]);
    let mut route = vec![start];
    while let Some(&point) = route.last() {
        let mut ends = reach_specs(level, point, navigation_point::PATHS).map(|spec| spec.end);
        match ends.find(|&end| !visited.contains(&end) && (is_same_class(end) || is_goal(end))) {
            Some(next) if is_goal(next) => return route.get(1).copied().unwrap_or(next),
            Some(next) if visited.len() < MAX_PATROL_POINTS => {
                visited.insert(next);
                route.push(next);
            }
            _ => {
                route.pop();
            }
        }
    }
    Obj::NONE
}

/// Script's `ClearPaths`. Resets what a search leaves on the points, and the costs that script may have raised.
///
/// Raises `SpecialCost` on each point with `bSpecialCost`.
pub(crate) fn clear_paths(engine: &mut Engine, pawn: Obj) {
    for point in navigation_points(&engine.level).collect::<Vec<_>>() {
        let cost = if engine.level.read(point, navigation_point::SPECIAL_COST) {
            engine.call_for_result(point, events::SPECIAL_COST, (pawn,))
        } else {
            engine.level.read(point, navigation_point::EXTRA_COST)
        };
        let level = &mut engine.level;
        level.write(point, navigation_point::COST, cost);
        level.write(point, navigation_point::VISITED_WEIGHT, UNVISITED_WEIGHT);
        level.write(point, navigation_point::END_POINT, false);
    }
}

fn may_use_point(level: &LevelState, pawn: Obj, point: Obj) -> bool {
    level.read(pawn, pawn::IS_PLAYER) || !level.read(point, navigation_point::PLAYER_ONLY)
}

fn may_use_reach_spec(level: &LevelState, pawn: Obj, spec: &ReachSpec) -> bool {
    let Collision { radius, height, .. } = level.get(pawn);
    spec.radius >= radius
        && spec.height >= height
        && may_use_point(level, pawn, spec.start)
        && may_use_point(level, pawn, spec.end)
}

/// The points within `range` of `centre` that the pawn may use, nearest first.
fn navigation_points_near(level: &LevelState, pawn: Obj, centre: Vec3, range: f32) -> Vec<Obj> {
    let mut near: Vec<_> = navigation_points(level)
        .map(|point| (level.location(point).distance(centre), point))
        .filter(|&(distance, point)| distance <= range && may_use_point(level, pawn, point))
        .collect();
    near.sort_by(|a, b| a.0.order(&b.0));
    near.into_iter().map(|(_, point)| point).collect()
}

/// The points at which the pawn can join the network, nearest first.
fn entry_points(level: &LevelState, pawn: Obj) -> Vec<Obj> {
    let near = navigation_points_near(level, pawn, level.location(pawn), MAX_REACH_DISTANCE);
    near.into_iter()
        .filter(|&point| reach::actor_reachable(level, pawn, point))
        .take(MAX_ENTRY_POINTS)
        .collect()
}

/// The point at which a route leaves the network: `target` if that is a point, or else the nearest from which the pawn
/// would see `destination`.
fn goal_point(level: &LevelState, pawn: Obj, destination: Vec3, target: Obj) -> Option<Obj> {
    if level.is(target, Kind::NAVIGATION_POINT) {
        return Some(target);
    }
    let eye = Vec3::Z * level.read(pawn, pawn::BASE_EYE_HEIGHT);
    let near = navigation_points_near(level, pawn, destination, MAX_GOAL_DISTANCE);
    near.into_iter()
        .take(MAX_GOAL_CANDIDATES)
        .find(|&point| level.is_line_clear(destination, level.location(point) + eye))
}

/// Script's `FindPathToward`, and `FindPathTo` if `target` is None. Fills `RouteCache`, and returns the first actor to
/// head for, or None.
///
/// Raises the events of [`clear_paths`] if `clears_paths`, and then `SpecialHandling` on the route's first point.
pub(crate) fn find_path_toward(
    engine: &mut Engine,
    pawn: Obj,
    destination: Vec3,
    target: Obj,
    clears_paths: bool,
) -> Obj {
    if clears_paths {
        clear_paths(engine, pawn);
    }
    let level = &mut engine.level;
    let route = match goal_point(level, pawn, destination, target) {
        Some(goal) => shortest_route(level, pawn, goal),
        None => Vec::new(),
    };
    level.write(
        pawn,
        pawn::ROUTE_CACHE,
        std::array::from_fn(|index| route.get(index).copied().unwrap_or_default()),
    );
    level.write(pawn, pawn::SPECIAL_GOAL, Obj::NONE);
    let Some(&first) = route.first() else { return Obj::NONE };
    special_handling(engine, pawn, first)
}

/// The points from the best entry to `goal`, in order, or none if there is no route. Sets `visitedWeight`.
fn shortest_route(level: &mut LevelState, pawn: Obj, goal: Obj) -> Vec<Obj> {
    let entries = entry_points(level, pawn);
    let ways = search_back_from_goal(level, pawn, goal);
    for (&point, way) in &ways {
        level.write(point, navigation_point::VISITED_WEIGHT, way.weight.min(UNVISITED_WEIGHT.into()) as i32);
    }
    let location = level.location(pawn);
    let connected = entries.into_iter().filter(|entry| ways.contains_key(entry));
    let first =
        connected.min_by_key(|entry| ways[entry].weight + level.location(*entry).distance(location) as i64);
    let mut route: Vec<Obj> =
        std::iter::successors(first, |point| Some(ways[point].next).filter(|next| !next.is_none())).collect();

    // A pawn that is sent to the point where it stands would never move on, so that point is left out.
    let arrival_box = level.extent(pawn).max(Vec3::new(ARRIVAL_RADIUS, ARRIVAL_RADIUS, MIN_ARRIVAL_HEIGHT));
    if route.len() > 1 && (level.location(route[0]) - location).abs().cmplt(arrival_box).all() {
        route.remove(0);
    }
    route
}

/// Dijkstra's search along `upstreamPaths`, for every point from which the pawn can get to `goal`. Ties go by slot.
fn search_back_from_goal(level: &LevelState, pawn: Obj, goal: Obj) -> FxHashMap<Obj, WayToGoal> {
    let mut ways = FxHashMap::from_iter([(goal, WayToGoal { weight: 0, next: Obj::NONE })]);
    // A destroyed point is not queued, because its slot may be gone or belong to another actor.
    let queue_entry = |weight: i64, point: Obj| {
        let record = level.actors.record(point);
        (record.life_state != LifeState::Gone).then_some(Reverse((weight, record.slot)))
    };
    let mut queue = BinaryHeap::from_iter(queue_entry(0, goal));
    while let Some(Reverse((weight, slot))) = queue.pop() {
        let point = level.actors.slots()[slot as usize];
        if ways.get(&point).is_none_or(|best| best.weight < weight) {
            continue;
        }
        for spec in reach_specs(level, point, navigation_point::UPSTREAM_PATHS) {
            if spec.end != point || !may_use_reach_spec(level, pawn, &spec) {
                continue;
            }
            let weight = weight
                + i64::from(spec.distance.max(1))
                + i64::from(level.read(point, navigation_point::COST).max(0));
            if ways.get(&spec.start).is_none_or(|best| weight < best.weight) {
                ways.insert(spec.start, WayToGoal { weight, next: point });
                queue.extend(queue_entry(weight, spec.start));
            }
        }
    }
    ways
}

/// Raises `SpecialHandling` on `first`, by which a door or a lift may send the pawn somewhere else, such as to its
/// button. Returns where the pawn is to go. A pawn without `bCanDoSpecial` cannot be sent elsewhere, and gets None.
fn special_handling(engine: &mut Engine, pawn: Obj, first: Obj) -> Obj {
    let Some(reply) = engine.call_event(first, events::SPECIAL_HANDLING, (pawn,)) else { return first };
    let level = &mut engine.level;
    let special_goal: Obj = level.vm.result(reply);
    if special_goal == first {
        return first;
    }
    if special_goal.is_none() || !level.read(pawn, pawn::CAN_DO_SPECIAL) {
        return Obj::NONE;
    }
    level.write(pawn, pawn::SPECIAL_GOAL, special_goal);
    special_goal
}

/// Script's `FindRandomDest`: any point that the pawn can get to, or None. Raises the events of [`clear_paths`].
pub(crate) fn find_random_dest(engine: &mut Engine, pawn: Obj, clears_paths: Option<bool>) -> Obj {
    if clears_paths.unwrap_or(true) {
        clear_paths(engine, pawn);
    }
    let points = connected_points(&engine.level, pawn);
    let index = engine.level.vm.random.int() as usize % points.len().max(1);
    points.get(index).copied().unwrap_or_default()
}

/// Every point that the pawn can get to, in breadth-first order from its entry points.
fn connected_points(level: &LevelState, pawn: Obj) -> Vec<Obj> {
    let mut points = entry_points(level, pawn);
    let mut seen: FxHashSet<Obj> = points.iter().copied().collect();
    let mut next = 0;
    while let Some(&point) = points.get(next) {
        for spec in reach_specs(level, point, navigation_point::PATHS) {
            if may_use_reach_spec(level, pawn, &spec) && seen.insert(spec.end) {
                points.push(spec.end);
            }
        }
        next += 1;
    }
    points
}
