//! Finds the objects that the depth test, the stencil test or culling removes whole.

use rustc_hash::FxHashMap;
use shadelab_base::{Error, Place, Result};
use shadelab_cpu::{Cpu, Observer, Report, Watch};
use shadelab_frame::{Backend, Cull, Draw, Frame, Pass, State, Stencil, StencilOp, Test, to_byte};
use shadelab_glsl::spirv::BuiltIn;
use shadelab_scene::value::Setting;
use shadelab_scene::{Resolver, Scene};
use shadelab_vm::Probe;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// Past this many, the cause is clear.
const MOST_FINDINGS: usize = 10;

/// The draws that have triangles in view, by their addresses, and whether all of those lie on the far plane.
#[derive(Default)]
pub(crate) struct Sightings(Mutex<FxHashMap<usize, bool>>);

impl Observer for Sightings {
    fn hear(&self, _: Report) {}

    fn in_view(&self, draw: &Draw, at_far_plane: bool) {
        *self.0.lock().expect("no listener panics").entry(std::ptr::from_ref(draw) as usize).or_insert(true) &=
            at_far_plane;
    }
}

impl Sightings {
    /// None for a draw that has nothing in view.
    fn is_at_far_plane(&self, draw: &Draw) -> Option<bool> {
        self.0.lock().expect("no listener panics").get(&(std::ptr::from_ref(draw) as usize)).copied()
    }
}

/// Whether the frame that was drawn last shows only what it was cleared to.
pub(crate) fn is_empty(cpu: &mut Cpu, frame: &Frame) -> bool {
    let attachments = frame.passes.iter().flat_map(Pass::attachments).filter(|it| it.target == frame.shown);
    let [red, green, blue, _] =
        attachments.filter_map(|it| it.clear).last().unwrap_or(frame.targets[frame.shown].clear).map(to_byte);
    cpu.read().pixels().iter().all(|pixel| *pixel == [red, green, blue])
}

fn with_states(frame: &Frame, change: impl Fn(&mut State)) -> Frame {
    let mut changed = frame.clone();
    for draw in changed.passes.iter_mut().flat_map(|pass| &mut pass.draws) {
        change(&mut draw.state);
    }
    changed
}

/// The line of a key of draw state: the object's, or else the pass's if that has it.
fn blame(scene: &Scene, pass: &str, object: &str, key: &str) -> Place {
    let has_key = |state: &shadelab_scene::DrawState| state.value().is_some_and(|keys| keys.get(key).is_some());
    let object = Resolver::new(scene).objects(object).ok().map(|objects| objects[0]);
    let pass = (0..scene.passes.len()).find(|&index| scene.pass_name(index) == pass);
    match (object, pass) {
        (Some(object), _) if has_key(&scene.objects[object].state) => scene.place(&format!("object.{object}.{key}")),
        (_, Some(pass)) if has_key(&scene.passes[pass].state) || object.is_none() => {
            scene.place(&format!("pass.{pass}.{key}"))
        }
        _ => scene.place(&format!("object.{}", object.unwrap_or(0))),
    }
}

fn passes_on_zero(stencil: Stencil) -> bool {
    match (stencil.test, stencil.reference & stencil.mask) {
        (Test::Never | Test::Less, _) => false,
        (Test::Always | Test::GreaterOrEqual, _) => true,
        (Test::Equal | Test::LessOrEqual, reference) => reference == 0,
        (Test::NotEqual | Test::Greater, reference) => reference != 0,
    }
}

/// Whether it can turn stencil bits that are all 0 into anything else.
fn sets_bits(stencil: Stencil) -> bool {
    let operations = if passes_on_zero(stencil) { [stencil.pass, stencil.depth_fail] } else { [stencil.fail; 2] };
    stencil.write_mask != 0
        && operations.iter().any(|operation| !matches!(operation, StencilOp::Keep | StencilOp::Zero))
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    FarPlane,
    UnwrittenStencil,
    Culled(Cull),
}

impl Cause {
    fn key(self) -> &'static str {
        match self {
            Self::FarPlane => "depth_test",
            Self::UnwrittenStencil => "stencil",
            Self::Culled(_) => "cull",
        }
    }

    fn words(self) -> String {
        match self {
            Self::FarPlane => {
                "it lies on the far plane, where the depth test `less` fails; give it `depth_test = \"lequal\"`".into()
            }
            Self::UnwrittenStencil => {
                "it fails the stencil test everywhere, since nothing before it sets stencil bits".into()
            }
            Self::Culled(side) => {
                format!("culling removes all its triangles, since only their {} faces the camera", side.word())
            }
        }
    }
}

/// What the draws show of themselves without culling, if there is one that culling may have removed.
fn without_culling(cpu: &mut Cpu, frame: &Frame, sightings: &Sightings) -> Result<Option<(Frame, Sightings)>> {
    if frame.draws().all(|draw| draw.state.cull == Cull::None || sightings.is_at_far_plane(draw).is_some()) {
        return Ok(None);
    }
    let unculled = with_states(frame, |state| state.cull = Cull::None);
    let seen = Sightings::default();
    let passes = &vec![true; frame.passes.len()];
    cpu.draw_watched(&unculled, Watch { probe: &Probe::None, passes, observer: Some(&seen) })?;
    Ok(Some((unculled, seen)))
}

/// By the names of the pass and the object, what removes all of the object that is in view, if anything does.
fn causes<'a>(cpu: &mut Cpu, frame: &'a Frame, sightings: &Sightings) -> Result<BTreeMap<[&'a str; 2], Option<Cause>>> {
    let unculled = without_culling(cpu, frame, sightings)?;
    let mut has_bits = Vec::from_iter(frame.targets.iter().map(|target| target.history));
    let mut causes = BTreeMap::new();
    for (pass_index, pass) in frame.passes.iter().enumerate() {
        let Some(depth) = pass.depth else { continue };
        has_bits[depth.target] &= depth.clear.is_none() || !depth.is_all_of(&frame.targets[depth.target]);
        for (index, draw) in pass.draws.iter().enumerate() {
            let state = &draw.state;
            has_bits[depth.target] |= state.stencil.is_some_and(sets_bits);
            let sets_depth =
                || draw.program.fragment_shader().outputs.iter().any(|it| it.built_in == Some(BuiltIn::FragDepth));
            let would_be_seen = |(frame, seen): &(Frame, Sightings)| {
                seen.is_at_far_plane(&frame.passes[pass_index].draws[index]).is_some()
            };
            let cause = match sightings.is_at_far_plane(draw) {
                Some(true) if state.depth_test == Test::Less && !sets_depth() => Some(Cause::FarPlane),
                Some(_) if !has_bits[depth.target] && state.stencil.is_some_and(|it| !passes_on_zero(it)) => {
                    Some(Cause::UnwrittenStencil)
                }
                Some(_) => None,
                // A shadow map is meant to leave out what faces one way.
                None if !pass.colors.is_empty() && unculled.as_ref().is_some_and(would_be_seen) => {
                    Some(Cause::Culled(state.cull))
                }
                None => continue,
            };
            let known = causes.entry([&*pass.name, &*draw.name]).or_insert(cause);
            *known = known.and(cause);
        }
    }
    Ok(causes)
}

/// A change of state that may bring an empty picture back: the key, what that would show, and the change.
type Experiment = (&'static str, &'static str, fn(&mut State));

const EXPERIMENTS: [Experiment; 4] = [
    ("stencil", "every fragment fails the stencil test", |state| state.stencil = None),
    ("color_write", "`color_write` is off", |state| state.color_write = true),
    ("cull", "culling removes every triangle", |state| state.cull = Cull::None),
    ("depth_test", "every fragment fails the depth test", |state| state.depth_test = Test::Always),
];

fn why_empty(cpu: &mut Cpu, scene: &Scene, frame: &Frame) -> Result<Option<Error>> {
    for (key, reason, change) in EXPERIMENTS {
        let changed = with_states(frame, change);
        let draws = frame.passes.iter().flat_map(|pass| pass.draws.iter().map(move |draw| (pass, draw)));
        let mut suspects = draws.zip(changed.draws()).filter(|((_, old), new)| old.state != new.state).peekable();
        if suspects.peek().is_none() {
            continue;
        }
        cpu.draw(&changed)?;
        if let Some(((pass, draw), _)) = suspects.last().filter(|_| !is_empty(cpu, frame)) {
            let place = blame(scene, &pass.name, &draw.name, key);
            return Ok(Some(Error::input(format!("the picture is empty: {reason}")).at(place)));
        }
    }
    Ok(None)
}

pub(crate) fn find(
    cpu: &mut Cpu,
    scene: &Scene,
    frame: &Frame,
    sightings: Sightings,
    is_empty: bool,
) -> Result<Vec<Error>> {
    let mut found = Vec::new();
    for ([pass, object], cause) in causes(cpu, frame, &sightings)? {
        if let Some(cause) = cause.filter(|_| found.len() < MOST_FINDINGS) {
            let start = if is_empty { "the picture is empty: " } else { "" };
            let message = format!("{start}`{object}` is not drawn: {}", cause.words());
            found.push(Error::input(message).at(blame(scene, pass, object, cause.key())));
        }
    }
    if is_empty && found.is_empty() {
        found.extend(why_empty(cpu, scene, frame)?);
    }
    Ok(found)
}
