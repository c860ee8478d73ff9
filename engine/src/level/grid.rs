//! The broad phase: which colliding actors may lie in a box.

use glam::{I16Vec2, Vec2, Vec3, Vec3A, Vec3Swizzles};
use prefetch_index::prefetch_index;
use smallvec::SmallVec;
use wandwork_script::Obj;

use super::LevelState;
use super::actor_sets::ActorSet;
use super::shape::{Aabb, Shape};
use crate::components::{Collision, Display};

const CELL_SIZE: f32 = 128.0;
/// Cells along each side. The grid repeats beyond them, so it has no edge.
const SIDE: i16 = 128;
/// An actor that spans more cells along a side is tested by every query.
const WIDEST: i16 = 24;
/// Covers rounding, and the turn of a hull's bevels.
const MARGIN: f32 = 1.0;

/// The least and the greatest cell, seen from above.
type Cells = [I16Vec2; 2];

/// Shifted, because truncating is one instruction and flooring is a call.
#[inline(always)]
fn floor(point: Vec3A) -> I16Vec2 {
    const FARTHEST: f32 = 4096.0;
    (point + FARTHEST).min(Vec3A::splat(2.0 * FARTHEST)).max(Vec3A::ZERO).xy().as_ivec2().as_i16vec2()
}

#[inline(always)]
fn each_cell([min, max]: Cells, mut visit: impl FnMut(I16Vec2, usize)) {
    for y in min.y..max.y + 1 {
        for x in min.x..max.x + 1 {
            visit(I16Vec2::new(x, y), (y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize);
        }
    }
}

fn is_oversized([min, max]: Cells) -> bool {
    (max - min).max_element() >= WIDEST
}

/// An actor's bounds. They lie apart from its entry, since a query reads many and keeps few.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct AabbA {
    pub(super) centre: Vec3A,
    pub(super) extent: Vec3A,
}

impl AabbA {
    /// It meets nothing and holds nothing.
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
        [floor((self.centre - self.extent) / CELL_SIZE), floor((self.centre + self.extent) / CELL_SIZE)]
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Entry {
    actor: Obj,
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

/// Indices into the entries.
type Places = SmallVec<[u32; 4]>;

/// Holds every living actor that has `bCollideActors`.
pub(crate) struct Grid {
    entries: Vec<Entry>,
    /// Of each entry. A vacant one has none.
    reaches: Vec<AabbA>,
    vacant: Vec<u32>,
    /// Each actor's place in `entries`, by its handle.
    places: Vec<Option<u32>>,
    cells: Vec<Places>,
    oversized: Places,
    /// The entries that are brushes. They are few, and a line of sight crosses many cells.
    brushes: Vec<u32>,
    vicinity: Vicinity,
}

/// Who is within a box round one actor, found once for the several sweeps of its step. It lasts until
/// anyone else changes.
struct Vicinity {
    reach: AabbA,
    own: Option<usize>,
    others: Vec<u32>,
}

impl Default for Grid {
    fn default() -> Self {
        let (entries, reaches, vacant, places, oversized, brushes) = Default::default();
        let cells = vec![Places::new(); (SIDE * SIDE) as usize];
        let vicinity = Vicinity { reach: AabbA::NONE, own: None, others: Vec::new() };
        Self { entries, reaches, vacant, places, cells, oversized, brushes, vicinity }
    }
}

impl Grid {
    #[inline]
    fn place(&self, actor: Obj) -> Option<usize> {
        self.places.get(actor.index()).copied().flatten().map(|place| place as usize)
    }

    fn edit_lists(&mut self, cells: Cells, mut edit: impl FnMut(&mut Places)) {
        if is_oversized(cells) {
            edit(&mut self.oversized);
        } else {
            each_cell(cells, |_, index| edit(&mut self.cells[index]));
        }
    }

    fn unlist(&mut self, place: usize) {
        self.edit_lists(self.entries[place].cells, |list| list.retain(|other| *other as usize != place));
    }

    fn list(&mut self, place: usize, cells: Cells) {
        self.entries[place].cells = cells;
        self.edit_lists(cells, |list| list.push(place as u32));
    }

    fn remove(&mut self, actor: Obj) {
        let Some(place) = self.place(actor) else { return };
        self.unlist(place);
        self.list_as_brush(place, self.entries[place].is_brush, false);
        self.vacant.push(place as u32);
        (self.places[actor.index()], self.reaches[place], self.vicinity.reach) =
            (None, AabbA::NONE, AabbA::NONE);
    }

    fn put(&mut self, entry: Entry, reach: AabbA) {
        if let Some(place) = self.place(entry.actor) {
            self.list_as_brush(place, self.entries[place].is_brush, entry.is_brush);
            self.entries[place] = Entry { cells: self.entries[place].cells, ..entry };
            return self.shift(place, reach);
        }
        let place = self.vacant.pop().map_or(self.entries.len(), |place| place as usize);
        self.entries.resize(self.entries.len().max(place + 1), entry);
        self.reaches.resize(self.entries.len(), reach);
        self.places.resize(self.places.len().max(entry.actor.index() + 1), None);
        self.places[entry.actor.index()] = Some(place as u32);
        (self.entries[place], self.reaches[place], self.vicinity.reach) = (entry, reach, AabbA::NONE);
        self.list(place, entry.cells);
        self.list_as_brush(place, false, entry.is_brush);
    }

    fn list_as_brush(&mut self, place: usize, was_brush: bool, is_brush: bool) {
        match (was_brush, is_brush) {
            (false, true) => self.brushes.push(place as u32),
            (true, false) => self.brushes.retain(|&other| other as usize != place),
            _ => {}
        }
    }

    /// The brushes whose bounds meet these, in no particular order.
    #[inline]
    pub(super) fn brushes_near(&self, reach: AabbA) -> impl Iterator<Item = Obj> + use<'_> {
        let near = self.brushes.iter().filter(move |&&place| self.reaches[place as usize].meets(reach));
        near.map(|&place| self.entries[place as usize].actor)
    }

    #[inline]
    fn shift(&mut self, place: usize, reach: AabbA) {
        self.reaches[place] = reach;
        if self.vicinity.own != Some(place) {
            self.vicinity.reach = AabbA::NONE;
        }
        if reach.cells() != self.entries[place].cells {
            self.unlist(place);
            self.list(place, reach.cells());
        }
    }

    /// Starts to bring into the processor's cache what the focus of the next three actors will read. Each is one
    /// step further along the chain from entry to cells to neighbours.
    #[inline]
    pub(super) fn prefetch(&self, [sooner, later, last]: [Obj; 3]) {
        self.place(last).inspect(|&place| prefetch_index(&self.entries, place));
        let cells = |actor| {
            self.place(actor).map(|place| self.entries[place].cells).filter(|&cells| !is_oversized(cells))
        };
        cells(later).inspect(|&cells| each_cell(cells, |_, index| prefetch_index(&self.cells, index)));
        let prefetch = |&place: &u32| {
            prefetch_index(&self.reaches, place as usize);
            prefetch_index(&self.entries, place as usize);
        };
        cells(sooner)
            .inspect(|&cells| each_cell(cells, |_, index| self.cells[index].iter().for_each(prefetch)));
    }

    /// Makes ready for several queries within these bounds, between which only `actor` moves.
    #[inline(always)]
    pub(super) fn focus(&mut self, actor: Obj, bounds: Aabb) {
        let (reach, own, mut others) =
            (AabbA::of(bounds), self.place(actor), std::mem::take(&mut self.vicinity.others));
        others.clear();
        self.search(reach, own, |place| others.push(place));
        self.vicinity = Vicinity { reach, own, others };
    }

    /// Whether the last [`focus`](Self::focus) shows that nobody but `source` is there.
    #[inline(always)]
    pub(super) fn is_known_empty(&self, source: Obj, reach: AabbA) -> bool {
        let vicinity = &self.vicinity;
        vicinity.own == self.place(source)
            && vicinity.reach.holds(reach)
            && !vicinity.others.iter().any(|&place| self.reaches[place as usize].meets(reach))
    }

    /// Shows `visit` each actor but `source` whose bounds meet these, once, in no particular order.
    #[inline]
    pub(super) fn each_near(
        &self,
        source: Obj,
        reach: AabbA,
        only_brushes: bool,
        mut visit: impl FnMut(Obj, &Option<Upright>),
    ) {
        let (own, vicinity) = (self.place(source), &self.vicinity);
        let mut show = |place: u32| {
            let entry = &self.entries[place as usize];
            if entry.is_brush || !only_brushes {
                visit(entry.actor, &entry.upright);
            }
        };
        if vicinity.own == own && vicinity.reach.holds(reach) {
            vicinity
                .others
                .iter()
                .copied()
                .filter(|&place| self.reaches[place as usize].meets(reach))
                .for_each(show);
        } else {
            self.search_apart(reach, own, &mut show);
        }
    }

    /// Keeps the search out of the way of the queries that need none.
    #[inline(never)]
    fn search_apart(&self, reach: AabbA, skipped: Option<usize>, found: &mut dyn FnMut(u32)) {
        self.search(reach, skipped, found);
    }

    #[inline(always)]
    fn search(&self, reach: AabbA, skipped: Option<usize>, mut found: impl FnMut(u32)) {
        let skipped = skipped.unwrap_or(usize::MAX);
        // Both tests in one branch, which is then nearly always taken the same way.
        let meets = |&place: &u32| self.reaches[place as usize].meets(reach) & (place as usize != skipped);
        let cells @ [min, max] = reach.cells();
        let span = (max - min + 1).as_i64vec2();
        if span.max_element() >= (SIDE - WIDEST).into() || span.x * span.y > self.entries.len() as i64 {
            return (0..self.entries.len() as u32).filter(meets).for_each(found);
        }
        self.oversized.iter().copied().filter(meets).for_each(&mut found);
        each_cell(cells, |cell, index| {
            // Only the first cell that the two share reports an actor.
            let is_first = |&place: &u32| self.entries[place as usize].cells[0].max(min) == cell;
            self.cells[index].iter().copied().filter(meets).filter(is_first).for_each(&mut found);
        });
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
                Some(Upright { centre, size, lift: collision.width })
            }
            _ => None,
        };
        self.actors.enlist(
            actor,
            ActorSet::OddShapes,
            !upright.is_some_and(|it| it.size.min_element() >= 0.0),
        );
        let is_brush = self.has_brush(actor);
        let turns = is_brush || collision.collide_type != Collision::ALIGNED_CYLINDER;
        let offset = bounds.centre - self.location(actor);
        let reach = AabbA::of(bounds);
        self.grid.put(Entry { actor, offset, cells: reach.cells(), turns, is_brush, upright }, reach);
    }

    #[inline(always)]
    pub(super) fn shift_in_grid(&mut self, actor: Obj, from: Vec3, to: Vec3) {
        let Some(place) = self.grid.place(actor) else { return };
        if !from.is_finite() {
            return self.update_grid(actor);
        }
        let entry = &mut self.grid.entries[place];
        entry.upright.iter_mut().for_each(|upright| upright.centre = to + Vec3::Z * upright.lift);
        let reach = AabbA { centre: (to + entry.offset).into(), ..self.grid.reaches[place] };
        self.grid.shift(place, reach);
    }

    #[inline]
    pub(super) fn turn_in_grid(&mut self, actor: Obj) {
        if self.grid.place(actor).is_some_and(|place| self.grid.entries[place].turns) {
            self.update_grid(actor);
        }
    }

    /// Shows `visit`, in no order and perhaps twice, each colliding actor whose location may be within
    /// `radius` of a point, or within that and its own radius. It may be shown others too.
    pub(crate) fn each_around(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(Obj)) {
        let extent = Vec2::splat(radius.max(0.0)).extend(f32::INFINITY);
        self.grid.each_near(Obj::NONE, AabbA::of(Aabb { centre, extent }), false, |actor, _| visit(actor));
        // Their bounds need not hold their locations.
        self.actors.listed(ActorSet::OddShapes).for_each(visit);
    }

    /// The colliding actors whose bounds meet these, in slot order.
    pub(crate) fn actors_near(&self, bounds: Aabb) -> SmallVec<[Obj; 8]> {
        let mut near = SmallVec::<[Obj; 8]>::new();
        self.grid.each_near(Obj::NONE, AabbA::of(bounds), false, |actor, _| near.push(actor));
        near.sort_unstable_by_key(|&actor| self.actors.record(actor).slot);
        near
    }
}
