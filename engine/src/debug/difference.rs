//! Finds the first difference between two games, for `wandwork compare`.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use wandwork_script::{Obj, digest, fingerprint, variables};

use crate::engine::Engine;
use crate::level::latent;

/// A value that two games do not share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The actor's name.
    pub actor: String,
    /// One of the actor's variables, or else `State`, `Latent`, `Code`, `Slot` or `Random`.
    pub field: String,
    /// The value in this game and in the other. Numbers that differ only beyond six decimals read alike.
    pub values: [String; 2],
}

/// The first difference, by slot and then by the order in which variables are declared.
pub(crate) fn first_difference(engine: &mut Engine, other: &mut Engine) -> Option<Difference> {
    let [ours, theirs] = [&*engine, &*other].map(|engine| engine.level.actors.all().collect::<Vec<_>>());
    for index in 0..ours.len().max(theirs.len()) {
        let [a, b] = [&ours, &theirs].map(|actors| actors.get(index).copied().unwrap_or_default());
        if actor_hash(engine, a) == actor_hash(other, b) {
            continue;
        }
        let names = [engine.level.vm.object_name(a), other.level.vm.object_name(b)];
        let actor = names[usize::from(a.is_none())].clone();
        let mut fields = fields_of(engine, a).into_iter().zip(fields_of(other, b));
        let (field, values) = match fields.find(|(ours, theirs)| ours != theirs) {
            _ if names[0] != names[1] => ("Slot".to_owned(), names),
            Some(((field, ours, _), (_, theirs, _))) => (field, [ours, theirs]),
            None => ("Code".to_owned(), ["one place or set of probes", "another"].map(str::to_owned)),
        };
        return Some(Difference { actor, field, values });
    }
    (engine.level.vm.random != other.level.vm.random).then(|| Difference {
        actor: engine.level.vm.object_name(engine.level.map.info),
        field: "Random".to_owned(),
        values: [engine.level.vm.random, other.level.vm.random].map(|random| format!("{random:?}")),
    })
}

/// A quick hash of all that [`first_difference`] looks at.
pub(crate) fn state_fingerprint(engine: &Engine) -> u64 {
    let mut hasher = FxHasher::default();
    (fingerprint(engine, engine.level.actors.all()), &engine.level.vm.random).hash(&mut hasher);
    hasher.finish()
}

fn actor_hash(engine: &mut Engine, actor: Obj) -> u64 {
    let mut hasher = FxHasher::default();
    digest(engine, actor, &mut hasher);
    hasher.finish()
}

/// The name, text and hash of an actor's state, its latent action, and each of its variables.
pub(super) fn fields_of(engine: &mut Engine, actor: Obj) -> Vec<(String, String, u64)> {
    let state = engine.level.vm.name_text(engine.level.vm.state_name(actor).unwrap_or_default()).to_owned();
    let latent = latent::name(engine.level.vm.latent(actor)).to_owned();
    let mut fields = vec![("State".to_owned(), state, 0), ("Latent".to_owned(), latent, 0)];
    fields.extend(variables(engine, actor));
    fields
}
