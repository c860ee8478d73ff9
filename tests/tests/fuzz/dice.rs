//! Seeded choices, and the damage that they do to bytes.

use std::ops::Range;

use wandwork_package::Package;

/// A SplitMix64 generator, chosen because consecutive seeds give unrelated streams.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        (self.roll() % limit.max(1) as u64) as usize
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Changes a few places in a range of bytes, without changing its length.
    pub(crate) fn damage(&mut self, bytes: &mut [u8], range: Range<usize>) {
        let (floats, counts) = (
            [f32::NAN, f32::INFINITY, -1e30, 1e30, 1e9, 1e-30, 0.0, -1.0],
            [i32::MAX, i32::MIN, -1, 65_536, 1 << 24],
        );
        let bytes = &mut bytes[range];
        for _ in 0..(1 << self.below(4)).min(bytes.len()) {
            // The first bytes are favoured, since counts and sizes are stored there.
            let reach = if self.below(3) == 0 { bytes.len().min(64) } else { bytes.len() };
            let at = self.below(reach);
            let new = match self.below(8) {
                0 => vec![bytes[at] ^ 1 << self.below(8)],
                1 => vec![bytes[at].wrapping_add(*self.pick(&[1, 2, 254, 255]))],
                2 => vec![*self.pick(&[0, 1, 0x3f, 0x40, 0x7f, 0x80, 0xff])],
                3 => vec![self.roll() as u8],
                4 => self.pick(&floats).to_le_bytes().into(),
                5 => self.pick(&counts).to_le_bytes().into(),
                // These bytes are the largest compact index.
                6 => vec![0x7f, 0xff, 0xff, 0xff, 0x07],
                _ => bytes[self.below(bytes.len())..].iter().take(1 + self.below(12)).copied().collect(),
            };
            bytes[at..].iter_mut().zip(new).for_each(|(byte, new)| *byte = new);
        }
    }

    /// Damages an export of one of these classes, or of any if there are none. Each class is as likely as another.
    /// Returns that export.
    pub(crate) fn damage_export(&mut self, package: &Package, classes: &[&str]) -> (Vec<u8>, usize) {
        let class = |index| package.class_name(wandwork_package::ObjectRef::from_export(index));
        let mut wanted: Vec<usize> = (0..package.exports().len())
            .filter(|&index| classes.is_empty() || classes.contains(&class(index)))
            .collect();
        let kinds: Vec<&str> = wanted
            .iter()
            .map(|&index| class(index))
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let kind = *self.pick(&kinds);
        wanted.retain(|&index| class(index) == kind);
        let (mut bytes, index) = (package.bytes().to_vec(), *self.pick(&wanted));
        let export = package.exports()[index];
        self.damage(&mut bytes, export.offset..export.offset + export.size);
        (bytes, index)
    }

    /// Damages an export, the header, the tables at the end, or the length.
    pub(crate) fn damage_package(&mut self, package: &Package) -> Vec<u8> {
        let (mut bytes, length) = (package.bytes().to_vec(), package.bytes().len());
        let bodies_end =
            package.exports().iter().map(|export| export.offset + export.size).max().unwrap_or(0);
        match self.below(20) {
            0 => bytes.truncate(self.below(length)),
            1 => self.damage(&mut bytes, 0..length),
            2..6 => self.damage(&mut bytes, bodies_end..length),
            _ if package.exports().is_empty() => self.damage(&mut bytes, 0..length),
            _ => return self.damage_export(package, &[]).0,
        }
        bytes
    }
}
