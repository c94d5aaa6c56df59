//! Reads each light's part out of the trace of `add_light` in `lighting.glsl`, by its variables' names.

use crate::{LightTerms, Step, Vertex};
use glam::DVec3;
use shadelab_vm::Role;

/// Whether a two-sided object's fragment shader found that it sees the back.
pub(crate) fn sees_back(steps: &[Step]) -> bool {
    steps.iter().any(|step| step.function == "sees_back" && step.role == Role::Returned && step.value == [1.0])
}

/// The lights in a trace. A two-sided vertex is lit twice, and the second time is `from_back`.
pub(crate) fn read(steps: &[Step], names: &[String], from_back: bool) -> Vec<LightTerms> {
    let starts = |step: &Step| step.function == "add_light" && step.name == "index" && step.role == Role::Parameter;
    let calls = Vec::from_iter(steps.chunk_by(|_, next| !starts(next)).filter(|call| starts(&call[0])));
    calls
        .chunks(names.len().max(1))
        .take(1 + usize::from(from_back))
        .next_back()
        .unwrap_or_default()
        .iter()
        .filter_map(|call| terms(call, names))
        .collect()
}

fn terms(call: &[Step], names: &[String]) -> Option<LightTerms> {
    let call = &call[..call.iter().position(|step| step.depth < call[0].depth).unwrap_or(call.len())];
    let find = |name: &str| call.iter().rfind(|step| step.name == name).map(|step| &step.value[..]);
    let (vector, number) =
        (|name: &str| <[f64; 3]>::try_from(find(name)?).ok(), |name: &str| find(name).map(|value| value[0]));
    let [ambient, diffuse, specular] = ["ambient", "diffuse", "specular"].map(|term| vector(term).unwrap_or_default());
    let (name, highlight) =
        (names.get(call[0].value[0] as usize)?.clone(), if find("H").is_some() { "N.H" } else { "V.R" });
    let (reached, is_spot) = (find("N_dot_L").is_some(), find("cos_axis").is_some());
    let factors = [
        ("N.L", number("N_dot_L")),
        (highlight, number("cos_highlight")),
        ("distance", number("r")),
        ("attenuation", number("k").filter(|_| reached)),
        ("spot", number("s").filter(|_| is_spot)),
    ];

    let is_black = |name: &str| vector(name) == Some([0.0; 3]);
    let mut notes = Vec::new();
    match (number("N_dot_L"), number("cos_axis").zip(number("light.cos_cutoff"))) {
        (None, _) => notes.extend(
            number("r_squared")
                .zip(number("light.range"))
                .map(|(squared, range)| format!("out of the range of `{name}`: {:.2} > {range:.2}", squared.sqrt())),
        ),
        (_, Some((axis, cutoff))) if axis < cutoff => notes.push(format!(
            "outside the cone: {:.0} > {:.0} degrees",
            axis.acos().to_degrees(),
            cutoff.acos().to_degrees()
        )),
        (Some(cosine), _) if cosine <= 0.0 => notes.push(format!("faces away from `{name}`: N.L = {cosine:.2}")),
        _ => {
            for (term, _) in
                [("diffuse", diffuse), ("specular", specular)].into_iter().filter(|(_, value)| *value == [0.0; 3])
            {
                notes.push(match number("cos_highlight") {
                    _ if is_black(&format!("light.{term}")) => format!("`{name}` has no {term} colour"),
                    _ if is_black(&format!("material.{term}")) => format!("the material has no {term} colour"),
                    Some(cosine) if term == "specular" && number("highlight") == Some(0.0) => {
                        format!("the highlight misses the eye: {highlight} = {cosine:.2}")
                    }
                    _ => format!("the {term} term is off, or the light and the material share no colour"),
                });
            }
        }
    }
    if reached && ambient == [0.0; 3] {
        notes.push(if is_black("light.ambient") {
            format!("`{name}` has no ambient colour")
        } else {
            "the ambient term is off, or the material has no such colour".into()
        });
    }
    Some(LightTerms {
        name,
        ambient,
        diffuse,
        specular,
        sum: (DVec3::from(ambient) + DVec3::from(diffuse) + DVec3::from(specular)).into(),
        point: vector("P"),
        vectors: ["N", "L", "V", "R", "H"]
            .into_iter()
            .filter(|&letter| reached || letter != "L")
            .filter_map(|letter| Some((letter.into(), vector(letter)?)))
            .collect(),
        factors: factors.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect(),
        notes,
    })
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
