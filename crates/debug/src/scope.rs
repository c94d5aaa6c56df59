//! The part of a frame that is looked at: the picture, or what one pass drew.

use shadelab_base::{Error, Result, unknown};
use shadelab_cpu::Cpu;
use shadelab_frame::{Backend, Frame, Image, Pass, Readback};
use std::borrow::Cow;

pub(crate) struct Scope<'a> {
    /// It ends with the pass, and shows that pass's first target.
    pub frame: Cow<'a, Frame>,
    /// Whether each of its passes is looked at.
    pub watched: Vec<bool>,
    pub level: u32,
}

/// What `--pass` takes for a pass of a frame: its name, and its run if it has several.
pub(crate) fn label(frame: &Frame, index: usize) -> String {
    let pass = &frame.passes[index];
    let has_several = pass.run > 0 || frame.passes.get(index + 1).is_some_and(|next| next.run > 0);
    if has_several { format!("{}:{}", pass.name, pass.run) } else { pass.name.to_string() }
}

/// The run that `NAME:RUN` stands for, or for `NAME` the last one at full size. Also whether a run was given.
fn find(frame: &Frame, wanted: &str) -> Result<(usize, bool)> {
    let is_named = |name: &str| frame.passes.iter().any(|pass| *pass.name == *name);
    let numbered = wanted.rsplit_once(':').and_then(|(name, run)| Some((name, run.parse::<usize>().ok()?)));
    let (name, run) = numbered.filter(|_| !is_named(wanted)).map_or((wanted, None), |(name, run)| (name, Some(run)));
    let is_wanted =
        |pass: &Pass| *pass.name == *name && run.map_or(pass.first_attachment().level == 0, |run| run == pass.run);
    match frame.passes.iter().rposition(is_wanted) {
        Some(index) => Ok((index, run.is_some())),
        None if is_named(name) => {
            let runs = frame.passes.iter().filter(|pass| *pass.name == *name).count();
            Err(Error::input(format!("there is no `{wanted}`: that pass has {runs} run(s), counted from 0")))
        }
        None => {
            let names = frame.passes.iter().filter(|pass| pass.run == 0).map(|pass| &*pass.name);
            Err(Error::input(unknown("pass", name, names)))
        }
    }
}

impl<'a> Scope<'a> {
    pub fn new(frame: &'a Frame, pass: Option<&str>) -> Result<Self> {
        let Some(pass) = pass else {
            let draws_it = |pass: &Pass| pass.attachments().any(|it| it.target == frame.shown && it.level == 0);
            return Ok(Self {
                frame: Cow::Borrowed(frame),
                watched: frame.passes.iter().map(draws_it).collect(),
                level: 0,
            });
        };
        let (last, is_one_run) = find(frame, pass)?;
        let attachment = *frame.passes[last].first_attachment();
        // The runs for the faces or layers before it belong to the same picture.
        let first = last - attachment.layer.filter(|_| !is_one_run).unwrap_or(0) as usize;
        let passes = frame.passes[..=last].to_vec();
        Ok(Self {
            frame: Cow::Owned(Frame { targets: frame.targets.clone(), passes, shown: attachment.target, ..*frame }),
            watched: (0..=last).map(|index| index >= first).collect(),
            level: attachment.level,
        })
    }

    /// What `cpu` holds of it, once it has drawn the frame.
    pub fn read_back<'c>(&self, cpu: &'c Cpu) -> Readback<'c> {
        let texture = cpu.shown().expect("the frame has been drawn");
        Readback { format: texture.format, level: Cow::Borrowed(&texture.levels[self.level as usize]) }
    }
}

/// After a frame has been drawn in part, or with changes, leaves in its targets what the next frame goes on from.
pub(crate) fn restore_history(cpu: &mut Cpu, frame: &Frame) -> Result<()> {
    if frame.has_history() { cpu.draw(frame) } else { Ok(()) }
}

/// What a pass's first target holds after it has run.
pub fn draw_until(cpu: &mut Cpu, frame: &Frame, pass: &str) -> Result<Image> {
    let scope = Scope::new(frame, Some(pass))?;
    cpu.draw(&scope.frame)?;
    let image = scope.read_back(cpu).to_image();
    restore_history(cpu, frame)?;
    Ok(image)
}
