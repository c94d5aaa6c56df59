#version 330 compatibility
// The ball and the lamp are in eye space, so they stay put while the view turns.

const vec3 LAMP = vec3(2.0, 0.0, 0.0);

out vec3 vPosition, vColor;
flat out vec3 vLamp;

void main() {
    vPosition = (gl_ModelViewMatrix * gl_Vertex).xyz;
    vec3 N = normalize(gl_NormalMatrix * gl_Normal);
    vColor = gl_Color.rgb * abs(dot(N, normalize(LAMP - vPosition)));
    vLamp = LAMP;
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
}
