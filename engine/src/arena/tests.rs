//! The recovered routing. The movement itself is tested on real levels, by the `arena` scenarios.

use glam::{Vec3, vec3};

use super::report::{ArenaCases, Case, Finding};
use super::{Legs, State};

const SWIM: Option<u32> = Some(41848);
const AIR: Option<u32> = Some(42838);
const CONTINUE: Option<u32> = Some(43683);

/// The research's case of that water level, `up` and flags, looking level.
fn case(water_level: u8, up: i8, flags: u32) -> Case {
    let mut case = ArenaCases::recovered().fixtures.remove(4);
    (case.state.water_level, case.command.up, case.state.flags) = (water_level, up, flags);
    case
}

fn looking(forward: Vec3, mut case: Case) -> Finding {
    case.command.forward = forward;
    case.run(false)
}

#[test]
fn the_first_matching_row_chooses_the_routine() {
    let upward = vec3(1.0, 0.0, 1.0);
    for (level, forward, up, expected) in [
        (3, upward, 10, (SWIM, false)),
        (3, upward, 0, (SWIM, false)),
        (2, upward, 0, (CONTINUE, true)),
        (3, Vec3::X, 10, (SWIM, true)),
        (2, Vec3::X, 10, (SWIM, true)),
        (1, Vec3::X, 10, (AIR, true)),
        (0, Vec3::X, 10, (AIR, true)),
        (0, Vec3::X, 9, (CONTINUE, true)),
    ] {
        let found = looking(forward, case(level, up, 0));
        assert_eq!((found.routine, found.jump_check_ran), expected, "{found:?}");
    }
}

#[test]
fn a_dot_product_of_exactly_zero_does_not_bypass() {
    let bypasses = |z| !looking(vec3(1.0, 0.0, z), case(3, 0, 0)).jump_check_ran;
    assert_eq!([-f32::MIN_POSITIVE, 0.0, f32::MIN_POSITIVE].map(bypasses), [false, false, true]);
}

#[test]
fn every_fixture_of_both_grids_takes_its_recovered_route() {
    let findings = ArenaCases::recovered().run();
    // Bypassed, continued, continued with `up` zeroed, sent to water after the check, and sent to the air.
    for (grid, expected) in
        [(&findings.fixtures, [0, 18, 6, 4, 2]), (&findings.tilted_fixtures, [4, 15, 5, 3, 2])]
    {
        let tests: [fn(&&Finding) -> bool; 5] = [
            |found| !found.jump_check_ran,
            |found| found.routine == CONTINUE,
            |found| found.routine == CONTINUE && found.stored_up == 0,
            |found| found.routine == SWIM && found.jump_check_ran,
            |found| found.routine == AIR,
        ];
        assert_eq!((grid.len(), tests.map(|test| grid.iter().filter(test).count())), (24, expected));
        for found in grid {
            let is_bypassed = found.before.ground_normal.x == 1.0 && found.input.forward.z == 0.0;
            let cell = match (found.input.up, found.before.flags, found.before.water_level) {
                (_, _, 3) if is_bypassed => SWIM,
                (10, 0, 0) => AIR,
                (10, 0, _) => SWIM,
                _ => CONTINUE,
            };
            assert_eq!(found.routine, cell, "{found:?}");
        }
    }
}

#[test]
fn a_held_jump_stores_zero_unless_it_is_bypassed() {
    let held = looking(Vec3::X, case(3, 10, 8192));
    assert_eq!((held.stored_up, held.after), (0, held.before));
    for flags in [0, 8192] {
        let bypassed = looking(Vec3::Z, case(3, 10, flags));
        assert_eq!((bypassed.stored_up, bypassed.after, bypassed.events), (10, bypassed.before, vec![]));
    }
}

#[test]
fn a_jump_takes_effect_before_the_movement_request() {
    for level in [0, 2] {
        let Finding { before, after, events, .. } = case(level, 10, 0).run(false);
        let State { has_ground_plane, is_walking, ground, legs, .. } = after;
        assert_eq!((has_ground_plane, is_walking, ground, legs), (false, false, 1023, Legs::Jump));
        assert!(
            after.velocity.z > 0.0 && after.stamina < before.stamina && after.position == before.position
        );
        assert_eq!(events, [99]);
    }
}

#[test]
fn flag_128_comes_before_walking() {
    let chains = ArenaCases::recovered().run().chains;
    let expected: [(u32, &[&str]); 4] = [
        (32, &["walk 43626", "jump_check 40966", "ordinary_walk 43683", "after_walk 54433"]),
        (32, &["walk 43626", "jump_check 40966", "air 42838", "after_walk 54433"]),
        (160, &["leave_water 41768"]),
        (160, &["leave_water 41768"]),
    ];
    assert_eq!(chains.len(), 4);
    for (found, (flags, rest)) in chains.iter().zip(expected) {
        assert_eq!(found.before.flags, flags);
        assert_eq!(found.path, [&["clock", "timers", "actions", "queries"], rest].concat());
    }
}

#[test]
fn timers_age_before_entry_and_the_event_stays_queued() {
    let [still, jump, ..] = &ArenaCases::recovered().run().chains[..] else { panic!("too few chains") };
    assert_eq!([still.before, still.at_entry, still.moved].map(|state| state.leg_timer), [77, 61, 61]);
    let states = [jump.before, jump.at_entry, jump.after, jump.moved];
    assert_eq!(
        states.map(|state| (state.leg_timer, state.stamina)),
        [(77, 4000), (61, 4000), (0, 400), (0, 400)]
    );
    assert_eq!((jump.before.first_item, &jump.events[..]), (17, &[99][..]));
}

#[test]
fn a_jump_with_no_stamina_has_three_fifths_of_the_speed() {
    let speed = |stamina| {
        let mut case = case(0, 10, 0);
        case.state.stamina = stamina;
        case.run(false).after.velocity.z.round()
    };
    assert_eq!([3600, 1800, 0].map(speed), [270.0, 216.0, 162.0]);
}
