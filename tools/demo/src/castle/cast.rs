//! Who is in the castle, and the scenes that they play.

use glam::{Vec3, vec3};
use wandwork_builder::Map;
use wandwork_package::Rotator;

use super::layout::{BEHIND_DESK, DOOR, PATROL, SIDE_DOOR, SLATE, STANDING, START};
use super::site::SOUTH;

/// The gap at which a walker rests above the floor.
const GAP: f32 = 2.5;

/// Places the characters and the scenes. The scene's slot comes after the pupil's, so that it sees his cue in
/// the tick in which he gives it.
pub(super) fn place(map: &mut Map) {
    map.info().set("Song", "Tunes.Halls");
    map.place("School.Pupil", START + STANDING).named("Pupil");
    let tutor = map.place("School.Tutor", BEHIND_DESK + Vec3::Z * (50.0 + GAP)).named("Tutor");
    tutor.set("Aside", "DeskBackCorner").set("Event", "Lesson").turned(Rotator::new(0, SOUTH, 0));
    let caretaker = map.place("School.Caretaker", PATROL[0] + Vec3::Z * (46.0 + GAP)).named("Caretaker");
    caretaker.set("NextStop", "PatrolPoint1");

    // The scene's trigger is a thin box from wall to wall, just inside the classroom and too tall to jump.
    let scene = map.place("School.FirstLesson", DOOR + vec3(80.0, 0.0, 100.0)).named("FirstLesson");
    scene.set("CollideType", "CT_Box").set("CollisionRadius", 8);
    scene.set("CollisionWidth", 272).set("CollisionHeight", 100);

    let lesson = map.place("School.SpellLesson", SLATE - Vec3::X * 12.0).named("Lesson").set("Tag", "Lesson");
    lesson.set("Teacher", "Tutor").set("Viewpoint", "LessonView").set("Event", "SideDoor");
    map.place("School.Viewpoint", SLATE + vec3(-150.0, 0.0, -6.0)).named("LessonView");

    map.place("School.HintTrigger", START + STANDING).named("StartHint").set("Key", "Start");
    let hint = map.place("School.HintTrigger", SIDE_DOOR).set("Key", "SideDoor").set("Tag", "SideDoor");
    hint.set("bCollideActors", false);
    for place in [vec3(-1180.0, 340.0, 40.0), PATROL[1] + vec3(70.0, -30.0, 40.0)] {
        map.place("School.Ember", place);
    }
}
