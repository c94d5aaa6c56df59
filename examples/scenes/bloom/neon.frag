#version 330 core
// Linear light, with no upper limit.
uniform vec3 emission;
in vec3 P, normal;
out vec4 color;

// What a ring gives, taken as a point in front of it.
float falls_from(vec3 centre, vec3 N) {
    vec3 to_ring = centre - P;
    float distance_squared = dot(to_ring, to_ring);
    return max(dot(N, to_ring), 0.0) * inversesqrt(distance_squared) / (1.0 + distance_squared);
}

void main() {
    vec3 N = normalize(normal);
    vec3 lit = vec3(0.9, 0.06, 0.3) * falls_from(vec3(-1.7, 1.4, 1.0), N)
             + vec3(0.04, 0.4, 1.0) * falls_from(vec3(1.7, 1.4, 1.0), N);
    color = vec4(emission + lit, 1.0);
}
