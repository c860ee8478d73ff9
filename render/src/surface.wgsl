// BSP surfaces and movers: a texel times a lumel, then detail or fog.

struct PanOffsets {
    // Each zone's auto pan, and then the small wavy offset, in texels.
    pans: array<vec2f, 64>,
    wobble: vec2f,
}

struct Material {
    texel_size: vec2f,
    layer: u32,
    flags: u32,
    macro_texel_size: vec2f,
    detail_texel_size: vec2f,
    macro_layer: u32,
    detail_layer: u32,
}

const BRIGHTEST_LUMEL = 2.0;
// This flag travels with the material's flags, in the bit of "not solid", which drawing never reads.
const FOGGED = 0x8u;
// Retail shows a detail texture within this distance. Each further layer scales the distance and the texture by the
// two steps.
const DETAIL_REACH = 380.0;
const DETAIL_REACH_STEP = 0.2368;
const DETAIL_SCALE_STEP = 4.223;

@group(1) @binding(0) var<storage> pan_offsets: PanOffsets;
@group(1) @binding(1) var<storage> materials: array<Material>;
// The transforms by instance number: the level's, then each mover's.
@group(1) @binding(2) var<storage> placements: array<mat4x4f>;
@group(1) @binding(3) var lightmaps: texture_2d_array<f32>;
@group(1) @binding(4) var lightmap_sampler: sampler;
@group(1) @binding(5) var overlays: texture_2d_array<f32>;
// What script has added to each zone's ambient light. It is not summed into the lightmaps, because zones share them.
@group(1) @binding(6) var<uniform> ambient_changes: array<vec4f, 64>;

@group(2) @binding(0) var textures: texture_2d_array<f32>;
@group(2) @binding(1) var texture_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) texels: vec2f,
    @location(2) lumels: vec2f,
    @location(3) material: u32,
    @location(4) page_and_zone: vec2u,
    @location(5) pan: vec2i,
}

struct Fragment {
    // The position is invariant, so that polygons drawn by different pipelines meet without cracks.
    @builtin(position) @invariant position: vec4f,
    @location(0) uv: vec2f,
    // Centroid sampling keeps this within the polygon. Otherwise a sample at an edge could read a neighbour in the
    // atlas.
    @location(1) @interpolate(perspective, centroid) light_uv: vec2f,
    @location(2) from_eye: vec3f,
    // The coordinates in the macro texture, then in the detail texture.
    @location(3) overlay_uvs: vec4f,
    // The texture's layer, the lightmap's page with the zone in its high half, and the layers of the macro and detail
    // textures, which are -1 if absent.
    @location(4) @interpolate(flat) layers: vec4i,
    @location(5) @interpolate(flat) flags: u32,
    // The distance along the view's axis.
    @location(6) depth: f32,
}

@vertex
fn vertex(in: Vertex, @builtin(instance_index) instance: u32) -> Fragment {
    return placed(in, instance);
}

fn placed(in: Vertex, instance: u32) -> Fragment {
    let material = materials[in.material];
    let pans = (vec2u(material.flags) & vec2u(AUTO_PAN_U, AUTO_PAN_V)) != vec2u();
    let texels = in.texels + vec2f(in.pan)
        + select(vec2f(), pan_offsets.pans[in.page_and_zone.y], pans)
        + select(vec2f(), pan_offsets.wobble, (material.flags & SMALL_WAVY) != 0u);
    let from_eye = (placements[instance] * vec4f(in.position, 1.0)).xyz - view.eye;
    let is_fogged = has_fog(in.page_and_zone.y) && (material.flags & (TRANSLUCENT | UNLIT)) == 0u;
    let has_detail = material.detail_texel_size.x != 0.0 && view.shows_detail != 0u && !is_fogged;
    let clip = view.to_clip * vec4f(from_eye, 1.0);
    return Fragment(
        clip,
        texels * material.texel_size,
        in.lumels / vec2f(textureDimensions(lightmaps)),
        from_eye,
        vec4f((in.texels + 0.5) * material.macro_texel_size, in.texels * material.detail_texel_size),
        vec4i(
            i32(material.layer),
            i32(in.page_and_zone.x | (in.page_and_zone.y << 16u)),
            select(-1, i32(material.macro_layer), material.macro_texel_size.x != 0.0),
            select(-1, i32(material.detail_layer), has_detail),
        ),
        (material.flags & ~FOGGED) | select(0u, FOGGED, is_fogged),
        clip.w,
    );
}

// A dynamic light's intensity at one pixel. It follows `EvaluatedLight::intensity`, which bakes the lightmaps.
fn intensity(light: DynamicLight, offset: vec3f, normal: vec3f, lumel: vec2u) -> f32 {
    let away = unit_or(offset, normal);
    let distance = length(offset) / light.radius;
    let t = min(distance, 1.0);
    let incidence = array(abs(dot(away, normal)), max(-dot(light.axis, normal), 0.0), 1.0)[light.source];
    let plain = min(light.boost * (1.0 - t * t * (3.0 - 2.0 * t)) * incidence, 1.0);
    switch light.effect {
        case 1u: {
            let mixed = (lumel.x ^ (lumel.y << 12u) ^ (light.seed * 0x2C1B3C6Du)) * 0x9E3779B1u;
            return plain * mix(light.amount, 1.0, f32(((mixed ^ (mixed >> 15u)) * 0x85EBCA6Bu) >> 24u) / 256.0);
        }
        case 2u: {
            let within = max(1.0 - (1.0 - dot(away, light.axis)) / light.amount, 0.0);
            return plain * within * within;
        }
        case 3u: { return plain * (0.6 + 0.4 * sin(0.04 * length(offset) + light.amount)); }
        case 4u: { return max(1.0 - 10.0 * abs(distance - 0.9), 0.0); }
        case 5u: { return max(1.0 - dot(offset.xy, offset.xy) / (light.radius * light.radius), 0.0); }
        default: { return plain; }
    }
}

fn lumel_at(in: Fragment) -> vec3f {
    let lumel = textureSampleLevel(lightmaps, lightmap_sampler, in.light_uv, in.layers.y & 0xFFFF, 0.0).rgb * BRIGHTEST_LUMEL;
    return clamp(lumel + ambient_changes[in.layers.y >> 16u].rgb, vec3f(), vec3f(BRIGHTEST_LUMEL));
}

fn with_dynamic_lights(in: Fragment, baked: vec3f) -> vec3f {
    var light = baked;
    let across = cross(dpdx(in.from_eye), dpdy(in.from_eye));
    for (var index = 0u; index < view.light_count; index++) {
        let dynamic_light = view.lights[index];
        if (dynamic_light.special != 0u) == ((in.flags & SPECIAL_LIT) != 0u) {
            let normal = normalize(across) * -sign(dot(across, in.from_eye));
            let lumel = vec2u(in.light_uv * vec2f(textureDimensions(lightmaps)));
            let offset = in.from_eye - (dynamic_light.location - view.eye);
            let added = dynamic_light.colour * intensity(dynamic_light, offset, normal, lumel);
            light = clamp(light + added, vec3f(), vec3f(BRIGHTEST_LUMEL));
        }
    }
    return light;
}

fn lit(in: Fragment) -> vec4f {
    return shaded(in, with_dynamic_lights(in, lumel_at(in)), 1.0);
}

// The surface's colour under this light, with no channel above `brightest`.
fn shaded(in: Fragment, light: vec3f, brightest: f32) -> vec4f {
    let texel = textureSampleBias(textures, texture_sampler, in.uv, in.layers.x, LOD_BIAS);
    let steps = array(dpdx(in.overlay_uvs) * exp2(LOD_BIAS), dpdy(in.overlay_uvs) * exp2(LOD_BIAS));
    var colour = texel.rgb;
    if in.layers.z >= 0 {
        let large = textureSampleGrad(overlays, lightmap_sampler, in.overlay_uvs.xy, in.layers.z, steps[0].xy, steps[1].xy);
        colour = saturate(2.0 * colour * large.rgb);
    }
    colour = min(colour * select(light, vec3f(1.0), (in.flags & UNLIT) != 0u), vec3f(brightest));
    if in.layers.w >= 0 {
        // The detail texture is applied up to three times, each finer than the last and seen only from nearer.
        var scale = 1.0;
        for (var reach = DETAIL_REACH; reach > in.depth && scale < 20.0; reach *= DETAIL_REACH_STEP) {
            let uv = in.overlay_uvs.zw * scale;
            let fine = textureSampleGrad(overlays, lightmap_sampler, uv, in.layers.w, steps[0].zw * scale, steps[1].zw * scale);
            let share = saturate(100.0 * (reach / in.depth - 1.0) / 255.0);
            colour = min(2.0 * colour * mix(vec3f(128.0 / 255.0), fine.rgb, share), vec3f(brightest));
            scale *= DETAIL_SCALE_STEP;
        }
    }
    if (in.flags & FOGGED) != 0u {
        let fog = fog_before(in.from_eye);
        colour = fog.rgb + colour * (1.0 - fog.a);
    }
    return vec4f(colour, texel.a);
}

// This entry point is apart from `masked`, because a shader that can discard forgoes the early depth test.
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

// Draws a sky, mirror or warp surface. The other view's picture is bound as the texture.
@fragment
fn opening(in: Fragment) -> @location(0) vec4f {
    return textureLoad(textures, vec2u(in.position.xy), 0, 0);
}

@fragment
fn flipped_opening(in: Fragment) -> @location(0) vec4f {
    return flipped_texel(vec2u(in.position.xy));
}

fn flipped_texel(pixel: vec2u) -> vec4f {
    return textureLoad(textures, vec2u(textureDimensions(textures).x - 1u - pixel.x, pixel.y), 0, 0);
}
