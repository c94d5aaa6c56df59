//! Runs a GLIB file's commands.

use super::arguments::Arguments;
use super::lines::Word;
use super::passes::{Loaded, Passes};
use super::programs::{self, Given, Written};
use super::shapes;
use glam::{Mat4, Vec3};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Place, Result, limits, unknown};
use shadelab_glsl::Stage;
use shadelab_scene::embedded::LIBRARY;
use shadelab_scene::{
    Anchor, Attribute, Blending, Camera, Color, DrawState, Object, Origin, Primitive, Rgba, Scene, Settings, Shader,
    Shape, TypedMesh, Uniform, UnitKind,
};
use std::sync::Arc;

const COMMANDS: &str = "WindowSize Perspective Ortho LookAt Background Translate Rotate Scale PushMatrix PopMatrix TransformBegin \
    TransformEnd Color LineWidth PointSize Timer MessageBox Vertex Fragment Geometry TessControl TessEvaluation Program Gstap \
    Texture2D Texture3D CubeMap RenderToTexture Clear Noise2D Noise3D NumPatchVertices glBegin glVertex glEnd";

/// More warnings than this would only bury the first.
const MOST_WARNINGS: usize = 20;

const MODES: [(&str, Primitive); 5] = [
    ("gl_patches", Primitive::Patches),
    ("gl_points", Primitive::Points),
    ("gl_lines", Primitive::Lines),
    ("gl_triangles", Primitive::Triangles),
    ("gl_lines_adjacency", Primitive::LinesAdjacency),
];

#[derive(Default)]
struct Program {
    shader: Shader,
    uniforms: Vec<Given>,
    offset: usize,
}

/// What an object was drawn with, beyond its own keys.
struct Drawn {
    /// An index into the programs. The first stands for none.
    program: usize,
    units: Vec<Loaded>,
}

pub(super) struct State<'a> {
    origin: &'a Origin,
    scene: Scene,
    offsets: FxHashMap<String, usize>,
    /// The names of the shaders and textures so far, including those that a later line replaced.
    mentioned: Vec<String>,
    matrix: Mat4,
    stack: Vec<Mat4>,
    color: Rgba,
    draw_state: DrawState,
    stages: Shader,
    programs: Vec<Program>,
    drawn: Vec<Drawn>,
    passes: Passes,
    background: Option<Rgba>,
    patch_size: u32,
    /// The mode and the vertices since `glBegin`.
    begun: Option<(TypedMesh, Vec<[f32; 4]>)>,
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
        Self {
            origin,
            scene: Scene { settings, ..Scene::default() },
            offsets: FxHashMap::default(),
            mentioned: Vec::new(),
            matrix: Mat4::IDENTITY,
            stack: Vec::new(),
            color: Rgba([1.0; 4]),
            draw_state: DrawState { blend: Some(Blending::over()), point_size: Some(1.0), ..DrawState::default() },
            stages: Shader::default(),
            programs: vec![Program::default()],
            drawn: Vec::new(),
            passes: Passes::new(),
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
        let first = &words[0];
        let command = first.text.to_lowercase();
        let offset = first.span.start;
        let mut arguments = Arguments(&words[1..]);
        if ["messagebox", "pointsizemode", "smooth"].contains(&command.as_str()) {
            return Ok(());
        }
        if ["shp", "soccerball", "flat"].contains(&command.as_str()) {
            return Err(Error::new(ErrorKind::Unsupported, format!("the command `{}` is not supported", first.text)));
        }
        let is_known = self.view(&command, &mut arguments, offset)?
            || self.transform(&command, &mut arguments)
            || self.textures(&command, &mut arguments, offset)?
            || self.shaders(&command, &mut arguments, offset)
            || self.geometry(&command, &mut arguments, offset)?;
        arguments.skip_brackets();
        if !is_known {
            let all = COMMANDS.split_whitespace().chain(shapes::COMMANDS.split_whitespace());
            self.warn(first, format!("this line is ignored: {}", unknown("command", first.text, all)));
        } else if let Some(extra) = arguments.0.first() {
            let message =
                format!("`{}` takes no `{}` here, so the rest of the line is ignored", first.text, extra.text);
            self.warn(extra, message);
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
                [camera.fov] = arguments.numbers([50.0]);
                camera.ortho = None;
                camera.near = Some(0.1);
                "camera.fov"
            }
            "ortho" => {
                let sides @ [left, right, bottom, top] = arguments.numbers([-3.0, 3.0, -3.0, 3.0]);
                if left == right || bottom == top {
                    return Err(Error::input("this view has no width or no height"));
                }
                let height = (top - bottom).abs();
                camera.ortho = Some(height);
                camera.near = Some(-1000.0);
                camera.window = Some(sides.map(|side| side / height));
                "camera.ortho"
            }
            "lookat" => {
                camera.position = Some(arguments.numbers([0.0; 3]).into());
                camera.target = Some(arguments.numbers([0.0; 3]).into());
                camera.up = Some(arguments.numbers([0.0, 1.0, 0.0]).into());
                "camera"
            }
            "background" => {
                let color = arguments.numbers([0.0, 0.0, 0.0, 1.0]);
                settings.background = Color(Vec3::from_slice(&color));
                self.background = Some(Rgba(color));
                "background"
            }
            "timer" => {
                let [period] = arguments.numbers([10.0]);
                if period <= 0.0 {
                    return Err(Error::input("the period must be more than 0"));
                }
                settings.timer_period = period.into();
                "timer_period"
            }
            _ => return Ok(false),
        };
        self.offsets.insert(key.into(), offset);
        Ok(true)
    }

    /// Runs a command about the matrix or the pen, if it is one.
    fn transform(&mut self, command: &str, arguments: &mut Arguments) -> bool {
        match command {
            "translate" => self.matrix *= Mat4::from_translation(arguments.numbers([0.0; 3]).into()),
            "rotate" => {
                let [degrees] = arguments.numbers([0.0]);
                let axis = Vec3::from(arguments.numbers([0.0; 3])).try_normalize();
                self.matrix *= axis.map_or(Mat4::IDENTITY, |axis| Mat4::from_axis_angle(axis, degrees.to_radians()));
            }
            "scale" => {
                let [x] = arguments.numbers([1.0]);
                let [y, z] = arguments.numbers([x; 2]);
                self.matrix *= Mat4::from_scale(Vec3::new(x, y, z));
            }
            "pushmatrix" | "transformbegin" => self.stack.push(self.matrix),
            "popmatrix" | "transformend" => self.matrix = self.stack.pop().unwrap_or(self.matrix),
            "color" => self.color = Rgba(arguments.numbers([1.0; 4])),
            "linewidth" => self.draw_state.line_width = Some(arguments.numbers([1.0])[0].max(1.0)),
            "pointsize" => self.draw_state.point_size = Some(arguments.numbers([1.0])[0].max(1.0)),
            _ => return false,
        }
        true
    }

    /// Runs a command about textures or passes, if it is one.
    fn textures(&mut self, command: &str, arguments: &mut Arguments, offset: usize) -> Result<bool> {
        match command {
            "texture2d" => self.mentioned.extend(self.passes.load(UnitKind::D2, arguments, offset)?),
            "texture3d" => self.mentioned.extend(self.passes.load(UnitKind::D3, arguments, offset)?),
            "cubemap" => self.mentioned.extend(self.passes.load(UnitKind::Cube, arguments, offset)?),
            "clamp" => self.passes.clamp_last(),
            "noise2d" | "noise3d" => {
                let side = (arguments.numbers([64.0])[0] as u32).max(1);
                let is_3d = command == "noise3d";
                if is_3d { limits::NOISE_SIDE } else { limits::TEXTURE_SIDE }.check(side as usize)?;
                self.scene.settings.noise_size[usize::from(is_3d)] = side;
            }
            "rendertotexture" => self.passes.render_to_texture(arguments, offset)?,
            "clear" => self.passes.clear(self.background, offset)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Runs a command about programs, if it is one.
    fn shaders(&mut self, command: &str, arguments: &mut Arguments, offset: usize) -> bool {
        if let Some(stage) = Stage::ALL.into_iter().find(|stage| stage.name().replace('_', "") == command) {
            let file = arguments.file();
            self.mentioned.extend(file.clone());
            *self.stages.files_mut()[stage as usize] = file;
        } else if command == "program" {
            arguments.word();
            let uniforms =
                programs::uniforms(std::mem::take(&mut arguments.0), &mut |word, message| self.warn(word, message));
            self.programs.push(Program { shader: self.stages.clone(), uniforms, offset });
        } else if command == "gstap" {
            self.stages.gstap = true;
        } else {
            return false;
        }
        true
    }

    /// Runs a command about shapes or vertices, if it is one.
    fn geometry(&mut self, command: &str, arguments: &mut Arguments, offset: usize) -> Result<bool> {
        match command {
            "numpatchvertices" => self.patch_size = (arguments.numbers([3.0])[0] as u32).clamp(1, 32),
            "glbegin" => {
                let mode = arguments.word().unwrap_or_default();
                let found = MODES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(mode));
                let (_, primitive) =
                    found.ok_or_else(|| Error::input(unknown("mode", mode, MODES.map(|(name, _)| name))))?;
                let patch_size = (primitive == Primitive::Patches).then_some(self.patch_size);
                self.begun = Some((TypedMesh { primitive, patch_size, ..TypedMesh::default() }, Vec::new()));
            }
            "glvertex" => {
                let (_, vertices) =
                    self.begun.as_mut().ok_or_else(|| Error::input("glVertex needs a glBegin before it"))?;
                vertices.push(arguments.vertex());
            }
            "glend" => {
                if let Some(object) = self.begun.take().and_then(|(mesh, vertices)| shapes::listed(mesh, &vertices)) {
                    self.draw(object, command, offset)?;
                }
            }
            _ if shapes::COMMANDS.split_whitespace().any(|name| name.eq_ignore_ascii_case(command)) => {
                self.draw(shapes::shape(command, arguments)?, command, offset)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn draw(&mut self, shape: Object, command: &str, offset: usize) -> Result<()> {
        let index = self.scene.objects.len();
        limits::OBJECTS.check(index + 1)?;
        if !self.matrix.is_finite() {
            return Err(Error::input("the matrix here has numbers too large to hold"));
        }
        let name = format!("{command}{}", index + 1);
        let program = self.programs.len() - 1;
        if shape.shape == Some(Shape::Sphere) {
            // glman's tangent points north.
            self.programs[program].shader.attributes.insert("Tangent".into(), Attribute::Bitangent);
        }
        self.offsets.insert(format!("object.{index}"), offset);
        self.offsets.insert(format!("object.{index}.shader"), self.programs[program].offset);
        self.drawn.push(Drawn { program, units: self.passes.units.clone() });
        self.passes.add_object(&name);
        self.scene.objects.push(Object {
            name: Some(name),
            matrix: (self.matrix != Mat4::IDENTITY).then_some(self.matrix),
            vertex_color: Some(self.color),
            state: self.draw_state.clone(),
            in_file: Some(index),
            ..shape
        });
        Ok(())
    }

    /// Gives the objects their shaders. What all programs say alike belongs to the scene; the rest to the objects.
    fn hand_out_programs(&mut self) -> Vec<Written> {
        let runs = self.drawn.chunk_by(|a, b| a.program == b.program).map(|run| run[0].program);
        let used = Vec::from_iter(runs.filter(|&program| program > 0).map(|program| &self.programs[program]));
        let mut sayers = FxHashMap::<&str, (&Uniform, usize)>::default();
        for program in &used {
            let last = FxHashMap::from_iter(program.uniforms.iter().map(|given| (given.name.as_str(), &given.uniform)));
            for (name, uniform) in last {
                let (first, count) = sayers.entry(name).or_insert((uniform, 0));
                *count += usize::from(*first == uniform);
            }
        }
        let mut written = Vec::new();
        for (index, (object, drawn)) in self.scene.objects.iter_mut().zip(&self.drawn).enumerate() {
            let program = &self.programs[drawn.program];
            let shader =
                object.shader.insert(Shader { gstap: self.stages.gstap, lenient: true, ..program.shader.clone() });
            shader.vertex.get_or_insert_with(|| format!("{LIBRARY}plain.vert"));
            shader.fragment.get_or_insert_with(|| format!("{LIBRARY}plain.frag"));
            for Given { name, uniform, span } in &program.uniforms {
                let path = if sayers.get(name.as_str()) == Some(&(uniform, used.len())) {
                    self.scene.uniforms.insert(name, uniform.clone());
                    format!("uniforms.{name}")
                } else {
                    object.uniforms.insert(name, uniform.clone());
                    format!("object.{index}.uniforms.{name}")
                };
                self.offsets.insert(path, span.start);
                written.push(Written { object: index, name: name.clone(), span: span.clone() });
            }
        }
        written
    }

    /// glman runs the file for every frame, so a texture that is loaded late is there for the shapes before it. The
    /// units at the end are thus the scene's, and an object has those that were replaced after it.
    fn hand_out_units(&mut self) {
        for (index, loaded) in self.passes.units.iter().enumerate() {
            self.scene.settings.texture_units.push(loaded.unit.clone());
            self.offsets.insert(format!("texture_units.{index}"), loaded.offset);
        }
        for (number, (object, drawn)) in self.scene.objects.iter_mut().zip(&self.drawn).enumerate() {
            for (index, loaded) in drawn.units.iter().filter(|loaded| !self.passes.units.contains(loaded)).enumerate() {
                object.texture_units.push(loaded.unit.clone());
                self.offsets.insert(format!("object.{number}.texture_units.{index}"), loaded.offset);
            }
        }
    }

    pub fn finish(mut self) -> Result<(Scene, Vec<Written>)> {
        if self.scene.objects.is_empty() {
            return Err(Error::input("this file draws nothing: it needs a shape, such as `Sphere` or `Obj file`")
                .at(Place::file(self.origin.path.display())));
        }
        let written = self.hand_out_programs();
        self.hand_out_units();
        let mut scene = self.scene;
        for (index, offset) in self.passes.finish(&mut scene, self.background).into_iter().enumerate() {
            self.offsets.insert(format!("pass.{index}"), offset);
        }
        scene.origin = self.origin.clone();
        scene.origin.offsets = Arc::new(self.offsets);
        scene.origin.mentioned = self.mentioned.into();
        if let Err(fault) = scene.validate() {
            let place = scene.place(&fault.path);
            return Err(scene.error_in("", fault).at(place));
        }
        // As in glman, turning the view leaves lighting in eye space where it is.
        let camera = &mut scene.settings.camera;
        camera.anchor = Some(Anchor {
            position: camera.position.unwrap_or_default(),
            target: camera.target.unwrap_or_default(),
            up: camera.up.unwrap_or(Vec3::Y),
        });
        Ok((scene, written))
    }
}
