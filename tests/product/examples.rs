//! The scenes in `examples/scenes` draw, without a warning, and alike on both back ends.

use crate::common::{assert_match, cpu, gl};
use shadelab::{Scene, Tolerance};
use std::collections::BTreeSet;

#[test]
fn the_examples_draw_alike_on_both_back_ends() {
    let mut cpu = cpu();
    let mut gl = gl();
    for name in [
        "disco/disco.glib",
        "toon/toon.toml",
        "noise/noise.glib",
        "reflection/reflection.toml",
        "shards/shards.glib",
        "shadow-map/shadow-map.toml",
        "bloom/bloom.toml",
        "deferred/deferred.toml",
        "feedback/feedback.toml",
    ] {
        let mut scene = Scene::open(format!("{}/examples/scenes/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        scene.set("size", vec![200, 150]).unwrap();
        assert_eq!(scene.warnings().unwrap(), [], "{name}");
        let ours = cpu.render_at(&mut scene, 1.5).unwrap();
        assert!(BTreeSet::from_iter(ours.pixels()).len() > 50, "{name} is nearly blank");
        if let Some(gl) = &mut gl {
            assert_match(&ours, &gl.render_at(&mut scene, 1.5).unwrap(), Tolerance::default(), name);
        }
    }
}
