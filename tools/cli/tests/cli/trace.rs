//! `wandwork trace`

use glam::Vec3;
use serde_json::{Value, json};
use wandwork_package::{ObjectFlags, ObjectRef, PackageWriter};
use wandwork_world::stored::{Level, Model, NodeFlags, PolyFlags};
use wandwork_world::{Plane, Solid};

use crate::support::{Desk, column};

fn desk_with_map(solid: Solid) -> Desk {
    let mut map = PackageWriter::new();
    let [level, model] = ["Level", "Model"].map(|name| {
        let class = map.import_class("Engine", name);
        map.export(class, ObjectRef::NONE, &format!("My{name}"), ObjectFlags::LOADED)
    });
    let [mut level_body, mut model_body] = [map.body(), map.body()];
    level_body.tags(&[]);
    level_body.write(&Level { model, ..Level::default() });
    model_body.tags(&[]);
    model_body.write(&Model::from_solids(&[solid]));
    map.set_body(level, level_body);
    map.set_body(model, model_body);
    let desk = Desk::new();
    desk.write("game/Maps/Yard.unr", map.finish());
    desk.write("game/System/Default.ini", "[URL]\nLocalMap=yard.UNR");
    desk
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 0.001, "{found} is not {expected}");
}

#[test]
fn a_sweep_onto_an_invisible_ramp_shows_its_steps_and_its_hit() {
    let ramp = Solid::behind([Plane::new(Vec3::new(0.0, -0.447_213_56, 0.894_427_2), 3652.8405)]);
    let flags = (NodeFlags::SEE_THROUGH, PolyFlags::INVISIBLE | PolyFlags::SEMISOLID);
    let desk = desk_with_map(Solid { node_flags: flags.0, surface_flags: flags.1, ..ramp });
    let report = desk.json(
        "trace game --from 1506.0388,-6563.1367,853.03174 --to 1506.0388,-6563.1367,753.03174 --extent 15,15,42",
    );
    let (step, hit) = (&report["steps"][0], &report["hit"]);
    assert_near(&step["distances"][0], 45.258_056_6);
    assert_near(&step["distances"][1], -44.184_814_5);
    assert_near(&step["support"], 48.701_557_2);
    assert_near(&hit["plane"]["support"], 44.274_143_2);
    assert_near(&hit["entry_time"], 0.011);
    assert_near(&hit["normal"][1], -0.447_213_56);
    assert_eq!((&step["flags"], &hit["surface"]["flags"]), (&json!("see_through"), &json!(0x21)));
}

#[test]
fn a_line_hits_half_a_unit_early_or_not_at_all() {
    let desk = desk_with_map(Solid::half_space(Vec3::Z, 0.0));
    for map in ["", "--map yard?Game=Engine.GameInfo", "--map game/Maps/Yard.unr"] {
        let hit = &desk.json(&format!("trace game {map} --from -5,0,60 --to -5,0,-40"))["hit"];
        assert_near(&hit["time"], 0.595);
        assert_eq!(hit["normal"], json!([0.0, 0.0, 1.0]));
    }
    assert_eq!(desk.json("trace game --from 0,0,60 --to 0,0,1")["hit"], Value::Null);
    assert_eq!(
        column(&desk.json("inspect game/Maps/Yard.unr --nodes 0")["nodes"], "normal"),
        [json!([0.0, 0.0, 1.0])]
    );
    for bad in ["--from 0,0", "--from nan,0,0", "--from 0,0,0 --extent -1,0,0"] {
        desk.error(&format!("trace game --to 0,0,0 {bad}"), 2);
    }
    assert!(desk.error("trace game --map Attic --from 0,0,0 --to 1,1,1", 1).contains("Attic is absent"));
}

#[test]
fn the_first_map_may_have_the_ini_s_own_extension() {
    let desk = desk_with_map(Solid::half_space(Vec3::Z, 0.0));
    desk.write("game/Maps/Field.room", desk.read("game/Maps/Yard.unr"));
    let ini = "[URL]\nLocalMap=Field.room\nMapExt=room\n[Core.System]\nPaths=../Maps/*.room";
    desk.write("game/System/Default.ini", ini);
    assert_eq!(desk.json("trace game --from 0,0,60 --to 0,0,1")["map"], "Field");
}
