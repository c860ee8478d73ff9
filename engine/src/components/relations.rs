//! An actor's links to other actors.

use smallvec::SmallVec;
use wandwork_script::Obj;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Owner(pub(crate) Obj);

/// What it stands on or is attached to. The level info stands for the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Base(pub(crate) Obj);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Touching(pub(crate) [Obj; 4]);

/// The actors whose `R` is this one, in no particular order.
pub(crate) struct Dependants<R>(pub(crate) SmallVec<[Obj; 4]>, pub(crate) std::marker::PhantomData<R>);
