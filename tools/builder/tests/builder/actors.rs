//! Actors, their properties and their paths.

use glam::Vec3;
use wandwork_builder::{Brush, Map, Value};
use wandwork_package::TagValue;

use crate::{Built, INSTALL, build, room};

#[test]
fn values_take_the_declared_types() {
    let mut map = room();
    map.info().set("Title", "A room").set("DefaultGameType", "Engine.GameInfo");
    map.place("Engine.Mover", [1., 2., 3.])
        .named("Gate")
        .set("movetime", 2)
        .set("MoverEncroachType", "ME_CrushWhenEncroach")
        .set("Owner", "Light0")
        .set("MainScale", Value::members([("Scale", Vec3::X)]));
    map.place("Light", Vec3::Z);
    let built = build(&map);
    let slots = built.level.actors.iter().map(|&actor| built.package.object_name(actor));
    assert_eq!(slots.collect::<Vec<_>>(), ["LevelInfo0", "None", "Gate", "Light0"]);
    assert_eq!(built.tags("LevelInfo0", "Title"), [TagValue::String("A room".into())]);
    assert_eq!(
        INSTALL.resolve(&built.package, built.object("LevelInfo0", "DefaultGameType")).unwrap().path(),
        "Engine.GameInfo"
    );
    assert_eq!(built.tags("Gate", "MoveTime"), [TagValue::Float(2.0)]);
    assert_eq!(built.tags("Gate", "MoverEncroachType"), [TagValue::Byte(2)]);
    assert_eq!(
        [built.object("Gate", "Owner"), built.object("Gate", "Level")],
        [built.level.actors[3], built.level.actors[0]]
    );
    let [TagValue::Struct(_, scale)] = &built.tags("Gate", "MainScale")[..] else { panic!("no scale") };
    assert_eq!(*scale, [&1_f32.to_le_bytes()[..], &[0; 13]].concat());
}

#[test]
fn mistakes_name_the_actor_and_the_property() {
    let cases: [(&str, &str, Value, &str); 7] = [
        ("Light", "LightHue", 300.into(), "Light0: LightHue: Number(300.0) does not fit a byte"),
        ("Light", "Hue", 3.into(), "Light0: Hue: Engine.Light has no such property"),
        ("Light", "Owner", "Nobody".into(), "Light0: Owner: Nobody is absent"),
        ("Light", "Velocity", Value::members([("W", 1)]), "Light0: Velocity: it has no member W"),
        ("Mover", "KeyPos[8]", Vec3::X.into(), "Mover0: KeyPos[8]: it has only 8 element(s)"),
        ("Lamp", "Tag", "A".into(), "Lamp0: Engine.Lamp is absent"),
        ("Canvas", "Tag", "A".into(), "Canvas0: Engine.Canvas is not a class of actor"),
    ];
    for (class, property, value, expected) in cases {
        let mut map = room();
        map.place(class, Vec3::Z).set(property, value);
        assert_eq!(map.build(&INSTALL).unwrap_err().to_string(), format!("Test: {expected}"));
    }
}

/// The far ends of the paths in one of a point's lists.
fn paths(built: &Built, point: &str, list: &str) -> Vec<String> {
    let far_end = |index| {
        let TagValue::Int(index) = index else { panic!("{index:?}") };
        let spec = built.level.reach_specs[index as usize];
        built.package.object_name(if list == "upstreamPaths" { spec.start } else { spec.end }).to_owned()
    };
    built.tags(point, list).into_iter().map(far_end).collect()
}

fn row_of_points() -> Map {
    let mut map = room();
    for (name, x) in [("A", -400.0), ("B", -250.0), ("C", 0.0)] {
        map.place("PathNode", [x, 0.0, 44.0]).named(name);
    }
    map
}

#[test]
fn a_link_goes_one_way() {
    let built = build(row_of_points().link("A", "C"));
    assert_eq!(
        [paths(&built, "A", "Paths"), paths(&built, "C", "upstreamPaths"), paths(&built, "C", "Paths")],
        [vec!["C"], vec!["A"], vec![]]
    );
    assert_eq!(built.level.reach_specs[0].distance, 400);
    let error = row_of_points().link("A", "D").build(&INSTALL).unwrap_err();
    assert_eq!(error.to_string(), "Test: D: it is linked, but is no navigation point");
}

#[test]
fn walks_climb_a_step_but_not_a_ledge_and_shortcuts_are_pruned() {
    for (height, expected) in [(20.0, vec!["B", "D"]), (40.0, vec!["B"])] {
        let mut map = row_of_points();
        map.add(Brush::cuboid([200., -512., 0.], [512., 512., height]));
        map.place("PathNode", [350.0, 0.0, height + 44.0]).named("D");
        let built = build(map.link_walkable(450.0));
        assert_eq!(paths(&built, "C", "Paths"), expected);
        assert_eq!(paths(&built, "C", "PrunedPaths"), ["A"]);
    }
}

#[test]
fn navigation_points_are_chained_from_the_level_info() {
    let built = build(&row_of_points());
    let chain =
        [("LevelInfo0", "NavigationPointList"), ("C", "nextNavigationPoint"), ("B", "nextNavigationPoint")];
    assert_eq!(
        chain.map(|(actor, link)| built.package.object_name(built.object(actor, link))),
        ["C", "B", "A"]
    );
    assert_eq!(built.tags("A", "nextNavigationPoint"), []);
}

#[test]
fn a_struct_s_inherited_members_come_first() {
    let mut map = room();
    map.info().set("ViewFog", Value::members([("W", 4), ("Y", 2)]));
    let [TagValue::Struct(_, plane)] = &build(&map).tags("LevelInfo0", "ViewFog")[..] else {
        panic!("no fog")
    };
    assert_eq!(plane, [0.0, 2.0, 0.0, 4.0].map(f32::to_le_bytes).as_flattened());
}

#[test]
fn a_dynamic_array_is_its_count_and_then_its_elements() {
    let mut map = room();
    map.place("Decal", Vec3::Z).set("SurfList", vec![7.into(), 258.into()]);
    assert_eq!(build(&map).tags("Decal0", "SurfList"), [TagValue::Array(vec![2, 7, 0, 0, 0, 2, 1, 0, 0])]);
}

mod corpus {
    use std::path::PathBuf;

    use wandwork_package::{Asset, Install, Package};

    #[test]
    #[ignore = "needs the corpus"]
    fn a_map_may_use_another_game_s_classes_and_textures() {
        let cached = || std::env::home_dir().unwrap_or_default().join(".cache/wandwork-corpus");
        let install =
            Install::open(&std::env::var_os("WANDWORK_CORPUS").map_or_else(cached, PathBuf::from)).unwrap();
        let mut map = super::row_of_points();
        map.info().set("DefaultTexture", "Engine.DefaultTexture");
        map.place("Light", [0.0, 0.0, 99.0]).set("LightEffect", "LE_TorchWaver");
        map.place("Mover", [99.0; 3])
            .add(super::Brush::cuboid([0.0; 3], [9.0; 3]))
            .set("KeyPos[1]", [9.0; 3]);
        let package = install
            .add(Package::parse("Test.unr", map.link_walkable(500.0).build(&install).unwrap()).unwrap());
        let mover = Asset::new(&package, package.exports_named("Mover0")[0]).unwrap();
        assert_eq!(install.ancestry(&mover), ["Mover", "Brush", "Actor", "Object"]);
        let mut imports = (0..package.imports().len()).map(wandwork_package::ObjectRef::from_import);
        let texture = imports.find(|&import| package.class_name(import) == "Texture").unwrap();
        assert_eq!(install.resolve(&package, texture).unwrap().path(), "Engine.DefaultTexture");
    }
}
