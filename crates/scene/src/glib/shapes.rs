//! GLIB's geometry commands.

use super::Arguments;
use crate::assets::{Form, Outline, Size};
use shadelab_base::{Error, Result, limits};
use shadelab_frame::Topology;
use shadelab_models::shapes::Facing;

pub(super) const COMMANDS: &str = "QuadXY QuadXZ QuadYZ Obj ObjAdj ObjPatch Sphere Teapot Torus Cylinder Cone Box Cube DiskXY \
    LinesAdjacency Triangles PointCloud JitterCloud QuadBox Xarrow WireTeapot WireSphere WireCone WireTorus WireBox WireCube \
    WireCylinder WireObj";

/// A count of segments, raised to the least that makes a shape.
fn count(number: f32, least: u32) -> Result<u32> {
    limits::SEGMENTS.check(number as usize).map(|()| (number as u32).max(least))
}

/// What a command, in lower case, draws.
pub(super) fn shape(command: &str, arguments: &mut Arguments) -> Result<(Form, Outline)> {
    let (name, outline) = match (command.strip_prefix("wire"), command) {
        (Some(name), _) => (name, Outline::Wire),
        (_, "objadj") => ("obj", Outline::Adjacency),
        (_, "objpatch") => ("obj", Outline::Patches),
        _ => (command, Outline::Solid),
    };
    let form = match name {
        "obj" => Form::File(arguments.file().ok_or_else(|| Error::input("this command needs a file's name"))?),
        "quadxy" | "quadxz" | "quadyz" => {
            let [offset, half, across, up] = arguments.numbers([0.0, 1.0, 1.0, f32::NAN]);
            let facing =
                [Facing::Z, Facing::Y, Facing::X][usize::from(name == "quadxz") + 2 * usize::from(name == "quadyz")];
            Form::Quad(
                facing,
                [offset.into(), half.into()],
                [count(across, 1)?, count(if up.is_nan() { across } else { up }, 1)?],
            )
        }
        "sphere" => {
            let [radius, slices, stacks] = arguments.numbers([1.0, 60.0, 60.0]);
            Form::Sphere(radius.into(), [count(slices, 3)?, count(stacks, 2)?])
        }
        "teapot" => Form::Teapot(if outline == Outline::Wire { [7, 7] } else { [16, 16] }),
        "torus" => {
            // Some files give the tube's radius first, as GLUT does.
            let [a, b, sides, rings] = arguments.numbers([1.0, 0.5, 20.0, 40.0]);
            Form::Torus([a.max(b).into(), a.min(b).into()], [count(sides, 3)?, count(rings, 3)?])
        }
        "cylinder" => Form::Cylinder(arguments.numbers([1.0, 1.0]).map(Size::from), [60, 30]),
        "cone" => Form::Cone(arguments.numbers([1.0, 1.0]).map(Size::from), [60, 30]),
        "box" | "cube" => Form::Cube(arguments.numbers([2.0; 3]).map(Size::from)),
        "diskxy" => Form::Disk,
        "xarrow" => Form::Arrow(count(arguments.numbers([100.0])[0], 1)?),
        "quadbox" => Form::QuadBox(count(arguments.numbers([10.0])[0], 2)?),
        "pointcloud" | "jittercloud" => {
            let [x, y, z] = arguments.numbers([10.0; 3]);
            Form::Cloud([count(x, 1)?, count(y, 1)?, count(z, 1)?], name == "jittercloud")
        }
        _ => {
            let topology = if name == "triangles" { Topology::Triangles } else { Topology::LinesAdjacency };
            let vertices = Vec::from_iter(std::iter::from_fn(|| arguments.has_number().then(|| arguments.vertex())));
            if vertices.len() < topology.corners() {
                return Err(Error::input(format!(
                    "this command needs {} vertices, each as [x y z]",
                    topology.corners()
                )));
            }
            Form::Listed(topology, vertices.into())
        }
    };
    Ok((form, outline))
}
