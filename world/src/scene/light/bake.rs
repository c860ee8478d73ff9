//! Sums the lights of one lightmap.

use glam::{Vec3, Vec4};
use wandwork_package::portable;

use super::intensity::{EvaluatedLight, LumelOffsets, UNMASKED};
use crate::collision::Placement;
use crate::geometry::Bounds;

/// The most that light can multiply a texel by. A lumel of 255 stands for this factor.
const BRIGHTEST: f32 = 2.0;

/// Where the lumels of one lightmap lie in the world.
#[derive(Debug, Clone, Copy)]
pub(super) struct LumelGrid {
    pub origin: Vec3,
    pub across: Vec3,
    pub down: Vec3,
    pub normal: Vec3,
    pub width: usize,
    pub height: usize,
}

impl LumelGrid {
    /// A single lumel, for a surface that is the same all over.
    pub(super) const POINT: Self =
        Self { origin: Vec3::ZERO, across: Vec3::X, down: Vec3::Y, normal: Vec3::Z, width: 1, height: 1 };

    /// The length of one light's shadow mask, in bytes.
    pub(super) fn mask_len(&self) -> usize {
        self.width.div_ceil(8) * self.height
    }

    /// The box around the grid, with a lumel to spare on each side.
    pub(super) fn bounds(&self) -> Bounds {
        let (across, down) = (self.across * (self.width - 1) as f32, self.down * (self.height - 1) as f32);
        let centre = self.origin + (across + down) / 2.0;
        let extent = (across.abs() + down.abs()) / 2.0 + self.across.abs() + self.down.abs();
        Bounds { min: centre - extent, max: centre + extent }
    }

    /// Transforms the grid from its brush's space into the world.
    pub(super) fn placed(&self, placement: Placement) -> Self {
        let to_world = placement.to_world();
        Self {
            origin: to_world.transform_point3(self.origin),
            across: to_world.transform_vector3(self.across),
            down: to_world.transform_vector3(self.down),
            normal: (portable::inverse(to_world).matrix3.transpose() * self.normal).normalize_or_zero(),
            ..*self
        }
    }
}

/// The summed red, green and blue of each run of four lumels.
pub(super) type Sums = Vec<[Vec4; 3]>;

/// Sums the lights of a lightmap. Its buffers are reused for one lightmap after another.
#[derive(Default)]
pub(super) struct LightAccumulator {
    sums: Sums,
    runs_per_row: usize,
    /// The current shadow mask, blurred along its rows. Each lumel is a byte from 0 to 4.
    blurred: Vec<u64>,
}

impl LightAccumulator {
    pub(super) fn start(&mut self, grid: &LumelGrid, ambient: Vec3) {
        self.runs_per_row = grid.width.div_ceil(4);
        self.sums.clear();
        self.sums.resize(self.runs_per_row * grid.height, ambient.to_array().map(Vec4::splat));
    }

    pub(super) fn sums(&self) -> &Sums {
        &self.sums
    }

    /// Continues from earlier sums of the same grid.
    pub(super) fn resume(&mut self, grid: &LumelGrid, sums: &Sums) {
        self.runs_per_row = grid.width.div_ceil(4);
        self.sums.clone_from(sums);
    }

    /// Adds a light through its shadow mask, which has one bit for each lumel. With no mask it adds [`UNMASKED`] of
    /// the light everywhere.
    pub(super) fn add(&mut self, grid: &LumelGrid, evaluated: &EvaluatedLight, mask: Option<&[u8]>) {
        let words_per_row = grid.width.div_ceil(8);
        self.blurred.clear();
        match mask {
            Some(mask) => {
                for row in mask.chunks_exact(words_per_row) {
                    self.blur_row(row, grid.width);
                }
            }
            None => self.blurred.resize(grid.mask_len(), u64::from_le_bytes([4; 8])),
        }
        let share = if mask.is_some() { 1.0 } else { UNMASKED } / 16.0;
        let colour = (evaluated.colour * share).to_array().map(Vec4::splat);
        let is_dark = evaluated.is_dark();

        let offset = grid.origin - evaluated.location;
        let facing = evaluated.facing(grid.normal, offset.dot(grid.normal));
        let [origin, across, down] = [offset, grid.across, grid.down].map(|vector| vector / evaluated.radius);
        let seed = offset.to_array().iter().fold(0, |seed: u32, x| seed.rotate_left(11) ^ x.to_bits());
        let blurred = |row: usize| &self.blurred[row * words_per_row..][..words_per_row];
        for (row, sums) in self.sums.chunks_exact_mut(self.runs_per_row).enumerate() {
            let (above, here, below) =
                (blurred(row.saturating_sub(1)), blurred(row), blurred((row + 1).min(grid.height - 1)));
            let start = origin + down * row as f32;
            let mut columns = Vec4::new(-4.0, -3.0, -2.0, -1.0);
            for (run, sum) in sums.iter_mut().enumerate() {
                columns += 4.0;
                let word = run / 2;
                let lit = ((above[word] + 2 * here[word] + below[word]) >> (run % 2 * 32)) as u32;
                if lit == 0 {
                    continue;
                }
                let at = LumelOffsets {
                    x: columns * across.x + start.x,
                    y: columns * across.y + start.y,
                    z: columns * across.z + start.z,
                };
                let place = seed.wrapping_add((row << 16 | run) as u32);
                let light = evaluated.intensity(facing, at, place)
                    * Vec4::from_array(lit.to_le_bytes().map(f32::from));
                for (sum, colour) in sum.iter_mut().zip(colour) {
                    // Retail saturates after each light, which shows only when a later one takes light away.
                    *sum = if is_dark {
                        (sum.min(Vec4::splat(BRIGHTEST)) + light * colour).max(Vec4::ZERO)
                    } else {
                        *sum + light * colour
                    };
                }
            }
        }
    }

    /// Appends a row of the mask to `blurred`, filtered with the weights 1, 2, 1 and with its ends repeated.
    fn blur_row(&mut self, row: &[u8], width: usize) {
        let last_bit = 1 << ((width - 1) % 8);
        let mut before = row[0] & 1;
        for (index, &bits) in row.iter().enumerate() {
            let right = match row.get(index + 1) {
                Some(next) => bits >> 1 | next << 7,
                None => bits >> 1 & !last_bit | bits & last_bit,
            };
            let [left, middle, right] =
                [bits << 1 | before, bits, right].map(|bits| SPREAD[usize::from(bits)]);
            self.blurred.push(left + 2 * middle + right);
            before = bits >> 7;
        }
    }

    /// Writes the lightmap into `rows` of an atlas from `column` on, with a border that repeats its edges.
    pub(super) fn store(&self, grid: &LumelGrid, rows: &mut [[u8; 4]], stride: usize, column: usize) {
        for (row, sums) in self.sums.chunks_exact(self.runs_per_row).enumerate() {
            let line = &mut rows[(row + 1) * stride + column..][..grid.width + 2];
            for (lumels, sum) in line[1..=grid.width].chunks_mut(4).zip(sums) {
                let run = pack(*sum);
                match <&mut [[u8; 4]; 4]>::try_from(&mut *lumels) {
                    Ok(lumels) => *lumels = run,
                    Err(_) => {
                        for (lumel, value) in lumels.iter_mut().zip(run) {
                            *lumel = value;
                        }
                    }
                }
            }
            line[0] = line[1];
            line[grid.width + 1] = line[grid.width];
        }
        for (from, to) in [(1, 0), (grid.height, grid.height + 1)] {
            let from = from * stride + column;
            rows.copy_within(from..from + grid.width + 2, to * stride + column);
        }
    }
}

/// For each byte, the word that has each of its bits in a byte of its own.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits >> 1] << 8 | (bits & 1) as u64;
        bits += 1;
    }
    table
};

/// Converts four lumels to RGBA bytes.
#[inline]
fn pack(channels: [Vec4; 3]) -> [[u8; 4]; 4] {
    // Adding 2^23 leaves the rounded value in the low bits, and unlike a cast it needs no range check.
    let [red, green, blue] = channels.map(|sum| {
        (sum.max(Vec4::ZERO).min(Vec4::splat(BRIGHTEST)) * (255.0 / BRIGHTEST) + 8_388_608.0)
            .to_array()
            .map(f32::to_bits)
    });
    std::array::from_fn(|i| (red[i] & 0xFF | green[i] << 8 | blue[i] << 16 | 0xFF00_0000).to_le_bytes())
}
