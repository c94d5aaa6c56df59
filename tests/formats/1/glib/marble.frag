#version 330 compatibility
uniform float uVeins, Timer;
uniform bool uLit;
uniform vec4 uTint;
uniform sampler2D uMap;
uniform sampler3D Noise3;
in vec3 vModel, vColor;
in vec2 vST;
in float vLight;
void main() {
    float vein = 1.0 - uVeins * abs(sin(20.0 * texture(Noise3, 0.3 * vModel + Timer).r));
    gl_FragColor = vec4(vein * vColor * uTint.rgb * texture(uMap, vST).rgb * (uLit ? 0.3 + vLight : 1.0), 1.0);
}
