//! Who is in the castle, and the scene that they play.

use glam::{Vec3, vec3};
use wandwork_builder::Map;
use wandwork_package::Rotator;

use super::layout::{BEHIND_DESK, DOOR, PATROL, STANDING, START};
use super::site::SOUTH;

/// The gap at which a walker rests above the floor.
const GAP: f32 = 2.5;

/// The scene's slot comes after the pupil's, so that it sees his cue in the tick that he gives it.
pub(super) fn place(map: &mut Map) {
    map.place("School.Pupil", START + STANDING).named("Pupil");
    let tutor = map.place("School.Tutor", BEHIND_DESK + Vec3::Z * (50.0 + GAP)).named("Tutor");
    tutor.turned(Rotator::new(0, SOUTH, 0));
    let caretaker = map.place("School.Caretaker", PATROL[0] + Vec3::Z * (46.0 + GAP)).named("Caretaker");
    caretaker.set("NextStop", "PatrolPoint1");

    // A curtain from wall to wall, just inside the classroom and too tall to jump.
    let lesson = map.place("School.FirstLesson", DOOR + vec3(80.0, 0.0, 100.0)).named("FirstLesson");
    lesson.set("CollideType", "CT_Box").set("CollisionRadius", 8);
    lesson.set("CollisionWidth", 272).set("CollisionHeight", 100);
}
