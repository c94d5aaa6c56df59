// The Phong lighting model, a function for each term.
//
// Everything is in world space:
//   P  the point being lit             N  its unit normal
//   V  the unit vector to the eye      L  the unit vector to a light, at distance r
//   R  L mirrored about N              H  the unit vector halfway between L and V
#pragma once

// What the scene is made of, as macros: LIGHT_COUNT, FOR_EACH_LIGHT, BLINN, AMBIENT_ON and so on.
#include "shadelab/scene.glsl"

const int DIRECTIONAL = 0, POINT = 1, SPOT = 2;

struct Light {
    vec3 position;     float range;       // 0 if it has none
    vec3 direction;    float exponent;    // the unit vector that the light travels along
    vec3 ambient;      float cos_cutoff;
    vec3 diffuse;      float cos_inner;   // equal to cos_cutoff for a hard edge
    vec3 specular;     int type;
    vec3 attenuation;                     // constant, linear, quadratic
};

struct Material {
    vec3 ambient, diffuse, specular;
    float shininess;
};

// The lights that are on. An array cannot be empty, so it has one entry even in the dark.
layout(std140) uniform SceneLights { Light u_lights[LIGHT_COUNT > 0 ? LIGHT_COUNT : 1]; };
uniform Material u_material;
uniform vec3 u_eye;

// max(cosine, 0)^exponent. GLSL leaves 0^0 undefined; here it is 1.
float sharpened(float cosine, float exponent) {
    if (cosine > 0.0) return pow(cosine, exponent);
    return float(exponent == 0.0);
}

// How a light weakens with distance.
float attenuation(Light light, float r) {
    return 1.0 / (light.attenuation.x + r * (light.attenuation.y + r * light.attenuation.z));
}

// A light with a range fades smoothly to nothing there: (1 - (r / range)^4)^2.
float range_fade(Light light, float r_squared) {
    float share_squared = r_squared * (1.0 / (light.range * light.range));
    float fade = 1.0 - share_squared * share_squared;
    return fade * fade;
}

// A spot is brightest along its axis, and dark outside its cone.
float spot_factor(Light light, vec3 L) {
    float cos_axis = dot(L, -light.direction);
    if (cos_axis < light.cos_cutoff) return 0.0;
    float strength = sharpened(cos_axis, light.exponent);
    if (light.cos_inner > light.cos_cutoff)
        strength *= min((cos_axis - light.cos_cutoff) / (light.cos_inner - light.cos_cutoff), 1.0);
    return strength;
}

// Lambert's law: a tilted surface spreads the same light over more area.
float diffuse_factor(float N_dot_L) {
    return max(N_dot_L, 0.0);
}

// The highlight. Phong (1975) asks how near the mirrored ray comes to the eye;
// Blinn (1977) asks how near the surface is to the mirror that would send it there.
float specular_factor(vec3 N, vec3 L, vec3 V, float shininess) {
#if BLINN
    vec3 H = normalize(L + V);
    float cos_highlight = dot(N, H);
#else
    vec3 R = 2.0 * dot(N, L) * N - L;
    float cos_highlight = dot(V, R);
#endif
    return sharpened(cos_highlight, shininess);
}

// Adds what one light gives to the colour.
void add_light(int index, int type, bool has_range, vec3 P, vec3 N, vec3 V, Material material, inout vec3 color) {
    Light light = u_lights[index];
    vec3 L = -light.direction;
    float k = 1.0;
    if (type != DIRECTIONAL) {
        vec3 to_light = light.position - P;
        float r_squared = dot(to_light, to_light);
        if (has_range && r_squared >= light.range * light.range) return;
        float r = sqrt(r_squared);
        L = to_light * (1.0 / max(r, 1e-20));
        k = attenuation(light, r);
        if (has_range) k *= range_fade(light, r_squared);
    }
    float s = 1.0;
    if (type == SPOT) s = spot_factor(light, L);

    // A face that is turned away has no highlight, wherever its mirrored ray goes.
    float N_dot_L = dot(N, L);
    float highlight = 0.0;
    if (N_dot_L > 0.0 && s > 0.0) highlight = specular_factor(N, L, V, material.shininess);

    vec3 ambient = k * (light.ambient * material.ambient * AMBIENT_ON);
    vec3 diffuse = k * s * diffuse_factor(N_dot_L) * (light.diffuse * material.diffuse * DIFFUSE_ON);
    vec3 specular = k * s * highlight * (light.specular * material.specular * SPECULAR_ON);
    color += ambient + diffuse + specular;
}

// The colour at P under all the lights. Gouraud shading calls it for each vertex, Phong shading for each pixel.
vec3 shade(vec3 P, vec3 N, Material material) {
    vec3 V = normalize(u_eye - P);
    vec3 color = vec3(0.0);
    FOR_EACH_LIGHT(add_light(LIGHT, LIGHT_TYPE, LIGHT_HAS_RANGE, P, N, V, material, color))
    return color;
}

// What `shadelab explain` reports of each light, as pairs of a part and the name that it has here.
#pragma report function=add_light index=index light=light material=material
#pragma report point=P normal=N to_light=L to_eye=V mirrored=R halfway=H
#pragma report distance=r distance_squared=r_squared attenuation=k spot=s axis_cosine=cos_axis
#pragma report facing=N_dot_L highlight_cosine=cos_highlight highlight=highlight
#pragma report ambient=ambient diffuse=diffuse specular=specular
