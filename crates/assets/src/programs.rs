//! Finds a program's files and compiles them.

use crate::reader::Reader;
use crate::structure::Structure;
use crate::substitutes::Substitutes;
use shadelab_base::{Result, files, limits};
use shadelab_glsl::spirv::SamplerKind;
use shadelab_glsl::{Fullscreen, Includes, Options, Program, SourceFile, Stage};
use shadelab_scene::embedded::{self, LIBRARY};
use shadelab_scene::{Format, Shader};
use shadelab_shadertoy::split_name;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const STRUCTURE_FILE: &str = "shadelab/scene.glsl";

/// The names that glman's `Gstap` gives the old built-ins.
fn gstap_macros() -> Vec<(String, String)> {
    let attributes = ["Vertex", "Normal", "Color"].map(|name| (format!("a{name}"), format!("gl_{name}")));
    let coordinates = (0..8).map(|unit| (format!("aTexCoord{unit}"), format!("gl_MultiTexCoord{unit}")));
    let matrices =
        ["ModelViewMatrix", "ProjectionMatrix", "ModelViewProjectionMatrix", "NormalMatrix", "ModelViewMatrixInverse"];
    attributes
        .into_iter()
        .chain(coordinates)
        .chain(matrices.map(|name| (format!("u{name}"), format!("gl_{name}"))))
        .collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ProgramSource {
    /// A stage that it leaves out is the built-in lighting's.
    Stages(Shader),
    Fullscreen(FullscreenSource),
}

/// A fragment shader that runs on every pixel. The fields are those of [`Fullscreen`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FullscreenSource {
    pub file: String,
    pub common: Option<String>,
    pub channels: [Option<SamplerKind>; 4],
    pub draws_faces: bool,
    pub is_opaque: bool,
}

pub struct Compiled {
    pub program: Arc<Program>,
    pub is_fullscreen: bool,
    pub(crate) uses_structure: bool,
}

struct Sources<'a, 'b> {
    reader: Mutex<&'a mut Reader<'b>>,
    structure: &'a Structure,
    substitutes: &'a Substitutes,
    /// The files that came from a confined folder, by their names.
    untrusted: Mutex<Vec<(String, PathBuf)>>,
}

impl Sources<'_, '_> {
    /// The file `name`: one of ours, or else one beside `from`, or beside the scene.
    fn open(&self, name: &str, from: Option<&SourceFile>, extensions: &[&str]) -> Result<SourceFile> {
        let (name, part) = split_name(name).map_or((name, None), |(file, part)| (file, Some(part)));
        let name = name.replace('\\', "/");
        let in_library = from.is_some_and(|from| from.name.starts_with(LIBRARY) && !name.contains('/'));
        if let Some(own) = name.strip_prefix(LIBRARY).or(in_library.then_some(&name)) {
            let name = format!("{LIBRARY}{own}");
            let text =
                if name == STRUCTURE_FILE { self.structure.glsl().into() } else { embedded::library_file(own)?.into() };
            return Ok(SourceFile { name, text });
        }
        let mut reader = self.reader.lock().expect("no reader panics");
        let mut untrusted = self.untrusted.lock().expect("no reader panics");
        let confined = untrusted.iter().find(|(known, _)| from.is_some_and(|from| from.name == *known));
        let path = match confined {
            Some((_, from)) => self.substitutes.confine(from, &name)?,
            None => {
                let beside =
                    from.and_then(|from| Path::new(&from.name).parent()).map(|folder| files::locate(folder, &name));
                let guesses = extensions.iter().map(|extension| reader.locate(&format!("{name}.{extension}")));
                let found = beside.into_iter().chain([reader.locate(&name)]).chain(guesses).find(|path| path.is_file());
                found.filter(|_| reader.origin.format != Format::Lesson).unwrap_or_else(|| reader.locate(&name))
            }
        };
        let substitute = self.substitutes.standing_in_for(&path);
        let limit = if part.is_some() { limits::SCENE_BYTES } else { limits::SHADER_BYTES };
        let (path, mut text): (_, Arc<str>) = match substitute {
            Some(substitute) => (substitute.path.clone(), substitute.text.clone()),
            None => (path.clone(), files::text(&reader.read(&path, limit)?).into()),
        };
        // A folder of the user's that is named like our library must not pass for it.
        let shown = path.display().to_string();
        let mut name = if shown.starts_with(LIBRARY) { format!("./{shown}") } else { shown };
        if let Some(part) = part {
            let pass = shadelab_shadertoy::Pass::named(&text, &name, part)?;
            name += &format!("#{}", pass.name.replace(['/', '\\'], " "));
            text = pass.code.into();
        }
        if confined.is_some() || (substitute.is_some() && self.substitutes.confined_to.is_some()) {
            untrusted.push((name.clone(), path));
        }
        Ok(SourceFile { name, text })
    }
}

impl Includes for Sources<'_, '_> {
    fn include(&self, from: &SourceFile, name: &str) -> Result<SourceFile> {
        self.open(name, Some(from), &[])
    }
}

impl ProgramSource {
    fn file(&self, stage: Stage) -> Option<String> {
        let own = match self {
            Self::Stages(shader) => shader.file(stage).clone(),
            Self::Fullscreen(_) if stage == Stage::Vertex => Some(format!("{LIBRARY}fullscreen.vert")),
            Self::Fullscreen(source) => (stage == Stage::Fragment).then(|| source.file.clone()),
        };
        let is_needed = matches!(stage, Stage::Vertex | Stage::Fragment);
        own.or_else(|| is_needed.then(|| format!("{LIBRARY}lit.{}", extension(stage))))
    }

    pub(crate) fn compile(
        &self,
        reader: &mut Reader,
        structure: &Structure,
        substitutes: &Substitutes,
    ) -> Result<Compiled> {
        let sources = Sources { reader: Mutex::new(reader), structure, substitutes, untrusted: Mutex::default() };
        let mut stages = Vec::new();
        for stage in Stage::ALL {
            if let Some(name) = self.file(stage) {
                stages.push((stage, sources.open(&name, None, &[extension(stage)])?));
            }
        }
        let macros = if matches!(self, Self::Stages(shader) if shader.gstap) { gstap_macros() } else { Vec::new() };
        let defines = Vec::from_iter(macros.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let fullscreen = match self {
            Self::Stages(_) => None,
            Self::Fullscreen(source) => Some(Fullscreen {
                common: source.common.as_ref().map(|name| sources.open(name, None, &["glsl"])).transpose()?,
                channels: source.channels,
                draws_faces: source.draws_faces,
                is_opaque: source.is_opaque,
            }),
        };
        let options = Options { defines: &defines, includes: &sources, fullscreen: fullscreen.as_ref() };
        let program = Program::compile(&stages, options)?;
        let mut files = program.shaders.iter().flat_map(|shader| shader.map.files());
        let uses_structure = files.any(|file| file.name == STRUCTURE_FILE);
        Ok(Compiled { program: Arc::new(program), is_fullscreen: fullscreen.is_some(), uses_structure })
    }
}

fn extension(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vert",
        Stage::TessControl => "tcs",
        Stage::TessEvaluation => "tes",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
    }
}
