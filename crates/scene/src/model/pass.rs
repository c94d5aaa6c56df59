use super::{DrawState, PassCamera, Shader, Uniforms};
use crate::value::{Rgba, choices, table};

/// The name of the target that is the picture itself.
pub const SCREEN: &str = "screen";

choices!(Each { Face = "face", Layer = "layer", Level = "level" });

table! {
    pub struct Pass {
        name: Option<String> = None,
        on: bool = true,
        color: Vec<String> = vec![SCREEN.into()],
        depth: Option<String> = None,
        clear: Option<bool> = None,
        background: Option<Rgba> = None,
        objects: Option<Vec<String>> = None,
        shader: Option<Shader> = None,
        fullscreen: Option<String> = None,
        common: Option<String> = None,
        uniforms: Uniforms = Uniforms::default(),
        camera: Option<PassCamera> = None,
        each: Vec<Each> = Vec::new(),
        repeat: u32 = 1,
        ..state: DrawState,
    }
}

impl Pass {
    /// The target at each output location. The name `none` leaves a location out.
    pub fn color_targets(&self) -> impl Iterator<Item = Option<&str>> {
        self.color.iter().map(|name| Some(name.as_str()).filter(|&name| name != "none"))
    }
}
