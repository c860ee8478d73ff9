// Rectangles on the screen: tiles, coronas, the flash, and pictures of other views.

const MASKED = 0x2u;
// Retail's bias toward the sharper mip.
const LOD_BIAS = -0.5;

@group(2) @binding(0) var picture: texture_2d_array<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

// Each rectangle is its top left corner and then its bottom right one.
struct Quad {
    // The screen runs from 0 to 1 across and down.
    @location(0) rect: vec4f,
    @location(1) uv: vec4f,
    @location(2) tint: vec4f,
    @location(3) flags: u32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) limits: vec4f,
    @location(2) @interpolate(flat) tint: vec4f,
    @location(3) @interpolate(flat) flags: u32,
}

@vertex
fn vertex(in: Quad, @builtin(vertex_index) index: u32) -> Fragment {
    let far = array(vec2u(), vec2u(1u, 0u), vec2u(1u), vec2u(), vec2u(1u), vec2u(0u, 1u))[index] == vec2u(1u);
    let at = select(in.rect.xy, in.rect.zw, far) * 2.0 - 1.0;
    // Sampling keeps half a texel inside the tile, or its neighbours in the texture would show as seams.
    let middle = (in.uv.xy + in.uv.zw) / 2.0;
    let reach = max(abs(in.uv.zw - middle) - 0.5 / vec2f(textureDimensions(picture)), vec2f());
    let limits = vec4f(middle - reach, middle + reach);
    return Fragment(vec4f(at.x, -at.y, 0.0, 1.0), select(in.uv.xy, in.uv.zw, far), limits, in.tint, in.flags);
}

@fragment
fn tile(in: Fragment) -> @location(0) vec4f {
    let sharper = exp2(LOD_BIAS);
    let uv = clamp(in.uv, in.limits.xy, in.limits.zw);
    let texel = textureSampleGrad(picture, picture_sampler, uv, 0, dpdx(in.uv) * sharper, dpdy(in.uv) * sharper);
    if (in.flags & MASKED) != 0u && texel.a <= 127.0 / 255.0 {
        discard;
    }
    return texel * in.tint;
}

@fragment
fn plain(in: Fragment) -> @location(0) vec4f {
    return in.tint;
}
