// Draws meshes, lit at each vertex.

const PLANE_LIGHT = 1u;
const AMBIENT_LIGHT = 2u;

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

@vertex
fn mesh(
    @location(0) point: u32,
    @location(1) stored_uv: vec2f,
    @location(2) instance: u32,
    @location(3) flags: u32,
    @location(4) uv_scale: f32,
) -> Fragment {
    let posed = points[instances[instance].first_point + point].xyz;
    let normal = normal_at(instance, point, posed);
    let position = posed + normal * instances[instance].fatness;
    let to_eye = unit_or(view.eye - position, normal);
    var uv = stored_uv * uv_scale;
    var light = vec3f(instances[instance].unlit);
    if (flags & ENVIRONMENT) != 0u {
        let ray = reflect(-to_eye, normal);
        uv = (ray.xy + 1.0) / 2.0;
        light = vec3f(sqrt(sqrt(max(ray.z, 0.0))));
    } else if (flags & UNLIT) == 0u {
        light = light_at(instance, position, normal, to_eye);
    }
    var out = painted(position, uv, vec4f(light, instances[instance].opacity), flags);
    if has_fog(instances[instance].shiny_and_zone >> 16u) && (flags & (UNLIT | TRANSLUCENT | MODULATED)) == 0u {
        out.fog = fog_before(position - view.eye).rgb;
    }
    return out;
}

