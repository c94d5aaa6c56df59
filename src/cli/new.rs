use super::output;
use shadelab::{Error, LESSONS, Result};
use shadelab_base::{outputs, unknown};
use std::path::PathBuf;

/// Copy a lesson's files into a folder, to edit them, or convert a GLIB scene or a lone shader to TOML
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shadelab new lights my-lights --shaders\n  shadelab new exercise phong\n  shadelab new project1.glib project1"
)]
pub struct New {
    /// A lesson's name, `exercise` for the sample exercise, or a .glib, .frag or .json file
    lesson: String,
    /// The folder to copy into; nothing in it is overwritten
    folder: PathBuf,
    /// Copy the built-in lighting too, and make the scene use that copy
    #[arg(long)]
    shaders: bool,
}

impl New {
    fn converted(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        if self.shaders {
            return Err(Error::input("--shaders copies the built-in lighting, which only a lesson takes"));
        }
        let scene = shadelab_formats::open(&self.lesson)?;
        if scene.origin.format == shadelab_scene::Format::Toml {
            return Err(Error::input(format!("`{}` is a TOML scene already", self.lesson)));
        }
        let mut composer = shadelab_compose::Composer::default();
        // Loading it finds the files that its shaders include. One that does not load yet is still worth converting.
        let failure = composer.audit(&scene).err();
        for warning in scene.warnings.iter().chain(&failure) {
            output::warning(warning);
        }
        shadelab_formats::converted_files(&scene, &composer.named_files(&scene), &self.folder)
    }

    fn copied(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let contents = match self.lesson.to_lowercase().as_str() {
            "exercise" => shadelab_grade::SAMPLE.map(|(name, text)| (name.into(), text.into())).to_vec(),
            lesson if !LESSONS.contains(&lesson) => {
                return Err(Error::input(unknown("lesson", &self.lesson, LESSONS.iter().chain(&["exercise"]))));
            }
            lesson => shadelab_formats::lesson_files(lesson, self.shaders)?,
        };
        Ok(contents.into_iter().map(|(name, text)| (self.folder.join(name), text.into_bytes())).collect())
    }

    pub fn run(self) -> Result<()> {
        let files = if self.lesson.contains('.') { self.converted()? } else { self.copied()? };
        outputs::create_all(&files)?;
        for (path, _) in files {
            output::wrote(path.display());
        }
        Ok(())
    }
}
