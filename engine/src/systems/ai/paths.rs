//! Routes over a map's own path links.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use wandwork_script::{Name, Obj};

use super::reach::{self, FARTHEST};
use crate::components::{Collision, Kind};
use crate::engine::Engine;
use crate::level::variables::{Variable, navigation_point, pawn};
use crate::level::{LevelState, LifeState, ReachSpec, events};

/// A route ends at one of the points this near to its destination.
const GOAL_RANGE: f32 = 500.0;
const GOAL_CANDIDATES: usize = 4;
const MOST_ENTRIES: usize = 8;
/// HP1's patrol search remembers this many points.
const MOST_PATROL_POINTS: usize = 100;
/// What script reads as a point's `visitedWeight` before a search reaches it.
const UNVISITED: i32 = 10_000_000;

/// The unpruned links that a point lists, where both ends are there.
fn reach_specs(
    level: &LevelState,
    point: Obj,
    list: Variable<[i32; 16]>,
) -> impl Iterator<Item = ReachSpec> + use<'_> {
    let listed = level
        .read(point, list)
        .into_iter()
        .map_while(|index| level.map.reach_specs.get(usize::try_from(index).ok()?));
    listed.copied().filter(|link| {
        !link.is_pruned && [link.start, link.end].iter().all(|&end| level.is(end, Kind::NAVIGATION_POINT))
    })
}

fn navigation_points(level: &LevelState) -> impl Iterator<Item = Obj> + use<'_> {
    level.actors.all().filter(|&actor| level.is(actor, Kind::NAVIGATION_POINT))
}

/// HP1's `FindPath`: depth first, whatever the pawn's size, to the point with this object name.
/// It goes on only through points of exactly `start`'s class, which keeps patrols off a cutscene's marks.
/// Gives the first step after `start`, and None if there is no route.
pub(crate) fn patrol_step(level: &LevelState, _: Obj, start: Obj, goal: Name) -> Obj {
    if !level.is(start, Kind::NAVIGATION_POINT) {
        return Obj::NONE;
    }
    let mut visited = FxHashSet::from_iter([start]);
    let mut route = vec![start];
    while let Some(&point) = route.last() {
        let is_goal = |end: Obj| level.vm.object_name(end).eq_ignore_ascii_case(level.vm.name_text(goal));
        let leads_on = |end: Obj| level.vm.class_of(end) == level.vm.class_of(start);
        let mut ends = reach_specs(level, point, navigation_point::PATHS).map(|link| link.end);
        let next = ends.find(|&end| !visited.contains(&end) && (leads_on(end) || is_goal(end)));
        if let Some(goal) = next.filter(|&end| is_goal(end)) {
            return route.get(1).copied().unwrap_or(goal);
        }
        match next.filter(|_| visited.len() < MOST_PATROL_POINTS) {
            Some(next) => route.extend(visited.insert(next).then_some(next)),
            None => _ = route.pop(),
        }
    }
    Obj::NONE
}

/// Resets what a search leaves on the points, and the costs that script may have raised.
pub(crate) fn clear_paths(engine: &mut Engine, seeker: Obj) {
    for point in navigation_points(&engine.level).collect::<Vec<_>>() {
        let is_special = engine.level.read(point, navigation_point::HAS_SPECIAL_COST);
        let cost = if is_special {
            engine.call_for_result(point, events::SPECIAL_COST, (seeker,))
        } else {
            engine.level.read(point, navigation_point::EXTRA_COST)
        };
        engine.level.write(point, navigation_point::COST, cost);
        engine.level.write(point, navigation_point::VISITED_WEIGHT, UNVISITED);
        engine.level.write(point, navigation_point::IS_END_POINT, false);
    }
}

fn may_use(level: &LevelState, seeker: Obj, point: Obj) -> bool {
    level.read(seeker, pawn::IS_PLAYER) || !level.read(point, navigation_point::IS_PLAYER_ONLY)
}

fn fits_reach_spec(level: &LevelState, seeker: Obj, link: &ReachSpec) -> bool {
    let Collision { radius, height, .. } = level.get(seeker);
    link.radius >= radius
        && link.height >= height
        && may_use(level, seeker, link.start)
        && may_use(level, seeker, link.end)
}

/// The points that a pawn may use within a range, nearest first.
fn navigation_points_near(level: &LevelState, seeker: Obj, centre: Vec3, range: f32) -> Vec<Obj> {
    let distance = |point: Obj| level.location(point).distance(centre);
    let mut near: Vec<_> = navigation_points(level)
        .filter(|&point| distance(point) <= range && may_use(level, seeker, point))
        .collect();
    near.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    near
}

/// The points by which a pawn can join the network.
fn entry_points(level: &LevelState, seeker: Obj) -> Vec<Obj> {
    let near = navigation_points_near(level, seeker, level.location(seeker), FARTHEST);
    near.into_iter()
        .filter(|&point| reach::can_reach_actor(level, seeker, point))
        .take(MOST_ENTRIES)
        .collect()
}

/// Fills `RouteCache`, and returns the first actor to head for. `target` is None for a bare point.
pub(crate) fn find_route(
    engine: &mut Engine,
    seeker: Obj,
    destination: Vec3,
    target: Obj,
    clears: bool,
) -> Obj {
    if clears {
        clear_paths(engine, seeker);
    }
    let eye = Vec3::Z * engine.level.read(seeker, pawn::BASE_EYE_HEIGHT);
    let mut near = navigation_points_near(&engine.level, seeker, destination, GOAL_RANGE)
        .into_iter()
        .take(GOAL_CANDIDATES);
    let goal = match engine.level.is(target, Kind::NAVIGATION_POINT) {
        true => Some(target),
        false => {
            near.find(|&point| engine.level.is_line_clear(destination, engine.level.location(point) + eye))
        }
    };
    let route = goal.map(|goal| search(&mut engine.level, seeker, goal)).unwrap_or_default();
    engine.level.write(
        seeker,
        pawn::ROUTE_CACHE,
        std::array::from_fn(|index| route.get(index).copied().unwrap_or_default()),
    );
    engine.level.write(seeker, pawn::SPECIAL_GOAL, Obj::NONE);
    route.first().map_or(Obj::NONE, |&first| special_handling(engine, seeker, first))
}

/// Searches backward from the goal, for the entry from which the whole way is shortest.
fn search(level: &mut LevelState, seeker: Obj, goal: Obj) -> Vec<Obj> {
    let entries = entry_points(level, seeker);
    let mut onward: FxHashMap<Obj, (i64, Obj)> = FxHashMap::from_iter([(goal, (0, Obj::NONE))]);
    // A destroyed point leads nowhere, and its slot may be another's by now, or gone.
    let queued = |distance: i64, point: Obj| {
        let record = level.actors.record(point);
        (record.life_state != LifeState::Gone).then_some(Reverse((distance, record.slot)))
    };
    let mut open = BinaryHeap::from_iter(queued(0, goal));
    while let Some(Reverse((distance, slot))) = open.pop() {
        let point = level.actors.slots()[slot as usize];
        if onward.get(&point).is_none_or(|&(best, _)| best < distance) {
            continue;
        }
        for link in reach_specs(level, point, navigation_point::UPSTREAM_PATHS)
            .filter(|link| link.end == point && fits_reach_spec(level, seeker, link))
        {
            let through = distance
                + i64::from(link.distance.max(1))
                + i64::from(level.read(point, navigation_point::COST).max(0));
            if onward.get(&link.start).is_none_or(|&(best, _)| through < best) {
                onward.insert(link.start, (through, point));
                open.extend(queued(through, link.start));
            }
        }
    }
    for (&point, &(distance, _)) in &onward {
        level.write(point, navigation_point::VISITED_WEIGHT, distance.min(UNVISITED.into()) as i32);
    }
    let (at, reach) = (level.location(seeker), level.extent(seeker));
    let total = |entry: &Obj| {
        onward.get(entry).map(|(distance, _)| distance + level.location(*entry).distance(at) as i64)
    };
    let first = entries.iter().copied().filter(|entry| total(entry).is_some()).min_by_key(total);
    let mut route: Vec<Obj> =
        std::iter::successors(first, |point| Some(onward[point].1).filter(|next| !next.is_none())).collect();
    // A pawn that is told to go where it stands would never move on.
    let is_here =
        |point: Obj| (level.location(point) - at).abs().cmplt(reach.max(Vec3::new(16.0, 16.0, 48.0))).all();
    if route.len() > 1 && is_here(route[0]) {
        route.remove(0);
    }
    route
}

/// A door or a lift may send the pawn somewhere else first.
fn special_handling(engine: &mut Engine, seeker: Obj, first: Obj) -> Obj {
    let other = engine
        .call_event(first, events::SPECIAL_HANDLING, (seeker,))
        .map_or(first, |reply| engine.level.vm.result(reply));
    if other == first {
        return first;
    }
    if other.is_none() || !engine.level.read(seeker, pawn::CAN_DO_SPECIAL) {
        return Obj::NONE;
    }
    engine.level.write(seeker, pawn::SPECIAL_GOAL, other);
    other
}

/// Any point that the links lead to from where the pawn is.
pub(crate) fn random_destination(engine: &mut Engine, seeker: Obj, clears: Option<bool>) -> Obj {
    if clears.unwrap_or(true) {
        clear_paths(engine, seeker);
    }
    let mut found = entry_points(&engine.level, seeker);
    let mut known: FxHashSet<Obj> = found.iter().copied().collect();
    let mut next = 0;
    while let Some(&point) = found.get(next) {
        let ends = reach_specs(&engine.level, point, navigation_point::PATHS)
            .filter(|link| fits_reach_spec(&engine.level, seeker, link))
            .map(|link| link.end);
        found.extend(ends.filter(|&end| known.insert(end)));
        next += 1;
    }
    found.get(engine.level.vm.random.int() as usize % found.len().max(1)).copied().unwrap_or_default()
}
