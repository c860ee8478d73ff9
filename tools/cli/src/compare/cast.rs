//! Matches the actors of several runs with each other.
//!
//! An actor of the map is known by its name. A spawned actor's name only counts how many of its class came before it
//! in that run, so it is known by its descent instead: the third `Spark` that a certain `Brazier` spawned.

use std::collections::HashMap;

use wandwork_engine::debug::Participant;

/// A number that stands for the same actor in every run of one seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ActorId(u32);

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Placed { map: String, name: String },
    Spawned { spawner: ActorId, class: String, count: u32 },
}

pub(super) struct Member {
    pub map: String,
    /// The actor's name in the first run that had it.
    pub name: String,
    class: String,
    /// The actor of the map from which a spawned actor descends.
    ancestor: Option<ActorId>,
}

/// The actors of all the runs so far.
#[derive(Default)]
pub(super) struct Cast {
    ids: HashMap<Identity, ActorId>,
    members: Vec<Member>,
}

impl Cast {
    pub(super) fn member(&self, id: ActorId) -> &Member {
        &self.members[id.0 as usize]
    }

    /// What a milestone calls an actor. Spawned actors come in varying numbers, so those of one class and ancestor
    /// share a description.
    pub(super) fn describe(&self, id: ActorId) -> String {
        let member = self.member(id);
        match member.ancestor {
            Some(ancestor) => format!("{}'s {}", self.member(ancestor).name, member.class),
            None => member.name.clone(),
        }
    }
}

/// The ids of one run's participants.
#[derive(Default)]
pub(super) struct Casting {
    pub ids: Vec<ActorId>,
    /// How many of a class each actor has spawned.
    spawned: HashMap<(ActorId, String), u32>,
}

impl Casting {
    /// Gives an id to each of the game's participants that has none yet.
    pub(super) fn catch_up(&mut self, participants: &[Participant], cast: &mut Cast) {
        for Participant { map, name, class, spawner, .. } in &participants[self.ids.len()..] {
            let spawner = spawner.map(|spawner| self.ids[spawner]);
            let identity = match spawner {
                None => Identity::Placed { map: map.clone(), name: name.clone() },
                Some(spawner) => {
                    let count = self.spawned.entry((spawner, class.clone())).or_default();
                    *count += 1;
                    Identity::Spawned { spawner, class: class.clone(), count: *count }
                }
            };
            let ancestor = spawner.map(|spawner| cast.member(spawner).ancestor.unwrap_or(spawner));
            self.ids.push(*cast.ids.entry(identity).or_insert_with(|| {
                cast.members.push(Member {
                    map: map.clone(),
                    name: name.clone(),
                    class: class.clone(),
                    ancestor,
                });
                ActorId(cast.members.len() as u32 - 1)
            }));
        }
    }
}
