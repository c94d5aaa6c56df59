//! Where meshes come from: [`shapes`] makes them from formulas, and [`Model`] reads them from files.
//!
//! A reader knows only its format's syntax. It cuts polygons with `faces` and fills a `soup`, whose corners
//! index positions, normals and texture coordinates separately. Computing normals, splitting by material and
//! merging corners into vertices are then the same for every format.
//!
//! Results are the same bytes on any machine and thread count: work is divided by size and never by thread,
//! sums run in the order of the triangles, and trigonometry is `libm`'s.

mod binary;
mod companions;
mod corners;
mod edges;
mod faces;
mod gltf;
mod model;
mod normals;
mod obj;
mod ply;
mod polygon;
mod read;
mod scanner;
pub mod shapes;
mod soup;
mod stl;
mod tangents;
mod weld;

pub use edges::{wireframe, with_adjacency};
pub use model::{Model, Part, Picture, Surface};
pub use normals::{Normals, with_normals};
pub use read::{EXTENSIONS, ReadOptions};
pub use tangents::with_tangents;
