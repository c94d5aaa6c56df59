//! Where a cube map's faces meet.

/// The face and the texel that lie just past one edge of `face`, at `x` or `y` of -1 or `size`.
///
/// It goes by table 3.19 of the OpenGL 3.3 specification, in units of half a texel.
pub(super) fn across_edge(face: u32, [x, y]: [i32; 2], size: i32) -> (u32, [i32; 2]) {
    let s = (2 * x + 1 - size).clamp(-size, size);
    let t = (2 * y + 1 - size).clamp(-size, size);
    let major = size - 1;
    let [x, y, z] = match face {
        0 => [major, -t, -s],
        1 => [-major, -t, s],
        2 => [s, major, t],
        3 => [s, -major, -t],
        4 => [s, -t, major],
        _ => [-s, -t, -major],
    };
    let faces = [(x, [-z, -y]), (-x, [z, -y]), (y, [x, z]), (-y, [x, -z]), (z, [x, -y]), (-z, [-x, -y])];
    let face = faces.iter().position(|&(major, _)| major == size).unwrap_or(0);
    (face as u32, faces[face].1.map(|coordinate| (coordinate + size - 1) / 2))
}
