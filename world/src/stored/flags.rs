//! The flags of BSP nodes and of surfaces.

use wandwork_package::{Malformed, Reader, Stored, Writer};

bitflags::bitflags! {
    /// A BSP node's flags. Files also hold scratch bits, which are kept.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct NodeFlags: u8 {
        /// The node divides space but bounds no solid.
        const NOT_SOLID = 0x01;
        /// The node's polygon is masked.
        const SHOOT_THROUGH = 0x02;
        /// The node's polygon is invisible or a portal.
        const SEE_THROUGH = 0x04;
        /// The node was added after the tree was built.
        const NEW = 0x20;
        const _ = !0;
    }

    /// The flags of a surface, a polygon or a mesh's material. Unnamed bits are kept.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
    pub struct PolyFlags: u32 {
        const INVISIBLE = 0x1;
        /// Palette index 0 is a hole.
        const MASKED = 0x2;
        const TRANSLUCENT = 0x4;
        const NOT_SOLID = 0x8;
        const ENVIRONMENT = 0x10;
        const SEMISOLID = 0x20;
        const MODULATED = 0x40;
        /// The surface shows the sky, as with `bFakeBackdrop`.
        const BACKDROP = 0x80;
        const TWO_SIDED = 0x100;
        const AUTO_PAN_U = 0x200;
        const AUTO_PAN_V = 0x400;
        const NO_SMOOTH = 0x800;
        /// In HP1, a pawn can climb the surface.
        const HIGH_LEDGE = 0x1000;
        const SMALL_WAVY = 0x2000;
        /// Only lights with `bSpecialLit` fall on the surface.
        const SPECIAL_LIT = 0x10_0000;
        const UNLIT = 0x40_0000;
        const PORTAL = 0x400_0000;
        const MIRROR = 0x800_0000;
        /// The surface is blended by its texture's alpha.
        const HIGHLIGHTED = 0x1000_0000;
        const _ = !0;
    }
}

/// The booleans of script's `Texture` that stand for the bits of its flags, lowest first. A texture's `bHighLedge` is
/// not a surface's [`PolyFlags::HIGH_LEDGE`], whose bit is `bBigWavy` here.
#[rustfmt::skip]
pub const TEXTURE_FLAGS: [&str; 28] = [
    "bInvisible", "bMasked", "bTransparent", "bNotSolid", "bEnvironment", "bSemisolid", "bModulate", "bFakeBackdrop",
    "bTwoSided", "bAutoUPan", "bAutoVPan", "bNoSmooth", "bBigWavy", "bSmallWavy", "bWaterWavy", "bLowShadowDetail",
    "bNoMerge", "bCloudWavy", "bDirtyShadows", "bHighLedge", "bSpecialLit", "bGouraud", "bUnlit", "bHighShadowDetail",
    "bMemorized", "bSelected", "bPortal", "bMirrored",
];

macro_rules! stored_as_bits {
    ($($flags:ty),+) => {$(
        impl Stored for $flags {
            #[inline]
            fn read(reader: &mut Reader) -> Result<Self, Malformed> {
                reader.read().map(Self::from_bits_retain)
            }

            fn write(&self, writer: &mut Writer) {
                writer.write(&self.bits());
            }
        }
    )+};
}

stored_as_bits!(NodeFlags, PolyFlags);
