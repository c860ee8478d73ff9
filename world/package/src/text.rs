//! Decoding text from bytes.

pub(crate) fn latin1(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text.to_owned(),
        _ => bytes.iter().copied().map(char::from).collect(),
    }
}

/// Decodes a text file by its byte order mark. A file with no mark is read as UTF-8 if it is valid, and
/// otherwise as the games' Latin-1.
pub fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => str::from_utf8(bytes).map_or_else(|_| latin1(bytes), str::to_owned),
    }
}

#[test]
fn every_encoding_gives_the_same_text() {
    let encodings: [&[u8]; 5] =
        [b"a\xe9", b"a\xc3\xa9", b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9", b"\xef\xbb\xbfa\xc3\xa9"];
    assert_eq!(encodings.map(decode_text), ["aé"; 5]);
}
