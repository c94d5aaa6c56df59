//! Draws one pixel with the trace on, and tells its story.

use crate::listener::{Heard, Listener, Log, MOST_STEPS, widened};
use crate::reported::Reported;
use crate::scope::{Scope, restore_history};
use crate::{Explanation, Fate, Step, Vertex, lights};
use glam::{DMat3, DVec3};
use shadelab_base::{Error, Result};
use shadelab_cpu::{Cpu, Watch};
use shadelab_frame::{Frame, Topology};
use shadelab_glsl::Stage;
use shadelab_scene::Scene;
use shadelab_vm::{Probe, Role};
use std::sync::Mutex;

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

/// Where a pixel of the scope's picture is in its target: from the bottom left, and in which face or layer.
fn locate(scope: &Scope, [x, y]: [u32; 2]) -> Result<[u32; 3]> {
    let target = &scope.frame.targets[scope.frame.shown];
    let [width, height] = target.size_at(scope.level);
    if x >= width * target.layers || y >= height {
        let what =
            if scope.frame.shown == Frame::SCREEN { "picture".into() } else { format!("target `{}`", target.name) };
        return Err(Error::input(format!("pixel {x},{y} is outside the {}x{height} {what}", width * target.layers)));
    }
    Ok([x % width, height - 1 - y, x / width])
}

/// Adds the corners, the lights and the trace of the fragment that is explained.
fn add_story(
    explanation: &mut Explanation,
    heard: &mut Heard,
    scene: &Scene,
    cpu: &mut Cpu,
    listener: &Listener,
) -> Result<()> {
    let Heard { fragment, pass, draw, steps, .. } = heard;
    let names = Vec::from_iter(
        (0..scene.lights.len()).filter(|&index| scene.lights[index].on).map(|index| scene.light_name(index)),
    );
    let reported = Reported::of(&draw.program);
    let from_back = lights::sees_back(steps, &reported);
    let corners = draw.mesh.topology.corners();
    for &index in &draw.mesh.indices[fragment.triangle as usize * corners..][..corners] {
        cpu.trace_vertex(draw, *pass, fragment.instance.unwrap_or(0), index, listener)?;
        let mut steps = std::mem::take(&mut listener.log().steps);
        let lights = lights::read(&mut steps, &reported, &names, from_back);
        let with_role = |role| steps.iter().filter(|step| step.role == role).cloned().collect();
        let vertex =
            Vertex { index, weight: None, inputs: with_role(Role::Input), outputs: with_role(Role::Output), lights };
        explanation.vertices.push(vertex);
        explanation.truncated |= steps.len() >= MOST_STEPS;
        explanation.trace.extend(steps);
    }
    if draw.mesh.topology == Topology::Triangles && draw.program.last_vertex_stage().stage == Stage::Vertex {
        let size = listener.frame.size_of(&listener.frame.passes[*pass]);
        let centre = [0, 1].map(|axis| (f64::from(listener.focus[axis]) + 0.5) / f64::from(size[axis]) * 2.0 - 1.0);
        let weights = weights(&explanation.vertices, centre);
        for (corner, vertex) in explanation.vertices.iter_mut().enumerate() {
            vertex.weight = weights.map(|weights| weights[corner]);
        }
    }
    explanation.lights = lights::read(steps, &reported, &names, false);
    if explanation.lights.is_empty() {
        explanation.lights = lights::blend(&explanation.vertices);
    }
    explanation.truncated |= steps.len() >= MOST_STEPS;
    explanation.trace.append(steps);
    let is_told = |step: &Step| match step.role {
        Role::Parameter | Role::Assigned | Role::Returned => true,
        Role::Input => step.vertex.is_none(),
        Role::Output => false,
    };
    explanation.trace.retain(is_told);
    if draw.is_fullscreen {
        // The corners of its one triangle are ours, and tell nothing.
        explanation.vertices.clear();
        explanation.trace.retain(|step| step.vertex.is_none());
    }
    explanation.pass = fragment.pass.clone();
    fragment.explained = true;
    Ok(())
}

/// Explains a pixel, counted from the top left, of what a frame shows or of what one of its passes draws. The
/// `scene` gives the lights their names.
pub fn explain(
    cpu: &mut Cpu,
    scene: &Scene,
    frame: &Frame,
    pixel: [u32; 2],
    pass: Option<&str>,
) -> Result<Explanation> {
    let mut scope = Scope::new(frame, pass)?;
    let focus @ [x, y, layer] = locate(&scope, pixel)?;
    for (pass, is_watched) in scope.frame.passes.iter().zip(&mut scope.watched) {
        *is_watched &= pass.first_attachment().layer.is_none_or(|own| own == layer);
    }
    let listener =
        Listener { frame: &scope.frame, focus, names_passes: !scene.passes.is_empty(), log: Mutex::default() };
    cpu.draw_watched(&scope.frame, Watch { probe: &Probe::Trace, passes: &scope.watched, observer: Some(&listener) })?;
    let Log { mut heard, last_discarded, .. } = std::mem::take(&mut *listener.log());
    let target = &scope.frame.targets[scope.frame.shown];
    let share = |samples: u8| samples.count_ones() as f32 / target.samples as f32;
    for Heard { fragment, samples, .. } in &mut heard {
        fragment.share = share(*samples);
        if *samples == 0 && matches!(fragment.fate, Fate::Visible | Fate::Blended) {
            fragment.fate = Fate::Hidden;
        }
    }
    let showing = (0..heard.len()).filter(|&index| heard[index].samples != 0);
    let seen = showing.max_by_key(|&index| heard[index].samples.count_ones());
    let readback = scope.read_back(cpu);
    let [width, height, _] = readback.level.size.map(|side| side as usize);
    let texel =
        &readback.level.words[((layer as usize * height + y as usize) * width + x as usize) * target.format.words()..];
    let mut explanation = Explanation {
        pixel,
        color: readback.bytes(texel),
        target: target.name.to_string(),
        value: target.format.decode(texel)[..target.format.channels].iter().copied().map(widened).collect(),
        pass: None,
        object: seen.map(|index| heard[index].fragment.object.clone()),
        lights: Vec::new(),
        vertices: Vec::new(),
        trace: Vec::new(),
        truncated: false,
        fragments: Vec::new(),
        background_share: 1.0 - share(heard.iter().fold(0, |any, heard| any | heard.samples)),
    };
    if let Some(index) = seen.or(last_discarded) {
        add_story(&mut explanation, &mut heard[index], scene, cpu, &listener)?;
    }
    explanation.fragments = heard.into_iter().map(|heard| heard.fragment).collect();
    restore_history(cpu, frame)?;
    Ok(explanation)
}
