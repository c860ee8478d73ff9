//! The broad phase: which colliding actors may lie in a box.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use wandwork_script::Obj;

use super::{Aabb, Shape};
use crate::actors::{Collision, Look, Roster};
use crate::engine::Engine;

const CELL_SIZE: f32 = 128.0;
/// Cells along each side. The grid repeats beyond them, so it has no edge.
const SIDE: i32 = 128;
/// An actor that spans more cells along a side is tested by every query.
const WIDEST: i32 = 24;
/// Covers rounding, and the turn of a hull's bevels.
const MARGIN: f32 = 1.0;

/// The least and the greatest cell, seen from above.
type Cells = [IVec2; 2];

/// Shifted, because truncating is one instruction and flooring is a call.
fn floor(point: Vec2) -> IVec2 {
    const FARTHEST: f32 = 4096.0;
    (point + FARTHEST).min(Vec2::splat(2.0 * FARTHEST)).max(Vec2::ZERO).as_ivec2()
}

fn cells_of(bounds: Aabb) -> Cells {
    [bounds.min(), bounds.max()].map(|corner| floor(corner.xy() / CELL_SIZE))
}

#[inline(always)]
fn each_cell([min, max]: Cells, mut visit: impl FnMut(IVec2, usize)) {
    for y in min.y..max.y + 1 {
        for x in min.x..max.x + 1 {
            visit(IVec2::new(x, y), (y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize);
        }
    }
}

fn is_oversized([min, max]: Cells) -> bool {
    (max - min).max_element() >= WIDEST
}

#[derive(Clone, Copy)]
struct Entry {
    actor: Obj,
    bounds: Aabb,
    /// From the actor's location to the centre of its bounds.
    offset: Vec3,
    cells: Cells,
    /// Its bounds change when it turns.
    turns: bool,
    is_brush: bool,
    /// Its shape, if that is an upright cylinder, as most are. A sweep then needs none of its components.
    upright: Option<Upright>,
}

#[derive(Clone, Copy)]
pub(super) struct Upright {
    pub(super) centre: Vec3,
    pub(super) size: Vec3,
    /// How far its centre is above the actor's location.
    lift: f32,
}

/// Holds every living actor that has `bCollideActors`.
pub(crate) struct Grid {
    entries: Vec<Entry>,
    /// Each actor's place in `entries`, by its handle.
    places: Vec<Option<u32>>,
    cells: Vec<SmallVec<[Obj; 4]>>,
    oversized: SmallVec<[Obj; 4]>,
}

impl Default for Grid {
    fn default() -> Self {
        let cells = vec![SmallVec::new(); (SIDE * SIDE) as usize];
        Self { entries: Vec::new(), places: Vec::new(), cells, oversized: SmallVec::new() }
    }
}

impl Grid {
    #[inline]
    fn place(&self, actor: Obj) -> Option<usize> {
        self.places.get(actor.index()).copied().flatten().map(|place| place as usize)
    }

    fn edit_lists(&mut self, cells: Cells, mut edit: impl FnMut(&mut SmallVec<[Obj; 4]>)) {
        if is_oversized(cells) {
            edit(&mut self.oversized);
        } else {
            each_cell(cells, |_, index| edit(&mut self.cells[index]));
        }
    }

    fn remove(&mut self, actor: Obj) {
        let Some(place) = self.place(actor) else { return };
        let entry = self.entries.swap_remove(place);
        if let Some(moved) = self.entries.get(place) {
            self.places[moved.actor.index()] = Some(place as u32);
        }
        self.places[actor.index()] = None;
        self.edit_lists(entry.cells, |list| list.retain(|other| *other != actor));
    }

    #[inline]
    fn put(&mut self, entry: Entry) {
        let actor = entry.actor;
        if let Some(place) = self.place(actor).filter(|&place| self.entries[place].cells == entry.cells) {
            self.entries[place] = entry;
            return;
        }
        self.remove(actor);
        self.places.resize(self.places.len().max(actor.index() + 1), None);
        self.places[actor.index()] = Some(self.entries.len() as u32);
        self.entries.push(entry);
        self.edit_lists(entry.cells, |list| list.push(actor));
    }

    /// Shows `visit` each actor whose bounds meet these, once, in no particular order.
    #[inline]
    pub(super) fn each_near(
        &self,
        bounds: Aabb,
        only_brushes: bool,
        mut visit: impl FnMut(Obj, &Option<Upright>),
    ) {
        let mut test = |entry: &Entry| {
            if (entry.is_brush || !only_brushes) && entry.bounds.meets(bounds) {
                visit(entry.actor, &entry.upright);
            }
        };
        let cells @ [min, max] = cells_of(bounds);
        let span = (max - min + 1).as_i64vec2();
        if span.max_element() >= (SIDE - WIDEST).into() || span.x * span.y > self.entries.len() as i64 {
            return self.entries.iter().for_each(test);
        }
        let entry = |actor: &Obj| self.place(*actor).map(|place| &self.entries[place]);
        self.oversized.iter().filter_map(entry).for_each(&mut test);
        each_cell(cells, |cell, index| {
            // Only the first cell that the two share reports an actor.
            for entry in self.cells[index].iter().filter_map(entry) {
                if entry.cells[0].max(min) == cell {
                    test(entry);
                }
            }
        });
    }
}

impl Engine {
    /// Brings an actor's entry up to date with its components.
    pub(crate) fn register(&mut self, actor: Obj) {
        let collision = self.get::<Collision>(actor);
        let look = self.get::<Look>(actor);
        if collision.shape == Collision::MESH_BOX {
            self.mesh(look.mesh);
        }
        if collision.with_actors || collision.with_world {
            self.load_brush(look.brush);
        }
        if !collision.with_actors || !self.is_alive(actor) {
            return self.grid.remove(actor);
        }
        let shape = self.shape(actor);
        let bounds = shape.bounds().grown(Vec3::splat(MARGIN));
        let upright = match shape {
            Shape::Cylinder { centre, axes: None, size }
                if collision.shape == Collision::ALIGNED_CYLINDER =>
            {
                Some(Upright { centre, size, lift: collision.width })
            }
            _ => None,
        };
        self.actors.enlist(actor, Roster::OddShapes, !upright.is_some_and(|it| it.size.min_element() >= 0.0));
        let is_brush = self.has_brush(actor);
        let turns = is_brush || collision.shape != Collision::ALIGNED_CYLINDER;
        let offset = bounds.centre - self.location(actor);
        self.grid.put(Entry { actor, bounds, offset, cells: cells_of(bounds), turns, is_brush, upright });
    }

    #[inline]
    pub(crate) fn shift_in_grid(&mut self, actor: Obj, from: Vec3, to: Vec3) {
        let Some(entry) = self.grid.place(actor).map(|place| &mut self.grid.entries[place]) else { return };
        if !from.is_finite() {
            return self.register(actor);
        }
        entry.bounds.centre = to + entry.offset;
        entry.upright.iter_mut().for_each(|upright| upright.centre = to + Vec3::Z * upright.lift);
        let cells = cells_of(entry.bounds);
        if cells != entry.cells {
            let entry = Entry { cells, ..*entry };
            self.grid.put(entry);
        }
    }

    #[inline]
    pub(crate) fn turn_in_grid(&mut self, actor: Obj) {
        if self.grid.place(actor).is_some_and(|place| self.grid.entries[place].turns) {
            self.register(actor);
        }
    }

    /// Shows `visit`, in no order and perhaps twice, each colliding actor whose location may be within
    /// `radius` of a point, or within that and its own radius. It may be shown others too.
    pub(crate) fn each_around(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(Obj)) {
        let extent = Vec2::splat(radius.max(0.0)).extend(f32::INFINITY);
        self.grid.each_near(Aabb { centre, extent }, false, |actor, _| visit(actor));
        // Their bounds need not hold their locations.
        self.actors.listed(Roster::OddShapes).for_each(visit);
    }

    /// The colliding actors whose bounds meet these, in slot order.
    pub(crate) fn actors_near(&self, bounds: Aabb) -> SmallVec<[Obj; 8]> {
        let mut near = SmallVec::<[Obj; 8]>::new();
        self.grid.each_near(bounds, false, |actor, _| near.push(actor));
        near.sort_unstable_by_key(|&actor| self.actors.record(actor).slot);
        near
    }
}
