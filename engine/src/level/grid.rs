//! The broad phase: a grid, seen from above, that finds the colliding actors which may lie in a box.
//!
//! It does the job of retail's collision hash, but its design and numbers are ours. It only narrows down the actors
//! to test, and callers sort what they find, so it changes no answer.

use glam::{I16Vec2, Vec2, Vec3, Vec3A, Vec4};
use smallvec::SmallVec;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::LevelState;
use super::actor_sets::ActorSet;
use super::queries::Counter;
use super::shape::{Aabb, Shape};
use crate::components::{Collision, Display};

/// The side of a cell, in world units.
const CELL_SIZE: f32 = 128.0;
/// The number of cells along each side. The grid repeats beyond them, so it has no edge.
const SIDE: i16 = 128;
/// An actor that spans more cells than this along a side is listed in no cell, and is tested by every query.
const MAX_SPAN: i16 = 24;
/// Bounds are grown by this many units, which covers rounding and the way that a hull's bevels change as it turns.
const MARGIN: f32 = 1.0;

/// A rectangle of cells, as its least and its greatest corner.
type Cells = [I16Vec2; 2];

/// A cell's index in `Grid::cells`.
#[inline(always)]
fn cell_index(cell: I16Vec2) -> usize {
    (cell.y.rem_euclid(SIDE) * SIDE + cell.x.rem_euclid(SIDE)) as usize
}

/// Calls `visit` with each cell's coordinates and its index in `Grid::cells`.
#[inline(always)]
fn each_cell([min, max]: Cells, mut visit: impl FnMut(I16Vec2, usize)) {
    for y in min.y..max.y + 1 {
        for x in min.x..max.x + 1 {
            let cell = I16Vec2::new(x, y);
            visit(cell, cell_index(cell));
        }
    }
}

fn is_oversized([min, max]: Cells) -> bool {
    (max - min).max_element() >= MAX_SPAN
}

/// An [`Aabb`] in SIMD vectors, for the broad phase's inner loop. It is aligned so that it never straddles a cache
/// line. `Aabb` stays unpadded, because the narrow phase computes in `Vec3`.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct AabbA {
    pub(crate) centre: Vec3A,
    pub(crate) extent: Vec3A,
}

impl AabbA {
    /// A box that meets nothing and holds nothing, because every comparison with NaN is false.
    const NONE: Self = Self { centre: Vec3A::NAN, extent: Vec3A::NAN };

    #[inline(always)]
    fn of(bounds: Aabb) -> Self {
        Self { centre: bounds.centre.into(), extent: bounds.extent.into() }
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        (self.centre - other.centre).abs().cmple(self.extent + other.extent).all()
    }

    #[inline(always)]
    fn holds(self, other: Self) -> bool {
        (self.centre - other.centre).abs().cmplt(self.extent - other.extent).all()
    }

    #[inline(always)]
    fn cells(self) -> Cells {
        /// Points farther than this many cells from the origin count as being at that distance.
        const FARTHEST: f32 = 4096.0;
        /// Adding this rounds a number to a whole one, and leaves that in the lowest bits. A cast takes ten times the
        /// instructions, because it saturates.
        const ROUNDER: f32 = 12_582_912.0;
        let (min, max) = (self.centre - self.extent, self.centre + self.extent);
        let corners = Vec4::new(min.x, min.y, max.x, max.y) / CELL_SIZE;
        let rounded = corners.min(Vec4::splat(FARTHEST)).max(Vec4::splat(-FARTHEST)) + (ROUNDER + FARTHEST);
        let cell = |x: f32, y: f32| I16Vec2::new(x.to_bits() as i16, y.to_bits() as i16);
        [cell(rounded.x, rounded.y), cell(rounded.z, rounded.w)]
    }
}

/// What the grid keeps of one actor, apart from its bounds. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct GridEntry {
    actor: Obj,
    cells: Cells,
    is_brush: bool,
    /// The actor's shape if that is an upright cylinder, as most are. A sweep then needs none of its components.
    upright: Option<UprightCylinder>,
}

#[derive(Clone, Copy)]
pub(crate) struct UprightCylinder {
    pub(crate) centre: Vec3,
    pub(crate) size: Vec3,
    /// How far the cylinder's centre is above the actor's location.
    pub(crate) lift: f32,
    /// The actor's `bBlockActors`.
    pub(crate) block_actors: bool,
}

impl UprightCylinder {
    #[inline]
    pub(crate) fn shape(&self) -> Shape<'static> {
        Shape::Cylinder { centre: self.centre, axes: None, size: self.size }
    }
}

/// Indices into `Grid::entries`.
type EntryList = SmallVec<[u32; 4]>;

/// Holds every living actor that has `bCollideActors`.
pub(crate) struct Grid {
    entries: Vec<GridEntry>,
    /// The bounds of each entry, or `AabbA::NONE` for a vacant one. They lie apart from the entries, because a
    /// query reads many bounds and keeps few entries.
    boxes: Vec<AabbA>,
    vacant: Vec<u32>,
    /// Each actor's index in `entries`, by its handle.
    indices: Vec<Option<u32>>,
    cells: Vec<EntryList>,
    oversized: EntryList,
    /// The entries that are brushes. A line of sight tests all of these few, which is cheaper than visiting the
    /// many cells that it crosses.
    brushes: Vec<u32>,
    vicinity: Vicinity,
    /// The cells and entries that wide queries have gone through, for the runaway limit.
    pub(super) searched: Counter,
}

/// The actors within a box around one actor, found once for the several sweeps of its move. It is valid until any
/// other entry changes.
struct Vicinity {
    aabb: AabbA,
    own: Option<usize>,
    others: Vec<u32>,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            boxes: Vec::new(),
            vacant: Vec::new(),
            indices: Vec::new(),
            cells: vec![EntryList::new(); (SIDE * SIDE) as usize],
            oversized: EntryList::new(),
            brushes: Vec::new(),
            vicinity: Vicinity { aabb: AabbA::NONE, own: None, others: Vec::new() },
            searched: Counter::default(),
        }
    }
}

impl Grid {
    #[inline]
    fn index_of(&self, actor: Obj) -> Option<usize> {
        self.indices.get(actor.index()).copied().flatten().map(|index| index as usize)
    }

    fn edit_lists(&mut self, cells: Cells, mut edit: impl FnMut(&mut EntryList)) {
        if is_oversized(cells) {
            edit(&mut self.oversized);
        } else {
            each_cell(cells, |_, cell| edit(&mut self.cells[cell]));
        }
    }

    fn unlist(&mut self, index: usize) {
        self.edit_lists(self.entries[index].cells, |list| list.retain(|other| *other as usize != index));
    }

    fn list(&mut self, index: usize, cells: Cells) {
        self.entries[index].cells = cells;
        self.edit_lists(cells, |list| list.push(index as u32));
    }

    fn remove(&mut self, actor: Obj) {
        let Some(index) = self.index_of(actor) else { return };
        self.unlist(index);
        self.list_as_brush(index, self.entries[index].is_brush, false);
        self.vacant.push(index as u32);
        self.indices[actor.index()] = None;
        self.boxes[index] = AabbA::NONE;
        self.vicinity.aabb = AabbA::NONE;
    }

    /// Adds an actor's entry, or replaces it.
    fn put(&mut self, entry: GridEntry, aabb: AabbA) {
        if let Some(index) = self.index_of(entry.actor) {
            self.list_as_brush(index, self.entries[index].is_brush, entry.is_brush);
            self.entries[index] = GridEntry { cells: self.entries[index].cells, ..entry };
            return self.shift(index, aabb);
        }
        let index = self.vacant.pop().map_or(self.entries.len(), |index| index as usize);
        self.entries.resize(self.entries.len().max(index + 1), entry);
        self.boxes.resize(self.entries.len(), aabb);
        self.indices.resize(self.indices.len().max(entry.actor.index() + 1), None);
        self.indices[entry.actor.index()] = Some(index as u32);
        self.entries[index] = entry;
        self.boxes[index] = aabb;
        self.vicinity.aabb = AabbA::NONE;
        self.list(index, entry.cells);
        self.list_as_brush(index, false, entry.is_brush);
    }

    fn list_as_brush(&mut self, index: usize, was_brush: bool, is_brush: bool) {
        match (was_brush, is_brush) {
            (false, true) => self.brushes.push(index as u32),
            (true, false) => self.brushes.retain(|&other| other as usize != index),
            _ => {}
        }
    }

    /// The brushes whose bounds meet these, in no particular order.
    #[inline]
    pub(super) fn brushes_near(&self, aabb: AabbA) -> impl Iterator<Item = Obj> + use<'_> {
        self.searched.add(self.brushes.len());
        let near = self.brushes.iter().filter(move |&&index| self.boxes[index as usize].meets(aabb));
        near.map(|&index| self.entries[index as usize].actor)
    }

    /// Gives an entry new bounds, and moves it to other cells if it must.
    #[inline(always)]
    fn shift(&mut self, index: usize, aabb: AabbA) {
        self.boxes[index] = aabb;
        if self.vicinity.own != Some(index) {
            self.vicinity.aabb = AabbA::NONE;
        }
        if aabb.cells() != self.entries[index].cells {
            self.relist(index, aabb.cells());
        }
    }

    #[inline(never)]
    fn relist(&mut self, index: usize, cells: Cells) {
        self.unlist(index);
        self.list(index, cells);
    }

    /// Finds the [`Vicinity`] for several queries within these bounds, between which only `actor` moves.
    #[inline(always)]
    pub(super) fn focus(&mut self, actor: Obj, aabb: AabbA) {
        let own = self.index_of(actor);
        let mut others = std::mem::take(&mut self.vicinity.others);
        others.clear();
        self.search(aabb, own, |index| others.push(index));
        self.vicinity = Vicinity { aabb, own, others };
    }

    /// Whether the last [`focus`](Self::focus) shows that no actor but `source` meets the box.
    #[inline(always)]
    pub(super) fn is_known_empty(&self, source: Obj, aabb: AabbA) -> bool {
        let vicinity = &self.vicinity;
        vicinity.own == self.index_of(source)
            && vicinity.aabb.holds(aabb)
            && !vicinity.others.iter().any(|&index| self.boxes[index as usize].meets(aabb))
    }

    /// Calls `visit` once for each actor but `source` whose bounds meet the box, in no particular order.
    #[inline]
    pub(super) fn each_near(
        &self,
        source: Obj,
        aabb: AabbA,
        only_brushes: bool,
        mut visit: impl FnMut(Obj, &Option<UprightCylinder>),
    ) {
        let (own, vicinity) = (self.index_of(source), &self.vicinity);
        let mut show = |index: u32| {
            let entry = &self.entries[index as usize];
            if entry.is_brush || !only_brushes {
                visit(entry.actor, &entry.upright);
            }
        };
        if vicinity.own == own && vicinity.aabb.holds(aabb) {
            vicinity
                .others
                .iter()
                .copied()
                .filter(|&index| self.boxes[index as usize].meets(aabb))
                .for_each(show);
        } else {
            self.search_out_of_line(aabb, own, &mut show);
        }
    }

    /// Whether `test` holds for each actor but `source` whose bounds meet the box.
    #[inline(always)]
    pub(crate) fn all_near(
        &self,
        source: Obj,
        aabb: AabbA,
        mut test: impl FnMut(Obj, &Option<UprightCylinder>) -> bool,
    ) -> bool {
        let mut holds = true;
        self.search(aabb, self.index_of(source), |index| {
            let entry = &self.entries[index as usize];
            holds &= test(entry.actor, &entry.upright);
        });
        holds
    }

    /// Calls `search` without inlining it, so that queries which the vicinity answers stay small.
    #[inline(never)]
    fn search_out_of_line(&self, aabb: AabbA, skipped: Option<usize>, found: &mut dyn FnMut(u32)) {
        let [min, max] = aabb.cells();
        let (span, entries) = (max - min + 1, self.entries.len() - self.vacant.len());
        if span.max_element() >= SIDE - MAX_SPAN {
            self.searched.add(entries);
        } else if span.min_element() >= MAX_SPAN / 2 {
            self.searched.add(entries.min(span.element_product() as usize));
        }
        self.search(aabb, skipped, found);
    }

    #[inline(never)]
    fn search_all(&self, aabb: AabbA, skipped: usize, found: &mut impl FnMut(u32)) {
        for (index, other) in self.boxes.iter().enumerate() {
            if other.meets(aabb) && index != skipped {
                found(index as u32);
            }
        }
    }

    #[inline(always)]
    fn search(&self, aabb: AabbA, skipped: Option<usize>, mut found: impl FnMut(u32)) {
        let skipped = skipped.unwrap_or(usize::MAX);
        // `&` puts both tests in one branch, which nearly always goes the same way and so is well predicted.
        let meets = |&index: &u32| self.boxes[index as usize].meets(aabb) & (index as usize != skipped);
        let cells @ [min, max] = aabb.cells();
        let span = (max - min + 1).as_i64vec2();
        // A large query tests every entry, which is cheaper than visiting its cells and cannot wrap around the grid.
        if span.max_element() >= (SIDE - MAX_SPAN).into() || span.x * span.y > self.entries.len() as i64 {
            return self.search_all(aabb, skipped, &mut found);
        }
        for index in &self.oversized {
            if meets(index) {
                found(*index);
            }
        }
        each_cell(
            cells,
            #[inline(always)]
            |cell, cell_index| {
                for index in &self.cells[cell_index] {
                    // An actor may share several cells with the query, and only the first of them reports it.
                    if meets(index) && self.entries[*index as usize].cells[0].max(min) == cell {
                        found(*index);
                    }
                }
            },
        );
    }
}

impl LevelState {
    /// Brings an actor's entry up to date with its components.
    pub(crate) fn update_grid(&mut self, actor: Obj) {
        let collision = self.get::<Collision>(actor);
        let display = self.get::<Display>(actor);
        if collision.collide_type == Collision::MESH_BOX {
            self.mesh(display.mesh);
        }
        if collision.collide_actors || collision.collide_world {
            self.load_brush(display.brush);
        }
        if !collision.collide_actors || !self.is_alive(actor) {
            return self.grid.remove(actor);
        }
        let shape = self.shape(actor);
        let bounds = shape.bounds().grown(Vec3::splat(MARGIN));
        let upright = match shape {
            Shape::Cylinder { centre, axes: None, size }
                if collision.collide_type == Collision::ALIGNED_CYLINDER =>
            {
                Some(UprightCylinder {
                    centre,
                    size,
                    lift: collision.width,
                    block_actors: collision.block_actors,
                })
            }
            _ => None,
        };
        self.actors.enlist(
            actor,
            ActorSet::OddShapes,
            !upright.is_some_and(|it| it.size.min_element() >= 0.0),
        );
        let is_brush = self.has_brush(actor);
        let aabb = AabbA::of(bounds);
        self.grid.put(GridEntry { actor, cells: aabb.cells(), is_brush, upright }, aabb);
    }

    /// Moves an actor's entry after a change of `Location`. The result depends only on where the actor is, and not on
    /// how it got there, so it is the same after a save has been loaded.
    #[inline(always)]
    pub(crate) fn shift_in_grid(&mut self, actor: Obj, to: Vec3) {
        let Some(index) = self.grid.index_of(actor) else { return };
        let Some(upright) = &mut self.grid.entries[index].upright else { return self.update_grid(actor) };
        upright.centre = to + Vec3::Z * upright.lift;
        let aabb = AabbA { centre: upright.centre.into(), ..self.grid.boxes[index] };
        self.grid.shift(index, aabb);
    }

    #[inline]
    pub(super) fn turn_in_grid(&mut self, actor: Obj) {
        if self.grid.index_of(actor).is_some_and(|index| self.grid.entries[index].upright.is_none()) {
            self.update_grid(actor);
        }
    }

    /// Calls `visit` for each colliding actor whose location may be within `radius` of a point, or within that plus
    /// its own radius. The order is arbitrary, an actor may come twice, and other actors may come too.
    pub(crate) fn each_around(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(Obj)) {
        let extent = Vec2::splat(radius.at_least(0.0)).extend(f32::INFINITY);
        self.grid.each_near(Obj::NONE, AabbA::of(Aabb { centre, extent }), false, |actor, _| visit(actor));
        // The bounds of an odd shape need not contain its actor's location, so the grid could miss it.
        self.actors.listed(ActorSet::OddShapes).for_each(visit);
    }

    /// The colliding actors whose bounds meet these, in slot order.
    pub(crate) fn actors_near(&self, bounds: Aabb) -> SmallVec<[Obj; 8]> {
        let mut near = SmallVec::<[Obj; 8]>::new();
        self.grid.each_near(Obj::NONE, AabbA::of(bounds), false, |actor, _| near.push(actor));
        self.vm.charge(super::work::LOOK * near.len());
        near.sort_unstable_by_key(|&actor| self.actors.record(actor).slot);
        near
    }
}
