//! Draws a frame with the sanitiser on, and counts what it reports by line.
//!
//! Following NaN to where it is born makes a shader several times slower. So that, and the search for why a
//! picture is empty, take a second drawing, which only happens if the first gives cause.

use crate::empty::Census;
use crate::finding::{Finding, Spots};
use crate::scope::{label, restore_history};
use crate::unseen::{self, Sightings};
use shadelab_base::{Error, ErrorKind, Place, Result};
use shadelab_compose::Composer;
use shadelab_cpu::{Cpu, Observer, Report, Watch};
use shadelab_frame::{Draw, Frame};
use shadelab_glsl::spirv::BuiltIn;
use shadelab_glsl::{Program, Stage, user_name};
use shadelab_scene::Scene;
use shadelab_vm::{Event, FROM_INPUT, Probe};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum What {
    Undefined(&'static str),
    /// The variable's id.
    Unwritten(u32),
    /// The output's index.
    NotANumber(usize),
}

/// What a set of spots counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Counted {
    /// Those of the mesh at that address.
    Vertices(usize),
    /// Those of the pass at that index, or of the passes that draw the picture.
    Pixels(usize),
    PicturePixels,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// The program's address.
    program: usize,
    stage: Stage,
    what: What,
    /// Its line, or for a NaN its origin.
    line: u32,
    counted: Counted,
}

struct Entry {
    program: Arc<Program>,
    /// The first pass that it happened in.
    pass: usize,
    spots: Spots,
}

struct Tally<'a> {
    frame: &'a Frame,
    entries: Mutex<BTreeMap<Key, Entry>>,
    census: Census,
    sightings: Sightings,
}

impl Observer for Tally<'_> {
    fn hear(&self, report: Report) {
        let value = |&(lane, _): &(usize, u32)| report.values.first().map_or(0, |values| values.lane(lane));
        let pass = &self.frame.passes[report.pass];
        let is_on_picture = pass.draws_into(self.frame.shown) && pass.first_attachment().level == 0;
        let counted = match report.stage {
            Stage::Fragment if is_on_picture && self.frame.targets[self.frame.shown].layers == 1 => {
                Counted::PicturePixels
            }
            Stage::Fragment => Counted::Pixels(report.pass),
            _ => Counted::Vertices(Arc::as_ptr(&report.draw.mesh) as usize),
        };
        for run in report.lanes.chunk_by(|a, b| value(a) == value(b)) {
            let (what, line) = match *report.event {
                Event::Undefined { what, line } => (What::Undefined(what), line),
                Event::Unwritten { line } => (What::Unwritten(value(&run[0])), line),
                Event::NotANumber { output } => (What::NotANumber(output), value(&run[0])),
                _ if is_on_picture => return self.census.count(&report),
                _ => return,
            };
            let program = &report.draw.program;
            let key = Key { program: Arc::as_ptr(program) as usize, stage: report.stage, what, line, counted };
            let first =
                || Entry { program: program.clone(), pass: report.pass, spots: Spots::new(self.frame.size_of(pass)) };
            let mut entries = self.entries.lock().expect("no listener panics");
            let spots = &mut entries.entry(key).or_insert_with(first).spots;
            for &(_, spot) in run {
                spots.insert(spot);
            }
        }
    }

    fn in_view(&self, draw: &Draw, at_far_plane: bool) {
        self.sightings.in_view(draw, at_far_plane);
    }
}

impl<'a> Tally<'a> {
    fn of(cpu: &mut Cpu, frame: &'a Frame, thorough: bool) -> Result<Self> {
        let tally =
            Self { frame, entries: Mutex::default(), census: Census::default(), sightings: Sightings::default() };
        let passes = &vec![true; frame.passes.len()];
        cpu.draw_watched(frame, Watch { probe: &Probe::Check { thorough }, passes, observer: Some(&tally) })?;
        Ok(tally)
    }
}

/// Where the NaN with an origin in a stage was born, which may be in a stage before.
fn birth(all: &BTreeMap<Key, Entry>, program: &Arc<Program>, stage: Stage, origin: u32) -> Place {
    let index = program.shaders.iter().position(|shader| shader.stage == stage).expect("it ran");
    let shader = &program.shaders[index];
    let Some(input) = origin.checked_sub(FROM_INPUT).map(|input| &shader.inputs[input as usize]) else {
        return shader.map.place(origin);
    };
    let earlier = index.checked_sub(1).and_then(|index| {
        let earlier = &program.shaders[index];
        let what = What::NotANumber(input.source(&earlier.outputs)?);
        let is_source =
            |key: &&Key| key.program == Arc::as_ptr(program) as usize && key.stage == earlier.stage && key.what == what;
        all.keys().find(is_source).map(|key| birth(all, program, earlier.stage, key.line))
    });
    earlier.unwrap_or_else(|| input.place.clone())
}

/// The passes that read a NaN which an earlier one left in a target of floats. It is not born in them.
fn infected_passes(all: &BTreeMap<Key, Entry>, frame: &Frame) -> BTreeSet<usize> {
    let nans = all.iter().filter(|(key, _)| key.stage == Stage::Fragment && matches!(key.what, What::NotANumber(_)));
    let writers = BTreeSet::from_iter(nans.map(|(_, entry)| entry.pass));
    let mut holds_nan = vec![false; frame.targets.len()];
    let mut infected = BTreeSet::new();
    for (index, pass) in frame.passes.iter().enumerate() {
        if pass.sampled_targets().any(|target| holds_nan[target]) {
            infected.insert(index);
        }
        for color in pass.colors.iter().flatten().filter(|_| writers.contains(&index)) {
            holds_nan[color.target] = !frame.targets[color.target].format.is_bytes();
        }
    }
    infected
}

/// Where an entry is and what it says; none if it is not worth telling.
fn describe(all: &BTreeMap<Key, Entry>, key: &Key, frame: &Frame) -> Option<(Place, String)> {
    let Entry { program, pass, .. } = &all[key];
    let shader = program.shader(key.stage).expect("it ran");
    let born = |reaches: &str| {
        Some((birth(all, program, key.stage, key.line), format!("a NaN is born here and reaches {reaches}")))
    };
    match key.what {
        What::Undefined(what) => Some((shader.map.place(key.line), what.to_owned())),
        What::Unwritten(variable) => {
            // A block such as gl_Position's has no name of its own.
            let own = shader.module.name(variable, None);
            let output = shader.outputs.iter().find(|output| output.variable == variable && own.is_empty());
            let name = output.map_or_else(|| user_name(own), |output| output.name.clone());
            Some((shader.map.place(key.line), format!("`{name}` is read before it is written")))
        }
        What::NotANumber(_) if key.stage == Stage::Fragment && frame.passes[*pass].draws_into(Frame::SCREEN) => {
            born("the picture, where it shows as 0")
        }
        What::NotANumber(output) if key.stage == Stage::Fragment => {
            let pass = &frame.passes[*pass];
            let location = (0..pass.colors.len()).find(|&location| shader.color_output(location) == Some(output));
            let attachment = location.and_then(|location| pass.colors[location]).unwrap_or(*pass.first_attachment());
            born(&format!("the target `{}`", frame.targets[attachment.target].name))
        }
        What::NotANumber(output) if shader.outputs[output].built_in == Some(BuiltIn::Position) => {
            born("gl_Position, so triangles are missing")
        }
        What::NotANumber(_) => None,
    }
}

fn findings(all: &BTreeMap<Key, Entry>, frame: &Frame, names_passes: bool) -> Vec<Finding> {
    let infected = infected_passes(all, frame);
    let mut merged = BTreeMap::<(Place, String), BTreeMap<Counted, (usize, Spots)>>::new();
    for (key, entry) in all {
        let is_inherited = matches!(key.what, What::NotANumber(_)) && infected.contains(&entry.pass);
        if let Some(described) = describe(all, key, frame).filter(|_| !is_inherited) {
            let sets = merged.entry(described).or_default();
            let (_, spots) = sets.entry(key.counted).or_insert((entry.pass, Spots::default()));
            spots.add(&entry.spots);
        }
    }
    let mut found = Vec::new();
    for ((place, message), sets) in merged {
        let mut finding = Finding::from(Error::input(message).at(place));
        for (counted, (pass, spots)) in sets {
            if let Counted::Vertices(_) = counted {
                finding.vertices += spots.count();
                continue;
            }
            finding.pixels += spots.count();
            if finding.first_pixel.is_none() || counted == Counted::PicturePixels {
                let left =
                    frame.passes[pass].first_attachment().layer.unwrap_or(0) * frame.size_of(&frame.passes[pass])[0];
                finding.first_pixel = spots.pixels().min_by_key(|&[x, y]| (y, x)).map(|[x, y]| [left + x, y]);
                finding.pass = names_passes.then(|| label(frame, pass));
                finding.marked = (counted == Counted::PicturePixels).then_some(spots);
            }
        }
        found.push(finding);
    }
    found
}

fn unwritten_inputs(frame: &Frame) -> Vec<Error> {
    // A pass that draws depth alone may well leave its fragment shader's inputs out.
    let colored = frame.passes.iter().filter(|pass| pass.colors.iter().any(Option::is_some));
    let mut programs = Vec::from_iter(colored.flat_map(|pass| &pass.draws).map(|draw| &draw.program));
    programs.dedup_by_key(|program| Arc::as_ptr(program));
    let mut errors = Vec::new();
    for [earlier, later] in programs.into_iter().flat_map(|program| program.shaders.array_windows()) {
        for input in later.inputs.iter().filter(|input| input.accessed && input.built_in.is_none()) {
            let is_written = input.source(&earlier.outputs).is_some_and(|output| earlier.outputs[output].used);
            let error = Error::input(format!("no stage writes the input `{}`, so it reads 0", input.name))
                .at(input.place.clone());
            if !is_written && !errors.contains(&error) {
                errors.push(error);
            }
        }
    }
    errors
}

/// Checks a frame of a scene. One that cannot be drawn at all is an error.
pub fn check(cpu: &mut Cpu, scene: &Scene, composer: &mut Composer, frame: &Frame) -> Result<Vec<Finding>> {
    let unset = composer.audit(scene)?.unset;
    let mut found = Vec::from_iter(unset.into_iter().chain(unwritten_inputs(frame)).map(Finding::from));
    let mut tally = match Tally::of(cpu, frame, false) {
        // What only gl can draw is still checked as far as compiling it shows.
        Err(error) if error.kind() == ErrorKind::Unsupported => {
            composer.assets.warn(error.within("only compiled, not run"));
            return Ok(found);
        }
        tally => tally?,
    };
    let is_empty = unseen::is_empty(cpu, frame);
    let has_nan =
        tally.entries.get_mut().expect("no listener panics").keys().any(|key| matches!(key.what, What::NotANumber(_)));
    if is_empty || has_nan {
        tally = Tally::of(cpu, frame, true)?;
    }
    found.extend(findings(&tally.entries.into_inner().expect("no listener panics"), frame, !scene.passes.is_empty()));
    let by_state = unseen::find(cpu, scene, frame, tally.sightings, is_empty)?;
    let verdict = tally.census.verdict(scene, frame, is_empty && by_state.is_empty());
    found.extend(by_state.into_iter().chain(verdict).map(Finding::from));
    restore_history(cpu, frame)?;
    Ok(found)
}
