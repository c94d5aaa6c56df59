#version 330 core
// In this pass, the camera is the sun.
uniform mat4 u_model, u_view_projection;
in vec3 a_position;

void main() {
    gl_Position = u_view_projection * (u_model * vec4(a_position, 1.0));
}
