//! Particles that are drawn straight from a running game, with no place in its frames.

use wandwork_engine::Game;
use wandwork_render::Renderer;
use wandwork_world::{CapturedFrame, Emitter, EmitterSource, Particle};

use crate::game::{STEP, start};
use crate::stage::{GREY, HEIGHT, WIDTH, draw_particles};

/// Starts a game with two emitters of some 300 particles, which is enough for them to be streamed.
fn fountains(commands: &[&str]) -> Game {
    let mut game = start("Fountains", None);
    let rates = ["set Left.ParticlesPerSec.Base 300", "set Right.ParticlesPerSec.Base 300"];
    rates.iter().chain(commands).for_each(|command| _ = game.command(command).unwrap());
    (0..70).for_each(|_| game.tick(STEP));
    game
}

/// Returns the particles of the first emitter.
fn particles(game: &mut Game, alpha: f32) -> Vec<Particle> {
    let mut lists = Vec::new();
    game.particles(alpha).each_emitter(&mut |emitter| lists.push(emitter.particles.clone()));
    lists.swap_remove(0)
}

#[test]
fn between_two_ticks_particles_lie_on_the_line_from_one_to_the_next() {
    let changing = ["set Left.Gravity 0,0,-100", "set Left.SpinRate.Base 2", "set Left.SizeEndScale.Base 3"];
    // With a delay, particles take the general path for values that change unevenly, which is still linear within a
    // tick.
    for more in ["set Left.AlphaDelay 0", "set Left.AlphaDelay 5"] {
        let mut game = fountains(&[&changing[..], &[more]].concat());
        let previous = particles(&mut game, 1.0);
        game.tick(STEP);
        let next = particles(&mut game, 1.0);
        let earlier = |after: &Particle| previous.iter().find(|before| before.serial == after.serial);
        assert!(next.iter().filter_map(earlier).count() > 250);
        for alpha in [0.0, 0.25, 0.9] {
            let between = particles(&mut game, alpha);
            assert_eq!(between.len(), next.len());
            for (shown, after) in between.iter().zip(&next) {
                let Some(before) = earlier(after) else { continue };
                let errors = [
                    shown.location.distance(before.location.lerp(after.location, alpha)),
                    shown.size.distance(before.size.lerp(after.size, alpha)),
                    shown.spin - (before.spin + (after.spin - before.spin) * alpha),
                    shown.alpha - (before.alpha + (after.alpha - before.alpha) * alpha),
                ];
                assert!(
                    errors.iter().all(|error| error.abs() < 0.002),
                    "{shown:?} is not {alpha} of the way from {before:?} to {after:?}"
                );
            }
        }
    }
}

#[test]
fn particles_glide_only_through_a_tick_that_they_were_seen_to_fly() {
    let mut game = fountains(&["set Left.bSystemRelative True"]);
    for (command, glides) in [
        ("teleport Left 20 -5 -20", true),
        ("teleport Left -170 -5 -20", false),
        ("set LevelInfo.Pauser Guest", false),
        ("set LevelInfo.Pauser", true),
    ] {
        game.command(command).unwrap();
        game.tick(STEP);
        assert_eq!(particles(&mut game, 0.0) != particles(&mut game, 1.0), glides, "{command}");
    }
    for is_hidden in ["True", "False"] {
        game.command(&format!("set Left.bHidden {is_hidden}")).unwrap();
        game.tick(STEP);
    }
    assert_eq!(particles(&mut game, 0.0), particles(&mut game, 1.0));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn streamed_particles_give_the_frame_s_picture_and_are_not_sent_once_they_rest() {
    let (mut game, mut renderer) = (fountains(&[]), Renderer::new().unwrap());
    let mut draw = |game: &mut Game| {
        let (frame, before) = (game.frame(), renderer.uploaded_bytes());
        let image = renderer.image(&frame, game.particles(1.0), WIDTH, HEIGHT).unwrap();
        (image.pixels, renderer.uploaded_bytes() - before)
    };
    for _ in 0..3 {
        game.tick(STEP);
        draw(&mut game);
    }
    game.tick(STEP);
    let (streamed, sent) = draw(&mut game);
    assert!(sent > 500 * size_of::<Particle>() as u64);
    assert!(streamed.iter().filter(|pixel| pixel[..3] != GREY).count() > 500);
    let captured = game.capture_frame();
    assert!(streamed == draw_particles(&captured.frame, captured.particles()).pixels);
    let still = [(); 3].map(|()| draw(&mut game));
    assert!(still.iter().all(|(pixels, _)| *pixels == streamed));
    assert_eq!(still[2].1, 0);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn emitters_beyond_a_source_s_count_are_left_out() {
    struct CountsTheFirst<'a>(&'a [Emitter]);

    impl EmitterSource for CountsTheFirst<'_> {
        fn particle_count(&mut self) -> usize {
            self.0[0].particles.len()
        }

        fn each_emitter(&mut self, show: &mut dyn FnMut(&Emitter)) {
            self.0.iter().for_each(show);
        }
    }

    let CapturedFrame { frame, emitters } = fountains(&[]).capture_frame();
    let both = draw_particles(&frame, &emitters[..]).pixels;
    let counted = draw_particles(&frame, CountsTheFirst(&emitters)).pixels;
    assert!(counted != both && counted == draw_particles(&frame, &emitters[..1]).pixels);
}
