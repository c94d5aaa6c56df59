//! One submission's mark. These types are also the JSON of `shadelab grade`.

use crate::{Key, worker};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use shadelab_frame::{Image, Tolerance};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Debug, Default, Serialize)]
pub struct Mark {
    pub name: String,
    #[serde(serialize_with = "points")]
    pub score: f64,
    #[serde(serialize_with = "points")]
    pub max_score: f64,
    pub mistake: Option<String>,
    pub hint: Option<String>,
    /// Why it could not be drawn.
    pub error: Option<String>,
    /// What `check` found, where it is wrong in no known way.
    pub findings: Vec<String>,
    pub views: Vec<ViewMark>,
}

#[derive(Debug, Serialize)]
pub struct ViewMark {
    pub name: String,
    pub passed: bool,
    #[serde(serialize_with = "points")]
    pub points: f64,
    /// The share that differs of the pixels that either picture covers.
    pub differing: f64,
    /// The expected, the actual and the difference picture as PNG files, if it failed and they were asked for.
    #[serde(skip)]
    pub pictures: Vec<Vec<u8>>,
}

fn points<S: Serializer>(points: &f64, out: S) -> Result<S::Ok, S::Error> {
    if points.fract() == 0.0 { out.serialize_u64(*points as u64) } else { out.serialize_f64(*points) }
}

fn name_of(folder: &Path) -> String {
    let real = folder.canonicalize().unwrap_or_default();
    folder.file_name().or(real.file_name()).unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
}

impl Key {
    /// Marks submissions, several at once, calling `done` after each.
    pub fn mark_all(
        &self,
        folders: &[PathBuf],
        timeout: Duration,
        pictures: bool,
        done: impl Fn() + Sync,
    ) -> Vec<Mark> {
        let names = Vec::from_iter(folders.iter().map(|folder| name_of(folder)));
        let mark = |(folder, name): (&PathBuf, &String)| {
            // Folders of one name go by their paths.
            let name = if names.iter().filter(|other| *other == name).count() > 1 {
                folder.display().to_string()
            } else {
                name.clone()
            };
            let mark = Mark { name, ..self.mark(folder, timeout, pictures) };
            done();
            mark
        };
        folders.par_iter().zip(&names).with_max_len(1).map(mark).collect()
    }

    fn mark(&self, folder: &Path, timeout: Duration, keep_pictures: bool) -> Mark {
        let drawn = worker::run(&self.exercise, folder, false, timeout).map(|done| done.pictures);
        let mut mark = Mark {
            max_score: self.exercise.views.iter().map(|view| view.points).sum(),
            error: drawn.as_ref().err().cloned(),
            ..Mark::default()
        };
        let drawn = drawn.unwrap_or_default();
        for (index, view) in self.exercise.views.iter().enumerate() {
            let (mut passed, mut differing, mut pictures) = (false, 1.0, Vec::new());
            if let Some(actual) = drawn.get(index) {
                let expected;
                (passed, differing, expected) = self.best_match(index, actual);
                if keep_pictures && !passed {
                    pictures.extend(
                        [expected, actual]
                            .into_iter()
                            .chain(&expected.difference(actual, Tolerance::default()))
                            .map(Image::to_png),
                    );
                }
            }
            let points = if passed { view.points } else { 0.0 };
            mark.score += points;
            mark.views.push(ViewMark { name: view.name.clone(), passed, points, differing, pictures });
        }
        if mark.error.is_none() && mark.views.iter().any(|view| !view.passed) {
            let distance = |known: &[Image]| {
                (0..drawn.len())
                    .map(|view| {
                        Some(self.compare(view, &drawn[view], &known[view]))
                            .filter(|found| found.0)
                            .map(|found| found.1)
                    })
                    .sum::<Option<f64>>()
            };
            match self
                .wrong
                .iter()
                .filter_map(|mistake| Some((distance(&mistake.pictures)?, mistake)))
                .min_by(|a, b| a.0.total_cmp(&b.0))
            {
                Some((_, mistake)) => (mark.mistake, mark.hint) = (Some(mistake.name.clone()), mistake.hint.clone()),
                None => {
                    mark.findings =
                        worker::run(&self.exercise, folder, true, timeout).map(|done| done.findings).unwrap_or_default()
                }
            }
        }
        mark
    }
}
