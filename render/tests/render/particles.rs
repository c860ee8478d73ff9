//! Particles that are drawn straight from a running game, with no place in its frames.

use wandwork_engine::Game;
use wandwork_render::Renderer;
use wandwork_world::{Emitter, EmitterSource, Frame, Particle};

use crate::game::{STEP, start};
use crate::stage::{GREY, HEIGHT, WIDTH};

/// Two emitters of some 300 particles, which is enough to be streamed.
fn fountains(commands: &[&str]) -> Game {
    let mut game = start("Fountains", None);
    let rates = ["set Left.ParticlesPerSec.Base 300", "set Right.ParticlesPerSec.Base 300"];
    rates.iter().chain(commands).for_each(|command| _ = game.command(command).unwrap());
    (0..70).for_each(|_| game.tick(STEP));
    game
}

/// Those of the first emitter.
fn particles(game: &mut Game, alpha: f32) -> Vec<Particle> {
    let mut lists = Vec::new();
    game.emitters(alpha).each_emitter(&mut |emitter| lists.push(emitter.particles.clone()));
    lists.swap_remove(0)
}

#[test]
fn between_two_ticks_particles_are_where_blending_the_frames_puts_them() {
    let changing = ["set Left.Gravity 0,0,-100", "set Left.SpinRate.Base 2", "set Left.SizeEndScale.Base 3"];
    // The second takes the way for uneven courses, and is still a straight line within any tick.
    for more in ["set Left.AlphaDelay 0", "set Left.AlphaDelay 5"] {
        let mut game = fountains(&[&changing[..], &[more]].concat());
        let previous = game.frame();
        game.tick(STEP);
        let (next, last_serial) = (game.frame(), previous.emitters[0].particles.last().unwrap().serial);
        assert_eq!(particles(&mut game, 1.0), next.emitters[0].particles);
        for alpha in [0.0, 0.25, 0.9] {
            let blended = Frame::blend(&previous, &next, alpha).emitters.swap_remove(0).particles;
            let mut pairs: Vec<_> = particles(&mut game, alpha).into_iter().zip(blended).collect();
            pairs.retain(|(live, _)| live.serial <= last_serial);
            assert!(pairs.len() > 250);
            for (live, blended) in pairs {
                let errors = [
                    live.location.distance(blended.location),
                    live.size.distance(blended.size),
                    live.spin - blended.spin,
                    live.alpha - blended.alpha,
                ];
                assert!(errors.iter().all(|error| error.abs() < 0.002), "{live:?} is not {blended:?}");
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
        let (frame, before) = (game.frame_without_emitters(), renderer.uploaded_bytes());
        let image = renderer.image_with_emitters(&frame, &mut game.emitters(1.0), WIDTH, HEIGHT).unwrap();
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
    assert!(streamed == crate::stage::draw(&game.frame()).pixels);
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

    let mut frame = fountains(&[]).frame();
    let both = crate::stage::draw(&frame).pixels;
    let source = &mut CountsTheFirst(&frame.emitters);
    let counted = crate::renderer().image_with_emitters(&frame, source, WIDTH, HEIGHT).unwrap().pixels;
    frame.emitters.truncate(1);
    assert!(counted != both && counted == crate::stage::draw(&frame).pixels);
}
