// BSP surfaces and movers: a texel times a lumel.

struct View {
    // From a point relative to the eye.
    to_clip: mat4x4f,
    eye: vec4f,
}

struct Motion {
    // In texels: each zone's auto pan, then the small wavy offset.
    pans: array<vec2f, 64>,
    wobble: vec2f,
}

struct Material {
    texel_size: vec2f,
    layer: u32,
    flags: u32,
}

const MASKED = 0x2u;
const AUTO_PAN_U = 0x200u;
const AUTO_PAN_V = 0x400u;
const SMALL_WAVY = 0x2000u;
const UNLIT = 0x400000u;
const LOD_BIAS = -0.5;
const BRIGHTEST_LUMEL = 2.0;

@group(0) @binding(0) var<uniform> view: View;

@group(1) @binding(0) var<storage> motion: Motion;
@group(1) @binding(1) var<storage> materials: array<Material>;
// By instance: the level, then each mover.
@group(1) @binding(2) var<storage> placements: array<mat4x4f>;
@group(1) @binding(3) var lightmaps: texture_2d_array<f32>;
@group(1) @binding(4) var lightmap_sampler: sampler;

@group(2) @binding(0) var textures: texture_2d_array<f32>;
@group(2) @binding(1) var texture_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) texels: vec2f,
    @location(2) lumels: vec2f,
    @location(3) material: u32,
    @location(4) page_and_zone: vec2u,
}

struct Fragment {
    // Invariant, so that polygons drawn by different pipelines meet without cracks.
    @builtin(position) @invariant position: vec4f,
    @location(0) uv: vec2f,
    // Within the polygon, or a sample at its edge could read a neighbour in the atlas.
    @location(1) @interpolate(perspective, centroid) light_uv: vec2f,
    @location(2) @interpolate(flat) layer: u32,
    @location(3) @interpolate(flat) page: u32,
    @location(4) @interpolate(flat) flags: u32,
}

@vertex
fn vertex(in: Vertex, @builtin(instance_index) instance: u32) -> Fragment {
    let material = materials[in.material];
    let pans = (vec2u(material.flags) & vec2u(AUTO_PAN_U, AUTO_PAN_V)) != vec2u();
    let texels = in.texels
        + select(vec2f(), motion.pans[in.page_and_zone.y], pans)
        + select(vec2f(), motion.wobble, (material.flags & SMALL_WAVY) != 0u);
    let world = placements[instance] * vec4f(in.position, 1.0);
    return Fragment(
        view.to_clip * vec4f(world.xyz - view.eye.xyz, 1.0),
        texels * material.texel_size,
        in.lumels / vec2f(textureDimensions(lightmaps)),
        material.layer,
        in.page_and_zone.x,
        material.flags,
    );
}

fn lit(in: Fragment) -> vec4f {
    let texel = textureSampleBias(textures, texture_sampler, in.uv, in.layer, LOD_BIAS);
    let lumel = textureSampleLevel(lightmaps, lightmap_sampler, in.light_uv, in.page, 0.0).rgb;
    let light = select(lumel * BRIGHTEST_LUMEL, vec3f(1.0), (in.flags & UNLIT) != 0u);
    return vec4f(texel.rgb * light, texel.a);
}

// Apart from `masked`, because a shader that can discard forgoes the early depth test.
@fragment
fn opaque(in: Fragment) -> @location(0) vec4f {
    return lit(in);
}

@fragment
fn masked(in: Fragment) -> @location(0) vec4f {
    let colour = lit(in);
    if (in.flags & MASKED) != 0u && colour.a <= 127.0 / 255.0 {
        discard;
    }
    return colour;
}

// A window onto another view, whose picture is bound as the texture.
@fragment
fn opening(in: Fragment) -> @location(0) vec4f {
    return textureLoad(textures, vec2u(in.position.xy), 0, 0);
}
