use super::input::Options;
use super::output;
use shadelab::Result;
use std::path::PathBuf;

/// Explain why a pixel has its colour
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shadelab explain lights --pixel 290,420")]
pub struct Explain {
    /// A lesson's name, a .toml or .glib scene, a .frag or Shadertoy .json shader, or a model
    input: PathBuf,
    /// The pixel; 0,0 is the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pixel: [u32; 2],
    /// Explain a pixel of what this pass draws, in place of the picture; NAME:RUN picks one of its runs
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    /// Show every light, fragment and step, and the vertex shader's too
    #[arg(long)]
    all: bool,
    /// Print JSON, which has everything
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    super::input::pair(text, &[","]).ok_or("expected two whole numbers, as in 400,300")
}

impl Explain {
    pub fn run(self) -> Result<()> {
        self.options.needs_cpu("explain")?;
        let mut scene = self.options.open(&self.input)?;
        let [x, y] = self.pixel;
        let explanation = match &self.pass {
            Some(pass) => scene.explain_pass(pass, x, y)?,
            None => scene.explain(x, y)?,
        };
        if self.json {
            output::json(&explanation)
        } else {
            output::bytes(if self.all { format!("{explanation:#}") } else { explanation.to_string() }.as_bytes())
        }
    }
}
