//! Routes over a map's own path links.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use wandwork_script::{Name, Obj};

use super::reach::FARTHEST;
use crate::actors::{Collision, Kind, Presence};
use crate::engine::Engine;
use crate::events;
use crate::level::PathLink;
use crate::variables::{Variable, pawn, waypoint};

/// A route ends at one of the points this near to its destination.
const GOAL_RANGE: f32 = 500.0;
const GOAL_CANDIDATES: usize = 4;
const MOST_ENTRIES: usize = 8;
/// HP1's patrol search remembers this many points.
const MOST_PATROL_POINTS: usize = 100;
/// What script reads as a point's `visitedWeight` before a search reaches it.
const UNVISITED: i32 = 10_000_000;

impl Engine {
    /// The unpruned links that a point lists, where both ends are there.
    fn links(&self, point: Obj, list: Variable<[i32; 16]>) -> impl Iterator<Item = PathLink> + use<'_> {
        let listed = self
            .read(point, list)
            .into_iter()
            .map_while(|index| self.map.links.get(usize::try_from(index).ok()?));
        listed.copied().filter(|link| {
            !link.is_pruned && [link.start, link.end].iter().all(|&end| self.is(end, Kind::WAYPOINT))
        })
    }

    fn waypoints(&self) -> impl Iterator<Item = Obj> + use<'_> {
        self.actors.all().filter(|&actor| self.is(actor, Kind::WAYPOINT))
    }

    /// HP1's `FindPath`: depth first, whatever the pawn's size, to the point with this object name.
    /// It goes on only through points of exactly `start`'s class, which keeps patrols off a cutscene's marks.
    /// Gives the first step after `start`, and None if there is no route.
    pub(crate) fn patrol_step(&mut self, _: Obj, start: Obj, goal: Name) -> Obj {
        if !self.is(start, Kind::WAYPOINT) {
            return Obj::NONE;
        }
        let mut visited = FxHashSet::from_iter([start]);
        let mut route = vec![start];
        while let Some(&point) = route.last() {
            let is_goal = |end: Obj| self.vm.object_name(end).eq_ignore_ascii_case(self.vm.name_text(goal));
            let leads_on = |end: Obj| self.vm.class_of(end) == self.vm.class_of(start);
            let mut ends = self.links(point, waypoint::PATHS).map(|link| link.end);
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
    pub(crate) fn clear_paths(&mut self, seeker: Obj) {
        for point in self.waypoints().collect::<Vec<_>>() {
            let is_special = self.read(point, waypoint::HAS_SPECIAL_COST);
            let cost = if is_special {
                self.ask(point, events::SPECIAL_COST, (seeker,))
            } else {
                self.read(point, waypoint::EXTRA_COST)
            };
            self.write(point, waypoint::COST, cost);
            self.write(point, waypoint::VISITED_WEIGHT, UNVISITED);
            self.write(point, waypoint::IS_END_POINT, false);
        }
    }

    fn may_use(&self, seeker: Obj, point: Obj) -> bool {
        self.read(seeker, pawn::IS_PLAYER) || !self.read(point, waypoint::IS_PLAYER_ONLY)
    }

    fn fits_link(&self, seeker: Obj, link: &PathLink) -> bool {
        let Collision { radius, height, .. } = self.get(seeker);
        link.radius >= radius
            && link.height >= height
            && self.may_use(seeker, link.start)
            && self.may_use(seeker, link.end)
    }

    /// The points that a pawn may use within a range, nearest first.
    fn waypoints_near(&self, seeker: Obj, centre: Vec3, range: f32) -> Vec<Obj> {
        let distance = |point: Obj| self.location(point).distance(centre);
        let mut near: Vec<_> = self
            .waypoints()
            .filter(|&point| distance(point) <= range && self.may_use(seeker, point))
            .collect();
        near.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        near
    }

    /// The points by which a pawn can join the network.
    fn entries(&mut self, seeker: Obj) -> Vec<Obj> {
        let near = self.waypoints_near(seeker, self.location(seeker), FARTHEST);
        near.into_iter().filter(|&point| self.can_reach_actor(seeker, point)).take(MOST_ENTRIES).collect()
    }

    /// Fills `RouteCache`, and returns the first actor to head for. `target` is None for a bare point.
    pub(crate) fn find_route(&mut self, seeker: Obj, destination: Vec3, target: Obj, clears: bool) -> Obj {
        if clears {
            self.clear_paths(seeker);
        }
        let eye = Vec3::Z * self.read(seeker, pawn::BASE_EYE_HEIGHT);
        let mut near = self.waypoints_near(seeker, destination, GOAL_RANGE).into_iter().take(GOAL_CANDIDATES);
        let goal = match self.is(target, Kind::WAYPOINT) {
            true => Some(target),
            false => near.find(|&point| self.is_line_clear(destination, self.location(point) + eye)),
        };
        let route = goal.map(|goal| self.search(seeker, goal)).unwrap_or_default();
        self.write(
            seeker,
            pawn::ROUTE_CACHE,
            std::array::from_fn(|index| route.get(index).copied().unwrap_or_default()),
        );
        self.write(seeker, pawn::SPECIAL_GOAL, Obj::NONE);
        route.first().map_or(Obj::NONE, |&first| self.special_handling(seeker, first))
    }

    /// Searches backward from the goal, for the entry from which the whole way is shortest.
    fn search(&mut self, seeker: Obj, goal: Obj) -> Vec<Obj> {
        let entries = self.entries(seeker);
        let mut onward: FxHashMap<Obj, (i64, Obj)> = FxHashMap::from_iter([(goal, (0, Obj::NONE))]);
        // A destroyed point leads nowhere, and its slot may be another's by now, or gone.
        let queued = |distance: i64, point: Obj| {
            let record = self.actors.record(point);
            (record.presence != Presence::Gone).then_some(Reverse((distance, record.slot)))
        };
        let mut open = BinaryHeap::from_iter(queued(0, goal));
        while let Some(Reverse((distance, slot))) = open.pop() {
            let point = self.actors.slots()[slot as usize];
            if onward.get(&point).is_none_or(|&(best, _)| best < distance) {
                continue;
            }
            for link in self
                .links(point, waypoint::UPSTREAM_PATHS)
                .filter(|link| link.end == point && self.fits_link(seeker, link))
            {
                let through = distance
                    + i64::from(link.distance.max(1))
                    + i64::from(self.read(point, waypoint::COST).max(0));
                if onward.get(&link.start).is_none_or(|&(best, _)| through < best) {
                    onward.insert(link.start, (through, point));
                    open.extend(queued(through, link.start));
                }
            }
        }
        for (&point, &(distance, _)) in &onward {
            self.write(point, waypoint::VISITED_WEIGHT, distance.min(UNVISITED.into()) as i32);
        }
        let (at, reach) = (self.location(seeker), self.extent(seeker));
        let total = |entry: &Obj| {
            onward.get(entry).map(|(distance, _)| distance + self.location(*entry).distance(at) as i64)
        };
        let first = entries.iter().copied().filter(|entry| total(entry).is_some()).min_by_key(total);
        let mut route: Vec<Obj> =
            std::iter::successors(first, |point| Some(onward[point].1).filter(|next| !next.is_none()))
                .collect();
        // A pawn that is told to go where it stands would never move on.
        let is_here = |point: Obj| {
            (self.location(point) - at).abs().cmplt(reach.max(Vec3::new(16.0, 16.0, 48.0))).all()
        };
        if route.len() > 1 && is_here(route[0]) {
            route.remove(0);
        }
        route
    }

    /// A door or a lift may send the pawn somewhere else first.
    fn special_handling(&mut self, seeker: Obj, first: Obj) -> Obj {
        let other = self
            .send(first, events::SPECIAL_HANDLING, (seeker,))
            .map_or(first, |reply| self.vm.result(reply));
        if other == first {
            return first;
        }
        if other.is_none() || !self.read(seeker, pawn::CAN_DO_SPECIAL) {
            return Obj::NONE;
        }
        self.write(seeker, pawn::SPECIAL_GOAL, other);
        other
    }

    /// Any point that the links lead to from where the pawn is.
    pub(crate) fn random_destination(&mut self, seeker: Obj, clears: Option<bool>) -> Obj {
        if clears.unwrap_or(true) {
            self.clear_paths(seeker);
        }
        let mut found = self.entries(seeker);
        let mut known: FxHashSet<Obj> = found.iter().copied().collect();
        let mut next = 0;
        while let Some(&point) = found.get(next) {
            let ends = self
                .links(point, waypoint::PATHS)
                .filter(|link| self.fits_link(seeker, link))
                .map(|link| link.end);
            found.extend(ends.filter(|&end| known.insert(end)));
            next += 1;
        }
        found.get(self.vm.random.int() as usize % found.len().max(1)).copied().unwrap_or_default()
    }
}
