//! An explanation in words.

use crate::{Explanation, Fate, Fragment, LightTerms, Step, TargetRead};
use shadelab_base::printable;
use shadelab_glsl::spirv::Scalar;
use shadelab_vm::Role;
use std::fmt::{self, Display, Formatter};

/// The short text shows this many lights and fragments, and this many steps at each end of the trace.
const FEW: usize = 6;
const STEPS_AT_EACH_END: usize = 24;

fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        0.001..1e6 => format!("{value:.*}", if value.abs() < 0.1 { 4 } else { 3 })
            .trim_end_matches('0')
            .trim_end_matches('.')
            .into(),
        _ => format!("{value:.2e}"),
    }
}

fn list(values: &[f64], show: impl Fn(f64) -> String) -> String {
    if let [only] = values {
        show(*only)
    } else {
        format!("({})", Vec::from_iter(values.iter().copied().map(show)).join(", "))
    }
}

impl Step {
    /// Its value, rounded for reading.
    pub fn value_text(&self) -> String {
        list(&self.value, |value| match self.scalar {
            Scalar::Bool => (value != 0.0).to_string(),
            Scalar::Int | Scalar::Uint => value.to_string(),
            _ => number(value),
        })
    }

    /// Whether it is the value of a variable that a line of the shader assigns or returns.
    pub fn is_statement(&self) -> bool {
        matches!(self.role, Role::Assigned | Role::Returned) && self.line > 0
    }
}

impl Display for Fragment {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "`{}`", printable(&self.object))?;
        if let Some(instance) = self.instance {
            write!(out, " instance {instance}")?;
        }
        write!(out, " triangle {}", self.triangle)?;
        if let Some(pass) = &self.pass {
            write!(out, " in `{}`", printable(pass))?;
        }
        let percent = self.share * 100.0;
        match self.fate {
            Fate::Visible => write!(out, ": seen in {percent}% of the pixel")?,
            Fate::Blended => write!(out, ": blended over {percent}% of the pixel")?,
            Fate::Hidden => write!(out, ": hidden")?,
            Fate::Discarded => write!(out, ": discarded at {}", self.discarded_at.as_deref().unwrap_or_default())?,
            Fate::Culled => write!(out, ": culled")?,
            Fate::FailedStencil | Fate::Masked => write!(out, ": not drawn")?,
        }
        match &self.reason {
            Some(reason) => write!(out, ", since {reason}"),
            None if self.share > 0.0 && !self.color.is_empty() => write!(out, ", as {}", list(&self.color, number)),
            None => Ok(()),
        }
    }
}

impl Display for TargetRead {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let [x, y] = self.texel;
        write!(out, "from `{}`", printable(&self.target))?;
        match &self.pass {
            Some(pass) => write!(out, ": --pass {} --pixel {x},{y}", printable(pass)),
            None => write!(out, " at {x},{y}, as it was when the frame began"),
        }
    }
}

impl Display for LightTerms {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let triple = |values: &[f64; 3]| String::from_iter(values.iter().map(|value| format!("{:7.3}", value + 0.0)));
        let terms =
            [("ambient", &self.ambient), ("diffuse", &self.diffuse), ("specular", &self.specular), ("sum", &self.sum)];
        let factors = Vec::from_iter(self.factors.iter().map(|(name, value)| format!("{name} = {value:.3}")));
        writeln!(out, "  {}", format!("{:<10}{}", printable(&self.name), factors.join("   ")).trim_end())?;
        for (row, (term, value)) in terms.into_iter().enumerate() {
            let vector = self
                .vectors
                .get(row)
                .map_or(String::new(), |(letter, vector)| format!("      {letter}{}", triple(vector)));
            writeln!(out, "    {term:<8}{}{vector}", triple(value))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "    - {}", printable(note)))
    }
}

/// Writes the first `most` items, and how many are left out.
fn some<T>(
    out: &mut Formatter,
    items: &[T],
    most: usize,
    write: impl Fn(&mut Formatter, &T) -> fmt::Result,
) -> fmt::Result {
    items.iter().take(most).try_for_each(|item| write(out, item))?;
    if items.len() > most { writeln!(out, "  ... and {} more (--all shows them)", items.len() - most) } else { Ok(()) }
}

fn table(out: &mut Formatter, lights: &[LightTerms], most: usize) -> fmt::Result {
    let mut lights = Vec::from_iter(lights);
    if lights.len() > most {
        lights.sort_by(|a, b| b.sum.iter().sum::<f64>().total_cmp(&a.sum.iter().sum()));
    }
    some(out, &lights, most, |out, light| light.fmt(out))
}

fn steps(out: &mut Formatter, steps: &[&Step], all: bool) -> fmt::Result {
    let place = |step: &Step| {
        if step.line == 0 {
            String::new()
        } else {
            format!("{}:{}", printable(step.file.rsplit(['/', '\\']).next().unwrap_or_default()), step.line)
        }
    };
    let width = steps.iter().map(|step| place(step).len()).max().unwrap_or(0);
    let left_out = if all { 0..0 } else { STEPS_AT_EACH_END..steps.len().saturating_sub(STEPS_AT_EACH_END) };
    for (index, step) in steps.iter().enumerate() {
        let name = match step.role {
            Role::Input => format!("in {}", step.name),
            Role::Parameter => format!("{}( {}", step.function, step.name),
            Role::Returned => format!("{}()", step.function),
            _ => step.name.clone(),
        };
        match left_out.contains(&index) {
            true if index == left_out.start => writeln!(out, "  ... {} more steps (--all shows them)", left_out.len())?,
            true => {}
            false => writeln!(
                out,
                "  {:width$}  {:indent$}{name} = {}{}",
                place(step),
                "",
                step.value_text(),
                match &step.read {
                    Some(read) => format!("   {read}"),
                    None if step.role == Role::Parameter => " )".into(),
                    None => String::new(),
                },
                indent = 2 * step.depth
            )?,
        }
    }
    Ok(())
}

impl Display for Explanation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let all = out.alternate();
        let [x, y] = self.pixel;
        let [red, green, blue] = self.color;
        let most = if all { usize::MAX } else { FEW };
        let what = self.object.as_ref().map_or("the background".into(), |object| format!("`{}`", printable(object)));
        if self.target == "screen" {
            write!(out, "Pixel {x},{y} is ({red}, {green}, {blue}): {what}")?;
        } else {
            write!(out, "Pixel {x},{y} of `{}` is {}: {what}", printable(&self.target), list(&self.value, number))?;
        }
        match self.pass.as_ref().filter(|&pass| Some(pass) != self.object.as_ref()) {
            Some(pass) => writeln!(out, ", in the pass `{}`", printable(pass))?,
            None => writeln!(out)?,
        }
        if !self.lights.is_empty() {
            let per_vertex = self.vertices.iter().any(|vertex| !vertex.lights.is_empty());
            writeln!(out, "\nLights{}", if per_vertex { ", interpolated from the vertices" } else { "" })?;
            table(out, &self.lights, most)?;
            let total = [0, 1, 2].map(|channel| self.lights.iter().map(|light| light.sum[channel]).sum());
            writeln!(out, "  all lights: {}", list(&total, number))?;
        }
        if !self.fragments.is_empty() {
            writeln!(out, "\nAt this pixel")?;
            let (mut seen, unseen): (Vec<_>, Vec<_>) = self.fragments.iter().partition(|fragment| fragment.share > 0.0);
            seen.extend(unseen);
            some(out, &seen, most, |out, fragment| writeln!(out, "  {fragment}"))?;
            if self.background_share > 0.0 {
                writeln!(out, "  the background: seen in {}% of the pixel", self.background_share * 100.0)?;
            }
        }
        for vertex in &self.vertices {
            writeln!(
                out,
                "\nVertex {}{}",
                vertex.index,
                vertex.weight.map_or(String::new(), |weight| format!(", weight {weight:.3}"))
            )?;
            for (side, steps) in [("in ", &vertex.inputs), ("out", &vertex.outputs)] {
                steps.chunks(2).try_for_each(|pair| {
                    writeln!(
                        out,
                        "  {side} {}",
                        Vec::from_iter(
                            pair.iter().map(|step| format!("{:<44}", format!("{} = {}", step.name, step.value_text())))
                        )
                        .join(" ")
                        .trim_end()
                    )
                })?;
            }
            table(out, &vertex.lights, most.min(if all { most } else { 3 }))?;
            steps(
                out,
                &Vec::from_iter(self.trace.iter().filter(|step| all && step.vertex == Some(vertex.index))),
                all,
            )?;
        }
        // The table above tells what the built-in lighting's own steps would.
        let is_told = |step: &Step| {
            step.role == Role::Parameter
                || (step.depth > 0 && (step.file.starts_with("shadelab/") || step.file.ends_with("lighting.glsl")))
        };
        let fragment =
            Vec::from_iter(self.trace.iter().filter(|step| step.vertex.is_none() && (all || !is_told(step))));
        if !fragment.is_empty() {
            writeln!(out, "\nFragment shader")?;
            steps(out, &fragment, all)?;
        }
        if self.truncated { writeln!(out, "  (the shader ran on for longer than a trace is kept)") } else { Ok(()) }
    }
}
