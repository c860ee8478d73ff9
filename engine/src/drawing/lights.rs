//! Describing lights to the renderer, with their fog and their coronas. Script can see nothing of this.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::ObjectRef;
use wandwork_script::Obj;
use wandwork_world::scene::{self, Hsv};
use wandwork_world::{Corona, Frame};

use crate::actors::{LifeSpan, Light, Look, Roster, Status};
use crate::collision::{Layers, Sweep};
use crate::engine::Engine;
use crate::variables::{actor, glow};

const PALETTE_LIGHTS: [u8; 2] = [8, 9];
const MOST_CORONAS: usize = 32;
/// Each second every corona fades by the first, and one in sight gains the second.
const CORONA_RATES: (f32, f32) = (3.0, 6.0);

#[derive(Default)]
pub(super) struct Lights {
    /// Those of the scene's that may be destroyed.
    mortal: Vec<(Obj, ObjectRef)>,
    with_coronas: FxHashMap<ObjectRef, Obj>,
    fades: Vec<(Obj, f32)>,
    /// Real time.
    faded_at: f64,
    palettes: FxHashMap<Obj, Arc<[[u8; 4]]>>,
}

impl Engine {
    /// Every actor of the map that gives light or, having a radius, may come to.
    pub(super) fn lights_at_start(&mut self) -> Vec<scene::Light> {
        let mut lights = Vec::new();
        for actor in self.actors.all().collect::<Vec<_>>() {
            let (light, is_static) = (self.get::<Light>(actor), self.get::<Status>(actor).is_static);
            let is_light = light.kind != 0 || light.radius != 0;
            self.actors.enlist(actor, Roster::Lights, light.kind != 0 && !is_static);
            let Some(export) = is_light.then(|| self.in_map(actor)).flatten() else { continue };
            lights.push(self.light_now(actor));
            let has_corona = self.read(actor, glow::HAS_CORONA);
            let known = &mut self.map.drawing.lights;
            known.mortal.extend((!is_static).then_some((actor, export)));
            known.with_coronas.extend(has_corona.then_some((export, actor)));
        }
        lights
    }

    /// For a scene that was built at another time: frames carry each light that differs from what the scene has.
    pub(super) fn follow_lights_from(&mut self, built: &[scene::Light]) {
        let package = self.map.package.clone();
        let built: FxHashMap<ObjectRef, &scene::Light> =
            built.iter().map(|light| (light.actor, light)).collect();
        let mut exports: Vec<ObjectRef> = self.lights_at_start().iter().map(|light| light.actor).collect();
        exports.extend(built.keys());
        exports.sort_by_key(|export| export.0);
        exports.dedup();
        for export in exports {
            let actor = self.vm.object_at(&package, export);
            if !self.is_alive(actor) {
                self.map.drawing.lights.mortal.push((Obj::NONE, export));
            } else if built
                .get(&export)
                .is_none_or(|&built| *built != scene::Light { id: built.id, ..self.light_now(actor) })
            {
                self.actors.enlist(actor, Roster::Lights, true);
            }
        }
    }

    fn light_now(&mut self, actor: Obj) -> scene::Light {
        let (light, status) = (self.get::<Light>(actor), self.get::<Status>(actor));
        let (left, whole) = (self.get::<LifeSpan>(actor).0, self.class_default::<LifeSpan>(actor).0);
        scene::Light {
            id: actor.index() as u32,
            actor: self.in_map(actor).unwrap_or(ObjectRef::NONE),
            location: self.location(actor),
            rotation: self.rotation(actor),
            kind: light.kind,
            effect: light.effect,
            colour: colour_of(light),
            radius: light.radius,
            period: light.period,
            phase: light.phase,
            cone: light.cone,
            special: light.is_special,
            dynamic: light.is_dynamic || !(status.is_static || status.is_permanent),
            palette: PALETTE_LIGHTS.contains(&light.kind).then(|| self.palette_of_skin(actor)),
            life_spent: if whole > 0.0 { 1.0 - left / whole } else { 0.0 },
            fog_radius: self.read(actor, glow::FOG_RADIUS),
            fog_brightness: self.read(actor, glow::FOG_BRIGHTNESS),
            fog_opacity: self.read(actor, glow::FOG_OPACITY),
            draw_scale: if self.vm.dialect().scales_lights { self.get::<Look>(actor).scale } else { 1.0 },
            source: light.source,
            radius_inner: light.inner_radius,
            dark: light.is_dark,
        }
    }

    fn palette_of_skin(&mut self, actor: Obj) -> Arc<[[u8; 4]]> {
        let skin = self.read(actor, actor::SKIN);
        let colours = self.palette(skin);
        self.map.drawing.lights.palettes.entry(skin).or_insert_with(|| colours[..].into()).clone()
    }

    pub(super) fn add_lights(&mut self, frame: &mut Frame) {
        frame.lights =
            self.actors.roster(Roster::Lights).into_iter().map(|actor| self.light_now(actor)).collect();
        // A handle is used again once its actor has gone.
        let has_gone = |&&(actor, export): &&(Obj, ObjectRef)| {
            !self.is_alive(actor) || self.in_map(actor) != Some(export)
        };
        let off = |&(_, actor): &(Obj, ObjectRef)| scene::Light { actor, kind: 0, ..scene::Light::default() };
        frame.lights.extend(self.map.drawing.lights.mortal.iter().filter(has_gone).map(off));
        self.fade_coronas(frame);
        frame.coronas = self
            .map
            .drawing
            .lights
            .fades
            .clone()
            .into_iter()
            .filter_map(|(light, fade)| self.corona(light, fade))
            .collect();
    }

    /// They are those of the pawn's leaf, not the camera's.
    fn fade_coronas(&mut self, frame: &Frame) {
        let (eye, pawn, lights) = (frame.camera.location, self.player.pawn, &self.map.drawing.lights);
        let Some(scene) = frame.scene.as_ref().filter(|_| !lights.with_coronas.is_empty()) else { return };
        let is_in_sight = |&light: &Obj| {
            self.is_alive(light)
                && self.read(light, glow::HAS_CORONA)
                && !self.read(light, actor::SKIN).is_none()
                && self.first_hit(light, Sweep::line(eye, self.location(light)), Layers::SCENERY).is_none()
        };
        let near = scene.lights_at(if self.is_alive(pawn) { self.location(pawn) } else { eye });
        let in_sight: Vec<Obj> =
            near.filter_map(|export| lights.with_coronas.get(&export).copied()).filter(is_in_sight).collect();

        let Lights { fades, faded_at, .. } = &mut self.map.drawing.lights;
        let seconds = (frame.real_time - std::mem::replace(faded_at, frame.real_time)) as f32;
        fades.iter_mut().for_each(|(_, fade)| *fade -= CORONA_RATES.0 * seconds);
        fades.retain(|&(_, fade)| fade >= 0.0);
        for light in in_sight {
            if fades.len() < MOST_CORONAS && fades.iter().all(|&(known, _)| known != light) {
                fades.push((light, 0.0));
            }
            for (_, fade) in fades.iter_mut().filter(|(known, _)| *known == light) {
                *fade = (*fade + CORONA_RATES.1 * seconds).min(1.0);
            }
        }
    }

    fn corona(&mut self, light: Obj, fade: f32) -> Option<Corona> {
        let skin = self.is_alive(light).then(|| self.read(light, actor::SKIN))?;
        Some(Corona {
            id: light.index() as u32,
            texture: self.texture(skin)?,
            location: self.location(light),
            draw_scale: self.get::<Look>(light).scale,
            colour: colour_of(self.get(light)).tint() * fade,
        })
    }
}

fn colour_of(Light { hue, saturation, brightness, .. }: Light) -> Hsv {
    Hsv { hue, saturation, brightness }
}
