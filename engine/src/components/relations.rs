//! An actor's links to other actors.

use rustc_hash::FxHashSet;
use wandwork_script::Obj;

/// Holds `Owner`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Owner(pub(crate) Obj);

/// Holds `Base`, which the actor stands on or is attached to. The level info stands for the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Base(pub(crate) Obj);

/// Holds `Touching`, the actors that overlap this actor. A free place is None.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Touching(pub(crate) [Obj; 4]);

/// Holds `PendingTouch`, the first of the actors that are to get `PostTouch` after this actor's physics.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PendingTouch(pub(crate) Obj);

/// The reverse of the relation `R`: the actors whose [`Owner`] or [`Base`] is this actor, in no particular order.
pub(crate) struct Dependants<R>(pub(crate) FxHashSet<Obj>, pub(crate) std::marker::PhantomData<R>);
