//! A scene with the files that it has loaded.

use crate::{Backend, Error, Explanation, Finding, Image, Renderer, Result, Value};
use shadelab_cpu::Cpu;
use shadelab_frame::Frame;
use shadelab_scene::{Assets, Audit, compose, parse_changes};
use std::path::{Path, PathBuf};

/// Something to render: a lesson, a TOML or GLIB scene, or a model.
///
/// It loads its meshes, textures and shaders when they are first needed, and keeps them.
pub struct Scene {
    pub(crate) scene: shadelab_scene::Scene,
    pub(crate) assets: Assets,
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Scene").field(&self.scene.origin.path).finish()
    }
}

impl Scene {
    fn new(scene: shadelab_scene::Scene) -> Self {
        Self { scene, assets: Assets::default() }
    }

    /// Opens a lesson by its name, or a `.toml`, `.glib` or model file.
    pub fn open(input: impl AsRef<Path>) -> Result<Self> {
        shadelab_scene::Scene::open(input).map(Self::new)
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
        shadelab_scene::Scene::parse(text, folder.as_ref().join("scene.toml")).map(Self::new)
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
        self.scene.set_declared(&[(path.to_owned(), value.into())], &mut self.assets)
    }

    /// Makes several changes, each written `PATH=VALUE` as after `--set`. Only their result has to make sense.
    pub fn apply(&mut self, changes: &[impl AsRef<str>]) -> Result<()> {
        self.scene.set_declared(&parse_changes(changes)?, &mut self.assets)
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
        let audit = Audit::of(&self.scene, &mut self.assets)?;
        let empty = self
            .scene
            .objects
            .is_empty()
            .then(|| Error::input("the scene has no objects").at(self.scene.place("object")));
        Ok([self.scene.warnings.clone(), self.assets.warnings(), audit.unused, audit.unset, Vec::from_iter(empty)]
            .concat())
    }

    /// Its own file, and all that it names, used or not. What its models and shaders name in turn is among them
    /// once they are loaded.
    pub fn files(&self) -> Vec<PathBuf> {
        self.scene.named_files(&self.assets).into_iter().collect()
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
        let frame = self.frame(self.time())?;
        shadelab_debug::explain(&mut Cpu::new(), &self.scene, &frame, [x, y])
    }

    /// Renders with a sanitiser on, and returns what is wrong. A shader that does not compile is an error.
    pub fn check(&mut self) -> Result<Vec<Finding>> {
        shadelab_debug::check(&mut Cpu::new(), &self.scene, &mut self.assets)
    }

    pub(crate) fn frame(&mut self, time: f64) -> Result<Frame> {
        compose(&self.scene, &mut self.assets, time)
    }
}
