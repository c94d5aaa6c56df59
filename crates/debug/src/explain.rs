//! Draws one pixel with the trace on, and gathers what was heard.

use crate::{Explanation, Fate, Fragment, Step, Vertex, lights};
use glam::{DMat3, DVec3};
use shadelab_base::{Error, Result};
use shadelab_cpu::{Cpu, Observer, Report};
use shadelab_frame::{Draw, Frame, Topology};
use shadelab_glsl::Stage;
use shadelab_glsl::spirv::Scalar;
use shadelab_scene::Scene;
use shadelab_vm::{Assignment, Event, Probe, Role};
use std::sync::Mutex;

/// A loop can run a million times; past this many steps, only a shader's outputs are kept.
const MOST_STEPS: usize = 100_000;

struct Heard {
    fragment: Fragment,
    draw: Draw,
    /// The samples that still show it, a bit each.
    samples: u8,
    /// Kept only while it may turn out to be the one explained.
    steps: Vec<Step>,
}

#[derive(Default)]
struct Log {
    steps: Vec<Step>,
    discarded_at: Option<String>,
    heard: Vec<Heard>,
    /// The fragments that have samples, and the last that was discarded.
    showing: Vec<usize>,
    last_discarded: Option<usize>,
}

struct Listener {
    focus: [u32; 2],
    log: Mutex<Log>,
}

fn step(report: &Report, assignment: &Assignment, (lane, spot): (usize, u32)) -> Step {
    let map = &report.draw.program.shader(report.stage).expect("it ran").map;
    let (file, line) = map.origin(assignment.line).unwrap_or((&map.files()[0], 0));
    let (value, indices) = report.values.split_at(assignment.kind.size());
    let number = |bits: u32| match assignment.kind.scalar {
        Scalar::Int => (bits as i32).into(),
        Scalar::Uint => bits.into(),
        Scalar::Bool => (bits & 1).into(),
        // By way of the shortest decimal, so that 0.1 does not become 0.10000000149.
        _ => f32::from_bits(bits).to_string().parse().expect("a float's text is a float"),
    };
    Step {
        stage: report.stage.name(),
        vertex: (report.stage == Stage::Vertex).then_some(spot),
        file: file.name.clone(),
        line,
        function: assignment.function.clone(),
        name: indices
            .iter()
            .fold(assignment.name.clone(), |name, index| name.replacen("[]", &format!("[{}]", index.lane(lane)), 1)),
        value: value.iter().map(|lanes| number(lanes.lane(lane))).collect(),
        role: assignment.role,
        scalar: assignment.kind.scalar,
        depth: assignment.depth,
        source: file.text.clone(),
    }
}

impl Listener {
    fn log(&self) -> std::sync::MutexGuard<'_, Log> {
        self.log.lock().expect("no listener panics")
    }
}

impl Observer for Listener {
    fn hear(&self, report: Report) {
        let mut log = self.log();
        match report.event {
            Event::Assign(assignment) if log.steps.len() < MOST_STEPS || assignment.role == Role::Output => {
                log.steps.push(step(&report, assignment, report.lanes[0]))
            }
            Event::Discard { line } => {
                log.discarded_at =
                    report.draw.program.shader(report.stage).map(|shader| shader.map.place(*line).to_string())
            }
            _ => {}
        }
    }

    fn focus(&self) -> Option<[u32; 2]> {
        Some(self.focus)
    }

    fn fragment(&self, seen: shadelab_cpu::Fragment) {
        let log = &mut *self.log();
        let (steps, discarded_at) = (std::mem::take(&mut log.steps), log.discarded_at.take());
        if !seen.blends {
            log.showing.iter().for_each(|&index| log.heard[index].samples &= !seen.written);
        }
        let fate = match (&discarded_at, seen.blends) {
            (Some(_), _) => Fate::Discarded,
            (_, true) => Fate::Blended,
            _ => Fate::Visible,
        };
        let color =
            steps.iter().find(|step| step.role == Role::Output).map(|step| step.value.clone()).unwrap_or_default();
        let fragment = Fragment {
            object: seen.draw.name.to_string(),
            triangle: seen.primitive,
            fate,
            share: 0.0,
            color,
            discarded_at,
            explained: false,
        };
        log.showing.push(log.heard.len());
        log.showing.extend(log.last_discarded.filter(|_| fate == Fate::Discarded));
        log.last_discarded = (fate == Fate::Discarded).then_some(log.heard.len()).or(log.last_discarded);
        log.heard.push(Heard { fragment, draw: seen.draw.clone(), samples: seen.written, steps });
        for gone in Vec::from_iter(log.showing.extract_if(.., |index| log.heard[*index].samples == 0)) {
            log.heard[gone].steps.retain(|_| log.last_discarded == Some(gone));
        }
    }

    fn cleared(&self) {
        *self.log() = Log::default();
    }
}

/// How much each corner counts at a point of the screen, given in units of w.
fn weights(vertices: &[Vertex], at: [f64; 2]) -> Option<DVec3> {
    let column = |vertex: &Vertex| {
        vertex
            .outputs
            .iter()
            .find(|step| step.name == "gl_Position")
            .map(|step| DVec3::new(step.value[0], step.value[1], step.value[3]))
    };
    let unscaled = DMat3::from_cols(column(&vertices[0])?, column(&vertices[1])?, column(&vertices[2])?).inverse()
        * DVec3::new(at[0], at[1], 1.0);
    Some(unscaled / unscaled.element_sum()).filter(|weights| weights.is_finite())
}

/// Explains a pixel of `frame`, counted from the top left. The `scene` gives the lights their names.
pub fn explain(cpu: &mut Cpu, scene: &Scene, frame: &Frame, pixel: [u32; 2]) -> Result<Explanation> {
    let ([x, y], [width, height]) = (pixel, frame.size);
    if x >= width || y >= height {
        return Err(Error::input(format!("pixel {x},{y} is outside the {width}x{height} picture")));
    }
    let listener = Listener { focus: [x, height - 1 - y], log: Mutex::default() };
    cpu.draw_probed(frame, &Probe::Trace, Some(&listener))?;
    let Log { mut heard, last_discarded, .. } = std::mem::take(&mut *listener.log());
    let share = |samples: u8| samples.count_ones() as f32 / frame.samples as f32;
    for Heard { fragment, samples, .. } in &mut heard {
        fragment.share = share(*samples);
        fragment.fate = if *samples == 0 && fragment.fate != Fate::Discarded { Fate::Hidden } else { fragment.fate };
    }
    let seen = (0..heard.len())
        .filter(|&index| heard[index].samples != 0)
        .max_by_key(|&index| heard[index].samples.count_ones());
    let mut explanation = Explanation {
        pixel,
        color: cpu.pixel(listener.focus),
        object: seen.map(|index| heard[index].fragment.object.clone()),
        lights: Vec::new(),
        vertices: Vec::new(),
        trace: Vec::new(),
        truncated: false,
        fragments: Vec::new(),
        background_share: 1.0 - share(heard.iter().fold(0, |any, heard| any | heard.samples)),
    };
    if let Some(Heard { fragment, draw, steps, .. }) = seen.or(last_discarded).map(|index| &mut heard[index]) {
        fragment.explained = true;
        let names = Vec::from_iter(
            (0..scene.lights.len()).filter(|&index| scene.lights[index].on).map(|index| scene.light_name(index)),
        );
        let (corners, from_back) = (draw.mesh.topology.corners(), lights::sees_back(steps));
        for &index in &draw.mesh.indices[fragment.triangle as usize * corners..][..corners] {
            cpu.trace_vertices(draw, &[index], &listener)?;
            let steps = std::mem::take(&mut listener.log().steps);
            let with_role = |role| steps.iter().filter(|step| step.role == role).cloned().collect();
            explanation.vertices.push(Vertex {
                index,
                weight: None,
                inputs: with_role(Role::Input),
                outputs: with_role(Role::Output),
                lights: lights::read(&steps, &names, from_back),
            });
            explanation.truncated |= steps.len() >= MOST_STEPS;
            explanation.trace.extend(steps);
        }
        if draw.mesh.topology == Topology::Triangles && draw.program.shader(Stage::Geometry).is_none() {
            let centre =
                [0, 1].map(|axis| (f64::from(listener.focus[axis]) + 0.5) / f64::from(frame.size[axis]) * 2.0 - 1.0);
            let weights = weights(&explanation.vertices, centre);
            explanation
                .vertices
                .iter_mut()
                .enumerate()
                .for_each(|(corner, vertex)| vertex.weight = weights.map(|weights| weights[corner]));
        }
        explanation.lights = Some(lights::read(steps, &names, false))
            .filter(|lights| !lights.is_empty())
            .unwrap_or_else(|| lights::blend(&explanation.vertices));
        explanation.truncated |= steps.len() >= MOST_STEPS;
        explanation.trace.append(steps);
        explanation.trace.retain(|step| {
            matches!(step.role, Role::Parameter | Role::Assigned | Role::Returned)
                || step.stage == "fragment" && step.role == Role::Input
        });
    }
    explanation.fragments = heard.into_iter().map(|heard| heard.fragment).collect();
    Ok(explanation)
}
