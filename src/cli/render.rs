use super::animation::Timing;
use super::input::Options;
use super::output;
use super::painter::Painter;
use shadelab::{Renderer, Result, Show};
use shadelab_base::outputs::Outputs;
use shadelab_frame::PictureFile;
use std::path::PathBuf;

/// Render a picture or an animation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shadelab render lights --size 1920x1080 --time 1.5 -o lights.jpg
  shadelab render disco --duration 10 -o disco.gif
  shadelab render lights --show N --range -1,1")]
pub struct Render {
    /// A lesson's name, a .toml or .glib scene, a .frag or Shadertoy .json shader, or a model
    input: PathBuf,
    /// The file to write: .png, .jpg, .exr or .hdr, or - for standard output [default: NAME.png]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write this target in place of the picture
    #[arg(long, value_name = "NAME", default_value = "screen", hide_default_value = true, conflicts_with = "show")]
    target: String,
    /// Paint a variable of the fragment shader instead of the colour
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
    /// The values that --show paints black and white
    #[arg(long, value_name = "MIN,MAX", default_value = "0,1", value_parser = range, allow_hyphen_values = true, requires = "show")]
    range: [f32; 2],
    /// The pass whose variable --show paints; NAME:RUN picks one of its runs
    #[arg(long, value_name = "NAME", requires = "show")]
    pass: Option<String>,
    #[command(flatten)]
    timing: Timing,
    #[command(flatten)]
    options: Options,
}

fn range(text: &str) -> Result<[f32; 2], &'static str> {
    super::input::pair(text, &[",", ".."])
        .filter(|ends: &[f32; 2]| ends.iter().all(|end| end.is_finite()))
        .ok_or("expected two numbers, as in -1,1")
}

impl Render {
    pub fn run(self) -> Result<()> {
        let scene = self.options.open(&self.input)?;
        let extension = if self.timing.is_animation() { "gif" } else { "png" };
        let path = self.output.unwrap_or_else(|| format!("{}.{extension}", scene.name()).into());
        // A model's texture is often named like the model, and so like the picture.
        let mut outputs = Outputs::sparing(scene.files());
        if self.show.is_some() {
            self.options.needs_cpu("--show")?;
        }
        let mut painter = Painter {
            renderer: Renderer::new(self.options.backend)?,
            scene,
            target: self.target,
            show: self.show.map(|name| Show { name, range: self.range }),
            pass: self.pass,
        };
        if self.timing.is_animation() {
            return self.timing.export(&mut outputs, &path, &mut painter);
        }
        if path.as_os_str() == "-" {
            return output::bytes(&painter.image(0.0)?.to_png());
        }
        let file = PictureFile::claim(&mut outputs, &path)?;
        painter.picture_for(&file, 0.0)?.write(&file)?;
        output::wrote(path.display());
        Ok(())
    }
}
