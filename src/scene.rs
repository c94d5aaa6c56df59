//! A scene with the files that it has loaded.

use crate::{Backend, Error, Explanation, Finding, Image, Renderer, Result, Value};
use shadelab_compose::{Composer, Timeline};
use shadelab_cpu::Cpu;
use shadelab_frame::{Backend as _, Frame};
use shadelab_scene::parse_changes;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

/// Something to render: a lesson, a TOML or GLIB scene, a lone fragment shader, or a model.
///
/// It loads its meshes, textures and shaders when they are first needed, and keeps them.
pub struct Scene {
    pub(crate) scene: shadelab_scene::Scene,
    pub(crate) composer: Composer,
    /// Differs from scene to scene, and after every change but one of the time.
    pub(crate) revision: u64,
}

fn new_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Scene").field(&self.scene.origin.path).finish()
    }
}

impl Scene {
    fn new(scene: shadelab_scene::Scene) -> Self {
        Self { scene, composer: Composer::default(), revision: new_revision() }
    }

    /// Opens a lesson by its name, or a `.toml`, `.glib`, `.frag`, Shadertoy `.json` or model file.
    pub fn open(input: impl AsRef<Path>) -> Result<Self> {
        shadelab_formats::open(input).map(Self::new)
    }

    /// Builds a scene from TOML text. The files that it names are relative to `folder`.
    ///
    /// ```
    /// let mut scene = shadelab::Scene::from_toml(
    ///     r#"
    ///     shading = "unlit"
    ///     object = [{ shape = "sphere", material = { diffuse = [1, 0, 0] } }]
    ///     "#,
    ///     ".",
    /// )?;
    /// assert_eq!(scene.render()?.pixel(400, 300), [255, 0, 0]);
    /// # Ok::<(), shadelab::Error>(())
    /// ```
    pub fn from_toml(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        shadelab_formats::parse(text, folder.as_ref().join("scene.toml")).map(Self::new)
    }

    /// The file's name without its extension, or the lesson's name.
    pub fn name(&self) -> String {
        self.scene.origin.stem()
    }

    /// The value at a path such as `spot.cutoff`; none if the scene leaves it out.
    pub fn get(&self, path: &str) -> Result<Option<Value>> {
        self.scene.get(path)
    }

    /// Changes the setting at a path, as `--set` does. After an error the scene is as it was.
    ///
    /// ```
    /// let mut scene = shadelab::Scene::open("lights")?;
    /// scene.set("shading", "gouraud")?;
    /// scene.set("spot.on", false)?;
    /// scene.set("camera.position", vec![0, 3, 6])?;
    /// assert!(scene.set("spot.cutof", 20).unwrap_err().message().contains("did you mean `cutoff`?"));
    /// # Ok::<(), shadelab::Error>(())
    /// ```
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.change(&[(path.to_owned(), value.into())])
    }

    /// Makes several changes, each written `PATH=VALUE` as after `--set`. Only their result has to make sense.
    pub fn apply(&mut self, changes: &[impl AsRef<str>]) -> Result<()> {
        self.change(&parse_changes(changes)?)
    }

    fn change(&mut self, changes: &[(String, Value)]) -> Result<()> {
        if changes.iter().any(|(path, _)| path != "time") {
            self.revision = new_revision();
        }
        self.composer.set(&mut self.scene, changes)
    }

    /// The time that it is shown at, in seconds: its `time` setting.
    pub fn time(&self) -> f64 {
        self.scene.settings.time
    }

    /// The width and the height of its picture.
    pub fn size(&self) -> [u32; 2] {
        self.scene.settings.size
    }

    /// Loads all that the scene needs, and returns what is odd about it, short of an error.
    pub fn warnings(&mut self) -> Result<Vec<Error>> {
        let scene = &self.scene;
        let audit = self.composer.audit(scene)?;
        let mut warnings =
            [scene.warnings.clone(), self.composer.assets.warnings(), audit.unused, audit.unset].concat();
        if scene.objects.is_empty() && !scene.is_flat() {
            warnings.push(Error::input("the scene has no objects").at(scene.place("object")));
        }
        Ok(warnings)
    }

    /// Its own file, and all that it names, used or not. What its models and shaders name in turn is among them
    /// once they are loaded.
    pub fn files(&self) -> Vec<PathBuf> {
        self.composer.named_files(&self.scene).into_iter().collect()
    }

    /// With history, a picture needs all the frames before it. `tell` hears after each how many are done, of how many.
    pub fn on_progress(&mut self, tell: impl Fn(usize, usize) + Send + Sync + 'static) {
        self.composer.on_progress = Some(Box::new(tell));
    }

    /// Renders one picture. For many, keep a [`Renderer`].
    pub fn render(&mut self) -> Result<Image> {
        Renderer::new(Backend::Auto)?.render(self)
    }

    /// Why a pixel has its colour. Pixel 0,0 is at the top left.
    ///
    /// ```
    /// let why = shadelab::Scene::open("lights")?.explain(290, 420)?;
    /// assert_eq!(why.object.as_deref(), Some("sphere"));
    /// assert_eq!(why.lights[1].name, "bulb");
    /// println!("{why}");
    /// # Ok::<(), shadelab::Error>(())
    /// ```
    pub fn explain(&mut self, x: u32, y: u32) -> Result<Explanation> {
        let (mut cpu, frame) = self.ready_to_draw()?;
        shadelab_debug::explain(&mut cpu, &self.scene, &frame, [x, y], None)
    }

    /// Why a pixel of a pass's target has its value once that pass has run. `NAME:RUN` picks one of several runs.
    pub fn explain_pass(&mut self, pass: &str, x: u32, y: u32) -> Result<Explanation> {
        let (mut cpu, frame) = self.ready_to_draw()?;
        shadelab_debug::explain(&mut cpu, &self.scene, &frame, [x, y], Some(pass))
    }

    /// Renders with a sanitiser on, and returns what is wrong. A shader that does not compile is an error.
    pub fn check(&mut self) -> Result<Vec<Finding>> {
        let (mut cpu, frame) = self.ready_to_draw()?;
        shadelab_debug::check(&mut cpu, &self.scene, &mut self.composer, &frame)
    }

    /// The frame at the scene's own time, and a back end that has drawn those that it depends on.
    fn ready_to_draw(&mut self) -> Result<(Cpu, Frame)> {
        let mut cpu = Cpu::new();
        let time = self.time();
        let composition =
            self.composer.catch_up(&self.scene, time, &mut Timeline::default(), |frame| cpu.draw(&frame))?;
        Ok((cpu, composition.frame))
    }
}
