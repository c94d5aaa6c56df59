//! Runs a GLIB file's commands.

use super::lines::Word;
use super::programs::{self, Given};
use super::{Arguments, shapes};
use crate::assets::{Form, Outline, Size, TextureSource};
use crate::{
    Camera, Color, Glman, GlmanPass, GlmanState, Object, Origin, Scene, Settings, Shader, Slot, Uniform, Uniforms,
    Written,
};
use glam::{Mat4, Vec3, Vec4};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Place, Result, limits, unknown};
use shadelab_frame::{Level, Sampling, Topology, Wrap};
use shadelab_glsl::Stage;
use shadelab_glsl::spirv::SamplerKind;
use std::sync::Arc;

const COMMANDS: &str = "WindowSize Perspective Ortho LookAt Background Translate Rotate Scale PushMatrix PopMatrix TransformBegin \
    TransformEnd Color LineWidth PointSize Timer MessageBox Vertex Fragment Geometry TessControl TessEvaluation Program Gstap \
    Texture2D Texture3D CubeMap RenderToTexture Clear Noise2D Noise3D NumPatchVertices glBegin glVertex glEnd";

/// More warnings than this would only bury the first.
const MOST_WARNINGS: usize = 20;

#[derive(Clone, Default)]
struct Program {
    shader: Option<Shader>,
    uniforms: Vec<Given>,
    offset: usize,
}

pub(super) struct State<'a> {
    origin: &'a Origin,
    scene: Scene,
    glman: Glman,
    offsets: FxHashMap<String, usize>,
    /// The names of the shaders and textures so far, including those that a later line replaced.
    mentioned: Vec<String>,
    /// What the next shape will have; its form is not set yet.
    current: GlmanState,
    stack: Vec<Mat4>,
    stages: Shader,
    programs: Vec<Program>,
    /// Each object's program.
    uses: Vec<usize>,
    background: Option<Vec4>,
    patch_size: u32,
    /// The mode and the vertices since `glBegin`.
    begun: Option<(Topology, Vec<[Size; 4]>)>,
}

impl<'a> State<'a> {
    pub fn new(origin: &'a Origin) -> Self {
        let camera = Camera {
            position: Some(Vec3::ZERO),
            target: Some(Vec3::NEG_Z),
            fov: 50.0,
            near: Some(0.1),
            far: Some(1000.0),
            ..Camera::default()
        };
        let background = Color(Vec3::new(18.0, 27.0, 33.0) / 255.0);
        let settings =
            Settings { title: origin.stem(), size: [600, 600], samples: 1, background, camera, ..Settings::default() };
        let current = GlmanState {
            form: Form::Disk,
            outline: Outline::Solid,
            matrix: Mat4::IDENTITY,
            color: Vec4::ONE,
            line_width: 1.0,
            point_size: 1.0,
            pass: 0,
            units: Vec::new(),
        };
        Self {
            origin,
            scene: Scene { settings, ..Scene::default() },
            glman: Glman { timer_period: 10.0, noise: [64; 2], passes: vec![GlmanPass::default()], ..Glman::default() },
            offsets: FxHashMap::default(),
            mentioned: Vec::new(),
            current,
            stack: Vec::new(),
            stages: Shader::default(),
            programs: vec![Program::default()],
            uses: Vec::new(),
            background: None,
            patch_size: 3,
            begun: None,
        }
    }

    fn warn(&mut self, word: &Word, message: String) {
        if self.scene.warnings.len() < MOST_WARNINGS {
            self.scene.warnings.push(Error::input(message).at(self.origin.at(word.span.start)));
        }
    }

    pub fn run(&mut self, words: &[Word]) -> Result<()> {
        let (command, offset, mut arguments) =
            (words[0].text.to_lowercase(), words[0].span.start, Arguments(&words[1..]));
        let known = self.view(&command, &mut arguments, offset)?
            || self.transform(&command, &mut arguments)?
            || self.textures(&command, &mut arguments, offset)?;
        match command.as_str() {
            _ if known => {}
            "vertex" | "tesscontrol" | "tessevaluation" | "geometry" | "fragment" => {
                let stage = Stage::ALL
                    .into_iter()
                    .find(|stage| stage.name().replace('_', "") == command)
                    .expect("each is a stage");
                let file = arguments.file();
                self.mentioned.extend(file.clone());
                *self.stages.files_mut()[stage as usize] = file;
            }
            "program" => {
                arguments.word();
                let uniforms =
                    programs::uniforms(std::mem::take(&mut arguments.0), &mut |word, message| self.warn(word, message));
                self.programs.push(Program { shader: Some(self.stages.clone()), uniforms, offset });
            }
            "gstap" => self.glman.gstap = true,
            "timer" => {
                self.glman.timer_period = Some(arguments.numbers([10.0])[0])
                    .filter(|&period| period > 0.0)
                    .ok_or_else(|| Error::input("the period must be more than 0"))?
                    .into()
            }
            "messagebox" | "pointsizemode" | "smooth" => return Ok(()),
            "numpatchvertices" => self.patch_size = (arguments.numbers([3.0])[0] as u32).clamp(1, 32),
            "glbegin" => {
                let modes = [
                    Topology::Patches(self.patch_size),
                    Topology::Points,
                    Topology::Lines,
                    Topology::Triangles,
                    Topology::LinesAdjacency,
                ];
                let names = ["gl_patches", "gl_points", "gl_lines", "gl_triangles", "gl_lines_adjacency"];
                let mode = arguments.word().unwrap_or_default();
                let index = names
                    .iter()
                    .position(|name| name.eq_ignore_ascii_case(mode))
                    .ok_or_else(|| Error::input(unknown("mode", mode, names)))?;
                self.begun = Some((modes[index], Vec::new()));
            }
            "glvertex" => self
                .begun
                .as_mut()
                .ok_or_else(|| Error::input("glVertex needs a glBegin before it"))?
                .1
                .push(arguments.vertex()),
            "glend" => self.begun.take().map_or(Ok(()), |(topology, vertices)| {
                self.draw(Form::Listed(topology, vertices.into()), Outline::Solid, &words[0])
            })?,
            "shp" | "soccerball" | "flat" => {
                return Err(Error::new(
                    ErrorKind::Unsupported,
                    format!("the command `{}` is not supported", words[0].text),
                ));
            }
            _ if shapes::COMMANDS.split_whitespace().any(|name| name.eq_ignore_ascii_case(&command)) => {
                let (form, outline) = shapes::shape(&command, &mut arguments)?;
                self.draw(form, outline, &words[0])?;
            }
            _ => {
                let all = COMMANDS.split_whitespace().chain(shapes::COMMANDS.split_whitespace());
                self.warn(&words[0], format!("this line is ignored: {}", unknown("command", words[0].text, all)));
                return Ok(());
            }
        }
        arguments.skip_brackets();
        if let Some(extra) = arguments.0.first() {
            self.warn(
                extra,
                format!("`{}` takes no `{}` here, so the rest of the line is ignored", words[0].text, extra.text),
            );
        }
        Ok(())
    }

    /// Runs a command about the window or the camera, if it is one.
    fn view(&mut self, command: &str, arguments: &mut Arguments, offset: usize) -> Result<bool> {
        let settings = &mut self.scene.settings;
        let camera = &mut settings.camera;
        let key = match command {
            "windowsize" => {
                settings.size = arguments.numbers([600.0; 2]).map(|side| side as u32);
                "size"
            }
            "perspective" | "persp" => {
                ([camera.fov], camera.ortho, camera.near) = (arguments.numbers([50.0]), None, Some(0.1));
                "camera.fov"
            }
            "ortho" => {
                let sides @ [left, right, bottom, top] = arguments.numbers([-3.0, 3.0, -3.0, 3.0]);
                if left == right || bottom == top {
                    return Err(Error::input("this view has no width or no height"));
                }
                (camera.ortho, camera.near, self.glman.window) =
                    (Some((top - bottom).abs()), Some(-1000.0), Some(sides.map(|side| side / (top - bottom).abs())));
                "camera.ortho"
            }
            "lookat" => {
                [camera.position, camera.target, camera.up] =
                    [[0.0; 3], [0.0; 3], [0.0, 1.0, 0.0]].map(|default| Some(arguments.numbers(default).into()));

                "camera"
            }
            "background" => {
                self.background = Some(arguments.numbers([0.0, 0.0, 0.0, 1.0]).into());
                "background"
            }
            _ => return Ok(false),
        };
        self.offsets.insert(key.into(), offset);
        Ok(true)
    }

    /// Runs a command about the matrix or the pen, if it is one.
    fn transform(&mut self, command: &str, arguments: &mut Arguments) -> Result<bool> {
        let current = &mut self.current;
        match command {
            "translate" => current.matrix *= Mat4::from_translation(arguments.numbers([0.0; 3]).into()),
            "rotate" => {
                let ([degrees], axis) = (arguments.numbers([0.0]), Vec3::from(arguments.numbers([0.0; 3])));
                current.matrix *= axis
                    .try_normalize()
                    .map_or(Mat4::IDENTITY, |axis| Mat4::from_axis_angle(axis, degrees.to_radians()));
            }
            "scale" => {
                let [x] = arguments.numbers([1.0]);
                let [y, z] = arguments.numbers([x; 2]);
                current.matrix *= Mat4::from_scale(Vec3::new(x, y, z));
            }
            "pushmatrix" | "transformbegin" => self.stack.push(current.matrix),
            "popmatrix" | "transformend" => current.matrix = self.stack.pop().unwrap_or(current.matrix),
            "color" => current.color = arguments.numbers([1.0; 4]).into(),
            "linewidth" => current.line_width = arguments.numbers([1.0])[0].max(1.0),
            "pointsize" => current.point_size = arguments.numbers([1.0])[0].max(1.0),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Runs a command about textures or passes, if it is one.
    fn textures(&mut self, command: &str, arguments: &mut Arguments, offset: usize) -> Result<bool> {
        match command {
            "texture2d" | "texture3d" | "cubemap" => {
                let kind = [SamplerKind::Flat, SamplerKind::Volume, SamplerKind::Cube]
                    [usize::from(command == "texture3d") + 2 * usize::from(command == "cubemap")];
                let unit = arguments
                    .has_number()
                    .then(|| arguments.numbers([0.0])[0] as u32)
                    .ok_or_else(|| Error::input("a texture unit's number has to come first"))?;
                let slot = if arguments.0.first().is_some_and(|word| word.text.parse::<f32>().is_ok())
                    && kind != SamplerKind::Cube
                {
                    let size = arguments.numbers([1.0; 3]).map(|side| (side as u32).max(1));
                    self.glman.target_texels += Level::check_size(size)?;
                    limits::TEXTURE_TEXELS.check(self.glman.target_texels)?;
                    self.glman.targets.extend((kind == SamplerKind::Flat).then_some([size[0], size[1]]));
                    if kind == SamplerKind::Flat {
                        Slot::Target(self.glman.targets.len() - 1)
                    } else {
                        Slot::Texture(TextureSource::Empty(size), Some(offset))
                    }
                } else {
                    let files =
                        std::iter::from_fn(|| arguments.file()).take(if kind == SamplerKind::Cube { 6 } else { 1 });
                    let files = Vec::from_iter(files);
                    self.mentioned.extend_from_slice(&files);
                    Slot::Texture(TextureSource::Files(kind, files, Sampling::PLAIN), Some(offset))
                };
                self.current.units.retain(|(known, known_kind, _)| (*known, *known_kind) != (unit, kind));
                self.current.units.push((unit.min(255), kind, slot));
            }
            "clamp" => {
                if let Some((.., Slot::Texture(TextureSource::Files(.., sampling), _))) = self.current.units.last_mut()
                {
                    sampling.wrap = [Wrap::Clamp; 2];
                }
            }
            "noise2d" | "noise3d" => {
                let (side, is_3d) = ((arguments.numbers([64.0])[0] as u32).max(1), command == "noise3d");
                if is_3d { limits::NOISE_SIDE } else { limits::TEXTURE_SIDE }.check(side as usize)?;
                self.glman.noise[usize::from(is_3d)] = side;
            }
            "rendertotexture" => {
                let target = |unit: u32| match self
                    .current
                    .units
                    .iter()
                    .find(|(known, kind, _)| (*known, *kind) == (unit, SamplerKind::Flat))
                {
                    Some((.., Slot::Target(target))) => Ok(*target),
                    _ => Err(Error::input(format!(
                        "unit {unit} has no empty texture to draw into; make one first, as in `Texture2D {unit} 1024 1024`"
                    ))),
                };
                let units = std::iter::from_fn(|| arguments.has_number().then(|| arguments.numbers([0.0])[0] as u32));
                let targets = units.take(8).map(target).collect::<Result<_>>()?;
                self.start_pass(GlmanPass { targets, clears: false, background: None })?;
            }
            "clear" => self.start_pass(GlmanPass {
                targets: self.glman.passes[self.current.pass].targets.clone(),
                clears: true,
                background: self.background,
            })?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn start_pass(&mut self, pass: GlmanPass) -> Result<()> {
        // A pass that did nothing makes way, but for the first, which the picture starts with.
        let last = &self.glman.passes[self.current.pass];
        if self.current.pass > 0
            && !last.clears
            && self
                .scene
                .objects
                .last()
                .and_then(|object| object.glman.as_ref())
                .is_none_or(|state| state.pass < self.current.pass)
        {
            self.glman.passes.pop();
        }
        self.current.pass = self.glman.passes.len();
        self.glman.passes.push(pass);
        limits::PASSES.check(self.glman.passes.len())
    }

    fn draw(&mut self, form: Form, outline: Outline, command: &Word) -> Result<()> {
        let (index, program) = (self.scene.objects.len(), &self.programs[self.programs.len() - 1]);
        limits::OBJECTS.check(index + 1)?;
        self.offsets.extend([
            (format!("object.{index}"), command.span.start),
            (format!("object.{index}.shader"), program.offset),
        ]);
        self.uses.push(self.programs.len() - 1);
        let glman = Some(Arc::new(GlmanState { form, outline, ..self.current.clone() }));
        let name = Some(format!("{}{}", command.text.to_lowercase(), index + 1));
        self.scene.objects.push(Object {
            name,
            shader: program.shader.clone(),
            blend: true,
            in_file: Some(index),
            glman,
            ..Object::default()
        });
        Ok(())
    }

    pub fn finish(mut self) -> Result<Scene> {
        let mut scene = self.scene;
        if scene.objects.is_empty() {
            return Err(Error::input("this file draws nothing: it needs a shape, such as `Sphere` or `Obj file`")
                .at(Place::file(self.origin.path.display())));
        }
        // What all programs say alike belongs to the scene; the rest to the objects.
        let used = Vec::from_iter(
            self.uses
                .chunk_by(PartialEq::eq)
                .map(|run| &self.programs[run[0]])
                .filter(|program| program.shader.is_some()),
        );
        let mut sayers = FxHashMap::<&str, (&Uniform, usize)>::default();
        for program in &used {
            let last = FxHashMap::from_iter(program.uniforms.iter().map(|given| (given.name.as_str(), &given.uniform)));
            for (name, uniform) in last {
                let (first, count) = sayers.entry(name).or_insert((uniform, 0));
                *count += usize::from(*first == uniform);
            }
        }
        let everywhere = |given: &Given| sayers.get(given.name.as_str()) == Some(&(&given.uniform, used.len()));
        for (index, (object, &program)) in scene.objects.iter_mut().zip(&self.uses).enumerate() {
            for given in &self.programs[program].uniforms {
                let (uniforms, table): (&mut Uniforms, _) = if everywhere(given) {
                    (&mut scene.uniforms, String::new())
                } else {
                    (&mut object.uniforms, format!("object.{index}."))
                };
                uniforms.insert(&given.name, given.uniform.clone());
                self.offsets.insert(format!("{table}uniforms.{}", given.name), given.span.start);
                self.glman.values.push(Written { object: index, name: given.name.clone(), span: given.span.clone() });
            }
            // glman runs the file for every frame, so a texture loaded late is there for the shapes before it.
            let state = Arc::make_mut(object.glman.as_mut().expect("a shape has its state"));
            state.units.splice(0..0, self.current.units.iter().cloned());
        }
        scene.settings.background = self.background.map_or(scene.settings.background, |color| Color(color.truncate()));
        self.glman
            .passes
            .iter_mut()
            .filter(|pass| pass.background == self.background && pass.targets.is_empty())
            .for_each(|pass| pass.background = None);
        scene.origin = self.origin.clone();
        scene.origin.offsets = Arc::new(self.offsets);
        scene.origin.mentioned = self.mentioned.into();
        scene.validate().map_err(|fault| {
            let place = scene.place(&fault.path);
            scene.error_in("", fault).at(place)
        })?;
        self.glman.view_from_world = crate::View::of(&scene, &mut crate::Assets::default())?.view_from_world();
        Ok(Scene { glman: Some(self.glman), ..scene })
    }
}
