use super::input::Options;
use super::output;
use shadelab::{Renderer, Result};
use std::path::PathBuf;
use std::time::Instant;

/// Time frames, each drawn in full and waited for, without read-back
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shadelab bench lights --size 1920x1080 --frames 50")]
pub struct Bench {
    /// A lesson's name, a .toml or .glib scene, a .frag or Shadertoy .json shader, or a model
    input: PathBuf,
    /// How many frames to time, 1/60 s apart, after one to warm up
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=shadelab_base::limits::FRAMES.most as i64))]
    frames: u32,
    /// Also print the instructions that the cpu back end runs
    #[arg(long, conflicts_with = "json")]
    ir: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let mut scene = self.options.open(&self.input)?;
        let mut renderer = Renderer::new(self.options.backend)?;
        let start = scene.time();
        let mut lap = |frame: u32| {
            let began = Instant::now();
            renderer.draw_at(&mut scene, start + f64::from(frame) / 60.0).map(|()| began.elapsed().as_secs_f64() * 1e3)
        };
        lap(0)?;
        let mut laps = (0..self.frames).map(lap).collect::<Result<Vec<_>>>()?;
        if self.ir {
            output::bytes(renderer.instructions().as_bytes())?;
        }
        laps.sort_by(f64::total_cmp);
        let median = ((laps[laps.len() / 2] + laps[(laps.len() - 1) / 2]) * 500.0).round() / 1e3;
        let device = renderer.device();
        if self.json {
            output::json(&serde_json::json!({ "median_ms": median, "device": device }))
        } else {
            output::line(format!("{median} ms a frame on {device}"))
        }
    }
}
