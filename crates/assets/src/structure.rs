//! What a scene is made of, as the macros of `shadelab/scene.glsl`.
//!
//! Programs are specialised on this and never on values, so a slider compiles nothing.

use shadelab_scene::{Highlight, LightType, Scene, Shading};
use std::fmt::Write;
use std::sync::Arc;

/// Up to this many lights are written out one by one, each with its type as a constant. More would take a
/// driver long to compile, and run in a loop.
const MOST_UNROLLED: usize = 64;

/// A light's type, and whether it has a range.
type LightKind = (LightType, bool);

/// What an object's surface is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Surface {
    pub shading: Shading,
    pub two_sided: bool,
    pub diffuse_from_vertex: bool,
    pub diffuse_from_normal: bool,
    pub tint_from_vertex: bool,
    pub diffuse_map: bool,
    pub specular_map: bool,
    pub translucent: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Structure {
    lights: Arc<[LightKind]>,
    blinn: bool,
    terms: [bool; 3],
    pub surface: Surface,
}

impl Structure {
    pub fn of(scene: &Scene) -> Self {
        let kinds = scene.lights.iter().filter(|light| light.on).map(|light| (light.r#type, light.range.is_some()));
        let terms = &scene.settings.terms;
        Self {
            lights: kinds.collect(),
            blinn: scene.settings.highlight == Highlight::Blinn,
            terms: [terms.ambient, terms.diffuse, terms.specular],
            surface: Surface::default(),
        }
    }

    pub fn with(&self, surface: Surface) -> Self {
        Self { surface, ..self.clone() }
    }

    pub fn glsl(&self) -> String {
        let surface = self.surface;
        let mut text = format!("#pragma once\n#define LIGHT_COUNT {}\n", self.lights.len());
        let mut define = |name: &str, value: &dyn std::fmt::Display| {
            writeln!(text, "#define {name} {value}").expect("a string takes any text")
        };
        let flags = [
            ("BLINN", self.blinn),
            ("GOURAUD", surface.shading == Shading::Gouraud),
            ("UNLIT", surface.shading == Shading::Unlit),
            ("TWO_SIDED", surface.two_sided),
            ("DIFFUSE_FROM_VERTEX", surface.diffuse_from_vertex),
            ("DIFFUSE_FROM_NORMAL", surface.diffuse_from_normal),
            ("TINT_FROM_VERTEX", surface.tint_from_vertex),
            ("DIFFUSE_MAP", surface.diffuse_map),
            ("SPECULAR_MAP", surface.specular_map),
            ("TRANSLUCENT", surface.translucent),
        ];
        for (name, on) in flags {
            define(name, &u8::from(on));
        }
        for (name, on) in ["AMBIENT_ON", "DIFFUSE_ON", "SPECULAR_ON"].into_iter().zip(self.terms) {
            define(name, &if on { "1.0" } else { "0.0" });
        }
        let one = |(index, (kind, has_range)): (usize, &LightKind)| {
            format!(
                "{{ const int LIGHT = {index}, LIGHT_TYPE = {}; const bool LIGHT_HAS_RANGE = {has_range}; statement; }}",
                *kind as u8
            )
        };
        let all = "for (int LIGHT = 0; LIGHT < LIGHT_COUNT; LIGHT++) { int LIGHT_TYPE = u_lights[LIGHT].type; \
                   bool LIGHT_HAS_RANGE = u_lights[LIGHT].range > 0.0; statement; }";
        define(
            "FOR_EACH_LIGHT(statement)",
            &if self.lights.len() > MOST_UNROLLED {
                all.into()
            } else {
                String::from_iter(self.lights.iter().enumerate().map(one))
            },
        );
        text
    }
}
