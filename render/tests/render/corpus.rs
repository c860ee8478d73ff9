//! Real maps, seen from their player starts.

use std::sync::Arc;

use wandwork_package::{ObjectRef, Rotator};
use wandwork_world::scene::{Culling, Scene};
use wandwork_world::stored::{Image, Model, PolyFlags};
use wandwork_world::{Bsp, Camera, Frame};

use crate::common;

const PIXELS: usize = 320 * 180;
/// Stored polygons do not always meet exactly.
const STRAY_PIXELS: usize = 2;

/// A frame for each of four directions from each of a few starts.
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

fn draw(frame: &Frame, culling: Culling) -> Image {
    let mut renderer = crate::renderer();
    renderer.set_culling(culling);
    renderer.image(frame, 320, 180).unwrap()
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn culling_does_not_change_the_picture() {
    for name in common::corpus().unwrap().names_with_extension("unr") {
        for frame in views(&name, |_| {}) {
            let [culled, whole] = [Culling::On, Culling::Off].map(|culling| draw(&frame, culling));
            let differing = culled.pixels.iter().zip(&whole.pixels).filter(|(a, b)| a != b).count();
            // A map's own cracks let a pixel or two through from a zone that is otherwise hidden.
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
        assert!(lit.collect::<std::collections::HashSet<_>>().len() > 1000, "{name}");
    }
}
