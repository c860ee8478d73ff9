// What meshes, quads and decals share: a texel times a tint.

@group(2) @binding(0) var picture: texture_2d_array<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) tint: vec4f,
    @location(2) @interpolate(flat) flags: u32,
    @location(3) fog: vec3f,
}

fn painted(world: vec3f, uv: vec2f, tint: vec4f, flags: u32) -> Fragment {
    let modulates = (flags & (MODULATED | TRANSLUCENT)) == MODULATED;
    let position = view.to_clip * vec4f(world - view.eye, 1.0);
    return Fragment(position, uv, select(saturate(tint), vec4f(1.0), modulates), flags, vec3f());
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
    return textureSampleBias(picture, picture_sampler, in.uv, 0, LOD_BIAS) * in.tint + vec4f(in.fog, 0.0);
}

@fragment
fn masked(in: Fragment) -> @location(0) vec4f {
    let texel = textureSampleBias(picture, picture_sampler, in.uv, 0, LOD_BIAS);
    if (in.flags & (MASKED | TRANSLUCENT)) == MASKED && texel.a <= 127.0 / 255.0 {
        discard;
    }
    return texel * in.tint + vec4f(in.fog, 0.0);
}

