//! Binding typed Rust functions to script's natives.

use std::marker::PhantomData;

use crate::model::FrameLayout;
use crate::run::{Reg, Registers};
use crate::{Host, Obj, Value, natives};

/// The [`Native::work`] of a row that gives none.
#[doc(hidden)]
pub const USUAL_WORK: u32 = 64;

/// One row of a table of natives. Make it with [`native!`](crate::native!).
pub struct Native<H> {
    /// The class that declares the function, without its package.
    pub class: &'static str,
    /// The function's name.
    pub name: &'static str,
    /// For a stub, a phrase that says what it does in place of the original's behaviour.
    pub stub: Option<&'static str>,
    /// The work that every call is [charged](crate::Vm::charge). Work that varies is charged where it is done.
    pub work: u32,
    #[doc(hidden)]
    pub run: fn(&mut H, Passed),
}

impl<H> Native<H> {
    /// This row, for a native whose every call takes about this many nanoseconds.
    pub const fn costing(self, work: u32) -> Self {
        Self { work, ..self }
    }
}

/// A row for a table of [`Native`]s: its class, its name, and a function.
///
/// The function takes the host, `self` and the declared parameters, or those parameters alone. An
/// `Option` tells an omitted argument from zero, and an [`Out`] is an `out` parameter. A parameter that
/// the game does not declare counts as omitted.
#[macro_export]
macro_rules! native {
    ($class:literal, $name:literal, $function:expr) => {
        $crate::Native {
            class: $class,
            name: $name,
            stub: None,
            work: $crate::USUAL_WORK,
            run: |host, passed| $crate::NativeFn::invoke($function, host, passed),
        }
    };
}

/// Like [`native!`](crate::native!), for a stub: a function that lacks the original's behaviour. The phrase
/// after the name says what it does instead.
#[macro_export]
macro_rules! stub {
    ($class:literal, $name:literal, $does:literal, $function:expr) => {
        $crate::Native { stub: Some($does), ..$crate::native!($class, $name, $function) }
    };
}

/// The class and name of each native that is only a [`stub!`](crate::stub!), with what it does.
pub fn stubs<H: Host>() -> impl Iterator<Item = ([&'static str; 2], &'static str)> {
    let all = natives::tables::<H>().iter().chain(H::NATIVES).copied().flatten();
    all.filter_map(|native| Some(([native.class, native.name], native.stub?)))
}

/// The position of a native among all the rows of `Core`'s tables and then the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NativeId(u16);

/// The most natives that `Core` and a host may have between them.
const MAX_NATIVES: usize = 1024;

/// What a call needs of a native's row.
pub(crate) struct Entry<H> {
    pub(crate) run: fn(&mut H, Passed),
    pub(crate) work: u32,
}

/// Lays all the tables end to end at compile time, so that a call finds its native with one load.
const fn entries<H: Host>() -> [Entry<H>; MAX_NATIVES] {
    let mut entries = [const { Entry { run: |_, _| {}, work: 0 } }; MAX_NATIVES];
    let (mut owners, mut index): (&[_], _) = (&[natives::tables::<H>(), H::NATIVES], 0);
    while let &[mut tables, ref other_owners @ ..] = owners {
        while let &[mut rows, ref other_tables @ ..] = tables {
            while let [row, other_rows @ ..] = rows {
                entries[index] = Entry { run: row.run, work: row.work };
                (index, rows) = (index + 1, other_rows);
            }
            tables = other_tables;
        }
        owners = other_owners;
    }
    entries
}

impl NativeId {
    const FIRST_OF_HOST: u16 = {
        let (mut tables, mut count) = (natives::tables::<crate::Vm>(), 0);
        while let [rows, others @ ..] = tables {
            (count, tables) = (count + rows.len() as u16, others);
        }
        count
    };

    pub(crate) fn number(self) -> u32 {
        self.0.into()
    }

    #[inline(always)]
    pub(crate) fn is_of_host(self) -> bool {
        self.0 >= Self::FIRST_OF_HOST
    }

    #[inline(always)]
    pub(crate) fn entry<H: Host>(self) -> &'static Entry<H> {
        let entries = const { &entries::<H>() };
        &entries[usize::from(self.0)]
    }
}

/// Lists the class, name and id of every native.
pub(crate) fn native_ids<H: Host>() -> impl Iterator<Item = ([&'static str; 2], NativeId)> {
    let all = natives::tables::<H>().iter().chain(H::NATIVES).copied().flatten();
    all.zip(0..).map(|(native, index)| ([native.class, native.name], NativeId(index)))
}

/// The arguments of one call of a native.
#[derive(Clone, Copy)]
pub struct Passed<'a> {
    pub(crate) registers: Registers<'a>,
    pub(crate) layout: &'a FrameLayout,
    pub(crate) this: Obj,
    pub(crate) frame: Reg,
    /// A bit for each argument that was not omitted.
    pub(crate) given: u16,
}

impl Passed<'_> {
    #[inline(always)]
    fn next(&self, index: &mut usize) -> Option<Reg> {
        let offset = self.layout.parameters.get(*index).filter(|_| self.given >> *index & 1 != 0);
        *index += 1;
        offset.map(|&offset| self.frame.wrapping_add(offset))
    }
}

/// An `out` parameter.
#[derive(Clone, Copy)]
pub struct Out<'a, T> {
    registers: Registers<'a>,
    at: Option<Reg>,
    value: PhantomData<T>,
}

impl<T: Value> Out<'_, T> {
    /// The parameter's current value.
    #[inline]
    pub fn get(self) -> T {
        self.at.map_or_else(T::zero, |at| self.registers.get(at))
    }

    /// Stores a value, and returns it.
    #[inline]
    pub fn set(self, value: T) -> T {
        if let Some(at) = self.at {
            self.registers.set(at, value);
        }
        value
    }
}

/// Two words that an iterator keeps between items. They start as zero.
///
/// An iterator's native is called once for each item, and returns false when there are no more. A `Cursor` is
/// not a declared parameter, and may stand anywhere among the function's parameters.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(Registers<'a>, Reg);

impl Cursor<'_> {
    pub(crate) const WORDS: u32 = 2;

    /// The value that the previous call stored.
    #[inline]
    pub fn get<T: Value>(self) -> T {
        const { assert!(T::WORDS <= Self::WORDS as usize) };
        self.0.get(self.1)
    }

    /// Stores a value for the next call.
    #[inline]
    pub fn set<T: Value>(self, value: T) {
        const { assert!(T::WORDS <= Self::WORDS as usize) };
        self.0.set(self.1, value);
    }
}

/// A type that a native's parameter may have.
pub trait Parameter<'a> {
    /// Unpacks the argument at `index`, and advances `index` past it.
    fn take(passed: &Passed<'a>, index: &mut usize) -> Self;
}

impl<T: Value> Parameter<'_> for T {
    #[inline(always)]
    fn take(passed: &Passed, index: &mut usize) -> Self {
        passed.next(index).map_or_else(T::zero, |at| passed.registers.get(at))
    }
}

impl<T: Value> Parameter<'_> for Option<T> {
    #[inline(always)]
    fn take(passed: &Passed, index: &mut usize) -> Self {
        passed.next(index).map(|at| passed.registers.get(at))
    }
}

impl<'a, T: Value> Parameter<'a> for Out<'a, T> {
    #[inline(always)]
    fn take(passed: &Passed<'a>, index: &mut usize) -> Self {
        Self { registers: passed.registers, at: passed.next(index), value: PhantomData }
    }
}

impl<'a> Parameter<'a> for Cursor<'a> {
    #[inline(always)]
    fn take(passed: &Passed<'a>, _: &mut usize) -> Self {
        Self(passed.registers, passed.frame.wrapping_add(passed.layout.parameters_end))
    }
}

/// A function that can implement a native. `Signature` exists only to keep the implementations from
/// overlapping.
pub trait NativeFn<'a, H, Signature> {
    /// Unpacks the arguments, calls the function, and stores the result.
    fn invoke(self, host: &mut H, passed: Passed<'a>);
}

macro_rules! signatures {
    () => { signatures!(@one); };
    ($first:ident $($rest:ident)*) => { signatures!(@one $first $($rest)*); signatures!($($rest)*); };
    (@one $($parameter:ident)*) => {
        impl<'a, H, F, R: Value, $($parameter: Parameter<'a>),*> NativeFn<'a, H, fn($($parameter),*) -> R> for F
        where
            F: FnOnce($($parameter),*) -> R,
        {
            #[inline(always)]
            fn invoke(self, _: &mut H, passed: Passed<'a>) {
                let _index = &mut 0;
                let result = self($($parameter::take(&passed, _index)),*);
                passed.registers.set(passed.frame.wrapping_add(FrameLayout::RESULT), result);
            }
        }

        impl<'a, H, F, R: Value, $($parameter: Parameter<'a>),*> NativeFn<'a, H, (H, fn($($parameter),*) -> R)> for F
        where
            F: FnOnce(&mut H, Obj, $($parameter),*) -> R,
        {
            #[inline(always)]
            fn invoke(self, host: &mut H, passed: Passed<'a>) {
                let _index = &mut 0;
                let result = self(host, passed.this, $($parameter::take(&passed, _index)),*);
                passed.registers.set(passed.frame.wrapping_add(FrameLayout::RESULT), result);
            }
        }
    };
}

signatures!(P10 P9 P8 P7 P6 P5 P4 P3 P2 P1);
