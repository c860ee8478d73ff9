//! The checksum that ends a save and covers every byte before it. No table of the package points there.

const MARK: &[u8] = b"WANDSEAL";

pub(super) fn seal(file: &mut Vec<u8>) {
    file.extend(MARK);
    file.extend(crc32fast::hash(file).to_le_bytes());
}

/// Whether a file ends with a seal. Retail's saves do not, nor do those of format 1.
pub(super) fn is_sealed(file: &[u8]) -> bool {
    file.split_last_chunk::<4>().is_some_and(|(rest, _)| rest.ends_with(MARK))
}

/// Whether a file has a seal whose checksum is wrong.
pub(super) fn is_broken(file: &[u8]) -> bool {
    let differs = |(rest, sum): (&[u8], &[u8; 4])| crc32fast::hash(rest) != u32::from_le_bytes(*sum);
    is_sealed(file) && file.split_last_chunk().is_some_and(differs)
}
