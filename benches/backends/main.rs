//! Times the `cpu` back end beside `gl` on scenes made from a seed: `cargo bench [-- SEED [FOLDER]]`.
//!
//! With a folder, the scenes are left there, to be looked at or profiled.

mod scenes;

use shadelab::{Backend, Renderer, Result, Scene};
use std::path::{Path, PathBuf};
use std::time::Instant;

const FRAMES: u32 = 11;

/// The median milliseconds of a frame on each renderer. They take turns, so that noise falls on all alike.
fn medians(renderers: &mut [Renderer], scene: &mut Scene) -> Result<Vec<f64>> {
    let mut laps = vec![Vec::new(); renderers.len()];
    for frame in 0..=FRAMES {
        for (renderer, laps) in renderers.iter_mut().zip(&mut laps) {
            let began = Instant::now();
            renderer.draw_at(scene, f64::from(frame) / 60.0)?;
            laps.extend((frame > 0).then(|| began.elapsed().as_secs_f64() * 1e3));
        }
    }
    Ok(laps.iter_mut().map(|laps| *laps.select_nth_unstable_by(FRAMES as usize / 2, f64::total_cmp).1).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let seed = arguments.next().map_or(Ok(1), |seed| seed.parse())?;
    let scratch = tempfile::tempdir()?;
    let folder = arguments.next().map_or(scratch.path().to_owned(), PathBuf::from);
    let mut renderers = [Renderer::new(Backend::Cpu)?, Renderer::new(Backend::Gl)?];
    println!("{}\n{}\n\nMilliseconds per 1920x1080 frame, seed {seed}\n", renderers[0].device(), renderers[1].device());
    println!("| Scene | cpu, 1 sample | gl | Ratio | cpu, 4 samples | gl | Ratio |\n|---|--:|--:|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for path in scenes::write(&folder, seed)?.into_iter().chain(examples()) {
        let mut scene = Scene::open(path)?;
        print!("| {} |", scene.name());
        for samples in [1, 4] {
            scene.apply(&["size=[1920, 1080]".into(), format!("samples={samples}")])?;
            let times = medians(&mut renderers, &mut scene)?;
            ratios.push(times[1] / times[0]);
            print!(" {:.1} | {:.1} | {:.1} |", times[0], times[1], times[1] / times[0]);
        }
        println!();
    }
    println!(
        "\nGeometric mean of the ratios: {:.1}",
        (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
    );
    Ok(())
}

/// The examples that have passes.
fn examples() -> [PathBuf; 4] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scenes");
    ["shadow-map", "bloom", "deferred", "feedback"].map(|name| folder.join(name).join(format!("{name}.toml")))
}
