//! Finding what differs between two games.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use wandwork_script::{Obj, digest, variables};

use crate::engine::Engine;
use crate::timing::latent;

/// A value that two games do not share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The actor's name.
    pub actor: String,
    /// A variable of it; or `State`, `Latent`, `Code`, `Slot` or `Random`, which are none.
    pub field: String,
    /// In this game and in the other. Numbers that differ beyond six decimals read alike.
    pub values: [String; 2],
}

impl Engine {
    /// The first, in slot order and then in the order of declaration.
    pub(super) fn first_difference(&mut self, other: &mut Self) -> Option<Difference> {
        let [ours, theirs] = [&*self, &*other].map(|engine| engine.actors.all().collect::<Vec<_>>());
        for index in 0..ours.len().max(theirs.len()) {
            let [a, b] = [&ours, &theirs].map(|actors| actors.get(index).copied().unwrap_or_default());
            if self.actor_hash(a) == other.actor_hash(b) {
                continue;
            }
            let names = [self.vm.object_name(a), other.vm.object_name(b)];
            let actor = names[usize::from(a.is_none())].clone();
            let mut fields = self.fields(a).into_iter().zip(other.fields(b));
            let (field, values) = match fields.find(|(ours, theirs)| ours != theirs) {
                _ if names[0] != names[1] => ("Slot".to_owned(), names),
                Some(((field, ours, _), (_, theirs, _))) => (field, [ours, theirs]),
                None => ("Code".to_owned(), ["one place or set of probes", "another"].map(str::to_owned)),
            };
            return Some(Difference { actor, field, values });
        }
        (self.vm.random != other.vm.random).then(|| Difference {
            actor: self.vm.object_name(self.map.info),
            field: "Random".to_owned(),
            values: [self.vm.random, other.vm.random].map(|random| format!("{random:?}")),
        })
    }

    fn actor_hash(&mut self, actor: Obj) -> u64 {
        let mut hasher = FxHasher::default();
        digest(self, actor, &mut hasher);
        hasher.finish()
    }

    /// Each field's name, text and hash.
    pub(super) fn fields(&mut self, actor: Obj) -> Vec<(String, String, u64)> {
        let state = self.vm.name_text(self.vm.state_name(actor).unwrap_or_default()).to_owned();
        let latent = latent::name(self.vm.latent(actor)).to_owned();
        let mut fields = vec![("State".to_owned(), state, 0), ("Latent".to_owned(), latent, 0)];
        fields.extend(variables(self, actor));
        fields
    }
}
