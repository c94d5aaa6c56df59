// The object's material and tint at a point, from its uniforms, its vertices and its maps.
#pragma once
#include "lighting.glsl"

uniform vec3 u_tint;
uniform float u_opacity;
uniform float u_handedness;   // -1 if the object is mirrored, which swaps its triangles' front and back
uniform sampler2D u_diffuse_map, u_specular_map;

// `normal_color` is (n + 1) / 2 of the model's own normal.
Material material_at(vec3 vertex_color, vec3 normal_color, vec2 uv) {
    Material material = u_material;
#if DIFFUSE_FROM_VERTEX
    material.diffuse = vertex_color;
#elif DIFFUSE_FROM_NORMAL
    material.diffuse = normal_color;
#endif
#if DIFFUSE_MAP
    vec3 texel = texture(u_diffuse_map, uv).rgb;
    material.ambient *= texel;
    material.diffuse *= texel;
#endif
#if SPECULAR_MAP
    material.specular *= texture(u_specular_map, uv).rgb;
#endif
#if TINT_FROM_VERTEX
    vec3 tint = vertex_color;
#else
    vec3 tint = u_tint;
#endif
    // Tinting each term is the same as tinting their sum.
    return Material(tint * material.ambient, tint * material.diffuse, tint * material.specular, material.shininess);
}
