//! Copies as people have them: zips, cue sheets, and paths near the game.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::CompressionMethod::{self, Deflated, Stored};

use super::{choosing, origin, sounds, write};
use crate::Install;

type Files = Vec<(String, Vec<u8>)>;

/// Bytes that deflate to about half, and in which a read at a wrong offset shows.
fn noise(length: u32) -> Vec<u8> {
    (0..length).map(|at| (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 28) as u8).collect()
}

fn game(prefix: &str) -> Files {
    let files = [
        ("System/Core.u", sounds(&[])),
        ("System/._Core.u", b"\0\x05\x16\x07".to_vec()),
        ("System/Game.exe", b"MZ".to_vec()),
        ("Sounds/Speech.uax", sounds(&["Hello"])),
        ("Sounds/Thumbs.db", Vec::new()),
    ];
    files.map(|(path, bytes)| (format!("{prefix}{path}"), bytes)).into()
}

fn put(root: &Path, files: &Files) {
    write(root, &files.iter().map(|(path, bytes)| (path.as_str(), bytes.clone())).collect::<Vec<_>>());
}

fn zipped(files: &[(String, Vec<u8>)], method: CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let level = (method == Deflated).then_some(1);
    let options =
        zip::write::SimpleFileOptions::default().compression_method(method).compression_level(level);
    for (name, bytes) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Changes a field of every record in a zip's central directory.
fn patched(mut zip: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + offset..][..value.len()].copy_from_slice(value);
        }
    }
    zip
}

/// An ISO 9660 image of files that lie one folder down. A name that ends in `/rsrc` is written as an associated file.
fn image(files: &Files) -> Vec<u8> {
    let record = |name: &str, sector: usize, size: usize, flags: u8| {
        let mut record = vec![0; 33];
        record[0] = (33 + (name.len() | 1)) as u8;
        record[2..6].copy_from_slice(&(sector as u32).to_le_bytes());
        record[10..14].copy_from_slice(&(size as u32).to_le_bytes());
        (record[25], record[32]) = (flags, name.len() as u8);
        record.extend(name.bytes().chain([0]).take(name.len() | 1));
        record
    };
    let mut bytes = vec![0; 18 * 2048];
    let mut append = |data: &[u8], name: &str, flags| {
        let record = record(name, bytes.len() / 2048, data.len(), flags);
        bytes.extend(data);
        bytes.resize(bytes.len().next_multiple_of(2048), 0);
        record
    };
    let mut folders = BTreeMap::<&str, Vec<u8>>::new();
    for (path, data) in files {
        let (folder, name) = path.split_once('/').unwrap();
        let (name, flags) = name.strip_suffix("/rsrc").map_or((name, 0), |name| (name, 4));
        folders.entry(folder).or_default().extend(append(data, &format!("{name};1"), flags));
    }
    let root: Vec<u8> = folders.iter().flat_map(|(name, records)| append(records, name, 2)).collect();
    let root = append(&root, "\0", 2);
    bytes[16 * 2048..][..6].copy_from_slice(b"\x01CD001");
    bytes[16 * 2048 + 156..][..root.len()].copy_from_slice(&root);
    bytes
}

fn raw(image: &[u8], before: usize, after: usize) -> Vec<u8> {
    image.chunks(2048).flat_map(|sector| [&vec![0xff; before], sector, &vec![0xff; after]].concat()).collect()
}

#[track_caller]
fn check_game(path: &Path) {
    let install = Install::open(path).unwrap();
    assert_eq!(install.package_names(), ["Core", "Speech"], "{}", path.display());
    assert_eq!(origin(&install, "Speech.Hello"), "Speech.uax");
    assert!(!install.has_file("Sounds/Thumbs.db"));
}

/// Every file and folder below `root`, with its contents and the time of its last change.
fn survey(root: &Path) -> Vec<(PathBuf, Option<Vec<u8>>, std::time::SystemTime)> {
    let inner = root.read_dir().into_iter().flatten().flat_map(|entry| survey(&entry.unwrap().path()));
    inner
        .chain([(root.to_owned(), std::fs::read(root).ok(), root.metadata().unwrap().modified().unwrap())])
        .collect()
}

#[test]
fn every_path_in_or_above_a_game_means_that_game() {
    let root = tempfile::tempdir().unwrap();
    put(root.path(), &game("Programs/Maker/Game/"));
    let extras = [
        ("Programs/Maker/Game/System/0/Notes.txt", Vec::new()),
        ("Programs/Maker/Game/Help/Manual.zip", zipped(&[("a.txt".into(), Vec::new())], Stored)),
        ("Programs/Maker/A mod/System/Extra.u", sounds(&[])),
        ("Programs/Maker/__MACOSX/System/Core.u", Vec::new()),
    ];
    write(root.path(), &extras);
    let folder = root.path().join("Programs/Maker/Game").canonicalize().unwrap();
    let inside =
        ["", "System", "Sounds", "System/Game.exe", "System/0", "System/0/Notes.txt", "Help/Manual.zip"];
    let above = ["Programs", "Programs/Maker"].map(|path| root.path().join(path));
    let quoted = PathBuf::from(format!("\"{}\" ", folder.display()));
    for path in inside.map(|path| folder.join(path)).into_iter().chain(above).chain([quoted]) {
        assert_eq!(Install::locate(&path).as_ref(), Ok(&folder), "{}", path.display());
        check_game(&path);
    }

    write(root.path(), &[("Programs/Maker/Other.iso", image(&game("")))]);
    let error = Install::locate(&root.path().join("Programs/Maker")).unwrap_err().to_string();
    assert!(error.ends_with("it holds several games; choose one of them: Game, Other.iso"), "{error}");
}

#[test]
fn a_package_that_only_lies_near_a_game_is_not_part_of_it() {
    let root = tempfile::tempdir().unwrap();
    put(root.path(), &game("Game/"));
    write(root.path(), &[("Loose/One.u", sounds(&[]))]);
    assert!(Install::around(&root.path().join("Loose/One.u")).unwrap().0.package("Core").is_err());
    assert!(Install::around(&root.path().join("Game/Sounds/Speech.uax")).unwrap().0.package("Core").is_ok());
}

#[test]
fn zips_and_images_of_every_shape_are_read_and_never_written() {
    let root = tempfile::tempdir().unwrap();
    let forked = [vec![("Sounds/Speech.uax/rsrc".to_owned(), b"fork".to_vec())], game("")].concat();
    let disc = image(&forked);
    let backslashes: Files =
        game("Game/").into_iter().map(|(path, bytes)| (path.replace('/', "\\"), bytes)).collect();
    let rip = [
        ("Rip/Disc.cue".to_owned(), b"FILE \"Disc.bin\" BINARY".to_vec()),
        ("Rip/Disc.bin".to_owned(), raw(&disc, 16, 288)),
        ("Rip/Track 2.bin".to_owned(), vec![0; 50_000]),
        ("Rip/Patch/System/Fix.u".to_owned(), Vec::new()),
    ];
    let copies = [
        ("flat.zip", zipped(&game(""), Deflated)),
        ("wrapped.ZIP", zipped(&[game("A/B/C/"), game("__MACOSX/A/B/")].concat(), Stored)),
        ("windows.zip", zipped(&backslashes, Deflated)),
        ("stored.zip", zipped(&[("Disc.ISO".into(), disc.clone())], Stored)),
        ("above/rip.zip", zipped(&rip, Deflated)),
        ("no extension", zipped(&game("./"), Deflated)),
        ("mode 2.bin", raw(&disc, 8, 280)),
    ];
    write(root.path(), &copies);
    let before = survey(root.path());
    for name in copies.map(|(name, _)| name).into_iter().chain(["above"]) {
        check_game(&root.path().join(name));
    }
    assert!(survey(root.path()) == before);
}

#[test]
fn a_deflated_image_is_read_in_any_order() {
    let root = tempfile::tempdir().unwrap();
    let long = |number: u32| (format!("Music/{number}.umx"), noise(700_001 + number * 9973));
    let files: Files = (0..5).map(long).chain(game("")).collect();
    write(root.path(), &[("a.zip", zipped(&[("a.bin".into(), raw(&image(&files), 24, 280))], Deflated))]);
    let install = Install::open(&root.path().join("a.zip")).unwrap();
    for (path, bytes) in [4, 0, 3, 1, 2, 4].map(|number| &files[number]) {
        assert!(install.read(path).unwrap().unwrap() == *bytes, "{path}");
    }
}

#[test]
fn a_sheet_leads_to_its_image() {
    let cue = |name: &str| {
        format!("REM FILE x\nFILE {name} BINARY\n  TRACK 01 MODE1/2352\n    INDEX 01 00:00:00\n")
    };
    let utf16 =
        |text: String| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let with_music =
        format!("FILE \"Other.bin\" BINARY\nTRACK 01 AUDIO\n{}{}", cue("\"a b.bin\""), cue("Other.bin"));
    let cases: [(&str, Vec<u8>, &str); 11] = [
        ("x.cue", cue("\"a b.bin\"").into(), "a b.bin"),
        ("x.CUE", cue("a b.bin").to_lowercase().replace('\n', "\r\n").into(), "A B.BIN"),
        ("x.cue", b"\xef\xbb\xbfFILE\t\"a b.bin\"\rTRACK 01 MODE1/2352".into(), "a b.bin"),
        ("x.cue", utf16(cue("\"Jeu é.bin\"")), "Jeu é.bin"),
        ("x.cue", b"FILE \"Jeu \xe9.bin\" BINARY".into(), "Jeu é.bin"),
        ("x.cue", cue("\"C:\\RIPS\\DISC.BIN\"").into(), "disc.bin"),
        ("x.cue", with_music.into(), "a b.bin"),
        ("renamed.cue", cue("\"old.bin\"").into(), "Renamed.bin"),
        ("x.bin.cue", cue("\"old.bin\"").into(), "x.bin"),
        ("x.ccd", b"[CloneCD]".into(), "X.img"),
        ("x.mds", b"MEDIA DESCRIPTOR".into(), "x.mdf"),
    ];
    let disc = raw(&image(&game("")), 16, 288);
    for (sheet, text, name) in cases {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), &[(sheet, text), (name, disc.clone()), ("Other.bin", vec![0; 9])]);
        for path in [root.path().join(sheet), root.path().to_owned()] {
            assert_eq!(Install::locate(&path), Ok(root.path().join(name).canonicalize().unwrap()));
            check_game(&path);
        }
    }

    let root = tempfile::tempdir().unwrap();
    write(root.path(), &[("x.cue", cue("old.bin").into()), ("new.bin", disc)]);
    check_game(&root.path().join("x.cue"));
    // With another sheet there, the image may be that one's.
    write(root.path(), &[("new.cue", cue("new.bin").into())]);
    let error = Install::locate(&root.path().join("x.cue")).unwrap_err().to_string();
    assert!(error.contains("image old.bin is absent; put that in the same folder"), "{error}");
}

#[test]
fn what_cannot_be_opened_gets_the_next_step() {
    let (zip, disc) = (zipped(&game(""), Deflated), zipped(&[("a.iso".into(), image(&game("")))], Deflated));
    let holding = |name: &str| zipped(&[(name.to_owned(), Vec::new())], Stored);
    // In a central record, the flags are at byte 8, the method at 10, and the unpacked size at 24.
    let cases = [
        ("a.7z", Vec::new(), "unpack it, for instance with 7-Zip"),
        ("a.zip", b"Rar!\x1a\x07".to_vec(), "an archive of a kind that Wandwork does not read; unpack it"),
        ("Setup.exe", b"MZ".to_vec(), "run the installer"),
        ("a.dmg", Vec::new(), "choose a copy of the game for Windows"),
        ("a.nrg", Vec::new(), "convert it to .iso"),
        ("a.iso", vec![0; 99_999], "make or download it again"),
        ("a.zip", zip[..zip.len() / 2].to_vec(), "cut off or damaged; download or copy it again"),
        ("a.zip", patched(zip.clone(), 8, &[1]), "has a password; unpack it"),
        ("a.zip", patched(disc.clone(), 8, &[1]), "has a password; unpack it"),
        ("a.zip", patched(disc, 10, &[9]), "another method than deflate; unpack it"),
        ("a.zip", holding("Game/Setup.exe"), "Setup.exe is a program or a part of an installer; run the"),
        ("a.zip", holding("Inner.zip"), "Inner.zip is a zip that cannot be read in place; unpack it"),
        ("a.zip", zipped(&[game("A/"), game("B/")].concat(), Stored), "choose one of them: A, B"),
        ("a.zip", patched(zip.clone(), 24, &(900u32 << 20).to_le_bytes()), "unpacks to far more"),
        ("a.zip", patched(zip, 24, &[9, 0, 0, 0]), "cut off or damaged"),
    ];
    for (name, bytes, wanted) in cases {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), &[(name, bytes)]);
        let opened = Install::open(&root.path().join(name)).and_then(|install| install.package("Core"));
        let error = opened.unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn a_zip_with_any_byte_damaged_is_read_or_refused() {
    let root = tempfile::tempdir().unwrap();
    let file = root.path().join("a.zip");
    for whole in [zipped(&game(""), Deflated), zipped(&[("a.iso".into(), image(&game("")))], Deflated)] {
        let is_refused = |at: &usize| {
            std::fs::write(&file, [&whole[..*at], &[!whole[*at]], &whole[at + 1..]].concat()).unwrap();
            Install::open(&file).and_then(|install| install.package("Speech")).is_err()
        };
        assert!((0..whole.len()).filter(is_refused).count() > 50);
    }
}

#[test]
fn a_mod_may_be_a_zip_or_lie_in_a_wrapper_folder() {
    let root = tempfile::tempdir().unwrap();
    put(root.path(), &game("Game/"));
    let speech =
        |path: &str| vec![(path.to_owned(), sounds(&["Hello"])), ("Preview.png".to_owned(), Vec::new())];
    put(&root.path().join("wrapper"), &speech("My mod/Sounds/SPEECH.uax"));
    let zips = [
        ("loose.zip", zipped(&speech("SPEECH.uax"), Deflated)),
        ("shaped.zip", zipped(&speech("Sounds/SPEECH.uax"), Deflated)),
        ("wrapped.zip", zipped(&speech("v2/My mod/SPEECH.uax"), Deflated)),
        ("mod.rar", Vec::new()),
    ];
    write(root.path(), &zips);
    let open =
        |name: &str| Install::open_with(&root.path().join("Game"), &choosing("", &[&root.path().join(name)]));
    for name in ["wrapper", "loose.zip", "shaped.zip", "wrapped.zip"] {
        assert_eq!(origin(&open(name).unwrap(), "Speech.Hello"), "SPEECH.uax", "{name}");
    }
    assert!(open("mod.rar").unwrap_err().to_string().contains("unpack it"));
}
