//! Where a mesh, its bones and its weapon stand in the world.

use glam::{Affine3A, Mat3, Vec3, Vec3A};
use wandwork_package::Rotator;
use wandwork_package::portable;

use super::{Mesh, Pose, WeaponAttachment};

/// Retail lowers a mesh that stands on the bottom of its collision cylinder by this many units, because the
/// cylinder hovers over the floor.
const FLOOR_GAP: f32 = 2.5;

/// The fields of an actor that place its mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeshPlacement {
    /// `Location`.
    pub location: Vec3,
    /// `Rotation`.
    pub rotation: Rotator,
    /// `PrePivot`. It turns with the actor only if the mesh is skeletal.
    pub pre_pivot: Vec3,
    /// `DrawScale`.
    pub draw_scale: f32,
    /// HP1's `Wideness`, which scales a skeletal mesh's X and Y. 128 leaves them alone.
    pub wideness: u8,
    /// `CollisionHeight`, if a skeletal mesh is to stand on the floor: that is, if the actor has `bAlignBottom`,
    /// `bCollideWorld`, physics, and a `CollideType` other than `CT_Shape`.
    pub stands_at: Option<f32>,
}

impl Default for MeshPlacement {
    fn default() -> Self {
        Self {
            location: Vec3::ZERO,
            rotation: Rotator::ZERO,
            pre_pivot: Vec3::ZERO,
            draw_scale: 1.0,
            wideness: 128,
            stands_at: None,
        }
    }
}

impl Mesh {
    /// The transform from mesh space to the world. Root motion applies it to vectors.
    pub fn to_world(&self, placement: &MeshPlacement) -> Affine3A {
        let (axes, mut scale) = (placement.rotation.axes(), self.scale * placement.draw_scale);
        let mut offset = placement.pre_pivot;
        if !self.bones.is_empty() {
            let wide = f32::from(placement.wideness) / 128.0;
            scale *= Vec3::new(wide, wide, 1.0);
            let lift = |height| (self.origin.z - self.bounds.min.z) * scale.z - height - FLOOR_GAP;
            offset = axes * (offset + Vec3::Z * placement.stands_at.map_or(0.0, lift));
        }
        let matrix = axes * self.axes * Mat3::from_diagonal(scale);
        Affine3A::from_mat3_translation(matrix, placement.location + offset - matrix * self.origin)
    }

    /// A bone's position and unit axes in the world, or `None` if the mesh lacks the bone.
    pub fn bone_frame(&self, pose: &Pose, to_world: &Affine3A, bone: usize) -> Option<Affine3A> {
        let frame = *to_world * *pose.bones().get(bone)?;
        let x = frame.matrix3.x_axis;
        Some(orthonormal_frame(frame.translation, x, portable::cross(frame.matrix3.z_axis, x)))
    }

    /// The position and unit axes in the world at which the mesh holds a weapon, or `None` if it cannot hold one.
    ///
    /// To draw the weapon, multiply this by its mesh's [`Mesh::to_world`] for a placement that has only a scale.
    pub fn weapon_frame(&self, pose: &Pose, to_world: &Affine3A) -> Option<Affine3A> {
        Some(match self.weapon_attachment.as_ref()? {
            WeaponAttachment::Triangle(corners) => {
                let [a, b, c] =
                    corners.map(|point| to_world.transform_point3a(self.morphed(pose, point).into()));
                orthonormal_frame(a.midpoint(c), b - a, portable::cross(b - a, c - a))
            }
            WeaponAttachment::Bone(bone, adjust) => {
                let frame = *to_world * *pose.bones().get(*bone)? * *adjust;
                let x = frame.matrix3.x_axis;
                // This order of the cross product makes the weapon's Z the opposite of the bone's, as in retail.
                orthonormal_frame(frame.translation, x, portable::cross(x, frame.matrix3.z_axis))
            }
        })
    }
}

/// Builds a frame with unit axes from `x` and `y`, which must be at right angles.
fn orthonormal_frame(origin: Vec3A, x: Vec3A, y: Vec3A) -> Affine3A {
    let x = x.normalize_or(Vec3A::X);
    let y = y.try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Affine3A::from_cols(x, y, portable::cross(x, y), origin)
}
