// Sun, sky, shadow and haze. Colours are linear.

const SUNLIGHT = vec3<f32>(1.3, 1.13, 0.9);

fn sky(ray: vec3<f32>) -> vec3<f32> {
    let height = 1.0 - exp(-5.0 * max(ray.y, 0.0));
    if settings.studio != 0u {
        return mix(vec3<f32>(0.2, 0.22, 0.26), vec3<f32>(0.08, 0.095, 0.13), height);
    }
    return mix(vec3<f32>(0.66, 0.75, 0.83), vec3<f32>(0.16, 0.38, 0.82), height);
}

// Light from the sky above and the ground below.
fn ambient(direction: vec3<f32>) -> vec3<f32> {
    return mix(vec3<f32>(0.24, 0.23, 0.17), vec3<f32>(0.38, 0.45, 0.58), 0.5 + 0.5 * direction.y);
}

// How much of the sun a surface sees. Shadows fade out towards the edge of their map.
fn sunlit(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let lifted = position + (1.8 * normal + frame.to_sun) * frame.shadow_texel;
    let at = (frame.sun_camera * vec4<f32>(lifted, 1.0)).xyz;
    let strength = saturate(6.0 * (0.99 - max(abs(at.x), abs(at.y))));
    if strength <= 0.0 || settings.shadows == 0u || at.z >= 1.0 {
        return 1.0;
    }
    let uv = at.xy * vec2<f32>(0.5, -0.5) + 0.5;
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    var sum = 0.0;
    for (var tap = 0u; tap < 4u; tap += 1u) {
        let offset = (vec2<f32>(f32(tap & 1u), f32(tap >> 1u)) - 0.5) * texel;
        sum += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset, at.z);
    }
    return mix(1.0, 0.25 * sum, strength);
}

// There is no environment for a metal to mirror, so metals keep most of their diffuse colour.
fn shade(position: vec3<f32>, normal: vec3<f32>, color: vec3<f32>, metallic: f32, roughness: f32) -> vec3<f32> {
    let to_eye = normalize(frame.eye - position);
    let sun = SUNLIGHT * saturate(dot(normal, frame.to_sun)) * sunlit(position, normal);
    let power = exp2(1.0 + 8.0 * (1.0 - roughness));
    let highlight = pow(max(dot(normal, normalize(to_eye + frame.to_sun)), 1e-4), power) * (power + 2.0) / 8.0;
    let specular = mix(vec3<f32>(0.04), 0.5 * color, metallic) * highlight;
    return color * (1.0 - 0.25 * metallic) * (sun + ambient(normal)) + specular * sun;
}

// At the draw distance this is exactly the sky, so that nothing pops when it is culled.
fn through_haze(color: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    let ray = position - frame.eye;
    let depth = saturate((length(ray) - frame.haze.x) / (frame.haze.y - frame.haze.x));
    return mix(min(color, vec3<f32>(1.0)), sky(normalize(ray)), depth * depth * (2.0 - depth));
}
