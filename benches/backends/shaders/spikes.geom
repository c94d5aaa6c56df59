#version 330 core
layout(triangles) in;
layout(triangle_strip, max_vertices = 9) out;
uniform mat4 u_view_projection;
out vec3 v_position;

void emit(vec3 position) {
    v_position = position;
    gl_Position = u_view_projection * vec4(position, 1.0);
    EmitVertex();
}

void main() {
    vec3 a = gl_in[0].gl_Position.xyz, b = gl_in[1].gl_Position.xyz, c = gl_in[2].gl_Position.xyz;
    vec3 tip = (a + b + c) / 3.0 + 0.05 * normalize(cross(b - a, c - a));
    for (int side = 0; side < 3; side++) {
        emit(gl_in[side].gl_Position.xyz);
        emit(gl_in[(side + 1) % 3].gl_Position.xyz);
        emit(tip);
        EndPrimitive();
    }
}
