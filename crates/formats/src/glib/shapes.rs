//! GLIB's geometry commands.

use super::arguments::Arguments;
use shadelab_base::{Error, Result, limits};
use shadelab_scene::{DrawAs, Facing, MeshSource, Object, Primitive, Rows, Shape, TypedMesh};

pub(super) const COMMANDS: &str = "QuadXY QuadXZ QuadYZ Obj ObjAdj ObjPatch Sphere Teapot Torus Cylinder Cone Box Cube DiskXY \
    LinesAdjacency Triangles PointCloud JitterCloud QuadBox Xarrow WireTeapot WireSphere WireCone WireTorus WireBox WireCube \
    WireCylinder WireObj";

/// A count of segments, raised to the least that makes a shape.
fn count(number: f32, least: u32) -> Result<u32> {
    limits::SEGMENTS.check(number as usize).map(|()| (number as u32).max(least))
}

fn sized(shape: Shape, dimensions: &[f32], segments: &[u32]) -> Object {
    Object {
        dimensions: (!dimensions.is_empty()).then(|| dimensions.to_vec()),
        segments: (!segments.is_empty()).then(|| segments.to_vec()),
        ..Object::of(shape)
    }
}

/// An object of the vertices that make whole primitives; none if there are too few for one.
pub(super) fn listed(mut mesh: TypedMesh, vertices: &[[f32; 4]]) -> Option<Object> {
    let vertices = &vertices[..vertices.len() - vertices.len() % mesh.corners()];
    let width = if vertices.iter().all(|vertex| vertex[3] == 1.0) { 3 } else { 4 };
    // By way of the shortest decimal, which is how a TOML scene has them.
    let widened = |number: &f32| number.to_string().parse().expect("a float's text is a float");
    let numbers = vertices.iter().flat_map(|vertex| &vertex[..width]).map(widened).collect();
    mesh.attributes.insert("position".into(), Rows::new(width, numbers));
    (!vertices.is_empty()).then(|| Object { mesh: Some(MeshSource::Typed(mesh)), ..Object::default() })
}

fn quad(facing: Facing, arguments: &mut Arguments) -> Result<Object> {
    let [offset, half, across] = arguments.numbers([0.0, 1.0, 1.0]);
    let [up] = arguments.numbers([across]);
    Ok(Object { facing, ..sized(Shape::Quad, &[half, offset], &[count(across, 1)?, count(up, 1)?]) })
}

fn cloud(shape: Shape, arguments: &mut Arguments) -> Result<Object> {
    let [x, y, z] = arguments.numbers([10.0; 3]);
    Ok(sized(shape, &[], &[count(x, 1)?, count(y, 1)?, count(z, 1)?]))
}

/// What a command, in lower case, draws.
pub(super) fn shape(command: &str, arguments: &mut Arguments) -> Result<Object> {
    let (name, draw_as) = match (command.strip_prefix("wire"), command) {
        (Some(name), _) => (name, DrawAs::Wire),
        (_, "objadj") => ("obj", DrawAs::Adjacency),
        (_, "objpatch") => ("obj", DrawAs::Patches),
        _ => (command, DrawAs::Solid),
    };
    let object = match name {
        "obj" => {
            let file = arguments.file().ok_or_else(|| Error::input("this command needs a file's name"))?;
            let mut object = Object { mesh: Some(MeshSource::File(file)), ..Object::default() };
            // glman reads no materials.
            object.material.given = true;
            object
        }
        "quadxy" => quad(Facing::Z, arguments)?,
        "quadxz" => quad(Facing::Y, arguments)?,
        "quadyz" => quad(Facing::X, arguments)?,
        "sphere" => {
            let [radius, slices, stacks] = arguments.numbers([1.0, 60.0, 60.0]);
            sized(Shape::Sphere, &[radius], &[count(slices, 3)?, count(stacks, 2)?])
        }
        "teapot" => sized(Shape::Teapot, &[], if draw_as == DrawAs::Wire { &[7, 7] } else { &[] }),
        "torus" => {
            // Some files give the tube's radius first, as GLUT does.
            let [a, b, sides, rings] = arguments.numbers([1.0, 0.5, 20.0, 40.0]);
            sized(Shape::Torus, &[a.max(b), a.min(b)], &[count(sides, 3)?, count(rings, 3)?])
        }
        "cylinder" => sized(Shape::Cylinder, &arguments.numbers([1.0, 1.0]), &[60, 30]),
        "cone" => sized(Shape::Cone, &arguments.numbers([1.0, 1.0]), &[60, 30]),
        "box" | "cube" => sized(Shape::Cube, &arguments.numbers([2.0; 3]), &[]),
        "diskxy" => Object::of(Shape::Disk),
        "xarrow" => sized(Shape::Arrow, &[], &[count(arguments.numbers([100.0])[0], 1)?]),
        "quadbox" => sized(Shape::QuadBox, &[], &[count(arguments.numbers([10.0])[0], 2)?]),
        "pointcloud" => cloud(Shape::PointCloud, arguments)?,
        "jittercloud" => cloud(Shape::JitterCloud, arguments)?,
        _ => {
            let primitive = if name == "triangles" { Primitive::Triangles } else { Primitive::LinesAdjacency };
            let mesh = TypedMesh { primitive, ..TypedMesh::default() };
            let too_few = Error::input(format!("this command needs {} vertices, each as [x y z]", mesh.corners()));
            let vertices = Vec::from_iter(std::iter::from_fn(|| arguments.has_number().then(|| arguments.vertex())));
            listed(mesh, &vertices).ok_or(too_few)?
        }
    };
    Ok(Object { draw_as, ..object })
}
