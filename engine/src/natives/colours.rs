//! The operators on `Color`, which `Actor` declares. Each channel saturates at 0 and 255.

use wandwork_script::{Native, native};

use crate::engine::Engine;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "Add_ColorColor", |a: Colour, b: Colour| combine(a, b, u8::saturating_add)),
    native!("Actor", "Subtract_ColorColor", |a: Colour, b: Colour| combine(a, b, u8::saturating_sub)),
    native!("Actor", "Multiply_ColorFloat", scale),
    native!("Actor", "Multiply_FloatColor", |by: f32, colour: Colour| scale(colour, by)),
];

type Colour = [u8; 4];

fn combine(a: Colour, b: Colour, operator: fn(u8, u8) -> u8) -> Colour {
    std::array::from_fn(|channel| operator(a[channel], b[channel]))
}

/// Scales red, green and blue, and keeps the alpha.
fn scale([red, green, blue, alpha]: Colour, by: f32) -> Colour {
    let [red, green, blue] = [red, green, blue].map(|channel| (f32::from(channel) * by) as u8);
    [red, green, blue, alpha]
}
