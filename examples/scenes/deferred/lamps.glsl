// Where each lamp is, and its colour.
uniform float u_time;

const int LAMPS = 16;

vec3 lamp_position(int lamp) {
    float radius = 1.3 * sqrt(float(lamp) + 0.5);
    float angle = 2.4 * float(lamp) + u_time / radius;
    return vec3(radius * cos(angle), 1.15, radius * sin(angle));
}

vec3 lamp_color(int lamp) {
    return 0.55 + 0.45 * cos(float(lamp) + vec3(0.0, 2.1, 4.2));
}
