//! Describing actors to the renderer: meshes, the weapons that they hold, sprites and decals.

use glam::Vec3Swizzles;
use wandwork_script::Obj;
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Frame, MeshInstance, MeshLook, Sprite, Style};

use crate::actors::{Collision, Kind, LifeSpan, Light, Look, Region, Roster};
use crate::animation::Posed;
use crate::engine::Engine;
use crate::variables::{actor, inventory, pawn, zone};

/// `Engine`'s icons for the editor are named so. Many actors have one, and are not hidden.
const ICON_PREFIX: &str = "s_";
/// Tells a held weapon's id from that of the same weapon lying about.
const HELD: u32 = 1 << 31;
/// The share of its height by which `bTwoSidedBias` brings a face forward.
const TWO_SIDED_BIAS: f32 = 0.3;

impl Engine {
    pub(crate) fn add_figures(&mut self, frame: &mut Frame) {
        let figures = self.actors.roster(Roster::Figures);
        frame.meshes.reserve(figures.len());
        for (index, &actor) in figures.iter().enumerate() {
            figures.get(index + 2).inspect(|&&later| self.vm.prefetch(later));
            self.actors.fetch_for_drawing(actor);
            if !self.is_shown(actor) || !self.is_zone_seen(actor) {
                continue;
            }
            if self.get::<Look>(actor).draw_type == Look::MESH {
                self.add_mesh(actor, &mut frame.meshes);
            } else {
                frame.sprites.extend(self.sprite(actor));
            }
        }
        self.add_viewer(&mut frame.meshes);
        frame.decals = self
            .actors
            .roster(Roster::Decals)
            .into_iter()
            .filter_map(|decal| self.drawn_decal(decal))
            .collect();
    }

    /// One who looks out of their own eyes is still seen in mirrors.
    fn add_viewer(&mut self, meshes: &mut Vec<MeshInstance>) {
        let (viewer, first) = (self.viewer(), meshes.len());
        let is_mesh = self.actors.is_listed(viewer, Roster::Figures)
            && self.get::<Look>(viewer).draw_type == Look::MESH;
        if self.map.drawing.shows_viewer && is_mesh && !self.read(self.player.pawn, pawn::HAS_BEHIND_VIEW) {
            self.add_mesh(viewer, meshes);
            meshes[first..].iter_mut().for_each(|mesh| mesh.look.hides_from_main_view = true);
        }
    }

    /// Whether its own fields let the present viewer see an actor that is not hidden.
    pub(crate) fn is_shown(&self, actor: Obj) -> bool {
        let (viewer, eye) = (self.viewer(), self.camera().location);
        let is_from_within = !self.read(self.player.pawn, pawn::HAS_BEHIND_VIEW);
        let is_own = || is_from_within && (actor == viewer || self.is_owned_by(actor, viewer));
        let [radius, height] =
            [actor::VISIBILITY_RADIUS, actor::VISIBILITY_HEIGHT].map(|limit| self.read(actor, limit));
        let is_too_far = || {
            let away = self.location(actor) - eye;
            radius > 0.0 && away.xy().length() > radius || height > 0.0 && away.z.abs() > height
        };
        !(actor == viewer && is_from_within
            || self.read(actor, actor::HIDES_FROM_OWNER) && is_own()
            || self.read(actor, actor::SHOWS_TO_OWNER_ONLY) && !is_own()
            || (radius > 0.0 || height > 0.0) && is_too_far())
    }

    /// Adds an actor's mesh, even a hidden one, and a pawn's weapon.
    pub(crate) fn add_mesh(&mut self, actor: Obj, meshes: &mut Vec<MeshInstance>) -> Option<()> {
        let posed = self.drawn_pose(actor)?;
        let weapon = if self.is(actor, Kind::PAWN) { self.read(actor, pawn::WEAPON) } else { Obj::NONE };
        let grip =
            self.is_held_in_sight(weapon).then(|| posed.mesh.weapon_frame(&posed.pose, &posed.to_world));
        meshes.push(self.instance(actor, actor, posed)?);
        let (mesh, scale) =
            (self.read(weapon, inventory::HELD_MESH), self.read(weapon, inventory::HELD_SCALE));
        let held = self.held_pose(weapon, mesh, grip??, scale)?;
        meshes.push(MeshInstance { id: weapon.index() as u32 | HELD, ..self.instance(weapon, actor, held)? });
        Some(())
    }

    /// Unreal Tournament hides whatever is carried, and draws a weapon all the same.
    fn is_held_in_sight(&self, weapon: Obj) -> bool {
        let heeds_hiding = pawn::WEAPON_LOCATION(&self.variables).exists();
        self.is_alive(weapon)
            && self.is(weapon, Kind::INVENTORY)
            && !(heeds_hiding && self.get::<Look>(weapon).is_hidden)
    }

    /// It is lit where its bearer stands.
    fn instance(
        &mut self,
        actor: Obj,
        bearer: Obj,
        Posed { mesh, pose, to_world }: Posed,
    ) -> Option<MeshInstance> {
        let Region { zone, number, .. } = self.get(bearer);
        let flags = [
            (PolyFlags::UNLIT, self.read(actor, actor::IS_UNLIT) || number == 0),
            (PolyFlags::NO_SMOOTH, self.read(actor, actor::IS_UNSMOOTHED)),
            (PolyFlags::ENVIRONMENT, self.read(actor, actor::IS_REFLECTIVE)),
            (PolyFlags::SPECIAL_LIT, self.get::<Light>(actor).is_special),
        ];
        let environments =
            [(actor, actor::TEXTURE), (zone, zone::ENVIRONMENT_MAP), (self.map.info, zone::ENVIRONMENT_MAP)];
        let (usual, skins) = (MeshLook::default(), self.read(actor, actor::MULTI_SKINS));
        let has_skins = skins.iter().any(|skin| !skin.is_none());
        let multi_skins = if has_skins { skins.map(|skin| self.texture(skin)) } else { Default::default() };
        let look = MeshLook {
            skin: self.texture(self.read(actor, actor::SKIN)),
            multi_skins,
            environment: environments
                .into_iter()
                .find_map(|(owner, map)| self.texture(self.read(owner, map))),
            style: Style::from_byte(self.read(actor, actor::STYLE))?,
            flags: flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect(),
            opacity: self.read_or(actor, actor::OPACITY, usual.opacity),
            scale_glow: self.read(actor, actor::SCALE_GLOW),
            ambient_glow: self.read(actor, actor::AMBIENT_GLOW),
            fatness: self.read_or(actor, actor::FATNESS, usual.fatness),
            specular_glow: self.read(actor, actor::SPECULAR_GLOW),
            specular_width: self.read_or(actor, actor::SPECULAR_WIDTH, usual.specular_width),
            two_sided_bias: f32::from(self.read(actor, actor::HAS_TWO_SIDED_BIAS))
                * TWO_SIDED_BIAS
                * self.get::<Collision>(actor).height,
            ..usual
        };
        Some(MeshInstance {
            id: actor.index() as u32,
            mesh,
            pose,
            to_world,
            location: self.location(bearer),
            look,
        })
    }

    fn sprite(&mut self, actor: Obj) -> Option<Sprite> {
        let (look, picture) = (self.get::<Look>(actor), self.read(actor, actor::TEXTURE));
        let is_icon = self.vm.asset(picture).and_then(|asset| {
            asset.name().get(..ICON_PREFIX.len()).map(|start| start.eq_ignore_ascii_case(ICON_PREFIX))
        });
        if is_icon == Some(true) {
            return None;
        }
        let mut texture = self.texture(picture)?;
        if look.draw_type == Look::SPRITE_ONCE {
            let spent = 1.0 - self.get::<LifeSpan>(actor).0 / self.class_default::<LifeSpan>(actor).0;
            texture = texture.frame_at(spent).clone();
        }
        Some(Sprite {
            id: actor.index() as u32,
            texture,
            location: self.location(actor),
            draw_scale: look.scale,
            forward: self.read(actor, actor::SPRITE_FORWARD),
            scale_glow: self.read(actor, actor::SCALE_GLOW),
            style: Style::from_byte(self.read(actor, actor::STYLE))?,
        })
    }
}
