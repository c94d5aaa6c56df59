//! The scenes that are timed. Each leans on another part of the pipeline.

use shadelab::Image;
use std::error::Error;
use std::path::{Path, PathBuf};

const SHADERS: [(&str, &str); 6] = [
    ("screen.vert", include_str!("shaders/screen.vert")),
    ("clouds.frag", include_str!("shaders/clouds.frag")),
    ("march.frag", include_str!("shaders/march.frag")),
    ("veil.frag", include_str!("shaders/veil.frag")),
    ("blur.frag", include_str!("shaders/blur.frag")),
    ("spikes.geom", include_str!("shaders/spikes.geom")),
];

const LIGHTS: &str = "
[[light]]
direction = [1, -2, -1]
ambient = 0.3
diffuse = 0.4
[[light]]
position = [3, 4, 3]
attenuation = [1, 0.05, 0.01]
[[light]]
position = [0, 6, 0]
direction = [0, -1, 0]
cutoff = 35
";
const FLOOR: &str = "[[object]]\nshape = 'plane'\nscale = 30\nmaterial = 'white-plastic'\n";

/// Writes the scenes, and returns their files.
pub fn write(folder: &Path, seed: u64) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::fs::create_dir_all(folder)?;
    SHADERS.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))?;
    let texel = |index: u32| [index % 1024 / 4, index / 4096, random.u32(0..256)].map(|channel| channel as u8);
    Image::new([1024; 2], (0..1 << 20).map(texel).collect()).save(folder.join("map.png"))?;

    let mut scatter = |count: usize, table: &str, spread: f32, keys: &str| {
        let mut place = || [spread, 0.3 * spread, spread].map(|reach| (random.f32() * 2.0 - 1.0) * reach);
        String::from_iter(
            (0..count)
                .map(|_| place())
                .map(|[x, y, z]| format!("[[{table}]]\nposition = [{x}, {}, {z}]\n{keys}\n", y.abs() + 0.5)),
        )
    };
    let ball = "shape = 'sphere'\nscale = 0.5\nmaterial = 'jade'";
    let mapped = "material = { diffuse_map = 'map.png', specular_map = 'map.png', specular = 0.5 }";
    let on_screen = |shader: &str| {
        format!("[[object]]\nshape = 'quad'\nshader = {{ vertex = 'screen.vert', fragment = '{shader}' }}\n")
    };
    let veil = |layer| {
        format!(
            "[[object]]\nshape = 'quad'\nscale = 9\nposition = [0, 0, {}]\nblend = true\nshader.fragment = 'veil.frag'\n",
            layer as f32 * 0.1 - 0.8
        )
    };
    let scenes = [
        ("one ball", 0.35, format!("{LIGHTS}{}", scatter(1, "object", 0.0, "shape = 'sphere'\nmaterial = 'brass'"))),
        ("lit floor", 0.8, format!("{LIGHTS}{FLOOR}{}", scatter(8, "object", 3.0, ball))),
        (
            "dense mesh",
            0.35,
            format!("{LIGHTS}[[object]]\nshape = 'torus'\nsegments = [250, 2000]\nmaterial = 'gold'\nspin.period = 9"),
        ),
        (
            "300 balls",
            1.2,
            format!("{LIGHTS}{FLOOR}{}", scatter(300, "object", 5.0, &format!("{ball}\nsegments = [32, 16]"))),
        ),
        ("64 lights", 1.3, format!("{FLOOR}{}", scatter(64, "light", 8.0, "range = 3\ndiffuse = 0.4"))),
        ("noise shader", 1.0, on_screen("clouds.frag")),
        (
            "texture maps",
            0.8,
            format!(
                "{LIGHTS}[[object]]\nshape = 'plane'\nscale = 9\n{mapped}\n{}",
                scatter(8, "object", 3.0, &format!("shape = 'sphere'\n{mapped}"))
            ),
        ),
        ("texture blur", 1.0, on_screen("blur.frag") + "uniforms.picture = { texture = 'map.png', filter = 'linear' }"),
        ("ray marcher", 1.0, on_screen("march.frag")),
        ("blended layers", 0.6, String::from_iter((0..16).map(veil))),
        (
            "geometry shader",
            0.45,
            format!(
                "{LIGHTS}[[object]]\nshape = 'torus'\nsegments = [100, 200]\nshader = {{ vertex = 'screen.vert', geometry = 'spikes.geom', fragment = 'veil.frag' }}"
            ),
        ),
        (
            "5000 cubes",
            1.5,
            format!(
                "{LIGHTS}{}",
                scatter(5000, "object", 8.0, "shape = 'cube'\nscale = 0.15\nmaterial = 'ruby'\nspin.period = 5")
            ),
        ),
    ];
    let save = |(name, distance, tables): (&str, f32, String)| {
        let path = folder.join(format!("{name}.toml"));
        std::fs::write(&path, format!("camera.position = [0, {}, {}]\n{tables}", 6.0 * distance, 8.0 * distance))
            .map(|()| path)
    };
    Ok(scenes.into_iter().map(save).collect::<Result<_, _>>()?)
}
