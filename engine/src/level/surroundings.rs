//! The level without its actors' components, for a system that has borrowed whole columns of those.

use wandwork_script::{Obj, Value, Vm};

use super::LevelState;
use super::actors::Record;
use super::events::{EventId, Events};
use super::grid::Grid;
use super::map::Map;
use super::patches::Patches;
use super::queries::Queries;
use super::variables::{Variable, Variables};
use crate::components::{Region, Storage};

/// What a moving actor may ask of the level, other than components.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    vm: &'a Vm,
    variables: &'a Variables,
    events: &'a Events,
    records: &'a [Record],
    pub(crate) map: &'a Map,
    pub(crate) grid: &'a Grid,
    pub(crate) queries: &'a Queries,
}

impl Surroundings<'_> {
    /// As [`LevelState::read`].
    #[inline(always)]
    pub(crate) fn read<T: Value>(&self, object: Obj, variable: Variable<T>) -> T {
        self.vm.get(object, variable(self.variables))
    }

    /// Whether an actor's state has an event turned on.
    #[inline]
    pub(crate) fn is_probing(&self, actor: Obj, event: EventId) -> bool {
        self.vm.is_probing(actor, event(self.events))
    }

    /// As [`LevelState::is_alive`].
    #[inline(always)]
    pub(crate) fn is_alive(&self, actor: Obj) -> bool {
        self.records.get(actor.index()).is_some_and(Record::is_alive)
    }

    /// The regions of a pawn's centre, feet and head at the places that were `found`, unless any is in another zone.
    #[inline(always)]
    pub(crate) fn regions_in_same_zones(
        &self,
        mut regions: [Region; 3],
        found: [wandwork_world::Region; 3],
    ) -> Option<[Region; 3]> {
        self.queries.points.count();
        for part in 0..3 {
            let (old, number) = (regions[part], found[part].zone);
            if number != old.zone_number || self.zone_actor(number) != old.zone {
                return None;
            }
            regions[part] = Region::new(old.zone, found[part]);
        }
        Some(regions)
    }

    /// The actor that stands for a zone. A zone that has no living `ZoneInfo` belongs to the `LevelInfo`.
    #[inline(always)]
    pub(crate) fn zone_actor(&self, number: u8) -> Obj {
        match self.map.zones.get(usize::from(number)) {
            Some(&zone) if self.is_alive(zone) => zone,
            _ => self.map.info,
        }
    }
}

impl LevelState {
    #[inline(always)]
    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        let Self { vm, variables, events, actors, map, grid, queries, .. } = self;
        Surroundings { vm, variables, events, records: &actors.records, map, grid, queries }
    }

    /// Borrows the components and the walkers' patches for writing, beside the rest of the level.
    #[inline(always)]
    pub(crate) fn split(&mut self) -> (&mut Storage, &mut Patches, Surroundings<'_>) {
        let Self { vm, variables, events, actors, map, grid, queries, patches, .. } = self;
        (
            &mut actors.storage,
            patches,
            Surroundings { vm, variables, events, records: &actors.records, map, grid, queries },
        )
    }
}
