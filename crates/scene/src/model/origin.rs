//! Where a scene came from, so that a fault found late can still name its line.

use rustc_hash::FxHashMap;
use shadelab_base::{LineIndex, Place};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Toml,
    Glib,
    /// A model file, with a camera and lights of our choosing.
    Model,
    /// A lone fragment shader, or Shadertoy's JSON.
    Shader,
    /// A TOML file inside the program.
    Lesson,
}

impl Format {
    /// The extension of the file that such a scene is saved as.
    pub fn extension(self) -> &'static str {
        if self == Self::Glib { "glib" } else { "toml" }
    }

    /// Whether a scene is saved into the file that it came from.
    pub fn is_editable(self) -> bool {
        matches!(self, Self::Toml | Self::Glib)
    }

    /// Whether a save keeps changes to lights, objects and passes.
    pub fn saves_lists(self) -> bool {
        self != Self::Glib
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub format: Format,
    pub path: PathBuf,
    /// Which of the file's shaders it is, if one was asked for.
    pub part: Option<String>,
    /// The file's text; empty for a model or a shader.
    pub text: Arc<str>,
    lines: Arc<LineIndex>,
    /// The names of all the other files that the text mentions, whether or not the scene still uses them.
    pub mentioned: Arc<[String]>,
    /// Where in the text each setting starts, by its path with lights and objects as numbered in the file.
    pub offsets: Arc<FxHashMap<String, usize>>,
    /// The paths that have been set since, and so have no line.
    pub(crate) overridden: Vec<String>,
}

impl Origin {
    pub fn new(format: Format, path: &Path, text: &str) -> Self {
        let lines = Arc::new(LineIndex::new(text));
        Self { format, path: path.to_owned(), text: text.into(), lines, ..Self::default() }
    }

    /// The folder that the scene's files are relative to.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The scene's own file; none for a lesson.
    pub fn file(&self) -> Option<PathBuf> {
        (self.format != Format::Lesson).then(|| self.path.clone())
    }

    /// What opens the scene again.
    pub fn input(&self) -> PathBuf {
        let mut input = self.file().unwrap_or_else(|| self.stem().into()).into_os_string();
        if let Some(part) = &self.part {
            input.push(format!("#{part}"));
        }
        input.into()
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or("scene".as_ref()).to_string_lossy().into_owned()
    }

    pub fn at(&self, offset: usize) -> Place {
        self.lines.offset(self.path.display(), &self.text, offset)
    }

    /// The line of a setting, or else of the nearest table that holds it.
    pub fn place(&self, path: &str) -> Place {
        let outwards = || std::iter::successors(Some(path), |path| path.rsplit_once('.').map(|(outer, _)| outer));
        let in_file = outwards().all(|path| !self.overridden.iter().any(|set| set == path));
        outwards()
            .find_map(|path| self.offsets.get(path))
            .filter(|_| in_file)
            .map_or_else(|| Place::file(self.path.display()), |&offset| self.at(offset))
    }
}
