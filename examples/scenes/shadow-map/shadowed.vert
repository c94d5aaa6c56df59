#version 330 core
uniform mat4 u_model, u_view_projection, sun_from_world;
uniform mat3 u_normal_matrix;
in vec3 a_position, a_normal;
out vec3 normal;
out vec3 in_map;   // where the sun sees this point, and how deep, each from 0 to 1

void main() {
    vec4 position = u_model * vec4(a_position, 1.0);
    normal = u_normal_matrix * a_normal;
    in_map = (sun_from_world * position).xyz * 0.5 + 0.5;
    gl_Position = u_view_projection * position;
}
