#version 330 core
// Your part: light each pixel with the Phong model, and add up what the two lights give.
//
//   ambient  = light.ambient  * material.ambient
//   diffuse  = light.diffuse  * material.diffuse  * max(N.L, 0)
//   specular = light.specular * material.specular * max(V.R, 0)^shininess, and 0 unless N.L > 0
//
// N is the unit normal, L the unit vector to the light, V the one to the eye, and R is L mirrored about N.
// Blinn's N.H in place of V.R is accepted too.
struct Light { vec3 position, ambient, diffuse, specular; };
struct Material { vec3 ambient, diffuse, specular; float shininess; };

uniform Light lights[2];   // positions are in world space
uniform Material material;
uniform vec3 u_eye;        // so is the eye

in vec3 v_position, v_normal;
out vec4 color;

void main() {
    color = vec4(material.diffuse, 1.0);
}
