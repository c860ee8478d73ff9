// What surfaces and meshes share in the enhanced look: shadows, the glow of spells, and how pixels are written.

struct Glow {
    location: vec3f,
    radius: f32,
    colour: vec3f,
}

struct Enhanced {
    // How far the traced light has faded in.
    traced_share: f32,
    samples: u32,
    glow_count: u32,
    glows: array<Glow, 8>,
    // Each zone's ambient light on surfaces.
    ambient: array<vec4f, 64>,
}

struct Cutout {
    @location(0) colour: vec4f,
    @builtin(sample_mask) mask: u32,
}

// Some light is left in the deepest shadow, for what would bounce into it.
const DEEPEST_SHADOW = 0.8;
const LUMA = vec3f(0.3, 0.55, 0.15);

@group(3) @binding(0) var<uniform> enhanced: Enhanced;
@group(3) @binding(1) var<uniform> shadows: Shadows;
@group(3) @binding(2) var shadow_atlas: texture_depth_2d;
@group(3) @binding(3) var shadow_sampler: sampler_comparison;

// How much of a shadow's light is hidden at a point of its clip space.
fn occlusion(number: u32, clip: vec4f) -> f32 {
    let shadow = &shadows.all[number];
    let tiles = f32(shadows.tiles_across);
    let texel = tiles / f32(textureDimensions(shadow_atlas).x);
    // The edge softens with the distance behind the caster.
    let blur = max(texel, 0.012 * (clip.w - (*shadow).near) / ((*shadow).far - (*shadow).near));
    let tile = vec2f(vec2u(number % shadows.tiles_across, number / shadows.tiles_across));
    let centre = vec2f(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
    var lit = 0.0;
    for (var tap = 0u; tap < 8u; tap++) {
        let angle = 2.4 * f32(tap);
        let place = centre + vec2f(cos(angle), sin(angle)) * (min(blur, 0.04) * sqrt((f32(tap) + 0.5) / 8.0));
        let uv = (tile + clamp(place, vec2f(texel), vec2f(1.0 - texel))) / tiles;
        lit += textureSampleCompareLevel(shadow_atlas, shadow_sampler, uv, clip.z / clip.w);
    }
    return (1.0 - lit / 8.0) * (1.0 - smoothstep(mix((*shadow).far, (*shadow).end, 0.6), (*shadow).end, clip.w));
}

// Takes the shadows out of the direct light at a point. A mover gives its instance number, so as not to shadow itself.
fn shadowed(direct: vec3f, point: vec3f, normal: vec3f, mover: u32, is_mesh: bool) -> vec3f {
    var hidden = vec3f();
    for (var number = 0u; number < shadows.count; number++) {
        let shadow = shadows.all[number];
        let clip = shadow_clip(shadow, point);
        // A mesh has too few faces to shadow itself cleanly, so it takes only the shadows of what is wholly before it.
        let start = select(shadow.near, shadow.far, is_mesh && shadow.mover == 0u);
        let is_own = shadow.mover != 0u && shadow.mover == mover;
        if !is_own && clip.w > start && clip.w < shadow.end && max(abs(clip.x), abs(clip.y)) < clip.w {
            let falloff = shadow.boost * (1.0 - smoothstep(0.0, shadow.radius, distance(shadow.origin, point)));
            let arriving = shadow.colour * saturate(falloff * dot(normal, normalize(shadow.origin - point)));
            // A point with much less light than this one would give it is in the level's own shadow already.
            let presence = smoothstep(0.35, 0.8, dot(direct, LUMA) / max(dot(arriving, LUMA), 1e-3));
            hidden += arriving * presence * occlusion(number, clip);
        }
    }
    return direct - min(hidden, max(direct, vec3f()) * DEEPEST_SHADOW);
}

fn glow_at(point: vec3f, normal: vec3f) -> vec3f {
    var total = vec3f();
    for (var number = 0u; number < enhanced.glow_count; number++) {
        let glow = enhanced.glows[number];
        let offset = glow.location - point;
        let nearness = max(1.0 - length(offset) / glow.radius, 0.0);
        total += glow.colour * nearness * nearness * saturate(0.25 + 0.75 * dot(normal, unit_or(offset, normal)));
    }
    return total;
}

// What a solid pixel leaves: its colour, and its distance along the view's axis.
fn solid(colour: vec3f, position: vec4f) -> vec4f {
    return vec4f(colour, 1.0 / max(position.z, 2e-5));
}

// Covers as many of a pixel's samples as lie outside the texture's holes, so that their edges are smoothed too.
fn cut_out(colour: vec4f, position: vec4f) -> Cutout {
    let coverage = saturate((colour.a - 0.5) / max(fwidth(colour.a), 1e-3) + 0.5);
    let count = u32(coverage * f32(enhanced.samples) + 0.5);
    if count == 0u {
        discard;
    }
    return Cutout(solid(colour.rgb, position), (1u << count) - 1u);
}

// The blends were made for colours of at most 1.
fn blended(colour: vec4f, has_holes: bool) -> vec4f {
    if has_holes && colour.a <= 127.0 / 255.0 {
        discard;
    }
    return saturate(colour);
}

