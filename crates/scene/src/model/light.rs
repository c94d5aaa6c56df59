use super::Motion;
use crate::value::{Color, choices, table};
use glam::Vec3;

choices!(LightType { Directional = "directional", Point = "point", Spot = "spot" });

choices!(Follow { Camera = "camera" });

impl LightType {
    /// The type of a light that does not give one, by the keys that it `has`.
    pub fn suggested(has: impl Fn(&str) -> bool) -> Self {
        if has("cutoff") || has("follow") || (has("direction") && has("position")) {
            Self::Spot
        } else if has("direction") {
            Self::Directional
        } else {
            Self::Point
        }
    }
}

table! {
    pub struct Light {
        name: Option<String> = None,
        r#type: LightType = LightType::Point,
        on: bool = true,
        position: Vec3 = Vec3::ZERO,
        direction: Vec3 = Vec3::NEG_Y,
        ambient: Color = Color::BLACK,
        diffuse: Color = Color::WHITE,
        specular: Color = Color::WHITE,
        attenuation: Vec3 = Vec3::X,
        range: Option<f32> = None,
        cutoff: f32 = 45.0,
        exponent: f32 = 0.0,
        inner: Option<f32> = None,
        orbit: Option<Motion> = None,
        follow: Option<Follow> = None,
        marker: Option<f32> = None,
        ;
        /// Which of the file's lights it is, whatever has been added or removed since.
        pub in_file: Option<usize>,
    }
}

impl Light {
    pub fn position_at(&self, time: f64) -> Vec3 {
        Motion::carry(&self.orbit, self.position, time)
    }
}
