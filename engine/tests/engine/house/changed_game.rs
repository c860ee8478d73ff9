//! Saves that are loaded into a game which has been recompiled, or is in another language.

use wandwork_engine::Game;
use wandwork_package::{Choices, Install};

use super::{House, files, options};

const DECLARATIONS: &str = "enum EMood { Sad, Happy, Cross };
    struct Bag { var int Beans; var EMood Moods[2]; var string Label; var int Cards; };
    struct Trunk { var Bag Inner; var bool bLocked; };
    var travel EMood Mood; var travel Bag Satchel; var array<Bag> Bags; var Trunk Trunks[2];";
const VALUES: [(&str, &str); 4] = [
    ("Mood", "Happy"),
    ("Satchel", "(Beans=5,Moods[0]=Cross,Moods[1]=Happy,Label=\"Mine\",Cards=7)"),
    ("Bags", "((Beans=1,Cards=2),(Beans=3,Cards=4))"),
    ("Trunks[1]", "(Inner=(Cards=9),bLocked=True)"),
];

fn compiled_with(declarations: &str) -> Install {
    Install::from_files(files(|text| {
        match text.starts_with("class Guest") || text.contains("\nclass Guest") {
            true => text.replacen("\nvar ", &format!("\n{declarations}\nvar "), 1),
            false => text,
        }
    }))
}

/// Saves and snapshots the values, and opens both in a game whose declarations have changed.
fn reopened(change: impl Fn(&str) -> String) -> [House; 2] {
    let folder = tempfile::tempdir().unwrap();
    let mut options = options(Some(folder.path()));
    let mut house = House(Game::start(compiled_with(DECLARATIONS), &options).unwrap());
    VALUES.iter().for_each(|(field, value)| _ = house.run(&format!("set Player.{field} {value}")));
    house.call("Leave Room_B True");
    house.ticks(60);
    VALUES.iter().for_each(|(field, value)| _ = house.run(&format!("set Player.{field} {value}")));
    house.run("SaveGame 0");
    options.map = Some("?load=0".into());
    let changed = std::sync::Arc::new(compiled_with(&change(DECLARATIONS)));
    let snapshot = house.0.snapshot().unwrap();
    [Game::start(changed.clone(), &options), Game::resume(changed, &options, "Quick", snapshot)]
        .map(|game| House(game.unwrap()))
}

#[test]
fn new_members_and_enum_values_shift_nothing() {
    let grown = |text: &str| {
        text.replace("{ var int Beans;", "{ var float Frogs; var int Beans;").replace("Sad,", "Sad, Angry,")
    };
    for mut house in reopened(grown) {
        let fields =
            "Player.Mood Player.Satchel.Beans Player.Satchel.Cards Player.Satchel.Frogs Player.Satchel.Label";
        assert_eq!(house.show(fields), "Happy 5 7 0 Mine");
        assert!(house.show("Player.Satchel").contains("Moods[0]=Cross,Moods[1]=Happy"));
        assert!(
            house.show("Player.Bags").ends_with("Beans=3,Moods[0]=Sad,Moods[1]=Sad,Label=\"\",Cards=4))")
        );
        assert_eq!(house.show("Player.Trunks[1].Inner.Cards Player.Trunks[1].bLocked"), "9 True");
        assert_eq!(house.said(), "");

        // The travel values that the level was entered with, which the save stores separately, survive too.
        house.run("set Player.Satchel.Cards 0");
        house.call("Leave ?Restart False");
        assert_eq!(house.ticks(60).show(fields), "Happy 5 7 0 Mine");
    }
}

#[test]
fn a_removed_member_or_enum_value_gets_a_note() {
    for mut house in reopened(|text| text.replace("var string Label;", "").replace("Happy, ", "")) {
        assert_eq!(
            house.show("Player.Mood Player.Satchel"),
            "Sad (Beans=5,Moods[0]=Cross,Moods[1]=Sad,Cards=7)"
        );
        let said = house.said();
        assert!(
            said.contains("Guest.Mood has Happy, which") && said.contains("Guest.Satchel has Label, which"),
            "{said}"
        );
    }
}

#[test]
fn a_level_s_texts_follow_the_language_unless_script_has_changed_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut all = super::FILES.clone();
    let texts = [("House.fre", ""), ("Room_A.fre", "[Level]\nTitle=La salle\nLevelEnterText=Entrez")];
    all.extend(texts.map(|(name, text)| (format!("System/{name}"), text.into())));
    let start = |language: &str, map: &str| {
        let (mut choices, mut options) = (Choices::default(), options(Some(folder.path())));
        (choices.language, options.map) = (Some(language.to_owned()), Some(map.to_owned()));
        House(Game::start(Install::from_files_with(all.clone(), &choices).unwrap(), &options).unwrap())
    };
    let mut house = start("int", "Room_A");
    house.run("set Level.LevelEnterText Mine");
    house.run("SaveGame 0");
    for (language, title) in
        [("fre", "La salle"), ("fre", "La salle"), ("int", "Room_A"), ("fre", "La salle")]
    {
        let mut house = start(language, "?load=0");
        assert_eq!(house.show("Level.Title Level.LevelEnterText"), format!("{title} Mine"));
        house.run("SaveGame 0");
    }
}
