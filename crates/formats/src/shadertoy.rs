//! A Shadertoy shader as targets and full-screen passes.

use crate::lone_shader::blank;
use shadelab_base::{Error, Place, Result, files, limits};
use shadelab_frame::Wrap;
use shadelab_scene::{
    Each, Filter, Format, KEYBOARD, Levels, Origin, Pass, Scene, Size, Target, TargetFormat, TargetKind, Texels,
    Texture, Uniform, embedded,
};
use shadelab_shadertoy::{Input, Source, Tab, Toy};
use std::path::Path;

const CUBE_SIDE: u32 = 1024;

/// The site's files by how their names start, each with the built-in texture that is most like it.
const STAND_INS: [(&str, &str); 23] = [
    ("0a405623", "grey-noise-64"),
    ("0c7bf5fe", "grey-noise-256"),
    ("3083c722", "noise-64"),
    ("f735bee5", "noise-256"),
    ("cb49c003", "blue-noise-1024"),
    ("85a6d686", "bayer-8"),
    ("08b42b43", "font-1024"),
    ("cbcbb5a6", "picture-256x32"),
    ("1f7dca9c", "picture-1024"),
    ("3871e838", "picture-1024"),
    ("52d2a8f5", "picture-1024"),
    ("79520a3d", "picture-1024"),
    ("8979352a", "picture-1024"),
    ("92d7758c", "picture-1024"),
    ("cd4c518b", "picture-1024"),
    ("fb918796", "picture-1024"),
    ("ad56fba9", "grey-picture-512"),
    ("585f9546", "sky-512"),
    ("793a1056", "sky-64"),
    ("550a8cce", "sky-64"),
    ("0681c014", "sky-64"),
    ("27012b4e", "grey-volume-32"),
    ("aea6b99d", "volume-32"),
];

pub(crate) fn read(path: &Path, part: Option<&str>) -> Result<Scene> {
    let bytes = files::read(path, limits::SCENE_BYTES)?;
    let toy = Toy::read(&files::text(&bytes), &path.display().to_string(), part)?;
    let mut origin = Origin::new(Format::Shader, path, "");
    origin.part = part.map(String::from);
    let mut converter = Converter { scene: blank(origin, toy.title.clone()), toy: &toy, named: Vec::new() };
    for pass in &toy.passes {
        converter.add(pass);
    }
    let Converter { mut scene, named, .. } = converter;
    scene.origin.mentioned = named.into();
    Ok(scene)
}

struct Converter<'a> {
    toy: &'a Toy,
    scene: Scene,
    /// The channels' files, whether or not they are there.
    named: Vec<String>,
}

/// A cube map's six files: the first's name, and then that with `_1` to `_5`.
fn faces(first: &str) -> Vec<String> {
    let (stem, extension) = first.split_at(first.rfind('.').unwrap_or(first.len()));
    (0..6).map(|face| if face == 0 { first.into() } else { format!("{stem}_{face}{extension}") }).collect()
}

impl Converter<'_> {
    fn warn(&mut self, message: String) {
        let warning = Error::input(message).at(Place::file(self.scene.origin.path.display()));
        if !self.scene.warnings.contains(&warning) {
            self.scene.warnings.push(warning);
        }
    }

    /// The name that the scene finds a pass's code by.
    fn code_of(&self, tab: Tab) -> String {
        let origin = &self.scene.origin;
        let file = origin.path.file_name().unwrap_or_default().to_string_lossy();
        Vec::from_iter([&*file].into_iter().chain(origin.part.as_deref()).chain([tab.word()])).join("#")
    }

    fn target(&mut self, tab: Tab) -> &mut Target {
        let new = match tab {
            Tab::CubeA => Target {
                format: TargetFormat::Rgba16f,
                kind: TargetKind::Cube,
                size: Some(Size([CUBE_SIDE; 2])),
                ..Target::default()
            },
            _ => Target { format: TargetFormat::Rgba32f, ..Target::default() },
        };
        self.scene.targets.entry(tab.word().into()).or_insert(new)
    }

    fn add(&mut self, pass: &shadelab_shadertoy::Pass) {
        let tab = pass.tab;
        match tab {
            Tab::Common => return,
            Tab::Sound => return self.warn("the sound pass is skipped".into()),
            _ => {}
        }
        let common = self.toy.pass(Tab::Common);
        let mut added = Pass {
            name: Some(tab.word().into()),
            fullscreen: Some(self.code_of(tab)),
            common: common.map(|_| self.code_of(Tab::Common)),
            each: Vec::from_iter((tab == Tab::CubeA).then_some(Each::Face)),
            ..Pass::default()
        };
        if tab != Tab::Image {
            added.color = vec![tab.word().into()];
            // A buffer needs history only where its old content can be seen. Without it, a late time is one frame.
            self.target(tab).history |= common.into_iter().chain([pass]).any(|pass| pass.code.contains("discard"));
        }
        for input in &pass.inputs {
            let texture = self.texture(tab, input);
            added.uniforms.insert(&format!("iChannel{}", input.channel), Uniform::Texture(texture));
        }
        self.scene.passes.push(added);
    }

    fn texture(&mut self, reader: Tab, input: &Input) -> Texture {
        let filter = match (input.is_linear, input.has_mipmaps) {
            (false, _) => Filter::Nearest,
            (true, false) => Filter::Linear,
            (true, true) => Filter::Trilinear,
        };
        let wrap = if input.repeats { Wrap::Repeat } else { Wrap::Clamp };
        let mut texture = Texture { filter: Some(filter), wrap: Some(wrap), ..Texture::default() };
        let names = match &input.source {
            &Source::Pass(tab) => {
                let is_drawn = self.toy.pass(tab).is_some();
                let target = self.target(tab);
                target.history |= is_drawn && reader as usize <= tab as usize;
                if input.has_mipmaps {
                    target.levels = Levels::All;
                }
                let mut readers = self.toy.passes.iter().flat_map(|pass| &pass.inputs);
                let has_levels = readers.any(|other| other.source == input.source && other.has_mipmaps);
                return Texture {
                    target: Some(tab.word().into()),
                    mipmaps: input.has_mipmaps || !has_levels,
                    ..texture
                };
            }
            Source::Picture(file) => {
                texture.flip = !input.is_upright;
                self.files_or(vec![file.clone()], "picture-512")
            }
            Source::Cube(file) => self.files_or(faces(file), "sky-256"),
            Source::Volume(file) => self.files_or(vec![file.clone()], "volume-32"),
            Source::Keyboard => vec![KEYBOARD.into()],
            Source::Sound => self.still("sound", "sound-512x2"),
            Source::Video => self.still("video", "picture-640x360"),
        };
        Texture { texture: Some(Texels::Files(names)), srgb: input.is_srgb, ..texture }
    }

    fn still(&mut self, what: &str, stand_in: &str) -> Vec<String> {
        self.warn(format!("{what} is not played; a still texture stands in for it"));
        vec![format!("{}{stand_in}", embedded::LIBRARY)]
    }

    /// The files, if they are all beside the JSON, and else a stand-in.
    fn files_or(&mut self, names: Vec<String>, otherwise: &str) -> Vec<String> {
        self.named.extend(names.iter().filter(|name| !name.is_empty()).cloned());
        let folder = self.scene.origin.folder();
        let Some(missing) = names.iter().find(|name| !files::locate(folder, name).is_file()) else { return names };
        let known = STAND_INS.iter().find(|(start, _)| names[0].starts_with(start));
        let stand_in = format!("{}{}", embedded::LIBRARY, known.map_or(otherwise, |(_, stand_in)| stand_in));
        self.warn(format!("`{missing}` is not beside this file, so `{stand_in}` stands in for it"));
        vec![stand_in]
    }
}
