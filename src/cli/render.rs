use super::input::Options;
use super::output;
use shadelab::{Renderer, Result};
use std::path::PathBuf;

/// Render a picture
#[derive(clap::Args)]
pub struct Render {
    /// A lesson's name, a .toml or .glib scene, or a model file
    input: PathBuf,
    /// The file to write: .png or .jpg, or - for standard output [default: NAME.png]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let mut scene = self.options.open(&self.input)?;
        let path = self.output.unwrap_or_else(|| format!("{}.png", scene.name()).into());
        let image = Renderer::new(self.options.backend)?.render(&mut scene)?;
        if path.as_os_str() == "-" {
            return output::bytes(&image.to_png());
        }
        image.save(&path).map(|()| output::wrote(path.display()))
    }
}
