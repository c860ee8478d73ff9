// Meshes, lit at each pixel, and quads and decals, in the enhanced look.

// The original look cuts a mesh's light off at 1. Here it may rise this much further, ever more slowly.
const HEADROOM = 0.3;

// What a mesh's pixel needs besides a `Fragment`.
struct OnMesh {
    @location(4) from_eye: vec3f,
    @location(5) normal: vec3f,
    @location(6) @interpolate(flat) instance: u32,
}

// A `Fragment` and then an `OnMesh`, since a vertex shader can return only one struct.
struct MeshFragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) tint: vec4f,
    @location(2) @interpolate(flat) flags: u32,
    @location(3) fog: vec3f,
    @location(4) from_eye: vec3f,
    @location(5) normal: vec3f,
    @location(6) @interpolate(flat) instance: u32,
}

@vertex
fn enhanced_mesh(in: Corner) -> MeshFragment {
    let at = posed(in);
    let out = painted_corner(in, at, vec3f(1.0));
    return MeshFragment(out.position, out.uv, out.tint, out.flags, out.fog, at.position - view.eye, at.normal, in.instance);
}

// The texel times the tint, with fog. Alpha is the texel's alone.
fn tinted(in: Fragment, light: vec3f) -> vec4f {
    let texel = textureSampleBias(picture, picture_sampler, in.uv, 0, LOD_BIAS);
    return vec4f(texel.rgb * in.tint.rgb * light + in.fog, texel.a);
}

fn lit_mesh(in: Fragment, on: OnMesh) -> vec4f {
    var light = vec3f(1.0);
    if takes_light(in.flags) && (in.flags & (MODULATED | TRANSLUCENT)) != MODULATED {
        let point = on.from_eye + view.eye;
        let normal = unit_or(on.normal, vec3f());
        let ambient = instances[on.instance].ambient;
        let direct = light_at(on.instance, point, normal, unit_or(-on.from_eye, normal)) - ambient;
        light = max(ambient + shadowed(direct, point, normal, 0u, true) + glow_at(point, normal), vec3f());
        light = min(light, vec3f(1.0)) + HEADROOM * (1.0 - exp(min(1.0 - light, vec3f())));
    }
    return tinted(in, light);
}

fn blended_paint(in: Fragment, colour: vec4f) -> vec4f {
    return blended(colour, (in.flags & (MASKED | TRANSLUCENT)) == MASKED) * vec4f(vec3f(1.0), in.tint.a);
}

@fragment
fn opaque_mesh(in: Fragment, on: OnMesh) -> @location(0) vec4f {
    return solid(lit_mesh(in, on).rgb, in.position);
}

@fragment
fn masked_mesh(in: Fragment, on: OnMesh) -> Cutout {
    return cut_out(lit_mesh(in, on), in.position);
}

@fragment
fn blended_mesh(in: Fragment, on: OnMesh) -> @location(0) vec4f {
    return blended_paint(in, lit_mesh(in, on));
}

@fragment
fn enhanced_opaque(in: Fragment) -> @location(0) vec4f {
    return solid(tinted(in, vec3f(1.0)).rgb, in.position);
}

@fragment
fn enhanced_masked(in: Fragment) -> Cutout {
    return cut_out(tinted(in, vec3f(1.0)), in.position);
}

@fragment
fn enhanced_blended(in: Fragment) -> @location(0) vec4f {
    return blended_paint(in, tinted(in, vec3f(1.0)));
}
