//! The same level saved in other ways, and damaged.

use std::sync::Mutex;

use super::{YARD, actor, cuboid, import, with_brush};
use crate::INSTALL;

#[test]
fn the_way_that_a_text_was_saved_makes_no_difference() {
    let text = YARD.replace("The yard", "Cour d'été");
    let marked = |text: &str| format!("\u{feff}{text}").into_bytes();
    let builder_brush = with_brush(&actor("Brush", "Brush0", ""), &cuboid([0.; 3], [99.; 3]));
    let variants = [
        text.chars().map(|letter| letter as u8).collect(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked(&text.replace('\n', " \t\r\n\r\n")),
        marked(text.replace('\n', "\r").trim_end()),
        marked(
            &text
                .replace("Begin ", "BEGIN  ")
                .replace("End ", "end ")
                .replace("Vertex", "VERTEX")
                .replace("Class=Light", "class=LIGHT")
                .replace("Location=(X", "location = ( x"),
        ),
        marked(&text.replace("Begin Map\n", "").replace("End Map\n", "")),
        marked(&text.replace("End Map\n", "Begin Surface\nEnd Surface\nEnd Map\n\0")),
        marked(&text.replace("Begin Map\n", &format!("Begin Map\n{builder_brush}"))),
    ];
    let clean = import(marked(&text)).unwrap();
    for (number, variant) in variants.iter().enumerate() {
        let imported = import(variant).unwrap();
        assert!(imported.bytes == clean.bytes, "variant {number}");
        assert_eq!((imported.brushes, &imported.notes), (clean.brushes, &clean.notes));
    }
}

#[test]
fn damage_is_told_with_its_line_and_cause() {
    let cases = [
        ("Vertex 768,0,128", "Vertex 768,O,128", "`O` is not a number"),
        (
            "Vertex 768,0,128",
            "Vertex 768,0",
            "expected three numbers with commas between them, but found `768,0`",
        ),
        ("Vertex 768,0,128", "Vertex 768,0,1e9", "1e9 is far outside the world"),
        ("Vertex 768,0,128", "Vertx 768,0,128", "expected a line of a polygon, but found `Vertx 768,0,128`"),
        ("(X=600,Y=128)", "(X=600,Y=128", "a struct lacks its closing bracket"),
        ("(X=600,Y=128)", "(X=6oo)", "Location: `6oo` is not a number"),
        ("Brightness=40", "Brightness=4?", "AmbientBrightness: `4?` is not a number"),
        ("bSpecialLit=False", "bSpecialLit", "expected Name=Value, but found `bSpecialLit`"),
        ("CSG_Subtract", "CSG_Sub", "CsgOper: `CSG_Sub` is not an operation"),
        ("Flags=257", "Flags=x", "`x` is not a set of flags"),
        ("Class=Light ", "", "the actor has no Class"),
        ("End Actor\n", "", "Begin Actor is out of place; a line before it is missing"),
        (
            "End Actor",
            "End Map",
            "expected the end of the `Actor` that begins on line 2, but found `End Map`",
        ),
        ("Begin Map", "GIF89a", "expected Begin Map or Begin Actor, but found `GIF89a`"),
    ];
    for (sound, damaged, cause) in cases {
        let line = YARD[..YARD.find(sound).unwrap()].matches('\n').count() + 1;
        let error = import(YARD.replacen(sound, damaged, 1)).unwrap_err();
        assert_eq!(error.to_string(), format!("Test.t3d: line {line}: {cause}"));
    }
    assert_eq!(import("").unwrap_err().to_string(), "Test.t3d: line 1: the file holds no actors");
}

#[test]
fn a_text_that_is_cut_short_anywhere_is_refused() {
    for end in 0..YARD.trim_end().len() {
        assert!(import(&YARD[..end]).is_err(), "{end}");
    }
}

#[test]
fn every_stage_is_reported_to_its_end() {
    let finished = Mutex::new(Vec::new());
    let observe = |progress: wandwork_builder::Progress| {
        finished.lock().unwrap().extend((progress.done == progress.all).then_some(progress.stage));
    };
    wandwork_builder::import("Yard.t3d", YARD.as_bytes(), "Yard", &INSTALL, &observe).unwrap();
    let stages =
        ["dividing brushes", "cutting polygons", "building the BSP", "lighting surfaces", "linking paths"];
    assert_eq!(finished.into_inner().unwrap(), stages);
}
