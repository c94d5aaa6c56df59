//! Reads each light's part out of a trace.

use crate::reported::{Part, Reported};
use crate::{LightTerms, Step, Vertex};
use glam::DVec3;
use shadelab_vm::Role;

/// The steps of one call for one light.
struct Call<'a> {
    steps: &'a [Step],
    reported: &'a Reported<'a>,
}

/// Whether a two-sided object's fragment shader found that it sees the back.
pub(crate) fn sees_back(steps: &[Step], reported: &Reported) -> bool {
    let function = reported.name(Part::SeesBack);
    steps.iter().any(|step| step.function == function && step.role == Role::Returned && step.value == [1.0])
}

/// The lights in a trace, whose steps are told which light they belong to. A two-sided vertex is lit twice, and the
/// second time is `from_back`.
pub(crate) fn read(steps: &mut [Step], reported: &Reported, names: &[String], from_back: bool) -> Vec<LightTerms> {
    let function = reported.name(Part::Function);
    let index = reported.name(Part::Index);
    let starts = |step: &Step| step.function == function && step.name == index && step.role == Role::Parameter;
    let mut calls = Vec::new();
    for call in steps.chunk_by_mut(|_, next| !starts(next)).filter(|call| starts(&call[0])) {
        let end = call.iter().position(|step| step.depth < call[0].depth).unwrap_or(call.len());
        let light = call[0].value[0] as usize;
        for step in &mut call[..end] {
            step.light = Some(light);
        }
        calls.push((light, Call { steps: &call[..end], reported }));
    }
    let side = calls.chunks(names.len().max(1)).take(1 + usize::from(from_back)).next_back().unwrap_or_default();
    side.iter().filter_map(|(light, call)| Some(call.terms(names.get(*light)?))).collect()
}

impl Call<'_> {
    fn last(&self, name: &str) -> Option<&[f64]> {
        self.steps.iter().rfind(|step| step.name == name).map(|step| &step.value[..])
    }

    fn vector(&self, part: Part) -> Option<[f64; 3]> {
        self.last(self.reported.name(part))?.try_into().ok()
    }

    fn number(&self, part: Part) -> Option<f64> {
        Some(self.last(self.reported.name(part))?[0])
    }

    /// A member of the light or the material, whose names are those of the uniforms that a scene feeds.
    fn member(&self, part: Part, member: &str) -> Option<&[f64]> {
        self.last(&format!("{}.{member}", self.reported.name(part)))
    }

    fn is_black(&self, part: Part, term: Part) -> bool {
        self.member(part, term.word()) == Some(&[0.0; 3])
    }

    fn highlight_name(&self) -> &'static str {
        if self.vector(Part::Halfway).is_some() { "N.H" } else { "V.R" }
    }

    /// Why the light does not get to the point at all.
    fn why_unlit(&self, name: &str) -> Option<String> {
        let Some(facing) = self.number(Part::Facing) else {
            let distance = self.number(Part::DistanceSquared)?.sqrt();
            let range = self.member(Part::Light, "range")?[0];
            return Some(format!("out of the range of `{name}`: {distance:.2} > {range:.2}"));
        };
        match self.number(Part::AxisCosine).zip(self.member(Part::Light, "cos_cutoff")) {
            Some((axis, &[cutoff])) if axis < cutoff => {
                let [axis, cutoff] = [axis, cutoff].map(|cosine| cosine.acos().to_degrees());
                Some(format!("outside the cone: {axis:.0} > {cutoff:.0} degrees"))
            }
            _ => (facing <= 0.0).then(|| format!("faces away from `{name}`: N.L = {facing:.2}")),
        }
    }

    fn why_zero(&self, name: &str, term: Part) -> String {
        let word = term.word();
        match self.number(Part::HighlightCosine) {
            _ if self.is_black(Part::Light, term) => format!("`{name}` has no {word} colour"),
            _ if term == Part::Ambient => "the ambient term is off, or the material has no such colour".into(),
            _ if self.is_black(Part::Material, term) => format!("the material has no {word} colour"),
            Some(cosine) if term == Part::Specular && self.number(Part::Highlight) == Some(0.0) => {
                format!("the highlight misses the eye: {} = {cosine:.2}", self.highlight_name())
            }
            _ => format!("the {word} term is off, or the light and the material share no colour"),
        }
    }

    fn terms(&self, name: &str) -> LightTerms {
        let term = |part: Part| self.vector(part).unwrap_or_default();
        let [ambient, diffuse, specular] = [Part::Ambient, Part::Diffuse, Part::Specular].map(term);
        let is_reached = self.number(Part::Facing).is_some();
        let mut notes = Vec::from_iter(self.why_unlit(name));
        let could_shine: &[Part] = match (is_reached, notes.is_empty()) {
            (false, _) => &[],
            (true, false) => &[Part::Ambient],
            (true, true) => &[Part::Diffuse, Part::Specular, Part::Ambient],
        };
        notes.extend(could_shine.iter().filter(|&&part| term(part) == [0.0; 3]).map(|&part| self.why_zero(name, part)));
        let vectors = [
            ("N", self.vector(Part::Normal)),
            ("L", self.vector(Part::ToLight).filter(|_| is_reached)),
            ("V", self.vector(Part::ToEye)),
            ("R", self.vector(Part::Mirrored)),
            ("H", self.vector(Part::Halfway)),
        ];
        let factors = [
            ("N.L", self.number(Part::Facing)),
            (self.highlight_name(), self.number(Part::HighlightCosine)),
            ("distance", self.number(Part::Distance)),
            ("attenuation", self.number(Part::Attenuation).filter(|_| is_reached)),
            ("spot", self.number(Part::AxisCosine).and(self.number(Part::Spot))),
        ];
        LightTerms {
            name: name.into(),
            ambient,
            diffuse,
            specular,
            sum: (DVec3::from(ambient) + DVec3::from(diffuse) + DVec3::from(specular)).into(),
            point: self.vector(Part::Point),
            vectors: vectors.into_iter().filter_map(|(letter, vector)| Some((letter.into(), vector?))).collect(),
            factors: factors.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect(),
            notes,
        }
    }
}

/// The corners' terms, weighted as Gouraud shading interpolates their sum.
pub(crate) fn blend(vertices: &[Vertex]) -> Vec<LightTerms> {
    let light = |(index, first): (usize, &LightTerms)| {
        let mix = |term: fn(&LightTerms) -> Option<[f64; 3]>| {
            let weighted =
                vertices.iter().map(|vertex| Some(DVec3::from(term(vertex.lights.get(index)?)?) * vertex.weight?));
            weighted.sum::<Option<DVec3>>().map(<[f64; 3]>::from)
        };
        let [ambient, diffuse, specular, sum] = [
            mix(|light| Some(light.ambient))?,
            mix(|light| Some(light.diffuse))?,
            mix(|light| Some(light.specular))?,
            mix(|light| Some(light.sum))?,
        ];
        Some(LightTerms {
            name: first.name.clone(),
            ambient,
            diffuse,
            specular,
            sum,
            point: mix(|light| light.point),
            ..LightTerms::default()
        })
    };
    vertices.iter().take(1).flat_map(|vertex| vertex.lights.iter().enumerate()).filter_map(light).collect()
}
