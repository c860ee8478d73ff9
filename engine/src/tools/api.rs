//! The tools' side of [`Game`].

use glam::Vec3;

use super::{Difference, Inspection, Outline, Profile};
use crate::{Error, Game};

impl Game {
    /// Times every system, actor and script function from now on. So many calls are also kept one by
    /// one, as [`Profile::spans`]. It changes nothing that the game does.
    pub fn start_profile(&mut self, most_spans: usize) {
        self.engine.start_profile(most_spans);
    }

    /// Stops timing, and tells of the ticks since [`start_profile`](Self::start_profile).
    pub fn finish_profile(&mut self) -> Profile {
        self.engine.finish_profile()
    }

    /// The first value, in slot order, that another game of the same data does not share.
    pub fn first_difference(&mut self, other: &mut Self) -> Option<Difference> {
        self.engine.first_difference(&mut other.engine)
    }

    /// The shapes of the colliding actors that are within `reach` of a point on every axis.
    pub fn outlines(&self, centre: Vec3, reach: f32) -> Vec<Outline> {
        self.engine.outlines(centre, reach)
    }

    /// The name of the actor that a ray points at.
    pub fn actor_along(&self, start: Vec3, direction: Vec3) -> Option<String> {
        self.engine.actor_along(start, direction)
    }

    /// The first actor that answers to a name, as in [`watch`](Self::watch).
    pub fn inspect(&mut self, actor: &str) -> Result<Inspection, Error> {
        self.engine.inspect(actor).map_err(Error::Unknown)
    }

    /// The level's walls, seen from above: the two ends of each.
    pub fn floor_plan(&self) -> Vec<[[f32; 2]; 2]> {
        let model = self.engine.map.bsp.model();
        let walls = model.nodes.iter().filter(|node| node.plane.normal.z.abs() < 0.1);
        let ends = walls.filter_map(|node| {
            let vertices =
                model.vertices.iter().skip(node.first_vertex as usize).take(node.vertex_count.into());
            let points = vertices.filter_map(|vertex| model.points.get(vertex.point as usize));
            let along = Vec3::Z.cross(node.plane.normal);
            let by_place = |a: &&Vec3, b: &&Vec3| a.dot(along).total_cmp(&b.dot(along));
            Some([points.clone().min_by(by_place)?, points.max_by(by_place)?].map(|end| [end.x, end.y]))
        });
        ends.collect()
    }
}
