#version 330 compatibility
#extension GL_EXT_geometry_shader4 : enable

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform float uShrink, uLift, Timer;

out vec3 gColor;

void main() {
    vec3 center = (gl_PositionIn[0] + gl_PositionIn[1] + gl_PositionIn[2]).xyz / 3.0;
    vec3 outward = normalize(center);
    float wave = 0.5 + 0.5 * sin(3.0 * center.y + radians(360.0) * Timer);
    float light = 0.3 + 0.7 * max(dot(gl_NormalMatrix * outward, normalize(vec3(-1.0, 1.0, 1.5))), 0.0);

    for (int corner = 0; corner < 3; corner++) {
        vec3 position = mix(center, gl_PositionIn[corner].xyz, uShrink) + uLift * wave * outward;
        gColor = light * mix(gl_FrontColorIn[corner].rgb, vec3(1.0), 2.0 * uLift * wave);
        gl_Position = gl_ModelViewProjectionMatrix * vec4(position, 1.0);
        EmitVertex();
    }
}
