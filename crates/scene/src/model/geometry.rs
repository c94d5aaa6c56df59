//! What an object's vertices and instances come from.

use crate::value::{Fault, Outcome, Rows, Setting, Value, as_table, choices};
use std::collections::BTreeMap;

choices!(Shape {
    Pyramid = "pyramid", Cube = "cube", Sphere = "sphere", Plane = "plane", Quad = "quad", Teapot = "teapot",
    Torus = "torus", Cylinder = "cylinder", Cone = "cone", Disk = "disk", Arrow = "arrow", QuadBox = "quad_box",
    PointCloud = "point_cloud", JitterCloud = "jitter_cloud",
});

choices!(Facing { Z = "z", X = "x", Y = "y" });

choices! {
    /// What is made of an object's primitives.
    DrawAs { Solid = "solid", Wire = "wire", Points = "points", Adjacency = "adjacency", Patches = "patches" }
}

choices!(Primitive {
    Triangles = "triangles", TriangleStrip = "triangle_strip", TriangleFan = "triangle_fan", Points = "points",
    Lines = "lines", LineStrip = "line_strip", LineLoop = "line_loop", LinesAdjacency = "lines_adjacency",
    TrianglesAdjacency = "triangles_adjacency", Patches = "patches",
});

/// Vertices that are typed into the scene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypedMesh {
    pub primitive: Primitive,
    pub patch_size: Option<u32>,
    pub indices: Option<Rows>,
    /// All other keys: a value for each vertex.
    pub attributes: BTreeMap<String, Rows>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MeshSource {
    File(String),
    Typed(TypedMesh),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instances {
    Count(u32),
    /// Attributes' names, and a value for each instance.
    Typed(BTreeMap<String, Rows>),
    /// The same in a CSV file.
    File(String),
}

impl TypedMesh {
    pub fn vertices(&self) -> usize {
        self.attributes.values().next().map_or(0, Rows::count)
    }

    /// The vertices in its first primitive.
    pub fn corners(&self) -> usize {
        match self.primitive {
            Primitive::Points => 1,
            Primitive::Lines | Primitive::LineStrip | Primitive::LineLoop => 2,
            Primitive::Triangles | Primitive::TriangleStrip | Primitive::TriangleFan => 3,
            Primitive::LinesAdjacency => 4,
            Primitive::TrianglesAdjacency => 6,
            Primitive::Patches => self.patch_size.unwrap_or(3) as usize,
        }
    }
}

impl Setting for TypedMesh {
    fn value(&self) -> Option<Value> {
        let own = [
            ("primitive", self.primitive.value()),
            ("patch_size", self.patch_size.value()),
            ("indices", self.indices.value()),
        ];
        let attributes = self.attributes.iter().map(|(name, rows)| (name.as_str(), rows.value()));
        let entries = own.into_iter().chain(attributes).filter_map(|(key, value)| Some((key.to_owned(), value?)));
        Some(Value::Table(entries.collect()))
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        for (key, item) in as_table(value)? {
            let assigned = match key.as_str() {
                "primitive" => self.primitive.assign(item),
                "patch_size" => self.patch_size.assign(item),
                "indices" => self.indices.assign(item),
                _ if !item.is_array() => return Err(Fault::unknown_key(key, &["primitive", "patch_size"])),
                _ => self.attributes.entry(key.clone()).or_default().assign(item),
            };
            assigned.map_err(|fault| fault.under(key))?;
        }
        Ok(())
    }
}

impl Default for MeshSource {
    fn default() -> Self {
        Self::Typed(TypedMesh::default())
    }
}

impl Setting for MeshSource {
    fn value(&self) -> Option<Value> {
        match self {
            Self::File(name) => name.value(),
            Self::Typed(mesh) => mesh.value(),
        }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        match (value, &mut *self) {
            (Value::String(name), _) => *self = Self::File(name.clone()),
            (Value::Table(_), Self::Typed(mesh)) => mesh.assign(value)?,
            (Value::Table(_), Self::File(_)) => {
                *self = Self::default();
                self.assign(value)?;
            }
            _ => return Err(Fault::expected("a file's name in quotes, or a table of vertices", value)),
        }
        Ok(())
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        if let ["primitive", rest @ ..] = path { Primitive::choices(rest) } else { Ok(Vec::new()) }
    }
}

impl Default for Instances {
    fn default() -> Self {
        Self::Typed(BTreeMap::new())
    }
}

impl Setting for Instances {
    fn value(&self) -> Option<Value> {
        match self {
            Self::Count(count) => count.value(),
            Self::Typed(attributes) => attributes.value(),
            Self::File(name) => name.value(),
        }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        match (value, &mut *self) {
            (Value::String(name), _) => *self = Self::File(name.clone()),
            (Value::Integer(_) | Value::Float(_), _) => {
                let mut count = 0;
                count.assign(value)?;
                *self = Self::Count(count);
            }
            (Value::Table(_), Self::Typed(attributes)) => attributes.assign(value)?,
            (Value::Table(_), _) => {
                *self = Self::default();
                self.assign(value)?;
            }
            _ => return Err(Fault::expected("a number, a table of attributes or a CSV file's name", value)),
        }
        Ok(())
    }

    fn choices(_: &[&str]) -> Outcome<Vec<Value>> {
        Ok(Vec::new())
    }
}
