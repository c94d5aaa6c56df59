//! Which samples triangles cover.

use glam::Vec3;
use shadelab_cpu::Cpu;
use shadelab_frame::{Attachment, AttributeSource, Backend, Blend, Channel, Draw, Frame, Image, Mesh, Pass};
use shadelab_glsl::Program;
use std::sync::Arc;

/// Draws white at a quarter opacity, each triangle nearer than the last, so that every sample shows how
/// often it was covered: 0, 64, 112 and so on.
fn layers(mesh: Mesh, size: [u32; 2], samples: u32) -> Image {
    let vertex = "in vec4 position; void main() { gl_Position = vec4(position.xy, 0.0, position.w); }";
    let fragment = "out vec4 color; void main() { color = vec4(1, 1, 1, 0.25); gl_FragDepth = 0.9 - float(gl_PrimitiveID) / 16384.0; }";
    let program = Arc::new(Program::from_texts(vertex, fragment).unwrap());
    let mut draw = Draw::new("mesh", Arc::new(mesh), program, [AttributeSource::Mesh(Channel::Position)].into());
    draw.state.blend[0] = Some(Blend::OVER);
    let mut frame = Frame::new(size, samples, [0.0; 4]);
    frame.passes.push(Pass {
        colors: vec![Some(Attachment::whole(Frame::SCREEN, None))],
        depth: Some(Attachment::whole(Frame::SCREEN_DEPTH, None)),
        draws: vec![draw],
        ..Pass::default()
    });
    let mut cpu = Cpu::new();
    cpu.draw(&frame).unwrap();
    cpu.read()
}

#[test]
fn triangles_that_share_an_edge_leave_no_gap_and_no_overlap() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = [random.u32(40..200), random.u32(40..200)];
        let cells = random.u32(1..30);
        // Some sheets reach far past the guard band; some have their vertices exactly on samples.
        let reach = [1.5, 3.0, 5000.0][seed as usize % 3];
        let snapped = seed % 2 == 0 && cells < 12;
        let mut mesh = Mesh::default();
        for (x, y) in (0..=cells).flat_map(|y| (0..=cells).map(move |x| (x, y))) {
            let [x, y] = [(x, size[0]), (y, size[1])].map(|(index, side)| {
                let jitter = if index % cells == 0 { 0.0 } else { (random.f32() - 0.5) * 0.4 };
                let place = ((index as f32 + jitter) / cells as f32 * 2.0 - 1.0) * reach;
                if snapped { (place * side as f32).round() / side as f32 } else { place }
            });
            let w = [0.5, 1.0, 4.0][random.usize(0..3)];
            mesh.positions.push(Vec3::new(x * w, y * w, 0.0));
            mesh.weights.push(w);
        }
        for corner in (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x)) {
            let mut quad = [corner, corner + 1, corner + cells + 2, corner + cells + 1];
            quad.rotate_left(random.usize(0..2));
            for mut triangle in [[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]] {
                random.shuffle(&mut triangle);
                mesh.indices.extend(triangle);
            }
        }
        for samples in [1, 4] {
            let wrong = layers(mesh.clone(), size, samples).pixels().iter().filter(|pixel| **pixel != [64; 3]).count();
            assert_eq!(wrong, 0, "seed {seed} with {samples} samples");
        }
    }
}

/// The picture of a rectangle between window coordinates, in a 4x4 window: a digit for the quarters of
/// each pixel that it covers.
fn rectangle([left, bottom, right, top]: [f32; 4], samples: u32) -> String {
    let positions = [[left, bottom], [right, bottom], [right, top], [left, top]]
        .map(|[x, y]| Vec3::new(x / 2.0 - 1.0, y / 2.0 - 1.0, 0.0));
    let image = layers(
        Mesh { positions: positions.to_vec(), indices: vec![0, 1, 2, 0, 2, 3], ..Mesh::default() },
        [4, 4],
        samples,
    );
    Vec::from_iter(
        image.pixels().chunks(4).map(|row| String::from_iter(row.iter().map(|pixel| (pixel[0] / 16).to_string()))),
    )
    .join(" ")
}

#[test]
fn a_centre_on_the_left_or_bottom_edge_is_inside() {
    assert_eq!(rectangle([0.5, 0.5, 2.5, 2.5], 1), "0000 0000 4400 4400");
}

#[test]
fn the_four_samples_lie_where_opengl_puts_them() {
    for [x, y] in [[3.0, 1.0], [7.0, 3.0], [1.0, 5.0], [5.0, 7.0]] {
        assert_eq!(
            rectangle([x - 0.1, y - 0.1, x + 0.1, y + 0.1].map(|eighths| 1.0 + eighths / 8.0), 4),
            "0000 0000 0100 0000"
        );
    }
}
