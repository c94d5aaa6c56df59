#version 330 core
#include "lamps.glsl"

uniform mat4 u_view_projection;
in vec3 a_position;
out vec3 glow;

void main() {
    glow = lamp_color(gl_InstanceID);
    gl_Position = u_view_projection * vec4(lamp_position(gl_InstanceID) + 0.07 * a_position, 1.0);
}
