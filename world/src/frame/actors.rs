//! What a frame holds of actors: meshes, sprites, decals and particles.
//!
//! Meshes, sprites, coronas and decals have an `id`, by which [`Frame::blend`](super::Frame::blend) matches them
//! between ticks.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use crate::mesh::{Mesh, Pose};
use crate::scene::Texture;
use crate::stored::PolyFlags;

/// An actor's `Style`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Style {
    /// The actor is opaque, unless its texture says otherwise.
    #[default]
    Normal,
    /// Palette index 0 is a hole.
    Masked,
    /// The actor only brightens what is behind it.
    Translucent,
    /// The actor multiplies what is behind it; grey 128 changes nothing.
    Modulated,
}

impl Style {
    /// Converts script's number for a style. Returns `None` for `STY_None` and for an unknown style.
    pub fn from_byte(style: u8) -> Option<Self> {
        [Self::Normal, Self::Masked, Self::Translucent, Self::Modulated]
            .get(usize::from(style).checked_sub(1)?)
            .copied()
    }

    /// The flags that this style adds to a face's own.
    pub fn flags(self) -> PolyFlags {
        match self {
            Self::Normal => PolyFlags::empty(),
            Self::Masked => PolyFlags::MASKED,
            Self::Translucent => PolyFlags::TRANSLUCENT,
            Self::Modulated => PolyFlags::MODULATED,
        }
    }
}

/// An actor drawn as a mesh.
#[derive(Debug, Clone)]
pub struct MeshInstance {
    /// An id that stays the same from tick to tick, and is unique among a frame's meshes.
    pub id: u32,
    /// The actor's `Mesh`.
    pub mesh: Arc<Mesh>,
    /// The pose, from a [`Poser`](crate::mesh::Poser) of the same mesh.
    pub pose: Pose,
    /// The transform from mesh space, as [`Mesh::to_world`] gives it.
    pub to_world: Affine3A,
    /// The point at which the mesh's lights and zone are chosen: the actor's `Location`, or for a weapon its
    /// pawn's.
    pub location: Vec3,
    /// The actor's textures and lighting.
    pub look: MeshLook,
}

/// The fields of an actor that colour its mesh. The defaults are those of the class `Actor`.
#[derive(Debug, Clone)]
pub struct MeshLook {
    /// `Skin`.
    pub skin: Option<Arc<Texture>>,
    /// `MultiSkins`.
    pub multi_skins: [Option<Arc<Texture>>; 8],
    /// The actor's `Texture`, else its zone's `EnvironmentMap`, else the level's.
    pub environment: Option<Arc<Texture>>,
    /// `Style`.
    pub style: Style,
    /// Flags added to every face's own: unlit for `bUnlit`, no smoothing for `bNoSmooth`, environment for
    /// `bMeshEnviroMap`, and special lit for `bSpecialLit`.
    pub flags: PolyFlags,
    /// HP1's `Opacity`. Below 1 it takes the place of the style.
    pub opacity: f32,
    /// `ScaleGlow`.
    pub scale_glow: f32,
    /// `AmbientGlow`. At 255 the glow pulses.
    pub ambient_glow: u8,
    /// `Fatness`. 128 leaves the mesh alone.
    pub fatness: u8,
    /// HP1's `SpecularGlow`. Leave it at 0 for other games.
    pub specular_glow: f32,
    /// HP1's `SpecularWidth`.
    pub specular_width: u8,
    /// For HP1's `bTwoSidedBias`, how much nearer its two-sided faces count as when they are sorted.
    pub two_sided_bias: f32,
    /// Whether only mirrors and warps show the mesh, as for the viewer's own body.
    pub hides_from_main_view: bool,
}

impl Default for MeshLook {
    fn default() -> Self {
        Self {
            skin: None,
            multi_skins: Default::default(),
            environment: None,
            style: Style::Normal,
            flags: PolyFlags::empty(),
            opacity: 1.0,
            scale_glow: 1.0,
            ambient_glow: 0,
            fatness: 128,
            specular_glow: 0.0,
            specular_width: 170,
            two_sided_bias: 0.0,
            hides_from_main_view: false,
        }
    }
}

impl MeshInstance {
    /// Chooses the texture and the final flags for faces that have this texture slot and these flags. Returns
    /// `None` if such faces are not drawn.
    pub fn material(&self, slot: usize, flags: PolyFlags) -> Option<(&Arc<Texture>, PolyFlags)> {
        let (look, own) = (&self.look, self.mesh.textures());
        let (flags, in_slot) = (flags | look.flags, own.get(slot).and_then(Option::as_ref));
        let texture = (look.environment.as_ref().filter(|_| flags.contains(PolyFlags::ENVIRONMENT)))
            .or(look.multi_skins.get(slot).and_then(Option::as_ref))
            .or(look.skin.as_ref().filter(|_| slot == 0 || in_slot.is_none()))
            .or(in_slot)
            .or(look.environment.as_ref())
            .or_else(|| own.iter().flatten().last())?;
        let style = if look.opacity < 1.0 {
            PolyFlags::TRANSLUCENT | PolyFlags::HIGHLIGHTED
        } else {
            look.style.flags()
        };
        let flags = flags | texture.flags() | style;
        (!flags.contains(PolyFlags::INVISIBLE)).then_some((texture, flags))
    }
}

/// An actor drawn as an unlit picture that faces the screen.
#[derive(Debug, Clone)]
pub struct Sprite {
    /// An id that stays the same from tick to tick, and is unique among a frame's sprites.
    pub id: u32,
    /// The actor's `Texture`, one texel of which spans `draw_scale` units.
    pub texture: Arc<Texture>,
    /// The sprite's centre, in the world.
    pub location: Vec3,
    /// `DrawScale`.
    pub draw_scale: f32,
    /// `SpriteProjForward`: the sprite is drawn over whatever is up to this many units nearer.
    pub forward: f32,
    /// `ScaleGlow`.
    pub scale_glow: f32,
    /// `Style`.
    pub style: Style,
}

/// A glow around a light, drawn over all that is nearer.
#[derive(Debug, Clone)]
pub struct Corona {
    /// An id that stays the same from tick to tick, and is unique among a frame's coronas.
    pub id: u32,
    /// The light's `Skin`.
    pub texture: Arc<Texture>,
    /// The light's `Location`.
    pub location: Vec3,
    /// `DrawScale`. At 1 the corona spans 0.8 of a 4:3 screen's width.
    pub draw_scale: f32,
    /// The light's hue and saturation, times its fade.
    pub colour: Vec3,
}

/// A square laid on the level, such as a blob shadow.
#[derive(Debug, Clone)]
pub struct Decal {
    /// An id that stays the same from tick to tick, and is unique among a frame's decals.
    pub id: u32,
    /// The texture, which covers the square once.
    pub texture: Arc<Texture>,
    /// The square's centre, on the surface.
    pub location: Vec3,
    /// The surface's normal. The decal is clipped to the level's and the movers' polygons in that plane.
    pub normal: Vec3,
    /// The direction in which the texture's rows run. It may be zero for a round decal.
    pub direction: Vec3,
    /// The length of the square's side, in world units.
    pub size: f32,
    /// Whether `MultiDecalLevel` is above 0, so that the decal also falls on nearby surfaces that face about the
    /// same way.
    pub spreads: bool,
    /// The grey that multiplies the texture: `ScaleGlow / 2 + AmbientGlow / 256`.
    pub tint: f32,
    /// `Style`.
    pub style: Style,
}

/// The living particles of one `ParticleFX`.
#[derive(Debug, Clone)]
pub struct Emitter {
    /// The first of the actor's `Textures`.
    pub texture: Arc<Texture>,
    /// `Style`.
    pub style: Style,
    /// `RenderPrimitive`.
    pub shape: ParticleShape,
    /// The particles, oldest first.
    pub particles: Vec<Particle>,
}

/// Lends emitters to a renderer one at a time, so that their particles need not be copied into a frame.
pub trait EmitterSource {
    /// Returns at least the number of particles that [`each_emitter`](Self::each_emitter) will lend. A renderer
    /// leaves out emitters beyond that count.
    fn particle_count(&mut self) -> usize;

    /// Calls `show` with each emitter, in slot order.
    fn each_emitter(&mut self, show: &mut dyn FnMut(&Emitter));
}

/// The [`EmitterSource`] of a frame that has no particles.
pub const NO_PARTICLES: &[Emitter] = &[];

impl<T: EmitterSource + ?Sized> EmitterSource for Box<T> {
    fn particle_count(&mut self) -> usize {
        (**self).particle_count()
    }

    fn each_emitter(&mut self, show: &mut dyn FnMut(&Emitter)) {
        (**self).each_emitter(show);
    }
}

impl EmitterSource for &[Emitter] {
    fn particle_count(&mut self) -> usize {
        self.iter().map(|emitter| emitter.particles.len()).sum()
    }

    fn each_emitter(&mut self, show: &mut dyn FnMut(&Emitter)) {
        for emitter in *self {
            show(emitter);
        }
    }
}

/// How particles are drawn, in the order of `RenderPrimitive`'s values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ParticleShape {
    /// A streak along the velocity.
    Line,
    /// A quad that faces the screen.
    #[default]
    Billboard,
    /// A drop, and then a billboard.
    Liquid,
    /// A triangle that faces the screen.
    Shard,
    /// A three-sided tube along the velocity.
    TriTube,
}

/// One particle, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Particle {
    /// How many particles the emitter made before this one.
    pub serial: u32,
    /// The particle's centre, in the world.
    pub location: Vec3,
    /// The velocity, which is zero while a liquid particle drips.
    pub velocity: Vec3,
    /// The particle's full width and length.
    pub size: Vec2,
    /// The angle by which the particle is turned, in radians.
    pub spin: f32,
    /// Red, green and blue, in `0..=1`.
    pub colour: Vec3,
    /// The particle's alpha times the emitter's `ScaleGlow`.
    pub alpha: f32,
}
