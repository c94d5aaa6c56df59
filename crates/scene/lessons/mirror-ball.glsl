// A mirror ball's spots without tracing a ray. The method is Mike Bailey's.
//
// Light reaches a point by way of the ball if one of its mirrors faces halfway between the point and the
// lamp. So find that halfway direction, and see how close the nearest mirror comes to it.

const float TURN = 6.28318530718;

float nearest_multiple(float angle, float spacing) {
    return floor(angle / spacing + 0.5) * spacing;
}

// The brightness of the spot at P, when the ball has made that many turns.
float mirror_ball_spot(vec3 P, vec3 ball, vec3 lamp, float turns, float facets, float power) {
    float c = cos(TURN * turns), s = sin(TURN * turns);
    vec3 b = normalize(P - ball);
    b = vec3(b.x * c + b.z * s, b.y, b.z * c - b.x * s);
    vec3 H = normalize(normalize(lamp - ball) + b);

    // The mirrors lie on a grid of longitudes and latitudes.
    float longitude = nearest_multiple(atan(H.z, H.x), TURN / facets);
    float latitude = nearest_multiple(atan(H.y, length(H.xz)), TURN / 2.0 / facets);
    vec3 mirror = vec3(cos(latitude) * cos(longitude), sin(latitude), cos(latitude) * sin(longitude));

    float d = dot(mirror, H);
    if (d < 0.99) return 0.0;
    return pow(d, power);
}
