use super::output;
use shadelab::{Error, LESSONS, Result};
use shadelab_base::{outputs, unknown};
use std::path::PathBuf;

/// Copy a lesson's files into a folder, to edit them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shadelab new lights my-lights --shaders\n  shadelab new exercise phong")]
pub struct New {
    /// A lesson's name, or `exercise` for the sample exercise
    lesson: String,
    /// The folder to copy into; nothing in it is overwritten
    folder: PathBuf,
    /// Copy the built-in lighting too, and make the scene use that copy
    #[arg(long)]
    shaders: bool,
}

impl New {
    pub fn run(self) -> Result<()> {
        let contents = match self.lesson.to_lowercase().as_str() {
            "exercise" => shadelab_grade::SAMPLE.map(|(name, text)| (name.into(), text.into())).to_vec(),
            lesson if !LESSONS.contains(&lesson) => {
                return Err(Error::input(unknown("lesson", &self.lesson, LESSONS.iter().chain(&["exercise"]))));
            }
            lesson => shadelab_scene::lesson_files(lesson, self.shaders)?,
        };
        let files = Vec::from_iter(contents.into_iter().map(|(name, text)| (self.folder.join(name), text)));
        outputs::create_all(&files)?;
        for (path, _) in files {
            output::wrote(path.display());
        }
        Ok(())
    }
}
