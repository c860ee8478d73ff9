// BSP surfaces and movers in the enhanced look.

struct TracedVertex {
    texels: vec2f,
    page: i32,
    has_changing: u32,
    lights: vec4u,
    limits: vec4f,
}

struct MoverLight {
    bounce: vec3f,
    // How much of its light the mover takes from where it is, and not from where it was lit.
    share: f32,
    lights: array<Light, 4>,
}

@group(3) @binding(4) var<storage> traced_vertices: array<TracedVertex>;
@group(3) @binding(5) var<storage> light_colours: array<vec4f>;
@group(3) @binding(6) var<storage> mover_lights: array<MoverLight>;
@group(3) @binding(7) var steady_pages: texture_2d_array<f32>;
@group(3) @binding(8) var changing_pages: texture_2d_array<f32>;

// What a pixel needs besides a `Fragment`.
struct Traced {
    @location(7) texels: vec2f,
    // The page, whether it has changing lights, the zone and the instance.
    @location(8) @interpolate(flat) numbers: vec4i,
    @location(9) @interpolate(flat) lights: vec4u,
    @location(10) @interpolate(flat) limits: vec4f,
}

// A `Fragment` and then a `Traced`, since a vertex shader can return only one struct.
struct TracedFragment {
    @builtin(position) @invariant position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) light_uv: vec2f,
    @location(2) from_eye: vec3f,
    @location(3) overlay_uvs: vec4f,
    @location(4) @interpolate(flat) layers: vec4i,
    @location(5) @interpolate(flat) flags: u32,
    @location(6) depth: f32,
    @location(7) texels: vec2f,
    @location(8) @interpolate(flat) numbers: vec4i,
    @location(9) @interpolate(flat) lights: vec4u,
    @location(10) @interpolate(flat) limits: vec4f,
}

@vertex
fn enhanced_vertex(in: Vertex, @builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> TracedFragment {
    let out = placed(in, instance);
    var traced = TracedVertex(vec2f(), -1, 0u, vec4u(), vec4f());
    if enhanced.traced_share > 0.0 {
        traced = traced_vertices[index];
    }
    return TracedFragment(
        out.position, out.uv, out.light_uv, out.from_eye, out.overlay_uvs, out.layers, out.flags, out.depth,
        traced.texels,
        vec4i(traced.page, i32(traced.has_changing), i32(in.page_and_zone.y), i32(instance)),
        traced.lights,
        traced.limits,
    );
}

// A mover's light where it now is, by the lightmaps' formula.
fn light_on_mover(mover: i32, point: vec3f, normal: vec3f) -> vec3f {
    var total = mover_lights[mover].bounce;
    for (var index = 0; index < 4 && mover_lights[mover].lights[index].radius > 0.0; index++) {
        let light = mover_lights[mover].lights[index];
        let offset = light.location - point;
        let to_light = select(unit_or(offset, normal), -light.forward, light.source == PLANE_LIGHT);
        let incidence = select(max(dot(normal, to_light), 0.0), 1.0, light.source == AMBIENT_LIGHT);
        total += 2.0 * light.colour * min(light.boost * (1.0 - smoothstep(0.0, light.radius, length(offset))) * incidence, 1.0);
    }
    return total;
}

fn relit(in: Fragment, traced: Traced) -> vec4f {
    let across = cross(dpdx(in.from_eye), dpdy(in.from_eye));
    let normal = unit_or(across, vec3f()) * -sign(dot(across, in.from_eye));
    let point = in.from_eye + view.eye;
    var ambient = enhanced.ambient[traced.numbers.z].rgb;
    var light = lumel_at(in);
    if traced.numbers.x >= 0 {
        let texels = clamp(traced.texels, traced.limits.xy, traced.limits.zw);
        let uv = texels / vec2f(textureDimensions(steady_pages));
        let steady = textureSampleLevel(steady_pages, lightmap_sampler, uv, traced.numbers.x, 0.0);
        ambient *= mix(1.0, steady.a, enhanced.traced_share);
        var sum = steady.rgb * BRIGHTEST_LUMEL + ambient;
        if traced.numbers.y != 0 {
            let changing_uv = texels / vec2f(textureDimensions(changing_pages));
            let shares = textureSampleLevel(changing_pages, lightmap_sampler, changing_uv, traced.numbers.x, 0.0);
            let colours = mat4x4f(
                light_colours[traced.lights.x],
                light_colours[traced.lights.y],
                light_colours[traced.lights.z],
                light_colours[traced.lights.w],
            );
            sum += (colours * shares).rgb;
        }
        light = mix(light, sum, enhanced.traced_share);
    }
    light = with_dynamic_lights(in, light);
    let mover = traced.numbers.w - 1;
    if mover >= 0 && mover_lights[mover].share > 0.0 && (in.flags & SPECIAL_LIT) == 0u {
        light = mix(light, ambient + light_on_mover(mover, point, normal), mover_lights[mover].share);
    }
    light = ambient + shadowed(light - ambient, point, normal, u32(traced.numbers.w), false) + glow_at(point, normal);
    return shaded(in, clamp(light, vec3f(), vec3f(BRIGHTEST_LUMEL)), BRIGHTEST_LUMEL);
}

@fragment
fn enhanced_opaque(in: Fragment, traced: Traced) -> @location(0) vec4f {
    return solid(relit(in, traced).rgb, in.position);
}

@fragment
fn enhanced_masked(in: Fragment, traced: Traced) -> Cutout {
    return cut_out(relit(in, traced), in.position);
}

@fragment
fn enhanced_blended(in: Fragment, traced: Traced) -> @location(0) vec4f {
    return blended(relit(in, traced), (in.flags & MASKED) != 0u);
}

@fragment
fn enhanced_opening(in: Fragment) -> @location(0) vec4f {
    return solid(textureLoad(textures, vec2u(in.position.xy), 0, 0).rgb, in.position);
}

@fragment
fn enhanced_flipped_opening(in: Fragment) -> @location(0) vec4f {
    return solid(flipped_texel(vec2u(in.position.xy)).rgb, in.position);
}
