use super::input::Options;
use shadelab::{Backend, LESSONS, Result};
use shadelab_compose::Composer;
use std::path::PathBuf;

/// Open the window; `shadelab` alone does this too
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  shadelab view lights\n  shadelab view project1.glib\n  shadelab view bunny.obj")]
pub struct View {
    /// A lesson's name, a .toml or .glib scene, a .frag or Shadertoy .json shader, or a model [default: the first lesson]
    input: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl View {
    pub fn run(self) -> Result<()> {
        let scene = shadelab_formats::open(self.input.unwrap_or_else(|| LESSONS[0].into()))?;
        let changes = shadelab_scene::parse_changes(&self.options.changes())?;
        // A mistake on the command line is told there.
        let mut changed = scene.clone();
        Composer::default().set(&mut changed, &changes)?;
        let size = changes.iter().any(|(path, _)| path == "size").then_some(changed.settings.size);
        let on_cpu = (self.options.backend != Backend::Auto).then_some(self.options.backend == Backend::Cpu);
        shadelab_window::run(scene, shadelab_window::Options { changes, size, on_cpu })
    }
}
