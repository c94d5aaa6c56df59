use crate::value::{choices, table};
use shadelab_glsl::Stage;
use std::collections::BTreeMap;

choices!(Attribute {
    Position = "position", Normal = "normal", Color = "color", Uv = "uv", Tangent = "tangent", Bitangent = "bitangent",
    NormalColor = "normal_color",
});

table! {
    /// A user's shader files, and what its oddly named attributes mean.
    #[derive(Eq, Hash)]
    pub struct Shader {
        vertex: Option<String> = None,
        tess_control: Option<String> = None,
        tess_evaluation: Option<String> = None,
        geometry: Option<String> = None,
        fragment: Option<String> = None,
        attributes: BTreeMap<String, Attribute> = BTreeMap::new(),
        gstap: bool = false,
        lenient: bool = false,
    }
}

impl Shader {
    pub fn file(&self, stage: Stage) -> &Option<String> {
        [&self.vertex, &self.tess_control, &self.tess_evaluation, &self.geometry, &self.fragment][stage as usize]
    }

    /// Each stage's file, in pipeline order.
    pub fn files_mut(&mut self) -> [&mut Option<String>; 5] {
        [&mut self.vertex, &mut self.tess_control, &mut self.tess_evaluation, &mut self.geometry, &mut self.fragment]
    }
}
