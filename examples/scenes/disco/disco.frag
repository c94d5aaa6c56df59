#version 330 compatibility
#include "shadelab/mirror-ball.glsl"

const vec3 BALL = vec3(0.0, 2.0, 0.0);

uniform int uNumFacets;
uniform float uPower, Timer;

in vec3 vPosition, vColor;
flat in vec3 vLamp;

void main() {
    float spot = mirror_ball_spot(vPosition, BALL, vLamp, Timer, float(uNumFacets), uPower);
    gl_FragColor = vec4(vColor + spot, 1.0);
}
