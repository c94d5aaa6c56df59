//! Draws a frame with the sanitiser on, and counts what it reports by line.
//!
//! Following NaN to where it is born makes a shader several times slower. So that, and the search for why a
//! picture is empty, take a second drawing, which only happens if the first gives cause.

use crate::empty::Census;
use serde::Serialize;
use shadelab_base::{Error, Place, Result, printable};
use shadelab_cpu::{Cpu, Observer, Report};
use shadelab_frame::{Backend, Frame};
use shadelab_glsl::spirv::BuiltIn;
use shadelab_glsl::{Program, Stage, user_name};
use shadelab_scene::{Assets, Audit, Scene, compose};
use shadelab_vm::{Event, FROM_INPUT, Probe};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// Something that is wrong with a scene or its shaders.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The file that it is in.
    pub file: String,
    /// The line there, counted from 1.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
    /// In how many pixels it happens; 0 for a finding that is not about pixels.
    pub pixels: usize,
    /// The first of them in reading order, from the top left.
    pub first_pixel: Option<[u32; 2]>,
    /// For how many vertices or primitives it happens, before the fragment shader.
    pub vertices: usize,
    /// The text of the line.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    marked: Option<Spots>,
}

impl Finding {
    /// The pixels of the picture in which it happens, from the top left.
    pub fn marked_pixels(&self) -> impl Iterator<Item = [u32; 2]> {
        self.marked.iter().flat_map(Spots::pixels)
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        let Place { file, line, text } = error.place().cloned().unwrap_or_default();
        Self {
            file,
            line,
            text,
            message: error.message().into(),
            pixels: 0,
            first_pixel: None,
            vertices: 0,
            marked: None,
        }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let count = match (self.first_pixel, self.vertices) {
            (Some([x, y]), _) => {
                format!(" ({} pixel{}, first at {x},{y})", self.pixels, if self.pixels == 1 { "" } else { "s" })
            }
            (_, 0) => String::new(),
            (_, vertices) => format!(" ({vertices} vert{})", if vertices == 1 { "ex" } else { "ices" }),
        };
        let place = (!self.file.is_empty()).then(|| Place {
            file: self.file.clone(),
            line: self.line,
            text: self.text.clone(),
        });
        Error::input(printable(&self.message) + &count).at(place).fmt(out)
    }
}

/// A set of pixels of a surface, or of vertices.
#[derive(Clone, Debug, Default)]
struct Spots {
    bits: Vec<u64>,
    size: [u32; 2],
    on_picture: bool,
}

impl Spots {
    fn insert(&mut self, spot: u32) {
        self.bits.resize(self.bits.len().max(spot as usize / 64 + 1), 0);
        self.bits[spot as usize / 64] |= 1 << (spot % 64);
    }

    fn add(&mut self, other: &Self) {
        self.bits.resize(self.bits.len().max(other.bits.len()), 0);
        self.bits.iter_mut().zip(&other.bits).for_each(|(bits, other)| *bits |= other);
        (self.size, self.on_picture) = (other.size, other.on_picture);
    }

    fn count(&self) -> usize {
        self.bits.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    fn pixels(&self) -> impl Iterator<Item = [u32; 2]> {
        let words = self.bits.iter().zip((0u32..).step_by(64)).filter(|(bits, _)| **bits != 0);
        let spots = words
            .flat_map(|(&bits, first)| (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| first + bit));
        spots.map(|spot| [spot % self.size[0], self.size[1] - 1 - spot / self.size[0]])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum What {
    Undefined(&'static str),
    /// The variable's id.
    Unwritten(u32),
    /// The output's index.
    NotANumber(usize),
}

/// A program's address, the stage, what happened, its line or origin, and which mesh or surface it was on.
type Key = (usize, Stage, What, u32, (usize, [u32; 2]));

#[derive(Default)]
struct Tally {
    spots: Mutex<BTreeMap<Key, (Arc<Program>, Spots)>>,
    census: Census,
}

impl Observer for Tally {
    fn hear(&self, report: Report) {
        let value = |&(lane, _): &(usize, u32)| report.values.first().map_or(0, |values| values.lane(lane));
        let on = if report.stage == Stage::Fragment {
            (usize::from(report.on_picture), report.size)
        } else {
            (Arc::as_ptr(&report.draw.mesh) as usize, [0; 2])
        };
        for run in report.lanes.chunk_by(|a, b| value(a) == value(b)) {
            let (what, line) = match *report.event {
                Event::Undefined { what, line } => (What::Undefined(what), line),
                Event::Unwritten { line } => (What::Unwritten(value(&run[0])), line),
                Event::NotANumber { output } => (What::NotANumber(output), value(&run[0])),
                _ => return self.census.count(&report),
            };
            let (program, mut spots) = (&report.draw.program, self.spots.lock().expect("no listener panics"));
            let empty =
                || (program.clone(), Spots { bits: Vec::new(), size: report.size, on_picture: report.on_picture });
            let (_, spots) =
                spots.entry((Arc::as_ptr(program) as usize, report.stage, what, line, on)).or_insert_with(empty);
            run.iter().for_each(|&(_, spot)| spots.insert(spot));
        }
    }
}

/// Where the NaN with an origin in a stage was born, which may be in a stage before.
fn birth(all: &BTreeMap<Key, (Arc<Program>, Spots)>, program: &Arc<Program>, stage: Stage, origin: u32) -> Place {
    let index = program.shaders.iter().position(|shader| shader.stage == stage).expect("it ran");
    let shader = &program.shaders[index];
    let Some(input) = origin.checked_sub(FROM_INPUT).map(|input| &shader.inputs[input as usize]) else {
        return shader.map.place(origin);
    };
    let earlier = index.checked_sub(1).and_then(|index| {
        let (earlier, address) = (&program.shaders[index], Arc::as_ptr(program) as usize);
        let what = What::NotANumber(input.source(&earlier.outputs)?);
        all.keys()
            .find(|key| (key.0, key.1, key.2) == (address, earlier.stage, what))
            .map(|key| birth(all, program, earlier.stage, key.3))
    });
    earlier.unwrap_or_else(|| input.place.clone())
}

fn findings(all: &BTreeMap<Key, (Arc<Program>, Spots)>) -> Vec<Finding> {
    let mut merged = BTreeMap::<(Place, String), BTreeMap<_, Spots>>::new();
    for (&(_, stage, what, line, on), (program, spots)) in all {
        let shader = program.shader(stage).expect("it ran");
        let (place, message) = match what {
            What::Undefined(what) => (shader.map.place(line), what.to_owned()),
            What::Unwritten(variable) => {
                // A block such as gl_Position's has no name of its own.
                let name = shader
                    .outputs
                    .iter()
                    .find(|output| output.variable == variable && shader.module.name(variable, None).is_empty());
                let name =
                    name.map_or_else(|| user_name(shader.module.name(variable, None)), |output| output.name.clone());
                (shader.map.place(line), format!("`{name}` is read before it is written"))
            }
            What::NotANumber(_) if stage == Stage::Fragment => (
                birth(all, program, stage, line),
                "a NaN is born here and reaches the picture, where it shows as 0".into(),
            ),
            What::NotANumber(output) if shader.outputs[output].built_in == Some(BuiltIn::Position) => (
                birth(all, program, stage, line),
                "a NaN is born here and reaches gl_Position, so triangles are missing".into(),
            ),
            What::NotANumber(_) => continue,
        };
        merged.entry((place, message)).or_default().entry((stage == Stage::Fragment, on)).or_default().add(spots);
    }
    let finding = |((place, message), sets): ((Place, String), BTreeMap<(bool, _), Spots>)| {
        let count = |of_pixels| sets.iter().filter(|(key, _)| key.0 == of_pixels).map(|(_, spots)| spots.count()).sum();
        let pixels = sets.iter().rfind(|(key, _)| key.0).map(|(_, spots)| spots);
        let first_pixel = pixels.and_then(|spots| spots.pixels().min_by_key(|&[x, y]| (y, x)));
        Finding {
            pixels: count(true),
            vertices: count(false),
            first_pixel,
            marked: pixels.filter(|spots| spots.on_picture).cloned(),
            ..Error::input(message).at(place).into()
        }
    };
    merged.into_iter().map(finding).collect()
}

fn unwritten_inputs(frame: &Frame) -> Vec<Error> {
    let mut programs = Vec::from_iter(frame.draws().map(|draw| &draw.program));
    programs.dedup_by_key(|program| Arc::as_ptr(program));
    let mut errors = Vec::new();
    for [earlier, later] in programs.into_iter().flat_map(|program| program.shaders.array_windows()) {
        for input in later.inputs.iter().filter(|input| {
            input.accessed
                && input.built_in.is_none()
                && input.source(&earlier.outputs).is_none_or(|output| !earlier.outputs[output].used)
        }) {
            let error = Error::input(format!("no stage writes the input `{}`, so it reads 0", input.name))
                .at(input.place.clone());
            if !errors.iter().any(|known: &Error| known.place() == error.place() && known.message() == error.message())
            {
                errors.push(error);
            }
        }
    }
    errors
}

/// Checks a scene at its own time. A scene that cannot be drawn at all is an error.
pub fn check(cpu: &mut Cpu, scene: &Scene, assets: &mut Assets) -> Result<Vec<Finding>> {
    let (frame, audit) = (compose(scene, assets, scene.settings.time)?, Audit::of(scene, assets)?);
    let mut found = Vec::from_iter(audit.unset.into_iter().chain(unwritten_inputs(&frame)).map(Finding::from));
    let mut tally = Tally::default();
    match cpu.draw_probed(&frame, &Probe::Check { thorough: false }, Some(&tally)) {
        // What only gl can draw is still checked as far as compiling it shows.
        Err(error) if error.kind() == shadelab_base::ErrorKind::Unsupported => {
            assets.warn(error.within("only compiled, not run"));
            return Ok(found);
        }
        drawn => drawn?,
    }
    let picture = cpu.read();
    let background = frame
        .passes
        .iter()
        .rev()
        .filter(|pass| pass.target.is_none())
        .find_map(|pass| pass.clear)
        .unwrap_or_default()
        .map(shadelab_frame::to_byte);
    let is_empty = picture.pixels().iter().all(|pixel| pixel[..] == background[..3]);
    if is_empty
        || tally.spots.get_mut().expect("no listener panics").keys().any(|key| matches!(key.2, What::NotANumber(_)))
    {
        tally = Tally::default();
        cpu.draw_probed(&frame, &Probe::Check { thorough: true }, Some(&tally))?;
    }
    found.extend(findings(&tally.spots.into_inner().expect("no listener panics")));
    found.extend(tally.census.verdict(scene, &frame, is_empty).map(Finding::from));
    Ok(found)
}
