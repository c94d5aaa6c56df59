#version 330 core
// Colours a pixel. With Phong or flat shading, it lights it here.
#include "surface.glsl"

#if GOURAUD
in vec3 v_front, v_back;
#else
in vec3 v_position, v_normal, v_color, v_normal_color;
in vec2 v_uv;
#endif

out vec4 fragment_color;

bool sees_back() {
    return gl_FrontFacing != (u_handedness > 0.0);
}

void main() {
#if GOURAUD
    vec3 color = v_front;
#if TWO_SIDED
    if (sees_back()) color = v_back;
#endif
#else
    Material material = material_at(v_color, v_normal_color, v_uv);
#if UNLIT
    vec3 color = material.diffuse;
#else
    // Between the vertices, the interpolated normal is shorter than 1.
    vec3 N = normalize(v_normal);
#if TWO_SIDED
    if (sees_back()) N = -N;
#endif
    vec3 color = shade(v_position, N, material);
#endif
#endif
    fragment_color = vec4(color, u_opacity);
#if TRANSLUCENT && DIFFUSE_MAP && !GOURAUD
    fragment_color.a *= texture(u_diffuse_map, v_uv).a;
#endif
}

// Tells `shadelab explain` which side of a two-sided surface is seen.
#pragma report sees_back=sees_back
