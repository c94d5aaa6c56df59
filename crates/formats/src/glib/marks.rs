//! The comments that hold what GLIB cannot say, and that only shadelab reads:
//!
//! ```text
//! ##shadelab set camera.fov=35 # was 50
//! ```
//!
//! `was` is what the file's own commands said when the mark was saved. Once they say something else they have been
//! edited since, and the latest edit wins.

use shadelab_base::{Error, Result};
use shadelab_scene::{Scene, Value, parse_changes};
use std::ops::Range;

const START: &str = "##shadelab set ";
const WAS: &str = " # was ";
/// The settings that one `LookAt` gives. An edit to any of them is an edit to all.
const LOOK_AT: [&str; 3] = ["camera.position", "camera.target", "camera.up"];

pub(super) struct Mark {
    pub path: String,
    value: Value,
    was: Option<String>,
    /// Its line, with the line's end.
    pub span: Range<usize>,
}

impl Mark {
    /// Whether it still counts, in a file whose commands make the scene `plain`.
    pub fn holds(&self, plain: &Scene) -> bool {
        self.was.as_ref().is_none_or(|was| *was == stated(plain, &self.path))
    }
}

/// What a file's commands say of a setting, on one line.
fn stated(plain: &Scene, path: &str) -> String {
    let paths = if LOOK_AT.contains(&path) { &LOOK_AT[..] } else { &[path] };
    let show = |path: &&str| plain.get(path).ok().flatten().map_or("none".into(), |value| value.to_string());
    Vec::from_iter(paths.iter().map(show)).join(" ")
}

/// The line that gives a setting a value, over the scene `plain` that the file's commands make.
pub(super) fn line(plain: &Scene, path: &str, value: &Value) -> String {
    format!("{START}{path}={value}{WAS}{}", stated(plain, path))
}

pub(super) fn all(scene: &Scene) -> Result<Vec<Mark>> {
    let origin = &scene.origin;
    let mut marks = Vec::new();
    let mut start = 0;
    for line in origin.text.split_inclusive(if origin.text.contains('\n') { '\n' } else { '\r' }) {
        if let Some(rest) = line.trim().strip_prefix(START) {
            let (change, was) = rest.rsplit_once(WAS).map_or((rest, None), |(change, was)| (change, Some(was.into())));
            let (path, value) = parse_changes(&[change]).map_err(|error| error.at(origin.at(start)))?.remove(0);
            marks.push(Mark { path, value, was, span: start..start + line.len() });
        }
        start += line.len();
    }
    Ok(marks)
}

/// Applies the marks of a scene that has only been through its file's commands.
pub(super) fn apply(scene: &mut Scene) -> Result<()> {
    let mut marks = all(scene)?;
    marks.retain(|mark| mark.holds(scene));
    let Some(first) = marks.first() else { return Ok(()) };
    // Without `was`, nothing tells which of the two is the later, so the user has to.
    for mark in marks.iter().filter(|mark| mark.was.is_none()) {
        let command = if LOOK_AT.contains(&mark.path.as_str()) { "camera" } else { &mark.path };
        if let Some(&offset) = scene.origin.offsets.get(command)
            && scene.get(&mark.path).is_ok_and(|value| value.as_ref() != Some(&mark.value))
        {
            let line = scene.origin.at(offset).line.unwrap_or_default();
            let message =
                format!("this sets `{}` in place of line {line}; delete it to let that line count", mark.path);
            scene.warnings.push(Error::input(message).at(scene.origin.at(mark.span.start)));
        }
    }
    let place = scene.origin.at(first.span.start);
    scene
        .set_all(&Vec::from_iter(marks.into_iter().map(|mark| (mark.path, mark.value))))
        .map_err(|error| error.at(place))
}
