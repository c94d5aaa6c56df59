#version 330 core
struct Light { vec3 position, ambient, diffuse, specular; };
struct Material { vec3 ambient, diffuse, specular; float shininess; };

uniform Light lights[2];
uniform Material material;
uniform vec3 u_eye;

in vec3 v_position, v_normal;
out vec4 color;

vec3 lit_by(Light light) {
    vec3 N = normalize(v_normal);
    vec3 L = normalize(light.position - v_position);
    vec3 V = normalize(u_eye - v_position);
    float diffuse = max(dot(N, L), 0.0);
    float specular = 0.0;
    if (dot(N, L) > 0.0) specular = pow(max(dot(V, reflect(-L, N)), 0.0), material.shininess);
    return light.ambient * material.ambient
        + light.diffuse * material.diffuse * diffuse
        + light.specular * material.specular * specular;
}

void main() {
    color = vec4(lit_by(lights[0]) + lit_by(lights[1]), 1.0);
}
