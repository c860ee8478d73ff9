//! Every script value is a run of 32-bit words, and all zeros is its type's empty value.

use glam::Vec3;
use wandwork_package::Rotator;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The empty value.
            pub const NONE: Self = Self(0);

            /// Whether this is the empty value.
            #[inline]
            pub fn is_none(self) -> bool {
                self.0 == 0
            }

            /// The handle as a dense index, for side tables. It depends on the order of loading.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        one_word!($name, $name, |value: $name| value.0);
    )+};
}

macro_rules! one_word {
    ($type:ty, $load:expr, $store:expr) => {
        impl Value for $type {
            const WORDS: usize = 1;

            #[inline(always)]
            fn load(word: impl Fn(usize) -> u32) -> Self {
                $load(word(0))
            }

            #[inline(always)]
            fn store(self, mut word: impl FnMut(usize, u32)) {
                word(0, $store(self));
            }
        }
    };
}

/// A Rust type that stands for a script type.
pub trait Value: Copy {
    /// The size in words.
    const WORDS: usize;

    /// Builds a value from its words, which `word` gives by index.
    fn load(word: impl Fn(usize) -> u32) -> Self;

    /// Passes each word of the value to `word`, with its index.
    fn store(self, word: impl FnMut(usize, u32));

    /// What a variable of this type starts as.
    #[inline(always)]
    fn zero() -> Self {
        Self::load(|_| 0)
    }
}

handles! {
    /// A handle to an object: Unreal's `UObject` reference. It is valid until a
    /// [collection](crate::Vm::collect) finds no reference to the object.
    Obj,
    /// An interned name: Unreal's `FName`. Names that differ only in letter case are equal.
    Name,
    /// A handle to an immutable string. Unless a variable holds it, it is valid only until script next runs.
    Str,
    /// A handle to a dynamic array. Unless a variable holds it, it is valid only until script next runs.
    Array,
}

one_word!(u32, |word| word, |value| value);
one_word!(i32, |word| word as i32, |value| value as u32);
one_word!(u8, |word| word as u8, u32::from);
one_word!(bool, |word| word != 0, u32::from);
one_word!(f32, f32::from_bits, f32::to_bits);

impl Value for () {
    const WORDS: usize = 0;

    fn load(_: impl Fn(usize) -> u32) {}

    fn store(self, _: impl FnMut(usize, u32)) {}
}

impl<T: Value, const N: usize> Value for [T; N] {
    const WORDS: usize = T::WORDS * N;

    #[inline(always)]
    fn load(word: impl Fn(usize) -> u32) -> Self {
        std::array::from_fn(|element| T::load(|index| word(element * T::WORDS + index)))
    }

    #[inline(always)]
    fn store(self, mut word: impl FnMut(usize, u32)) {
        for (element, value) in self.into_iter().enumerate() {
            value.store(|index, bits| word(element * T::WORDS + index, bits));
        }
    }
}

impl Value for Vec3 {
    const WORDS: usize = 3;

    #[inline(always)]
    fn load(word: impl Fn(usize) -> u32) -> Self {
        Self::new(f32::from_bits(word(0)), f32::from_bits(word(1)), f32::from_bits(word(2)))
    }

    #[inline(always)]
    fn store(self, word: impl FnMut(usize, u32)) {
        self.to_array().store(word);
    }
}

impl Value for Rotator {
    const WORDS: usize = 3;

    #[inline(always)]
    fn load(word: impl Fn(usize) -> u32) -> Self {
        Self::new(word(0) as i32, word(1) as i32, word(2) as i32)
    }

    #[inline(always)]
    fn store(self, word: impl FnMut(usize, u32)) {
        self.to_array().store(word);
    }
}

/// A struct of two members.
impl<A: Value, B: Value> Value for (A, B) {
    const WORDS: usize = A::WORDS + B::WORDS;

    #[inline(always)]
    fn load(word: impl Fn(usize) -> u32) -> Self {
        (A::load(&word), B::load(|index| word(A::WORDS + index)))
    }

    #[inline(always)]
    fn store(self, mut word: impl FnMut(usize, u32)) {
        self.0.store(&mut word);
        self.1.store(|index, bits| word(A::WORDS + index, bits));
    }
}
