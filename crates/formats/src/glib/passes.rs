//! GLIB's texture units, and its drawing into them, as targets and passes.

use super::arguments::Arguments;
use shadelab_base::{Error, Result, limits};
use shadelab_frame::{Level, Wrap};
use shadelab_scene::{
    Filter, Pass, Rgba, SCREEN, Scene, Size, Target, TargetFormat, Texels, Texture, TypedTexels, Unit, UnitKind,
};

/// What a unit holds, and where in the file it was loaded.
#[derive(Clone, PartialEq)]
pub(super) struct Loaded {
    pub unit: Unit,
    pub offset: usize,
}

/// The shapes from one `RenderToTexture` or `Clear` to the next.
#[derive(Default)]
struct Stretch {
    /// By output location; none for the screen.
    targets: Vec<String>,
    clears: bool,
    /// The `Background` at its `Clear`.
    background: Option<Rgba>,
    objects: Vec<String>,
    offset: usize,
}

pub(super) struct Passes {
    /// Each unit's texture of each kind, the latest last.
    pub units: Vec<Loaded>,
    /// The empty 2D textures by their names.
    targets: Vec<(String, Size)>,
    empty_texels: usize,
    stretches: Vec<Stretch>,
}

impl Passes {
    pub fn new() -> Self {
        Self { units: Vec::new(), targets: Vec::new(), empty_texels: 0, stretches: vec![Stretch::default()] }
    }

    fn current(&mut self) -> &mut Stretch {
        self.stretches.last_mut().expect("there is always one")
    }

    pub fn add_object(&mut self, name: &str) {
        self.current().objects.push(name.into());
    }

    /// Runs `Texture2D`, `Texture3D` or `CubeMap`. Returns the files that it names.
    pub fn load(&mut self, kind: UnitKind, arguments: &mut Arguments, offset: usize) -> Result<Vec<String>> {
        if !arguments.has_number() {
            return Err(Error::input("a texture unit's number has to come first"));
        }
        let unit = (arguments.numbers([0.0])[0] as u32).min(255);
        let mut texture = Texture { filter: Some(Filter::Linear), ..Texture::default() };
        let mut files = Vec::new();
        if kind != UnitKind::Cube && arguments.0.first().is_some_and(|word| word.text.parse::<f32>().is_ok()) {
            let size = arguments.numbers([1.0; 3]).map(|side| (side as u32).max(1));
            self.empty_texels += Level::check_size(size)?;
            limits::TEXTURE_TEXELS.check(self.empty_texels)?;
            if kind == UnitKind::D2 {
                let name = format!("texture{}", self.targets.len() + 1);
                self.targets.push((name.clone(), Size([size[0], size[1]])));
                texture = Texture { target: Some(name), wrap: Some(Wrap::Repeat), ..Texture::default() };
            } else {
                texture.texture = Some(Texels::Typed(TypedTexels { size: size.into(), pixels: None }));
            }
        } else {
            files.extend(std::iter::from_fn(|| arguments.file()).take(if kind == UnitKind::Cube { 6 } else { 1 }));
            texture.texture = Some(Texels::Files(files.clone()));
        }
        self.units.retain(|old| old.unit.unit != unit || old.unit.kind != kind);
        self.units.push(Loaded { unit: Unit { unit, kind, texture }, offset });
        Ok(files)
    }

    pub fn clamp_last(&mut self) {
        if let Some(last) = self.units.last_mut().filter(|last| last.unit.texture.target.is_none()) {
            last.unit.texture.wrap = Some(Wrap::Clamp);
        }
    }

    pub fn render_to_texture(&mut self, arguments: &mut Arguments, offset: usize) -> Result<()> {
        let mut targets = Vec::new();
        while arguments.has_number() && targets.len() < limits::COLOR_TARGETS.most {
            let unit = arguments.numbers([0.0])[0] as u32;
            let mut held = self.units.iter().filter(|loaded| loaded.unit.unit == unit);
            let missing = || {
                let advice = format!("make one first, as in `Texture2D {unit} 1024 1024`");
                Error::input(format!("unit {unit} has no empty texture to draw into; {advice}"))
            };
            targets.push(held.find_map(|loaded| loaded.unit.texture.target.clone()).ok_or_else(missing)?);
        }
        self.start(Stretch { targets, offset, ..Stretch::default() })
    }

    pub fn clear(&mut self, background: Option<Rgba>, offset: usize) -> Result<()> {
        let targets = self.current().targets.clone();
        self.start(Stretch { targets, clears: true, background, objects: Vec::new(), offset })
    }

    fn start(&mut self, next: Stretch) -> Result<()> {
        self.stretches
            .pop_if(|last| last.objects.is_empty() && (!last.clears || (next.clears && last.targets == next.targets)));
        self.stretches.push(next);
        limits::PASSES.check(self.stretches.len())
    }

    /// Gives a scene its targets and passes, and returns where each pass starts in the file. `background` is the
    /// file's last, which is the scene's.
    pub fn finish(self, scene: &mut Scene, background: Option<Rgba>) -> Vec<usize> {
        for (name, size) in self.targets {
            scene.targets.insert(name, Target { size: Some(size), ..Target::default() });
        }
        let mut offsets = Vec::new();
        for Stretch { targets, clears, background: own, objects, offset } in self.stretches {
            let mut pass = Pass { objects: Some(objects), clear: clears.then_some(true), ..Pass::default() };
            match targets.first() {
                Some(first) => {
                    let depth = Target { format: TargetFormat::Depth, ..scene.targets[first].clone() };
                    let name = pass.depth.insert(format!("{first}_depth"));
                    scene.targets.insert(name.clone(), depth);
                    pass.background = own.or(clears.then(|| Rgba(scene.settings.background.0.extend(1.0).into())));
                    pass.color = targets;
                }
                None => pass.background = own.filter(|_| own != background),
            }
            scene.passes.push(pass);
            offsets.push(offset);
        }
        if matches!(&scene.passes[..], [only] if only.color == [SCREEN] && only.background.is_none()) {
            scene.passes.clear();
        }
        offsets
    }
}
