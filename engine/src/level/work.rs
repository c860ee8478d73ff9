//! What the level's queries count toward the runaway limit, in the units of `Vm::charge`: about a nanosecond each.
//!
//! The figures are rounded up from timings of large maps. They need only be right to within a few times.

use wandwork_script::Obj;

use super::LevelState;

/// Reading an actor's class, tag or place in a list.
pub(crate) const GLANCE: usize = 12;
/// Reading an actor's components.
pub(crate) const LOOK: usize = 40;
/// Visiting a navigation point and its reach specs.
pub(crate) const PATH_NODE: usize = 500;
/// Reading all the key bindings again.
pub(crate) const KEY_BINDINGS: usize = 500_000;

impl LevelState {
    /// The work of all the collision queries so far. The VM charges each native with those that it made.
    #[inline]
    pub(crate) fn query_work(&self) -> u64 {
        let queries = &self.queries;
        1500 * queries.sweeps.total()
            + 800 * queries.lines.total()
            + 400 * queries.sight_lines.total()
            + 800 * queries.overlaps.total()
            + 100 * queries.points.total()
            + 60 * queries.actor_shapes.total()
            + 4 * self.grid.searched.total()
    }

    /// The actors in slot order, for a search on script's behalf that does this much work for each.
    pub(crate) fn search_actors(&self, work: usize) -> impl Iterator<Item = Obj> + use<'_> {
        self.vm.charge(work * self.actors.slots().len());
        self.actors.all()
    }
}
