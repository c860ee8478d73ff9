// Draws a mesh's depth into a tile of the shadow atlas.

@group(0) @binding(0) var<uniform> shadows: Shadows;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage> points: array<vec4f>;
@group(2) @binding(0) var picture: texture_2d_array<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) is_masked: u32,
}

@vertex
fn vertex(
    @location(0) point: u32,
    @location(1) uv: vec2f,
    @location(2) instance: u32,
    // The shadow's number, times two, plus 1 if the faces are masked.
    @location(3) flags: u32,
    @location(4) uv_scale: f32,
) -> Fragment {
    let position = points[instances[instance].first_point + point].xyz;
    return Fragment(shadow_clip(shadows.all[flags >> 1u], position), uv * uv_scale, flags & 1u);
}

@fragment
fn fragment(in: Fragment) {
    if in.is_masked != 0u && textureSampleLevel(picture, picture_sampler, in.uv, 0, 0.0).a < 0.5 {
        discard;
    }
}
