/// The original engine's random number generator, which is `rand` of its C library.
///
/// Saves store this value, so its serialized form must not change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Random(u32);

impl Random {
    /// The stream that starts from this seed.
    pub fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// The next number, from 0 to 32,767.
    pub fn int(&mut self) -> i32 {
        self.0 = self.0.wrapping_mul(214_013).wrapping_add(2_531_011);
        (self.0 >> 16 & 0x7fff) as i32
    }

    /// The next number as a fraction from 0 to 1, both included. This is script's `FRand`.
    pub fn fraction(&mut self) -> f32 {
        self.int() as f32 / 32767.0
    }
}

#[test]
fn seed_one_gives_the_c_library_s_well_known_numbers() {
    let mut random = Random::new(1);
    assert_eq!([random.int(), random.int(), random.int()], [41, 18467, 6334]);
}
