//! Stateless random numbers, so that an asset does not depend on the order in which assets are made.

/// A pseudo-random number in `0..1`, hashed from two integers.
pub(crate) fn hash_random(a: i32, b: i32) -> f32 {
    let mixed = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_mul(0x85eb_ca6b) ^ 0x2545_f491;
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35);
    ((mixed ^ mixed >> 13).wrapping_mul(0x27d4_eb2f) >> 8) as f32 / (1 << 24) as f32
}
