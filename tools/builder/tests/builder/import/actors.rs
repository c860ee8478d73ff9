//! Properties, references, movers and paths.

use glam::{Vec3, vec3};
use wandwork_package::{Stored, TagValue};
use wandwork_world::Bsp;
use wandwork_world::stored::Model;

use super::{actor, build, cuboid, import, room, with_brush};
use crate::{Built, read_back};

impl Built {
    /// Reads the leading members of a struct property that an actor sets.
    fn members<T: Stored>(&self, actor: &str, property: &str) -> T {
        let [TagValue::Struct(_, bytes)] = &self.tags(actor, property)[..] else { panic!("no {property}") };
        self.package.reader_over(bytes).read().unwrap()
    }

    fn actor_names(&self) -> Vec<&str> {
        let actors = self.level.actors.iter().filter(|actor| !actor.is_none());
        actors.map(|&actor| self.package.object_name(actor)).collect()
    }

    fn paths(&self) -> Vec<[&str; 2]> {
        let ends = self.level.reach_specs.iter().map(|spec| [spec.start, spec.end]);
        ends.map(|ends| ends.map(|end| self.package.object_name(end))).collect()
    }
}

#[test]
fn properties_take_their_declared_types() {
    let built = build(&[
        "Begin Actor Class=LevelInfo Name=Top\nTitle=\"Say \"when\", (please)\"\nDefaultGameType=Class'Engine.GameInfo'\nEnd Actor\n",
        &actor("Light", "Lamp", "LightHue=200 LightType=lt_pulse bHidden=false DrawScale=2.5e-1 Tag=\"a,b\""),
        &actor(
            "Mover",
            "Lift",
            "KeyPos(3)=(Y=-8) EncroachDamage=-7 MainScale=(Scale=(Y=2),SheerAxis=SHEER_ZX)",
        ),
    ]);
    assert_eq!(built.tags("Top", "Title"), [TagValue::String("Say \"when\", (please)".into())]);
    assert_eq!(built.package.path(built.object("Top", "DefaultGameType")), "Engine.GameInfo");
    let expected = [TagValue::Byte(200), TagValue::Byte(2), TagValue::Bool(false), TagValue::Float(0.25)];
    assert_eq!(
        ["LightHue", "LightType", "bHidden", "DrawScale"].map(|name| built.tags("Lamp", name).remove(0)),
        expected
    );
    assert!(
        matches!(built.tags("Lamp", "Tag")[..], [TagValue::Name(tag)] if built.package.text(tag) == "a,b")
    );
    assert_eq!(built.tags("Lift", "EncroachDamage"), [TagValue::Int(-7)]);
    assert_eq!(built.members::<Vec3>("Lift", "KeyPos"), vec3(0., -8., 0.));
    // The members that are left out have the class's defaults.
    assert_eq!(built.members::<Vec3>("Lift", "MainScale"), vec3(1., 2., 1.));
}

#[test]
fn references_reach_actors_under_any_name_of_the_map() {
    let built = build(&[
        &actor("Light", "A", "Owner=Light'MyLevel.b' Base=LevelInfo'MyLevel.LevelInfo7'"),
        &actor("Light", "B", "Owner=Light'Some-Map(2).A' Base=Gargoyle'MyLevel.Gone'"),
        &actor("Gargoyle", "Gone", ""),
    ]);
    let name = |actor, property| built.package.object_name(built.object(actor, property));
    assert_eq!([name("A", "Owner"), name("A", "Base"), name("B", "Owner")], ["B", "LevelInfo0", "A"]);
    assert_eq!(built.tags("B", "Base"), []);
}

#[test]
fn what_the_game_lacks_is_a_note() {
    let lamp = actor(
        "Light",
        "Lamp",
        "Wick=3 LightType=LT_Sooty LightHue=300 AmbientSound=Sound'Fire.Hiss' LightRadius=9",
    );
    let imported = import([actor("Gargoyle", "A", ""), actor("gargoyle", "B", ""), lamp].concat()).unwrap();
    assert_eq!((&imported.absent_classes[..], imported.actors), (&["Gargoyle".to_owned()][..], 2));
    let notes = [
        "class Gargoyle is absent, so its actors are left out",
        "absent: Fire.Hiss",
        "Light has no Wick",
        "line 9: LightType is left out: the game has no `LT_Sooty`",
        "line 10: LightHue is left out: `300` is not a byte",
    ];
    assert_eq!(imported.notes, notes);
    assert_eq!(read_back(imported.bytes).tags("Lamp", "LightRadius"), [TagValue::Byte(9)]);
}

#[test]
fn every_actor_gets_one_slot_and_a_name_of_its_own() {
    let (lamp, other) = (actor("Light", "Light0", "LightHue=1"), actor("Light", "Light0", "LightHue=2"));
    let rest = [
        actor("Light", "Light1", ""),
        actor("Light", "MyLevel", ""),
        actor("LevelInfo", "Top", ""),
        actor("Camera", "Eye", ""),
    ];
    let built = build(&[&lamp, &lamp, &other, &rest.concat()]);
    assert_eq!(built.actor_names(), ["Top", "Light0", "Light2", "Light1", "Light3"]);
    assert_eq!(built.tags("Light2", "LightHue"), [TagValue::Byte(2)]);
}

#[test]
fn a_mover_s_model_stays_in_its_own_space() {
    let settings =
        "Location=(X=200,Z=100) KeyNum=1 KeyPos(1)=(Z=64) PrePivot=(Z=-48) PostScale=(Scale=(Z=1.5))";
    let mover = with_brush(&actor("Mover", "Block", settings), &cuboid([-48.; 3], [48.; 3]));
    let built = build(&[&room(), &mover, &actor("Light", "Lamp", "Location=(Z=100)")]);
    let model = Bsp::new(Model::load(&built.package, built.object("Block", "Brush")).unwrap()).unwrap();
    let bounds = model.model().bounds();
    assert_eq!([bounds.min, bounds.max], [Vec3::splat(-48.), Vec3::splat(48.)]);
    assert!(
        model.overlaps(vec3(55., 0., 0.), Vec3::splat(8.))
            && !model.overlaps(vec3(57., 0., 0.), Vec3::splat(8.))
    );
    let vectors = ["PrePivot", "PostScale", "BasePos"].map(|name| built.members::<Vec3>("Block", name));
    assert_eq!(vectors, [vec3(0., 0., -48.), vec3(1., 1., 1.5), vec3(200., 0., 36.)]);
    assert!(!built.bsp.is_solid(vec3(200., 0., 120.)));

    // At key 0 the mover spans Z of 36 to 180, so the lamp at 100 lights only its side toward -X.
    let model = model.model();
    let lit =
        model.surfaces.iter().filter(|surface| model.lightmaps[surface.lightmap as usize].first_light >= 0);
    assert_eq!(lit.map(|surface| model.vectors[surface.normal as usize]).collect::<Vec<_>>(), [Vec3::NEG_X]);
}

#[test]
fn paths_are_recovered_from_their_numbers() {
    let built = build(&[
        &room(),
        &actor("PathNode", "A", "Paths(0)=41 Paths(1)=7 nextNavigationPoint=PathNode'MyLevel.A'"),
        &actor("PathNode", "B", "upstreamPaths(0)=7 Paths(1)=-1 Location=(X=300)"),
        &actor("PathNode", "C", "upstreamPaths(0)=41 upstreamPaths(1)=0 Location=(Y=400)"),
    ]);
    assert_eq!(built.paths(), [["B", "C"], ["A", "B"], ["A", "C"]]);
    assert_eq!(built.level.reach_specs[0].distance, 500);
    assert_eq!(built.tags("A", "Paths"), [TagValue::Int(1), TagValue::Int(2)]);
    let chain =
        [("LevelInfo0", "NavigationPointList"), ("C", "nextNavigationPoint"), ("B", "nextNavigationPoint")];
    assert_eq!(
        chain.map(|(actor, next)| built.package.object_name(built.object(actor, next))),
        ["C", "B", "A"]
    );
    assert_eq!(built.tags("A", "nextNavigationPoint"), []);
}

#[test]
fn points_that_were_never_linked_are_linked_where_a_pawn_can_walk() {
    let wall = super::add("", &cuboid([100., -512., 0.], [110., 512., 256.]));
    let points = [("A", -300), ("B", 0), ("C", 300)]
        .map(|(name, x)| actor("PathNode", name, &format!("Paths(0)=-1 Location=(X={x},Z=50)")));
    assert_eq!(build(&[&room(), &wall, &points.concat()]).paths(), [["A", "B"], ["B", "A"]]);
}
