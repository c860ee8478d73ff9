//! Decoding text from bytes.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

pub(crate) fn latin1(bytes: &[u8]) -> String {
    encoding_rs::mem::decode_latin1(bytes).into_owned()
}

/// Decodes a text file by its byte order mark, or else as UTF-8. What is not UTF-8 is a file of the games' own time, in
/// which each byte is the number of a character in their fonts.
pub fn decode_text(bytes: &[u8]) -> String {
    match UTF_8.decode(bytes) {
        (_, _, true) if Encoding::for_bom(bytes).is_none() => latin1(bytes),
        (text, ..) => text.into_owned(),
    }
}

/// The number by which the games' Western fonts know a character, such as 0x85 for an ellipsis.
pub fn western_code(character: char) -> Option<u8> {
    let text = character.to_string();
    let (bytes, _, is_unmappable) = WINDOWS_1252.encode(&text);
    bytes.first().copied().filter(|_| !is_unmappable)
}

#[test]
fn every_encoding_gives_the_same_text() {
    let encodings: [&[u8]; 5] =
        [b"a\xe9", b"a\xc3\xa9", b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9", b"\xef\xbb\xbfa\xc3\xa9"];
    assert_eq!(encodings.map(decode_text), ["aé"; 5]);
}

#[test]
fn an_old_file_s_ellipsis_and_a_new_one_s_are_the_same_glyph() {
    assert_eq!(decode_text(b"\x85"), "\u{85}");
    assert_eq!(['…', '’', 'é', 'ж'].map(western_code), [Some(0x85), Some(0x92), Some(0xe9), None]);
}
