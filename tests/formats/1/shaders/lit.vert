#version 330 core
// Puts a vertex on the screen. With Gouraud shading, it also lights it.
#include "surface.glsl"

uniform mat4 u_model, u_view_projection;
uniform mat3 u_normal_matrix;   // the inverse transpose, which keeps normals square to a stretched surface

in vec3 a_position, a_normal, a_color;
in vec2 a_uv;

#if GOURAUD
out vec3 v_front, v_back;
#else
out vec3 v_position, v_normal, v_color, v_normal_color;
out vec2 v_uv;
#endif

void main() {
    vec3 position = (u_model * vec4(a_position, 1.0)).xyz;
    vec3 normal = u_normal_matrix * a_normal;
    vec3 normal_color = (normalize(a_normal) + 1.0) * 0.5;
    gl_Position = u_view_projection * vec4(position, 1.0);
#if GOURAUD
    Material material = material_at(a_color, normal_color, a_uv);
    v_front = shade(position, normalize(normal), material);
#if TWO_SIDED
    v_back = shade(position, -normalize(normal), material);
#endif
#else
    v_position = position;
    v_normal = normal;
    v_color = a_color;
    v_normal_color = normal_color;
    v_uv = a_uv;
#endif
}
