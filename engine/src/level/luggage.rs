//! What the player carries from level to level: the `travel` variables of the pawn and of its inventory.

use std::sync::Arc;

use wandwork_package::{ObjectRef, Package};
use wandwork_script::{Manifest, Obj, Saver, overwrite};

use crate::actors::{Birth, Kind};
use crate::engine::Engine;
use crate::events;
use crate::variables::level;

#[derive(Clone, Default)]
pub(crate) struct Luggage {
    /// Its first export is the pawn, and its others are the pawn's items. `None` if nothing is carried.
    package: Option<Arc<Package>>,
    pub(crate) manifest: Manifest,
}

impl Luggage {
    /// Empty unless these are the [bytes](Self::bytes) of one that holds something.
    pub(crate) fn from_bytes(bytes: Vec<u8>, manifest: Manifest) -> Self {
        let package = Package::parse("Luggage", bytes).ok().filter(|package| !package.exports().is_empty());
        Self { package: package.map(Arc::new), manifest }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.package.as_ref().map_or(&[], |package| package.bytes())
    }
}

impl Engine {
    pub(super) fn pack(&mut self) -> Luggage {
        let pawn = self.player.pawn;
        if !self.is_alive(pawn) {
            return Luggage::default();
        }
        let mut saver = Saver::of_luggage(&mut self.vm, &self.map.package);
        for carried in [pawn].into_iter().chain(self.inventory(pawn)) {
            saver.include(&self.vm, carried);
        }
        let (writer, manifest) = saver.finish(self);
        Luggage::from_bytes(writer.finish(), manifest)
    }

    /// The pawn is whichever `Login` gave, and may be of another class than the one that was packed.
    pub(super) fn unpack(&mut self, luggage: &Luggage, pawn: Obj) {
        self.send(pawn, events::TRAVEL_PRE_ACCEPT, ());
        let items = luggage.package.as_ref().map_or_else(Vec::new, |package| {
            self.vm.expect_layouts(package, &luggage.manifest, 0);
            self.spawn_luggage(package, pawn)
        });
        items.iter().rev().for_each(|&item| _ = self.send(item, events::TRAVEL_PRE_ACCEPT, ()));
        self.send(self.read(self.map.info, level::GAME), events::ACCEPT_INVENTORY, (pawn,));
        items
            .iter()
            .rev()
            .chain([&pawn])
            .for_each(|&carried| _ = self.send(carried, events::TRAVEL_POST_ACCEPT, ()));
    }

    fn spawn_luggage(&mut self, package: &Arc<Package>, pawn: Obj) -> Vec<Obj> {
        let (location, rotation, mut carried) = (self.location(pawn), self.rotation(pawn), vec![pawn]);
        for export in &package.exports()[1..] {
            let class = self.vm.object_at(package, export.class);
            let birth = |class| Birth { class, owner: pawn, location, rotation, ..Birth::default() };
            carried
                .push(self.vm.as_class(class).and_then(|class| self.spawn(birth(class))).unwrap_or_default());
        }
        let exports = (0..).map(ObjectRef::from_export);
        exports.clone().zip(&carried).for_each(|(export, &object)| self.vm.stand_in(package, export, object));
        exports.zip(&carried).for_each(|(export, &object)| overwrite(self, object, package, export));
        carried.retain(|&item| self.is_alive(item) && !self.is(item, Kind::PLAYER_PAWN));
        carried
    }
}
