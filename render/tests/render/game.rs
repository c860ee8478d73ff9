//! Pictures of a running game: what scripts do to lights, warps, textures and menus.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, vec3};
use wandwork_builder::{Assets, Brush, Map, Paint, Value};
use wandwork_compiler::{Compiler, Source};
use wandwork_engine::{Game, InputEvent, Key, Options, Viewer};
use wandwork_package::Install;
use wandwork_world::stored::{Image, PolyFlags};
use wandwork_world::{Camera, Frame};

use crate::stage::*;

pub(crate) const STEP: f32 = 1.0 / 60.0;
const INI: &str = "[URL]\nLocalMap=Hall.unr\nClass=Show.Guest\n[Core.System]\nSavePath=../Save\n\
    [Engine.Engine]\nDefaultGame=Engine.GameInfo\nConsole=Show.Corners\n";
const SCRIPTS: [&str; 4] = [
    include_str!("scripts/Corners.uc"),
    include_str!("scripts/Gate.uc"),
    include_str!("scripts/Guest.uc"),
    include_str!("scripts/Painter.uc"),
];

static INSTALL: LazyLock<Arc<Install>> = LazyLock::new(|| {
    let mut files = wandwork_demo::base();
    files.retain(|(path, _)| path.ends_with(".u"));
    files.extend([("System/Default.ini".to_owned(), INI.into()), ("Textures/Art.utx".to_owned(), art())]);
    let mut icons = Assets::new("HPEdit");
    icons.texture("Marker", &plain(RED, 16)).unwrap();
    files.push(("Textures/HPEdit.utx".to_owned(), icons.finish()));
    let (install, sources) =
        (Install::from_files(files.clone()), SCRIPTS.map(|text| Source::new("Show", text.as_bytes())));
    let compiled =
        Compiler::new("Show", &install).compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    files.push(("System/Show.u".to_owned(), compiled.finish()));
    let install = Install::from_files(files.clone());
    let maps = [
        ("Hall", hall()),
        ("Warp", warp()),
        ("Glass", unlit("Glass", "Grey", PolyFlags::MIRROR)),
        ("Sign", sign()),
        ("Fountains", fountains()),
        ("Icons", icons_in_a_row()),
    ];
    files.extend(maps.map(|(name, map)| (format!("Maps/{name}.unr"), map.build(&install).unwrap())));
    Install::from_files(files).into()
});

fn plain([r, g, b]: Rgb, side: u32) -> Image {
    Image { width: side, height: side, pixels: vec![[r, g, b, 255]; (side * side) as usize] }
}

fn art() -> Vec<u8> {
    let mut art = Assets::new("Art");
    for (name, colour) in
        [("Grey", GREY), ("Green", GREEN), ("Red", RED), ("S_Spark", BLUE), ("White", [255; 3])]
    {
        art.texture(name, &plain(colour, 16)).unwrap();
    }
    let mut board = plain(GREY, 64);
    board.pixels[63] = [0, 0, 200, 255];
    art.scripted("Board", &board).unwrap().font("Block", &[('A', plain([255; 3], 4))]).unwrap();
    let corners = [(-10.0, 10.0), (10.0, 10.0), (10.0, -10.0), (-10.0, -10.0)].map(|(y, z)| vec3(0.0, -y, z));
    let faces =
        [[0, 1, 2], [0, 2, 3]].map(|points| wandwork_builder::Face { points, ..Default::default() }).to_vec();
    let shape = wandwork_builder::Shape {
        points: corners.to_vec(),
        faces,
        textures: vec!["Red".into()],
        origin: Vec3::ZERO,
    };
    art.vertex_mesh("Card", &shape, &[]).unwrap();
    art.finish()
}

/// Builds a room in which the player stands at the origin, 40 before a wall.
fn room(name: &str, wall: &Paint) -> Map {
    let mut map = Map::new(name);
    let room = Brush::cuboid([-200.0, -100.0, -100.0], [ONE_TO_ONE, 100.0, 100.0]);
    map.subtract(room.painted(&Paint::new("Art.Grey")).painted_toward(Vec3::X, wall));
    map.info().set("ZoneGravity", Vec3::ZERO);
    map.place("PlayerStart", Vec3::ZERO);
    map
}

fn unlit(name: &str, texture: &str, flags: PolyFlags) -> Map {
    room(name, &Paint::new(&format!("Art.{texture}")).pinned(Vec3::ZERO, Vec3::Y, Vec3::NEG_Z).flagged(flags))
}

fn sign() -> Map {
    let mut map = unlit("Sign", "Board", NONE);
    map.place("Show.Painter", Vec3::NEG_X * 100.0);
    map
}

fn icons_in_a_row() -> Map {
    let mut map = unlit("Icons", "Grey", NONE);
    for (y, texture) in [(-20.0, "Engine.S_Flag"), (0.0, "Art.S_Spark"), (20.0, "HPEdit.Marker")] {
        let sprite = map.place("Show.Painter", [30.0, y, 0.0]).set("bHidden", false);
        sprite.set("DrawType", "DT_Sprite").set("Texture", texture).set("DrawScale", 0.5);
    }
    map
}

fn fountains() -> Map {
    let mut map = unlit("Fountains", "Grey", NONE);
    for (name, y) in [("Left", -10.0), ("Right", 10.0)] {
        map.place("ParticleFX", [20.0, y, -20.0]).named(name).set("Textures", "Art.Red");
    }
    map
}

/// Each light gives the middle of the wall 2 × 0.821 × 0.5 when it is on.
fn hall() -> Map {
    let mut map = room("Hall", &Paint::new("Art.Grey").lumels(4.0));
    for (name, is_static) in [("Fixed", true), ("Kept", false)] {
        let light = map.place("Light", [-60.0, 0.0, 0.0]).named(name).set("bStatic", is_static);
        light.set("LightType", "LT_Steady").set("LightBrightness", 0).set("LightRadius", 7);
    }
    let glow = map.place("Light", [30.0, 22.5, 0.0]).named("Glow").set("LightBrightness", 0);
    glow.set("bCorona", true).set("Skin", "Art.Green").set("DrawScale", 0.125);
    map
}

/// Builds a room whose wall is a warp portal. Past the linked portal, which is 1,000 higher, the view is green.
fn warp() -> Map {
    let mut map = room("Warp", &Paint::new("Art.Grey"));
    let sheet = |at: Vec3| {
        Brush::sheet(
            [[-100.0, -100.0], [100.0, -100.0], [100.0, 100.0], [-100.0, 100.0]]
                .map(|[y, z]| at + vec3(0.0, y, z)),
        )
    };
    map.subtract(
        Brush::cuboid([40.0, -100.0, -100.0], [100.0, 100.0, 100.0]).painted(&Paint::new("Art.Red")),
    );
    map.subtract(
        Brush::cuboid([0.0, -100.0, 900.0], [100.0, 100.0, 1100.0]).painted(&Paint::new("Art.Green")),
    );
    for (name, far, portal, aside) in
        [("Near", "Far", Vec3::X * 40.0, 20.0), ("Far", "Near", vec3(40.0, 0.0, 1000.0), -20.0)]
    {
        map.add_portal(sheet(portal));
        let coords =
            Value::members([("Origin", portal), ("XAxis", Vec3::X), ("YAxis", Vec3::Y), ("ZAxis", Vec3::Z)]);
        let gate = map.place("Show.Gate", portal + Vec3::X * aside).named(name).set("ThisTag", name);
        gate.set("OtherSideURL", far).set("WarpCoords", coords);
    }
    map
}

pub(crate) fn start(map: &str, folder: Option<&std::path::Path>) -> Game {
    let mut options = Options::default();
    (options.map, options.user_folder) = (Some(map.into()), folder.map(Into::into));
    (options.strict, options.long_first_ticks) = (true, false);
    Game::start(INSTALL.clone(), &options).unwrap()
}

/// Runs some commands and a tick, and returns the picture.
#[track_caller]
fn after(game: &mut Game, commands: &[&str]) -> Image {
    commands.iter().for_each(|command| _ = game.command(command).unwrap());
    game.tick(STEP);
    assert_eq!(game.failure(), None);
    draw(&game.frame())
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn script_switches_lights_and_spawns_and_destroys_them() {
    let mut game = start("Hall", None);
    check(&after(&mut game, &[]), CENTRE, BLACK);
    check(&after(&mut game, &["set Fixed.LightBrightness 255"]), CENTRE, [82; 3]);
    check(&after(&mut game, &["set Kept.LightBrightness 255"]), CENTRE, [164; 3]);
    check(&after(&mut game, &["set Fixed.LightType LT_None", "call Player.Kindle"]), CENTRE, [82 + 41; 3]);
    check(&after(&mut game, &["call Painter.Destroy"]), CENTRE, [82; 3]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn surfaces_and_meshes_follow_a_zone_s_ambient_light() {
    let mut game = start("Hall", None);
    // A wall takes half of the ambient light, and a mesh with a `ScaleGlow` of 0.25 takes as much. White is 0.821.
    let card = ["call Player.Kindle", "set Painter.LightType LT_None", "teleport Painter 30 -20 0"];
    let as_mesh =
        ["DrawType DT_Mesh", "Mesh Art.Card", "bHidden False", "ScaleGlow 0.25", "Rotation.Yaw 32768"];
    after(&mut game, &card);
    as_mesh.iter().for_each(|change| _ = game.command(&format!("set Painter.{change}")).unwrap());
    game.command("set LevelInfo.AmbientSaturation 255").unwrap();
    for (brightness, wall, mesh) in [(0, 0, 0), (255, 41, 82), (0, 0, 0)] {
        after(&mut game, &[&format!("set LevelInfo.AmbientBrightness {brightness}")]);
        for look in wandwork_render::Look::ALL {
            let image = draw_with(&game.frame(), |settings| settings.look = look);
            if look == wandwork_render::Look::Original {
                check(&image, CENTRE, [wall; 3]);
                check(&image, (-27, 0), [mesh, 0, 0]);
            } else {
                // The enhanced look lets occlusion take some of it.
                assert!(
                    (wall / 2..=wall + 2).contains(&pixel(&image, CENTRE)[0]),
                    "{:?}",
                    pixel(&image, CENTRE)
                );
            }
        }
    }
    game.command("set LevelInfo.TexVPanSpeed 3").unwrap();
    assert!(game.frame().zones.iter().any(|zone| (zone.zone, zone.pan_speed[1]) == (1, 3.0)));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn what_pre_render_draws_shows_only_without_the_world() {
    let mut game = start("Icons", None);
    check(&after(&mut game, &["ShowBackdrop"]), (0, 20), GREY);
    check(&after(&mut game, &["OpenMenu"]), (0, 20), BLUE);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn only_the_editor_s_own_icons_are_hidden() {
    let mut game = start("Icons", None);
    let image = after(&mut game, &[]);
    check(&image, CENTRE, BLUE);
    check(&image, (27, 0), GREY);
    assert_eq!(game.frame().sprites.len(), 1);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_still_shows_the_player_and_the_particles_behind_the_camera_and_leaves_the_game_alone() {
    let [mut game, mut twin] = [(); 2].map(|()| {
        let mut game = start("Fountains", None);
        game.keep_history();
        // An emitter is out of sight once it is over 256 units behind the camera.
        let commands =
            ["set Left.ParticlesPerSec.Base 300", "set Left.Location -400,0,0", "set Right.bHidden True"];
        commands.iter().for_each(|command| _ = game.command(command).unwrap());
        (0..70).for_each(|_| game.tick(STEP));
        game
    });
    assert_eq!(game.capture_frame().emitters.len(), 0);
    let still = game.capture_still();
    assert!(still.emitters.len() == 1 && still.emitters[0].particles.len() > 100);
    // The camera has stepped back by four radii. The player's card has only a front, so it is looked at from ahead.
    assert_eq!(still.frame.camera.location, Vec3::NEG_X * 32.0);
    let rotation = wandwork_package::Rotator::new(0, 32_768, 0);
    let camera = Camera { location: Vec3::X * 30.0, rotation, ..Camera::default() };
    check(&draw(&Frame { camera, ..game.frame() }), CENTRE, GREY);
    check(&draw(&Frame { camera, ..still.frame }), CENTRE, RED);
    for _ in 0..2 {
        assert!(
            game.state_hash() == twin.state_hash() && game.snapshot().unwrap() == twin.snapshot().unwrap()
        );
        (0..30).for_each(|_| [&mut game, &mut twin].into_iter().for_each(|game| game.tick(STEP)));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_corona_fades_in_and_out_in_a_third_of_a_second() {
    let mut game = start("Hall", None);
    // The corona's brightness gains 6 and loses 3 a second, but loses nothing in its first tick.
    let put_out = ["set Glow.bCorona False"];
    for (ticks, commands, green) in [(9, &[][..], 100), (20, &[], 200), (10, &put_out, 100), (11, &[], 0)] {
        (1..ticks).for_each(|_| _ = after(&mut game, commands));
        check(&after(&mut game, commands), (30, 0), [0, green, 0]);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_loaded_warp_is_generated_once_and_shows_its_far_side() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = start("Warp", Some(folder.path()));
    check(&after(&mut game, &[]), CENTRE, GREEN);
    after(&mut game, &["set Near.Generated 0", "SaveGame 0", "open save0.usa"]);
    (0..5).for_each(|_| game.tick(STEP));
    check(&after(&mut game, &[]), CENTRE, GREEN);
    assert_eq!(game.watch("Near.Generated").unwrap()[0].1, "1");

    let mut viewer = Viewer::open(INSTALL.clone(), Some("Warp")).unwrap();
    let camera = viewer.starts()[0];
    viewer.tick(STEP, camera);
    check(&draw(&viewer.frame()), CENTRE, GREEN);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_first_person_player_is_seen_in_a_mirror() {
    let image = after(&mut start("Glass", None), &[]);
    [((4, 4), RED), ((6, 4), GREY)].into_iter().for_each(|(place, colour)| check(&image, place, colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn an_actor_paints_a_scripted_texture() {
    let image = after(&mut start("Sign", None), &[]);
    // Two glyphs 4 wide start at x = 2. Below them, by the text's height, lies the source's one blue texel.
    for (place, colour) in
        [((1, 1), GREY), ((2, 1), BLUE), ((9, 3), BLUE), ((10, 1), GREY), ((1, 5), GREY), ((9, 5), BLUE)]
    {
        check(&image, place, colour);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_menu_s_corner_buttons_show_and_click_on_any_screen() {
    let button = Key::from_name("LeftMouse").unwrap();
    for (width, height) in [(640, 480), (1366, 768), (1280, 800), (3440, 1440)] {
        let mut game = start("Hall", None);
        game.input(InputEvent::Screen { width, height });
        after(&mut game, &["OpenMenu"]);
        let image = crate::renderer().image(&game.frame(), NO_PARTICLES, width, height).unwrap();
        for (number, colour) in [RED, GREEN, BLUE, GREY].into_iter().enumerate() {
            let shown = (0..width * height).filter(|&at| image.pixels[at as usize][..3] == colour);
            let shown: Vec<_> =
                shown.map(|at| [at % width, at / width].map(|along| along as f32 + 0.5)).collect();
            let (first, last, side) = (shown[0], shown[shown.len() - 1], height as f32 / 12.0);
            assert!(
                (0..2).all(|axis| (last[axis] - first[axis] + 1.0 - side).abs() < 1.0),
                "{first:?} to {last:?}"
            );
            let outside = [first[0] + if number % 2 == 0 { side + 1.0 } else { -2.0 }, first[1]];
            for ([x, y], expected) in
                [(first, number.to_string()), (outside, "-1".into()), (last, number.to_string())]
            {
                [InputEvent::Pointer { x, y }, InputEvent::Press(button), InputEvent::Release(button)]
                    .into_iter()
                    .for_each(|event| game.input(event));
                game.tick(STEP);
                assert_eq!(
                    game.watch("Player.Clicked").unwrap()[0].1,
                    expected,
                    "{width} by {height}, at {x}, {y}"
                );
            }
        }
    }
}

/// The driver is software, so the process's memory includes the GPU's. The test runs alone, in a process of its own.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a GPU or lavapipe"]
fn fifty_levels_in_turn_leave_memory_flat() {
    const ALONE: &str = "WANDWORK_TEST_IS_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let name = "game::fifty_levels_in_turn_leave_memory_flat";
        // Without these settings the allocator keeps much of what is freed.
        again.env("MALLOC_ARENA_MAX", "1").env("MALLOC_MMAP_THRESHOLD_", "4096");
        let output = again
            .args(["--exact", "--include-ignored", "--nocapture", name])
            .env(ALONE, "1")
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        println!("{text}");
        return assert!(
            output.status.success() && text.contains("1 passed"),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    let mut options = Options::default();
    options.map = Some("Castle".into());
    let mut game = Game::start(Install::from_files(wandwork_demo::files()), &options).unwrap();
    let megabytes = (0..50).map(|_| {
        let old = Arc::downgrade(&game.frame().scene.unwrap());
        game.command("open Castle").unwrap();
        (0..20).for_each(|_| game.tick(0.1));
        (0..2).for_each(|_| _ = after(&mut game, &[]));
        assert_eq!(old.strong_count(), 0);
        let pages = std::fs::read_to_string("/proc/self/statm").unwrap();
        // This field counts all allocated pages, whether or not they have been touched.
        pages.split(' ').nth(5).unwrap().parse::<f32>().unwrap() / 256.0
    });
    let megabytes: Vec<f32> = megabytes.collect();
    // The driver holds up to 16 MB more after most frames, so the least or the most may rise by chance. A leak raises both.
    let [least, most] = [f32::min, f32::max].map(|pick| {
        let [early, late] =
            [5..20, 35..50].map(|levels| megabytes[levels].iter().copied().reduce(pick).unwrap());
        late - early
    });
    println!(
        "from levels 6 to 20 to levels 36 to 50, the least grew by {least:.1} MB and the most by {most:.1} MB"
    );
    assert!(least.min(most) < 4.0, "{megabytes:?}");
}
