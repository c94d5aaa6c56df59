//! Why a picture shows nothing.

use shadelab_base::{Error, Place};
use shadelab_cpu::Report;
use shadelab_frame::Frame;
use shadelab_glsl::Stage;
use shadelab_glsl::spirv::BuiltIn;
use shadelab_scene::{Scene, Shading};
use shadelab_vm::Event;
use std::sync::Mutex;

#[derive(Default)]
struct Counts {
    vertices: usize,
    /// How many vertices are behind the eye, nearer than the near plane, past the far one, and inside the view.
    places: [usize; 4],
    fragments: usize,
    /// The fragments whose alpha is 0 or less.
    clear: usize,
    discard: Option<Place>,
}

/// Counts what happens to the vertices and fragments of the picture.
#[derive(Default)]
pub(crate) struct Census(Mutex<Counts>);

impl Census {
    pub fn count(&self, report: &Report) {
        let (mut counts, program) = (self.0.lock().expect("no listener panics"), &report.draw.program);
        let shader = program.shader(report.stage).expect("it ran");
        let is_last = report.stage == Stage::Geometry || program.shader(Stage::Geometry).is_none();
        let has_position =
            shader.outputs.iter().any(|output| output.built_in == Some(BuiltIn::Position) && output.used);
        for &(lane, _) in report.lanes.iter().filter(|_| report.on_picture) {
            let value = |index: usize| report.values.get(index).map(|values| f32::from_bits(values.lane(lane)));
            match (report.event, report.stage) {
                (Event::Discard { line }, _) if counts.discard.is_none() => {
                    counts.discard = Some(shader.map.place(*line))
                }
                (Event::Finished, Stage::Fragment) => {
                    counts.fragments += 1;
                    counts.clear +=
                        usize::from(report.draw.blend && value(3).is_some_and(|alpha| alpha <= 0.0 || alpha.is_nan()));
                }
                (Event::Finished, _) if is_last && has_position => {
                    let [x, y, z, w] = [0, 1, 2, 3].map(|index| value(index).unwrap_or_default());
                    counts.vertices += 1;
                    let places = [w <= 0.0, z < -w, z > w, x.abs().max(y.abs()).max(z.abs()) <= w];
                    counts.places.iter_mut().zip(places).for_each(|(count, is_there)| *count += usize::from(is_there));
                }
                _ => {}
            }
        }
    }

    /// What keeps the scene from being seen, if anything.
    pub fn verdict(self, scene: &Scene, frame: &Frame, is_empty: bool) -> Option<Error> {
        let counts = self.0.into_inner().expect("no listener panics");
        let is_lit = scene.objects.iter().any(|object| {
            object.shader.is_none() && object.shading.unwrap_or(scene.settings.shading) != Shading::Unlit
        });
        let is_dark =
            is_lit && scene.origin.format != shadelab_scene::Format::Glib && !scene.lights.iter().any(|light| light.on);
        let all = |place: usize| counts.places[place] == counts.vertices;
        let (reason, place) = match () {
            () if !is_empty && !is_dark => return None,
            () if frame.draws().next().is_none() => ("the scene has no objects", scene.place("object")),
            () if is_dark && (!is_empty || counts.fragments > 0) => {
                return Some(Error::input("no light is on, so all that is lit is black").at(scene.place("light.0")));
            }
            () if counts.fragments > 0 && counts.clear == counts.fragments => {
                ("every fragment has an alpha of 0", scene.place("object.0.shader"))
            }
            () if counts.fragments > 0 => ("all that is drawn has the background's colour", scene.place("object.0")),
            () if counts.discard.is_some() => ("all fragments are discarded", counts.discard?),
            () if counts.vertices == 0 => ("no vertex gets a gl_Position", scene.place("object.0.shader")),
            () if all(0) => ("everything is behind the camera", scene.place("camera.position")),
            () if all(1) => {
                ("everything is nearer than the camera's near plane, or behind it", scene.place("camera.near"))
            }
            () if all(2) => ("everything is outside the view, past the camera's far plane", scene.place("camera.far")),
            () if counts.places[3] == 0 => ("everything is outside the view", scene.place("camera.position")),
            () => ("no triangle covers a pixel: they are too small, or seen edge on", scene.place("object.0")),
        };
        Some(Error::input(format!("the picture is empty: {reason}")).at(place))
    }
}
