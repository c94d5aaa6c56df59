//! Works out what a back end has to do for a frame, given what its targets hold from the last one.
//!
//! A target whose passes are the same as then, and read nothing that has changed, is not drawn again. So an
//! environment map is filtered once. The screen is always drawn.

use crate::draw::TextureSource;
use crate::frame::{Frame, Pass};
use shadelab_glsl::spirv::SamplerKind;

/// What a frame does with one of its targets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// Whether a shader or the caller reads its texels, and whether a shader reads single samples.
    pub is_read: bool,
    pub is_read_by_sample: bool,
    pub has_stencil: bool,
    /// The last pass that goes on from what it holds; `usize::MAX` if the next frame does.
    pub last_continued: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Makes room for that target, whose layout is new.
    Allocate(usize),
    /// Fills all of that target with its `clear`.
    Reset(usize),
    /// Keeps what a target with history holds at the frame's start, or brings that back.
    Save(usize),
    Restore(usize),
    /// Runs that pass.
    Draw(usize),
}

pub struct Schedule {
    /// For each target.
    pub usage: Vec<Usage>,
    pub steps: Vec<Step>,
}

/// A back end's memory of its last frame.
#[derive(Default)]
pub struct Scheduler {
    last: Option<Last>,
}

struct Last {
    /// Without the draws of the passes that run in every frame.
    frame: Frame,
    usage: Vec<Usage>,
    /// The targets that do not hold what `frame` says.
    spoiled: Vec<bool>,
}

fn usage_of(frame: &Frame) -> Vec<Usage> {
    let mut usage = vec![Usage::default(); frame.targets.len()];
    usage[frame.shown].is_read = true;
    for (index, pass) in frame.passes.iter().enumerate() {
        for attachment in pass.attachments().filter(|attachment| attachment.clear.is_none()) {
            usage[attachment.target].last_continued = index;
        }
        for draw in &pass.draws {
            if let (Some(depth), Some(_)) = (pass.depth, draw.state.stencil) {
                usage[depth.target].has_stencil = true;
            }
            for (binding, sampler) in draw.textures.iter().zip(&draw.program.interface.samplers) {
                match (&binding.source, sampler.kind) {
                    (&TextureSource::Target(target), SamplerKind::D2Multisample) => {
                        usage[target].is_read_by_sample = true
                    }
                    (&TextureSource::Target(target), _) => usage[target].is_read = true,
                    (TextureSource::Loaded(_), _) => {}
                }
            }
        }
    }
    for (usage, target) in usage.iter_mut().zip(&frame.targets).filter(|(_, target)| target.history) {
        usage.last_continued = usize::MAX;
        usage.is_read = true;
        usage.has_stencil = target.format == crate::Format::DEPTH;
    }
    usage
}

/// For each target, whether anything can see what it holds before the frame's passes.
fn starts_are_seen(frame: &Frame) -> Vec<bool> {
    let mut seen = vec![None; frame.targets.len()];
    for pass in &frame.passes {
        for target in pass.sampled_targets() {
            seen[target].get_or_insert(true);
        }
        for attachment in pass.attachments() {
            let target = &frame.targets[attachment.target];
            seen[attachment.target].get_or_insert(attachment.clear.is_none() || !attachment.is_all_of(target));
        }
    }
    seen.into_iter().map(|seen| seen.unwrap_or(true)).collect()
}

/// Adds to the `stale` targets and the passes that `run`, until each has all that it needs.
fn spread(frame: &Frame, stale: &mut [bool], runs: &mut [bool]) {
    let mut last_writers = vec![None; frame.targets.len()];
    for (index, pass) in frame.passes.iter().enumerate() {
        for attachment in pass.attachments() {
            last_writers[attachment.target] = Some(index);
        }
    }
    let mut has_spread = true;
    while std::mem::take(&mut has_spread) {
        for (index, pass) in frame.passes.iter().enumerate() {
            let written = || kept_targets(frame, pass);
            runs[index] = runs[index] || written().chain(pass.sampled_targets()).any(|target| stale[target]);
            if runs[index] {
                // What it reads on the way to a target's final content has to be made again too.
                let unfinished = pass.sampled_targets().filter(|&target| last_writers[target] >= Some(index));
                for target in written().chain(unfinished) {
                    has_spread |= !std::mem::replace(&mut stale[target], true);
                }
            }
        }
    }
}

/// The targets in which a pass leaves something.
fn kept_targets(frame: &Frame, pass: &Pass) -> impl Iterator<Item = usize> {
    pass.attachments().map(|attachment| attachment.target).filter(|&target| !frame.targets[target].is_scratch)
}

impl Scheduler {
    /// The steps for a frame. A pass that `is_watched` runs in any case, and what it draws is not trusted later.
    pub fn schedule(&mut self, frame: &Frame, is_watched: impl Fn(usize) -> bool) -> Schedule {
        let usage = usage_of(frame);
        let last = self.last.take();
        let last_target = |index: usize| last.as_ref().and_then(|last| last.frame.targets.get(index));
        let mut stale = vec![true; frame.targets.len()];
        let mut runs = vec![true; frame.passes.len()];
        if let Some(last) = &last {
            for (index, target) in frame.targets.iter().enumerate().skip(Frame::SCREEN_DEPTH + 1) {
                let is_same = last_target(index) == Some(target) && last.usage[index] == usage[index];
                stale[index] = !is_same || last.spoiled[index] || target.history;
            }
            for (index, pass) in frame.passes.iter().enumerate() {
                runs[index] = is_watched(index) || last.frame.passes.get(index) != Some(pass);
            }
            for (index, pass) in last.frame.passes.iter().enumerate() {
                for target in kept_targets(&last.frame, pass).filter(|&target| target < frame.targets.len()) {
                    stale[target] |= runs.get(index).is_none_or(|&runs| runs);
                }
            }
            spread(frame, &mut stale, &mut runs);
        }

        let mut steps = Vec::new();
        let is_repeated = last.as_ref().is_some_and(|last| last.frame.number == frame.number);
        for (index, (target, is_seen)) in frame.targets.iter().zip(starts_are_seen(frame)).enumerate() {
            let is_new =
                !last_target(index).is_some_and(|old| old.has_layout_of(target) && old.history == target.history);
            steps.extend(is_new.then_some(Step::Allocate(index)));
            if !target.history {
                steps.extend((stale[index] && is_seen && !target.is_scratch).then_some(Step::Reset(index)));
            } else if is_new || frame.number == 0 {
                steps.extend([Step::Reset(index), Step::Save(index)]);
            } else {
                steps.push(if is_repeated { Step::Restore(index) } else { Step::Save(index) });
            }
        }
        steps.extend((0..runs.len()).filter(|&index| runs[index]).map(Step::Draw));
        self.remember(frame, &usage, is_watched);
        Schedule { usage, steps }
    }

    fn remember(&mut self, frame: &Frame, usage: &[Usage], is_watched: impl Fn(usize) -> bool) {
        let mut spoiled = vec![false; frame.targets.len()];
        let mut passes = Vec::new();
        for (index, pass) in frame.passes.iter().enumerate() {
            for attachment in pass.attachments() {
                spoiled[attachment.target] |= is_watched(index);
            }
            let draws = if pass.draws_into(Frame::SCREEN) { Vec::new() } else { pass.draws.clone() };
            passes.push(Pass { name: pass.name.clone(), colors: pass.colors.clone(), draws, ..*pass });
        }
        let frame = Frame { targets: frame.targets.clone(), passes, ..*frame };
        self.last = Some(Last { frame, usage: usage.to_vec(), spoiled });
    }

    /// After a frame that failed halfway, nothing is known of the targets.
    pub fn forget(&mut self) {
        self.last = None;
    }
}
