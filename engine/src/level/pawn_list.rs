//! The level's `PawnList`, which runs through each pawn's `nextPawn`.
//!
//! Script's variables are the truth. An index spares walking the list to remove a pawn or to find the players, and is
//! built afresh whenever anything but `AddPawn` and `RemovePawn` may have changed those variables.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wandwork_script::{Obj, Vm, Watch};

use super::variables::{level_info, pawn};
use super::{LevelState, work};
use crate::components::Kind;

type Players = SmallVec<[Obj; 4]>;

pub(super) struct PawnList {
    links: [Watch; 2],
    is_player: Watch,
    index: Option<Index>,
}

struct Index {
    /// The first pawn and the count of writes to the links, for which the index holds.
    stamp: (Obj, u64),
    /// The pawn before each listed pawn, or None for the first.
    previous: FxHashMap<Obj, Obj>,
    /// The listed pawns that have `bIsPlayer`, with the count of writes to that variable.
    players: Option<(u64, Players)>,
}

impl PawnList {
    pub(super) fn new(vm: &mut Vm) -> Self {
        let links = ["PawnList", "nextPawn"].map(|name| vm.watch(name));
        Self { links, is_player: vm.watch("bIsPlayer"), index: None }
    }
}

impl LevelState {
    /// The pawns in `Level.PawnList`, in order. Script can make the list a ring, so the number of slots bounds it.
    pub(crate) fn pawns(&self) -> impl Iterator<Item = Obj> + use<'_> {
        self.walk_pawns().inspect(|_| self.vm.charge(work::LOOK))
    }

    fn walk_pawns(&self) -> impl Iterator<Item = Obj> + use<'_> {
        let listed = |pawn: Obj| self.is(pawn, Kind::PAWN).then_some(pawn);
        let first = listed(self.read(self.map.info, level_info::PAWN_LIST));
        std::iter::successors(first, move |&pawn| listed(self.read(pawn, pawn::NEXT_PAWN)))
            .take(self.actors.slots().len())
    }

    /// The listed pawns that have `bIsPlayer`, in order.
    pub(crate) fn players(&mut self) -> Players {
        let (mut index, writes) = (self.take_pawn_index(), self.vm.writes(self.pawn_list.is_player));
        let known = index.as_mut().and_then(|index| index.players.take()).filter(|known| known.0 == writes);
        let find = || self.walk_pawns().filter(|&other| self.read(other, pawn::IS_PLAYER)).collect();
        let players: Players = known.map_or_else(find, |known| known.1);
        self.pawn_list.index = index.map(|index| Index { players: Some((writes, players.clone())), ..index });
        players
    }

    /// Script's `AddPawn`, which puts the pawn at the head of `PawnList`.
    pub(crate) fn add_pawn(&mut self, pawn: Obj) {
        let (index, first) =
            (self.take_current_pawn_index(), self.read(self.map.info, level_info::PAWN_LIST));
        self.write(pawn, pawn::NEXT_PAWN, first);
        self.write(self.map.info, level_info::PAWN_LIST, pawn);
        // Adding a pawn twice makes a ring, which has no index.
        if let Some(mut index) = index
            && self.is(pawn, Kind::PAWN)
            && index.previous.insert(pawn, Obj::NONE).is_none()
        {
            self.keep_pawn_index(index, pawn, [pawn, first]);
        }
    }

    /// Script's `RemovePawn`. The pawn keeps its own `nextPawn`, so that a loop over the list can go on from it.
    pub(crate) fn remove_pawn(&mut self, pawn: Obj) {
        let next = self.read(pawn, pawn::NEXT_PAWN);
        let mut index = self.take_pawn_index().filter(|_| self.is(pawn, Kind::PAWN));
        let before = match &mut index {
            Some(index) => index.previous.remove(&pawn),
            None if self.read(self.map.info, level_info::PAWN_LIST) == pawn => Some(Obj::NONE),
            None => self.pawns().find(|&other| self.read(other, pawn::NEXT_PAWN) == pawn),
        };
        match before {
            Some(Obj::NONE) => self.write(self.map.info, level_info::PAWN_LIST, next),
            Some(before) => self.write(before, pawn::NEXT_PAWN, next),
            None => return self.pawn_list.index = index,
        }
        if let Some((index, before)) = index.zip(before) {
            self.keep_pawn_index(index, pawn, [before, next]);
        }
    }

    /// Puts the index back after `changed` has joined or left the list, and `after` has come to follow `before`.
    fn keep_pawn_index(&mut self, mut index: Index, changed: Obj, [before, after]: [Obj; 2]) {
        index.previous.entry(after).and_modify(|previous| *previous = before);
        index.players.take_if(|_| self.read(changed, pawn::IS_PLAYER));
        self.pawn_list.index = Some(Index { stamp: self.pawn_list_stamp(), ..index });
    }

    fn pawn_list_stamp(&self) -> (Obj, u64) {
        let writes = self.pawn_list.links.iter().map(|&watch| self.vm.writes(watch)).sum();
        (self.read(self.map.info, level_info::PAWN_LIST), writes)
    }

    fn take_current_pawn_index(&mut self) -> Option<Index> {
        self.pawn_list.index.take().filter(|index| index.stamp == self.pawn_list_stamp())
    }

    /// Takes the index out, and builds it if need be. Gives `None` if the list is a ring.
    fn take_pawn_index(&mut self) -> Option<Index> {
        self.take_current_pawn_index().or_else(|| {
            let (mut previous, mut before) = (FxHashMap::default(), Obj::NONE);
            for pawn in self.pawns() {
                if previous.insert(pawn, std::mem::replace(&mut before, pawn)).is_some() {
                    return None;
                }
            }
            Some(Index { stamp: self.pawn_list_stamp(), previous, players: None })
        })
    }
}
