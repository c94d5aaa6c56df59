//! The frame's targets at the picture's size, and what each run of a pass draws into.

use shadelab_base::{Error, Result, limits};
use shadelab_frame::{Attachment, Draw, Format, Frame, Pass, Target};
use shadelab_glsl::spirv::SamplerKind;
use shadelab_scene::{self as scene, Each, Levels, SCREEN, Scene, TargetKind};
use std::sync::Arc;

pub(crate) struct Targets<'a> {
    scene: &'a Scene,
    /// The screen's two, the scene's in order, and then the depth buffers that passes need for themselves.
    pub all: Vec<Target>,
    /// Whether an earlier pass has drawn into each.
    drawn: Vec<bool>,
    bytes: usize,
    runs: usize,
}

/// One run of a pass.
#[derive(Clone, Default)]
pub(crate) struct Run {
    /// Within `repeat`.
    pub index: u32,
    pub face: Option<u32>,
    pub layer: Option<u32>,
    pub level: u32,
    /// How many levels the pass draws.
    pub levels: u32,
    pub size: [u32; 2],
    pub colors: Vec<Option<Attachment>>,
    pub depth: Option<Attachment>,
    /// Whether the pass draws each level itself, and whether more faces or layers follow this one.
    draws_levels: bool,
    has_more_layers: bool,
}

impl Run {
    pub fn into_pass(self, name: Arc<str>, run: usize, draws: Vec<Draw>) -> Pass {
        let mut pass = Pass { name, run, colors: self.colors, depth: self.depth, rebuilds_levels: false, draws };
        let reads_itself = || pass.sampled_targets().any(|target| pass.draws_into(target));
        pass.rebuilds_levels = !self.draws_levels && (!self.has_more_layers || reads_itself());
        pass
    }
}

fn sized(name: &str, target: &scene::Target, picture: [u32; 2]) -> Result<Target> {
    let scale = target.scale.unwrap_or(1.0);
    // The margin keeps a product such as 100 * 0.29 from falling just short of a whole number.
    let scaled = picture.map(|side| ((f64::from(side) * scale + 1e-9) as u32).max(1));
    let mut size = target.size.map_or(scaled, |size| size.0);
    let (kind, layers) = match target.kind {
        TargetKind::D2 => (SamplerKind::D2, 1),
        TargetKind::Array => (SamplerKind::D2Array, target.layers.unwrap_or(1)),
        TargetKind::Cube => {
            size = [size[0].min(size[1]); 2];
            (SamplerKind::Cube, 6)
        }
    };
    let longest = size[0].max(size[1]);
    limits::TEXTURE_SIDE.check(longest as usize)?;
    let most = longest.ilog2() + 1;
    let levels = match target.levels {
        Levels::Count(count) if count > most && target.size.is_some() => {
            return Err(Error::input(format!(
                "a target with a side of {longest} has at most {most} levels, not {count}"
            )));
        }
        Levels::Count(count) => count.min(most),
        Levels::All => most,
    };
    let plain = Target::new(name, target.format.into(), size, target.samples);
    let clear = target.clear.map_or(plain.clear, |clear| clear.0);
    Ok(Target { kind, layers, levels, clear, history: target.history, ..plain })
}

/// What it takes on `cpu`, where a 16-bit float has 32, and history a second copy.
fn bytes(target: &Target) -> usize {
    let texels: usize = (0..target.levels)
        .map(|level| target.size_at(level))
        .map(|[width, height]| width as usize * height as usize)
        .sum();
    let copies = (target.samples + u32::from(target.samples > 1)) * (1 + u32::from(target.history));
    texels * target.layers as usize * target.format.words() * 4 * copies as usize
}

impl<'a> Targets<'a> {
    pub fn of(scene: &'a Scene) -> Result<Self> {
        let settings = &scene.settings;
        let all = Frame::new(settings.size, settings.samples, settings.background.0.extend(1.0).into()).targets;
        let mut targets = Self { scene, drawn: vec![false; all.len()], all, bytes: 0, runs: 0 };
        for (name, target) in &scene.targets {
            let added = sized(name, target, settings.size).and_then(|target| targets.add(target));
            added.map_err(|error| error.at(scene.place(&format!("target.{name}"))))?;
        }
        Ok(targets)
    }

    fn add(&mut self, target: Target) -> Result<usize> {
        self.bytes += bytes(&target);
        limits::TARGET_BYTES.check(self.bytes)?;
        self.all.push(target);
        self.drawn.push(false);
        Ok(self.all.len() - 1)
    }

    /// The scene's target of that name, or else the screen.
    pub fn index(&self, name: &str) -> usize {
        self.scene.targets.get_index_of(name).map_or(Frame::SCREEN, |index| Frame::SCREEN_DEPTH + 1 + index)
    }

    fn colors(&self, pass: &scene::Pass) -> Vec<Option<usize>> {
        pass.color_targets().map(|name| name.map(|name| self.index(name))).collect()
    }

    /// None for one of the pass's own.
    fn depth(&self, pass: &scene::Pass) -> Option<usize> {
        let names = || pass.color_targets().flatten();
        match pass.depth.as_deref() {
            Some(name) if name != SCREEN => Some(self.index(name)),
            None if names().count() > 0 && names().all(|name| name != SCREEN) => None,
            _ => Some(Frame::SCREEN_DEPTH),
        }
    }

    /// The target whose size, faces, layers and levels a pass goes by.
    pub fn leading(&self, pass: &scene::Pass) -> &Target {
        let first = self.colors(pass).into_iter().flatten().next().or(self.depth(pass));
        &self.all[first.expect("a pass without colour has the screen's depth")]
    }

    /// A depth buffer for one run, shared with all others of that layout.
    fn scratch(&mut self, leading: &Target, run: &Run) -> Result<usize> {
        let mut wanted = Target { is_scratch: true, ..Target::new("", Format::DEPTH, run.size, leading.samples) };
        if run.face.or(run.layer).is_none() {
            wanted.kind = leading.kind;
            wanted.layers = leading.layers;
        }
        self.all.iter().position(|target| *target == wanted).map_or_else(|| self.add(wanted), Ok)
    }

    fn attachment(&self, index: usize, pass: &scene::Pass, run: &Run, leading: &Target) -> Result<Attachment> {
        let target = &self.all[index];
        let level = if target.levels > 1 { run.level } else { 0 };
        let layer = run.face.or(run.layer).filter(|_| target.kind != SamplerKind::D2);
        let describe = |target: &Target, level: u32| {
            let [width, height] = target.size_at(level);
            let samples = if target.samples == 1 { "1 sample" } else { "4 samples" };
            let parts = match target.kind {
                SamplerKind::Cube => ", a cube".into(),
                SamplerKind::D2Array => format!(", {} layers", target.layers),
                _ => String::new(),
            };
            format!("`{}` ({width}x{height}, {samples}{parts})", target.name)
        };
        let is_shared_by_layers = target.kind == SamplerKind::D2 && run.face.or(run.layer).is_some();
        let has_its_layers = is_shared_by_layers || (target.kind == leading.kind && target.layers == leading.layers);
        if level >= target.levels
            || target.size_at(level) != run.size
            || target.samples != leading.samples
            || !has_its_layers
        {
            let both = format!("{} and {}", describe(leading, run.level), describe(target, level));
            return Err(Error::input(format!(
                "the targets of one pass must have the same size and samples, but {both} differ"
            )));
        }
        let is_first = !self.drawn[index] && !target.history && run.index == 0;
        let clears = target.is_scratch || pass.clear.unwrap_or(is_first);
        let color = pass.background.filter(|_| target.format != Format::DEPTH).map_or(target.clear, |color| color.0);
        Ok(Attachment { target: index, level, layer, clear: clears.then_some(color) })
    }

    fn attach(&mut self, number: usize, pass: &scene::Pass, run: &mut Run, leading: &Target) -> Result<()> {
        let scene = self.scene;
        let at = |key: &'static str| move |error: Error| error.at(scene.place(&format!("pass.{number}.{key}")));
        for color in self.colors(pass) {
            let attachment = color.map(|color| self.attachment(color, pass, run, leading)).transpose();
            run.colors.push(attachment.map_err(at("color"))?);
        }
        let state = &pass.state;
        let asks_for_depth = pass.depth.is_some()
            || state.depth_test.is_some()
            || state.depth_write.is_some()
            || state.stencil.is_some();
        let clears_depth = pass.clear == Some(true) && self.depth(pass).is_some();
        if pass.fullscreen.is_none() || asks_for_depth || clears_depth || run.colors.iter().all(Option::is_none) {
            let depth = self.depth(pass).map_or_else(|| self.scratch(leading, run), Ok)?;
            run.depth = Some(self.attachment(depth, pass, run, leading).map_err(at("depth"))?);
        }
        Ok(())
    }

    /// The runs of the scene's pass at `number`. Ask for them in the passes' order.
    pub fn runs(&mut self, number: usize, pass: &scene::Pass) -> Result<Vec<Run>> {
        let leading = self.leading(pass).clone();
        let each = |each: Each| pass.each.contains(&each);
        let levels = if each(Each::Level) { leading.levels } else { 1 };
        let layers = if each(Each::Face) || each(Each::Layer) { leading.layers } else { 1 };
        self.runs += pass.repeat as usize * levels as usize * layers as usize;
        limits::PASS_RUNS.check(self.runs)?;
        let mut runs = Vec::new();
        for index in 0..pass.repeat {
            for level in 0..levels {
                for layer in 0..layers {
                    let mut run = Run {
                        index,
                        face: each(Each::Face).then_some(layer),
                        layer: each(Each::Layer).then_some(layer),
                        level,
                        levels,
                        size: leading.size_at(level),
                        draws_levels: each(Each::Level),
                        has_more_layers: layer + 1 < layers,
                        ..Run::default()
                    };
                    self.attach(number, pass, &mut run, &leading)?;
                    runs.push(run);
                }
            }
        }
        for attachment in runs.iter().take(1).flat_map(|run| run.colors.iter().flatten().chain(&run.depth)) {
            self.drawn[attachment.target] = true;
        }
        Ok(runs)
    }
}
