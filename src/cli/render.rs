use super::animation::Timing;
use super::input::Options;
use super::output;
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
    /// A lesson's name, a .toml or .glib scene, or a model file
    input: PathBuf,
    /// The file to write: .png or .jpg, or - for standard output [default: NAME.png]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Paint a variable of the fragment shader instead of the colour
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
    /// The values that --show paints black and white
    #[arg(long, value_name = "MIN,MAX", default_value = "0,1", value_parser = range, allow_hyphen_values = true, requires = "show")]
    range: [f32; 2],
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
        let mut scene = self.options.open(&self.input)?;
        let extension = if self.timing.is_animation() { "gif" } else { "png" };
        let path = self.output.unwrap_or_else(|| format!("{}.{extension}", scene.name()).into());
        // A model's texture is often named like the model, and so like the picture.
        let mut outputs = Outputs::sparing(scene.files());
        let mut renderer = Renderer::new(self.options.backend)?;
        let start = scene.time();
        let size = scene.size();
        let show = self.show.map(|name| Show { name, range: self.range });
        let mut draw = |seconds: f64| match &show {
            Some(show) => {
                self.options.needs_cpu("--show").and_then(|()| renderer.show_at(&mut scene, start + seconds, show))
            }
            None => renderer.render_at(&mut scene, start + seconds),
        };
        if self.timing.is_animation() {
            return self.timing.export(&mut outputs, &path, size, draw);
        }
        if path.as_os_str() == "-" {
            return output::bytes(&draw(0.0)?.to_png());
        }
        let file = PictureFile::claim(&mut outputs, &path)?;
        file.write(&draw(0.0)?)?;
        output::wrote(path.display());
        Ok(())
    }
}
