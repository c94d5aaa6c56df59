//! Noise with the statistics of glman's: four octaves of tiling gradient noise in R, G, B and A, each with
//! twice the frequency and half the amplitude of the one before, and 127 on its lattice.

use glam::Vec3;
use rayon::prelude::*;
use shadelab_frame::Level;

/// The standard deviation of each of glman's octaves in two and in three dimensions, out of 255.
const DEVIATIONS: [[f32; 4]; 2] = [[19.0, 6.1, 3.5, 1.8], [16.7, 8.1, 4.3, 1.9]];

/// A unit vector for each lattice point of an octave.
fn gradients(cells: usize, dimensions: usize) -> Vec<Vec3> {
    let mut state = 0x2545_f491_4f6c_dd1d ^ cells as u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    let candidates =
        std::iter::repeat_with(|| Vec3::new(random(), random(), if dimensions == 3 { random() } else { 0.0 }));
    candidates
        .filter(|vector| (0.01..1.0).contains(&vector.length_squared()))
        .map(Vec3::normalize)
        .take(cells.pow(dimensions as u32))
        .collect()
}

/// The noise at a point given in cells.
fn noise(gradients: &[Vec3], cells: usize, point: Vec3) -> f32 {
    let cell = point.as_uvec3();
    let inside = point - point.as_uvec3().as_vec3();
    let ease = inside * inside * (3.0 - 2.0 * inside);
    let corner = |x: usize, y: usize, z: usize| {
        let [i, j, k] =
            [cell.x as usize + x, cell.y as usize + y, cell.z as usize + z].map(|index| index & (cells - 1));
        gradients[((k * cells + j) * cells + i) & (gradients.len() - 1)]
            .dot(inside - Vec3::new(x as f32, y as f32, z as f32))
    };
    let mix = |a: f32, b: f32, weight: f32| a + (b - a) * weight;
    let layer =
        |z| mix(mix(corner(0, 0, z), corner(1, 0, z), ease.x), mix(corner(0, 1, z), corner(1, 1, z), ease.x), ease.y);
    mix(layer(0), layer(1), ease.z)
}

pub(crate) fn generate(dimensions: usize, side: u32) -> Level {
    let octaves = [0, 1, 2, 3].map(|octave| {
        let cells = 4 << octave;
        let gradients = gradients(4 << octave, dimensions);
        // Scale by the deviation on a grid of 64, so that every resolution samples the same function.
        let probe = |index: u32| {
            Vec3::new(
                (index % 64) as f32,
                (index / 64) as f32,
                if dimensions == 3 { ((index * 5 + index / 64 * 11) % 64) as f32 } else { 0.0 },
            )
        };
        let variance =
            (0..4096).map(|index| noise(&gradients, cells, probe(index) * cells as f32 / 64.0).powi(2)).sum::<f32>()
                / 4096.0;
        (cells, DEVIATIONS[dimensions - 2][octave] / variance.sqrt(), gradients)
    });
    let texel =
        |index: u32| {
            let point = Vec3::new((index % side) as f32, (index / side % side) as f32, (index / side / side) as f32)
                / side as f32;
            u32::from_le_bytes(octaves.each_ref().map(|(cells, scale, gradients)| {
                (127.5 + scale * noise(gradients, *cells, point * *cells as f32)) as u8
            }))
        };
    let size = [side, side, if dimensions == 3 { side } else { 1 }];
    Level { size, words: (0..size.iter().product()).into_par_iter().map(texel).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn has_glmans_deviations_and_lattice() {
        for (dimensions, deviations) in [2, 3].into_iter().zip(DEVIATIONS) {
            let texels = generate(dimensions, 64).words;
            assert_eq!([texels[0], texels[16], texels[64 * 32]].map(u32::to_le_bytes), [[127; 4]; 3]);
            for (octave, expected) in deviations.into_iter().enumerate() {
                let squares = texels.iter().map(|texel| (f64::from(texel.to_le_bytes()[octave]) - 127.0).powi(2));
                let deviation = (squares.sum::<f64>() / texels.len() as f64).sqrt() as f32;
                assert!((deviation / expected - 1.0).abs() < 0.1, "{dimensions}D octave {octave}: {deviation}");
            }
        }
    }
}
