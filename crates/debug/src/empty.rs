//! Why a picture shows nothing.

use shadelab_base::{Error, Place};
use shadelab_cpu::Report;
use shadelab_frame::{Blend, Frame};
use shadelab_glsl::Stage;
use shadelab_glsl::spirv::BuiltIn;
use shadelab_scene::{Object, Pass, Resolver, Scene, Shading};
use shadelab_vm::Event;
use std::sync::Mutex;

#[derive(Default)]
struct Counts {
    vertices: usize,
    behind: usize,
    too_near: usize,
    too_far: usize,
    inside: usize,
    fragments: usize,
    /// The fragments whose alpha is 0 or less.
    clear: usize,
    discard: Option<Place>,
}

/// Counts what happens to the vertices and fragments of the picture.
#[derive(Default)]
pub(crate) struct Census(Mutex<Counts>);

/// Whether the built-in lighting lights any object.
fn uses_lights(scene: &Scene) -> bool {
    let is_lit =
        |object: &Object| object.shader.is_none() && object.shading.unwrap_or(scene.settings.shading) != Shading::Unlit;
    let resolver = Resolver::new(scene);
    let lights = |pass: &Pass| match &pass.objects {
        _ if !pass.on || pass.shader.is_some() || pass.fullscreen.is_some() || pass.color.is_empty() => false,
        Some(names) => {
            names.iter().flat_map(|name| resolver.objects(name)).flatten().any(|index| is_lit(&scene.objects[index]))
        }
        None => scene.objects.iter().any(is_lit),
    };
    if scene.passes.is_empty() { lights(&Pass::default()) } else { scene.passes.iter().any(lights) }
}

impl Census {
    pub fn count(&self, report: &Report) {
        let mut counts = self.0.lock().expect("no listener panics");
        let program = &report.draw.program;
        let shader = program.shader(report.stage).expect("it ran");
        let is_last = report.stage == program.last_vertex_stage().stage;
        let has_position =
            shader.outputs.iter().any(|output| output.built_in == Some(BuiltIn::Position) && output.used);
        for &(lane, _) in report.lanes {
            let value = |index: usize| report.values.get(index).map(|values| f32::from_bits(values.lane(lane)));
            match (report.event, report.stage) {
                (Event::Discard { line }, _) if counts.discard.is_none() => {
                    counts.discard = Some(shader.map.place(*line))
                }
                (Event::Finished, Stage::Fragment) => {
                    counts.fragments += 1;
                    counts.clear += usize::from(
                        report.draw.state.blend[0] == Some(Blend::OVER)
                            && value(3).is_some_and(|alpha| alpha <= 0.0 || alpha.is_nan()),
                    );
                }
                (Event::Finished, _) if is_last && has_position => {
                    let [x, y, z, w] = [0, 1, 2, 3].map(|index| value(index).unwrap_or_default());
                    counts.vertices += 1;
                    counts.behind += usize::from(w <= 0.0);
                    counts.too_near += usize::from(z < -w);
                    counts.too_far += usize::from(z > w);
                    counts.inside += usize::from(x.abs().max(y.abs()).max(z.abs()) <= w);
                }
                _ => {}
            }
        }
    }

    /// What keeps the scene from being seen, if anything.
    pub fn verdict(self, scene: &Scene, frame: &Frame, is_empty: bool) -> Option<Error> {
        let counts = self.0.into_inner().expect("no listener panics");
        let is_dark = uses_lights(scene) && !scene.lights.iter().any(|light| light.on);
        let last = frame.passes.iter().rfind(|pass| pass.draws_into(Frame::SCREEN));
        let is_fullscreen = last.is_some_and(|pass| pass.draws.iter().any(|draw| draw.is_fullscreen));
        let last = (0..scene.passes.len()).find(|&index| last.is_some_and(|pass| *pass.name == scene.pass_name(index)));
        let drawer =
            scene.place(&last.filter(|_| is_fullscreen).map_or("object.0".into(), |index| format!("pass.{index}")));
        let (reason, place) = match () {
            () if !is_empty && !is_dark => return None,
            () if !scene.passes.is_empty() && last.is_none() => ("no pass draws to the screen", scene.place("pass.0")),
            () if frame.draws().next().is_none() => ("the scene has no objects", scene.place("object")),
            () if is_dark && (!is_empty || counts.fragments > 0) => {
                return Some(Error::input("no light is on, so all that is lit is black").at(scene.place("light.0")));
            }
            () if counts.fragments > 0 && counts.clear == counts.fragments => {
                ("every fragment has an alpha of 0", scene.place("object.0.shader"))
            }
            () if counts.fragments > 0 => ("all that is drawn has the background's colour", drawer),
            () if counts.discard.is_some() => ("all fragments are discarded", counts.discard?),
            () if counts.vertices == 0 => ("no vertex gets a gl_Position", scene.place("object.0.shader")),
            () if counts.behind == counts.vertices => {
                ("everything is behind the camera", scene.place("camera.position"))
            }
            () if counts.too_near == counts.vertices => {
                ("everything is nearer than the camera's near plane, or behind it", scene.place("camera.near"))
            }
            () if counts.too_far == counts.vertices => {
                ("everything is outside the view, past the camera's far plane", scene.place("camera.far"))
            }
            () if counts.inside == 0 => ("everything is outside the view", scene.place("camera.position")),
            () => ("no triangle covers a pixel: they are too small, or seen edge on", scene.place("object.0")),
        };
        Some(Error::input(format!("the picture is empty: {reason}")).at(place))
    }
}
