// What meshes, quads and decals share: a texel times a tint.

struct View {
    // From a point relative to the eye.
    to_clip: mat4x4f,
    eye: vec4f,
}

const MASKED = 0x2u;
const TRANSLUCENT = 0x4u;
const ENVIRONMENT = 0x10u;
const MODULATED = 0x40u;
const UNLIT = 0x400000u;
const LOD_BIAS = -0.5;

@group(0) @binding(0) var<uniform> view: View;
@group(2) @binding(0) var picture: texture_2d_array<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) tint: vec4f,
    @location(2) @interpolate(flat) flags: u32,
}

fn painted(world: vec3f, uv: vec2f, tint: vec4f, flags: u32) -> Fragment {
    let modulates = (flags & (MODULATED | TRANSLUCENT)) == MODULATED;
    let position = view.to_clip * vec4f(world - view.eye.xyz, 1.0);
    return Fragment(position, uv, select(saturate(tint), vec4f(1.0), modulates), flags);
}

fn unit_or(direction: vec3f, fallback: vec3f) -> vec3f {
    let square = dot(direction, direction);
    return select(fallback, direction * inverseSqrt(square), square > 1e-12);
}

@vertex
fn decal(
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) tint: f32,
    @builtin(instance_index) flags: u32,
) -> Fragment {
    return painted(position, uv, vec4f(vec3f(tint), 1.0), flags);
}

@fragment
fn opaque(in: Fragment) -> @location(0) vec4f {
    return textureSampleBias(picture, picture_sampler, in.uv, 0, LOD_BIAS) * in.tint;
}

@fragment
fn masked(in: Fragment) -> @location(0) vec4f {
    let texel = textureSampleBias(picture, picture_sampler, in.uv, 0, LOD_BIAS);
    if (in.flags & (MASKED | TRANSLUCENT)) == MASKED && texel.a <= 127.0 / 255.0 {
        discard;
    }
    return texel * in.tint;
}

