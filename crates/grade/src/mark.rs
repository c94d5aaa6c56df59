//! One submission's mark. These types are also the JSON of `shadelab grade`.

use crate::key::Mistake;
use crate::{Key, Submission, worker};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use shadelab_frame::{Image, Tolerance};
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
    /// The share that differs of the pixels that the submitted shaders draw in either picture.
    pub differing: f64,
    /// The expected, the actual and the difference picture as PNG files, if it failed and they were asked for.
    #[serde(skip)]
    pub pictures: Vec<Vec<u8>>,
}

fn points<S: Serializer>(points: &f64, out: S) -> Result<S::Ok, S::Error> {
    if points.fract() == 0.0 { out.serialize_u64(*points as u64) } else { out.serialize_f64(*points) }
}

impl Key {
    /// Marks submissions, several at once, calling `done` after each.
    pub fn mark_all(
        &self,
        submissions: &[Submission],
        timeout: Duration,
        pictures: bool,
        done: impl Fn() + Sync,
    ) -> Vec<Mark> {
        let marks = submissions.par_iter().with_max_len(1).map(|submission| self.mark(submission, timeout, pictures));
        marks.inspect(|_| done()).collect()
    }

    fn mark(&self, submission: &Submission, timeout: Duration, keep_pictures: bool) -> Mark {
        let drawn = worker::run(&self.exercise, &submission.folder, false, timeout).map(|done| done.pictures);
        let mut mark = Mark {
            name: submission.name.clone(),
            max_score: self.exercise.views.iter().map(|view| view.points).sum(),
            error: drawn.as_ref().err().cloned(),
            ..Mark::default()
        };
        let drawn = drawn.unwrap_or_default();
        for index in 0..self.exercise.views.len() {
            mark.score += mark.views.push_mut(self.mark_view(index, drawn.get(index), keep_pictures)).points;
        }
        if mark.error.is_some() || mark.views.iter().all(|view| view.passed) {
            return mark;
        }
        if let Some(mistake) = self.nearest_mistake(&drawn) {
            mark.mistake = Some(mistake.name.clone());
            mark.hint = mistake.hint.clone();
        } else if let Ok(checked) = worker::run(&self.exercise, &submission.folder, true, timeout) {
            mark.findings = checked.findings;
        }
        mark
    }

    fn mark_view(&self, index: usize, actual: Option<&Image>, keep_pictures: bool) -> ViewMark {
        let view = &self.exercise.views[index];
        let mut mark =
            ViewMark { name: view.name.clone(), passed: false, points: 0.0, differing: 1.0, pictures: Vec::new() };
        let Some(actual) = actual else { return mark };
        let (verdict, expected) = self.best_match(index, actual);
        mark.passed = verdict.matches;
        mark.differing = verdict.differing;
        if verdict.matches {
            mark.points = view.points;
        } else if keep_pictures {
            let difference = expected.difference(actual, Tolerance::default()).expect("a view has one size");
            mark.pictures = [expected, actual, &difference].map(Image::to_png).into();
        }
        mark
    }

    /// Of the mistakes that match in every view, the one that differs least.
    fn nearest_mistake(&self, drawn: &[Image]) -> Option<&Mistake> {
        let distance = |mistake: &Mistake| {
            let verdicts = (0..drawn.len()).map(|view| self.compare(view, &drawn[view], &mistake.pictures[view]));
            verdicts.map(|verdict| verdict.matches.then_some(verdict.differing)).sum::<Option<f64>>()
        };
        let matching = self.wrong.iter().filter_map(|mistake| Some((distance(mistake)?, mistake)));
        matching.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mistake)| mistake)
    }
}
