//! Real maps, meshes and textures.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use wandwork_package::{Asset, Install, ObjectRef, Rotator};
use wandwork_render::Look;
use wandwork_world::mesh::{MeshPlacement, Playback, Poser};
use wandwork_world::scene::{Alpha, Culling, Scene};
use wandwork_world::stored::{Image, Model, PolyFlags};
use wandwork_world::{Bounds, Bsp, Camera, CapturedFrame, Frame, Library, MeshInstance, MeshLook};

use crate::stage::{NO_PARTICLES, Stage};
use crate::{common, keep};

const PIXELS: usize = 320 * 180;
/// A few wrong pixels are allowed, since stored polygons do not always meet exactly.
const STRAY_PIXELS: usize = 2;

/// Returns a frame for each of four directions from each of a few player starts.
fn views(name: &str, edit: impl FnOnce(&mut Model)) -> Vec<Frame> {
    let install = common::corpus().unwrap();
    let map = install.package(name).unwrap();
    let mut model = Model::load(&map, common::level(&map).model).unwrap();
    edit(&mut model);
    let (source, mut frame, starts) = common::describe(&map, Arc::new(Bsp::new(model).unwrap()));
    frame.scene = Some(Arc::new(Scene::build(&source, &install)));
    let starts =
        starts.iter().step_by(starts.len().div_ceil(6)).filter(|start| !source.bsp.is_solid(start.location));
    let turns = |start: Camera| {
        (0..4).map(move |turn| Camera {
            rotation: start.rotation + Rotator::new(turn * 900, turn << 14, 0),
            ..start
        })
    };
    starts.copied().flat_map(turns).map(|camera| Frame { camera, ..frame.clone() }).collect()
}

/// Returns views in random directions, from open places near the level's points.
fn seeded_views(name: &str, frame: &Frame) -> Vec<Frame> {
    let (bsp, mut random) =
        (common::world(&common::corpus().unwrap().package(name).unwrap()), common::Random(9));
    let camera = || {
        let angles = random.offset(32768.0).as_ivec3();
        Camera {
            location: random.near(bsp.model()),
            rotation: Rotator::new(angles.x / 3, angles.y, angles.z / 8),
            ..Camera::default()
        }
    };
    // Nearer than this to a wall, the near plane sees through it.
    let is_open = |camera: &Camera| {
        (0..27).all(|at| {
            !bsp.is_solid(camera.location + 2.0 * (glam::ivec3(at % 3, at / 3 % 3, at / 9) - 1).as_vec3())
        })
    };
    std::iter::repeat_with(camera)
        .filter(is_open)
        .take(12)
        .map(|camera| Frame { camera, ..frame.clone() })
        .collect()
}

fn draw(frame: &Frame, culling: Culling) -> Image {
    let mut renderer = crate::renderer();
    renderer.set_culling(culling);
    renderer.image(frame, NO_PARTICLES, 320, 180).unwrap()
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn culling_does_not_change_the_picture() {
    for name in common::corpus().unwrap().names_with_extension("unr") {
        let mut frames = views(&name, |_| {});
        frames.extend(seeded_views(&name, &frames[0]));
        for frame in frames {
            let [culled, whole] = [Culling::On, Culling::Off].map(|culling| draw(&frame, culling));
            let differing = culled.pixels.iter().zip(&whole.pixels).filter(|(a, b)| a != b).count();
            // Where polygons meet, a crack or rounding can give a lone pixel to a polygon that culling leaves out.
            assert!(differing <= STRAY_PIXELS, "{name}: {differing} from {:?}", frame.camera);
        }
    }
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn closed_rooms_have_no_cracks_or_holes() {
    let whitewash = |model: &mut Model| {
        for surface in &mut model.surfaces {
            surface.texture = ObjectRef::NONE;
            // Some rooms are closed by invisible walls, with nothing behind them.
            let hidden = if surface.flags.contains(PolyFlags::PORTAL) {
                PolyFlags::INVISIBLE
            } else {
                PolyFlags::empty()
            };
            surface.flags = hidden | PolyFlags::UNLIT;
        }
    };
    for name in common::corpus().unwrap().names_with_extension("unr") {
        for frame in views(&name, whitewash) {
            let image = draw(&Frame { movers: Vec::new(), ..frame.clone() }, Culling::On);
            let holes = image.pixels.iter().filter(|pixel| pixel[..3] == [0; 3]).count();
            assert!(holes <= STRAY_PIXELS, "{name}: {holes} from {:?}", frame.camera);
        }
    }
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn levels_are_lit_in_many_shades() {
    for name in ["AS-TheDungeon]l[AL_COMP", "Early_Potions"] {
        let images = views(name, |_| {}).iter().map(|frame| draw(frame, Culling::On)).collect::<Vec<_>>();
        let lit = images
            .iter()
            .flat_map(|image| &image.pixels)
            .filter(|pixel| pixel[..3].iter().any(|&channel| channel > 8));
        assert!(lit.clone().count() > images.len() * PIXELS / 3, "{name}");
        assert!(lit.collect::<HashSet<_>>().len() > 1000, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn the_enhanced_look_keeps_each_level_s_brightness() {
    let brightness = |images: &[Image]| {
        let pixels = images.iter().flat_map(|image| &image.pixels);
        pixels
            .map(|&[r, g, b, _]| 0.299 * f64::from(r) + 0.587 * f64::from(g) + 0.114 * f64::from(b))
            .sum::<f64>()
    };
    let mut strays = Vec::new();
    for name in common::corpus().unwrap().names_with_extension("unr") {
        let (frames, mut renderer) = (views(&name, |_| {}), crate::renderer());
        let [original, enhanced] = [Look::Original, Look::Enhanced].map(|look| {
            let mut settings = renderer.settings();
            settings.look = look;
            renderer.set_settings(settings);
            frames[..4]
                .iter()
                .map(|frame| renderer.image(frame, NO_PARTICLES, 480, 270).unwrap())
                .collect::<Vec<_>>()
        });
        for (turn, (before, after)) in original.iter().zip(&enhanced).enumerate() {
            let pixels = [&before.pixels[..], &after.pixels].concat();
            keep(&Image { height: 2 * before.height, pixels, ..*before }, &format!("Looks {name} {turn}"));
        }
        // The view that the player starts with counts, and so do the four views round that place together.
        for count in [1, 4] {
            let [before, after] = [&original, &enhanced].map(|images| brightness(&images[..count]));
            println!("{name}, {count} views: {:.3}", after / before);
            strays.extend(((after - before).abs() > 0.2 * before).then(|| (name.clone(), after / before)));
        }
    }
    assert_eq!(strays, []);
}

fn shades(image: &Image) -> usize {
    image.pixels.iter().collect::<HashSet<_>>().len()
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn real_meshes_are_textured_and_move_if_they_can() {
    let (install, mut library, mut stage) = (common::corpus().unwrap(), Library::default(), Stage::default());
    stage.plain_wall(5000.0, [0; 3], PolyFlags::INVISIBLE);
    let empty = stage.frame();
    for (path, skin, moves) in [
        ("Hub2.skbloodybaronMesh", Some("Hub2.skbloodybaronTex0"), false),
        ("C4.C4", None, false),
        ("C4.C4Pickup", None, false),
        ("relics.RelicSkull", None, true),
        ("epiccustommodels.TCowMesh", Some("Hub2.skbloodybaronTex0"), true),
    ] {
        let find = |path, class| install.find(path, |asset| asset.class_name().ends_with(class)).unwrap();
        let (mesh, mut points) = (library.mesh(&install, &find(path, "Mesh")).unwrap(), Vec::new());
        let skin = skin.map(|skin| library.texture(&install, &find(skin, "Texture")));
        let look = MeshLook { skin, ambient_glow: 254, ..MeshLook::default() };
        let (to_world, mut poser) = (mesh.to_world(&MeshPlacement::default()), Poser::new(mesh.clone()));
        mesh.points(poser.pose(), &mut points);
        let Bounds { min, max } =
            Bounds::around(points.iter().map(|&point| to_world.transform_point3(point))).unwrap();
        let rotation = Rotator::new(-2000, 28000, 0);
        let location = min.midpoint(max) - rotation.forward() * 1.6 * min.distance(max);
        let camera = Camera { location, rotation, fov: 50.0, shot: 0 };
        let longest = mesh.sequences(None).iter().enumerate().max_by_key(|(_, sequence)| sequence.frames);
        let sequence = longest.filter(|_| moves).map(|(index, _)| index);
        let [first, second] = [0.0, 0.4].map(|frame| {
            let pose = poser.update(&Playback { sequence, frame, ..Playback::default() }, []).clone();
            let meshes = vec![MeshInstance {
                id: 0,
                mesh: mesh.clone(),
                pose,
                to_world,
                location: Vec3::ZERO,
                look: look.clone(),
            }];
            let image = draw(&Frame { meshes, camera, ..empty.clone() }, Culling::Off);
            keep(&image, &format!("{path} {frame}"));
            image
        });
        assert!(shades(&first) > 16, "{path}");
        assert_eq!(first != second, moves, "{path}");
    }
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn real_procedural_textures_move() {
    let (install, mut moving) = (common::corpus().unwrap(), HashSet::new());
    for name in ["SiegeIV_0031", "FMNamek", "XC_Orb", "BuildingGraphics", "JetpackTex", "XC_Siege_r3"] {
        let package = install.package(name).unwrap();
        let all = (0..package.exports().len()).filter_map(|index| Asset::new(&package, index));
        for asset in
            all.filter(|asset| asset.class_name().ends_with("Texture") && asset.class_name() != "Texture")
        {
            let Some(mut animator) =
                Library::default().texture(&install, &asset).layer(Alpha::None).animator()
            else {
                continue;
            };
            let mut pictures = (0..60).filter_map(|step| {
                animator.advance(&Frame { real_time: f64::from(step) / 60.0, ..Frame::default() })
            });
            let (first, last) = (pictures.next().unwrap(), pictures.last());
            keep(
                &last.as_ref().unwrap_or(&first)[0],
                &format!("{} {name} {}", asset.class_name(), asset.index()),
            );
            moving.extend(last.is_some_and(|last| last != first).then(|| asset.class_name().to_owned()));
        }
    }
    assert_eq!(moving, ["FireTexture", "IceTexture", "WaveTexture", "WetTexture"].map(String::from).into());
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn the_three_emitters_of_a_real_level_emit_on_our_own_engine_package() {
    let file = common::corpus().unwrap().package("Early_Potions").unwrap().file().to_owned();
    // The level's particle texture is not in the corpus, so a stand-in is built.
    let mut art = wandwork_builder::Assets::new("HPParticle");
    art.texture("flare4", &Image { width: 4, height: 4, pixels: vec![[160; 4]; 16] }).unwrap();
    let files = wandwork_demo::base().into_iter().chain([("System/HPParticle.u".to_owned(), art.finish())]);
    let mut viewer = wandwork_engine::Viewer::open(Install::from_files(files), Some(&file)).unwrap();
    let camera = Camera {
        location: Vec3::new(-4280.0, -1000.0, -600.0),
        rotation: Rotator::new(-6000, -16384, 0),
        ..Camera::default()
    };
    (0..120).for_each(|_| viewer.tick(1.0 / 60.0, camera));
    let CapturedFrame { frame, emitters } = CapturedFrame::new(viewer.frame(), viewer.particles(1.0));
    assert_eq!(emitters.iter().filter(|emitter| !emitter.particles.is_empty()).count(), 3);
    let without_particles = draw(&frame, Culling::On);
    let image = crate::renderer().image(&frame, &emitters[..], 320, 180).unwrap();
    keep(&image, "Early_Potions");
    assert!(image != without_particles);
}
