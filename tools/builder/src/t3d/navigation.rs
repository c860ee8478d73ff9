//! Recovers a level's paths. A T3D file has no `ReachSpec`s, but its navigation points still list their
//! indices.

use std::collections::BTreeMap;

use super::actor_table::{ActorTable, Entry};
use crate::Map;
use crate::actors::Class;

/// The length of a `NavigationPoint`'s `Paths`, `upstreamPaths` and `PrunedPaths`.
const MAX_PATHS: usize = 16;
/// Points that are further apart are joined only by way of others.
const MAX_PATH_LENGTH: f32 = 1000.0;

/// Links the navigation points as the author's build did. If they were never linked, links them wherever a
/// pawn can walk.
pub(super) fn link(actor_table: &ActorTable, map: &mut Map) {
    let is_point = |entry: &&Entry| entry.class.as_ref().is_some_and(|class| class.is("NavigationPoint"));
    let owners = |list: &str| -> BTreeMap<i32, &str> {
        let points = actor_table.entries.iter().filter(is_point);
        points.flat_map(|point| specs(point, list).map(|spec| (spec, point.name.as_str()))).collect()
    };
    let (starts, ends) = (owners("Paths"), owners("upstreamPaths"));
    for (spec, start) in starts {
        if let Some(end) = ends.get(&spec) {
            map.link(start, end);
        }
    }
    if map.links.is_empty() {
        map.link_walkable(MAX_PATH_LENGTH);
    }
}

/// The `ReachSpec` indices in one of a point's lists.
fn specs(point: &Entry, list: &str) -> impl Iterator<Item = i32> {
    let given = |index| point.text.get(list, index).and_then(|(_, spec)| spec.number().ok());
    let length = (0..MAX_PATHS).rfind(|&index| given(index).is_some()).map_or(0, |last| last + 1);
    // A missing element counts as index 0, which the file leaves out where the class's default is 0 and not
    // -1.
    (0..length).map(move |index| given(index).unwrap_or(0.0) as i32).take_while(|&spec| spec >= 0)
}

/// The elements of a point's lists that its class does not already mark as unused.
pub(super) fn unmarked_elements(class: &Class) -> Vec<String> {
    let lists = ["Paths", "upstreamPaths", "PrunedPaths"].into_iter();
    let lists = lists.filter(|list| {
        class.is("NavigationPoint") && class.property(list).is_some() && class.default_number(list) >= 0.0
    });
    lists.flat_map(|list| (0..MAX_PATHS).map(move |index| format!("{list}[{index}]"))).collect()
}
