// Draws meshes, lit at each vertex.

@group(1) @binding(0) var<storage> tables: array<u32>;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage> points: array<vec4f>;

// The sum of the normals of the posed faces that meet at a point.
fn normal_at(instance: u32, point: u32, position: vec3f) -> vec3f {
    let first = instances[instance].first_point;
    let list = instances[instance].neighbours + point;
    var sum = vec3f();
    for (var at = tables[list]; at < tables[list + 1u]; at += 2u) {
        let b = points[first + tables[at]].xyz;
        let c = points[first + tables[at + 1u]].xyz;
        sum += unit_or(cross(b - position, c - position), vec3f());
    }
    return unit_or(sum, vec3f());
}

fn light_at(number: u32, position: vec3f, normal: vec3f, to_eye: vec3f) -> vec3f {
    let instance = &instances[number];
    var total = (*instance).ambient;
    for (var index = 0; index < 4 && (*instance).lights[index].radius > 0.0; index++) {
        let light = (*instance).lights[index];
        let offset = light.location - position;
        let to_light = select(unit_or(offset, normal), -light.forward, light.source == PLANE_LIGHT);
        var cosine = select(dot(normal, to_light), 1.0, light.source == AMBIENT_LIGHT);
        if ((*instance).shiny_and_zone & 1u) != 0u {
            cosine = (cosine + 1.0) * (cosine + 1.0) - 1.5;
        }
        let glint = select(max(dot(reflect(-to_light, normal), to_eye), 0.0), 0.0, light.source == AMBIENT_LIGHT);
        let diffuse = max(2.0 * (*instance).scale_glow * cosine, 0.0);
        let specular = (*instance).specular_gain * max(glint * glint - (*instance).specular_threshold, 0.0);
        total += light.colour * saturate(light.boost * (1.0 - length(offset) / light.radius)) * (diffuse + specular);
    }
    return total;
}

struct Corner {
    @location(0) point: u32,
    @location(1) uv: vec2f,
    @location(2) instance: u32,
    @location(3) flags: u32,
    @location(4) uv_scale: f32,
}

struct PosedCorner {
    position: vec3f,
    normal: vec3f,
}

fn posed(in: Corner) -> PosedCorner {
    let position = points[instances[in.instance].first_point + in.point].xyz;
    let normal = normal_at(in.instance, in.point, position);
    return PosedCorner(position + normal * instances[in.instance].fatness, normal);
}

fn takes_light(flags: u32) -> bool {
    return (flags & (ENVIRONMENT | UNLIT)) == 0u;
}

// Paints a corner. `lit` is its light if it takes any.
fn painted_corner(in: Corner, at: PosedCorner, lit: vec3f) -> Fragment {
    var uv = in.uv * in.uv_scale;
    var light = select(vec3f(instances[in.instance].unlit), lit, takes_light(in.flags));
    if (in.flags & ENVIRONMENT) != 0u {
        let ray = reflect(-unit_or(view.eye - at.position, at.normal), at.normal);
        uv = (ray.xy + 1.0) / 2.0;
        light = vec3f(sqrt(sqrt(max(ray.z, 0.0))));
    }
    var out = painted(at.position, uv, vec4f(light, instances[in.instance].opacity), in.flags);
    if has_fog(instances[in.instance].shiny_and_zone >> 16u) && (in.flags & (UNLIT | TRANSLUCENT | MODULATED)) == 0u {
        out.fog = fog_before(at.position - view.eye).rgb;
    }
    return out;
}

@vertex
fn mesh(in: Corner) -> Fragment {
    let at = posed(in);
    var light = vec3f();
    if takes_light(in.flags) {
        light = light_at(in.instance, at.position, at.normal, unit_or(view.eye - at.position, at.normal));
    }
    return painted_corner(in, at, light);
}

