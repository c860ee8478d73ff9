//! The natives of `Core`. The busiest operators are instructions instead: see `lower::intrinsics`.

mod numbers;
mod objects;
mod strings;
pub(crate) mod vectors;

pub(crate) use numbers::divide;
pub(crate) use strings::eq_ignore_case;

use crate::{Host, Native};

#[inline(always)]
pub(crate) const fn tables<H: Host>() -> &'static [&'static [Native<H>]] {
    const { &[numbers::natives(), vectors::natives(), strings::natives(), objects::natives()] }
}
