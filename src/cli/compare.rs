use super::input::Options;
use super::output;
use shadelab::{Image, Renderer, Result, Scene, Tolerance};
use shadelab_base::files;
use shadelab_base::outputs::Outputs;
use shadelab_frame::PictureFile;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Compare two pictures or scenes
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 1 if they differ.\n\nExample:\n  shadelab compare mine.toml expected.png --diff diff.png"
)]
pub struct Compare {
    /// A picture, a lesson's name, a scene or a model file
    a: PathBuf,
    /// Another. A scene is rendered at the other's size, unless --size says otherwise
    b: PathBuf,
    /// A pixel differs when a channel is further apart than this, out of 255
    #[arg(long, default_value_t = Tolerance::default().channel)]
    tolerance: u8,
    /// The share of the pixels that may differ, as in 0.5% or 0.005
    #[arg(long, default_value = "0.5%", value_name = "SHARE", value_parser = share)]
    max_differing: f64,
    /// Write a picture of where they differ
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    number
        .trim()
        .parse()
        .ok()
        .map(|number: f64| number / whole)
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected 0% to 100%, or 0 to 1")
}

fn is_picture(path: &Path) -> bool {
    shadelab_frame::PICTURE_EXTENSIONS.contains(&files::extension(path).as_str())
}

/// One of the two things that are compared.
enum Side {
    Picture(Image),
    Scene(Box<Scene>),
}

impl Compare {
    /// Opens one side, and adds the files that it names to `inputs`.
    fn open(&self, path: &Path, inputs: &mut Vec<PathBuf>) -> Result<Side> {
        if is_picture(path) {
            inputs.push(path.to_owned());
            return Image::open(path).map(Side::Picture);
        }
        let scene = self.options.open(path)?;
        inputs.extend(scene.files());
        Ok(Side::Scene(Box::new(scene)))
    }

    fn picture(&self, side: Side, other: Option<&Image>) -> Result<Image> {
        let mut scene = match side {
            Side::Picture(picture) => return Ok(picture),
            Side::Scene(scene) => scene,
        };
        if let Some(other) = other.filter(|_| !self.options.changes().iter().any(|change| change.starts_with("size"))) {
            scene.set("size", other.size().to_vec())?;
        }
        Renderer::new(self.options.backend)?.render(&mut scene)
    }

    pub fn run(self) -> Result<ExitCode> {
        let [first, second] =
            if is_picture(&self.b) && !is_picture(&self.a) { [&self.b, &self.a] } else { [&self.a, &self.b] };
        let mut inputs = Vec::new();
        let first = self.open(first, &mut inputs)?;
        let second = self.open(second, &mut inputs)?;
        let diff =
            self.diff.as_ref().map(|path| PictureFile::claim(&mut Outputs::sparing(inputs), path)).transpose()?;

        let first = self.picture(first, None)?;
        let second = self.picture(second, Some(&first))?;
        let tolerance = Tolerance { channel: self.tolerance, differing: self.max_differing };
        let found = first.compare(&second, tolerance)?;
        if let Some(file) = diff {
            file.write(&first.difference(&second, tolerance)?)?;
            output::wrote(file.path().display());
        }
        match self.json {
            true => output::json(
                &serde_json::json!({ "match": found.matches, "differing": found.differing, "max_difference": found.max_difference }),
            )?,
            false => output::line(format!(
                "{}: {} pixels ({:.3}%) differ by more than {}, and {}% may; the greatest difference is {}",
                if found.matches { "match" } else { "different" },
                found.differing_pixels,
                found.differing * 100.0,
                self.tolerance,
                (self.max_differing * 100.0) as f32,
                found.max_difference
            ))?,
        }
        Ok(ExitCode::from(u8::from(!found.matches)))
    }
}
