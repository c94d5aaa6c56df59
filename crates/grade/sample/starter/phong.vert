#version 330 core
uniform mat4 u_model, u_view, u_projection;
uniform mat3 u_normal_matrix;   // takes a normal to world space

in vec3 a_position, a_normal;   // in model space
out vec3 v_position, v_normal;

void main() {
    // Your part: give the fragment shader the position and the unit normal, both in world space.
    v_position = a_position;
    v_normal = a_normal;
    gl_Position = u_projection * u_view * u_model * vec4(a_position, 1.0);
}
