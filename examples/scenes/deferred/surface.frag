#version 330 core
// Each output goes to the target at that place in the pass's `color`.
in vec3 P, N;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;

void main() {
    position = P;
    normal = normalize(N);
}
