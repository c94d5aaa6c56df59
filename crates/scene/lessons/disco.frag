#version 330 core
#include "mirror-ball.glsl"

uniform vec3 ball, lamp, paint;
uniform float facets, power, period, u_time;

in vec3 position;
in float glow;
out vec4 color;

void main() {
    float spot = mirror_ball_spot(position, ball, lamp, u_time / period, facets, power);
    color = vec4(paint * glow + spot, 1.0);
}
