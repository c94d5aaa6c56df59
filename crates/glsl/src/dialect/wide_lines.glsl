// Draws each line of a geometry shader as two triangles. Whoever adds this defines:
//   sl_End           a struct of all the outputs, with gl_Position as `position`
//   sl_take, sl_give    which copy the outputs into such a struct, and back
//   sl_mix, sl_hold     which blend two of them, and give one the flat values of another

sl_End sl_previous;

void sl_corner(sl_End end, vec2 offset) {
    sl_give(end);
    gl_Position.xy += offset * 2.0 / sl_WideLine.xy * gl_Position.w;
    EmitVertex();
}

void sl_line(sl_End from, sl_End to) {
    // An end behind the eye has no place in the window, so the line is cut at the near plane first.
    float from_near = from.position.z + from.position.w, to_near = to.position.z + to.position.w;
    if (from_near < 0.0 && to_near < 0.0) return;
    from = sl_hold(from, to);
    if (from_near < 0.0) from = sl_mix(from, to, from_near / (from_near - to_near));
    else if (to_near < 0.0) to = sl_mix(to, from, to_near / (to_near - from_near));

    vec2 along = (to.position.xy / to.position.w - from.position.xy / from.position.w) * sl_WideLine.xy;
    float width = sl_WideLine.z;
    if (sl_WideLine.w == 1.0) {
        // With one sample, a line is a whole number of pixels thick along its minor axis.
        along = abs(along.x) >= abs(along.y) ? vec2(along.x, 0.0) : vec2(0.0, along.y);
        width = floor(width + 0.5);
    }
    vec2 left = normalize(vec2(-along.y, along.x)) * width / 2.0;
    sl_corner(from, left);
    sl_corner(from, -left);
    sl_corner(to, left);
    sl_corner(to, -left);
    EndPrimitive();
}

void sl_EmitVertex() {
    sl_End next = sl_take();
    if (sl_in_strip) sl_line(sl_previous, next);
    sl_previous = next;
    sl_in_strip = true;
    sl_give(next);
}
