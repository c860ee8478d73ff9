mod copies;

use std::path::Path;

use super::{Choices, Install};
use crate::{Error, ObjectFlags, ObjectRef, PackageWriter};

fn sounds(names: &[&str]) -> Vec<u8> {
    let mut writer = PackageWriter::new();
    let class = writer.import_class("Engine", "Sound");
    for name in names {
        writer.export(class, ObjectRef::NONE, name, ObjectFlags::LOADED);
    }
    writer.finish()
}

fn write(root: &Path, files: &[(&str, Vec<u8>)]) {
    for (path, bytes) in files {
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), bytes).unwrap();
    }
}

fn ini_with_language(code: &str) -> Vec<u8> {
    format!("[Engine.Engine]\r\nLanguage={code}\r\n").into()
}

/// Writes files laid out like the European disc, which has translations of languages that it has no folder
/// for.
fn disc(root: &Path) {
    let files = [
        ("System/0/Default.ini", ini_with_language("eng")),
        ("System/1/Default.ini", ini_with_language("ger")),
        ("System/1/A long name.ger", b"[all]\nHello=Gr\xfc\xdfe".to_vec()),
        ("System/A long name.int", b"[all]\nHello=Hello".to_vec()),
        ("Sounds/Speech.uax", sounds(&["Hello", "Cough"])),
        ("Sounds/Speech.hun_uax", sounds(&["Hello"])),
        ("Sounds/1/Speech.ger_uax", sounds(&["Hello"])),
        ("Sounds/Emotes.cze_uax", sounds(&["Laugh"])),
        ("Sounds/Emotes.eng_uax", sounds(&["Laugh"])),
        ("save/Big Picture.bmp", (0..5000u32).map(|byte| (byte % 251) as u8).collect()),
    ];
    write(root, &files);
}

fn choosing(language: &str, mods: &[&Path]) -> Choices {
    let language = (!language.is_empty()).then(|| language.to_owned());
    Choices { language, mods: mods.iter().map(|&folder| folder.to_owned()).collect() }
}

/// The name of the file that an object comes from.
fn origin(install: &Install, object: &str) -> String {
    let asset = install.find(object, |_| true).unwrap();
    Path::new(asset.package().file()).file_name().unwrap().display().to_string()
}

fn check_disc(path: &Path) {
    let english = Install::open(path).unwrap();
    assert_eq!((english.language(), english.languages()), ("eng", vec!["eng".into(), "ger".into()]));
    assert_eq!(origin(&english, "Speech.Hello"), "Speech.uax");
    assert_eq!(english.package_names(), ["Emotes", "Speech"]);
    assert_eq!(Install::open_with(path, &choosing("int", &[])).unwrap().language(), "eng");

    let german = Install::open_with(path, &choosing("GER", &[])).unwrap();
    assert_eq!(german.ini("a long name.ger").unwrap().get("all", "hello"), Some("Grüße"));
    let origins = ["Speech.Hello", "Speech.Cough", "Emotes.Laugh"].map(|object| origin(&german, object));
    assert_eq!(origins, ["Speech.ger_uax", "Speech.uax", "Emotes.eng_uax"]);
    let picture = german.read("Save\\big picture.BMP").unwrap().unwrap();
    assert!(picture.into_iter().eq((0..5000u32).map(|byte| (byte % 251) as u8)));

    let error = Install::open_with(path, &choosing("fre", &[])).unwrap_err().to_string();
    assert!(error.ends_with("it has no language fre; it has eng, ger"), "{error}");
}

#[test]
fn files_are_found_in_any_case_and_in_the_ini_s_order() {
    let root = tempfile::tempdir().unwrap();
    let ini = b"[core.system]\nPaths=..\\Extra\\*.u".to_vec();
    write(
        root.path(),
        &[("sYstem/DEFAULT.INI", ini), ("sYstem/Core.U", sounds(&[])), ("extra/CORE.u", sounds(&[]))],
    );
    for folder in [root.path().to_owned(), root.path().join("sYstem")] {
        assert_eq!(Install::open(&folder).unwrap().package("core").unwrap().name(), "CORE");
    }
}

#[test]
fn no_name_reaches_outside_the_install() {
    let root = tempfile::tempdir().unwrap();
    let ini = format!("[Core.System]\nPaths=../../*.u\nPaths={}/*.u", root.path().display()).into();
    write(
        root.path(),
        &[
            ("game/System/Default.ini", ini),
            ("Secret.u", sounds(&[])),
            ("Secret.ini", ini_with_language("x")),
        ],
    );
    let install = Install::open(&root.path().join("game")).unwrap();
    let absolute = root.path().join("Secret").display().to_string();
    for name in ["Secret", "../../Secret", "..\\..\\Secret", "../System/../../Secret", &absolute] {
        assert_eq!(install.package(name).unwrap_err(), Error::AbsentPackage(name.into()));
        assert_eq!(install.read(&format!("{name}.u")), None);
        assert_eq!(install.ini(&format!("{name}.ini")), Ok(Default::default()));
    }
}

#[test]
fn a_disc_has_a_folder_for_each_language() {
    let root = tempfile::tempdir().unwrap();
    disc(root.path());
    check_disc(root.path());
    // The installer leaves a `Default.ini` in `System`, which then decides the language.
    write(root.path(), &[("System/Default.ini", ini_with_language("ger"))]);
    assert_eq!(Install::open(root.path()).unwrap().language(), "ger");
}

#[test]
fn an_install_may_have_2000_folders_and_no_more() {
    let root = tempfile::tempdir().unwrap();
    let add = |name: &str| std::fs::create_dir(root.path().join(name)).unwrap();
    add("System");
    for number in 1..2000 {
        add(&format!("Folder{number}"));
    }
    Install::open(root.path()).unwrap();
    add("OneMore");
    assert!(Install::open(root.path()).unwrap_err().to_string().contains("2000 folders"));
}

#[test]
fn text_files_alone_make_a_language() {
    let names = ["Menu.int", "Menu.fre", "Menu.dll", "Menu.u", "Other.xyz"];
    let files = || names.map(|name| (format!("System/{name}"), Vec::new()));
    assert_eq!(Install::from_files(files()).languages(), ["fre", "int"]);
    let french = Install::from_files_with(files(), &choosing("fre", &[])).unwrap();
    assert_eq!(french.ini("Default.ini").unwrap().get("Engine.Engine", "Language"), Some("fre"));
}

#[test]
fn later_mods_hide_earlier_ones_and_the_game() {
    let root = tempfile::tempdir().unwrap();
    let [game, shaped, loose, none] = ["game", "shaped", "loose", "none"].map(|name| root.path().join(name));
    disc(&game);
    write(&shaped, &[("SOUNDS/SPEECH.uax", sounds(&["Hello"])), ("Maps/New.unr", sounds(&[]))]);
    write(&loose, &[("speech.uax", sounds(&["Hello"])), ("Newer.unr", sounds(&[]))]);
    write(&none, &[("Docs/Readme.txt", Vec::new())]);
    for (mods, file) in [([&*shaped, &*loose], "speech.uax"), ([&*loose, &*shaped], "SPEECH.uax")] {
        let install = Install::open_with(&game, &choosing("ger", &mods)).unwrap();
        assert_eq!(origin(&install, "Speech.Hello"), file);
        assert_eq!(install.names_with_extension("unr"), ["New", "Newer"]);
    }
    let error = Install::open_with(&game, &choosing("", &[&none])).unwrap_err().to_string();
    assert!(error.contains("none: not a mod; it holds Docs."), "{error}");
}

#[test]
fn what_is_no_game_is_described() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), &[("Notes/a.txt", vec![0; 50_000])]);
    let error = |path: &str| Install::open(&root.path().join(path)).unwrap_err().to_string();
    let wanted = "(it has no System folder); it holds a.txt. A game's folder holds System, Maps and Textures";
    assert!(error("Notes").ends_with(wanted), "{}", error("Notes"));
    assert!(error("Notes/a.txt").contains("a.txt: it is no zip, disc image or file of a game; choose"));
}

#[test]
#[ignore = "needs xorriso"]
fn images_of_a_disc_read_as_the_disc_does_and_damaged_ones_fail_cleanly() {
    let root = tempfile::tempdir().unwrap();
    let (folder, file) = (root.path().join("outer/Game"), root.path().join("disc.iso"));
    disc(&folder);
    let image = |options: &[&str], folder: &Path| {
        let mut command = std::process::Command::new("xorriso");
        command.args(["-as", "mkisofs", "-quiet", "-no-pad"]).args(options).arg(folder);
        command.output().unwrap().stdout
    };
    let joliet = image(&["-J", "--norock"], &folder);
    let raw = joliet.chunks(2048).flat_map(|sector| [&[0xff; 16], sector, &[0xff; 288]].concat()).collect();
    for bytes in [image(&["-R"], &folder), image(&["-J"], folder.parent().unwrap()), raw, joliet.clone()] {
        std::fs::write(&file, bytes).unwrap();
        check_disc(&file);
    }

    let read_all = |bytes: &[u8]| -> Result<usize, Error> {
        std::fs::write(&file, bytes).unwrap();
        let install = Install::open(&file)?;
        install.read("save/big picture.bmp").transpose()?;
        install.package_names().iter().map(|name| install.package(name).map(|_| 1)).sum()
    };
    assert_eq!(read_all(&joliet), Ok(2));
    assert!(read_all(&joliet[..joliet.len() - 3 * 2048]).unwrap_err().to_string().contains("cut off"));
    let places = (16 * 2048..joliet.len()).filter(|&at| joliet[at] != 0 && joliet[at] != b' ').step_by(11);
    let failures =
        places.filter(|&at| read_all(&[&joliet[..at], &[0xfe], &joliet[at + 1..]].concat()).is_err());
    assert!(failures.count() > 3);
}
