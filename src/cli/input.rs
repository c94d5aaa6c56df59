//! The options of every command that takes a scene.

use super::output;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shadelab::{Backend, Error, Result, Scene};
use std::path::Path;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Scene options")]
pub struct Options {
    /// The picture's size, in place of the scene's
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Samples per pixel
    #[arg(long, value_parser = ["1", "4"])]
    samples: Option<String>,
    /// The time to show
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Change a setting, as in spot.on=false; the value is TOML, or else a bare string
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// What draws the picture: cpu needs no GPU or driver; auto is cpu, except in a window on a GPU
    #[arg(long, default_value = "auto", value_parser = backend())]
    pub backend: Backend,
}

/// Two numbers with one of the `separators` between them.
pub fn pair<T: std::str::FromStr>(text: &str, separators: &[&str]) -> Option<[T; 2]> {
    let (first, second) = separators.iter().find_map(|separator| text.split_once(separator))?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0).ok_or("expected a number above 0")
}

fn backend() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(["auto", "cpu", "gl"]).map(|name| match name.as_str() {
        "cpu" => Backend::Cpu,
        "gl" => Backend::Gl,
        _ => Backend::Auto,
    })
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &["x", "X", "×"]).ok_or("expected a width and a height, as in 800x600")
}

impl Options {
    /// The options as changes of settings.
    pub fn changes(&self) -> Vec<String> {
        let own = [
            self.size.map(|size| format!("size={size:?}")),
            self.samples.as_ref().map(|samples| format!("samples={samples}")),
            self.time.map(|time| format!("time={time:?}")),
        ];
        self.set.iter().cloned().chain(own.into_iter().flatten()).collect()
    }

    /// Refuses `--backend gl` for what only the `cpu` back end can do.
    pub fn needs_cpu(&self, what: &str) -> Result<()> {
        if self.backend == Backend::Gl {
            Err(Error::input(format!("`{what}` watches the cpu back end at work, and cannot use gl")))
        } else {
            Ok(())
        }
    }

    pub fn open_quietly(&self, input: &Path) -> Result<Scene> {
        let mut scene = Scene::open(input)?;
        scene.apply(&self.changes())?;
        scene.on_progress(output::catching_up());
        Ok(scene)
    }

    /// Opens and loads a scene, and shows its warnings.
    pub fn open(&self, input: &Path) -> Result<Scene> {
        let mut scene = self.open_quietly(input)?;
        for warning in scene.warnings()? {
            output::warning(&warning);
        }
        Ok(scene)
    }
}
