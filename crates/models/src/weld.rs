//! Which vertices lie at the same position. Sorting short hashes takes a quarter of the memory of a hash map
//! of positions, runs on all cores, and has no bad case however the hashes collide.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// For each vertex, the first vertex at exactly its position.
pub fn first_at_position(positions: &[Vec3]) -> Vec<u32> {
    // Adding zero turns -0 into 0.
    let bits = |vertex: u32| (positions[vertex as usize] + 0.0).to_array().map(f32::to_bits);
    let mut first: Vec<u32> = (0..positions.len() as u32).collect();
    let mut keys: Vec<Pair> =
        first.par_iter().map(|&vertex| Pair::new(FxBuildHasher.hash_one(bits(vertex)) as u32, vertex)).collect();
    keys.par_sort_unstable();
    for alike in keys.chunk_by_mut(|a, b| a.key() == b.key()).filter(|alike| alike.len() > 1) {
        alike.sort_unstable_by_key(|pair| (bits(pair.item()), pair.item()));
        for same in alike.chunk_by(|a, b| bits(a.item()) == bits(b.item())) {
            for pair in same.iter() {
                first[pair.item() as usize] = same[0].item();
            }
        }
    }
    first
}

/// A key and an item in one word, which sorts much faster than a tuple.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(u64);

impl Pair {
    pub fn new(key: u32, item: u32) -> Self {
        Self(u64::from(key) << 32 | u64::from(item))
    }

    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn item(self) -> u32 {
        self.0 as u32
    }
}
