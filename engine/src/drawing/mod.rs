//! Describing the level to the renderer, and the camera that it is seen through.

mod figures;
mod lights;
mod paintings;
mod scenery;
mod view;
mod warps;

use std::sync::Arc;

use wandwork_package::ObjectRef;
use wandwork_script::Obj;
use wandwork_world::scene::{Hsv, MoverSource, Scene, SceneSource, ZoneLook};
use wandwork_world::stored::MAX_ZONES;
use wandwork_world::{Flash, Frame, Sky};

use self::lights::Lights;
pub(crate) use self::paintings::NATIVES;
use self::paintings::Paintings;
pub(crate) use self::scenery::Scenery;
pub(crate) use self::view::{StoredView, View};
use crate::actors::{Kind, Look};
use crate::engine::Engine;
use crate::variables::{level, mover, player_pawn, zone};

#[derive(Default)]
pub(crate) struct Drawing {
    scene: Option<Arc<Scene>>,
    /// In the scene's order.
    movers: Vec<Obj>,
    skies: Vec<Obj>,
    /// Each with its zone's number.
    warps: Vec<(u8, Obj)>,
    lights: Lights,
    paintings: Paintings,
    /// Whether a mirror or a warp may show the viewer.
    pub(crate) shows_viewer: bool,
    /// The sum of the ticks' real seconds.
    real_time: f64,
}

impl Engine {
    /// How the map's own package refers to an object.
    fn in_map(&self, object: Obj) -> Option<ObjectRef> {
        self.vm
            .asset(object)
            .filter(|asset| Arc::ptr_eq(asset.package(), &self.map.package))
            .map(|asset| asset.reference())
    }

    /// After start-up, since script links the skies and puts the movers in place.
    pub(crate) fn build_scene(&mut self) {
        if let Some(scenery) = self.map.scenery.clone() {
            return self.reuse_scenery(&scenery);
        }
        let mut source = SceneSource::new(self.map.package.clone(), self.map.bsp.clone());
        source.brightness = self.read(self.map.info, level::BRIGHTNESS);
        source.default_texture = self.vm.asset(self.read(self.map.info, level::DEFAULT_TEXTURE));
        source.zones = (0..self.map.zones.len().max(1)).map(|number| self.zone_look(number)).collect();
        source.lights = self.lights_at_start();
        for actor in self.actors.all().collect::<Vec<_>>() {
            if let Some(mover) = self.mover_source(actor) {
                source.movers.push(mover);
                self.map.drawing.movers.push(actor);
            }
        }
        let scene = Arc::new(Scene::build(&source, self.vm.install()));
        scene.problems().iter().for_each(|problem| self.report_problem(problem));
        let mirrored = scene.mirrored_zones();
        (0..MAX_ZONES as u8)
            .filter(|zone| mirrored >> zone & 1 != 0)
            .for_each(|zone| self.map.view.see_all_from(zone));
        self.map.drawing.shows_viewer = mirrored != 0 || !self.map.drawing.warps.is_empty();
        self.map.drawing.scene = Some(scene.clone());
        self.keep_scenery(scene, source.lights);
    }

    fn zone_look(&mut self, number: usize) -> ZoneLook {
        let actor =
            self.map.zones.get(number).copied().filter(|&zone| self.is_alive(zone)).unwrap_or(self.map.info);
        let sky = Some(self.read(actor, zone::SKY)).filter(|&sky| self.is_alive(sky)).map(|sky| {
            let number = self.region_at(self.location(sky)).number;
            self.map.view.see_from_everywhere(number);
            let drawing = &mut self.map.drawing;
            drawing.skies.iter().position(|&known| known == sky).unwrap_or_else(|| {
                drawing.skies.push(sky);
                drawing.skies.len() - 1
            })
        });
        let [hue, saturation, brightness] =
            [zone::AMBIENT_HUE, zone::AMBIENT_SATURATION, zone::AMBIENT_BRIGHTNESS]
                .map(|part| self.read(actor, part));
        let pan_speed = [zone::U_PAN_SPEED, zone::V_PAN_SPEED].map(|speed| self.read(actor, speed));
        let is_warp = self.is_warp_zone(actor);
        self.map.drawing.warps.extend(is_warp.then_some((number as u8, actor)));
        ZoneLook {
            is_warp,
            has_fog: self.read(actor, zone::HAS_FOG),
            ambient: Hsv { hue, saturation, brightness },
            pan_speed,
            sky: sky.map(|index| index as u8),
        }
    }

    fn mover_source(&self, actor: Obj) -> Option<MoverSource> {
        let model = self.is(actor, Kind::MOVER).then(|| self.in_map(self.get::<Look>(actor).brush))??;
        let relit = self.read(actor, mover::IS_RELIT);
        let (location, rotation) = match relit {
            true => (self.location(actor), self.rotation(actor)),
            false => self.key_pose(actor, self.read(actor, mover::LIT_KEY)),
        };
        Some(MoverSource { model, lit_at: self.placement(actor, location, rotation), relit })
    }

    /// The events that retail raises for a picture, which are raised with or without one.
    pub(crate) fn prepare_drawing(&mut self, real_step: f32) {
        self.map.drawing.real_time += f64::from(real_step);
        self.link_warps();
        self.paint_textures();
    }

    pub(crate) fn frame(&mut self) -> Frame {
        let drawing = &self.map.drawing;
        let mover = |&mover: &Obj| {
            let look = self.get::<Look>(mover);
            let is_drawn = self.is_alive(mover) && !look.is_hidden && look.draw_type == Look::BRUSH;
            is_drawn.then(|| self.placement(mover, self.location(mover), self.rotation(mover)))
        };
        let mut frame = Frame::default();
        frame.scene.clone_from(&drawing.scene);
        frame.camera = self.camera();
        frame.time = self.clock.seconds as f32;
        frame.skies = drawing
            .skies
            .iter()
            .map(|&sky| Sky { location: self.location(sky), rotation: self.rotation(sky) })
            .collect();
        frame.movers = drawing.movers.iter().map(mover).collect();
        frame.real_time = drawing.real_time;
        frame.paintings.clone_from(&drawing.paintings.done);
        frame.warps = self.warps();
        let settings = self.display_settings();
        frame.flash = if settings.has_flashes { self.flash() } else { Flash::default() };
        if self.screen.fade_in < 1.0 {
            // The darker of the two, since script fades a new level in as well.
            frame.flash.scale = frame.flash.scale.min(self.screen.fade_in);
        }
        frame.brightness = settings.brightness;
        frame.canvas.clone_from(&self.overlay.canvas);
        frame.hides_world = self.overlay.hides_world;
        self.add_lights(&mut frame);
        if !frame.hides_world {
            self.add_figures(&mut frame);
        }
        frame
    }

    /// HP1 keeps the factor in `FlashFog`'s fourth part, and UT in a variable of its own.
    fn flash(&self) -> Flash {
        let pawn = self.player.pawn;
        if !self.is_alive(pawn) {
            return Flash::default();
        }
        if player_pawn::FLASH_PLANE(&self.variables).exists() {
            let [red, green, blue, scale] = self.read(pawn, player_pawn::FLASH_PLANE);
            return Flash { scale, fog: glam::vec3(red, green, blue) };
        }
        Flash {
            scale: self.read(pawn, player_pawn::FLASH_SCALE).x,
            fog: self.read(pawn, player_pawn::FLASH_FOG),
        }
    }
}
