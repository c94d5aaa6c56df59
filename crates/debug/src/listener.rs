//! Gathers what is heard while one pixel is drawn with the trace on.

use crate::lookups::target_read;
use crate::scope::label;
use crate::{Fate, Fragment, Step};
use shadelab_cpu::{Observer, Rejection, Report};
use shadelab_frame::{Draw, Frame, State, Test};
use shadelab_glsl::Stage;
use shadelab_glsl::spirv::Scalar;
use shadelab_vm::{Assignment, Event, Role};
use std::sync::{Mutex, MutexGuard};

/// A loop can run a million times; past this many steps, only a shader's outputs are kept.
pub(crate) const MOST_STEPS: usize = 100_000;

pub(crate) struct Heard {
    pub fragment: Fragment,
    pub pass: usize,
    pub draw: Draw,
    /// The samples that still show it, a bit each.
    pub samples: u8,
    /// Kept only while it may turn out to be the one explained.
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub(crate) struct Log {
    /// Since the last fragment.
    pub steps: Vec<Step>,
    discarded_at: Option<String>,
    pub heard: Vec<Heard>,
    /// The fragments that have samples, and the last that was discarded.
    showing: Vec<usize>,
    pub last_discarded: Option<usize>,
}

pub(crate) struct Listener<'a> {
    pub frame: &'a Frame,
    pub focus: [u32; 3],
    pub names_passes: bool,
    pub log: Mutex<Log>,
}

/// By way of the shortest decimal, so that 0.1 does not become 0.10000000149.
pub(crate) fn widened(number: f32) -> f64 {
    number.to_string().parse().expect("a float's text is a float")
}

/// The step of an assignment.
fn step(report: &Report, assignment: &Assignment) -> Step {
    let (lane, vertex) = report.lanes[0];
    let map = &report.draw.program.shader(report.stage).expect("it ran").map;
    let (file, line) = map.origin(assignment.line).unwrap_or((&map.files()[0], 0));
    let (value, indices) = report.values.split_at(assignment.kind.size());
    let number = |bits: u32| match assignment.kind.scalar {
        Scalar::Int => (bits as i32).into(),
        Scalar::Uint => bits.into(),
        Scalar::Bool => (bits & 1).into(),
        _ => widened(f32::from_bits(bits)),
    };
    let mut name = assignment.name.clone();
    for index in indices {
        name = name.replacen("[]", &format!("[{}]", index.lane(lane)), 1);
    }
    Step {
        stage: report.stage.name(),
        vertex: (report.stage == Stage::Vertex).then_some(vertex),
        file: file.name.clone(),
        line,
        function: assignment.function.clone(),
        name,
        value: value.iter().map(|lanes| number(lanes.lane(lane))).collect(),
        read: None,
        light: None,
        role: assignment.role,
        scalar: assignment.kind.scalar,
        depth: assignment.depth,
        source: file.text.clone(),
    }
}

fn reason(rejection: Rejection, state: &State) -> (Fate, String) {
    match rejection {
        Rejection::Culled => {
            (Fate::Culled, format!("its {0} faces the camera, and `cull = \"{0}\"`", state.cull.word()))
        }
        Rejection::Masked => (Fate::Masked, "it has `color_write = false`".into()),
        Rejection::Stencil { stored } => {
            let stencil = state.stencil.expect("it failed the test");
            let mask = if stencil.mask == 255 { String::new() } else { format!(", under the mask {}", stencil.mask) };
            let test = stencil.test.word();
            (
                Fate::FailedStencil,
                format!("the stencil test `{test}` fails for ref {} against {stored}{mask}", stencil.reference),
            )
        }
        Rejection::Depth { depth, stored } => {
            let is_tie = depth == stored && state.depth_test == Test::Less;
            let advice = if is_tie { "; `depth_test = \"lequal\"` would let it through" } else { "" };
            let [depth, stored] = [depth, stored].map(|depth| (depth * 1e6).round() / 1e6);
            (
                Fate::Hidden,
                format!("the depth test `{}` fails for {depth} against {stored}{advice}", state.depth_test.word()),
            )
        }
    }
}

impl Listener<'_> {
    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().expect("no listener panics")
    }

    /// What a fragment's shader gave for the target that is shown.
    fn color(&self, seen: &shadelab_cpu::Fragment, steps: &[Step]) -> Option<Vec<f64>> {
        let colors = &self.frame.passes[seen.pass].colors;
        let location = colors.iter().position(|color| color.is_some_and(|color| color.target == self.frame.shown))?;
        let shader = seen.draw.program.fragment_shader();
        let name = &shader.outputs[shader.color_output(location)?].name;
        let outputs = || steps.iter().filter(|step| step.role == Role::Output);
        outputs().find(|step| step.name == *name).or(outputs().next()).map(|step| step.value.clone())
    }
}

impl Observer for Listener<'_> {
    fn hear(&self, report: Report) {
        let mut log = self.log();
        let has_room = log.steps.len() < MOST_STEPS;
        match *report.event {
            Event::Assign(ref assignment) if has_room || assignment.role == Role::Output => {
                log.steps.push(step(&report, assignment))
            }
            Event::Lookup { sampler, is_fetch, ref result } if has_room => {
                if let Some(read) = target_read(self.frame, &report, sampler, is_fetch) {
                    log.steps.push(Step { read: Some(read), ..step(&report, result) });
                }
            }
            Event::Discard { line } => {
                log.discarded_at = Some(report.draw.program.fragment_shader().map.place(line).to_string())
            }
            _ => {}
        }
    }

    fn focus(&self) -> Option<[u32; 3]> {
        Some(self.focus)
    }

    fn fragment(&self, seen: shadelab_cpu::Fragment) {
        let log = &mut *self.log();
        let steps = std::mem::take(&mut log.steps);
        let discarded_at = log.discarded_at.take();
        if !seen.blends {
            for &index in &log.showing {
                log.heard[index].samples &= !seen.written;
            }
        }
        let rejected = seen.rejection.filter(|_| discarded_at.is_none()).map(|it| reason(it, &seen.draw.state));
        let fate = match &rejected {
            Some((fate, _)) => *fate,
            None if discarded_at.is_some() => Fate::Discarded,
            None if seen.blends => Fate::Blended,
            None => Fate::Visible,
        };
        let fragment = Fragment {
            object: seen.draw.name.to_string(),
            triangle: seen.primitive,
            instance: (seen.draw.instances > 1).then_some(seen.instance),
            pass: self.names_passes.then(|| label(self.frame, seen.pass)),
            fate,
            reason: rejected.map(|(_, reason)| reason),
            share: 0.0,
            color: self.color(&seen, &steps).unwrap_or_default(),
            discarded_at,
            explained: false,
        };
        log.showing.push(log.heard.len());
        if fate == Fate::Discarded {
            log.showing.extend(log.last_discarded.replace(log.heard.len()));
        }
        log.heard.push(Heard { fragment, pass: seen.pass, draw: seen.draw.clone(), samples: seen.written, steps });
        for gone in Vec::from_iter(log.showing.extract_if(.., |index| log.heard[*index].samples == 0)) {
            if log.last_discarded != Some(gone) {
                log.heard[gone].steps = Vec::new();
            }
        }
    }

    fn pass(&self, index: usize) {
        if self.frame.passes[index].attachments().any(|it| it.target == self.frame.shown && it.clear.is_some()) {
            *self.log() = Log::default();
        }
    }
}
