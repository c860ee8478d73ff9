//! The profiler and the inspector, on a running game.

use glam::{Vec3, vec3};
use wandwork_engine::Movement;

use super::{castle, run};

#[test]
fn a_profile_goes_on_into_the_next_level() {
    let (mut game, _) = castle("retail", Movement::Retail);
    game.start_profile(1000);
    run(&mut game, 10);
    game.command("open Castle").unwrap();
    run(&mut game, 110);
    let profile = game.finish_profile();
    let calls =
        |name: &str| profile.systems.iter().find(|system| system.name == name).map(|system| system.calls);
    assert_eq!((profile.ticks, calls("scheduler"), calls("travel")), (120, Some(120), Some(1)));
    // The caretaker has a row for its map, which covers both visits.
    let rows: Vec<_> = profile.actors.iter().filter(|actor| actor.name == "Caretaker").collect();
    assert_eq!((rows.len(), rows[0].map.as_deref()), (1, Some("Castle")));
    // It has a turn in each tick that is not between the levels, and only those ticks look for garbage.
    assert_eq!(Some(rows[0].calls), calls("garbage"));
}

#[test]
fn the_inspector_finds_an_actor_along_a_ray_and_outlines_it() {
    let (mut game, _) = castle("retail", Movement::Retail);
    game.command("teleport Caretaker 0 0 48.5").unwrap();
    let eye = vec3(-400.0, 0.0, 90.0);
    assert_eq!(game.actor_along(eye, Vec3::X).as_deref(), Some("Caretaker"));
    assert_eq!([vec3(1.0, 0.3, -1.0), Vec3::ZERO].map(|way| game.actor_along(eye, way)), [None, None]);

    let found = game.inspect("Caretaker").unwrap();
    assert_eq!(found.class, "School.Caretaker");
    for field in [("State", "Patrolling"), ("Stops", "0"), ("Touching[3]", "None")] {
        assert!(found.fields.contains(&(field.0.into(), field.1.into())), "{field:?}");
    }
    assert!(game.outlines(eye, 500.0).contains(&found.outline) && found.outline.blocks);
    // The caretaker's radius is 16, and his half height 46.
    for end in found.outline.lines.iter().flatten() {
        assert!(
            (end.truncate().length() - 16.0).abs() < 0.01 && ((end.z - 48.5).abs() - 46.0).abs() < 0.01,
            "{end}"
        );
    }
}
