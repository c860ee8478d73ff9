//! What the engine does for a pawn's script: steering, seeing, hearing and finding the way.

mod hearing;
mod paths;
mod reach;
mod sight;
mod steering;

use wandwork_script::Obj;

use crate::actors::Kind;
use crate::engine::Engine;
use crate::variables::{level, pawn};

impl Engine {
    /// `Level.PawnList`. Script can write its links, so the count of actors bounds it.
    pub(crate) fn pawns(&self) -> impl Iterator<Item = Obj> + use<'_> {
        let listed = |pawn: Obj| self.is(pawn, Kind::PAWN).then_some(pawn);
        let first = listed(self.read(self.map.info, level::PAWN_LIST));
        std::iter::successors(first, move |&pawn| listed(self.read(pawn, pawn::NEXT_PAWN)))
            .take(self.actors.slots().len())
    }

    pub(crate) fn add_pawn(&mut self, pawn: Obj) {
        self.write(pawn, pawn::NEXT_PAWN, self.read(self.map.info, level::PAWN_LIST));
        self.write(self.map.info, level::PAWN_LIST, pawn);
    }

    /// Its own link stays, so that a loop over the list can go on from it.
    pub(crate) fn remove_pawn(&mut self, pawn: Obj) {
        let next = self.read(pawn, pawn::NEXT_PAWN);
        let before = self.pawns().find(|&other| self.read(other, pawn::NEXT_PAWN) == pawn);
        if self.read(self.map.info, level::PAWN_LIST) == pawn {
            self.write(self.map.info, level::PAWN_LIST, next);
        } else if let Some(before) = before {
            self.write(before, pawn::NEXT_PAWN, next);
        }
    }
}
