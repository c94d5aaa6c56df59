//! The bytes of `cpu` pictures, by hash. This guards against change, and says nothing of what is right.
//! `SHADELAB_NEW_PICTURES=1` writes the hashes anew.

#[path = "../../benches/backends/scenes.rs"]
mod benchmark;

use crate::common::cpu;
use sha2::{Digest, Sha256};
use shadelab::{Image, LESSONS, Scene};
use std::fmt::Write;
use std::path::{Path, PathBuf};

fn hash(image: &Image) -> String {
    let digest = Sha256::digest(image.pixels().as_flattened());
    String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}")))
}

fn examples(root: &Path) -> Vec<PathBuf> {
    let mut scenes = Vec::new();
    for folder in std::fs::read_dir(root.join("examples/scenes")).unwrap() {
        let files = std::fs::read_dir(folder.unwrap().path()).unwrap().map(|file| file.unwrap().path());
        scenes.extend(files.filter(|file| file.extension().is_some_and(|end| end == "toml" || end == "glib")));
    }
    scenes.sort();
    scenes
}

#[test]
fn lessons_examples_and_benchmarks_keep_their_bytes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scratch = tempfile::tempdir().unwrap();
    let groups = [
        ("lesson", LESSONS.map(PathBuf::from).to_vec()),
        ("example", examples(root)),
        ("benchmark", benchmark::write(scratch.path(), 1).unwrap()),
    ];
    let mut renderer = cpu();
    let mut hashes = String::new();
    for (group, inputs) in groups {
        for input in inputs {
            let mut scene = Scene::open(input).unwrap();
            for samples in [1, 4] {
                scene.apply(&["size=[400, 300]".into(), format!("samples={samples}")]).unwrap();
                let picture = renderer.render_at(&mut scene, 1.5).unwrap();
                writeln!(hashes, "{}  {group} {}, samples = {samples}", hash(&picture), scene.name()).unwrap();
            }
        }
    }
    let file = root.join("tests/product/pinned.txt");
    if std::env::var_os("SHADELAB_NEW_PICTURES").is_some() {
        std::fs::write(&file, &hashes).unwrap();
    }
    let pinned = std::fs::read_to_string(file).unwrap();
    let changed = Vec::from_iter(hashes.lines().filter(|line| !pinned.contains(line)));
    assert!(changed.is_empty(), "these pictures have changed:\n{}", changed.join("\n"));
    assert_eq!(hashes.lines().count(), pinned.lines().count(), "a pinned scene is gone");
}
