use super::output;
use shadelab::{Error, ErrorKind, LESSONS, Result};
use shadelab_base::{files, unknown};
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
        let paths = Vec::from_iter(contents.iter().map(|(name, _)| self.folder.join(name)));
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::new(
                ErrorKind::File,
                format!("`{}` is there already, so nothing was copied", taken.display()),
            ));
        }
        for (path, (_, text)) in paths.iter().zip(contents) {
            let folder = path.parent().unwrap_or(&self.folder);
            std::fs::create_dir_all(folder).map_err(|cause| files::failed("create", folder, cause))?;
            files::write(path, text.as_bytes())?;
            output::wrote(path.display());
        }
        Ok(())
    }
}
